"""Scoring alone, from the weighted windows of a debate to their top k, at the paper's size."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.debate.inputs import queries_of, write_debate, write_peer_index
from benchmarks.debate.peers import Peers
from benchmarks.debate.scoring import Scoring
from benchmarks.table.bench import Bench
from benchmarks.table.ratio import Ratio, speedup
from benchmarks.timing import best_time
from boun_ti import _core
from boun_ti.index.reader import open_stored
from boun_ti.index.vectors.reader import Kernels


def measure(bench: Bench) -> Iterator[Ratio]:
    index = open_stored(bench.index("paper"))
    peers = Peers(write_peer_index(index, bench.folder / "peers", bench.threads, ["by_article"]), bench.threads)
    scoring, debate = Scoring(index, peers, bench.threads), queries_of(index, bench.debate)
    chatter = queries_of(index, write_debate([bench.data / "posts/background.txt.gz"], bench.folder / "chatter.jsonl"))
    widths = sorted({_core.widest_width(), min(_core.Width.AVX2, _core.widest_width())}, reverse=True)
    for work, queries, k in ("top 10", debate, 10), ("top 100", debate, 100), ("with no subject", chatter, 10):
        theirs, expected = scoring.csr_times_dense(queries, k, patience=8), scoring.top(queries, k)
        for width in widths:
            vectors = index.vectors.using(Kernels(width=width))
            ours = best_time(partial(vectors.top, queries, k, threads=bench.threads), repeats=5)
            assert np.array_equal(ours.answer.articles, expected.articles)
            assert np.array_equal(ours.answer.scores, expected.scores)
            yield speedup(f"scoring 45 windows, {work}, {width.name}", ours.seconds, "SciPy", theirs)
