"""The tokens of many texts, in columns."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boun_ti import _core
from boun_ti.columns.ragged import Offsets, take_rows
from boun_ti.text.strings import Strings
from boun_ti.text.vocabulary import Vocabulary

# cpp/text/token_flags.hpp says what each means.
STOP, MENTION, HASHTAG, CAPITAL, AFTER_BREAK, UPPER, SIGN, CASHTAG, SHARP, PLUSES = _core.TOKEN_FLAGS
UNCOUNTED = STOP | MENTION
_REPOST = Strings.of(["rt"])


@dataclass(frozen=True, eq=False)
class Tokens:
    """Text i is `ids[offsets[i]:offsets[i + 1]]`, in order. Terms hold no # or @, and links are no tokens."""

    vocabulary: Vocabulary
    ids: NDArray[np.uint32]
    flags: NDArray[np.uint8]
    offsets: Offsets

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def take(self, rows: NDArray[np.integer[Any]]) -> Tokens:
        ids, offsets = take_rows(self.ids, self.offsets, rows)
        return Tokens(self.vocabulary, ids, take_rows(self.flags, self.offsets, rows)[0], offsets)

    def repost_marks(self) -> NDArray[np.int64]:
        """Return how many of each text's tokens are a leading `RT @name`."""
        mark, skipped = self.vocabulary.find(_REPOST)[0], np.zeros(len(self), np.int64)
        rows = np.arange(len(self) if mark >= 0 else 0)
        while len(rows := rows[self.offsets[rows] + skipped[rows] + 1 < self.offsets[rows + 1]]):
            places = self.offsets[rows] + skipped[rows]
            rows = rows[(self.ids[places] == mark) & (self.flags[places + 1] & MENTION > 0)]
            skipped[rows] += 2
        return skipped

    def terms(self, row: int) -> list[str]:
        return self.vocabulary.strings.take(self.ids[self.offsets[row] : self.offsets[row + 1]]).tolist()
