"""What `topics` prints for several indexes."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from boun_ti.cli.output import print_notes
from boun_ti.cli.results import Wanted, print_result
from boun_ti.index.reader import open_stored
from boun_ti.posts.sources import PostFiles
from boun_ti.topics import wikis
from boun_ti.topics.options import TopicOptions
from boun_ti.topics.timeline import RankedTimeline


def print_by_wiki(
    folders: Sequence[Path], posts: PostFiles, options: TopicOptions, wanted: Wanted, follow: bool
) -> None:
    for name, given in {
        "follow": follow,
        "labels": wanted.labels,
        "plot": wanted.plot,
        "record": wanted.record,
    }.items():
        if given:
            raise wikis.needs_one_index(f"--{name}")
    timelines = wikis.rank_by_wiki(wikis.by_name(map(open_stored, folders)), posts, options, lazily=True)
    if titled := next((name for name in ("shares", "scores", "assignments_of") if getattr(wanted, name)), None):

        def rows_of(timeline: RankedTimeline, titles: Any) -> pl.DataFrame:
            return replace(wanted, **{titled: titles}).rows_of(timeline)

        rows = wikis.joined_for(timelines, getattr(wanted, titled), rows_of)
    else:
        rows = wikis.joined(timelines, wanted.rows_of)
    print_notes(next(iter(timelines.values())).account.lines())
    print_result(rows, wanted)
