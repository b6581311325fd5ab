"""Columns of ragged rows that move to a temporary file once they outgrow a memory budget."""

import tempfile
import weakref
from dataclasses import dataclass
from typing import IO, Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from boun_ti.columns.ragged import Offsets, copy_rows, offsets_of, take_rows
from boun_ti.errors import StoreError

MEMORY_BUDGET = 256 << 20
_ALIGNMENT = 8


@dataclass(frozen=True)
class _Place:
    start: int
    length: int
    dtype: np.dtype[Any]


class Shelf:
    """Holds arrays in memory up to the budget, and later ones in a file that no other user can open."""

    def __init__(self) -> None:
        self._room = MEMORY_BUDGET
        self._file: IO[bytes] | None = None
        self._end = 0

    def put(self, array: NDArray[Any]) -> NDArray[Any] | _Place:
        if array.nbytes <= self._room:
            self._room -= array.nbytes
            return array
        if self._file is None:
            self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
            weakref.finalize(self, self._file.close)
        place = _Place(self._end, len(array), array.dtype)
        try:
            self._file.seek(place.start)
            np.ascontiguousarray(array).tofile(self._file)
        except OSError as error:
            raise StoreError(
                f"{tempfile.gettempdir()} has no room for these posts. Set TMPDIR to a folder that has."
            ) from error
        self._end += -(-array.nbytes // _ALIGNMENT) * _ALIGNMENT
        return place

    def get(self, kept: NDArray[Any] | _Place) -> NDArray[Any]:
        """The mapping ends with the array returned, so pages that were read do not pile up."""
        if not isinstance(kept, _Place):
            return kept
        assert self._file is not None
        return np.asarray(np.memmap(self._file, kept.dtype, "r", kept.start, kept.length))


class RaggedColumn:
    """Rows are added in pieces, and read by their number across all pieces."""

    def __init__(self, shelf: Shelf, dtype: DTypeLike) -> None:
        self._shelf, self._dtype = shelf, dtype
        self._pieces: list[tuple[Any, Any]] = []
        self.firsts = [0]

    def append(self, values: NDArray[Any], offsets: Offsets) -> None:
        self._pieces.append((self._shelf.put(values), self._shelf.put(offsets)))
        self.firsts.append(self.firsts[-1] + len(offsets) - 1)

    def piece(self, number: int) -> tuple[NDArray[Any], Offsets]:
        values, offsets = self._pieces[number]
        return self._shelf.get(values), self._shelf.get(offsets)

    def take(self, rows: NDArray[np.integer[Any]]) -> tuple[NDArray[Any], Offsets]:
        if len(rows) and not 0 <= rows.min() <= rows.max() < self.firsts[-1]:
            raise IndexError("there is no such post")
        if len(self._pieces) == 1:
            return take_rows(*self.piece(0), rows)
        order = np.argsort(rows)
        ascending = np.asarray(rows, np.int64)[order]
        bounds = np.searchsorted(ascending, self.firsts)
        parts = [(piece, slice(bounds[piece], bounds[piece + 1])) for piece in np.flatnonzero(np.diff(bounds))]
        starts, lengths = np.empty(len(rows), np.int64), np.empty(len(rows), np.int64)
        for piece, part in parts:
            offsets, within = self._shelf.get(self._pieces[piece][1]), ascending[part] - self.firsts[piece]
            starts[part] = offsets[within]
            lengths[part] = offsets[within + 1] - starts[part]
        asked_lengths = np.empty_like(lengths)
        asked_lengths[order] = lengths
        chosen = offsets_of(asked_lengths)
        taken, targets = np.empty(chosen[-1], self._dtype), chosen[order]
        for piece, part in parts:
            copy_rows(self._shelf.get(self._pieces[piece][0]), starts[part], lengths[part], taken, targets[part])
        return taken, chosen
