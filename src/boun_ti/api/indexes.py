"""The public face of several indexes, each of which takes the posts in its language."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

import polars as pl

from boun_ti.api.frames import to_pandas
from boun_ti.api.index import Index
from boun_ti.api.timeline import Timeline
from boun_ti.errors import InputError
from boun_ti.forking import not_after_fork
from boun_ti.index.reader import StoredIndex
from boun_ti.posts.account import Account
from boun_ti.topics import wikis
from boun_ti.topics.options import LinkOptions, TopicOptions
from boun_ti.topics.timeline import RankedTimeline
from boun_ti.topics.topic import Topic, check_one_set, topics_of

if TYPE_CHECKING:
    import pandas as pd

Single = TypeVar("Single")


class OneIndexError(InputError, AttributeError):
    """Also an AttributeError, so that `hasattr` tells what several indexes can do."""


class _ByWiki(Mapping[str, Single]):
    """Gives each wiki's own object by the wiki's name, and points to it for what several cannot do."""

    _single: type[Any]
    by_wiki: Mapping[str, Any]

    def __getitem__(self, wiki: str) -> Single:
        return self._single(self.by_wiki[wiki])

    def __iter__(self) -> Iterator[str]:
        return iter(self.by_wiki)

    def __len__(self) -> int:
        return len(self.by_wiki)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {', '.join(self)}>"

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not (hasattr(self._single, name) or name == "stored"):
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
        raise OneIndexError(f"this takes one index, and there are several. Choose one, as with [{next(iter(self))!r}].")


@not_after_fork
class Indexes(_ByWiki[Index]):
    """Indexes in different languages. Get them from `open_index` with a list, and one back as `indexes["eswiki"]`.

    Each post goes to the index of its language, or to the first if none has it. Calls are those of `Index`.
    """

    _single = Index

    def __init__(self, stored: Iterable[StoredIndex]) -> None:
        self.by_wiki = wikis.by_name(stored)

    def topics(self, posts: Any, top: int = 10, method: str | None = None, **options: Any) -> list[Topic]:
        """Rank each wiki's articles for its posts, and give the lists one after another."""
        check_one_set(asked := TopicOptions(top=top, method=method, **options))
        return [topic for own in wikis.rank_by_wiki(self.by_wiki, posts, asked).values() for topic in topics_of(own)]

    def timeline(self, posts: Any, window: Any = None, **options: Any) -> Timelines:
        """Rank each wiki's articles for each window of its posts."""
        return Timelines(wikis.rank_by_wiki(self.by_wiki, posts, TopicOptions(window=window, **options)))

    def links(self, posts: Any, **options: Any) -> pd.DataFrame:
        """Return the rows of `Index.links`, each with its wiki."""
        return to_pandas(pl.concat(self.link_tables(posts, **options)[0]))

    def link_tables(self, posts: Any, **options: Any) -> tuple[Iterator[pl.DataFrame], Account]:
        """Give the rows of `links` a bounded number at a time, and the account of the posts."""
        return wikis.link_by_wiki(self.by_wiki, posts, LinkOptions(**options))


@not_after_fork
class Timelines(_ByWiki[Timeline]):
    """The tables of `Timeline`, with a wiki in each row. `timelines["eswiki"]` is that wiki's whole `Timeline`.

    Counts and shares are of a wiki's own posts. A title is sought in every wiki, and need be in only one.
    """

    _single = Timeline

    def __init__(self, ranked: wikis.Timelines) -> None:
        self.by_wiki = ranked

    @property
    def account(self) -> Account:
        return next(iter(self.by_wiki.values())).account

    def to_polars(self, explain: bool = False) -> pl.DataFrame:
        return wikis.joined(self.by_wiki, lambda own: Timeline(own).to_polars(explain))

    def to_pandas(self, explain: bool = False) -> pd.DataFrame:
        return to_pandas(self.to_polars(explain))

    def windows(self) -> pd.DataFrame:
        return to_pandas(wikis.joined(self.by_wiki, lambda own: own.windows))

    def unknown_names(self) -> pd.DataFrame:
        return to_pandas(wikis.joined(self.by_wiki, RankedTimeline.unknown_names))

    def shares(self, titles: str | Iterable[str]) -> pd.DataFrame:
        return to_pandas(wikis.joined_for(self.by_wiki, titles, RankedTimeline.shares))

    def scores(self, titles: str | Iterable[str]) -> pd.DataFrame:
        return to_pandas(wikis.joined_for(self.by_wiki, titles, RankedTimeline.scores))

    def assignments(self, titles: str | Iterable[str] | None = None) -> pd.DataFrame:
        if titles is None:
            return to_pandas(wikis.joined(self.by_wiki, RankedTimeline.assignments))
        return to_pandas(wikis.joined_for(self.by_wiki, titles, RankedTimeline.assignments))
