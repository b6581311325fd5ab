"""The commands `report`, `serve` and `evaluate`."""

import os
from pathlib import Path
from typing import Any

import click

from boun_ti.cli.options import (
    PATH,
    flag,
    flags,
    format_option,
    index_option,
    labels_option,
    posts_argument,
    ranking_options,
    reading_options,
    together,
    window_options,
)
from boun_ti.cli.output import print_notes, print_rows
from boun_ti.topics.options import TopicOptions
from boun_ti.views.options import PageOptions

timeline_options = together(
    index_option,
    flags(PageOptions, "title", "stories", "embeddings"),
    window_options,
    ranking_options,
    reading_options,
)


@click.command()
@posts_argument
@click.option("--out", type=PATH, metavar="FILE", required=True, help="The HTML file to write.")
@flag(PageOptions, "texts", "--text/--no-text")
@flag(PageOptions, "names")
@labels_option
@timeline_options
def report(
    posts: Any,
    out: Path,
    text: bool,
    names: bool,
    labels: tuple[Path, ...],
    index: Path | None,
    title: str | None,
    **options: Any,
) -> None:
    """Write one HTML file that shows an event and needs no network."""
    from boun_ti.api.timeline import Timeline
    from boun_ti.posts.sources import files_of
    from boun_ti.views.report.writing import check_report_path

    check_report_path(out, [*files_of(posts), options.get("background")])
    page: dict[str, Any] = {"title": title, "texts": text, "names": names, **_story_choices(options)}
    path = Timeline(_timeline(posts, index, options)).report(out, labels or None, **page)
    if text:
        print_notes([f"Wrote {path}. It quotes posts: --no-text leaves them out."])
    else:
        print_notes([f"Wrote {path}." + " It names no group or file: --names keeps them." * (not names)])


@click.command()
@posts_argument
@click.option("--labels", type=PATH, metavar="FILE", default="labels.sqlite", show_default=True, help="For answers.")
@click.option(
    "--pool",
    metavar="METHODS",
    default="default,cosine,paper:20,paper:50,paper:100",
    show_default=True,
    help="The methods whose titles are judged. A number is μ.",
)
@click.option(
    "--host", default="127.0.0.1", show_default=True, help="Any but loopback needs a token, which is printed."
)
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes any that is free."
)
@click.option("--allow-host", metavar="NAME", multiple=True, help="Also answer to this name, with a token.")
@timeline_options
def serve(
    posts: Any,
    labels: Path,
    pool: str,
    host: str,
    port: int,
    allow_host: tuple[str, ...],
    index: Path | None,
    title: str | None,
    **options: Any,
) -> None:
    """Explore and judge topics, and write and label themes, in a browser, and serve a JSON API.

    To choose the token, set BOUN_TI_TOKEN.
    """
    from boun_ti.measurement.judges.store import LabelStore
    from boun_ti.views.server import app
    from boun_ti.views.server.guards import Access
    from boun_ti.views.server.judging import parse_pool
    from boun_ti.writing import check_output

    access = Access(host=host, port=port, names=allow_host, token=os.environ.get("BOUN_TI_TOKEN") or None)
    store = LabelStore(labels)
    codebook = (options["codebook"] or app.default_codebook(store)).expanduser()
    if options["codebook"]:
        check_output(codebook)
    options["codebook"] = codebook if codebook.exists() else None
    print_notes([f"The codebook is {codebook}." + " It is made with the first theme." * (not codebook.exists())])
    serving = app.ServeOptions(
        labels=store, pool=parse_pool(pool), title=title, codebook=codebook, access=access, **_story_choices(options)
    )
    with app.listen(access) as listener:
        app.serve(_timeline(posts, index, options), listener, serving)


@click.command()
@click.argument("labels", nargs=-1, required=True, type=PATH)
@format_option
def evaluate(labels: tuple[Path, ...], format: str) -> None:
    """Measure precision and agreement from judges' labels.

    LABELS are files of `serve`, or CSV files such as those of `topics` with yes or no in a column named relevant.
    """
    from boun_ti.measurement.judges import measures
    from boun_ti.measurement.judges.paper_tables import paper_tables
    from boun_ti.measurement.judges.sources import read_labels

    rows = measures.evaluate(read_labels(labels))
    if format != "table":
        print_rows(rows, format)
        return
    for number, (caption, table) in enumerate(paper_tables(rows).items()):
        click.echo("\n" * bool(number) + caption)
        print_rows(table, format)


def _story_choices(given: dict[str, Any]) -> dict[str, Any]:
    """Take out the options of the page's stories. A model that cannot be opened is refused before the work."""
    from boun_ti.stories.embeddings import encoder_for

    encoder_for(given["embeddings"], None)
    return {name: given.pop(name) for name in ("stories", "embeddings")}


def _timeline(source: Any, folder: Path | None, given: dict[str, Any]) -> Any:
    from boun_ti.index.reader import open_stored
    from boun_ti.topics.timeline import RankedTimeline
    from boun_ti.topics.windows import read_windows
    from boun_ti.views.report.event import check_window_count

    options, index = TopicOptions(**given), open_stored(folder)
    posts = read_windows(index, source, options)
    print_notes(posts.corpus.account.lines(index.language.code))
    check_window_count(len(posts))
    return RankedTimeline.of(index, posts, options)
