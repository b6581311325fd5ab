"""The public face of stories."""

from __future__ import annotations

from typing import TYPE_CHECKING

import polars as pl

from boun_ti.api.calls import public, public_account
from boun_ti.api.frames import to_pandas
from boun_ti.forking import not_after_fork
from boun_ti.posts.account import Account
from boun_ti.stories.found import FoundStories

if TYPE_CHECKING:
    import pandas as pd


@not_after_fork
@public
class Stories:
    """Posts grouped by the happening that they report, numbered from 1 by size. Get them from `Index.stories`.

    >>> stories = index.stories("posts.csv", window="5m", by="district")
    """

    def __init__(self, found: FoundStories) -> None:
        self.tables = found

    def __len__(self) -> int:
        return len(self.tables)

    def __repr__(self) -> str:
        return f"<Stories: {len(self):,} in {self.account.used:,} posts>"

    def _repr_html_(self) -> str:
        from boun_ti.views.notebook import stories_html

        return stories_html(self.to_polars(), self.account)

    @property
    def account(self) -> Account:
        """How many records were read, used, and skipped for each reason."""
        return public_account(self.tables.corpus.account)

    @property
    def fingerprint(self) -> str:
        """The fingerprint of the index that gave this result."""
        return self.tables.links.index.fingerprint

    def to_polars(self) -> pl.DataFrame:
        """Return a row for each story: its size, times, headline, titles, names, hashtags and curve.

        >>> stories.to_polars()["story"][0]
        1
        """
        return self.tables.rows

    def to_pandas(self) -> pd.DataFrame:
        """Return the rows of `to_polars` as a pandas table.

        >>> overview = stories.to_pandas()[["posts", "headline", "titles"]]
        """
        return to_pandas(self.to_polars())

    def assignments(self) -> pd.DataFrame:
        """Return each post's row, id and story. Chatter has no story.

        >>> stories.assignments()[["row", "id", "story"]].shape
        (32, 3)
        """
        return to_pandas(self.tables.assignments())

    def titles(self) -> pd.DataFrame:
        """Return a row for each story and title, with its confidence, share and address.

        A story with no likely title has its best guess here, and none in `to_pandas`.

        >>> "Flood" in stories.titles().title.tolist()
        True
        """
        return to_pandas(self.tables.titles)

    def curves(self) -> pd.DataFrame:
        """Return each story's posts and share in each window and group where it has any. It needs `window`.

        >>> over_time = stories.curves().pivot_table("posts", "window_start", "story", "sum")
        """
        return to_pandas(self.tables.curves())

    def parts(self) -> pd.DataFrame:
        """Return each group's posts in each story, as shares of the story and of the group. It needs `by`.

        >>> sorted(set(stories.parts().group))
        ['north', 'south']
        """
        return to_pandas(self.tables.parts())
