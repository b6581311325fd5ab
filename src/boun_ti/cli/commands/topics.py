"""The `topics`, `links` and `background` commands."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from boun_ti.api.arguments import ARGUMENTS
from boun_ti.cli.options import (
    PATH,
    flag,
    flags,
    follow_options,
    format_option,
    indexes_option,
    labels_option,
    posts_argument,
    ranking_options,
    reading_options,
    width_option,
    window_options,
    words_option,
)
from boun_ti.cli.output import print_notes, print_rows
from boun_ti.topics.options import LinkOptions, TopicOptions
from boun_ti.views.options import PlotOptions


@click.command()
@posts_argument
@indexes_option
@window_options
@ranking_options
@format_option
@click.option("--explain", is_flag=True, help=ARGUMENTS["explain"])
@click.option("--shares", metavar="TITLE", multiple=True, help="Print a title's or theme's share. Repeatable.")
@labels_option
@width_option
@click.option("--scores", metavar="TITLE", multiple=True, help="Print this title's cosine in each window. Repeatable.")
@click.option(
    "--assignments", is_flag=True, help="Print each post with the listed titles that it links, and the words."
)
@click.option("--assignments-of", metavar="TITLE", multiple=True, help="The same, for this title. Repeatable.")
@click.option("--unknown", is_flag=True, help="Print each window's frequent names that have no article.")
@click.option("--plot", type=PATH, metavar="FILE", help="Draw a heatmap, or those titles' curves, as PNG, SVG or PDF.")
@flag(PlotOptions, "value", "--plot-value", default=None)  # with --scores, a plot shows those
@flag(PlotOptions, "title", "--plot-title")
@click.option("--record", type=PATH, metavar="FILE", help="Write versions, checksums, options and counts as JSON.")
@follow_options
@flag(LinkOptions, "scheduler")
@reading_options
def topics(posts: Any, indexes: tuple[Path, ...], follow: bool, state: Path | None, finish: bool, **given: Any) -> None:
    """Rank Wikipedia titles for posts, whole or by time window.

    POSTS are files, folders, or - for standard input: JSON, CSV, Excel, Parquet or text, compressed or not.
    """
    from boun_ti.cli.results import Wanted, print_timeline
    from boun_ti.index.reader import open_stored
    from boun_ti.topics.timeline import rank_timeline

    wanted = Wanted.take_from(given)
    options = TopicOptions(**given)
    wanted.check(posts, options, follow)
    if (state or finish) and not follow:
        raise click.UsageError("--state and --finish need --follow.")
    if len(indexes) > 1:
        from boun_ti.cli.wikis import print_by_wiki

        print_by_wiki(indexes, posts, options, wanted, follow)
    elif follow:
        from boun_ti.cli.stream import print_stream

        print_stream(open_stored(*indexes), posts, options, wanted, state, finish)
    else:
        print_timeline(rank_timeline(open_stored(*indexes), posts, options, lazily=True), wanted)


@click.command()
@posts_argument
@indexes_option
@flags(LinkOptions, "codebook", "background", "threads")
@format_option
@flag(LinkOptions, "scheduler")
@reading_options
def links(posts: Any, indexes: tuple[Path, ...], format: str, **given: Any) -> None:
    """List the names and concepts in each post, with the article that each stands for."""
    from boun_ti.api.index import open_index

    opened = open_index(indexes) if len(indexes) > 1 else open_index(*indexes)
    tables, account = opened.link_tables(posts, **given)
    print_notes(account.lines(getattr(opened, "language", None)))
    for number, rows in enumerate(tables):
        print_rows(rows.drop(["url"] if format == "table" else []), format, first=not number)


@click.command()
@posts_argument
@click.option("--out", type=PATH, metavar="FILE", required=True, help="The file to give to --background.")
@words_option
@reading_options
def background(posts: Any, out: Path, index: Path | None, **given: Any) -> None:
    """Count the terms of posts on no subject, to weigh other posts by."""
    from boun_ti.api.building import build_background
    from boun_ti.api.index import open_index

    account = build_background(posts, out, open_index(index) if index else None, **given)
    print_notes([*account.lines(), f"Wrote {out}."])
