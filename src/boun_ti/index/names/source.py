"""The parts of an index that its names are derived from."""

from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from boun_ti.index.fulltext.passages import Passages
from boun_ti.index.lexicon.phrases import Lexicon, longest_name
from boun_ti.index.lexicon.terms import StoredTerms
from boun_ti.index.lexicon.titles import Titles
from boun_ti.index.links.graph import Links
from boun_ti.index.names.table import Keys, stem_hashes
from boun_ti.index.storage.arrays import load_array
from boun_ti.text.strings import Strings
from boun_ti.text.tokenizer import are_pairs, words_of
from boun_ti.text.vocabulary import hash_strings
from boun_ti.wikipedia.site import Site

FIRST_YEAR, LAST_YEAR = 1000, 2048  # a half float holds every whole number up to there


class Source:
    """Reads a build's folder, published or not."""

    def __init__(self, folder: Path, site: Site, counts: dict[str, int]) -> None:
        self.language, self.articles, self.stop_words = site.language, counts["articles"], counts["stop_words"]
        self.terms = StoredTerms(folder, self.stop_words, self.language)
        self.vocabulary = self.terms.vocabulary
        self.titles, self.links = Titles(folder, site), Links(folder, self.articles)
        self.passages = Passages(folder, self.terms, self.articles)
        self.lexicon = Lexicon(folder, self.terms, self.articles)
        self.lengths = load_array(folder, "lengths", np.uint32, self.articles)
        self.longest_name = longest_name(self.language)

    @cached_property
    def words(self) -> Strings:
        """What each term stands for in a name."""
        return words_of(self.vocabulary.strings, self.language)

    @cached_property
    def hashes(self) -> Keys:
        return hash_strings(self.words)

    @cached_property
    def spellings(self) -> list[Keys]:
        """The hashes that names are listed under: those of their words, and of their stems where they inflect."""
        if not self.language.is_inflected:
            return [self.hashes]
        named, stems = self.lexicon.terms(), np.zeros_like(self.hashes)
        stems[named] = stem_hashes(self.words.take(named), self.language, self.vocabulary)
        return [self.hashes, stems]

    @cached_property
    def word_ids(self) -> NDArray[np.uint32]:
        """The term that each of `words` is, or else one past all terms."""
        return self.vocabulary.find(self.words).astype(np.uint32)

    @cached_property
    def is_pair(self) -> NDArray[np.bool_]:
        return are_pairs(self.vocabulary.strings, self.words)

    @cached_property
    def is_wordless(self) -> NDArray[np.bool_]:
        """Marks the terms that are one letter or begin with a digit."""
        strings = self.vocabulary.strings
        is_letter = self.words.letters() < 2 if self.language.is_paired else np.diff(strings.offsets) < 2
        return (is_letter & ~self.is_pair) | (strings.data.take(strings.offsets[:-1], mode="clip") - ord("0") < 10)

    @cached_property
    def years(self) -> NDArray[np.uint16]:
        """The year that each term is, or 0."""
        years, known = np.arange(FIRST_YEAR, LAST_YEAR + 1), np.zeros(len(self.vocabulary) + 1, np.uint16)
        known[self.vocabulary.find(Strings.of(map(str, years.tolist())))] = years
        return known[:-1]
