"""The public face of stories."""

from __future__ import annotations

from typing import TYPE_CHECKING

import polars as pl

from boun_ti.api.frames import to_pandas
from boun_ti.forking import not_after_fork
from boun_ti.posts.account import Account
from boun_ti.stories.found import FoundStories

if TYPE_CHECKING:
    import pandas as pd


@not_after_fork
class Stories:
    """Posts grouped by the happening that they report, numbered from 1 by size. Get them from `Index.stories`."""

    def __init__(self, found: FoundStories) -> None:
        self.tables = found

    def __len__(self) -> int:
        return len(self.tables)

    def __repr__(self) -> str:
        return f"<Stories: {len(self):,} in {self.account.used:,} posts>"

    def _repr_html_(self) -> str:
        shown = self.to_polars().select("story", "posts", "peak", pl.col("titles").list.join(", "), "headline")
        return to_pandas(shown).to_html(index=False, max_rows=60)

    @property
    def account(self) -> Account:
        """How many records were read, used, and skipped for each reason."""
        return self.tables.corpus.account

    @property
    def fingerprint(self) -> str:
        """The fingerprint of the index that gave this result."""
        return self.tables.links.index.fingerprint

    def to_polars(self) -> pl.DataFrame:
        """Return a row for each story: its size, times, headline, titles, names, hashtags and curve."""
        return self.tables.rows

    def to_pandas(self) -> pd.DataFrame:
        """Return the rows of `to_polars` as a pandas table."""
        return to_pandas(self.to_polars())

    def assignments(self) -> pd.DataFrame:
        """Return each post's row, id and story. Chatter has no story."""
        return to_pandas(self.tables.assignments())

    def titles(self) -> pd.DataFrame:
        """Return a row for each story and title, with its confidence, share and address."""
        return to_pandas(self.tables.titles)

    def curves(self) -> pd.DataFrame:
        """Return each story's posts and share in each window and group where it has any. It needs `window`."""
        return to_pandas(self.tables.curves())

    def parts(self) -> pd.DataFrame:
        """Return each group's posts in each story, as shares of the story and of the group. It needs `by`."""
        return to_pandas(self.tables.parts())
