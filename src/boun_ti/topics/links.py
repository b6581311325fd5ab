"""The tables that come straight from links: every link, and the names that have no article."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl

from boun_ti.columns.ragged import places_in_runs, renumbered, row_of_each, run_starts
from boun_ti.columns.tables import chosen, stacked
from boun_ti.corpus.postsets import in_batches
from boun_ti.corpus.windowed import WindowedPosts
from boun_ti.errors import InputError
from boun_ti.index.reader import StoredIndex
from boun_ti.linking.links import Links
from boun_ti.linking.table import link_columns, locate
from boun_ti.linking.tally import Tally, counts_of
from boun_ti.posts.account import Account
from boun_ti.threads import threads_for
from boun_ti.topics.articles import article_fields
from boun_ti.topics.options import LinkOptions
from boun_ti.topics.themes.titles import corrected_links
from boun_ti.topics.windows import read_windows

# A name with no article is listed if this many of a window's voices, and this share of them, use it.
FEWEST_VOICES, LEAST_SHARE = 2, 0.005
SPELLINGS_READ = 25


def link_posts(index: StoredIndex, source: Any, options: LinkOptions) -> tuple[Iterator[pl.DataFrame], Account]:
    check_unwindowed(options)
    posts = read_windows(index, source, options)
    return link_rows(corrected_links(index, posts.corpus, options), posts_used(posts)), posts.corpus.account


def check_unwindowed(options: LinkOptions) -> None:
    for name in ("window", "step", "by"):
        if getattr(options, name) is not None:
            raise InputError(f"--{name} does not apply to links.")


def posts_used(posts: WindowedPosts) -> np.ndarray:
    return np.sort(np.concatenate([np.empty(0, np.int64), *posts]))


def link_rows(links: Links, posts: np.ndarray) -> Iterator[pl.DataFrame]:
    """Yield rows of (row, start, end, mention, title, url, confidence, kind), a bounded number at a time."""
    for rows in link_columns(links, posts):
        starts, ends, mentions = locate(links, rows)
        spots, doubts = rows["place"] << 32 | starts, -rows["confidence"]
        # A hashtag may name one target twice.
        order = np.lexsort((doubts, rows["target"], spots))
        order = order[run_starts(spots[order], rows["target"][order])]
        order = order[np.lexsort((doubts[order], spots[order]))]
        spans = {"row": links.corpus.rows[rows["post"]], "start": starts, "end": ends}
        title, url, kind = _describe_targets(links.index, rows["target"][order])
        mention, confidence = mentions.take(order).to_series(), pl.Series("confidence", rows["confidence"][order])
        places = [pl.Series(name, values[order]) for name, values in spans.items()]
        yield pl.DataFrame([*places, mention.alias("mention"), title, url, confidence, kind])


def _describe_targets(index: StoredIndex, targets: np.ndarray) -> list[pl.Series]:
    """Return title, url and kind. The names that have no article are numbered after the articles."""
    distinct, numbers = renumbered(np.minimum(targets, len(index)), len(index) + 1)
    articles = distinct[distinct < len(index)]
    fields = article_fields(index, articles)
    kinds = np.where(index.names.article_facts(articles)["proper"] >= 0.5, "name", "concept").tolist()
    columns = {"title": [*fields["title"], None], "url": [*fields["url"], None], "kind": [*kinds, "name"]}
    places = pl.Series(numbers)
    return [pl.Series(name, values, pl.String)[places] for name, values in columns.items()]


def unknown_names(links: Links, posts: WindowedPosts, top: int, threads: int | None) -> pl.DataFrame:
    """Return rows of (set, name, supporting) for each window's commonest names that have no article."""
    rows: list[tuple[int, int, int]] = []
    done = 0
    for batch in in_batches(posts.corpus, posts):
        tally = Tally(links, batch, threads_for(len(batch.posts), threads))
        counted = tally.voices_by_target
        least = np.maximum(FEWEST_VOICES, LEAST_SHARE * tally.voices)[row_of_each(counted.offsets)]
        counted = counted.where((counted.terms >= len(links.index)) & (counted.weights >= least))
        sets = row_of_each(counted.offsets)
        kept = np.lexsort((counted.terms, -counted.weights, sets))[places_in_runs(sets) < top]
        sets, targets = sets[kept], counted.terms[kept].astype(np.int64)
        supporting = counts_of(tally.posts_by_target, sets, targets, tally.threads)
        rows += zip((sets + done).tolist(), targets.tolist(), supporting.tolist(), strict=True)
        done += len(batch)
    names = _spellings(links, [target for _, target, _ in rows]) if rows else {}
    named = [(own, names[target], count) for own, target, count in rows]
    named.sort(key=lambda row: (row[0], -row[2], row[1]))
    return pl.DataFrame(named, {"set": pl.Int64, "name": pl.String, "supporting": pl.Int64}, orient="row")


def _spellings(links: Links, targets: list[int]) -> dict[int, str]:
    """Return the commonest way in which some of the posts write each name."""
    _, posts = np.unique(links.wordings, return_index=True)
    parts = link_columns(links, posts[links.wordings[posts] >= 0])
    uses = stacked([chosen(part, np.isin(part["target"], targets)) for part in parts])
    order = uses["target"].argsort(kind="stable")
    read = chosen(uses, order[places_in_runs(uses["target"][order]) < SPELLINGS_READ])
    counts = Counter(zip(read["target"].tolist(), locate(links, read)[2].tolist(), strict=True))
    return dict(sorted(counts, key=lambda pair: (-counts[pair], pair[1]), reverse=True))
