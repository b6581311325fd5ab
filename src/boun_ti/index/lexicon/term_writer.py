"""The second step of the merge: one vocabulary, numbered from the commonest term down."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from boun_ti.caching import cached
from boun_ti.index.build.parts import Part, PlacedPart
from boun_ti.index.lexicon.terms import inverse_document_frequency
from boun_ti.index.storage.arrays import save_array
from boun_ti.index.storage.columns import save_vocabulary
from boun_ti.index.storage.sorting import pairs_of
from boun_ti.jobs import Workers
from boun_ti.text.languages import Language
from boun_ti.text.strings import Strings
from boun_ti.text.vocabulary import Vocabulary

TERMS_A_STEP = 1 << 20


class Terms:
    """Stop words come first, then terms by falling frequency, then those that no article's text holds."""

    def __init__(self, strings: Strings, frequencies: NDArray[np.uint32], stop_words: int, articles: int) -> None:
        # With the places in the keys, NumPy's fastest sort is a stable one.
        keys = pairs_of(~frequencies[stop_words:], np.arange(stop_words, len(frequencies)))
        self.former_ids = np.concatenate([np.arange(stop_words, dtype=np.uint32), np.sort(keys).astype(np.uint32)])
        self.document_frequencies, self.stop_words, self.articles = frequencies[self.former_ids], stop_words, articles
        self._strings = strings

    @cached
    def vocabulary(self) -> Vocabulary:
        """Most of the merge needs only the ids, and so does not wait for this."""
        vocabulary = Vocabulary()
        for first in range(0, len(self.former_ids), TERMS_A_STEP):
            vocabulary.add(self._strings.take(self.former_ids[first : first + TERMS_A_STEP]))
        del self._strings, self.former_ids
        return vocabulary

    @property
    def idf(self) -> NDArray[np.float32]:
        return inverse_document_frequency(self.document_frequencies, self.articles).astype(np.float32)

    def include_added(self) -> None:
        """Give terms that were added to the vocabulary a frequency of 0."""
        added = len(self.vocabulary) - len(self.document_frequencies)
        self.document_frequencies = np.pad(self.document_frequencies, (0, added))

    def move_vocabulary(self, folder: Path) -> None:
        """Write it, and free its memory."""
        save_vocabulary(folder, "terms", self.vocabulary)
        del self.vocabulary

    def save_frequencies(self, folder: Path) -> None:
        save_array(folder, "document_frequencies", self.document_frequencies)
        save_array(folder, "idf", self.idf)


class TermGatherer:
    """Takes the parts in order, each as soon as it is written, and numbers their terms at the end."""

    def __init__(self, language: Language, scratch: Path) -> None:
        self._scratch, self._vocabulary = scratch, Vocabulary()
        self._stop_words = len(self._vocabulary.add(Strings.of(sorted(language.stop_words))))
        self._frequencies = np.zeros(0, np.uint32)
        self.id_paths: dict[Path, Path] = {}  # for each part, where `PlacedPart.term_ids` reads

    def add(self, path: Path) -> None:
        part = Part.load(path)
        ids = self._vocabulary.add(part.terms)
        self.id_paths[path] = self._scratch / f"term-ids-{len(self.id_paths)}"
        self.id_paths[path].write_bytes(ids.data)
        if len(self._vocabulary) > len(self._frequencies):
            self._frequencies = np.pad(self._frequencies, (0, len(self._vocabulary)))
        self._frequencies[ids] += part.document_frequencies

    def finish(self, parts: Sequence[PlacedPart], workers: Workers) -> Terms:
        """Number the terms, and write each part's ids."""
        strings, frequencies = self._vocabulary.strings, self._frequencies[: len(self._vocabulary)]
        del self._vocabulary, self._frequencies
        for placed in parts:
            part = placed.load()
            if placed.postings < part.count_offsets[-1]:  # it held an earlier copy of an article
                kept, ids = placed.of_articles(part.count_terms, part.count_offsets)[0], placed.term_ids()
                frequencies[ids] -= part.document_frequencies - np.bincount(kept, minlength=len(ids)).astype(np.uint32)
        terms = Terms(strings, frequencies, self._stop_words, sum(len(placed.articles) for placed in parts))
        new_ids = np.empty(len(frequencies), np.uint32)
        new_ids[terms.former_ids] = np.arange(len(new_ids), dtype=np.uint32)
        list(workers.map(lambda one: one.save_term_ids(new_ids.take(one.term_ids())), parts, len(parts)))
        return terms
