"""The `index`, `search` and `info` commands."""

from pathlib import Path
from typing import Any

import click

from boun_ti.cli.options import PATH, flags, format_option, index_option, one_index
from boun_ti.cli.output import print_rows
from boun_ti.index.options import BuildOptions


@click.command()
@click.argument("sources", nargs=-1, type=PATH)
@click.option("--out", type=PATH, metavar="DIR", help="The index's folder.  [default: one that all commands find]")
@flags(BuildOptions, "wiki", "date", "mirror", "language", "wordnet", "overwrite", "scheduler", "threads")
def index(sources: tuple[Path, ...], out: Path | None, **options: Any) -> None:
    """Build an index from Wikipedia, or from your own articles.

    SOURCES are files or folders: MediaWiki XML, CirrusSearch JSON, or JSON Lines or Parquet with title and text,
    packed or not. If a build is stopped, the same command goes on from the work that was finished.
    """
    from boun_ti.index.build.allocator import keep_freed_memory
    from boun_ti.index.build.pipeline import build
    from boun_ti.index.reader import open_stored
    from boun_ti.progress import log

    keep_freed_memory()
    stored = open_stored(build(sources, out, BuildOptions(**options)))
    if stored.manifest.counts["links"]:
        from boun_ti.linking.self_measure import measure_links

        if (measured := measure_links(stored, options["threads"])).hidden_links:
            log.info("%s", measured)


@click.command()
@click.argument("text", nargs=-1, required=True)
@index_option
@click.option("--top", type=int, default=10, show_default=True, help="Titles to list.")
@format_option
def search(text: tuple[str, ...], index: Path | None, top: int, format: str) -> None:
    """Find articles by their title or their words."""
    from boun_ti.index.reader import open_stored
    from boun_ti.progress import log
    from boun_ti.topics.search import search_articles

    rows = search_articles(open_stored(index), " ".join(text), top)
    if rows.is_empty():
        log.info("No article has that title or any of those words.")
    print_rows(rows.drop("page_id", "revision_id") if format == "table" else rows, format)


@click.command()
@click.argument("folder", metavar="[DIR]", type=PATH, required=False)
@one_index(hidden=True)
@click.option("--verify", is_flag=True, help="Read every file, and check it against its checksum.")
@format_option
def info(folder: Path | None, index: Path | None, verify: bool, format: str) -> None:
    """Describe the index in DIR, or the default one."""
    import polars as pl

    from boun_ti.index.reader import open_stored
    from boun_ti.linking.self_measure import describe_index
    from boun_ti.progress import log

    stored = open_stored(folder or index)
    if verify:
        stored.verify()
        log.info("All %d files match their checksums.", len(stored.files))
    facts = describe_index(stored)
    if format == "table":
        rows = [(name, _shown(value)) for name, value in facts.items() if value is not None]
        print_rows(pl.DataFrame(rows, ["property", "value"], orient="row"), format)
    else:
        types = {"wiki": pl.String, "dump_date": pl.String, "link_precision": pl.Float64, "link_recall": pl.Float64}
        print_rows(pl.DataFrame([facts], schema_overrides=types), format)


def _shown(value: str | float) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:,}" if isinstance(value, int | float) else value
