"""Stored columns whose rows differ in length: a file of values, and a file of offsets."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic

import numpy as np
from numpy.typing import DTypeLike, NDArray

from boun_ti.columns.ragged import Offsets, positions_of, take_rows
from boun_ti.index.storage.arrays import ArrayAppender, Scalar, array_path, damaged, load_array, save_array
from boun_ti.text.strings import Strings
from boun_ti.text.vocabulary import Vocabulary

Rows = NDArray[np.integer[Any]]


class OffsetsAppender(ArrayAppender):
    """Writes the boundaries of rows that come in pieces."""

    def __init__(self, folder: Path, name: str) -> None:
        super().__init__(folder, f"{name}.offsets", np.int64)
        self.end = 0
        self.append([0])

    def __enter__(self) -> OffsetsAppender:
        return self

    def extend(self, offsets: Offsets) -> None:
        """Add the rows of a piece, whose own offsets start at 0."""
        self.append(offsets[1:] + self.end)
        self.end += int(offsets[-1])


class RowsAppender:
    def __init__(self, folder: Path, name: str, dtype: DTypeLike) -> None:
        self._values, self._offsets = ArrayAppender(folder, name, dtype), OffsetsAppender(folder, name)

    def __enter__(self) -> RowsAppender:
        return self

    def __exit__(self, *_: object) -> None:
        with self._values, self._offsets:
            pass

    def append(self, values: NDArray[Any], offsets: Offsets) -> None:
        self._values.append(values)
        self._offsets.extend(offsets)


def load_offsets(folder: Path, name: str, rows: int | None = None) -> Offsets:
    return load_array(folder, f"{name}.offsets", np.int64, None if rows is None else rows + 1)


class StoredRows(Generic[Scalar]):
    """Mapped rows. Where the values are ids, `limit` keeps a damaged one from reaching a kernel."""

    def __init__(self, folder: Path, name: str, dtype: type[Scalar], limit: int | None = None) -> None:
        self.path, self._limit = array_path(folder, name), limit
        self.values, self.offsets = load_array(folder, name, dtype), load_offsets(folder, name)

    def take(self, rows: Rows) -> tuple[NDArray[Scalar], Offsets]:
        values, offsets = checked_rows(self.path, self.values, self.offsets, rows)
        return values if self._limit is None else checked_ids(self.path, values, self._limit), offsets


def checked_rows(path: Path, values: NDArray[Scalar], offsets: Offsets, rows: Rows) -> tuple[NDArray[Scalar], Offsets]:
    rows = np.asarray(rows, np.int64)
    if len(rows) and not 0 <= rows.min() <= rows.max() < len(offsets) - 1:
        raise IndexError(f"{path.stem} has {len(offsets) - 1} rows, and was asked for one outside them")
    try:
        return take_rows(values, offsets, rows)
    except IndexError as error:
        raise damaged(path, error) from error


def checked_ids(path: Path, ids: NDArray[Scalar], limit: int) -> NDArray[Scalar]:
    if len(ids) and ids.max() >= limit:
        raise damaged(path, "an id is out of range")
    return ids


def checked_positions(path: Path, offsets: Offsets, rows: Rows, limit: int) -> tuple[NDArray[np.int64], Offsets]:
    """Return the places that the rows own in columns of `limit` values, and the rows' offsets among those places."""
    rows = np.asarray(rows, np.int64)
    starts, ends = offsets[:-1][rows], offsets[1:][rows]
    if ((starts < 0) | (starts > ends) | (ends > limit)).any():
        raise damaged(path, "a row's offsets are out of range")
    return positions_of(offsets, rows)


@dataclass(frozen=True, eq=False)
class StoredStrings(Strings):
    path: Path

    def take(self, rows: Rows) -> Strings:
        return Strings(*checked_rows(self.path, self.data, self.offsets, rows))


def load_strings(folder: Path, name: str) -> StoredStrings:
    return StoredStrings(load_array(folder, name, np.uint8), load_offsets(folder, name), array_path(folder, name))


def save_strings(folder: Path, name: str, strings: Strings) -> None:
    save_array(folder, name, strings.data)
    save_array(folder, f"{name}.offsets", strings.offsets)


class StoredVocabulary(Vocabulary):
    def __init__(self, folder: Path, name: str) -> None:
        self.stored = load_strings(folder, name)
        super().__init__(self.stored.data, self.stored.offsets, load_array(folder, f"{name}.slots", np.uint64))

    @property
    def strings(self) -> Strings:
        return self.stored


def save_vocabulary(folder: Path, name: str, vocabulary: Vocabulary) -> None:
    save_strings(folder, name, vocabulary.strings)
    save_array(folder, f"{name}.slots", vocabulary.arrays["slots"])
