"""Term counts in compressed sparse rows."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from boun_ti.columns.ragged import Offsets


@dataclass(frozen=True, eq=False)
class Counts:
    """Row i holds each of `terms[offsets[i]:offsets[i + 1]]` once, in no promised order, with its count."""

    offsets: Offsets
    terms: NDArray[np.uint32]
    counts: NDArray[np.uint32]

    def __len__(self) -> int:
        return len(self.offsets) - 1
