"""Groups of messages, and the signals by which they are told from chatter."""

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
