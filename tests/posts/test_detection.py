import re

import numpy as np
import py3langid
import pytest
from hypothesis import given
from hypothesis import strategies as st

from boun_ti.posts import detection
from boun_ti.posts.detection import detector
from boun_ti.text.strings import Strings

PIECES = ["the ", "que ", "und ", "ção", "o", "ooo", " ", "è", "这", "比赛", "です", "гол", "ъ", "ال", "𠀀", "'"]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=30).map("".join), max_size=5))
def test_scores_are_those_of_py3langid_with_stretched_letters_cut_short(texts):
    model = detector()
    for text, scores in zip(texts, model.scores(Strings.of(texts)), strict=True):
        ranked = py3langid.rank(re.sub(r"(.)\1{2,}", r"\1\1", text))
        if ranked[0][1] == ranked[-1][1]:
            assert not scores.any()
            continue
        ours = [scores[model.codes == code].max() for code, _ in ranked]
        assert ours == pytest.approx([score for _, score in ranked], rel=1e-5)


def test_a_damaged_copy_of_the_model_is_made_again(tmp_path, monkeypatch):
    monkeypatch.setattr(detection, "cache_folder", lambda _: tmp_path)
    load = detector.__wrapped__
    whole = list(map(np.array, load()))
    (path,) = tmp_path.iterdir()
    with path.open("r+b") as file:
        file.seek(path.stat().st_size * 3 // 4)
        file.write(b"\xff" * 64)
    assert all(map(np.array_equal, load(), whole))
    assert np.array_equal(np.load(path)["moves"][0], whole[3])
