"""Every stretch of a pool's posts that may name something."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boun_ti import _core
from boun_ti.caching import cached
from boun_ti.columns.ragged import Offsets, lengths_of, take_rows
from boun_ti.columns.sparse import SparseRows
from boun_ti.index.reader import StoredIndex
from boun_ti.linking.mentions.reading import YEAR_DIGITS, Reading, Words
from boun_ti.text.strings import Strings
from boun_ti.threads import thread_count

Records = NDArray[Any]

# A name's context is the posts of this many of its voices.
MOST_WITNESSES = 150
FIRST_YEAR, LAST_YEAR = 1800, 2100
FIRST_BYTE_OF_UNITS = 0xE0
TAG_SHIFT, _TAG_WEIGHTS = 30, np.array([1, 0.5, 0.125], np.float32)


def weighted_terms(terms: NDArray[np.uint32], offsets: Offsets) -> SparseRows:
    """Return posts' terms in the index. One in a tag counts a half, and a piece of one an eighth."""
    return SparseRows(offsets, terms & np.uint32((1 << TAG_SHIFT) - 1), _TAG_WEIGHTS.take(terms >> TAG_SHIFT))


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

    @cached
    def are_signed(self) -> NDArray[np.bool_]:
        strings = self.words.strings
        lasts = strings.data[strings.offsets[1:] - 1]
        is_signed = (lasts == ord("#")) | (lasts == ord("+"))
        return (self.lengths == 1) & is_signed[self.name_words[self.name_offsets[:-1]]]

    def years_of(self, usages: NDArray[np.int64]) -> NDArray[np.float64]:
        """Return the number beside each of some usages that have one, or NaN if it can be no year."""
        digits = self.words.strings.take(self.usages["year"][usages]).data.reshape(-1, YEAR_DIGITS) - ord("0")
        numbers = digits @ 10 ** np.arange(YEAR_DIGITS)[::-1]
        return np.where((numbers > FIRST_YEAR) & (numbers < LAST_YEAR), numbers, np.nan)

    def spell(self, names: NDArray[np.integer[Any]]) -> Strings:
        """Return each name's words, folded, with a space between each two that are not units."""
        words, offsets = take_rows(self.name_words, self.name_offsets, names)
        spelt = self.words.strings.take(words)
        is_gap = np.ones(len(words) + 1, np.bool_)
        if self.is_paired:
            is_spaced = spelt.data[spelt.offsets[:-1]] < FIRST_BYTE_OF_UNITS
            is_gap[1:-1] = is_spaced[:-1] & is_spaced[1:]
        is_gap[offsets] = False
        data = np.insert(spelt.data, spelt.offsets[is_gap], ord(" "))
        return Strings(data, (spelt.offsets + np.cumsum(is_gap))[offsets])
