"""Which options each public call shows, for editors and type checkers, which cannot derive that from a dataclass.

Defaults and explanations are in the dataclasses. `tests/api/test_interface.py` holds the names and types to theirs.
"""

from collections.abc import Iterable
from typing import TypedDict

from boun_ti.files import PathLike
from boun_ti.hashtags.options import HashtagMethod, Paths, Rule
from boun_ti.posts.options import Duration, Moment, Reposts
from boun_ti.topics.options import Method
from boun_ti.views.options import PlotValue


class ReadKeywords(TypedDict, total=False):
    text_column: str | None
    time_column: str | None
    time_format: str | None
    timezone: str | None
    encoding: str | None
    since: Moment | None
    until: Moment | None
    match: str | None
    language: str | None
    reposts: Reposts
    private: bool


class _Threads(TypedDict, total=False):
    threads: int | None


class _Scheduler(TypedDict, total=False):
    scheduler: str | None


class _Codebook(TypedDict, total=False):
    codebook: PathLike | None


class _OneWiki(_Codebook, total=False):
    background: PathLike | None


class _Listing(TypedDict, total=False):
    top: int


class _Exclusion(TypedDict, total=False):
    exclude: str | Iterable[str] | None


class _Windows(TypedDict, total=False):
    step: Duration | None
    by: str | None


class _Stream(TypedDict, total=False):
    grace: Duration | None


class _Binned(TypedDict, total=False):
    window: Duration | None


class _Embeddings(TypedDict, total=False):
    embeddings: PathLike | None


class SeveralLinksKeywords(_Threads, ReadKeywords): ...


class SeveralTopicsKeywords(_Exclusion, SeveralLinksKeywords, total=False):
    mu: int
    standing: bool


class SeveralTimelineKeywords(_Listing, _Windows, SeveralTopicsKeywords, total=False):
    method: Method | None


class LinksKeywords(_OneWiki, _Scheduler, SeveralLinksKeywords): ...


class TopicsKeywords(_OneWiki, _Scheduler, SeveralTopicsKeywords): ...


class TimelineKeywords(_OneWiki, _Scheduler, SeveralTimelineKeywords): ...


class FollowKeywords(_Stream, _OneWiki, SeveralTimelineKeywords): ...


class _Grouping(_Listing, _Embeddings, _Exclusion, _OneWiki, SeveralLinksKeywords, total=False):
    min_posts: int


class StoriesKeywords(_Binned, _Windows, _Grouping): ...


class FollowStoriesKeywords(_Stream, _Grouping): ...


class _Bursts(_Binned, SeveralLinksKeywords, total=False):
    rule: Rule
    min_posts: int
    limit: int | None


class TrendingKeywords(_Bursts, total=False):
    tag: str | Iterable[str] | None


class HashtagsKeywords(_Listing, _Codebook, _Bursts, total=False):
    method: HashtagMethod | None
    pageviews: Paths
    edits: Paths
    online: bool
    mirror: str | None
    cache: PathLike | None


class BuildKeywords(_Scheduler, _Threads, total=False):
    overwrite: bool
    wordnet: bool
    language: str | None
    wiki: str | None
    date: str | None
    mirror: str | None


class PlotKeywords(TypedDict, total=False):
    value: PlotValue
    title: str | None


class HeatmapKeywords(PlotKeywords, total=False):
    topics: int


class ReportKeywords(_Embeddings, total=False):
    title: str | None
    texts: bool
    names: bool
    stories: bool
