"""`examples/format-N.zip` is the made-up RIVER wiki, as version N of the format stores it."""

import math
import shutil
from pathlib import Path

import numpy as np
import pytest

from boun_ti.index.reader import open_stored
from boun_ti.index.vectors.reader import Queries
from boun_ti.text.strings import Strings
from boun_ti.text.tokenizer import tokenize


@pytest.mark.parametrize("version", [1, 2])
def test_an_index_of_each_version_still_answers(tmp_path, version):
    shutil.unpack_archive(Path(__file__).parent / "examples" / f"format-{version}.zip", tmp_path)
    index = open_stored(tmp_path)
    index.verify()
    assert index.info()["format_version"] == version
    assert index.titles.tolist() == ["Otter", "Eel", "Pike (fish)", "Pike (weapon)", "EEL"]
    assert index.find_titles(["freshwater eel"]).tolist() == [1]
    assert index.passages.tokens([1]).terms(0) == ["an", "eel", "is", "a", "long", "fish"]
    assert index.passages.openings([0], 14).terms(0)[-4:] == ["holts", "diet", "it", "eats"]
    assert index.links.incoming([1])[1].tolist() == [0, 2]
    pike = index.lexicon.find(tokenize(Strings.of(["Pike"]), index.language))
    assert index.lexicon.senses(pike).articles.tolist() == [2, 3]

    spear = index.vocabulary.find(Strings.of(["spear"]))
    assert index.fulltext.matching(spear, [2, 3]).tolist() == [False, True]
    query = Queries(np.array([0, 1]), spear, np.ones(1), np.ones(1))
    hits = index.vectors.top(query, 5)
    assert hits.articles.tolist() == index.vectors.top(query, 5, synonyms=True).articles.tolist() == [3]
    assert hits.scores[0] == pytest.approx(math.log(5) / math.hypot(math.log(5), math.log(2.5), math.log(2.5)))
