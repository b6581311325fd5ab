"""Scores a debate of 270,000 posts in 45 windows, beside the fastest peers on the same threads.

`sample` indexes the articles as they are. The other sizes splice passages of them into 200,000 (quick), 1,000,000 and
4,300,000 (paper) articles. Everything that is made stays in the folder for the next run: about 25 GB for `paper`.
"""

import argparse
import json
import logging
from pathlib import Path

import numpy as np

from benchmarks.debate.inputs import POSTS_A_WINDOW, WINDOWS, queries_of, write_debate, write_peer_index
from benchmarks.debate.peers import Peers
from benchmarks.debate.scoring import Scoring
from benchmarks.debate.splicing import SPLICED_ARTICLES, build_spliced
from benchmarks.debate.whole import Whole, compare_opening
from benchmarks.folders import DATA
from benchmarks.timing import report
from boun_ti import _core
from boun_ti.index.build.pipeline import BuildOptions, build
from boun_ti.index.reader import open_stored
from boun_ti.index.storage.manifest import MANIFEST
from boun_ti.progress import log
from boun_ti.threads import thread_count

SCORING_PARTS = "top10", "top100", "chatter", "tiny", "single", "pass"
PARTS = "cold", "timeline", "command", *SCORING_PARTS
TINY_WINDOWS, TINY_POSTS = 1_000, 10
GROWING_WINDOWS = 1, 5, 15, 45, 150, 450


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="+", choices=["sample", *SPLICED_ARTICLES])
    parser.add_argument("--folder", type=Path, required=True, help="keeps what is made; use a new one for other text")
    parser.add_argument("--articles", type=Path, nargs="+", default=[DATA / "wikipedia/sample"], help="a dump")
    parser.add_argument("--posts", type=Path, nargs="+", default=[DATA / "posts/events"], help="posts about events")
    parser.add_argument(
        "--chatter", type=Path, nargs="+", default=[DATA / "posts/background.txt.gz"], help="on no subject"
    )
    parser.add_argument("--wordnet", action="store_true", help="build the indexes with synonyms")
    parser.add_argument("--threads", type=int, default=thread_count())
    parser.add_argument("--only", nargs="*", choices=PARTS, default=PARTS, help="time only these parts")
    parser.add_argument("--plot", type=Path, help="draw every spliced size measured so far, and time more posts")
    arguments = parser.parse_args()
    arguments.folder = arguments.folder.resolve()
    return arguments


def prepare(size: str, arguments: argparse.Namespace) -> Whole:
    folder, threads = arguments.folder / size, arguments.threads
    folder.mkdir(parents=True, exist_ok=True)
    debate, index = write_debate(arguments.posts, arguments.folder / "debate.jsonl"), folder / "index"
    log.setLevel(logging.INFO)
    if not (index / MANIFEST).exists():
        options = BuildOptions(wordnet=arguments.wordnet, threads=threads)
        if size == "sample":
            build(arguments.articles, index, options)
        else:
            build_spliced(arguments.articles, SPLICED_ARTICLES[size], index, options)
    log.setLevel(logging.WARNING)
    return Whole(index, write_peer_index(open_stored(index), folder / "peers", threads), debate, threads)


