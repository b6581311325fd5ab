"""Everything that the page of an event shows, as JSON."""

from __future__ import annotations

import base64
import gzip
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from boun_ti.errors import InputError
from boun_ti.text.display import as_typed
from boun_ti.views.axis import period_name
from boun_ti.views.grid import (
    DEFAULT_TITLE,
    RAMP,
    VALUE_NAMES,
    TopicGrid,
    describe,
    grid_of,
    in_time_order,
    key_ticks,
    lay_out,
    leading_titles,
    peak_windows,
    tabulate,
)
from boun_ti.views.report.notes import account_data, hashtags_data, method_data
from boun_ti.views.report.stories import stories_beside, stories_data
from boun_ti.views.report.titles import linked_titles
from boun_ti.views.tables import csv_text

if TYPE_CHECKING:
    from boun_ti.stories.found import FoundStories
    from boun_ti.topics.timeline import RankedTimeline
    from boun_ti.views.options import PageOptions

MAX_WINDOWS = 10_000
HEATMAP_ROWS = 20


def page_stories(timeline: RankedTimeline, options: PageOptions) -> FoundStories | None:
    return stories_beside(timeline, options.embeddings) if options.stories else None


def check_window_count(windows: int) -> None:
    if windows > MAX_WINDOWS:
        raise InputError(
            f"a page shows up to {MAX_WINDOWS:,} windows, and these posts make {windows:,}. "
            "Choose a longer --window, fewer --by groups, or a period with --since and --until."
        )


def event_data(timeline: RankedTimeline, options: PageOptions, stories: FoundStories | None = None) -> dict[str, Any]:
    """Titles are numbered with the heatmap's rows first."""
    windows, rows = timeline.windows, timeline.rows
    texts, names = options.texts, options.texts or options.names
    check_window_count(len(windows))
    layout = lay_out(timeline)
    groups = layout.group_names
    if not names and timeline.options.group_column is not None:
        groups = [f"Group {number + 1}" for number in range(len(groups))]
        rows = rows.with_columns(group=pl.Series(groups).gather(layout.groups).gather(rows["window"]))
    called = dict(zip(layout.group_names, groups, strict=True))
    leaders = leading_titles(timeline, layout, HEATMAP_ROWS)
    cells = timeline.evidence(leaders)
    grid = in_time_order(tabulate(cells, "share", layout), layout, leaders)
    cosines = grid_of(timeline.without_themes, layout, "cosine", grid.titles)
    urls = dict.fromkeys(grid.titles) | dict(rows.select("title", "url").iter_rows())
    numbers = {name: number for number, name in enumerate(urls)}
    ranked: list[list[int]] = [[] for _ in range(len(windows))]
    confidences: list[list[float | None]] = [[] for _ in range(len(windows))]
    for window, name, confidence in rows.select("window", "title", "confidence").iter_rows():
        ranked[window].append(numbers[name])
        confidences[window].append(confidence and round(confidence, 2))
    return {
        "live": False,
        "title": options.title or DEFAULT_TITLE,
        "summary": describe(timeline),
        "axis": None if layout.axis is None else layout.axis.as_data(),
        "groups": groups,
        "windows": {
            "name": [period_name(*period) for period in windows.select("window_start", "window_end").iter_rows()],
            "slot": layout.slots.tolist(),
            "group": layout.groups.tolist(),
            "ranked": ranked,
            "confidences": confidences,
            "unknown": _unknown_names(timeline, texts),
            **windows.select("posts", "distinct_posts", "clear").to_dict(as_series=False),
        },
        "titles": [{"title": name, "url": url} for name, url in urls.items()],
        "first_standing": int(grid.standing.argmax()),
        "leader": next(numbers[name] for name in leaders if name in grid.titles),
        "peaks": peak_windows(grid, layout).tolist(),
        "values": {"share": _values_data("share", grid), "cosine": _values_data("cosine", cosines)},
        "ramp": RAMP,
        "linked": linked_titles(timeline),
        "stories": None if stories is None else stories_data(stories, texts, called),
        **_evidence_data(timeline, cells.filter(pl.col("share") > 0), numbers, texts),
        "hashtags": hashtags_data(timeline),
        "account": account_data(timeline, texts),
        "method": method_data(timeline, texts, names),
        "csv": _packed_csv(rows.drop("window")),
    }


def _unknown_names(timeline: RankedTimeline, texts: bool) -> list[list[tuple[str, float]]]:
    """They are the posts' own words, and may be anyone's name, so they go with the texts."""
    names: list[list[tuple[str, float]]] = [[] for _ in range(len(timeline.windows))]
    if texts:
        for window, name, share in timeline.leading_unknown_names():
            names[window].append((as_typed(name), round(share, 5)))
    return names


def _values_data(value: str, grid: TopicGrid) -> dict[str, Any]:
    cells = np.round(grid.values, 5).tolist()
    return {"name": VALUE_NAMES[value], "cells": cells, "ceiling": grid.ceiling, "ticks": key_ticks(grid.ceiling)}


def _evidence_data(
    timeline: RankedTimeline, cells: pl.DataFrame, numbers: dict[str, int], texts: bool
) -> dict[str, Any]:
    """Give evidence for each cell of the heatmap and each ranked title. A post is stored once, however often cited."""
    columns = "window", "title", "share", "terms", "section", "examples"
    evidence: list[dict[int, Any]] = [{} for _ in range(len(timeline.windows))]
    cited: dict[str, int] = {}
    for rows in (cells, timeline.explained()):
        for window, title, share, terms, section, examples in rows.select(columns).iter_rows():
            found = {"share": round(share, 5), "terms": terms, "section": section}
            if texts:
                found["examples"] = [cited.setdefault(as_typed(text), len(cited)) for text in examples]
            evidence[window][numbers[title]] = {name: value for name, value in found.items() if value}
    return {"evidence": evidence, "texts": list(cited) if texts else None}


def _packed_csv(rows: pl.DataFrame) -> str:
    # Excel takes a file for UTF-8 only if it begins with this mark.
    return base64.b64encode(gzip.compress(csv_text(rows).encode("utf-8-sig"), 6, mtime=0)).decode()
