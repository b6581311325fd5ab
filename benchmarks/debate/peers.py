"""Top-k cosine scoring as a capable user would write it, over unit vectors in float32. It imports nothing of ours.

The matrix is mapped, so it costs nothing to load, and is cut into blocks of articles, so that it uses every thread.
"""

import json
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

CSR_PARTS = "data", "indices", "indptr"


class Ranked(NamedTuple):
    """By query, then best first."""

    queries: NDArray[Any]
    articles: NDArray[Any]
    scores: NDArray[Any]


class Peers:
    def __init__(self, folder: Path, threads: int) -> None:
        self.folder, self.threads = folder, threads
        self.facts = json.loads((folder / "facts.json").read_text("utf-8"))
        self.edges: list[int] = self.facts["edges"]
        self._mapped: dict[str, NDArray[Any]] = {}

    def array(self, name: str) -> NDArray[Any]:
        if name not in self._mapped:
            # Copy-on-write, since sparse_dot_topn refuses read-only arrays.
            self._mapped[name] = np.asarray(np.load(self.folder / f"{name}.npy", mmap_mode="c"))
        return self._mapped[name]

    def warm(self, layout: str) -> "Peers":
        """Touch every page, so that no timed run waits for the disk."""
        for path in self.folder.glob(f"{layout}.*.npy"):
            self.array(path.stem)[::1024].sum()
        return self

    def block(self, layout: str, number: int) -> sparse.csr_matrix:
        shape = self.edges[number + 1] - self.edges[number], self.facts["terms"]
        parts = tuple(self.array(f"{layout}.{number}.{part}") for part in CSR_PARTS)
        return sparse.csr_matrix(parts, shape if layout == "by_article" else shape[::-1], copy=False)

    def csr_times_dense(self, by_term: NDArray[np.float32], k: int) -> Ranked:
        """`by_term` has a column for each query."""
        return self._rank_blocks(lambda number: self.block("by_article", number) @ by_term, k)

    def term_major(self, queries: sparse.csr_matrix, k: int) -> Ranked:
        def score(number: int) -> NDArray[np.float32]:
            postings = self.block("by_term", number)
            return np.stack([postings[query.indices].T @ query.data for query in queries], axis=1)

        return self._rank_blocks(score, k)

    def sparse_dot_topn(self, queries: sparse.csr_matrix, k: int) -> Ranked:
        from sparse_dot_topn import sp_matmul_topn

        found = []
        for number, first in enumerate(self.edges[:-1]):
            best = sp_matmul_topn(queries, self.block("by_term", number), k, n_threads=self.threads).tocoo()
            found.append(Ranked(best.row, best.col + first, best.data))
        return _best(found, k)

    def _rank_blocks(self, score: Callable[[int], NDArray[np.float32]], k: int) -> Ranked:
        def leaders(number: int) -> Ranked:
            scores = score(number)
            # A floor from a few rows, and one comparison, take a fraction of the time of argpartition.
            some = scores[: max(k, len(scores) // 32)]
            floors = np.partition(some, -min(k, len(some)), axis=0)[-min(k, len(some))]
            articles, queries = np.divmod(np.flatnonzero(scores >= np.maximum(floors, 1e-30)), scores.shape[1])
            return Ranked(queries, articles + self.edges[number], scores[articles, queries])

        with ThreadPoolExecutor(self.threads) as pool:
            return _best(list(pool.map(lambda number: _best([leaders(number)], k), range(len(self.edges) - 1))), k)


def _best(found: list[Ranked], k: int) -> Ranked:
    queries, articles, scores = map(np.concatenate, zip(*found, strict=True))
    order = np.argsort(2.0 * queries - scores, kind="stable")
    order = order[np.arange(len(order)) - np.searchsorted(queries[order], queries[order]) < k]
    return Ranked(queries[order], articles[order], scores[order])
