"""Unit vectors of words or of meanings, and the search for their neighbours. Rows are in order of time."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from boun_ti.columns.ragged import Offsets, offsets_of, row_sums
from boun_ti.columns.sparse import SparseRows
from boun_ti.jobs import Workers
from boun_ti.linking.model.forests import Floats, Integers
from boun_ti.stories.grouping.kernels import Numbers, best_matches, dense_dots, order_by_key

Matches = NDArray[np.int32]  # a row for each query, filled out with -1

QUERIES_A_STEP = 1 << 15
# Meanings are compared with this many rows around their own time.
DENSE_REACH, DENSE_QUERIES_A_STEP = 4096, 1024
# In bytes, products are exact, so no order of adding changes them.
DENSE_SCALE = 400


def steps(count: int, size: int) -> list[slice]:
    return [slice(first, min(first + size, count)) for first in range(0, max(count, 1), size)]


def lengths_of(rows: SparseRows) -> Floats:
    return np.sqrt(row_sums(np.square(rows.weights), rows.offsets)).astype(np.float32)


def divided(rows: SparseRows, divisors: Floats) -> SparseRows:
    return replace(rows, weights=np.divide(rows.weights, np.repeat(divisors, np.diff(rows.offsets))))


@dataclass(frozen=True, eq=False)
class Postings:
    """Term t is held by the rows `holders[starts[t]:starts[t + 1]]`, at the flat positions `entries[...]`."""

    starts: Offsets
    entries: Numbers
    holders: Numbers

    @classmethod
    def of(cls, rows: SparseRows, terms: int) -> Postings:
        starts = offsets_of(np.bincount(rows.terms, minlength=terms))
        entries = order_by_key(rows.terms, starts)
        return cls(starts, entries, np.repeat(np.arange(len(rows), dtype=np.uint32), np.diff(rows.offsets))[entries])


@dataclass(frozen=True, eq=False)
class WordSpace:
    rows: SparseRows
    terms: int
    threads: int | None

    def nearest(self, queries: WordSpace, places: Integers, most: int, reach: int) -> Matches:
        """Find each query's best rows near its place. A row is not its own neighbour."""
        asked, postings = queries.rows, Postings.of(self.rows, self.terms)
        held = postings.starts, postings.holders, self.rows.weights[postings.entries], len(self.rows)

        def search(step: slice) -> Matches:
            offsets = asked.offsets[step.start : step.stop + 1]
            return best_matches(offsets, asked.terms, asked.weights, places[step], *held, reach, queries is self, most)

        with Workers(self.threads if len(asked) > QUERIES_A_STEP else 1) as workers:
            return np.concatenate(list(workers.map(search, steps(len(asked), QUERIES_A_STEP))))

    def dots(self, own: Integers, other: WordSpace, others: Integers) -> Floats:
        return self.rows.dots(own, other.rows, others, self.threads)


@dataclass(frozen=True, eq=False)
class MeaningSpace:
    rows: NDArray[np.int8]

    @classmethod
    def of(cls, vectors: Floats) -> MeaningSpace:
        scaled = DENSE_SCALE * vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
        return cls(np.rint(scaled).clip(-127, 127).astype(np.int8))

    def sums(self, members: Integers, offsets: Offsets) -> Floats:
        sums = np.zeros((len(offsets) - 1, self.rows.shape[1]), np.float32)
        for group in range(len(sums)):
            sums[group] = self.rows[members[offsets[group] : offsets[group + 1]]].sum(axis=0) / DENSE_SCALE
        return sums

    def nearest(self, queries: MeaningSpace, places: Integers, most: int) -> Matches:
        found = np.full((len(places), most), -1, np.int32)
        for step in steps(len(places), DENSE_QUERIES_A_STEP) if len(self.rows) and len(places) else ():
            middle = int(places[(step.start + step.stop) // 2])
            first = max(min(middle - DENSE_REACH // 2, len(self.rows) - DENSE_REACH), 0)
            scores = queries.rows[step].astype(np.float32) @ self.rows[first : first + DENSE_REACH].T.astype(np.float32)
            each = np.arange(len(scores))
            if queries is self:
                scores[each, places[step] - first] = 0
            for rank in range(most):
                best = scores.argmax(axis=1)
                found[step, rank], scores[each, best] = np.where(scores[each, best] > 0, first + best, -1), 0
        return found

    def dots(self, own: Integers, other: MeaningSpace, others: Integers) -> Floats:
        return dense_dots(self.rows, own, other.rows, others) / np.float32(DENSE_SCALE**2)


def joined(*found: Matches) -> Matches:
    """Put matches side by side, each once."""
    if len(found) == 1:
        return found[0]
    both = np.sort(np.hstack(found), axis=1)
    both[:, 1:][both[:, 1:] == both[:, :-1]] = -1
    return both


def pairs_of(found: Matches) -> tuple[Integers, Integers]:
    return np.nonzero(found >= 0)[0], found[found >= 0].astype(np.int64)
