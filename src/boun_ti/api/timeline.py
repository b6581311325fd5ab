"""The public face of a ranked timeline."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from boun_ti.api.frames import public, to_pandas
from boun_ti.errors import InputError
from boun_ti.files import PathLike
from boun_ti.forking import not_after_fork
from boun_ti.measurement.corrected import Corrected, Titles
from boun_ti.measurement.methods import methods_text
from boun_ti.measurement.samples.drawing import draw_sample
from boun_ti.measurement.samples.labels import read_labels
from boun_ti.measurement.samples.population import Population
from boun_ti.posts.account import Account
from boun_ti.topics.themes.suggestions import suggest
from boun_ti.topics.themes.together import together
from boun_ti.topics.timeline import RankedTimeline

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


@not_after_fork
class Timeline:
    """The ranked titles of each window. Get one from `Index.timeline`."""

    def __init__(self, ranked: RankedTimeline) -> None:
        self.tables = ranked

    def __len__(self) -> int:
        return len(self.tables.windows)

    def __repr__(self) -> str:
        return f"<Timeline of {self.account.used:,} posts in {len(self):,} windows>"

    def _repr_html_(self) -> str:
        from boun_ti.views.notebook import timeline_html

        return timeline_html(self.tables)

    @property
    def account(self) -> Account:
        """How many records were read, used, and skipped for each reason."""
        return self.tables.account

    @property
    def fingerprint(self) -> str:
        """The fingerprint of the index that gave this result."""
        return self.tables.index.fingerprint

    @cached_property
    def population(self) -> Population:
        return Population(self.tables.posts)

    def corrected(self, labels: Any) -> Corrected:
        """`labels` is a labelled table of `sample`, a sheet's or the server's file, or a list of those."""
        return Corrected(self.tables, self.population, read_labels(labels, self.population))

    def record(self, labels: Any = None) -> dict[str, Any]:
        """Return the version, dump date, input checksums, codebook, options and counts, to cite the result by."""
        return self.tables.record() if labels is None else self.corrected(labels).record()

    def methods(self, labels: Any = None) -> str:
        """Return a paragraph on how the result was made and checked, and the works to cite."""
        return methods_text(self.record(labels))

    def to_polars(self, explain: bool = False) -> pl.DataFrame:
        """Return a row for each window and title. `explain` adds supporting, terms, examples and section."""
        return public(self.tables.explained() if explain else self.tables.rows)

    def to_pandas(self, explain: bool = False) -> pd.DataFrame:
        """Return the rows of `to_polars` as a pandas table."""
        return to_pandas(self.to_polars(explain))

    def windows(self) -> pd.DataFrame:
        """Return a row for each window and group, also where no title was found."""
        return to_pandas(self.tables.windows)

    def shares(self, titles: str | Iterable[str], labels: Any = None, width: float | None = None) -> pd.DataFrame:
        """Return the matching posts, total and share of each title or theme in each window and group, zeros included.

        `labels` adds a corrected estimate, with the low and high of its 95% interval. `width` adds more_labels.
        """
        if labels is None and width is not None:
            raise InputError("width needs labels.")
        return to_pandas(self.tables.shares(titles) if labels is None else self.corrected(labels).shares(titles, width))

    def suggest(self, theme: str, top: int = 10) -> pd.DataFrame:
        """Return titles, words and hashtags that a theme may lack, each with the posts that it would add."""
        return to_pandas(suggest(self.tables.matches(theme), replace(self.tables.options, top=top).top))

    def together(self, titles: Iterable[str] | None = None) -> pd.DataFrame:
        """Return the posts that match each two of these themes or titles, or else of the codebook's themes."""
        names = self.tables.options.book.themes if titles is None else titles
        return to_pandas(together(list(map(self.tables.matches, names)), self.population.posts))

    def sample(self, theme: str, size: int = 200, seed: int = 0) -> pd.DataFrame:
        """Return posts to label, drawn with known chances. Fill in `label`, and keep the other columns."""
        sheet = draw_sample(self.population, self.tables.matches(theme), size, seed)
        return to_pandas(sheet).assign(label=None)

    def validate(self, labels: Any, titles: Titles = None, width: float | None = None) -> pd.DataFrame:
        """Return each labelled theme's corrected share of all the posts, precision, recall and coders' agreement."""
        return to_pandas(self.corrected(labels).validation(titles, width))

    def differences(self, labels: Any, between: str | date = "groups", titles: Titles = None) -> pd.DataFrame:
        """Return corrected differences between "groups", between "windows" in a row, or before and after a time."""
        return to_pandas(self.corrected(labels).differences(titles, between))

    def unknown_names(self) -> pd.DataFrame:
        """Return each window's frequent names that have no article, with their shares."""
        return to_pandas(self.tables.unknown_names())

    def scores(self, titles: str | Iterable[str]) -> pd.DataFrame:
        """Return the cosine of each title in each window and group. It grows with the number of posts."""
        return to_pandas(self.tables.scores(titles))

    def assignments(self, titles: str | Iterable[str] | None = None) -> pd.DataFrame:
        """Return each post with each title that it links, of these or of its window's, and the words that do."""
        return to_pandas(self.tables.assignments(titles))

    def heatmap(self, titles: Sequence[str] | None = None, **options: Any) -> Figure:
        """Plot titles against time. Options: value ("share" or "cosine"), topics, title."""
        from boun_ti.views.figures import PlotOptions
        from boun_ti.views.heatmap import heatmap

        return heatmap(self.tables, titles, PlotOptions(**options))

    def plot(self, titles: Sequence[str], labels: Any = None, **options: Any) -> Figure:
        """Plot each title or theme, corrected by any `labels`. Options: value ("share" or "cosine"), title."""
        from boun_ti.views.curves import curves
        from boun_ti.views.figures import PlotOptions

        corrected = None if labels is None else self.corrected(labels)
        return curves(self.tables, titles, PlotOptions(**options, corrected=corrected))

    def report(self, path: PathLike, labels: Any = None, **options: Any) -> Path:
        """Write one HTML file to share. Options: title, texts (False leaves out posts and names), names, stories."""
        from boun_ti.views.event import PageOptions
        from boun_ti.views.report import write_report

        return write_report(
            self.tables, path, PageOptions(**options), None if labels is None else self.corrected(labels)
        )
