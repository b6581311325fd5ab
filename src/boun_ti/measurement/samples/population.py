"""The posts that a sample stands for. Its unit is a voice: a text with all its copies."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from boun_ti.corpus.windowed import WindowedPosts
from boun_ti.linking.model.forests import Integers
from boun_ti.linking.table import POSTS_A_STEP
from boun_ti.text.vocabulary import hash_strings
from boun_ti.topics.themes.matching import Matches
from boun_ti.topics.themes.related import Chances

MATCHED, DOUBTFUL, UNMATCHED = range(3)
STRATA = "matched", "doubtful", "unmatched"
# Guesses that only spread the labels. Wrong ones widen an interval, and do not move an estimate.
PRECISION, MISSES_A_MATCH, EVENLY_MISSED, FEWEST_MISSES, DOUBTFUL_CHANCE = 0.7, 0.7, 0.3, 0.002, 0.05


@dataclass(frozen=True, eq=False)
class Population:
    windows: WindowedPosts

    @cached_property
    def posts(self) -> Integers:
        """Each post of any window, once."""
        is_used = np.zeros(len(self.windows.corpus), np.bool_)
        for posts in self.windows:
            is_used[posts] = True
        return np.flatnonzero(is_used)

    @cached_property
    def voices(self) -> Integers:
        """Each post's voice, numbered in an order that the posts' own does not change."""
        return np.unique(self.windows.corpus.voices, return_inverse=True)[1]

    @cached_property
    def distinct(self) -> int:
        return int(self.voices.max()) + 1

    @cached_property
    def text_hashes(self) -> NDArray[np.uint64]:
        corpus = self.windows.corpus
        steps = np.array_split(np.arange(len(corpus)), len(corpus) // POSTS_A_STEP + 1)
        return np.concatenate([hash_strings(corpus.texts(posts)) for posts in steps])

    @cached_property
    def digest(self) -> int:
        """The same for the same posts, whatever their windows and groups."""
        return int(self.text_hashes.sum() >> np.uint64(32))

    def at_rows(self, rows: Integers) -> Integers:
        """Return the post that each record of the input became, or -1."""
        known = self.windows.corpus.rows
        order = np.argsort(known, kind="stable")
        posts = np.append(order, -1)[np.searchsorted(known[order], rows)]
        return np.where(np.append(known, -1)[posts] == rows, posts, -1)

    def guess(self, matches: Matches) -> tuple[Chances, Integers]:
        """Return each post's chance of being on the theme before any is labelled, and its stratum."""
        is_matched = matches.is_matched
        odds, missed = np.where(is_matched, 0, matches.odds), max(int((~is_matched).sum()), 1)
        misses = min(max(MISSES_A_MATCH * is_matched.sum(), FEWEST_MISSES * missed), missed / 2)
        chances = misses * ((1 - EVENLY_MISSED) * odds / max(odds.sum(), 1) + EVENLY_MISSED / missed)
        chances = np.where(is_matched, PRECISION, chances.clip(0, 0.5)).round(8)
        is_doubtful = chances >= max(DOUBTFUL_CHANCE, misses / missed * 1.5)
        return chances, np.select([is_matched, is_doubtful], [MATCHED, DOUBTFUL], UNMATCHED)
