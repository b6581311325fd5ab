"""How much it says that two messages share a term."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from boun_ti.columns.ragged import row_maxima, row_of_each, row_sums
from boun_ti.linking.model.forests import Floats, Forest, Integers, Signals, SignalTable, falling, rising, signal
from boun_ti.stories.grouping.messages import Terms
from boun_ti.stories.grouping.spaces import Postings, WordSpace, divided, lengths_of, steps

POSTINGS_A_STEP = 1 << 20
# A term's rate at a moment is judged from this many of its uses on each side.
NEAR_USES = 4
# Its company is judged from this many pairs of uses.
PAIRS_READ = 24
# A weight is the idf, times this power of the chance that the term's uses near that time report one happening.
CHANCE_POWER, LONE_CHANCE = 0.7, 0.1
# In a small input no term has a great idf, so it counts as if it had this many more messages.
UNSEEN_MESSAGES = 50


def idf_of(uses: Integers, messages: int) -> Floats:
    return np.log((messages + UNSEEN_MESSAGES) / np.maximum(uses, 1)).astype(np.float32)


class TermSignals(Signals):
    def __init__(self, terms: Terms, postings: Postings, threads: int | None) -> None:
        self.terms, self.postings, self._threads = terms, postings, threads
        self.uses, self.messages = np.diff(postings.starts), len(terms.rows)

    @cached_property
    def idf(self) -> Floats:
        return idf_of(self.uses, self.messages)

    @cached_property
    def rates(self) -> Floats:
        return np.log(np.maximum(self.uses - 1, 0.5) / max(self.messages, 1)).astype(np.float32)

    @signal
    def is_link(self) -> ArrayLike:
        return self.terms.is_link

    @rising
    def repeats(self) -> ArrayLike:
        return np.minimum(self.uses, 12)

    @falling
    def usual_rate(self) -> ArrayLike:
        return self.terms.usual_rates

    @signal
    def wiki_rate(self) -> ArrayLike:
        return self.terms.wiki_rates

    @signal
    def capitals(self) -> ArrayLike:
        return self.terms.capitals

    @rising
    def keyness(self) -> ArrayLike:
        return self.rates - self.terms.usual_rates

    @rising
    def company(self) -> ArrayLike:
        """How alike the other terms are of the messages that use it."""
        rows, starts = self.terms.rows, self.postings.starts
        plain = replace(rows, weights=self.idf[rows.terms])
        lengths = lengths_of(plain)
        offsets = np.append(0, np.cumsum(np.minimum(self.uses - 1, PAIRS_READ).clip(0)))
        terms, pairs = row_of_each(offsets), np.diff(offsets)
        places = starts[terms] + (np.arange(len(terms)) - offsets[terms]) * (self.uses[terms] - 1) // pairs[terms]
        ones, others = self.postings.holders[places], self.postings.holders[places + 1]
        shared = plain.dots(ones, plain, others, self._threads) - np.square(self.idf[terms])
        cosines = np.sqrt(np.maximum(shared / (lengths[ones] * lengths[others]) - 1e-4, 0))
        return row_sums(cosines, offsets) / np.maximum(pairs, 1)


class UseSignals(Signals):
    """A row is one of the `postings`: a term in a message."""

    def __init__(self, terms: TermSignals, postings: Integers) -> None:
        self._terms, self.postings = terms, postings
        starts = terms.postings.starts
        self.terms = np.searchsorted(starts, postings, "right") - 1
        self.earliest = np.maximum(postings - NEAR_USES, starts[self.terms])
        self.latest = np.minimum(postings + NEAR_USES, starts[self.terms + 1] - 1)

    @cached_property
    def _rates(self) -> Floats:
        holders = self._terms.postings.holders
        return np.log((self.latest - self.earliest - 0.5) / (holders[self.latest] - holders[self.earliest]))

    @rising
    def burst(self) -> ArrayLike:
        return self._rates - self._terms.rates[self.terms]

    @rising
    def keyness_then(self) -> ArrayLike:
        return self._rates - self._terms.usual_rate[self.terms]


def use_tables(terms: TermSignals) -> Iterator[tuple[UseSignals, SignalTable]]:
    """Yield the uses of every term that has more than one, a bounded number at a time."""
    is_shared = np.repeat(terms.uses > 1, terms.uses)
    for step in steps(len(is_shared), POSTINGS_A_STEP):
        uses = UseSignals(terms, step.start + np.flatnonzero(is_shared[step]))
        yield uses, SignalTable(len(uses.terms), (uses, None), (terms, uses.terms))


@dataclass(frozen=True, eq=False)
class Weighed:
    """Messages as vectors of the terms that they share with others."""

    words: WordSpace
    terms: Terms
    substance: Floats  # of each message: the sum of its terms' chances
    best_chances: Floats

    @classmethod
    def of(cls, terms: Terms, forest: Forest, threads: int | None) -> Weighed:
        rows = terms.rows
        signals = TermSignals(terms, Postings.of(rows, len(terms)), threads)
        chances = np.full(len(rows.terms), LONE_CHANCE, np.float32)
        for uses, table in use_tables(signals):
            chances[signals.postings.entries[uses.postings]] = forest.chances(table, threads)
        idf, is_shared = signals.idf, signals.uses > 1
        del signals, uses, table
        return cls.by_chances(terms, chances, idf, is_shared, threads)

    @classmethod
    def by_chances(
        cls, terms: Terms, chances: Floats, idf: Floats, is_shared: NDArray[np.bool_], threads: int | None
    ) -> Weighed:
        """`chances` are those of the terms' uses."""
        rows = terms.rows
        weighed = replace(rows, weights=chances**CHANCE_POWER * idf[rows.terms])
        vectors = divided(weighed, lengths_of(weighed)).where(is_shared[rows.terms])
        substance = row_sums(np.square(chances), rows.offsets).astype(np.float32)
        return cls(WordSpace(vectors, len(terms), threads), terms, substance, row_maxima(chances, rows.offsets))

    @cached_property
    def own_products(self) -> Floats:
        """Of each vector with itself. It is under 1 by the terms that no other message has."""
        return np.square(lengths_of(self.words.rows))
