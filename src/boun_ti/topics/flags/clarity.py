"""Whether a set of posts has a subject that the index holds."""

import numpy as np
import polars as pl

from boun_ti._core import SURE
from boun_ti.columns.tables import Columns
from boun_ti.linking.tally import Tally
from boun_ti.topics.cosine.usage import Usage

# A row makes its set clear if it is sure, and this share of the set's voices link it, one voice aside.
LEAST_SHARE = 0.04
# The index lacks the subject if this share of the voices use one name that has no article, and no row has half as many.
UNKNOWN_SHARE = 0.5

# Posts on no subject reach about half of the first, and fewer of them reach more by chance.
LEAST_SALIENCE, CHANCE = 0.02, 0.3
USUAL_WORDS, FEWEST_WORDS = 8, 3  # in a post
UNKNOWN_WORDS_POWER = 0.75


def clear_by_links(listed: Columns, tally: Tally) -> Columns:
    """Add `clear`, and the `size` of its set in voices, to each of the default ranking's rows."""
    sets, voices, sizes = listed["set"], listed["voices"], tally.voices
    is_shared = (voices - (sizes[sets] > 2) >= LEAST_SHARE * sizes[sets]) | (voices == 0)
    unknown = tally.most_unknown[sets]
    is_aside = (unknown >= np.maximum(UNKNOWN_SHARE * sizes[sets], 2)) & (2 * voices < unknown)
    is_subject = (listed["confidence"] >= SURE) & is_shared & ~is_aside
    return listed | {"clear": (np.bincount(sets, is_subject) > 0)[sets], "size": sizes[sets]}


def clear_by_terms(ranked: pl.DataFrame, terms: pl.DataFrame, usage: Usage) -> pl.DataFrame:
    """Add `clear` to the cosine's rows: some row's leading `terms` are rare, central to it, and in many posts."""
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
    is_clear = saliences >= LEAST_SALIENCE + CHANCE / sizes
    return ranked.with_columns(clear=is_clear[ranked["set"].to_numpy()])
