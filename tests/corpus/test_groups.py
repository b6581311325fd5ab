import pytest

from boun_ti.corpus.loading import read_corpus
from boun_ti.posts.options import ReadOptions
from boun_ti.text.languages import language

SIDES = ["north", "NORTH", "North", "North", "Cafe\u0301", "CAFÉ", "Café", "cafe", "far  east", "far east"]


@pytest.mark.parametrize("step", [1, -1])
def test_spellings_of_a_group_are_one_group_under_the_commonest(step):
    posts = [{"text": "rain", "side": side} for side in SIDES[::step]]
    corpus = read_corpus(posts, ReadOptions(by="side"), language("en"))
    names = [corpus.group_names[group] for group in corpus.groups][::step]
    assert names == ["North"] * 4 + ["Café"] * 3 + ["cafe"] + ["far east"] * 2
    assert corpus.group_names == sorted({*names})
