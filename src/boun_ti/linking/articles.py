"""Articles as vectors of their openings and of their titles, which posts are compared with."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from boun_ti.columns.ragged import renumbered
from boun_ti.columns.sparse import Places, SparseRows
from boun_ti.index.fulltext.passages import Weighing
from boun_ti.index.reader import StoredIndex
from boun_ti.linking.model.forests import Integers
from boun_ti.text.tokens import STOP

# An article is known by its opening, of which the first sentence or two count most.
PROFILE_TOKENS, LEAD_TOKENS, LEAD_WEIGHT = 400, 40, 3


@dataclass(frozen=True, eq=False)
class ArticleVectors:
    """The vectors of some distinct articles, and the place among them of each that was asked for."""

    profiles: SparseRows
    titles: SparseRows
    places: Integers

    @classmethod
    def of(cls, index: StoredIndex, articles: Integers, threads: int | None) -> ArticleVectors:
        distinct, places = renumbered(articles, len(index))
        profiles, titles = profiles_of(index, distinct, threads), title_vectors(index, distinct, threads)
        return cls(profiles, titles, places.astype(np.int64))


def profiles_of(index: StoredIndex, articles: Places, threads: int | None) -> SparseRows:
    """Return a unit vector of each article's opening."""
    weighing = Weighing(index.manifest.counts["stop_words"], index.names.heads, index.idf, LEAD_TOKENS, LEAD_WEIGHT)
    return index.passages.profiles(articles, PROFILE_TOKENS, weighing, threads)


def title_vectors(index: StoredIndex, articles: Integers, threads: int | None) -> SparseRows:
    """Return a unit vector of each article's title, with its qualifier."""
    from boun_ti.text.tokenizer import tokenize

    titles = tokenize(index.titles.take(articles), index.language)
    terms = index.term_ids(titles.vocabulary)[titles.ids]
    rows = SparseRows(titles.offsets, index.names.heads_of(terms.astype(np.uint32))).where(
        (terms >= 0) & (titles.flags & STOP == 0)
    )
    return rows.sums(np.arange(len(rows)), np.arange(len(rows) + 1), threads, idf=index.idf)
