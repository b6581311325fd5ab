"""Rows of unequal length, held as one flat array and the offsets where each row starts."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from boun_ti import _core

Offsets = NDArray[np.int64]
Scalar = TypeVar("Scalar", bound=np.generic)


def offsets_of(lengths: ArrayLike) -> Offsets:
    """Return the n + 1 boundaries of rows with these lengths."""
    return _core.offsets_of(lengths)


def lengths_of(offsets: Offsets) -> Offsets:
    """Return each row's length, at a fifth of the cost of `np.diff` where rows are few."""
    return offsets[1:] - offsets[:-1]


def run_offsets(keys: NDArray[np.integer[Any]]) -> Offsets:
    """Return the boundaries of the runs of equal keys."""
    return _core.run_offsets(keys)


def run_starts(*keys: NDArray[Any]) -> NDArray[np.bool_]:
    """Mark each row that differs in some key from the one before."""
    marks = np.zeros(len(keys[0]), np.bool_)
    marks[:1] = True
    for key in keys:
        marks[1:] |= key[1:] != key[:-1]
    return marks


def places_in_runs(keys: NDArray[np.integer[Any]]) -> NDArray[np.int64]:
    """Return each key's place, from 0, in its run."""
    return places_in_rows(run_offsets(keys))


def sums_in_runs(values: NDArray[Any], keys: NDArray[np.integer[Any]]) -> NDArray[np.int64]:
    """Return the running sum of whole numbers, which starts afresh with each run of keys."""
    sums, runs = offsets_of(values), run_offsets(keys)
    return sums[1:] - sums[runs[:-1]].repeat(lengths_of(runs))


def row_of_each(offsets: Offsets) -> NDArray[np.int64]:
    """Return the row that each flat position belongs to."""
    return _core.row_of_each(offsets)


def positions_of(offsets: Offsets, rows: NDArray[np.integer[Any]]) -> tuple[NDArray[np.int64], Offsets]:
    """Return the flat positions of the chosen rows, and the rows' offsets among those positions."""
    starts = offsets[:-1][rows]
    return spans_of(starts, offsets[1:][rows] - starts)


def take_rows(
    values: NDArray[Scalar], offsets: Offsets, rows: NDArray[np.integer[Any]]
) -> tuple[NDArray[Scalar], Offsets]:
    """Return the chosen rows' values and offsets. Raises IndexError where offsets point outside the values."""
    starts = offsets[:-1][rows]
    return take_spans(values, starts, offsets[1:][rows] - starts)


def take_spans(values: NDArray[Scalar], starts: Offsets, lengths: Offsets) -> tuple[NDArray[Scalar], Offsets]:
    """Return the values of some stretches, and the stretches' offsets among them."""
    return _core.take_spans(np.ascontiguousarray(values), starts, lengths)


def copy_rows(
    source: NDArray[Scalar], starts: Offsets, lengths: Offsets, target: NDArray[Scalar], target_starts: Offsets
) -> None:
    """Copy `lengths[i]` values from `source[starts[i]:]` to `target[target_starts[i]:]`, for each i."""
    source_bytes, target_bytes = np.ascontiguousarray(source).view(np.uint8), target.view(np.uint8)
    _core.copy_rows(source_bytes, starts, lengths, target_bytes, target_starts, source.itemsize)


def row_heads(offsets: Offsets, most: int) -> tuple[NDArray[np.int64], Offsets]:
    """Return the places of up to `most` items from the start of each row, and the offsets of those shorter rows."""
    return spans_of(offsets[:-1], np.minimum(lengths_of(offsets), most))


def row_sums(values: NDArray[Any], offsets: Offsets) -> NDArray[np.float64]:
    return _core.row_sums(values, offsets)


def row_maxima(values: NDArray[Any], offsets: Offsets, empty: float = 0) -> NDArray[Any]:
    """Return each row's greatest value that is not NaN, or `empty` for a row of no values."""
    return _core.row_maxima(values, offsets, empty).astype(values.dtype, copy=False)


def places_in_rows(offsets: Offsets) -> NDArray[np.int64]:
    """Return each flat position's place within its row."""
    return spans_of(np.zeros(len(offsets) - 1, np.int64), lengths_of(offsets))[0]


def spans_of(starts: NDArray[np.int64], lengths: NDArray[np.int64]) -> tuple[NDArray[np.int64], Offsets]:
    """Return the flat positions of some stretches, and the stretches' offsets among those positions."""
    return _core.spans_of(starts, lengths)


def renumbered(values: NDArray[Any], limit: int) -> tuple[NDArray[np.int64], NDArray[np.uint32]]:
    """Return the distinct values, which lie below `limit`, in ascending order, and each value's place among them."""
    if limit > 16 * len(values):
        order, places = values.argsort(), np.empty(len(values), np.uint32)
        runs = run_offsets(values[order])
        places[order] = row_of_each(runs)
        return values[order[runs[:-1]]].astype(np.int64, copy=False), places
    is_held, places = np.zeros(limit, np.bool_), np.empty(limit, np.uint32)
    is_held[values] = True
    distinct = is_held.nonzero()[0]
    places[distinct] = np.arange(len(distinct))
    return distinct, places.take(values)
