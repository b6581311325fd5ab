"""The whole command on a debate at the paper's size, from start to exit."""

from collections.abc import Iterator
from functools import partial

import polars as pl

from benchmarks.debate.inputs import WINDOW, WINDOWS, write_peer_index
from benchmarks.debate.peers import Peers
from benchmarks.debate.whole import agreement
from benchmarks.table.bench import Bench
from benchmarks.table.ratio import Ratio, speedup
from benchmarks.timing import best_time
from boun_ti.index.reader import open_stored


def measure(bench: Bench) -> Iterator[Ratio]:
    index = bench.index("paper")
    peers = write_peer_index(open_stored(index), bench.folder / "peers", bench.threads, ["by_article"])
    Peers(peers, bench.threads).warm("by_article")
    script = best_time(
        partial(bench.current.python, "-m", "benchmarks.debate.script", peers, bench.debate, bench.threads), patience=12
    )
    topics = "topics", bench.debate, "--index", index, "--window", WINDOW, "--threads", bench.threads, "--format", "csv"

    cosine = bench.current.command(*topics, "--method", "cosine", repeats=5)
    agreement(pl.read_csv(cosine.answer), pl.read_csv(script.answer))
    yield speedup("the whole command at the paper's size, cosine", cosine.seconds, "the script", script.seconds)

    # The script links nothing, so it has no answer to compare. The first run may derive the linker's names.
    first = bench.current.command(*topics, repeats=1)
    linked = bench.current.command(*topics, repeats=5)
    assert linked.answer == first.answer and pl.read_csv(linked.answer)["window_start"].n_unique() == WINDOWS
    yield speedup("the same, default ranking, every post linked", linked.seconds, "the script", script.seconds)
