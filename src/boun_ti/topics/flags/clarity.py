"""Whether a set of posts has a subject that the index holds."""

import numpy as np
import polars as pl

from boun_ti.topics.cosine.usage import Usage

# Posts on no subject reach about half of the first, and fewer of them reach more by chance.
LEAST_SALIENCE, CHANCE, CHANCE_OF_USES = 0.02, 0.2, 0.3
USUAL_WORDS, FEWEST_WORDS = 8, 3  # in a post
UNKNOWN_WORDS_POWER = 0.75


def mark_clear(ranked: pl.DataFrame, terms: pl.DataFrame, usage: Usage) -> pl.DataFrame:
    """Add `clear` to ranked rows: some row's leading `terms` are rare, central to its article, and in many posts."""
    # One use of a term is no pattern, unless there is hardly another post.
    repeats = (pl.col("posts") - 1).clip(0) + 0.5 / pl.col("size") ** 2
    salience = (repeats / pl.col("size") * pl.col("weight")).sum()
    best = terms.group_by("set", "article").agg(salience=salience).group_by("set").agg(pl.max("salience"))
    saliences = np.zeros(len(usage))
    saliences[best["set"].to_numpy()] = best["salience"].to_numpy()

    sizes = np.maximum(usage.sizes, 1)
    # Any term is in more posts where they are longer. An index that lacks most of their words lacks their subject.
    saliences *= np.sqrt(USUAL_WORDS / np.maximum(usage.words / sizes, FEWEST_WORDS))
    saliences *= ((usage.known_words + 1) / (usage.words + 1)) ** UNKNOWN_WORDS_POWER
    is_clear = saliences >= LEAST_SALIENCE + (CHANCE_OF_USES if usage.counts_uses else CHANCE) / sizes
    return ranked.with_columns(clear=is_clear[ranked["set"].to_numpy()])
