"""The public face of several indexes, each of which takes the posts in its language."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, TypeVar, Unpack

import polars as pl

from boun_ti.api.arguments import Posts, Titles
from boun_ti.api.calls import public, public_account, takes
from boun_ti.api.frames import to_pandas
from boun_ti.api.index import Index, Topics
from boun_ti.api.keywords import (
    SeveralLinksKeywords,
    SeveralTimelineKeywords,
    SeveralTopicsKeywords,
)
from boun_ti.api.timeline import Timeline
from boun_ti.errors import InputError
from boun_ti.forking import not_after_fork
from boun_ti.index.reader import StoredIndex
from boun_ti.posts.account import Account
from boun_ti.posts.options import Duration
from boun_ti.topics import wikis
from boun_ti.topics.options import LinkOptions, Method, TopicOptions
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

    def _lacks(self, name: str) -> Any:
        if name.startswith("_") or not (hasattr(self._single, name) or name == "stored"):
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
        raise OneIndexError(f"this takes one index, and there are several. Choose one, as with [{next(iter(self))!r}].")

    if not TYPE_CHECKING:  # A type checker would take any name for a member.
        __getattr__ = _lacks


@not_after_fork
@public
class Indexes(_ByWiki[Index]):
    """Indexes in different languages. Get them from `open_index` with a list, and one back as `indexes["eswiki"]`.

    Each post goes to the index of its language, or to the first if none has it. Calls are those of `Index`.

    >>> from pathlib import Path
    >>> _ = Path("es.jsonl").write_text('{"title": "Bicicleta", "text": "La bicicleta tiene dos ruedas."}')
    >>> indexes = boun_ti.open_index(["wiki", boun_ti.build_index("es.jsonl", "wiki-es", language="es")])
    >>> mixed = ["The flood came up to our door", "Voy al trabajo en bicicleta todos los días"]
    >>> timelines = indexes.timeline(mixed)
    """

    _single = Index

    def __init__(self, stored: Iterable[StoredIndex]) -> None:
        self.by_wiki = wikis.by_name(stored)

    @takes(TopicOptions)
    def topics(
        self, posts: Posts, top: int = 10, method: Method | None = None, **options: Unpack[SeveralTopicsKeywords]
    ) -> list[Topic]:
        """Rank each wiki's articles for its posts, and give the lists one after another.

        >>> [(topic.wiki, topic.title) for topic in indexes.topics(mixed, top=1)]
        [('en', 'Flood'), ('es', 'Bicicleta')]
        """
        check_one_set(asked := TopicOptions(top=top, method=method, **options))
        ranked = wikis.rank_by_wiki(self.by_wiki, posts, asked).values()
        return Topics(topic for own in ranked for topic in topics_of(own))

    @takes(TopicOptions)
    def timeline(
        self, posts: Posts, window: Duration | None = None, **options: Unpack[SeveralTimelineKeywords]
    ) -> Timelines:
        """Rank each wiki's articles for each window of its posts.

        >>> indexes.timeline(mixed)["es"]
        <Timeline of 2 posts in 1 window>
        """
        return Timelines(wikis.rank_by_wiki(self.by_wiki, posts, TopicOptions(window=window, **options)))

    @takes(LinkOptions)
    def links(self, posts: Posts, **options: Unpack[SeveralLinksKeywords]) -> pd.DataFrame:
        """Return the rows of `Index.links`, each with its wiki.

        >>> indexes.links(mixed).dropna(subset="title").wiki.tolist()
        ['en', 'es']
        """
        return to_pandas(pl.concat(self.link_tables(posts, **options)[0]))

    @takes(LinkOptions)
    def link_tables(
        self, posts: Posts, **options: Unpack[SeveralLinksKeywords]
    ) -> tuple[Iterator[pl.DataFrame], Account]:
        """Give the rows of `links` as polars tables of a bounded size, and the account of the posts.

        >>> tables, account = indexes.link_tables(mixed)
        >>> "Bicicleta" in next(tables)["title"], account.used
        (True, 2)
        """
        return wikis.link_by_wiki(self.by_wiki, posts, LinkOptions(**options))


@not_after_fork
@public
class Timelines(_ByWiki[Timeline]):
    """The tables of `Timeline`, with a wiki in each row. `timelines["eswiki"]` is that wiki's whole `Timeline`.

    Counts and shares are of a wiki's own posts. A title is sought in every wiki, and need be in only one.

    >>> list(timelines)
    ['en', 'es']
    """

    _single = Timeline

    def __init__(self, ranked: wikis.Timelines) -> None:
        self.by_wiki = ranked

    def _repr_html_(self) -> str:
        from boun_ti.views.notebook import timeline_html

        return "".join(timeline_html(own, wiki) for wiki, own in self.by_wiki.items())

    @property
    def account(self) -> Account:
        """The account of all the posts, with a note of how many each index took."""
        return public_account(next(iter(self.by_wiki.values())).account)

    def to_polars(self, explain: bool = False) -> pl.DataFrame:
        """Return the rows of `Timeline.to_polars` for every wiki.

        >>> timelines.to_polars().select("wiki", "title").row(0)
        ('en', 'Flood')
        """
        return wikis.joined(self.by_wiki, lambda own: Timeline(own).to_polars(explain))

    def to_pandas(self, explain: bool = False) -> pd.DataFrame:
        """Return the rows of `to_polars` as a pandas table.

        >>> timelines.to_pandas().title[0]
        'Flood'
        """
        return to_pandas(self.to_polars(explain))

    def windows(self) -> pd.DataFrame:
        """Return a row for each window, group and wiki, also where no title was found.

        >>> timelines.windows().posts.tolist()
        [1, 1]
        """
        return to_pandas(wikis.joined(self.by_wiki, lambda own: own.windows))

    def unknown_names(self) -> pd.DataFrame:
        """Return the rows of `Timeline.unknown_names` for every wiki.

        >>> lacking = timelines.unknown_names()[["wiki", "name", "share"]]
        """
        return to_pandas(wikis.joined(self.by_wiki, RankedTimeline.unknown_names))

    def shares(self, titles: Titles) -> pd.DataFrame:
        """Return the rows of `Timeline.shares` for each wiki that has a title.

        >>> timelines.shares(["Flood", "Bicicleta"]).share.tolist()
        [1.0, 1.0]
        """
        return to_pandas(wikis.joined_for(self.by_wiki, titles, RankedTimeline.shares))

    def scores(self, titles: Titles) -> pd.DataFrame:
        """Return the rows of `Timeline.scores` for each wiki that has a title.

        >>> timelines.scores("Flood").wiki.tolist()
        ['en']
        """
        return to_pandas(wikis.joined_for(self.by_wiki, titles, RankedTimeline.scores))

    def assignments(self, titles: Titles | None = None) -> pd.DataFrame:
        """Return the rows of `Timeline.assignments` for every wiki, or for each that has a title.

        >>> timelines.assignments("Bicicleta").row.tolist()
        [1]
        """
        if titles is None:
            return to_pandas(wikis.joined(self.by_wiki, RankedTimeline.assignments))
        return to_pandas(wikis.joined_for(self.by_wiki, titles, RankedTimeline.assignments))
