"""Term counts in compressed sparse rows."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from boun_ti.columns.ragged import Offsets, lengths_of, offsets_of


@dataclass(frozen=True, eq=False)
class Counts:
    """Row i holds each of `terms[offsets[i]:offsets[i + 1]]` once, in no promised order, with its count."""

    offsets: Offsets
    terms: NDArray[np.uint32]
    counts: NDArray[np.uint32]

    @classmethod
    def joined(cls, parts: Sequence[Counts]) -> Counts:
        columns = zip(*((lengths_of(part.offsets), part.terms, part.counts) for part in parts), strict=True)
        lengths, terms, counts = map(np.concatenate, columns)
        return cls(offsets_of(lengths), terms, counts)

    def __len__(self) -> int:
        return len(self.offsets) - 1
