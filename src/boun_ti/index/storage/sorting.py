"""Sorts more pairs than memory holds, for the tables that turn links and anchors around."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boun_ti.columns.ragged import Offsets, offsets_of, run_starts

PAIRS_IN_MEMORY = 1 << 22


class PairSorter:
    """Takes (row, value) pairs of 32-bit numbers in any order, and gives them back by row, then value."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir()
        self._folder = folder
        self._pending: list[NDArray[np.uint64]] = []
        self._runs: list[Path] = []

    def add(self, rows: NDArray[np.integer[Any]], values: NDArray[np.integer[Any]]) -> None:
        self._pending.append(pairs_of(rows, values))
        if sum(map(len, self._pending)) >= PAIRS_IN_MEMORY:
            self._runs.append(self._folder / str(len(self._runs)))
            with self._runs[-1].open("wb") as file:
                file.write(self._sorted_pending().data)

    def rows(self, count: int) -> Iterator[tuple[NDArray[np.uint32], Offsets]]:
        """Yield the values and offsets of rows 0 to `count` - 1, in pieces of whole rows. Repeats are kept."""
        last_run, places, done = self._sorted_pending(), [0] * (len(self._runs) + 1), 0
        step = max(PAIRS_IN_MEMORY // len(places), 1)
        while done < count:
            # A piece ends with the first row that is a full step ahead in any run.
            ahead = (run[place + step :][:1] for run, place in zip(self._each_run(last_run), places, strict=True))
            end = min((int(pair[0] >> 32) + 1 for pair in ahead if len(pair)), default=count)
            pieces = []
            for number, run in enumerate(self._each_run(last_run)):
                stop = int(np.searchsorted(run, np.uint64(end << 32)))
                pieces.append(np.array(run[places[number] : stop]))
                places[number] = stop
            pairs = np.concatenate(pieces)
            pairs.sort()
            yield rows_of(pairs, done, end)
            done = end
        for path in self._runs:
            path.unlink()

    def _each_run(self, last_run: NDArray[np.uint64]) -> Iterator[NDArray[np.uint64]]:
        # Mapped anew each time, so that neither open files nor the pages already read pile up.
        yield from (np.memmap(path, np.uint64, "r") for path in self._runs)
        yield last_run

    def _sorted_pending(self) -> NDArray[np.uint64]:
        pairs = np.concatenate([np.zeros(0, np.uint64), *self._pending])
        self._pending = []
        pairs.sort()
        return pairs


def pairs_of(rows: NDArray[np.integer[Any]], values: NDArray[np.integer[Any]]) -> NDArray[np.uint64]:
    return rows.astype(np.uint64) << 32 | values.astype(np.uint64)


def rows_of(pairs: NDArray[np.uint64], first: int, end: int) -> tuple[NDArray[np.uint32], Offsets]:
    """Return the values and offsets of rows `first` to `end` - 1, from their sorted pairs."""
    lengths = np.bincount((pairs >> 32).view(np.int64) - first, minlength=end - first)
    return pairs.astype(np.uint32), offsets_of(lengths)


def starts_of_runs(values: NDArray[Any]) -> NDArray[np.int64]:
    """Return the places where a value differs from the one before it."""
    return np.flatnonzero(run_starts(values))
