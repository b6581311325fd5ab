"""Names in a script without spaces are runs of units. The pairs that units form tell where words end."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from boun_ti.columns.ragged import lengths_of
from boun_ti.index.reader import StoredIndex
from boun_ti.text.strings import Strings
from boun_ti.text.vocabulary import Vocabulary

# That of a pair which the wiki is too small to judge.
WEAKEST_BOND = -20


@dataclass(frozen=True, eq=False)
class Pairs:
    """A row for each of some terms, of which most are pairs."""

    units: Vocabulary
    first_units: NDArray[np.uint32]  # for a term that is no pair, itself
    are_pairs: NDArray[np.bool_]
    terms: NDArray[np.int64]  # each pair's in the index, or -1
    bonds: NDArray[np.float32]  # log(uses of the pair² / uses of each unit), or -inf for no pair

    @classmethod
    def of(cls, index: StoredIndex, terms: Strings, is_whole: NDArray[np.bool_]) -> Pairs:
        from boun_ti.text.tokenizer import words_of

        lengths, units = lengths_of(terms.offsets), Vocabulary()
        firsts = np.where(is_whole, lengths, lengths_of(words_of(terms, index.language).offsets))
        first, second = terms.cut(0, firsts), terms.cut(firsts, lengths - firsts)
        are_pairs, ids = firsts < lengths, index.vocabulary.find(terms)
        rate, *apart = (
            index.names.term_facts(own)["rate"] for own in (ids, *map(index.vocabulary.find, (first, second)))
        )
        bonds = np.where(rate > 0, 2 * rate - np.maximum(apart, rate).sum(axis=0), WEAKEST_BOND)
        bonds = np.where(are_pairs, bonds, -np.inf).astype(np.float32)
        return cls(units, units.add(first), are_pairs, np.where(are_pairs, ids, -1), bonds)
