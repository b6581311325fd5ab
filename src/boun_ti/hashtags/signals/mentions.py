"""M: how much the phrases in some posts point to each entity, by commonness."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from boun_ti.columns.ragged import offsets_of, row_of_each
from boun_ti.index.lexicon.phrases import REDIRECT, TITLE, Lexicon, Matches
from boun_ti.text.tokens import AFTER_BREAK, MENTION, STOP, Tokens

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

LONGEST_PHRASE = 5
# Few links have most phrases as their anchor, so other evidence counts as so many links.
LINKS_FOR_A_TITLE = 3  # or a redirect
LINKS_FOR_A_LISTING = 1  # a title without its qualifier, or an entry of a disambiguation page
LINKS_TO_NOTHING = 1  # "last night" is seldom the film, even where no other page has that name


@dataclass(frozen=True, eq=False)
class Phrases:
    """Phrases of the lexicon, with the share of posts that hold each."""

    ids: Integers
    shares: Floats


@dataclass(frozen=True, eq=False)
class Scored:
    """A score for each of some distinct articles."""

    articles: Integers
    scores: Floats

    @classmethod
    def summed(cls, articles: NDArray[np.uint32] | Integers, scores: Floats) -> "Scored":
        distinct, places = np.unique(articles, return_inverse=True)
        return cls(distinct.astype(np.int64), np.bincount(places, scores, len(distinct)).astype(np.float64))

    def best(self, count: int) -> Integers:
        return self.articles[np.argsort(-self.scores, kind="stable")[:count]]

    def of(self, articles: Integers) -> Floats:
        """Return the scores of some distinct articles, with 0 for those that have none."""
        score_of = dict(zip(self.articles.tolist(), self.scores.tolist(), strict=True))
        return np.array([score_of.get(article, 0) for article in articles.tolist()], np.float64)


def find_phrases(lexicon: Lexicon, tokens: Tokens, may_stand_alone: NDArray[np.bool_]) -> Phrases:
    """Return the phrases that may be names. `may_stand_alone` has a value for each token."""
    matches = _plausible(lexicon.match(tokens, LONGEST_PHRASE), tokens.flags, may_stand_alone)
    posts = np.searchsorted(tokens.offsets, matches.starts, "right") - 1
    once_a_post = np.unique(matches.phrases * len(tokens) + posts, return_index=True)[1]
    ids, holders = np.unique(matches.phrases[once_a_post], return_counts=True)
    return Phrases(ids, holders / max(len(tokens), 1))


def mention_similarity(lexicon: Lexicon, phrases: Integers, weights: Floats) -> Scored:
    """Return Σ commonness(phrase → entity) · weight(phrase) for each entity that a phrase can name."""
    senses = lexicon.senses(phrases)
    named = np.where(senses.kinds & (TITLE | REDIRECT), LINKS_FOR_A_TITLE, (senses.kinds > 0) * LINKS_FOR_A_LISTING)
    links, owners = senses.counts + named, row_of_each(senses.offsets)
    totals = np.bincount(owners, links, len(phrases)) + LINKS_TO_NOTHING
    return Scored.summed(senses.articles, links * (weights / totals)[owners])


def _plausible(matches: Matches, flags: NDArray[np.uint8], may_stand_alone: NDArray[np.bool_]) -> Matches:
    """Keep the phrases that cross no punctuation, hold no @name, have no stop word at an end, and lie in no other."""
    starts, ends = matches.starts, matches.starts + matches.lengths
    breaks, accounts = offsets_of(flags & AFTER_BREAK > 0), offsets_of(flags & MENTION > 0)
    is_whole = (breaks[ends] == breaks[starts + 1]) & (accounts[ends] == accounts[starts])
    is_whole &= (matches.lengths > 1) | may_stand_alone[starts]
    kept = np.flatnonzero(is_whole & ((flags[starts] | flags[ends - 1]) & STOP == 0))
    kept = kept[np.lexsort((-ends[kept], starts[kept]))]
    kept = kept[np.diff(np.maximum.accumulate(ends[kept]), prepend=0) > 0]
    return Matches(starts[kept], matches.lengths[kept], matches.phrases[kept])
