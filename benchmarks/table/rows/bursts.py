"""Titles for many bursts of hashtags."""

from collections.abc import Iterator

from benchmarks.table.bench import Bench
from benchmarks.table.posts import moment, texts_of, write_posts
from benchmarks.table.ratio import Ratio, cost

BURSTS, POSTS_A_BURST, SECONDS_A_POST = 2000, 30, 120


def measure(bench: Bench) -> Iterator[Ratio]:
    texts = texts_of(bench.data, "crises-2012-2013", BURSTS * POSTS_A_BURST)
    posts = (
        {"text": f"{text.replace('#', '')} #made{row // POSTS_A_BURST}up", "time": moment(row * SECONDS_A_POST)}
        for row, text in enumerate(texts)
    )
    asked = write_posts(bench.scratch("bursts") / "posts.jsonl", posts), "--index", bench.index("whole")
    hashtags, trending = (bench.current.command(name, *asked, "--format", "csv") for name in ("hashtags", "trending"))
    assert trending.answer.count(b"\n") == BURSTS + 1 < hashtags.answer.count(b"\n")
    yield cost(f"hashtags on {BURSTS:,} bursts", hashtags.seconds, "trending", trending.seconds)
