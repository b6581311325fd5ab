"""The articles that each name of a pool may stand for. `cpp/linking/candidates.cpp` lists them."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from boun_ti import _core
from boun_ti.index.names.table import Kind
from boun_ti.linking.model.forests import Integers
from boun_ti.linking.pool import Pool


@dataclass(frozen=True, eq=False)
class Candidates:
    """A row for each pair of a name and an article, in order of both."""

    names: Integers
    articles: Integers
    kinds: NDArray[np.uint16]
    anchors: NDArray[np.uint16]
    stem_anchors: NDArray[np.uint16]  # links whose text is any form of the name, where names inflect

    @classmethod
    def listed(cls, pool: Pool) -> Candidates:
        with pool.index.names.reading_senses():
            return cls(*_core.listed_candidates(pool.view, pool.threads))

    @classmethod
    def of(cls, names: Integers, articles: Integers, kind: Kind) -> Candidates:
        """The rows are in no order until they are merged."""
        return cls(names, articles, np.full(len(names), kind, np.uint16), *np.zeros((2, len(names)), np.uint16))

    def merged_with(self, others: list[Candidates]) -> Candidates:
        return Candidates(*_core.merge_candidates([self, *others])) if others else self

    def __len__(self) -> int:
        return len(self.names)

    def take(self, rows: Integers) -> Candidates:
        return Candidates(
            self.names[rows], self.articles[rows], self.kinds[rows], self.anchors[rows], self.stem_anchors[rows]
        )
