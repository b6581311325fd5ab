"""The `trending` and `hashtags` commands."""

from pathlib import Path
from typing import Any

import click

from boun_ti.cli.options import (
    codebook_option,
    format_option,
    index_option,
    posts_argument,
    reading_options,
    threads_option,
    together,
    words_option,
)
from boun_ti.cli.output import print_notes, print_rows

_burst_options = together(
    click.option("--tag", metavar="HASHTAG", multiple=True, help="Only this hashtag, burst or not. Repeatable."),
    click.option("--limit", type=int, metavar="N", help="Only the N largest bursts."),
    click.option(
        "--window", metavar="LENGTH", help="Count in bins such as 5m or 1d.  [default: suits the posts' span]"
    ),
    click.option(
        "--rule",
        type=click.Choice(["adaptive", "slides"], case_sensitive=False),
        default="adaptive",
        show_default=True,
        help="What a peak is. The slides' thresholds suit months of a large stream.",
    ),
    click.option("--min-posts", type=int, default=15, show_default=True, help="The fewest posts that make a burst."),
    threads_option,
)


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
@click.option("--top", type=int, default=10, show_default=True, help="Titles for each burst.")
@click.option(
    "--method",
    type=click.Choice(["default", "slides", "M", "C", "T", "cosine"], case_sensitive=False),
    default="default",
    help="slides learns weights by influence; M, C and T are mentions, context or page views alone.",
)
@click.option("--pageviews", type=Path, metavar="PATH", multiple=True, help="Page-view dumps: a file or folder.")
@click.option("--edits", type=Path, metavar="PATH", multiple=True, help="History dumps: a file or folder.")
@click.option("--online", is_flag=True, help="Ask Wikimedia for the leading candidates' page views and edits.")
@click.option("--mirror", metavar="URL", help="A server for --online to ask instead.")
@click.option("--cache", type=Path, metavar="DIR", help="Where --online keeps replies.  [default: your cache folder]")
@click.option("--plot", type=Path, metavar="FILE", help="Draw the largest burst beside page views: PNG, SVG or PDF.")
@codebook_option
@format_option
@reading_options
def hashtags(posts: Any, index: Path | None, plot: Path | None, format: str, **given: Any) -> None:
    """Tell what each burst of a hashtag stood for, in Wikipedia titles."""
    from boun_ti.api.index import open_index

    if plot:
        from boun_ti.posts.sources import files_of
        from boun_ti.views import bursts, figures

        figures.check_figure_path(plot, files_of(posts))
    annotations = open_index(index).hashtags(posts, **given).tables
    rows = annotations.rows.drop(["url", "page_id", "revision_id"] if format == "table" else [])
    print_rows(rows, format, ["hashtag", "burst_start", "burst_end", "posts", "signals"])
    print_notes([*annotations.account.lines(annotations.index.language.code), *annotations.notes])
    if plot:
        figures.save_figure(bursts.hashtag_plot(annotations), plot)
