"""The public face of an index."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from threading import Event
from typing import TYPE_CHECKING, Any, TypeVar, Unpack, overload

import polars as pl

from boun_ti.api.arguments import Posts
from boun_ti.api.calls import public, takes
from boun_ti.api.frames import to_pandas
from boun_ti.api.keywords import (
    FollowKeywords,
    FollowStoriesKeywords,
    HashtagsKeywords,
    LinksKeywords,
    StoriesKeywords,
    TimelineKeywords,
    TopicsKeywords,
)
from boun_ti.api.timeline import Timeline
from boun_ti.corpus.loading import read_corpus
from boun_ti.files import PathLike
from boun_ti.forking import not_after_fork
from boun_ti.hashtags.options import HashtagOptions
from boun_ti.index.reader import StoredIndex, open_stored
from boun_ti.posts.account import Account
from boun_ti.posts.options import Duration
from boun_ti.stories.options import StoryOptions
from boun_ti.topics.links import link_posts
from boun_ti.topics.options import LinkOptions, Method, TopicOptions
from boun_ti.topics.timeline import rank_timeline
from boun_ti.topics.topic import Topic, rank_texts

if TYPE_CHECKING:
    import pandas as pd

    from boun_ti.api.hashtags import Hashtags
    from boun_ti.api.indexes import Indexes
    from boun_ti.api.stories import Stories

Result = TypeVar("Result")
Opened = TypeVar("Opened", bound="PathLike | Index")  # since a list[str] is no list[PathLike | Index]


class Topics(list[Topic]):
    """A list that a notebook shows as a table."""

    def _repr_html_(self) -> str:
        from boun_ti.views.notebook import topics_html

        return topics_html(self)


@not_after_fork
@public
class Index:
    """A memory-mapped index. Get one from `open_index` or `build_index`. It can be pickled, and used from many threads.

    Examples run in the folder that `boun-ti demo --out` makes, whose posts and articles are made up, after these lines:

    >>> import boun_ti
    >>> index = boun_ti.open_index("wiki")
    >>> timeline = index.timeline("posts.csv", window="5m")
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
        """The code of the articles' language, such as en."""
        return self.stored.language.code

    def info(self) -> dict[str, Any]:
        """Return what `boun-ti info` prints. For a wiki with links, that includes how well they are found again.

        >>> index.info()["articles"]
        18
        """
        from boun_ti.linking.self_measure import describe_index

        return describe_index(self.stored)

    @takes(TopicOptions)
    def topics(
        self, posts: Posts, top: int = 10, method: Method | None = None, **options: Unpack[TopicsKeywords]
    ) -> list[Topic]:
        """Rank articles for all the posts together, and return them best first.

        >>> index.topics(["The flood came up to our door", "When do we get a flood barrier?"])[0].title
        'Flood'
        """
        return Topics(rank_texts(self.stored, posts, TopicOptions(top=top, method=method, **options)))

    @takes(TopicOptions)
    def timeline(self, posts: Posts, window: Duration | None = None, **options: Unpack[TimelineKeywords]) -> Timeline:
        """Rank articles for each window of the posts.

        >>> index.timeline("posts.csv", window="10m", since="2026-03-10T19:10", top=3)
        <Timeline of 16 posts in 1 window>
        """
        return Timeline(rank_timeline(self.stored, posts, TopicOptions(window=window, **options)))

    @takes(TopicOptions)
    def follow(
        self,
        posts: Posts,
        window: Duration,
        *,
        state: PathLike | None = None,
        finish: bool = False,
        stop: Event | None = None,
        **options: Unpack[FollowKeywords],
    ) -> Iterator[Timeline]:
        """Yield a timeline of each window of a stream, as it closes, until the input ends or `stop` is set.

        With a `state` file, a later call goes on after the last window that the caller came back from.
        Ctrl-C during a wait yields the open windows, and is then raised.

        >>> [int(closed.windows().posts[0]) for closed in index.follow("posts.csv", "10m", finish=True)]
        [16, 16]
        """
        from boun_ti.topics.stream import follow_topics

        follow = partial(follow_topics, self.stored, posts, TopicOptions(window=window, **options))
        return _followed(follow, Timeline, state, finish, stop)

    @takes(LinkOptions)
    def links(self, posts: Posts, **options: Unpack[LinksKeywords]) -> pd.DataFrame:
        """Return a row for each name and concept in each post, with the article that it stands for.

        >>> index.links(["The flood came up to our door"])[["row", "start", "end", "mention", "title"]]
           row  start  end mention  title
        0    0      4    9   flood  Flood
        """
        return to_pandas(pl.concat(self.link_tables(posts, **options)[0]))

    @takes(LinkOptions)
    def link_tables(self, posts: Posts, **options: Unpack[LinksKeywords]) -> tuple[Iterator[pl.DataFrame], Account]:
        """Give the rows of `links` as polars tables of a bounded size, and the account of the posts.

        >>> tables, account = index.link_tables("posts.csv")
        >>> "Flood" in next(tables)["title"], account.used
        (True, 32)
        """
        return link_posts(self.stored, posts, LinkOptions(**options))

    @takes(StoryOptions)
    def stories(self, posts: Posts, **options: Unpack[StoriesKeywords]) -> Stories:
        """Group the posts by the happening that they report.

        >>> ["Flood"] in index.stories("posts.csv", top=1).to_pandas().titles.tolist()
        True
        """
        from boun_ti.api.stories import Stories
        from boun_ti.stories.finding import read_stories

        return Stories(read_stories(self.stored, posts, StoryOptions(**options)))

    @takes(StoryOptions)
    def follow_stories(
        self,
        posts: Posts,
        window: Duration = "1m",
        *,
        state: PathLike | None = None,
        finish: bool = False,
        stop: Event | None = None,
        **options: Unpack[FollowStoriesKeywords],
    ) -> Iterator[pd.DataFrame]:
        """Yield the stories of a stream that start or grow, as each window closes. It stops and goes on as `follow`.

        >>> next(index.follow_stories("posts.csv", "5m", finish=True)).event[0]
        'start'
        """
        from boun_ti.stories.stream import follow_stories

        follow = partial(follow_stories, self.stored, posts, StoryOptions(window=window, **options))
        return _followed(follow, to_pandas, state, finish, stop)

    @takes(HashtagOptions)
    def hashtags(
        self, posts: Posts, tag: str | Iterable[str] | None = (), **options: Unpack[HashtagsKeywords]
    ) -> Hashtags:
        """Tell what each burst of the named hashtags, or of all that trend, stood for.

        >>> index.hashtags("posts.csv", tag="bikelanes").to_pandas().title[0]
        'Cycle lane'
        """
        from boun_ti.api.hashtags import Hashtags
        from boun_ti.hashtags.annotate import annotate_hashtags

        asked = HashtagOptions(tag=tag, **options)
        if asked.online and not asked.mirror:
            from boun_ti.wikipedia.apis import check_may_ask

            check_may_ask(self.stored.site)
        corpus = read_corpus(posts, asked, self.stored.language, asked.threads)
        return Hashtags(annotate_hashtags(self.stored, corpus, asked))

    def search(self, text: str, top: int = 10) -> pd.DataFrame:
        """Find the `top` articles for a `text`: by title, by another of their names, or by their words.

        >>> index.search("public library").title[0]
        'Public library'
        """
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
def open_index(path: list[PathLike | Index] | tuple[PathLike | Index, ...]) -> Indexes: ...
@overload
def open_index(path: list[Opened]) -> Indexes: ...
@public
def open_index(path: PathLike | Sequence[PathLike | Index] | None = None) -> Index | Indexes:
    """Open the index in the folder `path`, or else the default one.

    A list of folders, or of open indexes, gives `Indexes`, where each post goes to the index of its language.

    >>> boun_ti.open_index("wiki").language
    'en'
    """
    if isinstance(path, Sequence) and not isinstance(path, str):
        from boun_ti.api.indexes import Indexes

        return Indexes(one.stored if isinstance(one, Index) else open_stored(one) for one in path)
    return Index(open_stored(path))
