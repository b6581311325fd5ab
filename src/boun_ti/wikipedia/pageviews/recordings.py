"""Page views of chosen titles over time. What was not recorded is unknown, never zero."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

HOUR = 3_600_000_000
DAY = 24 * HOUR

COUNTS = {"title": pl.String, "start": pl.Int64, "views": pl.Int64}


@dataclass(frozen=True, eq=False)
class Recording:
    """Views counted in the periods of one length that begin at `starts`, in UTC microseconds.

    A title that `counts` names at all had no views in a period where it has no row. Other titles are unknown.
    """

    length: int
    starts: NDArray[np.int64]
    counts: pl.DataFrame

    def totals(self, titles: Sequence[str], edges: NDArray[np.int64]) -> tuple[NDArray[Any], NDArray[Any]]:
        """Return each title's views in each bin, and the time in which they were counted."""
        views, covered = np.zeros((2, len(titles), len(edges) - 1))
        rows = self.counts.join(pl.DataFrame({"title": titles}, {"title": pl.String}).with_row_index("row"), "title")
        places = rows["row"].to_numpy()
        bins, inside = self._bins_of(self.starts, edges)
        covered[places] = np.bincount(bins, minlength=len(edges) - 1) * self.length
        bins, inside = self._bins_of(rows["start"].to_numpy(), edges)
        np.add.at(views, (places[inside], bins), rows["views"].to_numpy()[inside])
        return views, covered

    def _bins_of(self, starts: NDArray[np.int64], edges: NDArray[np.int64]) -> tuple[NDArray[Any], NDArray[Any]]:
        bins = np.searchsorted(edges, starts + self.length // 2, "right") - 1
        inside = (bins >= 0) & (bins < len(edges) - 1)
        return bins[inside], inside


@dataclass(frozen=True, eq=False)
class PageViews:
    recordings: Sequence[Recording] = ()

    def during(self, start: int, end: int) -> PageViews:
        """Keep the recordings that touch a span."""
        return PageViews(
            [one for one in self.recordings if ((one.starts < end) & (one.starts + one.length > start)).any()]
        )

    @property
    def resolution(self) -> int:
        """The longest period that views were counted in."""
        return max((recording.length for recording in self.recordings), default=HOUR)

    def series(self, titles: Sequence[str], edges: NDArray[np.int64]) -> NDArray[np.float64]:
        """Return each title's views between each two edges, or NaN.

        The recorded part of a bin stands for all of it. So a missing hour lowers nothing, and an hour that two
        files hold is not counted twice.
        """
        views, covered = np.zeros((2, len(titles), len(edges) - 1))
        for recording in self.recordings:
            more_views, more_covered = recording.totals(titles, edges)
            views += more_views
            covered += more_covered
        return views * np.diff(edges) / np.where(covered > 0, covered, np.nan)
