"""Writes the lexicon from the uses of phrases that each part of a build holds."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from boun_ti.columns.ragged import offsets_of, row_of_each
from boun_ti.index.storage.arrays import ArrayAppender
from boun_ti.index.storage.columns import OffsetsAppender, save_vocabulary
from boun_ti.index.storage.sorting import PairSorter, pairs_of, starts_of_runs
from boun_ti.text.strings import Strings
from boun_ti.text.vocabulary import Vocabulary

# A use of a phrase is sorted as article << 4 | kind, where the kind of an anchor is 0.
ANCHOR = 0
KIND_BITS = 4


@dataclass(frozen=True, eq=False)
class PhraseUses:
    """Use i is of the phrase `places[i]`."""

    phrases: Strings
    places: NDArray[np.int64]
    uses: NDArray[np.uint32]


class LexiconWriter:
    """Takes the parts in order, and writes what `Lexicon` reads."""

    def __init__(self, folder: Path, scratch: Path) -> None:
        self._folder = folder
        self._phrases = Vocabulary()
        self._uses = PairSorter(scratch / "senses")

    def add(self, part: PhraseUses) -> None:
        ids = self._phrases.add(part.phrases)
        self._uses.add(ids[part.places], part.uses)

    def finish(self) -> int:
        """Return the number of phrases."""
        phrases = len(self._phrases)
        save_vocabulary(self._folder, "phrases", self._phrases)
        del self._phrases
        self._write_senses(phrases)
        return phrases

    def _write_senses(self, phrase_count: int) -> None:
        done = 0
        with (
            ArrayAppender(self._folder, "senses", np.uint32, (3,)) as senses,
            ArrayAppender(self._folder, "sense_kinds", np.uint8) as sense_kinds,
            OffsetsAppender(self._folder, "senses") as sense_offsets,
        ):
            for uses, offsets in self._uses.rows(phrase_count):
                phrases, articles, kinds = row_of_each(offsets), uses >> KIND_BITS, uses & (1 << KIND_BITS) - 1
                firsts = starts_of_runs(pairs_of(phrases, articles))
                counts = np.add.reduceat(kinds == ANCHOR, firsts, dtype=np.uint32)
                senses.append(np.column_stack([phrases[firsts] + done, articles[firsts], counts]))
                sense_kinds.append(np.bitwise_or.reduceat(kinds, firsts))
                sense_offsets.extend(offsets_of(np.bincount(phrases[firsts], minlength=len(offsets) - 1)))
                done += len(offsets) - 1
