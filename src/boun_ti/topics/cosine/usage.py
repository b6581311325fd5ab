"""How much sets of posts use each term, and the terms that lead each listed article."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from boun_ti import _core
from boun_ti.columns.counts import Counts
from boun_ti.columns.ragged import Offsets, offsets_of, row_of_each
from boun_ti.columns.tables import columns_of
from boun_ti.index.reader import StoredIndex
from boun_ti.index.vectors.reader import Queries
from boun_ti.threads import thread_count
from boun_ti.topics.cells import Cells
from boun_ti.topics.cosine.weights import TermWeights

LEADING_TERMS = 4
# A term in fewer of a set's posts than this neither makes a subject nor stands.
LEAST_SHARE = 0.005
# Past some 60,000 articles, a larger index changes the idf of rare terms alone.
GREATEST_IDF = 11.0


def rarity(idf: NDArray[np.floating[Any]], articles: int) -> NDArray[np.floating[Any]]:
    """Return idf on a scale that is much the same in any index: about 1 for a term that a single article holds."""
    return idf / greatest_idf(articles)


def greatest_idf(articles: int) -> float:
    return min(math.log(articles + 1), GREATEST_IDF)


@dataclass(frozen=True, eq=False)
class Usage:
    """Set i has `sizes[i]` posts and the index's `terms[offsets[i]:offsets[i + 1]]`, each in about `posts` of them."""

    offsets: Offsets
    terms: NDArray[np.uint32]
    posts: NDArray[np.float64]
    idf: NDArray[np.float64]  # on the posts' side
    sizes: NDArray[np.int64]
    words: NDArray[np.integer[Any] | np.floating[Any]]  # counted tokens
    known_words: NDArray[np.integer[Any] | np.floating[Any]]  # those that the index has

    @classmethod
    def of(cls, counts: Counts, weights: TermWeights, sizes: NDArray[np.int64]) -> Usage:
        sets = row_of_each(counts.offsets)
        is_known = weights.index_ids[counts.terms] >= 0
        words, known_words = (np.bincount(sets, counts.counts * kept, len(sizes)) for kept in (True, is_known))
        kept = np.flatnonzero(is_known & (counts.counts >= (LEAST_SHARE * sizes)[sets]))
        terms, posts = counts.terms[kept], np.minimum(counts.counts[kept], sizes[sets[kept]]).astype(np.float64)
        offsets = offsets_of(np.bincount(sets[kept], minlength=len(sizes)))
        index_ids = weights.index_ids[terms].astype(np.uint32)
        return cls(offsets, index_ids, posts, weights.idf[terms], sizes, words, known_words)

    def __len__(self) -> int:
        return len(self.sizes)

    def shares(self) -> pl.DataFrame:
        """Return rows of (set, term, share)."""
        sets = row_of_each(self.offsets)
        shares = pl.DataFrame({"set": sets, "term": self.terms, "share": self.posts / self.sizes[sets]})
        return shares.filter(pl.col("share") >= LEAST_SHARE)

    def leading_terms(self, index: StoredIndex, ranked: pl.DataFrame, threads: int | None) -> pl.DataFrame:
        """Return the terms that add most to the cosine of each row of (set, article), greatest first.

        The columns are set, article, term, posts, size and weight: the term's rarity times its part of the article's
        unit vector.
        """
        articles, cells = Cells.listed(columns_of(ranked["set", "article"]), len(self)).renumbered()
        idf = index.idf[self.terms]
        queries = Queries(
            self.offsets, self.terms, (self.posts * self.idf * idf).astype(np.float32), np.ones(len(self))
        )
        offsets, places, counts = _core.shared_terms(
            queries, cells, index.vectors.counts(articles), LEADING_TERMS, thread_count(threads)
        )
        rows = ranked.select("set", "article")[row_of_each(offsets)]
        parts = counts * idf[places] / index.vectors.norms[rows["article"].to_numpy()]
        return rows.with_columns(
            term=self.terms[places],
            posts=self.posts[places],
            size=self.sizes[rows["set"].to_numpy()],
            weight=rarity(np.minimum(self.idf[places], idf[places]), len(index)) * parts,
        )
