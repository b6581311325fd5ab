"""A made-up event: four subjects that come up in turn, one of them with markup in its title and posts."""

import json
import random
import re
import subprocess
import sys
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest

from boun_ti.index.build.pipeline import BuildOptions, build
from boun_ti.index.reader import open_stored
from boun_ti.topics.options import TopicOptions
from boun_ti.topics.timeline import rank_timeline

CHROMIUM = Path("/usr/bin/chromium")
MARKUP = "</script><script>window.ran=1</script><img src=x onerror=window.ran=1><!--"
MARKED_TITLE = r"=Teapot (<img src=x onerror=window.ran=1> $\oops$)"
SUBJECTS = {
    "Volcano": "volcano lava crater eruption magma ash",
    "Otter": "otter river fur whiskers holt paws",
    MARKED_TITLE: "teapot spout porcelain brew lid leaves",
    "Chess": "chess rook bishop checkmate gambit pawn",
}
OTHERS = {
    "River": "river bank flood delta estuary current",
    "Mountain": "mountain summit crater ridge slope glacier",
    "Tea": "tea leaves brew cup kettle harvest",
    "Bishop": "bishop church diocese mitre clergy cathedral",
    **{f"Filler {number}": " ".join(f"filler{number}{letter}" for letter in "abcdef") for number in range(30)},
}
START = datetime(2024, 5, 1, 20, tzinfo=UTC)


def write_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), "utf-8")
    return path


@pytest.fixture(scope="session")
def event(tmp_path_factory):
    """Each subject has two minutes of 60 posts. Every post ends in a word, said0 and so on, that no other has."""
    folder, chance, posts = tmp_path_factory.mktemp("private-folder"), random.Random(1), []
    for turn, (title, words) in enumerate(SUBJECTS.items()):
        name, *others = words.split()
        for second in range(0, 120, 2):
            text = f"#{name} {' '.join(chance.sample(others, 3))} {MARKUP * (title == MARKED_TITLE)} said{len(posts)}"
            time = START + timedelta(minutes=2 * turn, seconds=second)
            posts.append(
                {"text": text, "created_at": time.isoformat(), "side": ("<b>left", "_$right$")[second % 4 // 2]}
            )
    articles = [
        {"title": title, "text": f"{words}. " * 12, "url": f"https://en.wikipedia.org/wiki/{title.replace(' ', '_')}"}
        for title, words in (SUBJECTS | OTHERS).items()
    ]
    index = build([write_lines(folder / "articles.jsonl", articles)], folder / "index", BuildOptions(language="en"))
    return SimpleNamespace(
        posts=write_lines(folder / "posts.jsonl", posts),
        texts=[post["text"] for post in posts],
        index=index,
        subjects=list(SUBJECTS),
        markup=MARKUP,
    )


@pytest.fixture(scope="session")
def rank(event):
    index = open_stored(event.index)
    return lambda source=event.posts, **options: rank_timeline(index, source, TopicOptions(**options))


@pytest.fixture(scope="session")
def timeline(rank):
    return rank(window="2m")


@pytest.fixture
def serving(event, tmp_path):
    """Run `boun-ti serve` on a free port of loopback, and kill it without warning when the block ends."""

    @contextmanager
    def serving(index=event.index):
        command = [sys.executable, "-c", "from boun_ti.cli.main import main; main()", "-q", "serve", event.posts]
        options = ["--index", index, "--window", "2m", "--port", "0", "--labels", tmp_path / "labels.sqlite"]
        with subprocess.Popen([*command, *options], stderr=subprocess.PIPE, text=True) as server:
            try:
                line = server.stderr.readline()
                address = re.search(r"http://127\.0\.0\.1:\d+/", line)
                assert address, line + server.stderr.read()
                yield address[0]
            finally:
                server.kill()

    return serving


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM.exists():
        pytest.skip(f"needs Debian's chromium at {CHROMIUM}")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)
