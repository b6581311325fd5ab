"""The commands `suggest`, `sample`, `validate` and `methods`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from boun_ti.api.arguments import ARGUMENTS
from boun_ti.cli.options import (
    PATH,
    flags,
    format_option,
    index_option,
    labels_option,
    posts_argument,
    reading_options,
    together,
    width_option,
    window_options,
)
from boun_ti.cli.output import print_notes, print_rows
from boun_ti.errors import InputError
from boun_ti.measurement.options import SampleOptions
from boun_ti.topics.options import TopicOptions

if TYPE_CHECKING:
    from boun_ti.api.timeline import Timeline

matching_options = together(posts_argument, index_option, flags(TopicOptions, "codebook", "background", "threads"))
theme_option = click.option("--theme", metavar="NAME", required=True, help=ARGUMENTS["theme"])


@click.command()
@matching_options
@theme_option
@click.option("--top", type=click.IntRange(1), default=10, show_default=True, help="Suggestions of each kind.")
@format_option
@reading_options
def suggest(theme: str, top: int, format: str, **given: Any) -> None:
    """Suggest titles, words and hashtags for a theme, each with the posts that it would add."""
    from boun_ti.topics.themes import suggestions

    matches = _timeline(**given).tables.matches(theme)
    rows = suggestions.suggest(matches, top)
    nothing = " There is nothing to suggest." * rows.is_empty()
    print_notes([f"Posts that {matches.theme.name} matches: {int(matches.is_matched.sum()):,}.{nothing}"])
    print_rows(rows, format, ["kind"], ["examples"])


@click.command()
@matching_options
@theme_option
@flags(SampleOptions, "size", "seed")
@click.option("--out", type=PATH, metavar="FILE", help="A new CSV file.  [default: standard output]")
@window_options
@reading_options
def sample(theme: str, size: int, seed: int, out: Path | None, **given: Any) -> None:
    """Draw posts to label, with known chances. Write yes or no in the sheet's label column."""
    from boun_ti.measurement.samples.drawing import draw_sample
    from boun_ti.topics.themes.namesakes import warn_of_namesakes
    from boun_ti.views.saving import checked_path
    from boun_ti.views.tables import csv_text
    from boun_ti.writing import replacing

    options = SampleOptions(size=size, seed=seed)
    if out and checked_path(out, (".csv",), ()).exists():
        raise InputError(f"{out} exists, and may hold labels. Name a new file.")
    timeline = _timeline(**given)
    sheet = draw_sample(timeline.labelling.population, timeline.tables.matches(theme), options)
    warn_of_namesakes(timeline.tables, theme)
    if not out:
        print_rows(sheet, "csv")
        return
    with replacing(out) as file:
        # Excel takes a file for UTF-8 only if it begins with this mark.
        file.write(csv_text(sheet).encode("utf-8-sig"))
    print_notes([f"Wrote {len(sheet):,} posts to {out}. Label them from the top down, with yes or no."])


@click.command()
@matching_options
@labels_option
@click.option("--theme", metavar="NAME", multiple=True, help="Only this theme. Repeatable.  [default: all with labels]")
@click.option("--between", metavar="WHAT", help="Print differences: of groups, of windows, or before and after a time.")
@width_option
@click.option("--record", type=PATH, metavar="FILE", help="Write what `boun-ti methods` reads.")
@format_option
@window_options
@reading_options
def validate(
    labels: tuple[Path, ...],
    theme: tuple[str, ...],
    between: str | None,
    width: float | None,
    record: Path | None,
    format: str,
    **given: Any,
) -> None:
    """Give each theme's corrected share, precision, recall and coders' agreement, or differences."""
    from boun_ti.measurement.corrected import check_width
    from boun_ti.measurement.samples.labels import label_files
    from boun_ti.posts.sources import files_of
    from boun_ti.topics.record import save_record
    from boun_ti.writing import check_output

    if not labels:
        raise click.UsageError("Missing option '--labels'.")
    if between and width:
        raise click.UsageError("--width is that of a share, so it does not go with --between.")
    check_width(width)
    inputs = [*label_files(labels), *files_of(given["posts"]), given["background"], given["codebook"]]
    if record:
        check_output(record, inputs)
    corrected, themes = _timeline(**given).labelling.corrected(labels), theme or None
    rows = corrected.differences(themes, between) if between else corrected.validation(themes, width)
    if record:
        save_record(corrected.record(themes), record, {})
    if between or format != "table":
        print_rows(rows, format)
        return
    # A theme's measures are too many for a line.
    for number, row in enumerate(rows.iter_slices(1)):
        for place, columns in enumerate((rows.columns[:-10], rows.columns[-10:])):
            print_rows(row.select(columns), format, ["title"], first=bool(place) or not number)


@click.command()
@click.argument("record", type=PATH)
def methods(record: Path) -> None:
    """Write a methods paragraph, with references, from a file of --record."""
    from boun_ti.measurement.methods import methods_of_file
    from boun_ti.text.display import plain_text

    click.echo("\n".join(map(plain_text, methods_of_file(record).split("\n"))))


def _timeline(posts: Any, index: Path | None, **given: Any) -> Timeline:
    from boun_ti.api.index import open_index
    from boun_ti.api.timeline import Timeline
    from boun_ti.topics.timeline import rank_timeline

    opened = open_index(index)
    timeline = Timeline(rank_timeline(opened.stored, posts, TopicOptions(**given), lazily=True))
    print_notes(timeline.tables.account.lines(opened.language))
    return timeline
