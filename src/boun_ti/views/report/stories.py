"""The stories that open an event's page, on an axis of their own."""

from __future__ import annotations

from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from boun_ti.corpus.windowed import moments
from boun_ti.posts.batch import NO_TIME
from boun_ti.posts.options import ReadOptions
from boun_ti.posts.windows import plan_windows
from boun_ti.stories.embeddings import encoder_for
from boun_ti.stories.finding import find_stories
from boun_ti.stories.found import FoundStories
from boun_ti.stories.options import StoryOptions
from boun_ti.views.axis import TimeAxis, instant_name, round_step, zone_name

if TYPE_CHECKING:
    from boun_ti.files import PathLike
    from boun_ti.topics.timeline import RankedTimeline

STORIES_SHOWN, POSTS_SHOWN, GROUPS_SHOWN, MOST_BARS = 60, 20, 6, 150


def stories_beside(timeline: RankedTimeline, embeddings: PathLike | None) -> FoundStories:
    options = StoryOptions.beside(timeline.options, embeddings=embeddings)
    return find_stories(timeline.links(), timeline.posts, options, encoder_for(embeddings, options.threads))


def largest_stories(found: FoundStories) -> FoundStories:
    return replace(found, chosen=found.chosen[:STORIES_SHOWN])


def stories_data(found: FoundStories, texts: bool, group_names: dict[str, str]) -> dict[str, Any]:
    """`group_names` tells how the page calls each group."""
    shown = largest_stories(found)
    axis, curves = _curves(shown)
    titles = shown.titles.with_columns(pl.col("confidence", "share").cast(pl.Float64).round(3))
    posts = shown.central_posts(POSTS_SHOWN)
    stories = []
    for row, curve in zip(shown.rows.iter_rows(named=True), curves, strict=True):
        parts = zip(row.get("groups", []), row.get("group_shares", []), strict=True)
        story = {name: row[name] for name in ("story", "posts", "voices", "template", "hashtags")} | {
            "times": row["start"] and [instant_name(row[name]) for name in ("start", "peak", "end")],
            "peak": row["peak"] and row["peak"].timestamp(),
            "curve": curve,
            "heading": row["titles"],
            "titles": titles.filter(story=row["story"]).drop("story", "rank").to_dicts(),
            "groups": [(group_names[group or "(none)"], share) for group, share in parts][:GROUPS_SHOWN],
        }
        if texts:
            story |= {"names": row["names"], "texts": posts.filter(story=row["story"]).drop("story").rows()}
        stories.append(story)
    starts = shown.rows["start"].drop_nulls()
    return {
        "shown": stories,
        "total": len(found),
        "model": found.options.embeddings and Path(found.options.embeddings).name,
        "share": np.count_nonzero(found.of_posts) / max(len(found.groups.graph.messages.posts), 1),
        "axis": axis and axis.as_data(),
        "zone": zone_name(starts[0], found.options.zone) if len(starts) else None,
    }


def _curves(found: FoundStories) -> tuple[TimeAxis | None, list[list[int]]]:
    """Return each story's posts in each slot of an axis."""
    posts = found.sets.plan.order
    posts = posts[found.corpus.times[posts] != NO_TIME]
    times = found.corpus.times[posts]
    if not len(times) or times.min() == times.max():
        return None, [[] for _ in range(len(found))]
    step = round_step(times, MOST_BARS)
    options = ReadOptions(window=timedelta(microseconds=step), timezone=found.options.timezone)
    plan = plan_windows(times, None, options)
    axis = TimeAxis.of(starts := moments(plan.starts, options), step)
    counts = np.zeros((len(found), len(axis)), np.int64)
    np.add.at(counts, (found.of_posts[posts[plan.order]] - 1, np.repeat(axis.slots(starts), plan.last - plan.first)), 1)
    return axis, counts.tolist()
