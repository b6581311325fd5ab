"""Ranking any sets of a corpus's posts, by the method that the options name. Each stage passes a table on."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import polars as pl

from boun_ti.corpus.corpus import Corpus, PostNumbers
from boun_ti.corpus.postsets import PostSets, in_batches
from boun_ti.index.reader import StoredIndex
from boun_ti.linking.links import Links
from boun_ti.linking.tally import Tally
from boun_ti.progress import progress
from boun_ti.text.ragged import row_of_each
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
    }
)
# Sets are ranked at least this deep, so that --top decides neither what is clear nor what stands.
DEPTH = 10


@dataclass(frozen=True, eq=False)
class Ranked:
    """One batch's rows, and what `Baseline` needs of it. The terms of the default ranking are its linked articles."""

    rows: pl.DataFrame
    shares: Callable[[], pl.DataFrame]  # set, term, share
    leading: pl.DataFrame  # set, article, term, posts, size, weight


def rank_sets(
    index: StoredIndex,
    corpus: Corpus,
    sets: Iterable[PostNumbers],
    options: TopicOptions,
    links: Callable[[], Links],
    count: int | None = None,
    baseline: Baseline | None = None,
) -> pl.DataFrame:
    """Return rows of SCHEMA with `standing`, by set and then in order of rank.

    The paper's methods link nothing, so their confidence and support are null. `count` is the number of sets, for
    progress. Nothing stands unless the sets are windows, which join a `baseline`.
    """
    is_default, top = options.method_name == "default", min(options.top, len(index))
    blocked = blocked_articles(index, options.book)
    depth = max(top, DEPTH) + len(blocked)
    rank = _by_links(links(), options, blocked) if is_default else _by_cosine(index, corpus, options, depth, blocked)
    rows, leading, done = [SCHEMA.to_frame()], [], 0
    with progress("Ranking", count, " windows") as bar:
        for batch in in_batches(corpus, sets):
            ranked, renumbered = rank(batch), pl.col("set") + done
            rows.append(ranked.rows.select(SCHEMA.names()).cast(SCHEMA).with_columns(renumbered))
            if baseline is not None:
                baseline.add(rows[-1].filter(place_in("set") < DEPTH), ranked.shares().with_columns(renumbered))
                leading.append(ranked.leading.with_columns(renumbered))
            done += len(batch)
            bar.update(len(batch))
    if baseline is None or not leading:
        return pl.concat(rows).filter(place_in("set") < top).with_columns(standing=False)
    return baseline.arrange(pl.concat(rows), pl.concat(leading), top, reorder=is_default)


def _by_links(links: Links, options: TopicOptions, blocked: list[int]) -> Callable[[PostSets], Ranked]:
    exclusion = Exclusion(options.keywords, links.index.language)

    def rank(batch: PostSets) -> Ranked:
        tally = Tally(links, batch, options.threads)
        rows = clear_by_links(
            list_subjects(tally, exclusion, links.model).filter(~pl.col("article").is_in(blocked)), tally
        )

        def shares() -> pl.DataFrame:
            counted = tally.voices_by_target
            sets = row_of_each(counted.offsets)
            every = pl.DataFrame({"set": sets, "term": counted.terms, "share": counted.weights / tally.voices[sets]})
            return every.filter(pl.col("share") >= LEAST_SHARE, pl.col("term") < len(links.index))

        leading = rows.select("set", "article", term="article", posts="voices", size="size", weight=LINK_WEIGHT)
        return Ranked(rows, shares, leading)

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
        rows = clear_by_terms(rows, leading, usage).with_columns(confidence=None, supporting=None)
        return Ranked(rows, usage.shares, leading)

    return rank
