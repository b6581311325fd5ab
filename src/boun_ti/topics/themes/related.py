"""The words and articles that go with a theme, in Wikipedia and in the posts."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
import polars as pl
from numpy.typing import NDArray

from boun_ti.columns.ragged import row_of_each, row_sums
from boun_ti.columns.sparse import SparseRows
from boun_ti.index.vectors.reader import Queries
from boun_ti.linking.articles import profiles_of, title_vectors
from boun_ti.linking.links import Links
from boun_ti.linking.model.forests import Integers
from boun_ti.linking.table import POSTS_A_STEP

Chances = NDArray[np.float64]

# A term with this weight in an article's text and opening together is wholly relevant to it.
FULL_WEIGHT = 0.4
# A term is taken to have this many more voices, so that one or two cannot make it sure.
UNSEEN_VOICES = 3
RELEVANCE_POWER, LEAST_WEIGHT, MOST_WEIGHT = 0.35, 0.1, 0.9
# An article with this cosine is as close as any, and then has this weight.
FULL_COSINE, CLOSEST_WEIGHT = 0.33, 0.6
# The log odds that an unmatched post is on the theme, for its closest article and its most telling term.
ODDS_FOR_COSINE, ODDS_FOR_COMPANY, ODDS_FOR_TERMS = 9, 4, 3

# How many voices use each term. All the themes of one input share that.
_VOICES: WeakKeyDictionary[Links, pl.DataFrame] = WeakKeyDictionary()


class Relatives:
    """`seeds` marks the wordings that surely match. Results are by wording."""

    def __init__(self, links: Links, articles: list[int], seeds: NDArray[np.bool_], threads: int | None) -> None:
        self._links, self._index, self._seeds, self._threads = links, links.index, seeds, threads
        self._articles = np.array(articles, np.int64)
        self._is_voice = np.diff(links.voices, prepend=-1) != 0

    def terms(self) -> pl.DataFrame:
        """Return rows of (row, term, weight). A word of another name, as Bush of George Bush, tells nothing."""
        telling = self.weights.filter(pl.col("weight") > LEAST_WEIGHT).select("term", "weight")
        found = []
        for wordings in self.steps():
            said = self._said(wordings, telling["term"]).join(telling, "term")
            others = self._linked(wordings).filter(pl.col("row").is_in(said["row"].implode()))
            others = others.join(self.cosines.filter("is_name", ~pl.col("is_own")), "article")
            articles, places = np.unique(others["article"].to_numpy(), return_inverse=True)
            titles = title_vectors(self._index, articles).take(places)
            taken = pl.DataFrame({"row": others["row"].gather(row_of_each(titles.offsets)), "term": titles.terms})
            found.append(said.join(taken, ["row", "term"], "anti"))
        return pl.concat(found).sort("row", "term")

    def concepts(self) -> pl.DataFrame:
        """Return rows of (article, weight). One name does not stand for another, however alike their articles are."""
        weight = CLOSEST_WEIGHT * (pl.col("with_concepts") / FULL_COSINE).clip(0, 1) ** 2
        return self.cosines.filter(~pl.col("is_name"), ~pl.col("is_own")).select("article", weight=weight)

    def odds(self) -> Chances:
        """Return odds of being on the theme, up to a common factor."""
        odds = np.zeros(len(self._seeds))
        for wordings in self.steps():
            said = self._said(wordings).join(self.weights, "term").sort("row", "term")
            told = ODDS_FOR_TERMS * (pl.col("relevance") * pl.col("company")).sum().clip(0, 1).sqrt()
            said = said.group_by("row").agg(odds=ODDS_FOR_COMPANY * pl.max("company").sqrt() + told)
            linked = self._linked(wordings).join(self.cosines.filter(~pl.col("is_own")), "article")
            linked = linked.group_by("row").agg(odds=ODDS_FOR_COSINE * pl.max("cosine").clip(0, FULL_COSINE))
            for part in said, linked:
                odds[part["row"].to_numpy()] += part["odds"].to_numpy()
        return np.exp(odds.round(4))

    @cached_property
    def cosines(self) -> pl.DataFrame:
        """A row for each linked article: its greatest cosine with the theme's articles, and with its concepts."""
        articles = np.unique(self._links.targets[self._links.targets < len(self._index)])
        own = self._vectors
        queries = Queries(own.offsets, own.terms, own.weights, np.ones(len(own)))
        cosines = self._index.vectors.scores(queries, articles, threads=self._threads)
        columns = {
            "article": articles,
            "cosine": cosines.max(axis=0, initial=0),
            "with_concepts": cosines[~self._are_names(self._articles)].max(axis=0, initial=0),
            "is_name": self._are_names(articles),
            "is_own": np.isin(articles, self._articles),
        }
        return pl.DataFrame(columns)

    def steps(self) -> Iterator[Integers]:
        """Yield all wordings, a bounded number at a time, in at least one step."""
        yield from np.array_split(np.arange(len(self._seeds)), len(self._seeds) // POSTS_A_STEP + 1)

    @cached_property
    def _vectors(self) -> SparseRows:
        counts = self._index.vectors.counts(self._articles)
        weights = np.sqrt(counts.counts) * self._index.idf[counts.terms]
        norms = np.sqrt(row_sums(weights**2, counts.offsets)).clip(1e-9)[row_of_each(counts.offsets)]
        return SparseRows(counts.offsets, counts.terms, (weights / norms).astype(np.float32))

    @cached_property
    def weights(self) -> pl.DataFrame:
        """A row for each term. `company` is how much of its use, beyond chance, is in seeds."""
        if self._links not in _VOICES:
            _VOICES[self._links] = self._count_voices(self._is_voice)
        seeds = self._count_voices(self._is_voice & self._seeds).rename({"voices": "seeds"})
        terms = _VOICES[self._links].join(seeds, "term", "left").fill_null(0)
        leads = profiles_of(self._index, self._articles, self._threads)
        titles = title_vectors(self._index, self._articles)
        for name, vectors in ("text", self._vectors), ("lead", leads), ("title", titles):
            heads = self._index.names.heads_of(vectors.terms)
            written = pl.DataFrame({"article": row_of_each(vectors.offsets), "term": heads, name: vectors.weights})
            terms = terms.join(
                written.group_by("article", "term").sum().group_by("term").agg(pl.max(name)), "term", "left"
            )
        usual = self._seeds[self._is_voice].sum() / max(self._is_voice.sum(), 1)
        relevance = (pl.sum_horizontal("text", "lead") / FULL_WEIGHT).clip(0, 1).cast(pl.Float64)
        company = ((pl.col("seeds") + relevance) / (pl.col("voices") + UNSEEN_VOICES) - usual).clip(0)
        weight = (relevance**RELEVANCE_POWER * company ** (1 - RELEVANCE_POWER)).clip(0, MOST_WEIGHT)
        # A piece of a longer title is in every seed that spells it out, which says nothing of the word alone.
        weight *= (pl.col("seeds") > 0) * pl.col("title").fill_null(1)
        return terms.select("term", relevance=relevance, company=company, weight=weight)

    def _count_voices(self, is_counted: NDArray[np.bool_]) -> pl.DataFrame:
        steps = (self._said(wordings[is_counted[wordings]]) for wordings in self.steps())
        return pl.concat(said.group_by("term").len("voices") for said in steps).group_by("term").sum()

    def _said(self, wordings: Integers, only: pl.Series | None = None) -> pl.DataFrame:
        terms = self._links.terms(wordings)
        columns = {"row": wordings[row_of_each(terms.offsets)], "term": self._index.names.heads_of(terms.terms)}
        said = pl.DataFrame({**columns, "form": terms.terms})
        said = said if only is None else said.filter(pl.col("term").is_in(only.implode()))
        return said.unique(["row", "term"], keep="first")

    def _linked(self, wordings: Integers) -> pl.DataFrame:
        found, offsets = self._links.of_wordings(wordings)
        return pl.DataFrame({"row": wordings[row_of_each(offsets)], "article": self._links.targets[found["usage"]]})

    def _are_names(self, articles: Integers) -> NDArray[np.bool_]:
        return self._index.names.article_facts(articles)["proper"] >= 0.5