def time_scoring(size: str, whole: Whole, arguments: argparse.Namespace) -> dict[str, float]:
    def target(value: float) -> float | None:
        return value if size == "paper" else None

    index, parts, seconds = open_stored(whole.index), arguments.only, {}
    scoring, debate = Scoring(index, Peers(whole.peers, whole.threads), whole.threads), queries_of(index, whole.debate)
    if "top10" in parts:
        ours, theirs = scoring.batch("scoring 45 windows, top 10", debate, 10, target(10) or 3)
        seconds = {"boun-ti, scoring": ours, "fastest peer, scoring": theirs}
    if "top100" in parts:
        scoring.batch("scoring 45 windows, top 100", debate, 100, target(5))
    if "chatter" in parts:
        chatter = write_debate(arguments.chatter, arguments.folder / "chatter.jsonl")
        scoring.batch("scoring 45 windows with no subject", queries_of(index, chatter), 10, target(5))
    if "single" in parts:
        scoring.one_at_a_time("scoring one window", debate, target(10))
    if "tiny" in parts:
        tiny = queries_of(index, whole.debate, TINY_POSTS)
        tiny = tiny.take(np.linspace(0, len(tiny) - 1, TINY_WINDOWS).astype(int))
        scoring.batch(f"scoring {TINY_WINDOWS:,} windows of {TINY_POSTS} posts", tiny, 10, None)
        scoring.one_at_a_time(f"scoring one window of {TINY_POSTS} posts", tiny.take(np.arange(0, len(tiny), 20)), None)
    if "pass" in parts:
        scoring.full_pass(debate, target(1.8))
    return seconds


def describe(size: str, whole: Whole) -> None:
    index = open_stored(whole.index)
    kind = "real" if size == "sample" else "spliced (made up from real passages)"
    print(f"\n{size}: {len(index):,} {kind} articles, {index.info()['postings']:,} non-zeros")
    print(f"{whole.threads} threads, {_core.widest_width().name}. A ratio is the fastest peer's time over ours.")
    stored = sum(path.stat().st_size for path in index.vectors.folder.glob("vectors.*"))
    note = f"the whole index takes {index.info()['bytes'] / 1e9:.3g} GB"
    report("vectors and postings on disk", stored / 1e9, "GB", at_most=6.5 if size == "paper" else None, note=note)


def measure(size: str, arguments: argparse.Namespace) -> Whole:
    whole, seconds = prepare(size, arguments), {}
    describe(size, whole)
    if size != "sample" and (sample := arguments.folder / "sample" / "index").exists():
        compare_opening(whole.index, sample)
    if "cold" in arguments.only:
        whole.with_cold_cache()
    if "timeline" in arguments.only:
        seconds["boun-ti, file to titles"], seconds["script, file to titles"] = whole.in_process(
            size in ("million", "paper")
        )
    if "command" in arguments.only:
        whole.as_commands(size == "paper")
    if set(SCORING_PARTS) & set(arguments.only):
        seconds |= time_scoring(size, whole, arguments)
    record = arguments.folder / size / "seconds.json"
    record.write_text(json.dumps((json.loads(record.read_text()) if record.exists() else {}) | seconds))
    return whole


def plot(whole: Whole, arguments: argparse.Namespace) -> None:
    from benchmarks.debate.plot import plot_growth

    records = {articles: arguments.folder / size / "seconds.json" for size, articles in SPLICED_ARTICLES.items()}
    measured = {articles: json.loads(path.read_text()) for articles, path in records.items() if path.exists()}
    by_articles = {
        name: {articles: seconds[name] for articles, seconds in measured.items() if name in seconds}
        for name in ("script, file to titles", "fastest peer, scoring", "boun-ti, file to titles", "boun-ti, scoring")
    }
    by_posts: dict[str, dict[int, float]] = {"default": {}, "cosine": {}}
    for windows in GROWING_WINDOWS:
        debate = write_debate(arguments.posts, arguments.folder / f"{windows}-windows.jsonl", windows)
        for method, points in by_posts.items():
            points[windows * POSTS_A_WINDOW] = seconds = whole.timeline(method, debate).seconds
            report(f"index.timeline, {method}, {windows * POSTS_A_WINDOW:,} posts", seconds, "s")
        debate.unlink()
    plot_growth(by_articles, by_posts, len(open_stored(whole.index)), whole.threads, arguments.plot)


def main() -> None:
    arguments = parse_arguments()
    print(f"{WINDOWS * POSTS_A_WINDOW:,} real posts, repeated as needed, each with a made-up time and link.")
    measured = [measure(size, arguments) for size in arguments.sizes]
    if arguments.plot:
        plot(measured[-1], arguments)


if __name__ == "__main__":
    main()
