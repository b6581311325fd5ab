"""The public face of a ranked timeline."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import polars as pl

from boun_ti.api import frames
from boun_ti.api.arguments import Labels, Titles
from boun_ti.api.calls import public, public_account, takes
from boun_ti.api.frames import to_pandas
from boun_ti.api.keywords import (
    HeatmapKeywords,
    PlotKeywords,
    ReportKeywords,
)
from boun_ti.errors import InputError
from boun_ti.files import PathLike
from boun_ti.forking import not_after_fork
from boun_ti.measurement.corrected import Labelling
from boun_ti.measurement.methods import methods_text
from boun_ti.measurement.options import SampleOptions
from boun_ti.measurement.samples.drawing import draw_sample
from boun_ti.posts.account import Account
from boun_ti.topics.articles import as_titles
from boun_ti.topics.themes.namesakes import warn_of_namesakes
from boun_ti.topics.themes.suggestions import suggest
from boun_ti.topics.themes.together import together
from boun_ti.topics.timeline import RankedTimeline
from boun_ti.views.options import PageOptions, PlotOptions

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


@not_after_fork
@public
class Timeline:
    """The ranked titles of each window. Get one from `Index.timeline`. Its length is the number of windows.

    Examples that need labels use this sheet:

    >>> sheet = timeline.sample("Flood")
    >>> sheet["label"] = sheet["row"] < 8  # a coder's answers
    """

    def __init__(self, ranked: RankedTimeline) -> None:
        self.tables = ranked
        self.labelling = Labelling(ranked)

    def __len__(self) -> int:
        return len(self.tables.windows)

    def __repr__(self) -> str:
        return f"<Timeline of {self.account.used:,} posts in {len(self):,} window{'s' * (len(self) != 1)}>"

    def _repr_html_(self) -> str:
        from boun_ti.views.notebook import timeline_html

        return timeline_html(self.tables)

    @property
    def account(self) -> Account:
        """How many records were read, used, and skipped for each reason."""
        return public_account(self.tables.account)

    @property
    def fingerprint(self) -> str:
        """The fingerprint of the index that gave this result."""
        return self.tables.index.fingerprint

    def record(self, labels: Labels | None = None) -> dict[str, Any]:
        """Return the version, dump date, input checksums, codebook, options and counts, to cite the result by.

        >>> timeline.record()["options"]["window"]
        '5m'
        """
        return self.tables.record() if labels is None else self.labelling.corrected(labels).record()

    def methods(self, labels: Labels | None = None) -> str:
        """Return a paragraph on how the result was made and checked, and the works to cite.

        >>> "Wikipedia" in timeline.methods(sheet)
        True
        """
        return methods_text(self.record(labels))

    def to_polars(self, explain: bool = False) -> pl.DataFrame:
        """Return a row for each window and title, best first.

        >>> timeline.to_polars().select("posts", "rank", "title").row(0)
        (8, 1, 'Flood')
        """
        return frames.public(self.tables.explained() if explain else self.tables.rows)

    def to_pandas(self, explain: bool = False) -> pd.DataFrame:
        """Return the rows of `to_polars` as a pandas table.

        >>> "flood" in timeline.to_pandas(explain=True).terms[0]
        True
        """
        return to_pandas(self.to_polars(explain))

    def windows(self) -> pd.DataFrame:
        """Return a row for each window and group, also where no title was found.

        >>> timeline.windows().posts.tolist()
        [8, 8, 8, 8]
        """
        return to_pandas(self.tables.windows)

    def shares(self, titles: Titles, labels: Labels | None = None, width: float | None = None) -> pd.DataFrame:
        """Return the matching posts, total and share of each title or theme in each window and group, zeros included.

        Labels add a corrected estimate, with the low and high of its 95% interval.

        >>> timeline.shares("Flood").supporting.tolist()
        [5, 0, 0, 0]
        >>> corrected = timeline.shares("Flood", labels=sheet)[["estimate", "low", "high"]]
        """
        if labels is None and width is not None:
            raise InputError("--width needs --labels.")
        titles = as_titles(titles)
        warn_of_namesakes(self.tables, titles)
        rows = self.tables.shares(titles) if labels is None else self.labelling.corrected(labels).shares(titles, width)
        return to_pandas(rows)

    def suggest(self, theme: str, top: int = 10) -> pd.DataFrame:
        """Return the `top` titles, words and hashtags that a theme may lack, each with the posts that it would add.

        >>> ideas = timeline.suggest("Flood")[["kind", "suggestion", "adds"]]
        """
        return to_pandas(suggest(self.tables.matches(theme), replace(self.tables.options, top=top).top))

    def together(self, titles: Iterable[str] | None = None) -> pd.DataFrame:
        """Return the posts that match each two of these themes or titles, or else of the codebook's themes.

        >>> timeline.together(["Flood", "Parking"]).posts.tolist()
        [0]
        """
        names = self.tables.options.book.themes if titles is None else titles
        return to_pandas(together(list(map(self.tables.matches, names)), self.labelling.population.posts))

    @takes(SampleOptions)
    def sample(self, theme: str, size: int = 200, seed: int = 0) -> pd.DataFrame:
        """Return posts to label, drawn with known chances. Fill in `label`, and keep the other columns.

        >>> timeline.sample("Flood", 10)[["row", "text", "label"]].shape
        (10, 3)
        """
        sheet = draw_sample(self.labelling.population, self.tables.matches(theme), SampleOptions(size=size, seed=seed))
        warn_of_namesakes(self.tables, theme)
        return to_pandas(sheet).assign(label=None)

    def validate(self, labels: Labels, titles: Titles | None = None, width: float | None = None) -> pd.DataFrame:
        """Return each labelled theme's corrected share of all the posts, precision, recall and coders' agreement.

        >>> timeline.validate(sheet).estimate.round(2).tolist()
        [0.25]
        """
        return to_pandas(self.labelling.corrected(labels).validation(titles, width))

    def differences(self, labels: Labels, between: str | date = "groups", titles: Titles | None = None) -> pd.DataFrame:
        """Return corrected differences of shares. `between` is "groups", "windows" in a row, or a time to split at.

        >>> before_and_after = timeline.differences(sheet, "2026-03-10T19:10")
        """
        return to_pandas(self.labelling.corrected(labels).differences(titles, between))

    def unknown_names(self) -> pd.DataFrame:
        """Return each window's frequent names that have no article, with their shares.

        >>> lacking = timeline.unknown_names()[["window_start", "name", "share"]]
        """
        return to_pandas(self.tables.unknown_names())

    def scores(self, titles: Titles) -> pd.DataFrame:
        """Return the cosine of each title in each window and group. It grows with the number of posts.

        >>> int(timeline.scores("Flood").score.idxmax())
        0
        """
        return to_pandas(self.tables.scores(titles))

    def assignments(self, titles: Titles | None = None) -> pd.DataFrame:
        """Return each post with each title that it links, of these or of its window's, and the words that do.

        >>> timeline.assignments("Flood").dropna(subset="title").row.tolist()
        [2, 3, 5, 6, 7]
        """
        return to_pandas(self.tables.assignments(titles))

    @takes(PlotOptions)
    def heatmap(self, titles: Sequence[str] | None = None, **options: Unpack[HeatmapKeywords]) -> Figure:
        """Plot these titles against time, or else the leading ones.

        >>> timeline.heatmap(topics=5, title="The town meeting").savefig("heatmap.png")
        """
        from boun_ti.views.plots.heatmap import heatmap

        return heatmap(self.tables, titles, PlotOptions(**options))

    @takes(PlotOptions)
    def plot(self, titles: Sequence[str], labels: Labels | None = None, **options: Unpack[PlotKeywords]) -> Figure:
        """Plot a curve for each title or theme, corrected by any labels.

        >>> timeline.plot(["Flood", "Cycle lane"]).savefig("curves.png")
        """
        from boun_ti.views.plots.curves import curves

        corrected = None if labels is None else self.labelling.corrected(labels)
        return curves(self.tables, titles, PlotOptions(**options, corrected=corrected))

    @takes(PageOptions)
    def report(self, path: PathLike, labels: Labels | None = None, **options: Unpack[ReportKeywords]) -> Path:
        """Write one HTML file to share, at `path`.

        >>> timeline.report("report.html", texts=False).name
        'report.html'
        """
        from boun_ti.views.report.writing import write_report

        return write_report(
            self.tables, path, PageOptions(**options), None if labels is None else self.labelling.corrected(labels)
        )
