"""Posts, as columns."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boun_ti.text.strings import Strings

NO_TIME = int(np.iinfo(np.int64).min)


@dataclass(frozen=True, eq=False)
class PostBatch:
    """Times are UTC microseconds or NO_TIME. A row is the post's place, from 0, among all records of the input."""

    texts: Strings
    times: NDArray[np.int64]
    rows: NDArray[np.int64]
    ids: Strings
    groups: Strings | None = None

    @classmethod
    def concatenate(cls, batches: Sequence[PostBatch]) -> PostBatch:
        groups = [batch.groups for batch in batches if batch.groups is not None]
        return cls(
            Strings.concatenate([batch.texts for batch in batches]),
            np.concatenate([np.empty(0, np.int64), *(batch.times for batch in batches)]),
            np.concatenate([np.empty(0, np.int64), *(batch.rows for batch in batches)]),
            Strings.concatenate([batch.ids for batch in batches]),
            Strings.concatenate(groups) if groups else None,
        )

    def __len__(self) -> int:
        return len(self.times)

    def slice(self, start: int, stop: int) -> PostBatch:
        groups = None if self.groups is None else self.groups.slice(start, stop)
        texts, ids = self.texts.slice(start, stop), self.ids.slice(start, stop)
        return PostBatch(texts, self.times[start:stop], self.rows[start:stop], ids, groups)

    def take(self, posts: NDArray[np.integer[Any]]) -> PostBatch:
        groups = None if self.groups is None else self.groups.take(posts)
        return PostBatch(self.texts.take(posts), self.times[posts], self.rows[posts], self.ids.take(posts), groups)
