"""Groups of messages, and the signals by which they are merged, told from chatter and filled."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from boun_ti.columns.ragged import offsets_of, row_maxima, row_of_each, row_sums
from boun_ti.columns.sparse import SparseRows
from boun_ti.linking.model.forests import Floats, Integers, Signals, falling, rising, signal
from boun_ti.stories.grouping.kernels import mark_heaviest
from boun_ti.stories.grouping.messages import Messages
from boun_ti.stories.grouping.spaces import Matches, MeaningSpace, WordSpace, divided, lengths_of
from boun_ti.stories.grouping.weighing import Weighed

NO_GROUP = -1
# A group is known by this many terms.
CENTRE_TERMS = 60
EARLY_MIDDLE_LATE = np.array([0.1, 0.5, 0.9])
NEAR_MEMBERS = 4


@dataclass(frozen=True, eq=False)
class Graph:
    """Each message's vectors, its neighbours, and how alike each is to it."""

    messages: Messages
    weighed: Weighed
    meanings: MeaningSpace | None
    neighbours: Matches
    likeness: Floats

    def __len__(self) -> int:
        return len(self.neighbours)


class Groups(Signals):
    """Groups are numbered in order of their middle messages. Time is measured in messages, so it has no scale."""

    def __init__(self, graph: Graph, labels: Integers) -> None:
        """Messages with one label make a group, unless it is NO_GROUP."""
        self.graph = graph
        members = np.flatnonzero(labels != NO_GROUP)
        members = members[np.argsort(labels[members], kind="stable")]
        offsets = np.append(np.flatnonzero(np.diff(labels[members], prepend=NO_GROUP)), len(members))
        middles = np.repeat(members[(offsets[:-1] + offsets[1:]) // 2], np.diff(offsets))
        order = np.argsort(middles, kind="stable")
        self.members = members[order]
        self.offsets = np.append(np.flatnonzero(np.diff(middles[order], prepend=-1)), len(members))
        self.sizes, self.labels = np.diff(self.offsets), np.full(len(labels), NO_GROUP)
        self.labels[self.members] = row_of_each(self.offsets)
        places = self.offsets[:-1, None] + (EARLY_MIDDLE_LATE * self.sizes[:, None]).astype(np.int64)
        self.early, self.middle, self.late = self.members[places].T

    def __len__(self) -> int:
        return len(self.sizes)

    def periods(self, groups: Integers) -> tuple[Integers, Integers]:
        return self.early[groups], self.late[groups]

    def mean(self, of_messages: Floats) -> Floats:
        return (row_sums(of_messages[self.members], self.offsets) / self.sizes).astype(np.float32)

    @cached_property
    def _summed(self) -> tuple[SparseRows, Floats]:
        words = self.graph.weighed.words
        sums = words.rows.sums(self.members, self.offsets, words.threads)
        lengths = np.maximum(lengths_of(sums), np.float32(1e-6))
        return divided(sums, lengths), lengths

    @cached_property
    def whole_centres(self) -> WordSpace:
        words = self.graph.weighed.words
        return WordSpace(self._summed[0], words.terms, words.threads)

    @property
    def lengths(self) -> Floats:
        """Of the sum of each group's vectors."""
        return self._summed[1]

    @cached_property
    def centres(self) -> WordSpace:
        whole = self.whole_centres
        kept = whole.rows.where(mark_heaviest(whole.rows.offsets, whole.rows.weights, CENTRE_TERMS))
        return WordSpace(kept, whole.terms, whole.threads)

    @cached_property
    def named_centres(self) -> WordSpace:
        rows = self.centres.rows
        rows = rows.where(self.graph.weighed.terms.is_link[rows.terms])
        return WordSpace(divided(rows, lengths_of(rows)), self.centres.terms, self.centres.threads)

    @cached_property
    def _meant(self) -> tuple[MeaningSpace, Floats]:
        assert self.graph.meanings is not None
        sums = self.graph.meanings.sums(self.members, self.offsets)
        return MeaningSpace.of(sums), np.linalg.norm(sums, axis=1)

    @property
    def meanings(self) -> MeaningSpace:
        return self._meant[0]

    @property
    def meaning_lengths(self) -> Floats:
        return self._meant[1]

    @cached_property
    def votes(self) -> SparseRows:
        """For each message, the share of its neighbours' likeness that lies in each group, after a 0 for none."""
        graph = self.graph
        is_near = graph.likeness > 0
        shares = graph.likeness / np.maximum(graph.likeness.sum(axis=1, keepdims=True), np.float32(1e-6))
        groups = (self.labels + 1).astype(np.uint32)[graph.neighbours[is_near]]
        return SparseRows(offsets_of(is_near.sum(axis=1)), groups, shares[is_near])

    @cached_property
    def _group_votes(self) -> SparseRows:
        return self.votes.sums(self.members, self.offsets, self.centres.threads)

    def ties(self, own: Integers, others: Integers) -> ArrayLike:
        """The share of each group's neighbours that lie in the other."""
        each = SparseRows.ones(np.arange(1, len(self) + 1))
        return self._group_votes.dots(own, each, others, self.centres.threads) / self.sizes[own]

    def _of_centre(self, of_terms: Floats) -> ArrayLike:
        rows = self.centres.rows
        values = of_terms[rows.terms]
        weights = np.square(rows.weights) * ~np.isnan(values)
        with np.errstate(invalid="ignore"):
            return row_sums(weights * np.nan_to_num(values), rows.offsets) / row_sums(weights, rows.offsets)

    @rising
    def size(self) -> ArrayLike:
        return self.sizes

    @rising
    def copies(self) -> ArrayLike:
        return self.mean(self.graph.messages.copies.astype(np.float32))

    @signal
    def cohesion(self) -> ArrayLike:
        """The mean cosine of two of its messages."""
        own = self.mean(self.graph.weighed.own_products) * self.sizes
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.where(self.sizes > 1, (np.square(self.lengths) - own) / (self.sizes * (self.sizes - 1)), np.nan)

    @signal
    def meaning_cohesion(self) -> ArrayLike:
        if self.graph.meanings is None:
            return np.full(len(self), np.nan)
        return (np.square(self.meaning_lengths) - self.sizes) / np.maximum(self.sizes * (self.sizes - 1), 1)

    @rising
    def substance(self) -> ArrayLike:
        return self.mean(self.graph.weighed.substance)

    @rising
    def best_chance(self) -> ArrayLike:
        return self.mean(self.graph.weighed.best_chances)

    @signal
    def leading_weight(self) -> ArrayLike:
        """Near 1 where its messages share one word and no more."""
        return row_maxima(self.centres.rows.weights, self.centres.rows.offsets)

    @falling
    def usual_rate(self) -> ArrayLike:
        return self._of_centre(self.graph.weighed.terms.usual_rates)

    @rising
    def named(self) -> ArrayLike:
        return self._of_centre(self.graph.weighed.terms.is_link.astype(np.float32))

    @signal
    def duration(self) -> ArrayLike:
        return (self.late - self.early + 1) / len(self.graph)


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
