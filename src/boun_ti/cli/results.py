"""What `topics` prints and writes."""

from __future__ import annotations

from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from boun_ti.api.frames import public
from boun_ti.cli.output import print_notes, print_rows
from boun_ti.errors import InputError
from boun_ti.posts.sources import PostFiles, files_of
from boun_ti.text.display import as_typed
from boun_ti.topics.options import TopicOptions
from boun_ti.topics.record import save_record
from boun_ti.topics.themes.namesakes import warn_of_namesakes
from boun_ti.topics.timeline import RankedTimeline
from boun_ti.views.options import PlotOptions, PlotValue
from boun_ti.writing import check_output

if TYPE_CHECKING:
    from boun_ti.measurement.corrected import Corrected

NO_ARTICLE = "no_article"
HEADINGS = ("window_start", "window_end", "group", "wiki", "posts", "distinct_posts", "clear", NO_ARTICLE)
DETAILS = ("terms", "section", "examples")
NOT_IN_TABLES = ("page_id", "revision_id")


@dataclass(frozen=True)
class Wanted:
    format: str
    explain: bool
    shares: tuple[str, ...]
    labels: tuple[Path, ...]
    width: float | None
    scores: tuple[str, ...]
    assignments: bool
    assignments_of: tuple[str, ...]
    unknown: bool
    plot: Path | None
    plot_value: PlotValue | None
    plot_title: str | None
    record: Path | None

    @classmethod
    def take_from(cls, given: dict[str, Any]) -> Wanted:
        return cls(**{field.name: given.pop(field.name) for field in fields(cls)})

    @property
    def described(self) -> dict[str, Any]:
        """The options that choose what is printed or drawn, without the names of the user's files."""
        return {name: value for name, value in vars(self).items() if name not in ("plot", "record", "labels")}

    @property
    def is_plain_rows(self) -> bool:
        """Whether each line depends on one ranked row alone. A table's columns are as wide as all its rows need."""
        return self.format != "table" and not any(self._other_tables)

    @property
    def _other_tables(self) -> tuple[object, ...]:
        return self.explain, self.shares, self.scores, self.assignments or self.assignments_of, self.unknown

    def check(self, posts: PostFiles, options: TopicOptions, follow: bool) -> None:
        """Refuse before the work what would fail after it."""
        if sum(map(bool, self._other_tables)) > 1:
            raise InputError(
                "--explain, --shares, --scores, --assignments and --unknown each print their own table. Give one."
            )
        if (self.labels and (follow or not self.shares)) or (self.width is not None and not self.labels):
            raise InputError("--width needs --labels, which needs --shares and does not go with --follow.")
        others = [options.background, options.book.path]
        if self.labels:
            from boun_ti.measurement.corrected import check_width
            from boun_ti.measurement.samples.labels import label_files

            check_width(self.width)
            others += label_files(self.labels)
        if self.plot and follow:
            raise InputError("--plot needs all the posts, so it does not go with --follow.")
        if self.plot:
            from boun_ti.views.plots.figures import check_figure_path

            check_figure_path(self.plot, [*files_of(posts), *others])
        if self.record:
            # A folder that is followed may still be empty.
            check_output(self.record, [*(posts.paths if follow else files_of(posts)), *others])

    def rows_of(self, timeline: RankedTimeline) -> pl.DataFrame:
        if self.shares:
            return timeline.shares(self.shares)
        if self.scores:
            return timeline.scores(self.scores)
        if self.assignments or self.assignments_of:
            return timeline.assignments(self.assignments_of or None)
        if self.unknown:
            return timeline.unknown_names()
        rows = timeline.explained() if self.explain else timeline.rows
        if self.format != "table":
            return rows
        if timeline.options.method_name != "default":
            return rows.drop("confidence", *([] if self.explain else ["share"]))
        names: dict[int, list[str]] = {}
        for window, name, share in timeline.leading_unknown_names():
            names.setdefault(window, []).append(f"{name} {round(100 * share)}%")
        listed = [", ".join(names.get(window, ())) or None for window in rows["window"].to_list()]
        return rows.hstack([pl.Series(NO_ARTICLE, listed, pl.String)])


def print_timeline(timeline: RankedTimeline, wanted: Wanted) -> None:
    corrected = None
    if wanted.labels:
        from boun_ti.measurement.corrected import Labelling

        corrected = Labelling(timeline).corrected(wanted.labels)
    rows = corrected.shares(wanted.shares, wanted.width) if corrected else wanted.rows_of(timeline)
    # Files come first, since a reader such as `head` may close the pipe.
    if wanted.record:
        save_record(
            corrected.record(wanted.shares) if corrected else timeline.record(), wanted.record, wanted.described
        )
    if wanted.plot:
        _save_plot(timeline, wanted, wanted.plot, corrected)
    print_notes(timeline.account.lines(timeline.index.language.code))
    print_notes(corrected.notes(wanted.shares) if corrected else [])
    warn_of_namesakes(timeline, wanted.shares or wanted.assignments_of)
    if "rank" in rows.columns and (bare := len(timeline.posts) - rows["window"].n_unique()):
        print_notes([f"Windows in which no article matches the posts, and that have no row: {bare:,}."])
    print_result(rows, wanted)


def print_result(rows: pl.DataFrame, wanted: Wanted, first: bool = True) -> None:
    rows = public(rows)
    if wanted.format == "table":
        rows = rows[sorted((name for name in rows.columns if name not in NOT_IN_TABLES), key="url".__eq__)]
        if wanted.explain:
            examples = [list(map(as_typed, texts)) for texts in rows["examples"].to_list()]
            rows = rows.with_columns(pl.Series("examples", examples, pl.List(pl.String)))
    print_rows(rows, wanted.format, HEADINGS if "rank" in rows.columns else (), DETAILS, first)


def _save_plot(timeline: RankedTimeline, wanted: Wanted, path: Path, corrected: Corrected | None) -> None:
    from boun_ti.views.plots.curves import curves
    from boun_ti.views.plots.figures import save_figure
    from boun_ti.views.plots.heatmap import heatmap

    options = PlotOptions(
        value=wanted.plot_value or ("cosine" if wanted.scores else "share"),
        title=wanted.plot_title,
        corrected=corrected,
    )
    titles = wanted.shares or wanted.scores
    save_figure(curves(timeline, titles, options) if titles else heatmap(timeline, None, options), path)
