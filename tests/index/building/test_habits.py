"""A made-up language, with three function words and three endings."""

import json
import random
from itertools import product

import pytest

import boun_ti
from boun_ti.text.languages import language

NOUNS = ["".join(letters) for letters in product("bdgkp", "aio", "lmr", "aio", "tv")]
FUNCTION_WORDS, ENDINGS = ["je", "su", "nu"], ["ennu", "ech", "ussy"]


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    folder, draw = tmp_path_factory.mktemp("habits"), random.Random(0)

    def sentence(nouns):
        phrases = (f"{draw.choice(FUNCTION_WORDS)} {draw.choice(nouns)}{draw.choice(['', *ENDINGS])}" for _ in range(3))
        return " ".join(phrases) + "."

    with (folder / "wiki.jsonl").open("w") as file:
        for noun in NOUNS:
            nouns = [noun, *draw.sample(NOUNS, 3)]
            print(json.dumps({"title": noun.title(), "text": " ".join(sentence(nouns) for _ in range(130))}), file=file)
    boun_ti.build_index(folder / "wiki.jsonl", folder / "wiki", language="qaa")
    return boun_ti.open_index(folder / "wiki")


def test_an_index_keeps_the_function_words_and_endings_that_it_finds(index):
    found = index.stored.language
    assert found.function_words == set(FUNCTION_WORDS)
    assert set(found.endings) == set(ENDINGS)
    assert found.stem(["balatennu", "balat", "balatechussy", "bech"]) == ["balat", "balat", "balat", "bech"]


def test_they_stay_with_that_index(index):
    assert index.stored.language.stop_words > language("qaa").stop_words == {"rt"}
