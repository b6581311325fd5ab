"""Posts in several languages, each put to the index of its own. No post, count or score passes between wikis."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import compress
from typing import Any

import numpy as np
import polars as pl
import polars.selectors as cs

from boun_ti.corpus.routing import read_corpora
from boun_ti.corpus.windowed import WindowedPosts
from boun_ti.errors import InputError
from boun_ti.index.reader import StoredIndex
from boun_ti.linking.table import POSTS_A_STEP
from boun_ti.posts.account import Account
from boun_ti.topics.articles import as_titles, find_articles
from boun_ti.topics.links import check_unwindowed, link_rows, posts_used
from boun_ti.topics.options import LinkOptions, TopicOptions
from boun_ti.topics.themes.titles import corrected_links
from boun_ti.topics.timeline import RankedTimeline
from boun_ti.topics.windows import windows_of

Wikis = Mapping[str, StoredIndex]
Timelines = Mapping[str, RankedTimeline]

_KEYS = ("window_start", "window_end", "group")


def needs_one_index(what: str) -> InputError:
    return InputError(f"{what} takes one index. Run it for each, and choose its posts with --language.")


def by_name(indexes: Iterable[StoredIndex]) -> Wikis:
    """Name each index as its wiki is named, or else by its language."""
    wikis: dict[str, StoredIndex] = {}
    for index in indexes:
        for other in wikis.values():
            if other.language.code == index.language.code or other.wiki == index.wiki:
                alike = f"in {index.language.code}" if other.wiki != index.wiki else f"of {index.wiki}"
                raise InputError(f"{other.folder} and {index.folder} are both {alike}. Give one for each language.")
        wikis[index.wiki] = index
    if not wikis:
        raise InputError("the list of indexes is empty. Name at least one folder.")
    return wikis


def link_by_wiki(wikis: Wikis, source: Any, options: LinkOptions) -> tuple[Iterator[pl.DataFrame], Account]:
    """Give the rows of `link_rows` with their wiki, in the order of the input."""
    check_unwindowed(options)
    parts = _read(wikis, source, options)
    account = next(iter(parts.values())).corpus.account
    linked = {
        wiki: (corrected_links(wikis[wiki], posts.corpus, options), posts_used(posts)) for wiki, posts in parts.items()
    }

    def tables() -> Iterator[pl.DataFrame]:
        rows = {wiki: links.corpus.rows[posts] for wiki, (links, posts) in linked.items()}
        firsts = np.sort(np.concatenate(list(rows.values())))[POSTS_A_STEP::POSTS_A_STEP]
        steps = [np.split(posts, np.searchsorted(rows[wiki], firsts)) for wiki, (_, posts) in linked.items()]
        for step in zip(*steps, strict=True):
            found = (
                table.insert_column(1, pl.lit(wiki).alias("wiki"))
                for (wiki, (links, _)), posts in zip(linked.items(), step, strict=True)
                for table in link_rows(links, posts)
            )
            yield pl.concat(found).sort("row", maintain_order=True)

    return tables(), account


def rank_by_wiki(wikis: Wikis, source: Any, options: TopicOptions, lazily: bool = False) -> Timelines:
    parts = _read(wikis, source, options)
    return {wiki: RankedTimeline.of(wikis[wiki], posts, options, lazily=lazily) for wiki, posts in parts.items()}


def joined(timelines: Timelines, table: Callable[[RankedTimeline], pl.DataFrame]) -> pl.DataFrame:
    """Return every wiki's rows with its name, by window and group, and then in the order of the indexes."""
    tables = {wiki: table(timeline).drop("window", strict=False) for wiki, timeline in timelines.items()}
    model = max(tables.values(), key=len)
    keys = [key for key in _KEYS if key in model.columns]
    # A fixed offset is given as some zone that has it, which need not be the same in each table.
    zones = model.select(cs.datetime()).schema
    named = (
        rows.cast(zones).select(*keys, pl.lit(wiki).alias("wiki"), pl.exclude(keys)) for wiki, rows in tables.items()
    )
    return pl.concat(named, how="vertical_relaxed").sort(keys, maintain_order=True)


def joined_for(
    timelines: Timelines, given: str | Iterable[str], table: Callable[[RankedTimeline, list[str]], pl.DataFrame]
) -> pl.DataFrame:
    """Return `joined` rows, having asked each wiki for those of the titles that it has."""
    titles, indexes = as_titles(given), [timeline.index for timeline in timelines.values()]
    has = {index.wiki: index.find_titles(titles) >= 0 for index in indexes}
    find_articles(indexes[0], list(compress(titles, ~np.any(list(has.values()), axis=0))))
    asked = {wiki: timeline for wiki, timeline in timelines.items() if has[wiki].any()} or timelines
    return joined(asked, lambda timeline: table(timeline, list(compress(titles, has[timeline.index.wiki]))))


def _read(wikis: Wikis, source: Any, options: LinkOptions) -> dict[str, WindowedPosts]:
    for name in ("codebook", "background", "scheduler"):
        if getattr(options, name) is not None:
            raise needs_one_index(f"--{name}")
    corpora = read_corpora(source, options, [index.language for index in wikis.values()], options.threads)
    parts = {wiki: windows_of(corpus, options) for wiki, corpus in zip(wikis, corpora, strict=True)}
    counts = ", ".join(f"{wiki}: {len(posts.corpus):,}" for wiki, posts in parts.items())
    corpora[0].account.note(f"Posts by index: {counts}. The first also takes those in any other language.")
    return parts
