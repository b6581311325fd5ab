"""Runs the manual's examples in the demo's folder. Blocks marked `console` need a network or a server."""

import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/**/*.md"))]
EXAMPLES = [page for page in PAGES if re.search(r"^```(sh|python)$", page.read_text("utf-8"), re.MULTILINE)]


def run_line(line, command, monkeypatch):
    words = shlex.split(line, comments=True)
    if words[0] == "cd":
        monkeypatch.chdir(words[1])
    elif words[0] == "cat":
        with Path(words[1]).open() as piped:
            monkeypatch.setattr(sys, "stdin", piped)
            run_line(shlex.join(words[3:]), command, monkeypatch)
    else:
        assert words[0] == "boun-ti"
        status, _, notes = command(*words[1 : words.index(">") if ">" in words else None])
        assert status == 0, f"{line}\n{notes}"


@pytest.mark.parametrize("page", EXAMPLES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_examples_run(page, town, tmp_path, command, monkeypatch):
    monkeypatch.chdir(shutil.copytree(town, tmp_path / "here"))
    names = {}
    for kind, code in re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL):
        if kind == "python":
            exec(code, names)
        else:
            for line in filter(str.strip, code.replace("\\\n", "").splitlines()):
                run_line(line, command, monkeypatch)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]
