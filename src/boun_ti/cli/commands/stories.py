"""The `stories` command."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from boun_ti.cli.options import (
    flag,
    flags,
    follow_options,
    format_option,
    index_option,
    posts_argument,
    reading_options,
    window_options,
)
from boun_ti.cli.output import print_notes, print_rows
from boun_ti.stories.options import StoryOptions

if TYPE_CHECKING:
    import polars as pl

    from boun_ti.stories.found import FoundStories

HEADINGS, DETAILS = ("window_start", "window_end"), ("headline", "titles", "time", "names", "hashtags", "groups")
STORIES_IN_A_TABLE, GROUPS_IN_A_TABLE = 20, 5
BARS = " ▁▂▃▄▅▆▇█"


@click.command()
@posts_argument
@index_option
@flags(StoryOptions, "top", "min_posts")
@click.option(
    "--limit", type=click.IntRange(1), metavar="N", help="Only the N largest stories.  [default: 20 in a table]"
)
@format_option
@click.option("--assignments", is_flag=True, help="Print each post's story.")
@click.option("--curves", is_flag=True, help="Print each story's posts in each --window.")
@click.option("--parts", is_flag=True, help="Print each --by group's part in each story.")
@click.option("--text/--no-text", default=True, help="Print headlines and names with no article, or leave them out.")
@flag(StoryOptions, "embeddings")
@window_options
@follow_options
@flags(StoryOptions, "codebook", "background", "exclude", "threads")
@reading_options
def stories(
    posts: Any,
    index: Path | None,
    limit: int | None,
    format: str,
    text: bool,
    follow: bool,
    state: Path | None,
    finish: bool,
    **given: Any,
) -> None:
    """Group posts by the happening that they report, and give each story its headline and titles."""
    from boun_ti.api.index import open_index

    tables = [name for name in ("assignments", "curves", "parts") if given.pop(name)]
    if len(tables) + follow > 1:
        raise click.UsageError("--assignments, --curves, --parts and --follow each print their own table. Give one.")
    for table, needed in (("curves", "window"), ("parts", "by")):
        if table in tables and given[needed] is None:
            raise click.UsageError(f"--{table} needs --{needed}.")
    if follow:
        from boun_ti.cli.stream import print_account, print_each_once
        from boun_ti.stories.stream import follow_stories

        given["window"] = given["window"] or "1m"
        options, stored = StoryOptions(**given), open_index(index).stored
        print_each_once(
            partial(follow_stories, stored, posts, options),
            lambda rows: partial(_print_stories, rows.head(limit or len(rows)), format, text),
            {"format": format, "text": text, "limit": limit},
            partial(print_account, stored),
            state,
            finish,
        )
    elif state or finish:
        raise click.UsageError("--state and --finish need --follow.")
    else:
        _print_found(open_index(index).stories(posts, **given).tables, tables, limit, format, text)


def _print_found(found: FoundStories, tables: list[str], limit: int | None, format: str, text: bool) -> None:
    import polars as pl

    from boun_ti.api.frames import public

    limit = limit or (STORIES_IN_A_TABLE if format == "table" and not tables else len(found))
    counted = f"Stories: {len(found):,}, with {int((found.of_posts > 0).sum()):,} of the posts."
    cut = f" These are the {limit:,} largest: --limit changes that." * (limit < len(found))
    print_notes([*found.corpus.account.lines(found.corpus.language.code), counted + cut])
    is_wanted = pl.col("story") <= limit
    if tables:
        print_rows(public(getattr(found, tables[0])()).filter(is_wanted.fill_null(True)), format)
        return
    _print_stories(found.rows.filter(is_wanted), format, text)


def _print_stories(rows: pl.DataFrame, format: str, text: bool, first: bool = True) -> None:
    from boun_ti.stories.found import QUOTING

    rows = rows if text else rows.drop(QUOTING)
    print_rows(_readable(rows) if format == "table" else rows, format, HEADINGS, DETAILS, first)


def _readable(rows: pl.DataFrame) -> pl.DataFrame:
    import polars as pl

    from boun_ti.views.axis import instant_name, span_name

    lines = []
    for row in rows.iter_rows(named=True):
        titles = zip(row["titles"], row["confidences"], strict=True)
        line: dict[str, str | None] = {}
        line["titles"] = " · ".join(f"{title} {confidence:.2f}" for title, confidence in titles)
        line["hashtags"] = " ".join(f"#{tag}" for tag in row["hashtags"])
        times = row["start"], row["end"]
        line["time"] = row["peak"] and f"{span_name(*times)} {row['start']:%Z} · peak {instant_name(row['peak'])}"
        if "names" in row:
            line["names"] = " · ".join(row["names"])
        if "groups" in row:
            parts = list(zip(row["groups"], row["group_shares"], strict=True))[:GROUPS_IN_A_TABLE]
            line["groups"] = " · ".join(f"{group or '(none)'} {share:.0%}" for group, share in parts)
        if "curve" in row:
            curve = row["curve"] or []
            line["curve"] = "".join(BARS[-(-count * (len(BARS) - 1) // max(curve))] for count in curve) or None
        lines.append(line)
    kept = rows.drop("start", "peak", "end", "confidences", "group_shares", strict=False)
    return kept.with_columns(*pl.DataFrame(lines, infer_schema_length=None))
