"""The paper's two rankings: the exact cosine, and the cosine among the articles that a prefilter finds."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from boun_ti.columns.counts import Counts
from boun_ti.columns.ragged import row_of_each
from boun_ti.index.reader import StoredIndex
from boun_ti.index.vectors.reader import Queries
from boun_ti.topics.cells import place_in
from boun_ti.topics.cosine.weights import TermWeights
from boun_ti.topics.exclusion import Exclusion
from boun_ti.topics.options import TopicOptions

SCHEMA = pl.Schema({"set": pl.Int64, "article": pl.Int64, "score": pl.Float32})
WIDENING = 8
# A set is filtered first once its prefilter can find no more than this many articles for each leader to be checked.
MATCHES_A_LEADER = 32


def rank_by_cosine(
    index: StoredIndex, counts: Counts, weights: TermWeights, options: TopicOptions, top: int
) -> pl.DataFrame:
    """Return up to `top` rows of (set, article, score) for each row of `counts`, best first."""
    is_paper = options.method_name == "paper"
    search = _Search(
        index=index,
        queries=weights.queries(counts),
        heavy_terms=_heavy_terms(counts, weights, options.mu) if is_paper else None,
        exclusion=Exclusion(options.keywords, index.language),
        synonyms=is_paper and index.has_synonyms,
        top=min(top, len(index)),
        threads=options.threads,
    )
    return pl.concat([SCHEMA.to_frame(), *search.run()]).sort("set", maintain_order=True)


def _heavy_terms(counts: Counts, weights: TermWeights, mu: int) -> list[NDArray[np.int64]]:
    heaviest = (weights.index_ids[weights.heaviest(counts, row, mu)] for row in range(len(counts)))
    return [terms[terms >= 0] for terms in heaviest]


@dataclass(frozen=True, eq=False)
class _Search:
    """Ranking first and filtering the leaders gives the same list as filtering first. Each set gets the cheaper."""

    index: StoredIndex
    queries: Queries
    heavy_terms: list[NDArray[np.int64]] | None  # each set's prefilter
    exclusion: Exclusion
    synonyms: bool
    top: int
    threads: int | None

    def run(self) -> Iterator[pl.DataFrame]:
        unfilled, most_matches = np.arange(len(self.queries)), np.full(len(self.queries), np.inf)
        if self.heavy_terms is not None:
            most_matches[:] = [self.index.fulltext.most_listed(terms) for terms in self.heavy_terms]
        asked = 3 * self.top if self.exclusion else self.top
        while len(unfilled):
            is_narrow = most_matches[unfilled] <= MATCHES_A_LEADER * asked
            yield from map(self._filter_first, unfilled[is_narrow].tolist())
            rows, unfilled = self._rank_first(unfilled[~is_narrow], min(asked, len(self.index)))
            yield rows
            asked *= WIDENING

    def _filter_first(self, row: int) -> pl.DataFrame:
        assert self.heavy_terms is not None
        articles = self.index.fulltext.holding(self.heavy_terms[row])
        scores = self.index.vectors.scores(self.queries.take(np.array([row])), articles, self.synonyms, self.threads)[0]
        kept = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)]
        kept = kept[self._is_allowed(articles[kept])][: self.top]
        return pl.DataFrame([np.full(len(kept), row), articles[kept], scores[kept]], SCHEMA, orient="col")

    def _rank_first(self, sets: NDArray[np.int64], asked: int) -> tuple[pl.DataFrame, NDArray[np.int64]]:
        """Return the rows of the sets that this many leaders settle, and the other sets."""
        hits = self.index.vectors.top(self.queries.take(sets), asked, self.synonyms, self.threads)
        owners = row_of_each(hits.offsets)
        is_kept = self._is_allowed(hits.articles)
        if self.heavy_terms is not None:
            for row, start, end in zip(sets, hits.offsets, hits.offsets[1:], strict=False):
                is_kept[start:end] &= self.index.fulltext.matching(self.heavy_terms[row], hits.articles[start:end])
        is_filled = np.bincount(owners[is_kept], minlength=len(sets)) >= self.top
        is_done = is_filled | (np.diff(hits.offsets) < asked) | (asked == len(self.index))
        rows = pl.DataFrame([sets[owners], hits.articles, hits.scores], SCHEMA, orient="col")
        return rows.filter(is_kept & is_done[owners]).filter(place_in("set") < self.top), sets[~is_done]

    def _is_allowed(self, articles: NDArray[np.int64]) -> NDArray[np.bool_]:
        if not self.exclusion:
            return np.ones(len(articles), np.bool_)
        return ~self.exclusion.excludes(self.index.titles.take(articles))
