"""Chosen topics over time, as in the paper's Figure 4."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from boun_ti.views.grid import MAX_GROUPS, VALUE_NAMES, Values, grid_of, lay_out
from boun_ti.views.options import PlotOptions
from boun_ti.views.plots import figures
from boun_ti.views.plots.figures import LINE_COLOURS, LINE_STYLES, label
from boun_ti.views.plots.heatmap import draw_bars, subtitle_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from boun_ti.topics.timeline import RankedTimeline


def curves(timeline: RankedTimeline, titles: Sequence[str], options: PlotOptions | None = None) -> Figure:
    """Plot a panel for each title, all on one scale, with a line for each group. A single time has bars."""
    options, layout = options or PlotOptions(), lay_out(timeline)
    grid = grid_of(timeline, layout, options.value, titles, options.corrected)
    subtitle = subtitle_of(timeline, layout, options)
    if layout.axis is None:
        return draw_bars(grid, layout, options, subtitle)
    names = layout.group_names[:MAX_GROUPS]
    heights = [max(0.8, 2.6 / len(grid.titles))] * len(grid.titles) + [0.6]
    title = options.title or f"{VALUE_NAMES[options.value]} over time"
    with figures.drawing(
        title, subtitle, sum(heights) + 0.35 * len(heights) + 0.4, 0.4 if names[0] else 0.06
    ) as figure:
        *panels, volume = figure.subplots(len(heights), sharex=True, height_ratios=heights)
        tops = (grid.values if grid.limits is None else grid.limits[1])[:, layout.groups < MAX_GROUPS]
        for row, (axes, topic, values) in enumerate(zip(panels, grid.titles, grid.values, strict=True)):
            for group in range(len(names)):
                draw_line(axes, layout.spread(values, group), group, filled=len(names) == 1 and grid.limits is None)
                if grid.limits is not None:
                    _draw_intervals(axes, layout.spread(grid.limits[:, row], group), group)
            axes.set_title(label(topic, 120, 1))
            if lacking := int(np.isnan(tops[row]).sum()):
                note = f"too few labels in {lacking:,} of {tops.shape[1]:,} windows"
                axes.set_title(note, loc="right", weight="normal", color=figures.MUTED, size=9)
            axes.set_ylim(0, np.nan_to_num(tops).max() * 1.08 or 1)
            axes.yaxis.set_major_formatter(figures.value_formatter(options.value))
        posts = np.bincount(layout.slots, layout.posts, layout.width).astype(float)
        figures.draw_volume(volume, posts, posts.max())
        figures.draw_time_axis(volume, layout.axis, 10)
        volume.set_title("Posts", weight="normal", color=figures.MUTED, size=9)
        if names[0]:
            labels = [label(name, 22, 1) for name in names]
            figure.legend(panels[0].get_lines(), labels, loc="lower center", ncols=MAX_GROUPS)
    return figure


def _draw_intervals(axes: Axes, limits: Values, number: int) -> None:
    """Shade each slot from its low to its high, so that one with no neighbour shows too."""
    lows, highs = limits
    slots = np.flatnonzero(~np.isnan(lows))
    axes.bar(slots + 0.5, (highs - lows)[slots], 1, lows[slots], color=LINE_COLOURS[number], alpha=0.15, linewidth=0)


def draw_line(axes: Axes, values: Values, number: int, filled: bool) -> None:
    """Draw a value for each slot. The line breaks at NaN, and a value with no neighbour is a dot."""
    middles, colour = np.arange(len(values)) + 0.5, LINE_COLOURS[number]
    known = np.pad(~np.isnan(values), 1)
    axes.plot(
        middles,
        values,
        color=colour,
        linestyle=LINE_STYLES[number],
        linewidth=1.6 if len(values) <= 200 else 0.8,
        marker="o",
        markersize=3,
        markevery=np.flatnonzero(known[1:-1] & ~known[:-2] & ~known[2:]).tolist(),
    )
    if filled:
        axes.fill_between(middles, values, color=colour, alpha=0.13, linewidth=0)
    axes.locator_params(axis="y", nbins=4)
    axes.grid(axis="y")
