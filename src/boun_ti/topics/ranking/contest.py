"""The default ranking: candidates compared closely with a sample of each set's distinct posts."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from boun_ti import _core
from boun_ti.corpus.foreign import ForeignWords
from boun_ti.corpus.postsets import PostSets
from boun_ti.index.reader import StoredIndex
from boun_ti.index.titles import without_qualifier
from boun_ti.index.vectors import Queries
from boun_ti.text.counts import Counts
from boun_ti.text.ragged import Offsets, offsets_of
from boun_ti.text.strings import Strings
from boun_ti.text.tokens import UNCOUNTED, Tokens
from boun_ti.text.vocabulary import Vocabulary
from boun_ti.threads import thread_count
from boun_ti.topics.cells import Cells
from boun_ti.topics.cosine.search import rank_by_cosine
from boun_ti.topics.cosine.usage import Usage, greatest_idf
from boun_ti.topics.cosine.weights import TermWeights, weigh_terms
from boun_ti.topics.exclusion import Exclusion
from boun_ti.topics.forms import forms_of
from boun_ti.topics.options import TopicOptions
from boun_ti.topics.ranking.candidates import best_named, best_pivoted, find_names
from boun_ti.topics.ranking.model import SIGNALS, Model
from boun_ti.topics.unknown import turn_on_unknown_words
from boun_ti.topics.words import PIECE, QUARTERS, read_names, read_words, tally_words

SAMPLE = 1500
TERMS_A_SET = 600
BY_COSINE, AFTER_PIVOT = 100, 40
# An excluded keyword is in most posts, and would bring in every article that mentions it.
EXCLUDED_EMPHASIS = 0.1
# A name that is less rare than this, about one article in 15, counts for less.
COMMON_NAME = 0.25


@dataclass(frozen=True, eq=False)
class Contest:
    """All that the kernel reads. `cells` name rows of `articles`, which `texts`, `titles` and `norms` describe."""

    words: Tokens
    sets: Offsets
    usage: Usage
    turns_on_unknown: NDArray[np.bool_]  # for each set
    emphasis: Queries
    families: NDArray[np.uint32]
    idf: NDArray[np.float32]
    telling_idf: float
    cells: Cells
    aliases: Tokens
    alias_offsets: Offsets
    articles: NDArray[np.int64]
    texts: Tokens
    titles: Tokens  # two rows an article: without its qualifier, and with it
    norms: NDArray[np.float32]

    def choose(self, model: Model, top: int, threads: int | None) -> pl.DataFrame:
        """Return up to `top` rows of (set, article, score, *SIGNALS) for each set, best first."""
        top = min(top, len(self.cells))
        chosen, scores, signals = _core.choose_articles(
            self, model.exponents, model.discount, top, thread_count(threads)
        )
        sets = np.searchsorted(self.cells.offsets, chosen, "right") - 1
        rows = pl.DataFrame({"set": sets, "article": self.articles[self.cells.articles[chosen]], "score": scores})
        return rows.hstack(pl.DataFrame(dict(zip(SIGNALS, signals.reshape(-1, len(SIGNALS)).T, strict=True))))


def prepare_contest(index: StoredIndex, samples: PostSets, options: TopicOptions, top: int) -> Contest:
    corpus = samples.corpus
    tokens = ForeignWords(corpus.vocabulary, corpus.language).stopped(corpus.tokens(samples.posts), samples.offsets)
    words = read_words(index, tokens, options.threads)
    tally = tally_words(index, words, samples.offsets, TERMS_A_SET, options.threads)
    offsets, terms, quarters = tally.offsets, tally.terms, tally.counts
    exclusion = Exclusion(options.keywords, index.language)
    weights, places = _weigh(index, terms, exclusion, options)
    counts = Counts(offsets, places, quarters)

    hits = rank_by_cosine(index, counts, weights, options, max(BY_COSINE, top))
    names = find_names(index, words, samples.offsets)
    if exclusion:
        names = names.filter(~exclusion.excludes(index.titles.take(names["article"].to_numpy())))
    found = [best_pivoted(index, hits, max(AFTER_PIVOT, top)), best_named(index, names)]
    candidates = pl.concat(found, how="vertical_relaxed").unique().sort("set", "article")
    aliases = candidates.with_row_index("cell").join(names.filter("is_alias"), ["set", "article"]).sort("cell")
    articles, cells = Cells.listed(candidates, len(samples)).renumbered()
    sizes, titles = np.diff(samples.offsets), index.titles.take(articles).tolist()
    totals = _count_words(tokens, samples.offsets, UNCOUNTED), _count_words(words, samples.offsets, UNCOUNTED | PIECE)
    return Contest(
        words=words,
        sets=samples.offsets,
        usage=Usage(offsets, terms, quarters / QUARTERS, weights.idf[places], sizes, *totals),
        turns_on_unknown=turn_on_unknown_words(index, tokens, samples.offsets),
        emphasis=Queries(offsets, terms, np.sqrt(weights.idf[places]).astype(np.float32), np.ones(len(samples))),
        families=forms_of(index).families,
        idf=index.idf,
        telling_idf=COMMON_NAME * greatest_idf(len(index)),
        cells=cells,
        aliases=index.lexicon.tokens(aliases["phrase"].to_numpy()),
        alias_offsets=offsets_of(np.bincount(aliases["cell"].to_numpy(), minlength=len(cells))),
        articles=articles,
        texts=index.passages.tokens(articles),
        titles=read_names(index, Strings.of(name for title in titles for name in (without_qualifier(title), title))),
        norms=index.vectors.norms[articles],
    )


def _count_words(posts: Tokens, sets: Offsets, uncounted: int) -> NDArray[np.int64]:
    places = np.flatnonzero(posts.flags & uncounted == 0)
    return np.diff(np.searchsorted(places, posts.offsets[sets]))


def _weigh(
    index: StoredIndex, terms: NDArray[np.uint32], exclusion: Exclusion, options: TopicOptions
) -> tuple[TermWeights, NDArray[np.uint32]]:
    """Return the weights of the distinct terms, and each term's place among them."""
    vocabulary = Vocabulary()
    places = vocabulary.add(index.vocabulary.strings.take(terms))
    weights = weigh_terms(index, vocabulary, options)
    weights.idf[exclusion.excludes(vocabulary.strings)] *= EXCLUDED_EMPHASIS**2
    return weights, places
