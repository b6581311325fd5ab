"""Holds the tables of ARCHITECTURE.md, and the paths that other files name, to the tree."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
CODE = ".py", ".cpp", ".hpp"
SECTIONS = dict(re.findall(r"^## .*: `(.*)`\n((?:(?!## ).*\n)*)", (ROOT / "ARCHITECTURE.md").read_text("utf-8"), re.M))


def has_code(folder):
    return any(path.suffix in CODE for path in folder.iterdir())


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


def test_each_source_file_that_a_script_or_a_comment_names_exists():
    sources = [path for top in ("src", "cpp") for path in (ROOT / top).rglob("*") if path.suffix in CODE]
    pages = list(ROOT.glob("docs/**/*.md"))
    known = [
        path.as_posix() for path in (*sources, *pages, *ROOT.glob("tests/**/*.py"), *ROOT.glob("benchmarks/**/*.py"))
    ]
    for file in (*sources, *pages, *ROOT.glob(".ci/*")):
        for named in set(re.findall(r"(?:\w+/)+\w+\.(?:py|hpp|cpp)\b|docs/[\w/-]+\.md", file.read_text("utf-8"))):
            assert any(path.endswith(f"/{named}") for path in known), f"{file}: {named}"
