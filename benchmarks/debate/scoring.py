"""Times the scoring alone, from weighted queries to the top k, beside each peer."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import sparse

from benchmarks.debate.peers import Peers, Ranked
from benchmarks.timing import best_time, report
from boun_ti import _core
from boun_ti.columns.ragged import row_of_each
from boun_ti.index.reader import StoredIndex
from boun_ti.index.vectors.format import map_articles
from boun_ti.index.vectors.reader import Hits, Kernels, Queries, Vectors

TOLERANCE = 1e-5
CSR_TIMES_DENSE = "SciPy, CSR × dense"


@dataclass(frozen=True)
class Scoring:
    index: StoredIndex
    peers: Peers
    threads: int

    def top(self, queries: Queries, k: int) -> Hits:
        return self.index.vectors.top(queries, k, threads=self.threads)

    def batch(self, name: str, queries: Queries, k: int, at_least: float | None) -> tuple[float, float]:
        """Return our seconds and the fastest peer's."""
        ours = best_time(partial(self.top, queries, k), repeats=7, patience=4)
        # The term-major peers share no work between windows, so a few windows tell their time for all.
        few = queries.take(_spread(len(queries), max(2 * self.threads, len(queries) // 50)))
        lanes = queries.take(_spread(len(queries), 64))
        seconds = {
            CSR_TIMES_DENSE: self.csr_times_dense(lanes, k) * len(queries) / len(lanes),
            **{peer: time * len(queries) / len(few) for peer, time in self._term_major(few, k).items()},
        }
        _compare(name, ours.seconds, seconds, at_least, f"{ours.answer.pruned} of {len(queries)} pruned")
        return ours.seconds, min(seconds.values())

    def one_at_a_time(self, name: str, queries: Queries, at_least: float | None) -> None:
        singles = [queries.take(np.array([row])) for row in range(len(queries))]
        ours = [best_time(partial(self.top, single, 10)).seconds for single in singles]
        runs = [
            {CSR_TIMES_DENSE: self.csr_times_dense(singles[row], 10), **self._term_major(singles[row], 10)}
            for row in _spread(len(singles), 4)
        ]
        seconds = {peer: float(np.mean([run[peer] for run in runs])) for peer in runs[0]}
        _compare(name, float(np.mean(ours)), seconds, at_least, f"the mean; the slowest took {1e3 * max(ours):.3g} ms")

    def full_pass(self, queries: Queries, at_least: float | None) -> None:
        expected = self.top(queries, 10)

        def seconds(threads: int, route: _core.Route, width: _core.Width) -> float:
            vectors = self.index.vectors.using(Kernels(route, width))
            timed = best_time(partial(vectors.top, queries, 10, threads=threads), repeats=5, patience=4)
            assert np.array_equal(timed.answer.articles, expected.articles), (route, width)
            assert np.array_equal(timed.answer.scores, expected.scores), (route, width)
            return timed.seconds

        widest, full = _core.widest_width(), _core.Route.FULL_PASS
        one, two = seconds(1, full, widest), seconds(2, full, widest)
        report(
            "the full pass, two threads against one",
            one / two,
            "×",
            at_least=at_least,
            note=f"{one:.3g} s, {two:.3g} s",
        )
        report("  every window pruned", seconds(self.threads, _core.Route.PRUNED, widest), "s")
        passes = {width: seconds(self.threads, full, width) for width in _core.Width if width <= widest}
        for width, time in passes.items():
            report(f"  the full pass, {width.name}", time, "s")
        size, reading = self._read_once(self.index.vectors)
        report(
            "  the full pass against only reading its bytes",
            passes[widest] / reading,
            "×",
            note=f"{size / 1e9:.3g} GB at {size / reading / 1e9:.3g} GB/s",
        )

    def _read_once(self, vectors: Vectors) -> tuple[int, float]:
        stored = map_articles(vectors.folder, len(vectors), synonyms=False)
        arrays = [array.view(np.uint8) for array in (*stored.common, *stored.rare, stored.norms)]
        parts = [part for array in arrays for part in np.array_split(array, 4 * self.threads)]
        with ThreadPoolExecutor(self.threads) as pool:
            timed = best_time(lambda: list(pool.map(partial(np.max, initial=0), parts)), repeats=5)
        return sum(array.size for array in arrays), timed.seconds

    def csr_times_dense(self, queries: Queries, k: int, patience: float = 15) -> float:
        by_term = self._matrix(queries).T.toarray(order="C")
        return self._checked(partial(self.peers.warm("by_article").csr_times_dense, by_term, k), queries, k, patience)

    def _term_major(self, queries: Queries, k: int) -> dict[str, float]:
        matrix = self._matrix(queries)
        self.peers.warm("by_term")
        return {
            "SciPy, term-major": self._checked(partial(self.peers.term_major, matrix, k), queries, k, patience=5),
            "sparse_dot_topn": self._checked(partial(self.peers.sparse_dot_topn, matrix, k), queries, k, patience=1),
        }

    def _matrix(self, queries: Queries) -> sparse.csr_matrix:
        weights = (queries.weights / queries.norms[row_of_each(queries.offsets)]).astype(np.float32)
        columns = weights, queries.terms.astype(np.int32), queries.offsets.astype(np.int32)
        return sparse.csr_matrix(columns, (len(queries), len(self.index.idf))).sorted_indices()

    def _checked(self, peer: Callable[[], Ranked], queries: Queries, k: int, patience: float) -> float:
        """Time a peer. It must give our scores, and our articles but for near ties."""
        timed, ours = best_time(peer, patience=patience), self.top(queries, k)
        theirs = timed.answer
        assert np.array_equal(theirs.queries, row_of_each(ours.offsets))
        np.testing.assert_allclose(theirs.scores, ours.scores, rtol=0, atol=TOLERANCE)
        rescored = self.index.vectors.scores(queries, theirs.articles)[theirs.queries, np.arange(len(theirs.articles))]
        np.testing.assert_allclose(rescored, ours.scores, rtol=0, atol=TOLERANCE)
        return timed.seconds


def _spread(count: int, most: int) -> np.ndarray:
    chosen = min(count, most)
    return (np.arange(chosen) * 2 + 1) * count // (2 * chosen)


def _compare(name: str, ours: float, peers: dict[str, float], at_least: float | None, note: str) -> None:
    report(name, min(peers.values()) / ours, "×", at_least=at_least, note=f"{1e3 * ours:,.1f} ms; {note}")
    for peer, seconds in peers.items():
        report(f"  {peer}", 1e3 * seconds, "ms")
