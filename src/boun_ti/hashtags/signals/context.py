"""C: how well an entity's language model, of its article and its fresh edits, predicts a hashtag's words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from boun_ti.columns.ragged import row_of_each
from boun_ti.columns.tables import places_among
from boun_ti.index.reader import StoredIndex
from boun_ti.text.counting import count_terms
from boun_ti.text.strings import Strings
from boun_ti.text.tokenizer import tokenize
from boun_ti.wikipedia.dumps.wikitext.markup import clean_wikitext
from boun_ti.wikipedia.history.revisions import Change

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

EDITS_WEIGHT = 0.9  # the slides' λ
PRIOR_WORDS = 2000  # of Dirichlet smoothing


@dataclass(frozen=True, eq=False)
class Words:
    """Counts of the index's terms, which ascend. `total` also covers the terms that the index lacks."""

    terms: Integers
    counts: Floats
    total: float

    @classmethod
    def of(cls, index: StoredIndex, terms: Integers, counts: NDArray[np.number]) -> "Words":
        """Keep the terms that some article holds. -1 stands for a term with no id."""
        kept = np.flatnonzero(terms >= 0)
        kept = kept[index.document_frequencies[terms[kept]] > 0]
        kept = kept[np.argsort(terms[kept])]
        return cls(terms[kept], counts[kept].astype(np.float64), float(counts.sum()))


def added_words(index: StoredIndex, changes: Sequence[Change]) -> Words:
    """Return the words that an article's prose has more of after the changes. Moved text adds nothing."""
    texts = Strings.of(text for change in changes for text in (change.before, change.after))
    tokens = tokenize(clean_wikitext(texts, index.site), index.language)
    counts = count_terms(tokens)
    signs = np.where(row_of_each(counts.offsets) % 2, 1, -1)
    gains = np.bincount(counts.terms, signs * counts.counts, len(tokens.vocabulary)).astype(np.int64)
    return Words.of(index, index.term_ids(tokens.vocabulary)[gains > 0], gains[gains > 0])


def _held_counts(index: StoredIndex, words: Words, entities: Integers) -> Floats:
    """Return how often each entity's article holds each of the words."""
    articles = index.vectors.counts(entities)
    held = np.zeros((len(entities), len(words.terms)))
    places = places_among(words.terms, articles.terms)
    found = np.flatnonzero(places >= 0)
    rows = np.searchsorted(articles.offsets, found, "right") - 1
    held[rows, places[found]] = articles.counts[found]
    return held


def context_similarity(
    index: StoredIndex, words: Words, entities: Integers, edits: Mapping[int, Words]
) -> tuple[Floats, NDArray[np.bool_]]:
    """Return exp(-KL) from the posts' words to each entity's model, and whether its article has any of them.

    The article's model is smoothed towards the wiki's, and that of the edits towards the article's. So an article
    with no edits keeps its own model, and a few added words cannot stand for all of it.
    """
    everywhere = index.document_frequencies[words.terms] / index.manifest.counts["postings"]
    held = _held_counts(index, words, entities)
    models = held + PRIOR_WORDS * everywhere
    models /= index.lengths[entities][:, None] + PRIOR_WORDS
    for row, entity in enumerate(entities.tolist() if edits else ()):
        if added := edits.get(entity):
            fresh = PRIOR_WORDS * models[row]
            _, ours, theirs = np.intersect1d(words.terms, added.terms, assume_unique=True, return_indices=True)
            fresh[ours] += added.counts[theirs]
            models[row] += EDITS_WEIGHT * (fresh / (added.total + PRIOR_WORDS) - models[row])
    shares = words.counts / max(words.counts.sum(), 1)
    return np.exp(np.log(models) @ shares - shares @ np.log(shares)), held.sum(axis=1) > 0
