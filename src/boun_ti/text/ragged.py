"""Rows of unequal length, held as one flat array and the offsets where each row starts."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from boun_ti import _core

Offsets = NDArray[np.int64]
Scalar = TypeVar("Scalar", bound=np.generic)


def offsets_of(lengths: ArrayLike) -> Offsets:
    """Return the n + 1 boundaries of rows with these lengths."""
    lengths = np.asarray(lengths, dtype=np.int64)
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def row_of_each(offsets: Offsets) -> NDArray[np.int64]:
    """Return the row that each flat position belongs to."""
    return np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))


def positions_of(offsets: Offsets, rows: NDArray[np.integer[Any]]) -> tuple[NDArray[np.int64], Offsets]:
    """Return the flat positions of the chosen rows, and the rows' offsets among those positions."""
    starts = offsets[:-1][rows]
    return spans_of(starts, offsets[1:][rows] - starts)


def take_rows(
    values: NDArray[Scalar], offsets: Offsets, rows: NDArray[np.integer[Any]]
) -> tuple[NDArray[Scalar], Offsets]:
    """Return the chosen rows' values and offsets. Raises IndexError where offsets point outside the values."""
    starts = offsets[:-1][rows].astype(np.int64, copy=False)
    lengths = offsets[1:][rows] - starts
    if len(lengths) and not 0 <= lengths.min() <= lengths.max() <= len(values):
        raise IndexError("a row's offsets are out of range")
    chosen = offsets_of(lengths)
    taken = np.empty(chosen[-1], values.dtype)
    copy_rows(values, starts, lengths, taken, chosen[:-1])
    return taken, chosen


def copy_rows(
    source: NDArray[Scalar], starts: Offsets, lengths: Offsets, target: NDArray[Scalar], target_starts: Offsets
) -> None:
    """Copy `lengths[i]` values from `source[starts[i]:]` to `target[target_starts[i]:]`, for each i."""
    source_bytes, target_bytes = np.ascontiguousarray(source).view(np.uint8), target.view(np.uint8)
    _core.copy_rows(source_bytes, starts, lengths, target_bytes, target_starts, source.itemsize)


def row_heads(offsets: Offsets, most: int) -> tuple[NDArray[np.int64], Offsets]:
    """Return the places of up to `most` items from the start of each row, and the offsets of those shorter rows."""
    return spans_of(offsets[:-1], np.minimum(np.diff(offsets), most))


def row_sums(values: NDArray[Any], offsets: Offsets) -> NDArray[np.float64]:
    return np.bincount(row_of_each(offsets), values, len(offsets) - 1).astype(np.float64, copy=False)


def row_maxima(values: NDArray[Any], offsets: Offsets, empty: float = 0) -> NDArray[Any]:
    """Return each row's greatest value that is not NaN, or `empty` for a row of no values."""
    maxima, filled = np.full(len(offsets) - 1, empty, values.dtype), np.flatnonzero(np.diff(offsets))
    maxima[filled] = np.fmax.reduceat(values, offsets[filled])
    return maxima


def places_in_rows(offsets: Offsets) -> NDArray[np.int64]:
    """Return each flat position's place within its row."""
    return np.arange(offsets[-1]) - np.repeat(offsets[:-1], np.diff(offsets))


def spans_of(starts: NDArray[np.int64], lengths: NDArray[np.int64]) -> tuple[NDArray[np.int64], Offsets]:
    """Return the flat positions of some stretches, and the stretches' offsets among those positions."""
    offsets = offsets_of(lengths)
    return np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1]), offsets


def renumbered(values: NDArray[Any], limit: int) -> tuple[NDArray[np.int64], NDArray[np.uint32]]:
    """Return the distinct values, which lie below `limit`, in ascending order, and each value's place among them."""
    if limit > 16 * len(values):
        distinct, inverse = np.unique(values, return_inverse=True)
        return distinct.astype(np.int64), inverse.astype(np.uint32)
    is_held, places = np.zeros(limit, np.bool_), np.empty(limit, np.uint32)
    is_held[values] = True
    distinct = np.flatnonzero(is_held)
    places[distinct] = np.arange(len(distinct))
    return distinct, places.take(values)
