"""The `trending` and `hashtags` commands."""

from pathlib import Path
from typing import Any

import click

from boun_ti.cli.options import (
    PATH,
    flags,
    format_option,
    index_option,
    posts_argument,
    reading_options,
    words_option,
)
from boun_ti.cli.output import print_notes, print_rows
from boun_ti.hashtags.options import HashtagOptions

_burst_options = flags(HashtagOptions, "tag", "limit", "window", "rule", "min_posts", "threads")


@click.command()
@posts_argument
@_burst_options
@click.option("--counts", is_flag=True, help="Print each hashtag's posts over time instead.")
@words_option
@format_option
@reading_options
def trending(posts: Any, index: Path | None, counts: bool, format: str, **given: Any) -> None:
    """List the hashtags that burst, the largest first, with each burst's period and class."""
    from boun_ti.api.hashtags import read_trends
    from boun_ti.api.index import open_index

    trends, account = read_trends(posts, open_index(index) if index else None, **given)
    if counts:
        print_rows(trends.counts(), format, ["hashtag"])
    else:
        print_rows(trends.rows.drop(["before", "during", "after"] if format == "table" else []), format)
    print_notes([*account.lines(), *trends.notes])


@click.command()
@posts_argument
@index_option
@_burst_options
@flags(HashtagOptions, "top", "method", "pageviews", "edits", "online", "mirror", "cache", "codebook")
@click.option("--plot", type=PATH, metavar="FILE", help="Draw the largest burst beside page views: PNG, SVG or PDF.")
@format_option
@reading_options
def hashtags(posts: Any, index: Path | None, plot: Path | None, format: str, **given: Any) -> None:
    """Tell what each burst of a hashtag stood for, in Wikipedia titles."""
    from boun_ti.api.index import open_index

    if plot:
        from boun_ti.posts.sources import files_of
        from boun_ti.views.plots import bursts, figures

        figures.check_figure_path(plot, files_of(posts))
    annotations = open_index(index).hashtags(posts, **given).tables
    rows = annotations.rows.drop(["url", "page_id", "revision_id"] if format == "table" else [])
    print_rows(rows, format, ["hashtag", "burst_start", "burst_end", "posts", "signals"])
    print_notes([*annotations.account.lines(annotations.index.language.code), *annotations.notes])
    if plot:
        figures.save_figure(bursts.hashtag_plot(annotations), plot)
