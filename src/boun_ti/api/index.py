"""The public face of an index."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from functools import partial
from threading import Event
from typing import TYPE_CHECKING, Any, TypeVar, overload

import polars as pl

from boun_ti.api.frames import to_pandas
from boun_ti.api.timeline import Timeline
from boun_ti.corpus.loading import read_corpus
from boun_ti.files import PathLike
from boun_ti.forking import not_after_fork
from boun_ti.index.reader import StoredIndex, open_stored
from boun_ti.posts.account import Account
from boun_ti.topics.links import link_posts
from boun_ti.topics.options import LinkOptions, TopicOptions
from boun_ti.topics.timeline import rank_timeline
from boun_ti.topics.topic import Topic, rank_texts

if TYPE_CHECKING:
    import pandas as pd

    from boun_ti.api.hashtags import Hashtags
    from boun_ti.api.indexes import Indexes
    from boun_ti.api.stories import Stories

Result = TypeVar("Result")


@not_after_fork
class Index:
    """A memory-mapped index. It can be pickled, and used from many threads.

    `posts` is a file or folder, a list of `Path`s, a pandas or polars table, or an iterable of texts or dicts.
    Options are those of the command, with underscores: window, step, by, since, match, exclude and so on.
    """

    def __init__(self, stored: StoredIndex) -> None:
        self.stored = stored

    def __len__(self) -> int:
        return len(self.stored)

    def __repr__(self) -> str:
        return f"<Index of {len(self):,} articles in {self.language}, fingerprint {self.fingerprint}>"

    @property
    def fingerprint(self) -> str:
        """Equal for indexes of equal content."""
        return self.stored.fingerprint

    @property
    def language(self) -> str:
        return self.stored.language.code

    def info(self) -> dict[str, Any]:
        """Return what `boun-ti info` prints. For a wiki with links, that includes how well they are found again."""
        from boun_ti.linking.self_measure import describe_index

        return describe_index(self.stored)

    def topics(self, posts: Any, top: int = 10, method: str | None = None, **options: Any) -> list[Topic]:
        """Rank articles for all the posts together."""
        return rank_texts(self.stored, posts, TopicOptions(top=top, method=method, **options))

    def timeline(self, posts: Any, window: Any = None, **options: Any) -> Timeline:
        """Rank articles for each window of the posts."""
        return Timeline(rank_timeline(self.stored, posts, TopicOptions(window=window, **options)))

    def follow(
        self,
        posts: Any,
        window: Any,
        *,
        state: PathLike | None = None,
        finish: bool = False,
        stop: Event | None = None,
        **options: Any,
    ) -> Iterator[Timeline]:
        """Yield a timeline of each window of a stream, as it closes, until the input ends or `stop` is set.

        With a `state` file, a later call goes on after the last window that the caller came back from.
        """
        from boun_ti.topics.stream import follow_topics

        follow = partial(follow_topics, self.stored, posts, TopicOptions(window=window, **options))
        return _followed(follow, Timeline, state, finish, stop)

    def links(self, posts: Any, **options: Any) -> pd.DataFrame:
        """Return a row for each name and concept in each post, with the article that it stands for."""
        return to_pandas(pl.concat(self.link_tables(posts, **options)[0]))

    def link_tables(self, posts: Any, **options: Any) -> tuple[Iterator[pl.DataFrame], Account]:
        """Give the rows of `links` a bounded number at a time, and the account of the posts."""
        return link_posts(self.stored, posts, LinkOptions(**options))

    def stories(self, posts: Any, **options: Any) -> Stories:
        """Group the posts by the happening that they report. Options also: top, min_posts, embeddings."""
        from boun_ti.api.stories import Stories
        from boun_ti.stories.finding import read_stories
        from boun_ti.stories.options import StoryOptions

        return Stories(read_stories(self.stored, posts, StoryOptions(**options)))

    def follow_stories(
        self,
        posts: Any,
        window: Any = "1m",
        *,
        state: PathLike | None = None,
        finish: bool = False,
        stop: Event | None = None,
        **options: Any,
    ) -> Iterator[pd.DataFrame]:
        """Yield the stories of a stream that start or grow, as each window closes. It stops and goes on as `follow`."""
        from boun_ti.stories.options import StoryOptions
        from boun_ti.stories.stream import follow_stories

        follow = partial(follow_stories, self.stored, posts, StoryOptions(window=window, **options))
        return _followed(follow, to_pandas, state, finish, stop)

    def hashtags(self, posts: Any, tag: str | Sequence[str] = (), **options: Any) -> Hashtags:
        """Tell what each burst of the named hashtags, or of all that trend, stood for."""
        from boun_ti.api.hashtags import Hashtags
        from boun_ti.hashtags.annotate import annotate_hashtags
        from boun_ti.hashtags.options import HashtagOptions

        asked = HashtagOptions(tag=tag, **options)
        if asked.online and not asked.mirror:
            from boun_ti.wikipedia.online import check_may_ask

            check_may_ask(self.stored.site)
        corpus = read_corpus(posts, asked, self.stored.language, asked.threads)
        return Hashtags(annotate_hashtags(self.stored, corpus, asked))

    def search(self, text: str, top: int = 10) -> pd.DataFrame:
        """Find articles by title, by another of their names, or by their text."""
        from boun_ti.topics.search import search_articles

        return to_pandas(search_articles(self.stored, text, top))


def _followed(
    follow: Callable[..., Generator[Any]],
    public: Callable[[Any], Result],
    state: PathLike | None,
    finish: bool,
    stop: Event | None,
) -> Iterator[Result]:
    from boun_ti.posts.follow.options import Following
    from boun_ti.posts.follow.state import open_state

    following = Following(finish=finish, stop=stop or Event())
    with open_state(state) as kept, closing(follow(kept, following)) as results:
        yield from map(public, results)


@overload
def open_index(path: PathLike | None = None) -> Index: ...
@overload
def open_index(path: list[Any] | tuple[Any, ...]) -> Indexes: ...
def open_index(path: Any = None) -> Index | Indexes:
    """Open the index in a folder, or else the default one. A list of folders gives each post that of its language."""
    if isinstance(path, list | tuple):
        from boun_ti.api.indexes import Indexes

        return Indexes(one.stored if isinstance(one, Index) else open_stored(one) for one in path)
    return Index(open_stored(path))
