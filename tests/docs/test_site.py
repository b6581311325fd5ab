"""Builds the manual's site strictly, which checks its links, anchors and pictures, and reads the result."""

import inspect
import re
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest
from lxml import html

import boun_ti
from boun_ti.cli.main import COMMANDS
from boun_ti.posts.options import READING

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Built in a copy, so that no cache of an earlier build is read."""
    copy = tmp_path_factory.mktemp("site")
    shutil.copy(ROOT / "mkdocs.yml", copy)
    for folder in ("docs", "src"):
        shutil.copytree(ROOT / folder, copy / folder)
    built = subprocess.run([sys.executable, "-m", "zensical", "build", "--strict"], cwd=copy, capture_output=True)
    assert built.returncode == 0, click.unstyle((built.stdout + built.stderr).decode())
    return copy / "build" / "site"


def page_of(site, name):
    return html.fromstring((site / name / "index.html").read_text("utf-8"))


def public_calls():
    for name in boun_ti.__all__:
        exported = getattr(boun_ti, name)
        if inspect.isfunction(exported):
            yield name, exported
        for own, member in vars(exported).items():
            if inspect.isclass(exported) and inspect.isfunction(member) and own[0] != "_":
                yield f"{name}.{own}", member


def test_the_reference_explains_each_keyword_of_each_call_once(site):
    page = page_of(site, "reference/python")
    assert all(page.xpath(f"//*[@id='boun_ti.{name}']") for name in boun_ti.__all__)
    for name, call in public_calls():
        entry = page.get_element_by_id(f"boun_ti.{name}").getparent()
        listed = [keyword.text_content() for keyword in entry.xpath(".//li/b/code")]
        if "**reading" in listed:
            listed[-1:] = READING
        assert listed == list(getattr(call, "explanations", ())), name
        assert ">>> " in entry.text_content()


def test_the_reference_has_each_flag_of_each_command(site, command):
    page = page_of(site, "reference/commands")
    for name in COMMANDS:
        _usage, options = page.xpath(f"//*[@id='boun-ti-{name}']/following::pre[position() <= 2]")
        assert "".join(options.text_content().split()) in "".join(command(name, "--help")[1].split())


def test_no_page_loads_anything_from_elsewhere(site):
    for file in site.rglob("*.html"):
        loaded = html.fromstring(file.read_text("utf-8")).xpath("//@src | //link/@href")
        assert not [address for address in loaded if re.match(r"(https?:)?//", address)], file


@pytest.mark.parametrize("contents", ["mkdocs.yml", "docs/index.md"])
def test_every_page_can_be_reached(contents):
    pages = {page.relative_to(ROOT / "docs").as_posix() for page in ROOT.glob("docs/**/*.md")}
    assert {"index.md", *re.findall(r"[\w/-]+\.md", (ROOT / contents).read_text("utf-8"))} == pages
