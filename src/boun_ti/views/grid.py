"""The numbers behind a heatmap: which titles, in what order, and their value in each window."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_CEILING, Context
from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from numpy.typing import NDArray

from boun_ti.errors import InputError
from boun_ti.topics.articles import as_titles
from boun_ti.views.axis import TimeAxis, duration_name, period_name, zone_name
from boun_ti.views.options import MAX_TITLES

if TYPE_CHECKING:
    from boun_ti.measurement.corrected import Corrected
    from boun_ti.topics.timeline import RankedTimeline

Values = NDArray[np.float64]

VALUE_NAMES = {"share": "Share of posts", "cosine": "Cosine similarity"}
DEFAULT_TITLE = "What the posts were about"
MAX_GROUPS = 6
_STRETCHES = 100
# Lightness falls steadily, so the scale reads the same in grey and with any colour blindness.
RAMP = ("#f1f4f6", "#c9e4e2", "#7dc0cc", "#3688b9", "#264a9b", "#131a4a")


@dataclass(frozen=True, eq=False)
class TopicGrid:
    """`values[title, window]`, with titles in the order to show them and windows in the timeline's."""

    titles: list[str]
    standing: NDArray[np.bool_]
    values: Values
    ceiling: float  # the top of the colour scale
    limits: Values | None = None  # [low or high, title, window], for corrected shares. NaN where labels are too few.


@dataclass(frozen=True, eq=False)
class Layout:
    """Each window's slot and group. Groups are numbered from the largest. A single time, or none, has no axis."""

    axis: TimeAxis | None
    slots: NDArray[np.int64]
    groups: NDArray[np.int64]
    group_names: list[str]
    posts: NDArray[np.int64]

    @property
    def width(self) -> int:
        return 1 if self.axis is None else len(self.axis)

    def spread(self, values: Values, group: int) -> Values:
        """Turn `values[..., window]` into one group's `[..., slot]`, with NaN where it has no posts."""
        spread = np.full((*values.shape[:-1], self.width), np.nan)
        spread[..., self.slots[self.groups == group]] = values[..., self.groups == group]
        return spread


def lay_out(timeline: RankedTimeline) -> Layout:
    windows = timeline.windows
    if timeline.rows.is_empty():
        raise InputError("there is nothing to show: no article shares a term with these posts.")
    starts = windows["window_start"]
    axis = None if starts.n_unique() == 1 else TimeAxis.of(starts, timeline.options.step_length)
    slots = np.zeros(len(windows), np.int64) if axis is None else axis.slots(starts)
    named = windows.select("posts", name=pl.col("group").fill_null("") if "group" in windows.columns else pl.lit(""))
    names = named.group_by("name").sum().sort("posts", "name", descending=[True, False])["name"]
    groups = named["name"].replace_strict(names, pl.Series(range(len(names)))).to_numpy()
    shown = [name or "(none)" for name in names] if "group" in windows.columns else [""]
    return Layout(axis, slots, groups, shown, windows["posts"].to_numpy().astype(np.int64))


