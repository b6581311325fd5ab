"""Whether two groups are one story, and whether a message belongs to a group."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from boun_ti.columns.ragged import row_maxima
from boun_ti.columns.sparse import SparseRows
from boun_ti.linking.model.forests import Floats, Integers, Signals, falling, rising, signal
from boun_ti.stories.grouping.groups import Groups
from boun_ti.stories.grouping.spaces import MeaningSpace, WordSpace, divided, lengths_of

NEAR_MEMBERS = 4


class PairSignals(Signals):
    """A row is a group, and a larger one that it may join."""

    def __init__(self, groups: Groups, smaller: Integers, larger: Integers) -> None:
        self._groups, self.smaller, self.larger = groups, smaller, larger

    def _dots(self, space: WordSpace | MeaningSpace) -> Floats:
        return space.dots(self.larger, space, self.smaller)  # type: ignore[arg-type]

    def _against_cohesion(self, cosines: Floats, lengths: Floats, cohesion: Floats) -> ArrayLike:
        """The mean cosine across the two groups, against those within them."""
        means = lengths / self._groups.sizes / np.sqrt(np.maximum(cohesion, 0.01))
        return cosines * means[self.smaller] * means[self.larger]

    @rising
    def cosine(self) -> ArrayLike:
        return self._dots(self._groups.centres)

    @rising
    def relative_cosine(self) -> ArrayLike:
        return self._against_cohesion(self.cosine, self._groups.lengths, self._groups.cohesion)

    @rising
    def named_cosine(self) -> ArrayLike:
        return self._dots(self._groups.named_centres)

    @rising
    def breadth(self) -> ArrayLike:
        """The cosine of the weights' square roots, which is great where they share many terms."""
        centres = self._groups.centres
        roots = SparseRows(centres.rows.offsets, centres.rows.terms, np.sqrt(centres.rows.weights))
        return self._dots(WordSpace(divided(roots, lengths_of(roots)), centres.terms, centres.threads))

    @rising
    def meaning(self) -> ArrayLike:
        groups = self._groups
        return np.full(len(self.larger), np.nan) if groups.graph.meanings is None else self._dots(groups.meanings)

    @rising
    def relative_meaning(self) -> ArrayLike:
        groups = self._groups
        if groups.graph.meanings is None:
            return self.meaning
        return self._against_cohesion(self.meaning, groups.meaning_lengths, groups.meaning_cohesion)

    @rising
    def ties(self) -> ArrayLike:
        return self._groups.ties(self.smaller, self.larger)

    @rising
    def ties_back(self) -> ArrayLike:
        return self._groups.ties(self.larger, self.smaller)

    @falling
    def time_apart(self) -> ArrayLike:
        groups, one, other = self._groups, self.smaller, self.larger
        spans = groups.late - groups.early + 1
        return np.abs(groups.middle[one] - groups.middle[other]) / (spans[one] + spans[other])

    @rising
    def time_shared(self) -> ArrayLike:
        early, late = (np.stack([at[self.smaller], at[self.larger]]) for at in (self._groups.early, self._groups.late))
        return (late.min(axis=0) - early.max(axis=0)) / (late.max(axis=0) - early.min(axis=0) + 1)

    @signal
    def joint_duration(self) -> ArrayLike:
        groups, one, other = self._groups, self.smaller, self.larger
        span = np.maximum(groups.late[one], groups.late[other]) - np.minimum(groups.early[one], groups.early[other])
        return span / len(groups.graph)

    @signal
    def smaller_size(self) -> ArrayLike:
        return self._groups.sizes[self.smaller]

    @rising
    def least_substance(self) -> ArrayLike:
        return np.minimum(self._groups.substance[self.smaller], self._groups.substance[self.larger])

    @rising
    def least_chance(self) -> ArrayLike:
        return np.minimum(self._groups.best_chance[self.smaller], self._groups.best_chance[self.larger])

    @signal
    def smaller_cohesion(self) -> ArrayLike:
        return self._groups.cohesion[self.smaller]


class MemberSignals(Signals):
    """A row is a message, and a group that it may belong to. Rows are in order of message."""

    def __init__(self, groups: Groups, messages: Integers, candidates: Integers) -> None:
        self._groups, self.messages, self.candidates = groups, messages, candidates
        self._graph, self._by_group = groups.graph, np.argsort(candidates, kind="stable")

    def _without_itself(self, dots: Floats, lengths: Floats, own: Floats | float) -> Floats:
        """Turn products with centres into cosines with the sums of the groups' other messages."""
        products, length, own = dots * lengths[self.candidates], lengths[self.candidates], own * self.is_member
        rest = np.square(length) - self.is_member * (2 * products - own)
        return np.divide(products - own, np.sqrt(np.maximum(rest, 0.01)))

    def _lead(self, values: Floats) -> ArrayLike:
        offsets = np.append(np.flatnonzero(np.diff(self.messages, prepend=-1)), len(self.messages))
        return values - np.repeat(row_maxima(values, offsets), np.diff(offsets))

    @rising
    def is_member(self) -> ArrayLike:
        return self._groups.labels[self.messages] == self.candidates

    @rising
    def cosine(self) -> ArrayLike:
        groups, weighed, order = self._groups, self._graph.weighed, self._by_group
        dots = np.empty(len(order), np.float32)
        dots[order] = groups.whole_centres.dots(self.candidates[order], weighed.words, self.messages[order])
        return self._without_itself(dots, groups.lengths, weighed.own_products[self.messages])

    @rising
    def lead(self) -> ArrayLike:
        return self._lead(self.cosine)

    @rising
    def meaning(self) -> ArrayLike:
        if self._graph.meanings is None:
            return np.full(len(self.messages), np.nan)
        dots = self._groups.meanings.dots(self.candidates, self._graph.meanings, self.messages)
        return self._without_itself(dots, self._groups.meaning_lengths, 1)

    @rising
    def meaning_lead(self) -> ArrayLike:
        return self._lead(self.meaning)

    @rising
    def ties(self) -> ArrayLike:
        each = SparseRows.ones(np.arange(1, len(self._groups) + 1))
        return self._groups.votes.dots(self.messages, each, self.candidates, self._groups.centres.threads)

    @rising
    def own_substance(self) -> ArrayLike:
        return self._graph.weighed.substance[self.messages]

    @rising
    def own_chance(self) -> ArrayLike:
        return self._graph.weighed.best_chances[self.messages]

    @rising
    def share_then(self) -> ArrayLike:
        """The logarithm of the group's share of the messages around this one."""
        groups, count = self._groups, len(self._graph)
        keys = groups.labels[groups.members] * count + groups.members
        at = np.searchsorted(keys, self.candidates * count + self.messages)
        first = np.maximum(at - NEAR_MEMBERS, groups.offsets[self.candidates])
        last = np.minimum(at + NEAR_MEMBERS + self.is_member.astype(np.int64), groups.offsets[self.candidates + 1]) - 1
        span = np.maximum(groups.members[last], self.messages) - np.minimum(groups.members[first], self.messages)
        return np.log(np.maximum(last - first + 1 - self.is_member, 0.5) / (span + 1))

    @rising
    def burst(self) -> ArrayLike:
        return self.share_then - np.log(self._groups.sizes[self.candidates] / len(self._graph))
