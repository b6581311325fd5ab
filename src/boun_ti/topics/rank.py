"""Ranking any sets of a corpus's posts, by the method that the options name. Each stage passes a table on."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import polars as pl

from boun_ti.columns.ragged import places_in_runs, row_of_each
from boun_ti.columns.tables import Columns, chosen, columns_of, stacked
from boun_ti.corpus.corpus import Corpus, PostNumbers
from boun_ti.corpus.postsets import PostSets, in_batches
from boun_ti.index.reader import StoredIndex
from boun_ti.linking.links import Links
from boun_ti.linking.tally import Tally
from boun_ti.progress import progress
from boun_ti.threads import threads_for
from boun_ti.topics.cells import place_in
from boun_ti.topics.cosine.search import rank_by_cosine
from boun_ti.topics.cosine.usage import LEAST_SHARE, Usage
from boun_ti.topics.cosine.weights import weigh_terms
from boun_ti.topics.exclusion import Exclusion
from boun_ti.topics.flags.clarity import clear_by_links, clear_by_terms
from boun_ti.topics.flags.standing import LINK_WEIGHT, Baseline
from boun_ti.topics.options import TopicOptions
from boun_ti.topics.ranking.listing import list_subjects
from boun_ti.topics.themes.titles import blocked_articles

SCHEMA = pl.Schema(
    {
        "set": pl.Int64,
        "article": pl.UInt32,
        "score": pl.Float32,
        "confidence": pl.Float32,
        "supporting": pl.Int64,
        "clear": pl.Boolean,
        "standing": pl.Boolean,
    }
)
# Sets are ranked at least this deep, so that --top decides neither what is clear nor what stands.
DEPTH = 10


@dataclass(frozen=True, eq=False)
class Ranked:
    """One batch's rows, and what `Baseline` needs of it. The terms of the default ranking are its linked articles."""

    rows: Columns
    shares: Callable[[], Columns]  # set, term, share
    leading: Columns  # set, article, term, posts, size, weight


def rank_sets(
    index: StoredIndex,
    corpus: Corpus,
    sets: Iterable[PostNumbers],
    options: TopicOptions,
    links: Callable[[], Links],
    count: int | None = None,
    baseline: Baseline | None = None,
) -> Columns:
    """Return rows of SCHEMA, by set and then in order of rank.

    The paper's methods link nothing, so they lack confidence and support. `count` is the number of sets, for
    progress. Nothing stands unless the sets are windows, which join a `baseline`.
    """
    is_default, top = options.method_name == "default", min(options.top, len(index))
    blocked = blocked_articles(index, options.book)
    depth = max(top, DEPTH) + len(blocked)
    rank = _by_links(links(), options, blocked) if is_default else _by_cosine(index, corpus, options, depth, blocked)
    parts, leading, done = [], [], 0
    with progress("Ranking", count, " windows") as bar:
        for batch in in_batches(corpus, sets):
            ranked = rank(batch)
            parts.append(_after(done, ranked.rows))
            if baseline is not None:
                baseline.add(_first(DEPTH, parts[-1]), _after(done, ranked.shares()))
                leading.append(_after(done, ranked.leading))
            done += len(batch)
            bar.update(len(batch))
    if not parts:
        return columns_of(SCHEMA.to_frame())
    rows = stacked(parts)
    rows["standing"] = np.zeros(len(rows["set"]), np.bool_)
    return _first(top, rows if baseline is None else baseline.arrange(rows, stacked(leading), reorder=is_default))


def ranked_frame(rows: Columns) -> pl.DataFrame:
    """Return what `rank_sets` gave as a table of SCHEMA, with nulls for the columns that it lacks."""
    nulls = [None] * len(rows["set"])
    return pl.DataFrame(
        [pl.Series(name, rows[name]) if name in rows else pl.Series(name, nulls, SCHEMA[name]) for name in SCHEMA]
    )


def _after(sets: int, rows: Columns) -> Columns:
    return rows | {"set": rows["set"] + sets}


def _first(most: int, rows: Columns) -> Columns:
    return rows if len(rows["set"]) <= most else chosen(rows, places_in_runs(rows["set"]) < most)


def _by_links(links: Links, options: TopicOptions, blocked: list[int]) -> Callable[[PostSets], Ranked]:
    exclusion = Exclusion(options.keywords, links.index.language)

    def rank(batch: PostSets) -> Ranked:
        tally = Tally(links, batch, threads_for(len(batch.posts), options.threads))
        rows = list_subjects(tally, exclusion, links.model)
        rows = clear_by_links(chosen(rows, ~np.isin(rows["article"], blocked)) if blocked else rows, tally)

        def shares() -> Columns:
            counted = tally.voices_by_target
            sets = row_of_each(counted.offsets)
            every: Columns = {"set": sets, "term": counted.terms, "share": counted.weights / tally.voices[sets]}
            return chosen(every, (every["share"] >= LEAST_SHARE) & (counted.terms < len(links.index)))

        weights = np.full(len(rows["set"]), LINK_WEIGHT)
        return Ranked(rows, shares, rows | {"term": rows["article"], "posts": rows["voices"], "weight": weights})

    return rank


def _by_cosine(
    index: StoredIndex, corpus: Corpus, options: TopicOptions, top: int, blocked: list[int]
) -> Callable[[PostSets], Ranked]:
    weights = weigh_terms(index, corpus.vocabulary, options)

    def rank(batch: PostSets) -> Ranked:
        rows = rank_by_cosine(index, batch.counts, weights, options, top).cast({"article": pl.UInt32})
        rows = rows.filter(~pl.col("article").is_in(blocked))
        usage = Usage.of(batch.counts, weights, np.diff(batch.offsets))
        leading = usage.leading_terms(index, rows.filter(place_in("set") < DEPTH), options.threads)
        rows = clear_by_terms(rows, leading, usage)
        return Ranked(columns_of(rows), lambda: columns_of(usage.shares()), columns_of(leading))

    return rank
