"""The links and terms of sets of posts, counted."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from boun_ti.caching import cached
from boun_ti.columns.ragged import (
    Offsets,
    lengths_of,
    offsets_of,
    renumbered,
    row_heads,
    row_maxima,
    row_of_each,
    run_offsets,
)
from boun_ti.columns.sparse import SparseRows
from boun_ti.corpus.postsets import PostSets
from boun_ti.linking.links import Links
from boun_ti.linking.mentions.shapes import Form
from boun_ti.linking.model.forests import Floats, Integers

# A set's terms are those of this many of its voices.
VOICES_READ = 1500


@dataclass(frozen=True, eq=False)
class Tally:
    """Each result has a row for each set. A post counts once for a target, however often it names it."""

    links: Links
    sets: PostSets
    threads: int | None

    @cached
    def posts_by_target(self) -> SparseRows:
        usages = self._usages
        targets = SparseRows(usages.offsets, self.links.targets[usages.terms].astype(np.uint32))
        return targets.sums(self._numbered[1], self.sets.offsets, self.threads)

    @cached
    def voices_by_target(self) -> SparseRows:
        return self._by_target(self.voices_by_usage)

    @cached
    def voices_by_usage(self) -> SparseRows:
        return self._usages.sums(*self._voices, self.threads)

    @cached
    def voices_by_term(self) -> SparseRows:
        wordings, offsets = self._voices
        read, bounds = row_heads(offsets, VOICES_READ)
        distinct, places = renumbered(wordings[read], len(self._numbered[0]))
        return self.links.terms(self._numbered[0][distinct]).sums(places, bounds, self.threads)

    @cached
    def most_unknown(self) -> Floats:
        """The voices of each set's commonest name that has no article. An event's own hashtag is no such name."""
        links, usages = self.links, self.voices_by_usage
        counted = self._by_target(
            usages.where((links.targets[usages.terms] >= len(links.index)) & (links.forms[usages.terms] == Form.PLAIN))
        )
        return row_maxima(counted.weights, counted.offsets)

    @cached
    def voices(self) -> Integers:
        return lengths_of(self._voices[1])

    @cached
    def years(self) -> np.ndarray:
        wordings, offsets = self._voices
        middles = np.append(self._numbered[0][wordings], -1)[(offsets[:-1] + offsets[1:]) // 2]
        return np.append(self.links.years, np.float32(np.nan))[middles]

    def _by_target(self, usages: SparseRows) -> SparseRows:
        targets = SparseRows(usages.offsets, self.links.targets[usages.terms].astype(np.uint32), usages.weights)
        return targets.sums(np.arange(len(usages)), np.arange(len(usages) + 1), self.threads)

    @cached
    def _numbered(self) -> tuple[Integers, np.ndarray]:
        """The distinct wordings, and each post's place among them."""
        return renumbered(self.links.wordings[self.sets.posts], len(self.links.voices))

    @cached
    def _usages(self) -> SparseRows:
        links, offsets = self.links.of_wordings(self._numbered[0])
        return SparseRows(offsets, np.ascontiguousarray(links["usage"])).where(links["is_best"])

    @cached
    def _voices(self) -> tuple[Integers, Offsets]:
        """The commonest wording of each voice of each set. Near copies can name different things."""
        distinct, places = self._numbered
        pairs = np.sort(row_of_each(self.sets.offsets) << 32 | places)
        runs = run_offsets(pairs)
        sets, wordings = pairs[runs[:-1]] >> 32, pairs[runs[:-1]] & 0xFFFFFFFF
        voices = run_offsets(sets << 32 | self.links.voices[distinct[wordings]])
        best = row_maxima(lengths_of(runs) << 32 | ~wordings & 0xFFFFFFFF, voices)
        return ~best & 0xFFFFFFFF, offsets_of(np.bincount(sets[voices[:-1]], minlength=len(self.sets)))


def counts_of(rows: SparseRows, sets: Integers, targets: Integers, threads: int | None) -> Integers:
    """Return what each of `sets` counts for the target beside it."""
    return np.rint(rows.dots(sets, SparseRows.ones(targets), np.arange(len(sets)), threads)).astype(np.int64)
