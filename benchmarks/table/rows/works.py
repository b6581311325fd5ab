"""Links, stories, codebooks and corrected shares through each door, beside topics of the same posts."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
import psutil

from benchmarks.table.bench import Bench
from benchmarks.table.posts import moment, texts_of, write_posts
from benchmarks.table.ratio import Ratio
from benchmarks.table.serving import serving

# The usual event has 20,000 posts.
SIZES, WINDOWS, LABELS = (2000, 200_000), 100, 300
EVENTS = {"news-stream-2014": 10_000, "uk-election-2015": 20_000, "us-democratic-debate-2015": 18_000}
EVENTS |= {"ferguson-2014": 23_000, "crises-2012-2013": 129_000}
THEMES = [
    "Health care",
    "Immigration",
    "Tax",
    "Gun control",
    "Terrorism",
    "Police",
    "Flood",
    "Earthquake",
    "Protest",
    "Russia",
]
THEME = "Protest"
BOOK = "".join(
    f'[themes."{name}"]\ntitles = ["{name}"]\nwords = ["{name[:6]}*"]\npatterns = ["{name}s"]\n' for name in THEMES
)
BOOK += '[names]\nEd = "Ed Miliband"\n'

Timings = Iterator[tuple[str, float, float]]  # the work, its seconds, and the process's peak bytes


def measure(bench: Bench) -> Iterator[Ratio]:
    texts = [text for event, count in EVENTS.items() for text in texts_of(bench.data, event, count)]
    for size in SIZES:
        with TemporaryDirectory(dir=bench.folder) as name:
            folder = Path(name)
            posts = ({"text": texts[row], "time": moment(row * WINDOWS * 3600 / size)} for row in range(size))
            write_posts(folder / "posts.jsonl", posts)
            (folder / "book.toml").write_text(BOOK)
            for door, timings in (("command", _commands), ("library", _calls), ("server", _requests)):
                first = None
                for work, seconds, peak in timings(bench, folder):
                    first = first or (work, seconds)
                    note = f"{seconds:.3g} s, {peak / 1e6:,.0f} MB"
                    yield Ratio(
                        f"{door}, {size:,} posts: {work}", seconds / first[1], f"× the time of {first[0]}", note
                    )


def _commands(bench: Bench, folder: Path) -> Timings:
    def run(work: str, command: str, *options: object) -> tuple[str, float, float]:
        line = [sys.executable, "-m", "boun_ti", command, "posts.jsonl", "--index", bench.index("whole"), *options]
        start, quiet = time.perf_counter(), subprocess.DEVNULL
        child = subprocess.Popen(
            list(map(str, line)), stdout=quiet, stderr=quiet, env=bench.current.environment, cwd=folder
        )
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = status
        assert status == 0, line
        return work, time.perf_counter() - start, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)

    book, windows = ("--codebook", "book.toml"), ("--window", "1h")
    run("a first run, which fills the caches", "stories")
    yield run("topics", "topics", *windows)
    yield run("links as a table", "links")
    yield run("links as CSV", "links", "--format", "csv")
    yield run("stories", "stories")
    yield run("shares of ten themes", "topics", *book, *windows, *(f"--shares={name}" for name in THEMES))
    yield run("suggestions", "suggest", *book, "--theme", THEME)
    yield run("a sample", "sample", *book, "--theme", THEME, "--size", LABELS, "--out", "sheet.csv")
    sheet = pl.read_csv(folder / "sheet.csv")
    sheet.with_columns(label=pl.col("text").str.contains("(?i)protest|march")).write_csv(folder / "sheet.csv")
    yield run("corrected shares", "topics", *book, *windows, "--shares", THEME, "--labels", "sheet.csv")


def _calls(bench: Bench, folder: Path) -> Timings:
    for work in ("topics", "links", "stories", "shares of ten themes", "corrected shares"):
        yield work, *bench.current.call(_call, bench.index("whole"), folder, work, THEMES, THEME)


def _call(path: Path, folder: Path, work: str, themes: list[str], theme: str) -> tuple[float, float]:
    import resource
    import sys
    import time

    import boun_ti

    index, posts = boun_ti.open_index(path), folder / "posts.jsonl"
    index.stories(["a first call loads the libraries"] * 20).to_pandas()
    start = time.perf_counter()
    if work == "links":
        rows = index.links(posts)
    elif work == "stories":
        rows = index.stories(posts).to_pandas()
    elif work == "topics":
        rows = index.timeline(posts, "1h").to_pandas()
    else:
        timeline = index.timeline(posts, "1h", codebook=folder / "book.toml")
        rows = timeline.shares(theme, folder / "sheet.csv") if work == "corrected shares" else timeline.shares(themes)
    assert len(rows)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return time.perf_counter() - start, peak


def _requests(bench: Bench, folder: Path) -> Timings:
    start = time.perf_counter()
    asked = "posts.jsonl", "--index", bench.index("whole"), "--window", "1h", "--codebook", "book.toml"
    with serving(bench.current, folder, *asked) as server:
        memory = psutil.Process(server.process).memory_info
        yield "its start, with stories", time.perf_counter() - start, memory().rss

        def timed(work: str, *request: object) -> tuple[str, float, float]:
            start = time.perf_counter()
            server.ask(*request)
            return work, time.perf_counter() - start, memory().rss

        yield timed("shares of ten themes", "GET", "/api/themes")
        yield timed("a word added", "POST", "/api/themes/additions", {"theme": THEME, "key": "words", "value": "rally"})
        yield timed("a theme's posts", "GET", f"/api/themes/posts?theme={THEME}")
        yield timed("suggestions", "GET", f"/api/themes/suggestions?theme={THEME}")
        yield timed("a sample", "POST", "/api/themes/samples", {"theme": THEME, "size": LABELS})
        for post in server.ask("GET", f"/api/themes/sheet?theme={THEME}&coder=ada")["posts"][:50]:
            label = {"theme": THEME, "key": post["key"], "coder": "ada", "label": "protest" in post["text"].lower()}
            server.ask("PUT", "/api/themes/labels", label)
        yield timed("corrected shares", "GET", "/api/themes")
