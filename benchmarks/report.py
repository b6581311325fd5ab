"""A report for a 270,000-post debate: its size, and its time beside that of `topics`.

The debate is made up. Real posts of a debate night, repeated, are mixed with real posts on no subject over 90 minutes.
"""

import argparse
import gzip
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

import boun_ti
from benchmarks.folders import DATA
from benchmarks.timing import best_time, report

POSTS = 270_000
MINUTES = 90


def write_debate(path: Path) -> None:
    with gzip.open(DATA / "posts/events/uk-election-2015.jsonl.gz", "rt", encoding="utf-8") as lines:
        debate = pl.Series([json.loads(line)["text"] for line in lines])
    others = pl.Series(gzip.decompress((DATA / "posts/background.txt.gz").read_bytes()).decode().split("\n"))
    places = np.arange(POSTS)
    on_debate = pl.Series(np.random.default_rng(0).random(POSTS) < 2 / 3)
    texts = debate.gather(places * len(debate) // POSTS).zip_with(on_debate, others.gather(places % len(others)))
    pl.DataFrame({"text": texts, "timestamp": 1430424000 + places * MINUTES * 60 // POSTS}).write_ndjson(path)


def command(*arguments: object) -> None:
    subprocess.run([sys.executable, "-m", "boun_ti", "-q", *map(str, arguments)], check=True, stdout=subprocess.DEVNULL)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--index", type=Path, help="left out, the sample of Wikipedia is indexed first")
    with tempfile.TemporaryDirectory() as scratch:
        posts, page, folder = Path(scratch, "debate.jsonl"), Path(scratch, "report.html"), parser.parse_args().index
        if folder is None:
            folder = Path(scratch, "index")
            command("index", DATA / "wikipedia/sample", "--out", folder)
        write_debate(posts)
        index = boun_ti.open_index(folder)
        assert index.timeline(posts, window="2m").account.used > 0.999 * POSTS

        given = posts, "--index", folder, "--window", "2m"
        topics = best_time(lambda: command("topics", *given), patience=8).seconds
        whole = best_time(lambda: command("report", *given, "--out", page), patience=8).seconds
        report("size of the report", page.stat().st_size / 1e6, "MB", at_most=5)
        report("command: report over topics", whole / topics, "x", at_most=3, note=f"{whole:.2f} s and {topics:.2f} s")

        topics = best_time(lambda: index.timeline(posts, window="2m").to_polars()).seconds
        whole = best_time(lambda: index.timeline(posts, window="2m").report(page)).seconds
        report("library, with no start-up", whole / topics, "x", at_most=3, note=f"{whole:.2f} s and {topics:.2f} s")


if __name__ == "__main__":
    main()
