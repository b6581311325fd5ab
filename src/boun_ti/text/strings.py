"""A column of strings that kernels can read without a Python object for each."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from boun_ti import _core
from boun_ti.columns.ragged import Offsets, lengths_of, offsets_of, take_rows, take_spans

if TYPE_CHECKING:
    import polars as pl

# To split text, polars wakes its threads, which takes as long as making this many Python strings.
_FEW_STRINGS = 500


@dataclass(frozen=True, eq=False)
class Strings:
    """UTF-8 bytes end to end. String i is `data[offsets[i]:offsets[i + 1]]`; offsets start at 0."""

    data: NDArray[np.uint8]
    offsets: Offsets

    @classmethod
    def of(cls, strings: Iterable[str]) -> Strings:
        # A post cut in the middle of an emoji ends in a lone surrogate.
        encoded = [string.encode("utf-8", "replace") for string in strings]
        return cls(np.frombuffer(b"".join(encoded), np.uint8), offsets_of(list(map(len, encoded))))

    @classmethod
    def of_series(cls, column: pl.Series) -> Strings:
        """Return a polars column of text, with nulls as empty strings."""
        from polars import Binary

        if column.null_count() == len(column):
            return cls(np.empty(0, np.uint8), np.zeros(len(column) + 1, np.int64))
        data = column.str.join("").cast(Binary).item()
        return cls(np.frombuffer(data, np.uint8), offsets_of(column.str.len_bytes().fill_null(0).to_numpy()))

    @classmethod
    def concatenate(cls, columns: Sequence[Strings]) -> Strings:
        if not columns:
            return cls.of([])
        lengths = np.concatenate([lengths_of(column.offsets) for column in columns])
        return cls(np.concatenate([column.data for column in columns]), offsets_of(lengths))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, row: int) -> str:
        return self.data[self.offsets[row] : self.offsets[row + 1]].tobytes().decode("utf-8", "replace")

    def tolist(self) -> list[str]:
        data = self.data.tobytes()
        return [data[start:end].decode("utf-8", "replace") for start, end in pairwise(self.offsets.tolist())]

    def to_series(self) -> pl.Series:
        """Return a polars column of text, mostly without a Python object for each. The bytes must be valid."""
        import polars as pl

        if len(self) < _FEW_STRINGS or not self.data.all():
            return pl.Series(self.tolist(), dtype=pl.String)
        parted = np.insert(self.data, self.offsets[1:-1], 0).tobytes()
        return pl.Series([parted], dtype=pl.Binary).cast(pl.String).str.split("\0")[0]

    def starting_with(self, start: str) -> NDArray[np.int64]:
        """Return the places of the strings that start so."""
        places = np.flatnonzero(lengths_of(self.offsets) >= len(encoded := start.encode()))
        for step, byte in enumerate(encoded):
            places = places[self.data[self.offsets[places] + step] == byte]
        return places

    def are_numbers(self) -> NDArray[np.bool_]:
        """Mark the strings that hold nothing but the digits 0 to 9."""
        return _core.are_numbers(self)

    def letters(self) -> NDArray[np.float64]:
        """Return each string's length in letters of an alphabet."""
        return _core.count_letters(self)

    def cut(self, starts: NDArray[np.int64] | int, lengths: NDArray[np.int64]) -> Strings:
        """Return some bytes of each string."""
        return Strings(*take_spans(self.data, self.offsets[:-1] + starts, lengths))

    def slice(self, start: int, stop: int) -> Strings:
        offsets = self.offsets[start : stop + 1]
        return Strings(self.data[offsets[0] : offsets[-1]], offsets - offsets[0])

    def take(self, rows: NDArray[np.integer[Any]]) -> Strings:
        return Strings(*take_rows(self.data, self.offsets, rows))
