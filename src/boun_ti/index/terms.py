"""The second step of the merge: one vocabulary, numbered from the commonest term down."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boun_ti.index.arrays import save_array
from boun_ti.index.columns import StoredVocabulary, checked_ids, save_vocabulary
from boun_ti.index.parts import PlacedPart
from boun_ti.text.languages import Language
from boun_ti.text.ragged import Offsets
from boun_ti.text.strings import Strings
from boun_ti.text.tokens import STOP, Tokens
from boun_ti.text.vocabulary import Vocabulary

TERMS_A_STEP = 1 << 20


def inverse_document_frequency(frequencies: NDArray[np.integer[Any]], documents: int) -> NDArray[np.float64]:
    """Return log(N / df), counting an unseen term as seen once.

    A lone document counts as one of two, or all its terms would weigh nothing and no text could find it.
    """
    return np.log(max(documents, 2) / np.maximum(frequencies, 1))


@dataclass(eq=False)
class Terms:
    """Stop words come first, then terms by falling frequency, then those that no article's text holds."""

    vocabulary: Vocabulary
    document_frequencies: NDArray[np.uint32]
    stop_words: int
    articles: int

    @property
    def idf(self) -> NDArray[np.float32]:
        return inverse_document_frequency(self.document_frequencies, self.articles).astype(np.float32)

    def include_added(self) -> None:
        """Give terms that were added to the vocabulary a frequency of 0."""
        added = len(self.vocabulary) - len(self.document_frequencies)
        self.document_frequencies = np.pad(self.document_frequencies, (0, added))

    def save(self, folder: Path) -> None:
        save_vocabulary(folder, "terms", self.vocabulary)
        save_array(folder, "document_frequencies", self.document_frequencies)
        save_array(folder, "idf", self.idf)


def merge_terms(parts: Iterable[PlacedPart], language: Language) -> Terms:
    """Number the terms, and write each part's ids where `PlacedPart.term_ids` reads them."""
    stop_words = Strings.of(sorted(language.stop_words))
    parts, strings, frequencies = _gather(parts, stop_words)
    by_frequency = np.argsort(~frequencies[len(stop_words) :], kind="stable") + len(stop_words)
    order = np.concatenate([np.arange(len(stop_words)), by_frequency])
    del by_frequency
    vocabulary, new_ids = Vocabulary(), np.empty(len(order), np.uint32)
    for first in range(0, len(order), TERMS_A_STEP):
        step = order[first : first + TERMS_A_STEP]
        new_ids[step] = vocabulary.add(strings.take(step))
    for placed in parts:
        placed.save_term_ids(new_ids.take(placed.term_ids()))
    return Terms(vocabulary, frequencies[order], len(stop_words), sum(len(placed.articles) for placed in parts))


def _gather(parts: Iterable[PlacedPart], stop_words: Strings) -> tuple[list[PlacedPart], Strings, NDArray[np.uint32]]:
    vocabulary = Vocabulary()
    vocabulary.add(stop_words)
    seen, frequencies = [], np.zeros(0, np.uint32)
    for placed in parts:
        seen.append(placed)
        part = placed.load()
        ids = vocabulary.add(part.terms)
        placed.save_term_ids(ids)
        if len(vocabulary) > len(frequencies):
            frequencies = np.pad(frequencies, (0, len(vocabulary)))
        if placed.postings == part.count_offsets[-1]:
            frequencies[ids] += part.document_frequencies
        else:
            kept_terms, _ = placed.of_articles(part.count_terms, part.count_offsets)
            frequencies[ids] += np.bincount(kept_terms, minlength=len(ids)).astype(np.uint32)
    return seen, vocabulary.strings, frequencies[: len(vocabulary)]


class StoredTerms:
    """The mapped vocabulary, and the passage of tokens into and out of its numbering."""

    def __init__(self, folder: Path, stop_words: int) -> None:
        self.vocabulary = StoredVocabulary(folder, "terms")
        self._stop_words = stop_words

    def ids_of(self, tokens: Tokens) -> NDArray[np.int64]:
        """Return the index's id for each token, or -1."""
        if tokens.vocabulary is self.vocabulary:
            return tokens.ids.astype(np.int64)
        strings = tokens.vocabulary.strings
        if len(tokens.ids) < len(strings):
            return self.vocabulary.find(strings.take(tokens.ids))
        return self.vocabulary.find(strings)[tokens.ids]

    def tokens(self, path: Path, terms: NDArray[np.uint32], flags: NDArray[np.uint8], offsets: Offsets) -> Tokens:
        """Return what was read from `path` as tokens, with stop words flagged."""
        flags |= (checked_ids(path, terms, len(self.vocabulary)) < self._stop_words) * np.uint8(STOP)
        return Tokens(self.vocabulary, terms, flags, offsets)
