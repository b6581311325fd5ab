"""Articles as vectors of their openings and of their titles, which posts are compared with."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from boun_ti import _core
from boun_ti.columns.ragged import renumbered
from boun_ti.columns.sparse import KeptRows, Places, SparseRows
from boun_ti.index.fulltext.passages import Weighing
from boun_ti.index.reader import StoredIndex
from boun_ti.linking.model.forests import Integers

# An article is known by its opening, of which the first sentence or two count most.
PROFILE_TOKENS, LEAD_TOKENS, LEAD_WEIGHT = 400, 40, 3
KEPT_TERMS = 1 << 23  # those of some 60,000 articles, in 64 MB


@dataclass(frozen=True, eq=False)
class ArticleVectors:
    """The vectors of some distinct articles, and the place among them of each that was asked for."""

    profiles: SparseRows
    titles: SparseRows
    places: Integers


class Articles:
    """Reads an index's articles. One that `keeps` them serves a stream, whose windows ask for much the same ones."""

    def __init__(self, index: StoredIndex, keeps: bool = False) -> None:
        self.index = index
        self._profiles: Callable[[Integers, int], SparseRows] = partial(profiles_of, index)
        self._titles: Callable[[Integers], SparseRows] = partial(title_vectors, index)
        if keeps:
            self._profiles = KeptRows(self._profiles, len(index), KEPT_TERMS).take
            self._titles = KeptRows(self._titles, len(index), KEPT_TERMS // 16).take

    def vectors(self, articles: Integers, threads: int) -> ArticleVectors:
        distinct, places = renumbered(articles, len(self.index))
        return ArticleVectors(self._profiles(distinct, threads), self._titles(distinct), places.astype(np.int64))


def profiles_of(index: StoredIndex, articles: Places, threads: int | None) -> SparseRows:
    """Return a unit vector of each article's opening."""
    weighing = Weighing(index.manifest.counts["stop_words"], index.names.heads, index.idf, LEAD_TOKENS, LEAD_WEIGHT)
    return index.passages.profiles(articles, PROFILE_TOKENS, weighing, threads)


def title_vectors(index: StoredIndex, articles: Integers) -> SparseRows:
    """Return a unit vector of each article's title, with its qualifier."""
    from boun_ti.text.tokenizer import tokenize

    titles = tokenize(index.titles.take(articles), index.language)
    return SparseRows(*_core.weigh_titles(index, titles, index.term_ids(titles.vocabulary)))
