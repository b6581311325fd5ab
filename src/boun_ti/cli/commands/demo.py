"""The `demo` command."""

import logging
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from boun_ti.cli.options import PATH
from boun_ti.cli.output import print_rows

INTRODUCTION = """\
This demo is made up: a few short articles, and posts from a town meeting that never took place.
It builds an index of the articles, and ranks them for every 5 minutes of the posts.
"""

NEXT_STEPS = """
For the tutorial:
  boun-ti demo --out town                # keeps these files, and a made-up export of a whole week

For real data:
  boun-ti index --wiki simplewiki        # a small Wikipedia; enwiki is all of the English one
  boun-ti topics posts.csv --window 2m   # or JSON, Excel, Parquet or plain text
  boun-ti report posts.csv --window 2m --out report.html"""


@click.command()
@click.option("--out", type=PATH, metavar="DIR", help="Keep its files and the tutorial's, to try other commands on.")
def demo(out: Path | None) -> None:
    """Rank a small made-up event, offline."""
    click.echo(INTRODUCTION)
    from boun_ti.api.demo import run_demo

    if out is None:  # The build's notes would name a folder that is about to go.
        logging.getLogger("boun_ti").setLevel(logging.WARNING)

    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        rows = run_demo(out or Path(scratch)).to_polars()
    headings = ["window_start", "window_end", "posts"]
    print_rows(rows.select(*headings, "rank", "title", "score"), "table", headings)
    click.echo(NEXT_STEPS)
