"""Holds the tables of ARCHITECTURE.md to the tree."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SECTIONS = dict(re.findall(r"^## .*: `(.*)`\n((?:(?!## ).*\n)*)", (ROOT / "ARCHITECTURE.md").read_text("utf-8"), re.M))


def has_code(folder):
    return any(path.suffix in (".py", ".cpp", ".hpp") for path in folder.iterdir())


@pytest.mark.parametrize("top", ["src/boun_ti/", "cpp/", "benchmarks/"])
def test_every_folder_is_named_and_every_name_exists(top):
    named = set()
    for folder, rest in re.findall(r"^\| `(\w+/)` (.*)", SECTIONS[top], re.M):
        named |= {ROOT / top / folder / path for path in ["", *re.findall(r"`([\w/]+(?:/|\.\w+))`", rest)]}
    assert [path for path in named if not path.exists()] == []
    assert {path for path in (ROOT / top).rglob("*") if path.is_dir() and has_code(path)} - named == set()


def test_no_folder_has_more_than_fifteen_modules():
    folders = [module.parent for module in (ROOT / "src").rglob("*.py")]
    assert {folder for folder in folders if folders.count(folder) > 15} == set()
