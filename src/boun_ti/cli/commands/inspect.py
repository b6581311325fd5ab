"""`boun-ti inspect`: how files of posts are read."""

import sys
from typing import Any

import click

from boun_ti.cli.options import flag, posts_argument, reading_options
from boun_ti.cli.output import print_rows
from boun_ti.posts.options import ReadOptions

_COLUMNS_SHOWN = 200


@click.command()
@posts_argument
@reading_options
@flag(ReadOptions, "by", help="Show each post's group too: a column, `author` or `language`.")
@click.option("--first", type=click.IntRange(0), default=10, show_default=True, help="Posts to show.")
def inspect(posts: Any, first: int, **given: Any) -> None:
    """Show who made the files, their columns, and the first posts as they are read. It needs no index."""
    import polars as pl

    from boun_ti.posts.account import Account
    from boun_ti.posts.reader import read_posts
    from boun_ti.posts.windows import to_datetime
    from boun_ti.text.display import plain_text

    options, account = ReadOptions(**given), Account()
    rows: list[tuple[Any, ...]] = []
    for batch in read_posts(posts, options, account):
        for post in range(min(len(batch), first - len(rows))):
            time = to_datetime(batch.times[post], options)
            group = None if batch.groups is None else batch.groups[post]
            rows.append(
                (batch.rows[post], time and time.isoformat(), batch.ids[post] or None, group, batch.texts[post])
            )
    lines = []
    for reading in account.readings.values():
        columns = ", ".join(reading.columns[:_COLUMNS_SHOWN]) + ", ..." * (len(reading.columns) > _COLUMNS_SHOWN)
        facts = {"maker": reading.maker or "none that is known", "columns": columns} | reading.parts
        lines += [*(f"{name:<10}{value}" for name, value in facts.items()), ""]
    lines += [*(line for line in account.lines() if line not in account.readings), ""]
    sys.stdout.write("\n".join([*map(plain_text, lines), ""]))
    schema = {"row": pl.Int64} | dict.fromkeys(("time", "id", "group", "text"), pl.String)
    print_rows(pl.DataFrame(rows, schema, orient="row"), "table")
