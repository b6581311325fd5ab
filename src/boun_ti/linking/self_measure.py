"""How well the linker does on one wiki: some articles' links are hidden, and their sentences are linked as posts."""

from copy import copy
from dataclasses import asdict, dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boun_ti import _core
from boun_ti.columns.ragged import positions_of, row_of_each
from boun_ti.corpus.loading import read_corpus
from boun_ti.index.names.table import FEWEST_LINKS, Names
from boun_ti.index.reader import StoredIndex
from boun_ti.linking.linker import Linker
from boun_ti.linking.links import Links
from boun_ti.linking.model.forests import Integers, fitted_model, model_name
from boun_ti.linking.periods import LinkedPeriod, Period
from boun_ti.posts.options import ReadOptions
from boun_ti.text.tokens import AFTER_BREAK, CAPITAL

# Articles are hidden up to this many tokens, or this share of those that have links.
HIDDEN_TOKENS, HIDDEN_SHARE, LONGEST_ARTICLE = 60_000, 0.1, 6_000
ARTICLES_DRAWN = 20_000
SENTENCE_BYTES = 80  # a sentence ends at the first punctuation after these


@dataclass(frozen=True)
class SelfMeasure:
    """Each article's titles are compared as a set, since editors link a title only once."""

    hidden_links: int = 0
    link_precision: float | None = None
    link_recall: float | None = None

    def __str__(self) -> str:
        return (
            f"With {self.hidden_links:,} of the wiki's links hidden, the linker finds {self.link_recall:.0%} of them"
            f" again, and editors made {self.link_precision:.0%} of the links that it gives."
        )


def describe_index(index: StoredIndex) -> dict[str, Any]:
    return index.info() | asdict(measure_links(index))


def measure_links(index: StoredIndex, threads: int | None = None) -> SelfMeasure:
    if index.manifest.counts["links"] < FEWEST_LINKS or not len(hidden := _draw_articles(index)):
        return SelfMeasure()
    offsets, targets = index.links.outgoing(hidden)
    truth, (texts, sources) = hidden[row_of_each(offsets)] << 32 | targets, _sentences(index, hidden)
    corpus = read_corpus(texts, ReadOptions(), index.language, threads)
    posts, sources = np.arange(len(corpus)), sources[corpus.rows]
    period, blind = Period.of(index, corpus, posts, threads=threads), copy(index)
    blind.names = _names_without(index, _anchors_of(period, sources, truth), targets)
    model, period = fitted_model(model_name(index)), replace(period, pool=replace(period.pool, index=blind))
    links = Links(period.pool.articles, corpus, model, [LinkedPeriod.of(period, Linker(period.pool, model))])
    found, offsets = links.of_posts(posts)
    owners, articles = sources[row_of_each(offsets)], links.targets[found["usage"]]
    given = np.unique((owners << 32 | articles)[(articles < len(index)) & (articles != owners)])
    right = int(np.isin(given, truth).sum())
    return SelfMeasure(len(truth), round(right / max(len(given), 1), 2), round(right / len(truth), 2))


def _draw_articles(index: StoredIndex) -> Integers:
    """A fixed scatter, which no new version of a random generator can change."""
    drawn = np.unique(np.arange(min(len(index), ARTICLES_DRAWN)) * len(index) // min(len(index), ARTICLES_DRAWN))
    drawn = drawn[(np.diff(index.links.outgoing(drawn)[0]) > 0) & (index.lengths[drawn] <= LONGEST_ARTICLE)]
    drawn = drawn[np.argsort(drawn * 0x9E3779B1 % (1 << 32))][: int(HIDDEN_SHARE * len(drawn))]
    return np.sort(drawn[np.cumsum(index.lengths[drawn]) <= HIDDEN_TOKENS])


def _sentences(index: StoredIndex, articles: Integers) -> tuple[list[str], Integers]:
    """Spell out the stored tokens. Return the sentences, and each one's article."""
    from boun_ti.text.tokenizer import are_pairs, words_of

    tokens = index.passages.tokens(articles)
    terms = index.vocabulary.strings.take(tokens.ids)
    words = words_of(terms, index.language)
    spelt, sizes = words.tolist(), np.diff(words.offsets).tolist()
    flags, is_pair = tokens.flags.tolist(), are_pairs(terms, words).tolist()
    texts, sources = [], []
    for article, (start, end) in zip(articles.tolist(), pairwise(tokens.offsets.tolist()), strict=True):
        size = SENTENCE_BYTES
        for at in range(start, end):
            if at == start or (flags[at] & AFTER_BREAK and size >= SENTENCE_BYTES):
                texts.append("")
                sources.append(article)
                size = 0
            word = index.site.capital(spelt[at][0]) + spelt[at][1:] if flags[at] & CAPITAL else spelt[at]
            texts[-1] += ", " * (flags[at] & AFTER_BREAK > 0 and size > 0) + word + " " * (not is_pair[at])
            size += sizes[at] + 1
    return texts, np.array(sources, np.int64)


def _anchors_of(period: Period, sources: Integers, truth: Integers) -> Integers:
    """Return name << 32 | article, once for each hidden article that holds the name and links to that article.

    The index does not say which words were the link, so each of them counts. That errs on the low side.
    """
    mentions, names = period.pool.mentions, period.pool.index.names
    owners = np.empty(len(mentions.voices), np.int64)
    owners[period.wordings] = sources
    owners, used = owners[row_of_each(mentions.offsets)], mentions.usage_names[mentions.mentions["usage"]]
    listed = [names.table.find(mentions.names[key])[used] for key in ("key", "head_key")]
    pairs = np.unique(np.concatenate([(owners << 32 | rows)[rows >= 0] for rows in listed]))
    senses = names.senses(pairs & 0xFFFFFFFF)
    pairs = pairs[row_of_each(senses.offsets)]
    is_linked = np.isin(pairs >> 32 << 32 | senses.articles, truth)
    return np.sort(((pairs & 0xFFFFFFFF) << 32 | senses.articles)[is_linked])


def _names_without(index: StoredIndex, anchors: Integers, targets: NDArray[np.uint32]) -> Names:
    """Return an index's names as they would be without some links."""
    names, stored = copy(index.names), index.names.arrays
    senses, articles = stored.senses.copy(), stored.articles.copy()
    named = np.unique(anchors >> 32)
    places, offsets = positions_of(stored.sense_offsets, named)
    pairs = named[row_of_each(offsets)] << 32 | senses[places, 0]
    counts = senses.view(np.uint16)[:, 3]
    counts[places] = (counts[places] - (anchors.searchsorted(pairs, "right") - anchors.searchsorted(pairs))).clip(0)

    linked, hidden = np.unique(targets, return_counts=True)
    facts, links = names.article_facts(linked), index.links.in_degrees(linked)
    facts["in_links"] = np.log1p(np.expm1(facts["in_links"]) * (links - hidden) / np.maximum(links, 1))
    facts["link_share"] += np.log((links - hidden + _core.FEW_LINKS) / (links + _core.FEW_LINKS))
    articles.view(np.float16)[linked] = np.column_stack(list(facts.values()))
    names.arrays = replace(stored, senses=senses, articles=articles)
    return names
