"""Pairs of a set of posts and an article."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from boun_ti.columns.ragged import Offsets, offsets_of
from boun_ti.columns.tables import Columns


@dataclass(frozen=True, eq=False)
class Cells:
    """Set i is asked about `articles[offsets[i]:offsets[i + 1]]`. A cell is a place in `articles`."""

    offsets: Offsets
    articles: NDArray[np.int64]

    @classmethod
    def listed(cls, rows: Columns, sets: int) -> Cells:
        """Return a cell for each row of (set, article), which are in order of set."""
        sizes = np.bincount(rows["set"], minlength=sets)
        return cls(offsets_of(sizes), rows["article"].astype(np.int64))

    @classmethod
    def grid(cls, articles: NDArray[np.int64], sets: int) -> Cells:
        return cls(np.arange(sets + 1, dtype=np.int64) * len(articles), np.tile(articles, sets))

    def __len__(self) -> int:
        return len(self.articles)

    def of_sets(self, first: int, count: int) -> Cells:
        offsets = self.offsets[first : first + count + 1]
        return Cells(offsets - offsets[0], self.articles[offsets[0] : offsets[-1]])

    def renumbered(self) -> tuple[NDArray[np.int64], Cells]:
        """Return the distinct articles, and these cells with places among them for articles."""
        articles, places = np.unique(self.articles, return_inverse=True)
        return articles, Cells(self.offsets, places.astype(np.int64, copy=False))


def place_in(key: str) -> pl.Expr:
    """Return each row's place, from 0, among the rows with its key. The rows are in order of that key."""
    return pl.int_range(pl.len()) - pl.col(key).search_sorted(pl.col(key), "left")
