import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from boun_ti.columns.ragged import take_rows
from boun_ti.text.strings import Strings
from boun_ti.text.vocabulary import Vocabulary

WORDS = st.lists(st.text("abé\0", max_size=12), max_size=40)


@given(WORDS, WORDS, WORDS)
def test_a_vocabulary_numbers_strings_as_a_dict_does(first, second, asked):
    vocabulary, numbers = Vocabulary(), {}
    for words in (first, second):
        assert vocabulary.add(Strings.of(words)).tolist() == [numbers.setdefault(word, len(numbers)) for word in words]
    reopened = pickle.loads(pickle.dumps(vocabulary))
    assert reopened.strings.tolist() == list(numbers)
    assert reopened.find(Strings.of(asked)).tolist() == [numbers.get(word, -1) for word in asked]


def test_a_long_text_is_numbered_alike_where_strings_differ_only_in_length_or_late():
    random = np.random.default_rng(0)
    forms = [
        start + "\0" * zeros + end for start in ("", "a" * 7, "a" * 15) for zeros in range(12) for end in ("", "b")
    ]
    words = [forms[number] if number < len(forms) else str(number) for number in random.zipf(1.2, 200_000).tolist()]
    words += forms
    vocabulary, numbers = Vocabulary(), {}
    for some in words, words[::-1], forms:
        assert vocabulary.add(Strings.of(some)).tolist() == [numbers.setdefault(word, len(numbers)) for word in some]


@given(WORDS.filter(bool), st.data())
def test_taking_strings_matches_indexing(words, data):
    rows = data.draw(st.lists(st.integers(0, len(words) - 1)))
    assert Strings.of(words).take(np.array(rows, np.int64)).tolist() == [words[row] for row in rows]


@pytest.mark.parametrize("offsets", [[0, 9], [3, 5], [2, 1], [-1, 1], [0, 1 << 60]])
def test_offsets_outside_the_values_are_refused(offsets):
    with pytest.raises(IndexError):
        take_rows(np.arange(4), np.array(offsets), np.array([0]))


@pytest.mark.parametrize("texts", [[], [""], ["", "café", "", "ca"], ["a\0b", "cab"]])
def test_strings_become_a_series_and_are_found_by_their_start(texts):
    strings = Strings.of(texts)
    assert strings.to_series().to_list() == texts
    assert Strings.of(1000 * texts).to_series().to_list() == 1000 * texts
    for start in ("", "ca", "café", "cafés"):
        assert strings.starting_with(start).tolist() == [
            row for row, text in enumerate(texts) if text.startswith(start)
        ]


@given(st.lists(st.text("07aé/:-ก😀かが漢\u3099\u309a", max_size=5)))
def test_numbers_and_letters_are_those_of_plain_loops(texts):
    worth = {"か": 1.5, "が": 1.5, "漢": 3, "\u3099": 0, "\u309a": 0}
    assert Strings.of(texts).are_numbers().tolist() == [set(text) <= set("07") for text in texts]
    assert Strings.of(texts).letters().tolist() == [sum(worth.get(one, 1) for one in text) for text in texts]
