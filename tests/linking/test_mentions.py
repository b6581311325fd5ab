import re
from collections import defaultdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from boun_ti import _core
from boun_ti.columns.ragged import offsets_of
from boun_ti.corpus.loading import read_corpus
from boun_ti.index.names.table import phrase_keys
from boun_ti.linking.mentions.reading import read_words
from boun_ti.linking.mentions.shapes import NO_WORD, Trait
from boun_ti.linking.mentions.spelling import LETTER_COST, common_words, split_tags
from boun_ti.linking.periods import Period
from boun_ti.posts.options import ReadOptions
from boun_ti.text.strings import Strings
from boun_ti.text.tokenizer import tokenize
from boun_ti.text.vocabulary import hash_strings

WORDS = ["mara", "quill", "heron", "park", "valley", "heritage", "office", "cup", "final", "zzz", "7"]
POSTS = st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=7).map(" ".join), min_size=1, max_size=8)


def mentions_of(index, posts):
    corpus = read_corpus(posts, ReadOptions(), index.language)
    return Period.of(index, corpus, np.arange(len(corpus))).pool.mentions


@given(POSTS)
def test_every_word_and_every_listed_phrase_is_a_name_with_its_voices(wiki, posts):
    def is_listed(words):
        keys = phrase_keys(hash_strings(Strings.of(words)), offsets_of([len(words)]))
        return wiki.stored.names.table.find(keys)[0] >= 0

    expected = defaultdict(set)
    for words in map(str.split, posts):
        for start in range(len(words)):
            for end in range(start + 1, len(words) + 1):
                if is_listed(words[start:end]) if end > start + 1 else words[start] != "7":
                    expected[" ".join(words[start:end])].add(" ".join(word for word in words if word != "7"))
    found = mentions_of(wiki.stored, posts)
    voices = dict(zip(found.spell(np.arange(len(found.names))).tolist(), found.names["voices"].tolist(), strict=True))
    assert voices == {name: len(own) for name, own in expected.items()}


def test_a_run_of_capitals_is_a_name_wherever_it_occurs(wiki):
    found = mentions_of(wiki.stored, ["we met Zed Zorblax there", "zed zorblax again", "zed, zorblax"])
    assert found.names["voices"][found.spell(np.arange(len(found.names))).tolist().index("zed zorblax")] == 2


SPANS = st.lists(
    st.tuples(st.integers(0, 5), st.integers(1, 3), st.integers(-2, 2), st.sampled_from([0, 0.5, 0.75])), max_size=8
)


@given(SPANS)
def test_of_overlapping_links_an_article_wins_then_the_longest_then_the_surest(wiki, spans):
    records = np.zeros(len(spans), mentions_of(wiki.stored, ["a"]).mentions.dtype)
    records["usage"], records["start"] = np.arange(len(spans)), [span[0] for span in spans]
    records["end"] = [span[0] + span[1] for span in spans]
    targets, confidences = (
        np.array([span[2] for span in spans], np.int64),
        np.array([span[3] for span in spans], np.float32),
    )
    meanings = np.zeros(len(spans), _core.MEANING)
    meanings["target"], meanings["confidence"] = targets, confidences
    links, _, used = _core.choose_links(records, offsets_of([len(spans)]), meanings, 1)
    chosen, is_best = used[links["usage"]], links["is_best"]

    kept, taken = [], set()
    for at in sorted(np.flatnonzero(confidences), key=lambda at: (targets[at] < 0, -spans[at][1], -confidences[at])):
        if not taken & (words := set(range(spans[at][0], spans[at][0] + spans[at][1]))):
            kept.append(at)
            taken |= words
    assert chosen.tolist() == sorted(kept)
    surest = {targets[at]: at for at in sorted(kept, key=lambda at: (confidences[at], -at))}
    assert set(chosen[is_best]) == set(surest.values())


@given(st.lists(st.sampled_from(["flood", "s", "par", "park", "k", "the", "rain", "z", "ice", "7", "_"]), max_size=5))
def test_a_split_is_the_cheapest_of_all(wiki, parts):
    common, tag = common_words(wiki.stored), "".join(parts)
    costs = {
        word: cost for word, cost in zip(common.words.tolist(), common.costs.tolist(), strict=True) if len(word) > 1
    }

    def passing(text):
        return LETTER_COST * sum(map(str.isalpha, text))

    def least(rest):
        words = (costs[rest[:size]] + least(rest[size:]) for size in range(len(rest) + 1) if rest[:size] in costs)
        return min([passing(rest[0]) + least(rest[1:]), *words]) if rest else 0

    pieces = split_tags(Strings.of([tag]), [common], 1)[0].tolist()
    assert "".join(pieces) == tag.replace("_", "")
    assert sum(min(costs.get(piece, np.inf), passing(piece)) for piece in pieces) == pytest.approx(least(tag))


TYPED = st.lists(
    st.sampled_from(["RT @a", "c", "C#", "c++", "#c", "@c", "2011", "7", "the", "los", "flood", "#catflood"])
)


@given(st.lists(TYPED.map(" ".join), max_size=5))
def test_each_token_after_a_repost_mark_is_a_word_with_its_sign_and_its_traits(wiki, posts):
    index = wiki.stored
    tokens = tokenize(Strings.of(posts), index.language)
    reading = read_words(index, tokens, np.arange(len(posts)), 1)
    words, wholes = reading.words, reading.spellings[reading.spelling_offsets[reading.tokens]]
    expected = [re.sub("^(RT @a ?)+", "", post).lower().split() for post in posts]
    assert words.strings.take(wholes).tolist() == [word.lstrip("#@") for post in expected for word in post]
    assert np.diff(reading.offsets).tolist() == list(map(len, expected))
    for number, (word, traits) in enumerate(zip(words.strings.tolist(), words.traits.tolist(), strict=True)):
        is_no_name = word.isdigit() or len(word) < (2 if number in wholes else 4)
        assert (traits & Trait.NO_NAME > 0, traits & Trait.YEAR > 0) == (is_no_name, word == "2011")
        assert (traits & Trait.STOP_WORD > 0) == (word in index.language.stop_words)
        assert traits & Trait.FOREIGN or word != "los"
        says_nothing = words.ids[number] < 0 or (is_no_name and word != "2011")
        assert words.terms[number] == (NO_WORD if says_nothing else words.ids[number])
