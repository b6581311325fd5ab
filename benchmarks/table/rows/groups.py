"""The shares of a title in many groups."""

from collections.abc import Iterator

from benchmarks.table.bench import Bench
from benchmarks.table.posts import texts_of, write_posts
from benchmarks.table.ratio import Ratio, cost

POSTS, MANY, FEW = 60_000, 3000, 3


def measure(bench: Bench) -> Iterator[Ratio]:
    texts = texts_of(bench.data, "crises-2012-2013", POSTS)
    posts = ({"text": text, "many": f"g{row % MANY}", "few": f"g{row % FEW}"} for row, text in enumerate(texts))
    path = write_posts(bench.scratch("groups") / "posts.jsonl", posts)
    asked = "topics", path, "--index", bench.index("whole"), "--shares", "Earthquake", "--format", "csv"
    many, few = (bench.current.command(*asked, "--by", column) for column in ("many", "few"))
    assert (many.answer.count(b"\n"), few.answer.count(b"\n")) == (MANY + 1, FEW + 1)
    yield cost(f"the command on {MANY:,} groups with --shares", many.seconds, f"{FEW} groups", few.seconds)
