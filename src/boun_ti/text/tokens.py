"""The tokens of many texts, in columns."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boun_ti.text.ragged import Offsets, take_rows
from boun_ti.text.strings import Strings
from boun_ti.text.vocabulary import Vocabulary

STOP = 1
MENTION = 2
HASHTAG = 4
CAPITAL = 8  # the token began with a capital letter
AFTER_BREAK = 16  # punctuation, a line break or a link comes just before the token
UPPER = 32  # and has a second capital, as WHO and U.S. do
# The last two bits tell of a sign that changes what a word means: $CAT, C# and C++.
SIGN, CASHTAG, SHARP, PLUSES = 192, 64, 128, 192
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
