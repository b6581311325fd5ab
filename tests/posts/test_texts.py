import random

import pytest

from boun_ti.errors import InputError
from boun_ti.posts.account import Account
from boun_ti.posts.options import ReadOptions
from boun_ti.posts.texts import read_few_texts

PLAIN = ["flood", "the river rose", "RT @ada: ", "12", "NA", "true", "é", "洪水", "https://t.co/x", "['a']", "\0"]
SPACES = ["", " ", "\n", "\t", "\x85", "\xa0", "\u3000", "\u2028", "\u200b", "\ufeff"]
TO_MEND = ["\x1c", "\ud83d", "<p>a</p>", "b'caf\\xc3\\xa9'", ":red_heart:", "[deleted]"]


def test_few_texts_are_read_as_the_general_reader_reads_them(read):
    chance, taken = random.Random(0), 0
    for _ in range(300):
        parts = PLAIN + SPACES + TO_MEND * (chance.random() < 0.3)
        texts = ["".join(chance.choices(parts, k=chance.randint(0, 4))) for _ in range(chance.randint(1, 6))]
        few = read_few_texts(texts, ReadOptions(), account := Account())
        if few is None:
            assert account == Account()
            continue
        general, taken = read(texts), taken + 1
        assert (few.texts.tolist(), few.ids.tolist(), account) == (general.texts, general.ids, general.account)
        assert (few.rows.tolist(), few.times.tolist()) == (general.posts.rows.tolist(), general.posts.times.tolist())
    assert taken > 200


@pytest.mark.parametrize("options", [{"match": "a"}, {"window": "1m"}, {"reposts": "drop"}, {"language": "en"}])
def test_options_that_choose_posts_go_to_the_general_reader(options):
    assert read_few_texts(["a post"], ReadOptions(**options), Account()) is None


def test_a_few_names_of_files_are_not_taken_for_texts(saved):
    with pytest.raises(InputError, match="names a file"):
        read_few_texts([str(saved("text\nhello"))], ReadOptions(), Account())
