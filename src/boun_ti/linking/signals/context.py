"""Whether an article fits what the posts say."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from boun_ti.caching import cached
from boun_ti.columns.ragged import lengths_of, offsets_of
from boun_ti.columns.sparse import SparseRows
from boun_ti.index.reader import StoredIndex
from boun_ti.linking.candidates import Candidates
from boun_ti.linking.mentions.shapes import NO_WORD
from boun_ti.linking.model.forests import Floats, Integers, Signals, falling, rising
from boun_ti.linking.pool import Pool, profiles_of
from boun_ti.text.tokens import STOP

SURE_ARTICLES = 40


def title_vectors(index: StoredIndex, articles: Integers, threads: int | None) -> SparseRows:
    """Return a unit vector of each article's title, with its qualifier."""
    from boun_ti.text.tokenizer import tokenize

    titles = tokenize(index.titles.take(articles), index.language)
    terms = index.term_ids(titles.vocabulary)[titles.ids]
    rows = SparseRows(titles.offsets, index.names.heads_of(terms.astype(np.uint32))).where(
        (terms >= 0) & (titles.flags & STOP == 0)
    )
    return rows.sums(np.arange(len(rows)), np.arange(len(rows) + 1), threads, idf=index.idf)


class ContextSignals(Signals):
    """A row for each candidate. A name's context is the other words of the posts that use it."""

    def __init__(self, pool: Pool, candidates: Candidates) -> None:
        self.pool, self.candidates = pool, candidates
        articles, self.article_places = candidates.numbered_articles
        names = candidates.names[candidates.offsets[:-1]]
        self.profiles, self._titles = (
            profiles_of(pool.index, articles, pool.threads),
            title_vectors(pool.index, articles, pool.threads),
        )
        self._terms = pool.terms_of(names)
        self._contexts = pool.contexts(names, self._terms)

    @rising
    def context(self) -> ArrayLike:
        return self._with_names(self._contexts, self.profiles)

    @rising
    def context_lead(self) -> ArrayLike:
        return self.lead(self.context)

    @rising
    def title_in_context(self) -> ArrayLike:
        """Whether the posts that use the name also use the rest of the title."""
        return self._with_names(self._contexts, self._titles)

    @rising
    def title_lead(self) -> ArrayLike:
        return self.lead(self.title_in_context)

    @rising
    def name_in_article(self) -> ArrayLike:
        """Unknown for function words, which no profile holds."""
        weights = self._with_names(self._terms, self.profiles)
        return np.where(self.pool.mentions.are_shouted[self.candidates.names], np.nan, weights)

    @rising
    def name_in_title(self) -> ArrayLike:
        return self._with_names(self._terms, self._titles)

    @rising
    def pool_cosine(self) -> ArrayLike:
        return self.with_all(self.pool.words)[self.article_places]

    @rising
    def pool_lead(self) -> ArrayLike:
        return self.lead(self.pool_cosine)

    def lead(self, values: Floats, noise: float = 0.02) -> Floats:
        """Return how far ahead of its best rival each is, from -1 to 1. A name of few voices tells less."""
        rivals = self.candidates.best_rival(values)
        return (values - rivals) / (values + rivals + np.float32(noise)) * self._reliability

    @cached
    def _reliability(self) -> Floats:
        voices = self.pool.mentions.name_voices[self.candidates.names]
        return np.sqrt(voices / (voices + 4))

    def with_all(self, vector: SparseRows) -> Floats:
        """Return one vector's product with each article."""
        articles = np.arange(len(self.profiles))
        return vector.dots(np.zeros_like(articles), self.profiles, articles, self.pool.threads)

    def _with_names(self, names: SparseRows, articles: SparseRows) -> Floats:
        return names.dots(self.candidates.name_places, articles, self.article_places, self.pool.threads)


class CoherenceSignals(Signals):
    """A row for each candidate, given a first estimate of the chance of each."""

    def __init__(self, context: ContextSignals, chances: Floats) -> None:
        self._context, self._candidates, self._places = context, context.candidates, context.article_places
        self._voices = context.pool.mentions.name_voices[self._candidates.names]
        self._chances: Floats = chances / self._candidates.summed(chances).clip(1)

    @rising
    def coherence(self) -> ArrayLike:
        """The mean cosine with the other articles that the pool most surely names."""
        context = self._context
        weights = np.sqrt(np.bincount(self._places, self._chances**3 * self._voices)).astype(np.float32)
        sure = np.argsort(-weights, kind="stable")[:SURE_ARTICLES]
        profiles, own = context.profiles.take(sure), np.zeros_like(weights)
        own[sure] = weights[sure]
        scaled = SparseRows(
            profiles.offsets, profiles.terms, profiles.weights * np.repeat(own[sure], lengths_of(profiles.offsets))
        )
        centre = scaled.sums(np.arange(len(sure)), offsets_of([len(sure)]), context.pool.threads)
        return ((context.with_all(centre) - own).clip(0) / (own.sum() - own + 0.5))[self._places]

    @rising
    def coherence_lead(self) -> ArrayLike:
        return self._context.lead(self.coherence)

    @rising
    def fit_lead(self) -> ArrayLike:
        """The leads in context and in coherence together, which trees cannot add up."""
        context = self._context
        return context.context_lead + context.pool_lead + self.coherence_lead + np.tanh(self.support_lead / 3) / 2

    @rising
    def support(self) -> ArrayLike:
        """The voices that are expected to mean this article by other names."""
        return np.log1p(self._other_voices)

    @rising
    def support_share(self) -> ArrayLike:
        return self._other_voices / (self._other_voices + self._voices)

    @rising
    def support_lead(self) -> ArrayLike:
        return self.support - self._candidates.best_rival(self.support)

    @rising
    def chance_lead(self) -> ArrayLike:
        return self._chances / (self._chances + self._candidates.best_rival(self._chances) + 0.05)

    @cached
    def _other_voices(self) -> Floats:
        own = self._chances**2 * self._voices
        return (np.bincount(self._places, own)[self._places] - own).clip(0).astype(np.float32)


class NeighbourSignals(Signals):
    """A row for each pair of a usage and a candidate of its name. "Mike" tells that "Brown" is not Gordon."""

    def __init__(self, context: ContextSignals, usages: Integers, candidates: Integers) -> None:
        self._context, self._candidates = context, candidates
        self._usages = context.pool.mentions.usages.take(usages)

    @rising
    def neighbour_in_article(self) -> ArrayLike:
        context, neighbours = self._context, self._usages["neighbour"]
        rows = np.flatnonzero(neighbours != NO_WORD)
        weights, articles = np.full(len(neighbours), np.nan, np.float32), context.article_places[self._candidates[rows]]
        terms = context.pool.word_terms(neighbours[rows])
        weights[rows] = context.profiles.dots(articles, terms, np.arange(len(rows)), context.pool.threads)
        return weights

    @falling
    def strangers(self) -> ArrayLike:
        """The share of the name's voices that put it beside a word which the article lacks."""
        return self._share(self.neighbour_in_article == 0)

    @rising
    def companions(self) -> ArrayLike:
        return self._share(self.neighbour_in_article > 0)

    def _share(self, is_counted: NDArray[np.bool_]) -> ArrayLike:
        voices = self._usages["voices"].astype(np.float64)
        return (np.bincount(self._candidates, voices * is_counted) / (np.bincount(self._candidates, voices) + 1))[
            self._candidates
        ]
