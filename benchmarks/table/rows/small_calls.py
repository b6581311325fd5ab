"""One call on 1 to 10 posts, in the library and over HTTP."""

import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.table.bench import Bench
from benchmarks.table.posts import texts_of, write_posts
from benchmarks.table.ratio import Ratio, speedup
from benchmarks.table.serving import Server, serving
from benchmarks.table.version import Version

CALLS, ROUNDS = 50, 3


def measure(bench: Bench) -> Iterator[Ratio]:
    texts = texts_of(bench.data, "news-stream-2014", 10 * CALLS)
    sets = [texts[10 * call :][: 1 + call % 10] for call in range(CALLS)]
    ours, theirs = bench.index("whole"), bench.index("whole", bench.released)
    released = bench.released.call(_seconds_a_call, theirs, "topics", sets, ROUNDS)
    for name in ("topics", "links"):
        seconds = bench.current.call(_seconds_a_call, ours, name, sets, ROUNDS)
        yield speedup(f"index.{name} on 1 to 10 posts", seconds, "the released topics", released)
    posts = write_posts(bench.scratch("small_calls") / "posts.jsonl", ({"text": text} for text in texts))
    now, before = _over_http(bench.current, ours, posts, sets), _over_http(bench.released, theirs, posts, sets)
    for connection in now:
        yield speedup(f"the same over HTTP, {connection}", now[connection], "the released server", before[connection])


def _seconds_a_call(folder: Path, name: str, sets: list[list[str]], rounds: int) -> float:
    from functools import partial
    from statistics import median
    from timeit import repeat

    import boun_ti

    call = getattr(boun_ti.open_index(folder), name)
    assert sum(len(call(texts)) for texts in sets) > len(sets)
    return median(min(repeat(partial(call, texts), number=1, repeat=rounds)) for texts in sets)


def _over_http(version: Version, index: Path, posts: Path, sets: list[list[str]]) -> dict[str, float]:
    with serving(version, posts.parent, posts, "--index", index) as server:
        return {
            name: median(min(_request(server, texts, is_kept) for _ in range(ROUNDS)) for texts in sets)
            for name, is_kept in (("on one connection", True), ("on a new connection each", False))
        }


def _request(server: Server, texts: list[str], is_kept: bool) -> float:
    start = time.perf_counter()
    assert "topics" in server.ask("POST", "/api/topics", {"texts": texts})
    if not is_kept:
        server.connection.close()
    return time.perf_counter() - start
