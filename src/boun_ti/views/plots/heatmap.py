"""Topics against time, as in the paper's Figure 3."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from boun_ti.errors import needs_extra
from boun_ti.views.grid import (
    DEFAULT_TITLE,
    MAX_GROUPS,
    RAMP,
    VALUE_NAMES,
    Layout,
    TopicGrid,
    Values,
    describe,
    grid_of,
    in_time_order,
    key_ticks,
    lay_out,
    leading_titles,
)
from boun_ti.views.options import PlotOptions
from boun_ti.views.plots import figures
from boun_ti.views.plots.figures import INK, MUTED, label

with needs_extra("views", "A plot"):
    from matplotlib.axes import Axes
    from matplotlib.cm import ScalarMappable
    from matplotlib.colors import LinearSegmentedColormap, PowerNorm
    from matplotlib.figure import Figure

if TYPE_CHECKING:
    from boun_ti.topics.timeline import RankedTimeline

LABEL_WIDTH = 42
# More columns than this would be thinner than two pixels.
MAX_COLUMNS = 600
_VOLUME_HEIGHT = 0.55  # inches
_COLOURS = LinearSegmentedColormap.from_list("topics", RAMP)


def heatmap(
    timeline: RankedTimeline, titles: Sequence[str] | None = None, options: PlotOptions | None = None
) -> Figure:
    """Plot the given titles, or else the leading ones in the order that they peaked. A single time has bars."""
    options, layout = options or PlotOptions(), lay_out(timeline)
    subtitle = subtitle_of(timeline, layout, options)
    if titles is None:
        subtitle += " · the best ranked first" * (layout.axis is None)
        leaders = leading_titles(timeline, layout, options.topics)
        grid = in_time_order(grid_of(timeline.without_themes, layout, options.value, list(leaders)), layout, leaders)
    else:
        grid = grid_of(timeline, layout, options.value, titles)
    draw = draw_bars if layout.axis is None else draw_heatmap
    return draw(grid, layout, options, subtitle)


def subtitle_of(timeline: RankedTimeline, layout: Layout, options: PlotOptions) -> str:
    groups = len(layout.group_names)
    kind = "corrected by labels, with 95% intervals" if options.corrected else "raw, not corrected by labels"
    return (
        describe(timeline)
        + f" · {kind}" * (options.value == "share")
        + (f" · the {MAX_GROUPS} largest of {groups:,} groups" if groups > MAX_GROUPS else "")
        + (" · gaps marked / are shortened" if layout.axis is not None and layout.axis.cuts else "")
    )


def draw_heatmap(grid: TopicGrid, layout: Layout, options: PlotOptions, subtitle: str) -> Figure:
    assert layout.axis is not None
    names = layout.group_names[:MAX_GROUPS]
    across = 2 if len(names) == 4 else min(len(names), 3)
    down = -(-len(names) // across)
    labels, values = [label(title, LABEL_WIDTH) for title in grid.titles], grid.values
    heading = int(grid.standing.argmax())
    if heading:
        labels.insert(heading, "Throughout")
        values = np.insert(values, heading, np.nan, axis=0)
    body = _height_of(labels)
    # On a square-root scale, a subject of 2% of posts is still seen beside one of 50%.
    scale = PowerNorm(0.5, 0, grid.ceiling)
    height = down * (body + _VOLUME_HEIGHT + 0.55 + 0.25 * bool(names[0]))
    with figures.drawing(options.title or DEFAULT_TITLE, subtitle, height, footer=0.45) as figure:
        cells = figure.add_gridspec(2 * down, across, height_ratios=[_VOLUME_HEIGHT, body] * down)
        for group, name in enumerate(names):
            row, column = divmod(group, across)
            volume = figure.add_subplot(cells[2 * row, column])
            axes = figure.add_subplot(cells[2 * row + 1, column], sharex=volume)
            figures.draw_volume(volume, layout.spread(layout.posts.astype(float), group), layout.posts.max())
            volume.set_title(label(name, 70 // across, 1))
            volume.tick_params(labelbottom=False, labelleft=column == 0)
            _draw_cells(axes, layout.spread(values, group), scale, MAX_COLUMNS // across)
            figures.draw_time_axis(axes, layout.axis, 10 // across)
            _name_rows(axes, labels if column == 0 else [""] * len(labels), heading)
            if column == 0:
                volume.annotate("Posts", (0, 0.4), (-40, 0), "axes fraction", "offset points", ha="right", color=MUTED)
        _draw_key(figure, scale, grid, options.value)
    return figure


def draw_bars(grid: TopicGrid, layout: Layout, options: PlotOptions, subtitle: str) -> Figure:
    names = layout.group_names[:MAX_GROUPS]
    labels = [label(title, LABEL_WIDTH) for title in grid.titles]
    subtitle = f"{VALUE_NAMES[options.value]} · {subtitle}"
    height = _height_of(labels) + 0.2 + 0.45 * bool(names[0])
    with figures.drawing(options.title or DEFAULT_TITLE, subtitle, height) as figure:
        for group, name in enumerate(names):
            axes = figure.add_subplot(1, len(names), group + 1)
            values = layout.spread(grid.values, group)[:, 0]
            bars = axes.barh(np.arange(len(values)) + 0.5, values, 0.72, color=RAMP[3])
            if grid.limits is None:
                texts = [figures.value_text(number, options.value) for number in values]
                axes.bar_label(bars, texts, padding=3, size=8, color=MUTED)
            else:
                _draw_whiskers(axes, values, *layout.spread(grid.limits, group)[..., 0])
            most = np.nanmax(grid.values if grid.limits is None else grid.limits) or 1
            axes.set(xlim=(0, most * (1.03 + 0.06 * len(names))), xticks=[])
            axes.spines["bottom"].set_visible(False)
            _name_rows(axes, labels if group == 0 else [""] * len(labels), 0)
            if name:
                posts = layout.posts[layout.groups == group].sum()
                axes.set_title(f"{label(name, 84 // len(names))}\n{posts:,} posts", size=9)
    return figure


def _draw_whiskers(axes: Axes, values: Values, lows: Values, highs: Values) -> None:
    for row, (value, low, high) in enumerate(zip(values, lows, highs, strict=True)):
        axes.plot([low, high], [row + 0.5] * 2, color=INK, linewidth=1, marker="|", markersize=5)
        text = "too few labels" if np.isnan(value) else figures.value_text(value, "share")
        axes.annotate(
            text, (np.nan_to_num(high), row + 0.5), (4, 0), "data", "offset points", va="center", size=8, color=MUTED
        )


def pooled(values: Values, most: int) -> tuple[Values, Values]:
    """Return the edges and values of at most `most` columns. Each has the highest of its slots, so no peak is lost."""
    width = values.shape[1]
    firsts = np.arange(0, width, -(-width // most))
    return np.append(firsts, width).astype(float), np.fmax.reduceat(values, firsts, axis=1)


def _height_of(labels: list[str]) -> float:
    return len(labels) * (0.29 if any("\n" in text for text in labels) else 0.22)


def _draw_cells(axes: Axes, values: Values, scale: PowerNorm, most_columns: int) -> None:
    edges, values = pooled(values, most_columns)
    rows, is_dense = np.arange(len(values) + 1), len(edges) > most_columns / 6
    axes.pcolormesh(edges, rows, values, cmap=_COLOURS, norm=scale, rasterized=is_dense)
    axes.hlines(rows, 0, edges[-1], "white", linewidth=1.6)
    if not is_dense:
        axes.vlines(edges, 0, len(values), "white", linewidth=0.7)


def _name_rows(axes: Axes, labels: list[str], heading: int) -> None:
    axes.set_ylim(len(labels), 0)
    axes.set_yticks(np.arange(len(labels)) + 0.5, labels, color=INK, size=9, linespacing=0.95)
    if heading:
        axes.get_yticklabels()[heading].set(color=MUTED, style="italic", size=8)


def _draw_key(figure: Figure, scale: PowerNorm, grid: TopicGrid, value: str) -> None:
    axes = figure.add_axes((0.7, 0.3 / figure.get_figheight(), 0.265, 0.1 / figure.get_figheight()))
    extend = "max" if grid.values.max() > grid.ceiling else "neither"
    key = figure.colorbar(ScalarMappable(scale, _COLOURS), cax=axes, orientation="horizontal", extend=extend)
    key.set_ticks(key_ticks(grid.ceiling))
    key.formatter = figures.value_formatter(value)
    key.outline.set_visible(False)
    axes.tick_params(length=2)
    axes.annotate(VALUE_NAMES[value], (0, 0.5), (-8, 0), "axes fraction", "offset points", ha="right", va="center")
