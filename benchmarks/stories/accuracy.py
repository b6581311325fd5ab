"""Accuracy and speed on the judged days, beside BERTopic. The package's forests were fitted on these days."""

import argparse
import json
import subprocess
from functools import partial
from pathlib import Path
from typing import Any

import boun_ti
from benchmarks.stories.judged import Day, judged_days, mean_scores
from benchmarks.timing import Timed, best_time, report

Found = Timed[list[int | None]]


def described_stories(index: boun_ti.Index, day: Day, **options: Any) -> list[int | None]:
    stories = index.stories(day.posts, **options)
    stories.to_pandas()
    story_of = dict(stories.assignments().dropna(subset="story")[["row", "story"]].itertuples(index=False))
    return [story_of.get(row) for row in range(len(day.posts))]


def bertopic(python: str, days: list[Day]) -> list[Found]:
    texts = json.dumps([[post["text"] for post in day.posts] for day in days]).encode()
    script = Path(__file__).with_name("bertopic_peer.py")
    done = subprocess.run([python, script], input=texts, stdout=subprocess.PIPE, check=True)
    return [Timed(*answer) for answer in json.loads(done.stdout)]


def show(name: str, days: list[Day], found: list[Found]) -> None:
    for measure, value in mean_scores([day.score(run.answer) for day, run in zip(days, found, strict=True)]).items():
        report(f"{name}: {measure}", value, "")
    posts = sum(len(day.posts) for day in days)
    report(f"{name}: posts a second", posts / sum(run.seconds for run in found), "")
    report(f"{name}: posts a second of CPU time", posts / sum(run.cpu_seconds for run in found), "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("index", help="an index of shared/data/wikipedia/whole")
    parser.add_argument("--embeddings", metavar="MODEL", help="also run with this model")
    parser.add_argument("--bertopic", metavar="PYTHON", help="also run the peer, with a Python that has it")
    parser.add_argument("--days", type=int, help="only this many of the first days")
    arguments = parser.parse_args()
    index, days = boun_ti.open_index(arguments.index), judged_days()[: arguments.days]
    described_stories(index, days[0])
    show("boun-ti", days, [best_time(partial(described_stories, index, day), 1) for day in days])
    if arguments.embeddings:
        runs = (partial(described_stories, index, day, embeddings=arguments.embeddings) for day in days)
        show("with embeddings", days, [best_time(run, 1) for run in runs])
    if arguments.bertopic:
        show("BERTopic", days, bertopic(arguments.bertopic, days))


if __name__ == "__main__":
    main()
