"""The command's time and memory on 100,000 posts and on a million, which are made up from real ones."""

import argparse
import gzip
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from datetime import datetime, timedelta
from pathlib import Path

from benchmarks.stories.judged import SHARED, judged_days
from benchmarks.timing import report

SIZES = 100_000, 1_000_000


def write_posts(path: Path, count: int) -> None:
    """The judged days come again every ten days. Each post gains two words of chatter, so that none is a copy."""
    chance, posts = random.Random(0), [post for day in judged_days() for post in day.posts]
    words = gzip.decompress((SHARED / "data" / "posts" / "background.txt.gz").read_bytes()).decode().split()
    with path.open("w") as file:
        for number in range(count):
            turn, place = divmod(number, len(posts))
            when = datetime.fromisoformat(posts[place]["created_at"]) + timedelta(days=10 * turn)
            text = " ".join([posts[place]["text"], *chance.choices(words, k=2)])
            print(json.dumps({"created_at": when.isoformat(), "text": text}), file=file)


def run(path: Path, index: str) -> tuple[float, float, float]:
    """Return the seconds, the CPU seconds and the peak of resident gigabytes."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "boun_ti", "stories", path, "--index", index, "--format", "jsonl"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    gigabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, gigabytes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("index", help="an index of shared/data/wikipedia/whole")
    index = parser.parse_args().index
    with tempfile.TemporaryDirectory() as folder:
        write_posts(path := Path(folder, "posts.jsonl"), 5000)
        run(path, index)  # so that no timed run compiles kernels
        for size in SIZES:
            write_posts(path, size)
            seconds, cpu_seconds, gigabytes = run(path, index)
            report(f"{size:,} posts: time", seconds, "s", note=f"{cpu_seconds:.1f} s of CPU time")
            report(f"{size:,} posts: memory", gigabytes, "GB")


if __name__ == "__main__":
    main()
