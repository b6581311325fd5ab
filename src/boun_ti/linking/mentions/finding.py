"""Every stretch of a pool's posts that may name something."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boun_ti import _core
from boun_ti.caching import cached
from boun_ti.columns.ragged import Offsets, lengths_of
from boun_ti.columns.sparse import SparseRows
from boun_ti.index.reader import StoredIndex
from boun_ti.linking.mentions.reading import Reading, Words
from boun_ti.text.strings import Strings
from boun_ti.threads import thread_count

Records = NDArray[Any]

# A name's context is the posts of this many of its voices.
MOST_WITNESSES = 150


def weighted_terms(terms: NDArray[np.uint32], offsets: Offsets) -> SparseRows:
    """Return posts' terms in the index. One in a tag counts a half, and a piece of one an eighth."""
    return SparseRows(offsets, *_core.untag_terms(terms))


@dataclass(frozen=True, eq=False)
class Mentions:
    """A name is a sequence of words, a usage is a name as it is written, and a mention is a usage in a post.

    `cpp/linking/mentions/finding.hpp` gives the fields of the records.
    """

    words: Words
    voices: NDArray[np.int64]  # of each post, ascending from 0
    mentions: Records
    offsets: Offsets  # of each post's mentions
    terms: NDArray[np.uint32]  # as `weighted_terms` reads them
    term_offsets: Offsets
    usages: Records
    names: Records
    name_words: NDArray[np.uint32]
    name_offsets: Offsets
    witnesses: NDArray[np.int64]
    witness_offsets: Offsets
    is_paired: bool

    @classmethod
    def of(cls, index: StoredIndex, reading: Reading, threads: int | None) -> Mentions:
        found = _core.find_mentions(reading, index.names.table, MOST_WITNESSES, thread_count(threads))
        mentions, terms, usages, names, words, witnesses = found
        return cls(
            reading.words,
            reading.voices,
            *mentions,
            *terms,
            usages,
            names,
            *words,
            *witnesses,
            index.language.is_paired,
        )

    @property
    def voice_count(self) -> int:
        return int(self.voices[-1]) + 1 if len(self.voices) else 0

    @cached
    def usage_names(self) -> NDArray[np.int64]:
        return self.usages["name"].astype(np.int64)

    @cached
    def name_voices(self) -> NDArray[np.float32]:
        return self.names["voices"].astype(np.float32)

    @cached
    def lengths(self) -> NDArray[np.int64]:
        """Each name's number of words."""
        return lengths_of(self.name_offsets)

    def spell(self, names: NDArray[np.integer[Any]]) -> Strings:
        """Return each name's words, folded, with a space between each two that are not units."""
        return Strings(*_core.spell_names(self, names))
