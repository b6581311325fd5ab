"""Ranking any sets of a corpus's posts, by the method that the options name."""

from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np
import polars as pl

from boun_ti.corpus.corpus import Corpus, PostNumbers
from boun_ti.corpus.postsets import PostSets, in_batches
from boun_ti.corpus.sample import sample_posts
from boun_ti.index.reader import StoredIndex
from boun_ti.progress import progress
from boun_ti.topics.cells import place_in
from boun_ti.topics.cosine.search import rank_by_cosine
from boun_ti.topics.cosine.usage import Usage
from boun_ti.topics.cosine.weights import weigh_terms
from boun_ti.topics.flags.clarity import mark_clear
from boun_ti.topics.flags.standing import Baseline
from boun_ti.topics.options import TopicOptions
from boun_ti.topics.ranking.contest import BY_COSINE, SAMPLE, prepare_contest
from boun_ti.topics.ranking.model import FITTED

SCHEMA = pl.Schema({"set": pl.Int64, "article": pl.UInt32, "score": pl.Float32})
# Sets are ranked at least this deep, so that --top decides neither what is clear nor what stands.
DEPTH = 10
# Standing subjects can push one that has just come up this far down.
NEWS_DEPTH = 25
# Where posts turn on a word that the index lacks, a row with a lower name signal is a guess, and makes nothing clear.
WELL_NAMED = 0.55
# The text of this many candidates is in memory at once.
CANDIDATES_A_BATCH = 128 * BY_COSINE

Batches = Iterator[tuple[pl.DataFrame, Usage]]


def rank_sets(
    index: StoredIndex,
    corpus: Corpus,
    sets: Iterable[PostNumbers],
    options: TopicOptions,
    count: int | None = None,
    baseline: Baseline | None = None,
) -> pl.DataFrame:
    """Return rows of (set, article, score, clear, standing), by set and then in order of rank.

    `count` is the number of sets, for progress. Nothing stands unless the sets are windows, which join a `baseline`.
    """
    is_default = options.method_name == "default"
    searched = NEWS_DEPTH if is_default and baseline is not None else DEPTH
    top = min(options.top, len(index))
    depth = max(top, searched)
    batches = (_by_default if is_default else _by_cosine)(index, corpus, sets, options, depth)
    rows, leading, done = [pl.DataFrame(schema={**SCHEMA, "clear": pl.Boolean})], [], 0
    with progress("Ranking", count, " windows") as bar:
        for ranked, usage in batches:
            credible = ranked.filter(place_in("set") < DEPTH, ~pl.col("is_guess")).select(SCHEMA.names()).cast(SCHEMA)
            ranked, renumbered = ranked.select(SCHEMA.names()).cast(SCHEMA), pl.col("set") + done
            leaders = ranked.filter(place_in("set") < DEPTH)
            terms = usage.leading_terms(index, ranked.filter(place_in("set") < searched), options.threads)
            rows.append(
                mark_clear(
                    ranked, terms.join(credible, ["set", "article"], "semi", maintain_order="left"), usage
                ).with_columns(renumbered)
            )
            if baseline is not None:
                baseline.add(leaders.with_columns(renumbered), usage.shares().with_columns(renumbered))
                leading.append(terms.with_columns(renumbered))
            done += len(usage)
            bar.update(len(usage))
    if baseline is None or not leading:
        return pl.concat(rows).filter(place_in("set") < top).with_columns(standing=False)
    return baseline.arrange(pl.concat(rows), pl.concat(leading), top, reorder=is_default)


def _by_cosine(
    index: StoredIndex, corpus: Corpus, sets: Iterable[PostNumbers], options: TopicOptions, top: int
) -> Batches:
    weights = weigh_terms(index, corpus.vocabulary, options)
    for batch in in_batches(corpus, sets):
        ranked = rank_by_cosine(index, batch.counts, weights, options, top)
        yield ranked.with_columns(is_guess=False), Usage.of(batch.counts, weights, np.diff(batch.offsets))


def _by_default(
    index: StoredIndex, corpus: Corpus, sets: Iterable[PostNumbers], options: TopicOptions, top: int
) -> Batches:
    samples = (sample_posts(corpus, posts, SAMPLE) for posts in sets)
    while batch := list(islice(samples, max(CANDIDATES_A_BATCH // max(top, BY_COSINE), 1))):
        contest = prepare_contest(index, PostSets.of(corpus, batch), options, top)
        ranked = contest.choose(FITTED, top, options.threads)
        is_guess = pl.Series(contest.turns_on_unknown).gather(ranked["set"]) & (ranked["name"] < WELL_NAMED)
        yield ranked.with_columns(is_guess=is_guess), contest.usage
