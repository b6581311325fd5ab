"""A hashtag's posts over time, beside the page views of the entities that it stood for."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from boun_ti.errors import InputError
from boun_ti.views.axis import TimeAxis, duration_name, period_name, zone_name
from boun_ti.views.plots import figures
from boun_ti.views.plots.curves import draw_line
from boun_ti.views.plots.figures import MUTED, label

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from boun_ti.hashtags.annotate import Annotations

ENTITIES = 4


def hashtag_plot(annotations: Annotations, hashtag: str | None = None, title: str | None = None) -> Figure:
    """Plot the largest burst of a hashtag, by default of the first. Each entity's views have a scale of their own."""
    if annotations.rows.is_empty():
        raise InputError("there is nothing to plot: no hashtag has an answer.")
    series = annotations.attention(hashtag or annotations.rows["hashtag"][0])
    if series.is_empty():
        raise InputError("there is nothing to plot: these posts have no times.")
    series = series.filter(pl.col("burst_start").eq_missing(pl.col("burst_start").first()))
    hashtag, start = series.select("hashtag", "burst_start").row(0)
    answers = annotations.rows.filter(pl.col("hashtag") == hashtag, pl.col("burst_start").eq_missing(start))
    length = int(np.median((series["end"] - series["start"]).dt.total_microseconds()))
    axis = TimeAxis.of(series["start"], length)

    def spread(rows: pl.DataFrame, column: str) -> np.ndarray:
        values = np.full(len(axis), np.nan)
        values[axis.slots(rows["start"])] = rows[column].cast(pl.Float64).to_numpy()
        return values

    viewed = series.filter(pl.col("views").is_not_null()).partition_by("title", maintain_order=True)[:ENTITIES]
    end: Any = answers["burst_end"].first()
    subtitle = [
        f"Burst (shaded): {period_name(start, end)} {zone_name(start, annotations.trends.options.zone)}" if end else "",
        f"{duration_name(length)} bins",
        "a line breaks where counts are missing" if viewed else "no page views for this period",
    ]
    heading = title or ": ".join([f"#{hashtag}", *answers["title"].head(1)])
    with figures.drawing(heading, " · ".join(filter(None, subtitle)), 2.3 + 1.25 * len(viewed)) as figure:
        panels = figure.subplots(1 + len(viewed), sharex=True, squeeze=False, height_ratios=[1.6] + [1] * len(viewed))[
            :, 0
        ]
        posts = spread(series, "posts")
        figures.draw_volume(panels[0], posts, np.nanmax(posts), MUTED)
        panels[0].set_title(label(f"Posts with #{hashtag}", 120, 1))
        for axes, rows in zip(panels[1:], viewed, strict=True):
            draw_line(axes, spread(rows, "views"), 0, filled=True)
            axes.set_title(label(f"Page views of {rows['title'][0]}", 120, 1))
            axes.set_ylim(0, max(np.nanmax(spread(rows, "views")) * 1.08, 4))
            axes.yaxis.set_major_formatter("{x:,.0f}")
        for axes in panels if end else ():
            axes.axvspan(axis.place(start), axis.place(end), color="#fdf0c4", alpha=0.6, linewidth=0, zorder=0)
        figures.draw_time_axis(panels[-1], axis, 10)
    return figure
