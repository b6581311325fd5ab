"""Runs the manual's examples in the demo's folder. CONTRIBUTING.md says how a page marks them."""

import io
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from contextlib import redirect_stdout
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [str(page.relative_to(ROOT)) for page in (*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/**/*.md")))]
RELEASES = {"0.1.0": "b188d6c"}

# An example, and any output that is shown straight after it.
BLOCK = re.compile(
    r'^```(?P<kind>sh|python|\w+ title="(?P<file>[^"]+)")\n(?P<code>.*?)^```\n(?:\s*^```text\n(?P<shown>.*?)^```)?',
    re.MULTILINE | re.DOTALL,
)


def read(page):
    return (ROOT / page).read_text("utf-8")


def shows(shown, printed):
    """A line of `...` stands for any lines, and `...` within a line for any of its characters."""
    lines = [line.rstrip() for line in shown.strip("\n").split("\n")]
    pattern = "".join(
        r"(?:.*\n)*?" if line.strip() == "..." else ".*".join(map(re.escape, line.split("..."))) + "\n"
        for line in lines
    )
    return bool(re.fullmatch(pattern, "".join(line.rstrip() + "\n" for line in printed.strip("\n").split("\n"))))


@pytest.fixture
def run_page(town, tmp_path, command, monkeypatch):
    def run_line(words):
        """Return its output and its notes."""
        match words:
            case [*first, ">", file]:
                output, notes = run_line(first)
                Path(file).write_text(output, "utf-8")
                return "", notes
            case ["cd", folder]:
                monkeypatch.chdir(folder)
                return "", ""
            case ["head", "-n", count, file]:
                return "".join(Path(file).read_text("utf-8-sig").splitlines(True)[: int(count)]), ""
            case ["cat", file, "|", *rest]:
                with Path(file).open() as piped:
                    monkeypatch.setattr(sys, "stdin", piped)
                    return run_line(rest)
        assert words[0] == "boun-ti"
        status, output, notes = command(*words[1:])
        assert status == 0, f"{shlex.join(words)}\n{notes}"
        return output, notes

    def run_block(block, names):
        """Return what it printed, without and with its notes."""
        if block["file"]:
            Path(block["file"]).write_text(block["code"], "utf-8")
            return [""]
        if block["kind"] == "python":
            with redirect_stdout(io.StringIO()) as printed:
                exec(block["code"], names)
            return [printed.getvalue()]
        lines = (shlex.split(line, comments=True) for line in block["code"].replace("\\\n", "").splitlines())
        results = [run_line(words) for words in lines if words]
        return ["".join(output for output, _ in results), "".join(notes + output for output, notes in results)]

    def run(text, check_output=True):
        monkeypatch.chdir(shutil.copytree(town, tempfile.mkdtemp(dir=tmp_path), dirs_exist_ok=True))
        names = {}
        for block in BLOCK.finditer(text):
            forms = run_block(block, names)
            if check_output and block["shown"] and not any(shows(block["shown"], printed) for printed in forms):
                pytest.fail(f"{block['code']}prints:\n{forms[-1]}\nbut the page shows:\n{block['shown']}", False)

    return run


@pytest.mark.parametrize("page", [page for page in PAGES if BLOCK.search(read(page))])
def test_examples_print_what_the_page_shows(page, run_page):
    run_page(read(page))


@pytest.mark.parametrize("shown", ["1\n3", "2\n3", "1\n2", "1\n...\n4", "1...3"])
def test_wrong_output_is_noticed(shown, run_page):
    page = "```python\nprint(1, 2, 3, sep='\\n')\n```\n\n```text\n{}\n```\n"
    with pytest.raises(pytest.fail.Exception, match="but the page shows"):
        run_page(page.format(shown))


@pytest.mark.parametrize("release", RELEASES)
def test_the_examples_of_a_released_manual_still_run(release, run_page):
    def git(*words):
        return subprocess.check_output(["git", "-C", ROOT, *words], encoding="utf-8", stderr=subprocess.DEVNULL)

    try:
        files = git("ls-tree", "-r", "--name-only", RELEASES[release], "README.md", "docs").split()
    except (OSError, subprocess.CalledProcessError):
        pytest.skip("needs the project's git history")
    pages = [git("show", f"{RELEASES[release]}:{file}") for file in files if file.endswith(".md")]
    assert any(map(BLOCK.search, pages))
    for page in filter(BLOCK.search, pages):
        run_page(page, check_output=False)


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    """As a repository's host shows the pages. The site's build checks its own addresses."""
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", read(page)):
        linked = (ROOT / page).parent / target if target else ROOT / page
        assert linked.exists(), target
        if page.startswith("docs"):
            assert linked.resolve().is_relative_to(ROOT.resolve() / "docs"), f"the site lacks {target}"
        if anchor:
            headings = re.findall(r"^#+ (.*)", read(linked).lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings], target
