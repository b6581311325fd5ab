"""Accuracy and cost of the hashtag method: python -m benchmarks.accuracy.hashtags [--index DIR] [--data DIR]."""

import argparse
import gzip
import json
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil

from benchmarks.folders import DATA
from benchmarks.timing import best_time, report
from boun_ti.corpus.loading import read_corpus
from boun_ti.hashtags.annotate import annotate_hashtags
from boun_ti.hashtags.bursts.trending import find_trends
from boun_ti.hashtags.options import HashtagOptions
from boun_ti.index.build.pipeline import BuildOptions, build
from boun_ti.index.reader import open_stored

METHODS = ("default", "M", "C", "T", "slides", "cosine")
SAMPLES, SAMPLE_POSTS = 4, 30
TAGS_A_SET, FEWEST_POSTS = 8, 20
CRISES = "posts/events/crises-2012-2013.jsonl.gz"
READ_HISTORY = """
import sys, pathlib
from boun_ti.wikipedia.history.revisions import read_changes
week = 7 * 86_400_000_000
weeks = [(number * week, (number + 1) * week) for number in range(1670, 2090, 4)]  # one in four, 2002 to 2009
assert len(read_changes([pathlib.Path(sys.argv[1])], {"Anarchism": weeks})) > 80
"""


def first_titles(index, corpus, **options):
    """Return the first row of each hashtag's largest burst."""
    rows = annotate_hashtags(index, corpus, HashtagOptions(**options)).rows
    return {row["hashtag"]: row for row in rows.unique("hashtag", keep="first").to_dicts()}


def corpus_of(index, source):
    return read_corpus(source, HashtagOptions(tag="any"), index.language)


def judged_table(index, data, corpus, accepted):
    views = data / "wikipedia" / "pageviews"
    firsts = {name: first_titles(index, corpus, tag=list(accepted), method=name, pageviews=views) for name in METHODS}
    firsts["no views"] = first_titles(index, corpus, tag=list(accepted))

    def title(column, tag):
        return firsts[column].get(tag, {}).get("title", "")

    def cell(column, tag):
        return f"{'+' if title(column, tag) in accepted[tag] else '-'} {title(column, tag)[:20]:<21}"

    print("First title, + if accepted. Every method is given the page views; * marks the hashtags that have any.")
    print(f"{'':<17}" + "".join(f"{name:<23}" for name in METHODS))
    for tag in accepted:
        print(f"{tag + '*' * (tag in firsts['T']):<17}" + "".join(cell(name, tag) for name in METHODS))
    for column in firsts:
        name = "default, without page views" if column == "no views" else column
        right = sum(title(column, tag) in titles for tag, titles in accepted.items())
        target = 20 if column in ("default", "no views") else None
        report(f"Judged hashtags: {name}", right, f"of {len(accepted)}", at_least=target)
    sandy = [title(column, tag) for column in ("default", "no views") for tag in ("sandy", "frankenstorm")]
    report("Hurricane Sandy first, with and without views", sandy.count("Hurricane Sandy"), "of 4", at_least=4)


def samples(index, corpus, accepted):
    """Yield (corpus, tags, accepted titles) for random samples of each judged hashtag's largest burst."""
    random = np.random.default_rng(0)
    largest = {burst.hashtag: burst for burst in find_trends(corpus, HashtagOptions(tag=list(accepted))).bursts[::-1]}
    for tag, titles in accepted.items():
        for _ in range(SAMPLES):
            posts = random.choice(largest[tag].posts, SAMPLE_POSTS, replace=False)
            yield corpus_of(index, corpus.texts(posts).tolist()), [tag], titles


def other_hashtags(index, data, judged, of_crises):
    """Yield the commonest hashtags of each judged set. They take its titles, though some are about other things."""
    with gzip.open(data / "judged" / "post-sets.jsonl.gz") as lines:
        for one in map(json.loads, lines):
            uses = Counter(tag for post in one["posts"] for tag in set(re.findall(r"#([a-z][a-z\d]+)\b", post.lower())))
            common = sorted(uses, key=lambda tag: (-uses[tag], tag))[:TAGS_A_SET]
            tags = [tag for tag in common if uses[tag] >= FEWEST_POSTS and tag not in judged]
            if tags and one["name"].startswith("crisis") == of_crises:
                yield corpus_of(index, one["posts"]), tags, one["accepted"]


def report_cases(index, name, cases):
    cases = list(cases)
    for method in (method for method in METHODS if method != "T"):
        right = sum(
            row["title"] in titles
            for corpus, tags, titles in cases
            for row in first_titles(index, corpus, tag=tags, method=method).values()
        )
        report(f"{name}: {method}", right, f"of {sum(len(tags) for _, tags, _ in cases)}")


def report_speed(index, data):
    def command(*arguments):
        line = [sys.executable, "-m", "boun_ti", *arguments, data / CRISES, "--index", index.folder, "--format", "csv"]
        return best_time(lambda: subprocess.run(line, check=True, capture_output=True).stdout, patience=10)

    topics, hashtags = command("topics", "--window", "1d"), command("hashtags")
    bursts = len({tuple(line.split(b",")[:2]) for line in hashtags.answer.splitlines()[1:]})
    note = f"{bursts} bursts in {hashtags.seconds:.1f} s; topics {topics.seconds:.1f} s"
    report("All trending hashtags ÷ daily topics", hashtags.seconds / topics.seconds, "×", at_most=5, note=note)


def report_history(data):
    start, peak = time.perf_counter(), 0
    child = psutil.Popen([sys.executable, "-c", READ_HISTORY, data / "wikipedia/history/anarchism-2001-2010.xml.lzma"])
    while child.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, child.memory_info().rss)
        time.sleep(0.02)
    assert child.returncode == 0
    report("Memory for 1 GB of history", peak / 1e6, "MB", at_most=500, note=f"{time.perf_counter() - start:.1f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--index", type=Path, help="an index of the sample; left out, one is built")
    parser.add_argument("--only", choices=["accuracy", "cost"])
    given = parser.parse_args()
    data = given.data
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        index = open_stored(
            given.index or build([data / "wikipedia" / "sample"], Path(scratch) / "index", BuildOptions())
        )
        if given.only != "cost":
            judged = map(json.loads, (data / "judged" / "hashtags.jsonl").read_text("utf-8").splitlines())
            accepted = {one["hashtag"]: one["accepted"] for one in judged}
            corpus = corpus_of(index, data / CRISES)
            judged_table(index, data, corpus, accepted)
            report_cases(index, f"Samples of {SAMPLE_POSTS} posts", samples(index, corpus, accepted))
            report_cases(index, "Other hashtags of the crisis sets", other_hashtags(index, data, accepted, True))
            report_cases(index, "Hashtags of the other sets", other_hashtags(index, data, accepted, False))
        if given.only != "accuracy":
            report_speed(index, data)
            report_history(data)


if __name__ == "__main__":
    main()
