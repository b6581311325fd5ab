from pathlib import Path

import numpy as np
import pytest

import boun_ti
from boun_ti.corpus.background import load_background
from boun_ti.text.strings import Strings

POSTS = ["otter otter river @ann", "the river bank", "Otters"]


def test_a_background_of_format_1_opens_whole():
    background = load_background(Path(__file__).with_name("examples") / "format-1.background")
    assert (background.posts, background.language.code) == (3, "en")
    assert background.vocabulary.strings.tolist() == ["otter", "river", "bank", "otters"]
    assert background.frequencies_of(Strings.of(["otter", "river", "the", "ann"])).tolist() == [1, 2, 0, 0]


def test_a_newer_format_is_refused(tmp_path):
    np.savez(tmp_path / "new.npz", boun_ti_background=2)
    with pytest.raises(boun_ti.StoreError, match=r"format 2.*Upgrade"):
        load_background(tmp_path / "new.npz")


def test_damage_anywhere_gives_an_error_or_no_change(tmp_path):
    boun_ti.build_background(POSTS, tmp_path / "whole")
    whole, refused = (tmp_path / "whole").read_bytes(), 0
    for place in range(0, len(whole), 3):
        for number, content in enumerate([whole[:place], whole[:place] + b"\xff" + whole[place + 1 :]]):
            (path := tmp_path / f"{place}-{number}").write_bytes(content)
            try:
                assert load_background(path).frequencies.tolist() == [1, 2, 1, 1]
            except boun_ti.StoreError:
                refused += 1
    assert refused > len(whole) // 3


def test_only_a_background_is_replaced(tmp_path):
    boun_ti.build_background(POSTS, tmp_path / "old")
    boun_ti.build_background(POSTS * 2, tmp_path / "old")
    assert load_background(tmp_path / "old").posts == 6
    (posts := tmp_path / "posts.txt").write_text("\n".join(POSTS))
    with pytest.raises(boun_ti.InputError, match="is not a background"):
        boun_ti.build_background(posts, posts)
    assert posts.read_text() == "\n".join(POSTS)


def test_a_background_of_another_language_is_refused(town, tmp_path):
    boun_ti.build_background([{"text": post, "lang": "it"} for post in POSTS], tmp_path / "it", language="it")
    with pytest.raises(boun_ti.InputError, match="the index is in en"):
        boun_ti.open_index(town / "wiki").topics(POSTS, background=tmp_path / "it")
