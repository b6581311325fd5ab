"""From a file of posts to term counts, beside what a user would script, and at ten times the size.

python -m benchmarks.reading POSTS... [--index DIR]
"""

import argparse
import gzip
import json
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import cycle
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import psutil
from sklearn.feature_extraction.text import CountVectorizer

from benchmarks.reading.files import FORMS, Post, table
from benchmarks.timing import best_time, report
from boun_ti.corpus.loading import read_corpus
from boun_ti.posts.account import Account
from boun_ti.posts.options import ReadOptions
from boun_ti.posts.reader import read_posts
from boun_ti.text.counting import count_terms
from boun_ti.text.languages import language

START = datetime(2012, 10, 16, 1, tzinfo=UTC)
DEBATE_POSTS, DEBATE_SECONDS = 270_000, 5_400
WINDOWED = ReadOptions(window="2m")
# These are large for each post, or slow to write.
FEWER_POSTS = {"twitter.jsonl": 4, "posts.xlsx": 5}


def debate(texts: list[str], size: int) -> list[Post]:
    """Real texts, repeated as often as needed, with made-up ids and times."""
    times = (START + timedelta(seconds=number * DEBATE_SECONDS // size) for number in range(size))
    return [Post(str(10**17 + number), *rest) for number, rest in enumerate(zip(times, cycle(texts)))]


def read(source: object, options: ReadOptions = WINDOWED) -> int:
    return sum(len(batch) for batch in read_posts(source, options, Account()))


def our_counts(path: Path) -> int:
    corpus = read_corpus(path, WINDOWED, language("en"))
    return sum(len(count_terms(tokens).offsets) - 1 for _, tokens in corpus.chunks())


def vectorized(texts: object, times: pd.Series) -> int:
    counts = CountVectorizer(stop_words="english").fit_transform(texts)
    assert len(times) == counts.shape[0]
    return counts.shape[0]


def pandas_counts(path: Path) -> int:
    posts = pd.read_csv(path, usecols=["created_at", "text"], keep_default_na=False)
    return vectorized(posts["text"], pd.to_datetime(posts["created_at"], format="ISO8601"))


def json_loop_counts(path: Path) -> int:
    texts, times = [], []
    with path.open("rb") as file:
        for line in file:
            tweet = json.loads(line)
            original = tweet.get("retweeted_status", tweet)
            texts.append(original["extended_tweet"]["full_text"] if "extended_tweet" in original else original["text"])
            times.append(tweet["created_at"])
    return vectorized(texts, pd.to_datetime(pd.Series(times), format="%a %b %d %H:%M:%S %z %Y"))


PEERS = {
    "posts.csv": ("pandas", pandas_counts, 4),
    "twitter-lean.jsonl": ("json.loads", json_loop_counts, 3),
    "twitter.jsonl": ("json.loads", json_loop_counts, 3),
}


def report_reading(name: str, source: object, size: int, options: ReadOptions = WINDOWED) -> None:
    run = best_time(partial(read, source, options), repeats=5, patience=1.5)
    assert run.answer == size, name
    megabytes = f", {source.stat().st_size / 1e6:.0f} MB" if isinstance(source, Path) else ""
    note = f"{size:,} posts{megabytes}: {run.seconds:.3f} s, {run.cpu_seconds:.3f} s of CPU"
    report(f"read {name}", size / run.cpu_seconds / 1e3, "k/s of CPU", note=note)


def time_forms(posts: list[Post], folder: Path, chosen: list[str]) -> None:
    for name in chosen:
        path, some = folder / name, posts[:: FEWER_POSTS.get(name, 1)]
        FORMS[name](path, some)
        report_reading(name, path, len(some))
        if name in PEERS:
            peer_name, peer, target = PEERS[name]
            ours, theirs = best_time(partial(our_counts, path)), best_time(partial(peer, path))
            assert ours.answer == theirs.answer == len(some)
            label, note = f"  to term counts, against {peer_name}", f"{ours.seconds:.2f} s and {theirs.seconds:.2f} s"
            note += f"; of CPU, {ours.cpu_seconds:.2f} s and {theirs.cpu_seconds:.2f} s"
            report(label, theirs.seconds / ours.seconds, "x", at_least=target, note=note)
        if name == "flat.jsonl":
            with path.open("rb") as file, gzip.open(packed := folder / "flat.jsonl.gz", "wb", 3) as out:
                shutil.copyfileobj(file, out)
            report_reading(packed.name, packed, len(some))
            time_awkward_lines(path.read_bytes().splitlines(keepends=True), folder)
        path.unlink()


def time_awkward_lines(lines: list[bytes], folder: Path) -> None:
    broken, small = folder / "broken-lines.jsonl", folder / "small-files"
    cut = b'{"text": "cut\n'
    broken.write_bytes(b"".join(line + cut * (number % 10_000 == 0) for number, line in enumerate(lines)))
    report_reading(broken.name, broken, len(lines))
    small.mkdir()
    for number, line in enumerate(lines[:5_000]):
        (small / f"{number}.json").write_bytes(line)
    report_reading("a file for each post", str(small), len(lines[:5_000]))


def time_other_sources(posts: list[Post], folder: Path) -> None:
    frame, plain = table(posts), folder / "posts.txt"
    plain.write_text("".join(" ".join(post.text.split()) + "\n" for post in posts), encoding="utf-8")
    report_reading(plain.name, plain, len(posts), ReadOptions())
    report_reading("a polars table", frame, len(posts))
    report_reading("a pandas table", pd.DataFrame(frame.to_dict(as_series=False)), len(posts))
    report_reading("a list of strings", frame["text"].to_list(), len(posts), ReadOptions())
    report_reading("a list of dicts", frame.to_dicts(), len(posts))


def write_archive(path: Path, texts: list[str], size: int) -> None:
    """Fifty posts a second, each with a link of its own, so that no two are equal."""
    with path.open("wb") as file:
        for start in range(0, size, 500_000):
            numbers = pl.Series(np.arange(start, min(start + 500_000, size)))
            times = (numbers // 50 + int(START.timestamp())) * 1_000_000
            pl.DataFrame(
                {
                    "id": numbers + 10**17,
                    "created_at": times.cast(pl.Datetime("us")).dt.strftime("%Y-%m-%dT%H:%M:%SZ"),
                    "text": pl.Series(texts).gather(numbers % len(texts)) + " https://t.co/" + numbers.cast(pl.String),
                }
            ).write_ndjson(file)


def run_topics(path: Path, index: Path, size: int, method: list[str]) -> tuple[float, float]:
    """Return the seconds and the peak resident gigabytes, mapped files included, of the whole command."""
    command = [sys.executable, "-m", "boun_ti", "topics", str(path), "--index", str(index), "--window", "2m", *method]
    with tempfile.TemporaryFile() as output:
        start, peak = time.perf_counter(), 0
        process = psutil.Popen([*command, "--format", "csv"], stdout=output, stderr=subprocess.DEVNULL)
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.02)
        seconds = time.perf_counter() - start
        output.seek(0)
        assert pl.read_csv(output).unique("window_start")["posts"].sum() == size
    return seconds, peak / 1e9


def time_archives(texts: list[str], index: Path, folder: Path, size: int, method: list[str]) -> None:
    runs = []
    for posts in (size // 100, size // 10, size):  # The first run fills Numba's cache.
        write_archive(folder / "archive.jsonl", texts, posts)
        runs.append(run_topics(folder / "archive.jsonl", index, posts, method))
    _, (small_seconds, small_peak), (seconds, peak) = runs
    note = f"{seconds:.1f} s and {small_seconds:.1f} s"
    report(f"topics: time for {size:,} posts over {size // 10:,}", seconds / small_seconds, "x", at_most=10, note=note)
    report(f"topics: peak memory for {size:,} posts", peak, "GB", at_most=2, note=f"{small_peak:.2f} GB for a tenth")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("posts", nargs="+", type=Path, help="files or folders whose texts are used")
    parser.add_argument("--index", type=Path, help="also run the topics command on a large archive")
    parser.add_argument("--size", type=int, default=DEBATE_POSTS)
    parser.add_argument("--archive-size", type=int, default=10_000_000)
    parser.add_argument("--method", help="the ranking for the archive")
    parser.add_argument("--forms", nargs="*", choices=FORMS, help="only these forms")
    arguments = parser.parse_args()
    texts = [text for batch in read_posts(arguments.posts, ReadOptions(), Account()) for text in batch.texts.tolist()]
    posts = debate(texts, arguments.size)
    print(f"{len(texts):,} real texts, repeated as needed. Ids, times and accounts are made up.")
    with tempfile.TemporaryDirectory() as name:
        time_forms(posts, Path(name), list(FORMS) if arguments.forms is None else arguments.forms)
        if arguments.forms is None:
            time_other_sources(posts, Path(name))
        if arguments.index:
            method = ["--method", arguments.method] if arguments.method else []
            time_archives(texts, arguments.index, Path(name), arguments.archive_size, method)


if __name__ == "__main__":
    main()
