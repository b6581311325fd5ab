"""The phrases that name articles: titles, redirects, link anchors and the entries of disambiguation pages."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from boun_ti import _core
from boun_ti.columns.ragged import Offsets
from boun_ti.index.lexicon.terms import StoredTerms
from boun_ti.index.storage.arrays import array_path, damaged, load_array
from boun_ti.index.storage.columns import Rows, StoredVocabulary, checked_ids, checked_positions, load_offsets
from boun_ti.text.languages import Language
from boun_ti.text.strings import Strings
from boun_ti.text.tokens import Tokens

# The ways in which a phrase names an article, as bits.
TITLE = int(_core.Kind.TITLE)
SHORT_TITLE = int(_core.Kind.SHORT_TITLE)  # the title without its qualifier: "mercury" for Mercury (planet)
REDIRECT = int(_core.Kind.REDIRECT)  # without its qualifier too
DISAMBIGUATION = int(_core.Kind.DISAMBIGUATION)  # the phrase's disambiguation page links to the article

# A longer anchor is a sentence that was linked, and no name.
MOST_WORDS, MOST_UNITS = 8, 24
TERM_BYTES = 4


@dataclass(frozen=True, eq=False)
class Senses:
    """Row i, for the i-th phrase asked about, is `offsets[i]:offsets[i + 1]` of the other columns."""

    offsets: Offsets
    phrases: NDArray[np.uint32]
    articles: NDArray[np.uint32]
    counts: NDArray[np.uint32]  # links in articles that have this anchor and this target
    kinds: NDArray[np.uint8]


@dataclass(frozen=True, eq=False)
class Matches:
    """Each occurrence of a phrase, by its first place in `Tokens.ids`, then by its length."""

    starts: NDArray[np.int64]
    lengths: NDArray[np.int64]
    phrases: NDArray[np.int64]


def longest_name(language: Language) -> int:
    return MOST_UNITS if language.is_paired else MOST_WORDS


def phrase_keys(terms: NDArray[np.uint32], offsets: Offsets) -> Strings:
    """Return rows of term ids as the byte strings under which phrases are stored."""
    return Strings(np.ascontiguousarray(terms).reshape(-1).view(np.uint8), offsets * TERM_BYTES)


class Lexicon:
    """A phrase is a sequence of terms, stop words included. Case and punctuation play no part."""

    def __init__(self, folder: Path, terms: StoredTerms, articles: int) -> None:
        self._folder, self._terms, self._articles = folder, terms, articles
        self._phrases = StoredVocabulary(folder, "phrases")
        self._sense_offsets = load_offsets(folder, "senses", len(self._phrases))
        self._senses = load_array(folder, "senses", np.uint32)
        self._kinds = load_array(folder, "sense_kinds", np.uint8, len(self._senses))

    def __len__(self) -> int:
        return len(self._phrases)

    def find(self, tokens: Tokens) -> NDArray[np.int64]:
        """Return the phrase that each whole text is, or -1. The tokens may be in any vocabulary."""
        phrases = self._phrases.find(phrase_keys(self._terms.ids_of(tokens).astype(np.uint32), tokens.offsets))
        return np.where(np.diff(tokens.offsets) > 0, phrases, -1)

    def match(self, tokens: Tokens, longest: int = 5) -> Matches:
        """Return every phrase of up to `longest` terms within a text, nested and overlapping ones included."""
        ids = self._terms.ids_of(tokens)
        last_terms = self._first_units(tokens) if self._terms.language.is_paired else ids
        is_known, terms = ids >= 0, ids.astype(np.uint32)
        continues = np.append(last_terms >= 0, False)
        continues[tokens.offsets] = False
        starts, found = np.flatnonzero(is_known), []
        for length in range(1, longest + 1):
            rows = terms[starts[:, None] + np.arange(length)]
            if length > 1:
                rows[:, -1] = last_terms[starts + length - 1]
            phrases = self._phrases.find(phrase_keys(rows, np.arange(len(starts) + 1) * length))
            hits = np.flatnonzero(phrases >= 0)
            found.append((starts[hits], np.full(len(hits), length), phrases[hits]))
            starts = starts[continues[starts + length]]
        starts, lengths, phrases = map(np.concatenate, zip(*found, strict=True))
        order = np.argsort(starts, kind="stable")
        return Matches(starts[order], lengths[order], phrases[order])

    def _first_units(self, tokens: Tokens) -> NDArray[np.int64]:
        """A phrase ends in a unit, which in a text is paired with what follows."""
        from boun_ti.text.tokenizer import words_of

        return self._terms.vocabulary.find(words_of(tokens.vocabulary.strings.take(tokens.ids), self._terms.language))

    def senses(self, phrases: Rows) -> Senses:
        """Return the articles that each phrase names, in order of id."""
        path = array_path(self._folder, "senses.offsets")
        places, offsets = checked_positions(path, self._sense_offsets, phrases, len(self._senses))
        owners, articles, counts = np.ascontiguousarray(self._senses[places].T)
        path = array_path(self._folder, "senses")
        owners, articles = checked_ids(path, owners, len(self)), checked_ids(path, articles, self._articles)
        return Senses(offsets, owners, articles, counts, self._kinds[places])

    def terms(self) -> NDArray[np.int64]:
        """Return each term that some phrase holds."""
        is_held = np.zeros(len(self._terms.vocabulary), np.bool_)
        is_held[self.tokens(np.arange(len(self))).ids] = True
        return np.flatnonzero(is_held)

    def tokens(self, phrases: Rows) -> Tokens:
        """Return each phrase's terms, in the index's vocabulary. Only STOP is flagged."""
        keys, path = self._phrases.strings.take(phrases), array_path(self._folder, "phrases")
        if (keys.offsets % TERM_BYTES).any():
            raise damaged(path, "a phrase ends inside a term")
        terms = keys.data.view(np.uint32)
        return self._terms.tokens(path, terms, np.zeros(len(terms), np.uint8), keys.offsets // TERM_BYTES)
