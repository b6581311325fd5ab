"""The public face of the hashtag method."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import polars as pl

from boun_ti.api.frames import to_pandas
from boun_ti.corpus.loading import read_corpus
from boun_ti.forking import not_after_fork
from boun_ti.hashtags.annotate import Annotations
from boun_ti.hashtags.options import HashtagOptions
from boun_ti.hashtags.trending import Trends, find_trends
from boun_ti.posts.account import Account
from boun_ti.text.languages import language

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

    from boun_ti.api.index import Index


@not_after_fork
class Hashtags:
    """What each burst of a hashtag stood for. Get one from `Index.hashtags`."""

    def __init__(self, annotations: Annotations) -> None:
        self.tables = annotations

    def __len__(self) -> int:
        return len(self.tables.rankings)

    def __repr__(self) -> str:
        return f"<Hashtags: {len(self):,} bursts in {self.account.used:,} posts>"

    def _repr_html_(self) -> str:
        leaders = self.to_polars().filter(rank=1).select("hashtag", "burst_start", "burst_end", "posts", "title")
        return to_pandas(leaders).to_html(index=False, max_rows=60)

    @property
    def account(self) -> Account:
        """How many records were read, used, and skipped for each reason."""
        return self.tables.account

    @property
    def fingerprint(self) -> str:
        """The fingerprint of the index that gave this result."""
        return self.tables.index.fingerprint

    @property
    def notes(self) -> list[str]:
        """What was asked for and not found."""
        return self.tables.notes

    def to_polars(self) -> pl.DataFrame:
        """Return a row for each burst and title, with each similarity, the largest burst first."""
        return self.tables.rows

    def to_pandas(self) -> pd.DataFrame:
        """Return the rows of `to_polars` as a pandas table."""
        return to_pandas(self.to_polars())

    def weights(self) -> pd.DataFrame:
        """Return each similarity's weight in each burst."""
        return to_pandas(self.tables.weights)

    def plot(self, hashtag: str | None = None, title: str | None = None) -> Figure:
        """Plot a hashtag's posts beside its entities' page views: by default, the largest burst's."""
        from boun_ti.views.bursts import hashtag_plot

        return hashtag_plot(self.tables, hashtag, title)


@not_after_fork
def trending(posts: Any, index: Index | None = None, **options: Any) -> pd.DataFrame:
    """Return a row for each burst of a hashtag. Words are cut as in the index's language, or as in English."""
    return to_pandas(read_trends(posts, index, **options)[0].rows)


def read_trends(posts: Any, index: Index | None, **options: Any) -> tuple[Trends, Account]:
    asked = HashtagOptions(**options)
    corpus = read_corpus(posts, asked, language("en") if index is None else index.stored.language, asked.threads)
    return find_trends(corpus, asked), corpus.account