def leading_titles(timeline: RankedTimeline, layout: Layout, count: int) -> dict[str, bool]:
    """Return the `count` titles that led most, best first, and whether each stands throughout."""
    shown = timeline.rows.filter(pl.Series(layout.groups < MAX_GROUPS).gather(timeline.rows["window"]))
    # A standing title is listed after the new ones, so its score tells its weight better than its rank.
    place = pl.when("standing").then(pl.col("score").rank("min", descending=True).over("window")).otherwise("rank")
    # A place counts for more the higher it is, the more posts it speaks for, and where the window has a subject.
    credit = pl.col("posts").sqrt() / place**2 * pl.when("clear").then(1).otherwise(0.1)
    overall = (pl.col("credit").max() * pl.col("credit").sum()).round_sig_figs(9)
    leaders = (
        (shown if len(shown) else timeline.rows)
        .with_columns(credit=credit)
        .group_by("title")
        .agg(overall, standing=pl.col("standing").mean() > 0.5)
        .sort("credit", "title", descending=[True, False])
        # Past a quarter of the rows, standing titles only fill what room is left.
        .sort(pl.col("standing") & (pl.col("standing").cum_sum() > -(-count // 4)), maintain_order=True)
    )
    return dict(leaders.head(count).select("title", "standing").iter_rows())


def in_time_order(grid: TopicGrid, layout: Layout, leaders: dict[str, bool]) -> TopicGrid:
    """Order titles by their peaks, with the standing ones last and the empty ones gone. Without an axis, do nothing."""
    if layout.axis is None:
        return grid
    standing, totals = np.array([leaders[title] for title in grid.titles]), grid.values @ layout.posts
    peaks = layout.slots[peak_windows(grid, layout)]
    order = np.lexsort((-totals, np.where(standing, 0, peaks), standing))
    order = order[totals[order] > 0] if totals.any() else order
    return TopicGrid([grid.titles[row] for row in order], standing[order], grid.values[order], grid.ceiling)


def grid_of(
    timeline: RankedTimeline, layout: Layout, value: str, titles: Sequence[str], corrected: Corrected | None = None
) -> TopicGrid:
    """Return these titles in the order given, spelled as Wikipedia has them."""
    titles = as_titles(titles)
    if not 1 <= len(titles) <= MAX_TITLES:
        raise InputError(f"a plot shows from 1 to {MAX_TITLES} titles, not {len(titles):,}.")
    if corrected:
        rows = corrected.shares(titles)
        grid = tabulate(rows, "share", layout)
        values, *limits = (
            rows[name].to_numpy().reshape(len(layout.posts), -1).T for name in ("estimate", "low", "high")
        )
        if np.isnan(values).all():
            raise InputError("no window has enough labels for a corrected share. Label more, or use a longer --window.")
        return replace(grid, values=values, limits=np.array(limits))
    if value == "share":
        return tabulate(timeline.shares(titles), "share", layout)
    return tabulate(timeline.scores(titles), "score", layout)


def tabulate(rows: pl.DataFrame, column: str, layout: Layout) -> TopicGrid:
    """Return the grid of a column of rows that have a window and a title."""
    names = rows["title"].unique(maintain_order=True)
    values = np.zeros((len(names), len(layout.posts)))
    places = rows["title"].replace_strict(names, pl.Series(range(len(names)))).to_numpy()
    values[places, rows["window"].to_numpy()] = rows[column].to_numpy()
    # Two posts out of two must not set the scale for windows of thousands.
    is_solid = layout.posts >= min(30, np.median(layout.posts))
    ceiling = float(values[:, is_solid].max()) or float(values.max()) or 1.0
    rounded_up = float(Context(2, ROUND_CEILING).create_decimal(str(ceiling)))
    return TopicGrid(names.to_list(), np.zeros(len(names), np.bool_), values, rounded_up)


def describe(timeline: RankedTimeline) -> str:
    """Return one line on how many posts there are, and when."""
    windows, options = timeline.windows, timeline.options
    parts = [f"{timeline.account.used:,} post{'s' * (timeline.account.used != 1)}"]
    if options.window is not None:
        start, end = windows["window_start"][0], windows["window_end"][-1]
        parts += [
            f"{period_name(start, end)} {zone_name(start, options.zone)}",
            f"{duration_name(options.window_length)} windows",
        ]
    return " · ".join(parts)


def key_ticks(ceiling: float) -> list[float]:
    """Return `ceiling`, and round values below it that are well spaced on a square-root scale."""
    ticks, least_gap = [ceiling], 0.17 * ceiling**0.5
    for tick in (round(digit * 10.0**power, 6) for power in range(-1, -6, -1) for digit in (5, 2, 1)):
        if min(ticks[-1] ** 0.5 - tick**0.5, tick**0.5) >= least_gap:
            ticks.append(tick)
    return [0.0, *reversed(ticks)]


def peak_windows(grid: TopicGrid, layout: Layout) -> NDArray[np.int64]:
    """Return the highest window of each title's highest stretch of time, so that chance does not place a peak.

    Windows and stretches with few posts count for less.
    """
    stretch_slots = -(-layout.width // _STRETCHES)
    _, stretches = np.unique(layout.groups * layout.width + layout.slots // stretch_slots, return_inverse=True)
    weighted, posts = grid.values * layout.posts, np.bincount(stretches, layout.posts)
    by_stretch = np.array([np.bincount(stretches, row) for row in weighted]) / (posts + posts.mean() / 2)
    by_window = weighted / (layout.posts + layout.posts.mean() / 2)
    peaks: NDArray[np.int64] = np.where(stretches == by_stretch.argmax(axis=1)[:, None], by_window, -1).argmax(axis=1)
    return peaks
