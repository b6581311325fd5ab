"""The public face of a ranked timeline."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from boun_ti.api.frames import public, to_pandas
from boun_ti.files import PathLike
from boun_ti.forking import not_after_fork
from boun_ti.posts.account import Account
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

    def record(self) -> dict[str, Any]:
        """Return the version, dump date, input checksums, options and counts, to cite the result by."""
        return self.tables.record()

    def to_polars(self, explain: bool = False) -> pl.DataFrame:
        """Return a row for each window and title. `explain` adds supporting, terms, examples and section."""
        return public(self.tables.explained() if explain else self.tables.rows)

    def to_pandas(self, explain: bool = False) -> pd.DataFrame:
        """Return the rows of `to_polars` as a pandas table."""
        return to_pandas(self.to_polars(explain))

    def windows(self) -> pd.DataFrame:
        """Return a row for each window and group, also where no title was found."""
        return to_pandas(self.tables.windows)

    def shares(self, titles: str | Iterable[str]) -> pd.DataFrame:
        """Return the linking posts, total and share of each title in each window and group, zeros included."""
        return to_pandas(self.tables.shares(titles))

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

    def plot(self, titles: Sequence[str], **options: Any) -> Figure:
        """Plot a curve for each title. Options: value ("share" or "cosine"), title."""
        from boun_ti.views.curves import curves
        from boun_ti.views.figures import PlotOptions

        return curves(self.tables, titles, PlotOptions(**options))

    def report(self, path: PathLike, **options: Any) -> Path:
        """Write one HTML file to share. Options: title, texts (False leaves out posts and names), names."""
        from boun_ti.views.event import PageOptions
        from boun_ti.views.report import write_report

        return write_report(self.tables, path, PageOptions(**options))
