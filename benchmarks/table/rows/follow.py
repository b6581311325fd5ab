"""A stream of many short windows."""

from collections.abc import Iterator

from benchmarks.table.bench import Bench
from benchmarks.table.posts import moment, texts_of, write_posts
from benchmarks.table.ratio import Ratio, cost

WINDOWS, SECONDS = 540, 10


def measure(bench: Bench) -> Iterator[Ratio]:
    for size in (37, 500):
        texts = texts_of(bench.data, "uk-election-2015" if size < 100 else "crises-2012-2013", WINDOWS * size)
        posts = ({"text": text, "time": moment(row * SECONDS / size)} for row, text in enumerate(texts))
        path = write_posts(bench.scratch("follow") / "posts.jsonl", posts)
        asked = "topics", "-", "--index", bench.index("whole"), "--window", f"{SECONDS}s", "--format", "csv"
        stream, batch = (bench.current.command(*asked, *how, stdin=path.read_bytes()) for how in (["--follow"], []))
        for printed in stream, batch:
            assert len({line.partition(b",")[0] for line in printed.answer.splitlines()}) == WINDOWS + 1
        yield cost(f"--follow on {WINDOWS} windows of {size} posts", stream.seconds, "the batch", batch.seconds)
