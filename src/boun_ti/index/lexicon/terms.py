"""The index's vocabulary, numbered from the commonest term down."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boun_ti.columns.ragged import Offsets
from boun_ti.index.storage.columns import StoredVocabulary, checked_ids
from boun_ti.text.languages import Language
from boun_ti.text.strings import Strings
from boun_ti.text.tokens import STOP, Tokens


def inverse_document_frequency(frequencies: NDArray[np.integer[Any]], documents: int) -> NDArray[np.float64]:
    """Return log(N / df), counting an unseen term as seen once.

    A lone document counts as one of two, or all its terms would weigh nothing and no text could find it.
    """
    return np.log(max(documents, 2) / np.maximum(frequencies, 1))


class StoredTerms:
    """The mapped vocabulary, and the passage of tokens into and out of its numbering."""

    def __init__(self, folder: Path, stop_words: int, language: Language) -> None:
        self.vocabulary = StoredVocabulary(folder, "terms")
        self.language, self._stop_words = language, stop_words
        # These were found only after the terms had been numbered.
        self._function_words = self.vocabulary.find(Strings.of(language.function_words))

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
        if len(self._function_words):
            flags |= np.isin(terms, self._function_words) * np.uint8(STOP)
        return Tokens(self.vocabulary, terms, flags, offsets)
