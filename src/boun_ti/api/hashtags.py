"""The public face of the hashtag method."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Unpack

import polars as pl

from boun_ti.api.arguments import Posts
from boun_ti.api.calls import public, public_account, takes
from boun_ti.api.frames import to_pandas
from boun_ti.api.keywords import (
    TrendingKeywords,
)
from boun_ti.api.wording import with_keywords
from boun_ti.corpus.loading import read_corpus
from boun_ti.forking import not_after_fork
from boun_ti.hashtags.annotate import Annotations
from boun_ti.hashtags.bursts.trending import Trends, find_trends
from boun_ti.hashtags.options import HashtagOptions
from boun_ti.posts.account import Account
from boun_ti.text.languages import language

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

    from boun_ti.api.index import Index


@not_after_fork
@public
class Hashtags:
    """What each burst of a hashtag stood for. Get one from `Index.hashtags`.

    >>> hashtags = index.hashtags("posts.csv", tag=["bikelanes", "flooding"])
    """

    def __init__(self, annotations: Annotations) -> None:
        self.tables = annotations

    def __len__(self) -> int:
        return len(self.tables.rankings)

    def __repr__(self) -> str:
        return f"<Hashtags: {len(self):,} burst{'s' * (len(self) != 1)} in {self.account.used:,} posts>"

    def _repr_html_(self) -> str:
        from boun_ti.views.notebook import hashtags_html

        return hashtags_html(self.to_polars(), self.account, self.notes)

    @property
    def account(self) -> Account:
        """How many records were read, used, and skipped for each reason."""
        return public_account(self.tables.account)

    @property
    def fingerprint(self) -> str:
        """The fingerprint of the index that gave this result."""
        return self.tables.index.fingerprint

    @property
    def notes(self) -> list[str]:
        """What was asked for and not found."""
        return list(map(with_keywords, self.tables.notes))

    def to_polars(self) -> pl.DataFrame:
        """Return a row for each burst and title, with each similarity, the largest burst first.

        >>> hashtags.to_polars().select("hashtag", "title").row(0)
        ('bikelanes', 'Cycle lane')
        """
        return self.tables.rows

    def to_pandas(self) -> pd.DataFrame:
        """Return the rows of `to_polars` as a pandas table.

        >>> hashtags.to_pandas().query("rank == 1").title.tolist()
        ['Cycle lane', 'Flood']
        """
        return to_pandas(self.to_polars())

    def weights(self) -> pd.DataFrame:
        """Return each similarity's weight in each burst.

        >>> hashtags.weights().hashtag.tolist()
        ['bikelanes', 'flooding']
        """
        return to_pandas(self.tables.weights)

    def plot(self, hashtag: str | None = None, title: str | None = None) -> Figure:
        """Plot the posts of a `hashtag`, or else of the largest burst, beside page views. `title` is the heading.

        >>> hashtags.plot("bikelanes").savefig("bikelanes.png")
        """
        from boun_ti.views.plots.bursts import hashtag_plot

        return hashtag_plot(self.tables, hashtag, title)


@not_after_fork
@public
@takes(HashtagOptions)
def trending(posts: Posts, index: Index | None = None, **options: Unpack[TrendingKeywords]) -> pd.DataFrame:
    """Return a row for each burst of a hashtag, the largest first.

    >>> boun_ti.trending("posts.csv", tag="bikelanes").posts.tolist()
    [3]
    """
    return to_pandas(read_trends(posts, index, **options)[0].rows)


def read_trends(posts: Posts, index: Index | None, **options: Any) -> tuple[Trends, Account]:
    asked = HashtagOptions(**options)
    corpus = read_corpus(posts, asked, language("en") if index is None else index.stored.language, asked.threads)
    return find_trends(corpus, asked), corpus.account
