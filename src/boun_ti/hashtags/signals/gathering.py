"""The page views and edits of each burst's candidates, from files or online."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain, pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from boun_ti.files import list_files
from boun_ti.hashtags.bursts.bins import Bins
from boun_ti.hashtags.bursts.trending import Burst, Trends
from boun_ti.hashtags.options import HashtagOptions
from boun_ti.hashtags.signals.attention import FEWEST_BINS
from boun_ti.hashtags.signals.context import Words, added_words
from boun_ti.index.reader import StoredIndex
from boun_ti.progress import progress
from boun_ti.wikipedia.history.revisions import Change, Span, read_changes
from boun_ti.wikipedia.pageviews.files import read_pageviews
from boun_ti.wikipedia.pageviews.recordings import DAY, PageViews, Recording
from boun_ti.writing import cache_folder

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

MARGIN = 7  # bins on each side of a burst, which show that attention rose and fell
MOST_BINS = 10_000


@dataclass(frozen=True, eq=False)
class Signals:
    """A burst's posts between each two `edges`, and its entities' views and added words. NaN stands for unknown."""

    edges: Integers = field(default_factory=lambda: np.zeros(1, np.int64))
    posts: Floats = field(default_factory=lambda: np.zeros(0))
    views: dict[int, Floats] = field(default_factory=dict)
    edits: dict[int, Words] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class _Wanted:
    period: Span
    edges: Integers  # of the bins of the period and its margins
    titles: dict[int, list[str]]  # for each entity, its own and then its redirects

    @property
    def surroundings(self) -> Span:
        return int(self.edges[0]), int(self.edges[-1])


def gather_signals(index: StoredIndex, trends: Trends, entities: Sequence[Integers]) -> list[Signals]:
    """Return the signals of each burst, given its entities. Each file is read once for all bursts."""
    options, bins = trends.options, trends.bins
    if bins is None:
        return [Signals() for _ in entities]
    wanted = [_plan(index, burst, bins, some) for burst, some in zip(trends.bursts, entities, strict=True)]
    views, changes = PageViews(), {}
    if options.pageviews:
        spans = _spans_by_title(wanted, [one.surroundings for one in wanted])
        views = read_pageviews(options.pageview_paths, index.site, spans, options.threads)
    if options.edits:
        changes = read_changes(list_files(options.edit_paths), _spans_by_title(wanted, [one.period for one in wanted]))
    fetched = _fetch(index, wanted, options, changes) if options.online else [[] for _ in wanted]
    return [
        _signals_of(index, burst, bins, one, PageViews([*views.recordings, *more]).during(*one.surroundings), changes)
        for burst, one, more in zip(trends.bursts, wanted, fetched, strict=True)
    ]


def _plan(index: StoredIndex, burst: Burst, bins: Bins, entities: Integers) -> _Wanted:
    first, last = bins.first, bins.last
    if burst.period:
        first, last = burst.period.first, burst.period.last
    elif burst.series:
        first, last = np.clip(burst.series.bins[[0, -1]], first, last).tolist()
    # The hashtag's counts are unknown outside the archive.
    lowest, highest = max(first - MARGIN, min(bins.first, first)), min(last + MARGIN, max(bins.last, last))
    numbers = np.arange(lowest, highest + 2, (highest - lowest) // MOST_BINS + 1)
    start, end = bins.edges(np.array([first, last + 1])).tolist()
    return _Wanted((start, end), bins.edges(numbers), _titles_of(index, entities) if len(entities) else {})


def _titles_of(index: StoredIndex, entities: Integers) -> dict[int, list[str]]:
    offsets, redirects = index.redirects(entities)
    return {
        entity: [index.titles[entity], *redirects.slice(start, end).tolist()]
        for entity, (start, end) in zip(entities.tolist(), pairwise(offsets.tolist()), strict=True)
    }


def _spans_by_title(wanted: list[_Wanted], spans: list[Span]) -> dict[str, list[Span]]:
    by_title = defaultdict(list)
    for one, span in zip(wanted, spans, strict=True):
        for title in chain.from_iterable(one.titles.values()):
            by_title[title].append(span)
    return by_title


def _signals_of(
    index: StoredIndex,
    burst: Burst,
    bins: Bins,
    wanted: _Wanted,
    views: PageViews,
    changes: dict[tuple[str, Span], Change],
) -> Signals:
    edges, step = wanted.edges, views.resolution
    is_coarser = bool(views.recordings) and step > bins.length
    if is_coarser:
        edges = np.arange(edges[0] // step * step, edges[-1] + step, step)
    posts = np.zeros(len(edges) - 1)
    if burst.series:
        middles = bins.edges(burst.series.bins) + bins.length // 2
        posts += np.histogram(middles, edges, weights=burst.series.counts)[0]
    if not is_coarser:
        posts[bins.in_gap(edges[:-1])] = np.nan
    signals = Signals(edges, posts)
    if not wanted.titles:
        return signals
    by_title = views.series([title for titles in wanted.titles.values() for title in titles], edges)
    for entity, titles in wanted.titles.items():
        rows, by_title = by_title[: len(titles)], by_title[len(titles) :]
        if not np.isnan(rows).all():
            # Where the title that draws most views is unknown, the others are no measure of the entity.
            main = rows[np.argmax(np.nansum(rows, axis=1) + ~np.isnan(rows).all(axis=1))]
            signals.views[entity] = np.where(np.isnan(main), np.nan, np.nansum(rows, axis=0))
        edited = [changes[title, wanted.period] for title in titles if (title, wanted.period) in changes]
        if edited and (added := added_words(index, edited)).total:
            signals.edits[entity] = added
    return signals


def _fetch(
    index: StoredIndex, wanted: list[_Wanted], options: HashtagOptions, changes: dict[tuple[str, Span], Change]
) -> list[list[Recording]]:
    """Ask online for the kinds of signal that no file was given for. Edits are added to `changes`."""
    from boun_ti.wikipedia.apis import SECONDS_A_CALL, Wikimedia
    from boun_ti.wikipedia.client import Client
    from boun_ti.wikipedia.history.online import fetch_change
    from boun_ti.wikipedia.pageviews.online import fetch_views

    cache = Path(options.cache).expanduser() if options.cache else cache_folder("replies")
    fetched: list[list[Recording]] = []
    with Client() as client, progress("Asking Wikimedia", sum(len(one.titles) for one in wanted), " pages") as bar:
        wikimedia = Wikimedia(client, index.site, cache, 0 if options.mirror else SECONDS_A_CALL, options.mirror)
        for one in wanted:
            fetched.append([])
            start, end = one.surroundings
            spans_days = (end - 1) // DAY - start // DAY + 1 >= FEWEST_BINS  # or daily views could give no T
            for titles in one.titles.values():
                if spans_days and not options.pageviews:
                    fetched[-1] += filter(None, (fetch_views(wikimedia, title, one.surroundings) for title in titles))
                if not options.edits and (change := fetch_change(wikimedia, titles[0], one.period)):
                    changes[titles[0], one.period] = change
                bar.update()
    return fetched
