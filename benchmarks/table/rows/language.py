"""`--language en` on posts that declare no language, so that each must be detected."""

from collections.abc import Iterator

from benchmarks.table.bench import Bench
from benchmarks.table.ratio import Ratio, cost
from benchmarks.timing import best_time
from boun_ti import open_index


def measure(bench: Bench) -> Iterator[Ratio]:
    folder, posts = bench.index("whole"), bench.data / "posts/events/crises-2012-2013.jsonl.gz"
    topics = "topics", posts, "--index", folder, "--threads", bench.threads, "--format", "csv"
    for method in ("default", "cosine"):
        plain = bench.current.command(*topics, "--method", method)
        chosen = bench.current.command(*topics, "--method", method, "--language", "en")
        yield cost(f"the command with --language en, {method}", chosen.seconds, "the run without it", plain.seconds)

    index = open_index(folder)
    every = best_time(lambda: index.timeline(posts, threads=bench.threads), patience=10)
    english = best_time(lambda: index.timeline(posts, threads=bench.threads, language="en"), patience=10)
    assert 0.8 * every.answer.account.used < english.answer.account.used < every.answer.account.used
    yield cost("the library with that option, default", english.seconds, "the run without it", every.seconds)
