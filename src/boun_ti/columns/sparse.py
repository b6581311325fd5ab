"""Sparse vectors in rows, and their sums and products."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boun_ti import _core
from boun_ti.columns.ragged import Offsets, lengths_of, offsets_of, take_rows, take_spans
from boun_ti.threads import thread_count

Floats = NDArray[np.float32]
Places = NDArray[np.integer[Any]]

_NO_WEIGHTS: Floats = np.empty(0, np.float32)


@dataclass(frozen=True, eq=False)
class SparseRows:
    """Row i has `terms[offsets[i]:offsets[i + 1]]`. Rows that are only summed need no weights: each term counts 1."""

    offsets: Offsets
    terms: NDArray[np.uint32]
    weights: Floats = field(default_factory=lambda: _NO_WEIGHTS)

    @classmethod
    def ones(cls, terms: Places, offsets: Offsets | None = None) -> SparseRows:
        """Return rows that give each of their terms a weight of 1. Without offsets, each term is a row."""
        offsets = np.arange(len(terms) + 1) if offsets is None else offsets
        return cls(offsets, terms.astype(np.uint32, copy=False), np.ones(len(terms), np.float32))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def take(self, rows: Places) -> SparseRows:
        terms, offsets = take_rows(self.terms, self.offsets, rows)
        return SparseRows(offsets, terms, take_rows(self.weights, self.offsets, rows)[0])

    def where(self, is_kept: NDArray[np.bool_]) -> SparseRows:
        weights = self.weights[is_kept] if len(self.weights) else self.weights
        return SparseRows(offsets_of(is_kept)[self.offsets], self.terms[is_kept], weights)

    def followed_by(self, other: SparseRows) -> SparseRows:
        offsets = np.concatenate([self.offsets, other.offsets[1:] + self.offsets[-1]])
        return SparseRows(offsets, np.append(self.terms, other.terms), np.append(self.weights, other.weights))

    def sums(self, members: Places, groups: Offsets, threads: int | None) -> SparseRows:
        """Return the sum of the rows `members[groups[i]:groups[i + 1]]` for each i."""
        members = np.ascontiguousarray(members, np.int64)
        return SparseRows(*_core.sum_vectors(self, members, groups, thread_count(threads)))

    def dots(self, own: Places, other: SparseRows, others: Places, threads: int | None) -> Floats:
        """Return the product of `self[own[i]]` and `other[others[i]]` for each i."""
        pairs = np.ascontiguousarray(own, np.int64), np.ascontiguousarray(others, np.int64)
        return _core.dot_vectors(self, other, *pairs, thread_count(threads))


class KeptRows:
    """Remembers the row that `make` gives for each key below `limit`.

    It starts afresh when its `room` for terms is full. Any number of threads may share it.
    """

    _end: int

    def __init__(self, make: Callable[..., SparseRows], limit: int, room: int) -> None:
        self._make, self._limit, self._lock = make, limit, Lock()
        self._terms, self._weights = np.empty(room, np.uint32), np.empty(room, np.float32)
        self._forget()

    def take(self, keys: Offsets, *arguments: Any) -> SparseRows:
        """The keys are distinct. The arguments go to `make`."""
        with self._lock:
            new = keys[self._starts[keys] == 0]
            if not len(new) or self._add(new, self._make(new, *arguments)):
                spans = self._starts[keys].astype(np.int64), self._lengths[keys].astype(np.int64)
                terms, offsets = take_spans(self._terms, *spans)
                return SparseRows(offsets, terms, take_spans(self._weights, *spans)[0])
            self._forget()
        return self._make(keys, *arguments)

    def _add(self, keys: Offsets, rows: SparseRows) -> bool:
        if (end := self._end + len(rows.terms)) > len(self._terms):
            return False
        self._terms[self._end : end], self._weights[self._end : end] = rows.terms, rows.weights
        self._starts[keys], self._lengths[keys] = rows.offsets[:-1] + self._end, lengths_of(rows.offsets)
        self._end = end
        return True

    def _forget(self) -> None:
        self._starts, self._lengths = np.zeros((2, self._limit), np.int32)
        self._end = 1  # so that a start of 0 marks a row that is not kept
