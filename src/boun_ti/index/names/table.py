"""The stored table of names, and its mapped reader."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntFlag
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boun_ti import _core
from boun_ti.columns.ragged import Offsets
from boun_ti.index.lexicon import phrases
from boun_ti.index.storage.arrays import Scalar, array_path, damaged, load_array
from boun_ti.index.storage.columns import Rows, checked_ids, checked_positions, load_offsets
from boun_ti.text.languages import Language
from boun_ti.text.strings import Strings
from boun_ti.text.vocabulary import Vocabulary, hash_strings

Keys = NDArray[np.uint64]
Facts = dict[str, NDArray[np.float32]]

# The model is fitted to these arrays, so any change in what they mean needs a new number.
NAMES = "names-2"

# Each is a column of half floats, with NaN for what is not known. A rate is log(1 + uses in USUAL_TOKENS tokens).
USUAL_TOKENS = 1 << 24
PHRASE_FACTS = "rate", "capitals"
TERM_FACTS = "rate", "capitals", "endings"
ARTICLE_FACTS = (
    "fame",
    "size",
    "in_links",
    "link_share",
    "proper",
    "ornate",
    "words",
    "title_year",
    "first_year",
    "last_year",
    "born",
    "died",
)
# NumPy converts half floats several times more slowly than it looks them up.
with np.errstate(invalid="ignore"):  # Some processors object to some of the NaNs.
    _AS_FLOAT = np.arange(1 << 16, dtype=np.uint16).view(np.float16).astype(np.float32)
FEW_LINKS = 0.3  # added to each count
FEWEST_LINKS = 1000  # in a wiki whose link rates are known
# Of a wiki's commonest terms, under a third are names. Nouns are over half.
TERMS_FOR_CAPITALS, FEWEST_CAPITALS, MOST_CAPITALS = 2000, 0.03, 0.33


class Kind(IntFlag):
    """The ways in which a phrase names an article."""

    TITLE = phrases.TITLE
    SHORT_TITLE = phrases.SHORT_TITLE  # also the part before a comma
    REDIRECT = phrases.REDIRECT
    DISAMBIGUATION = phrases.DISAMBIGUATION
    FIRST_WORD = 1 << 4
    LAST_WORD = 1 << 5
    TWO_WORDS = 1 << 6  # of a longer title: the first two, the last two, or the first and the last
    LEAD = 1 << 7  # the article opens with it
    LATER_LEAD = 1 << 8
    ACRONYM = 1 << 9  # that the opening gives
    STEM = 1 << 10  # "protesting" for Protest
    ROOT = 1 << 11  # it differs only in its ending: "racist" for Racism
    INITIALS = 1 << 12
    # The linker learns the rest from the posts.
    PLURAL = 1 << 13  # or, outside English, any other form
    LONGER_NAME = 1 << 14  # they also use a longer name that holds this one
    RESPELT = 1 << 15


NAMING = Kind.TITLE | Kind.SHORT_TITLE | Kind.REDIRECT


@dataclass(frozen=True, eq=False)
class Senses:
    """Row i, for the i-th name asked about, is `offsets[i]:offsets[i + 1]` of the other columns."""

    offsets: Offsets
    articles: NDArray[np.uint32]
    kinds: NDArray[np.uint16]
    anchors: NDArray[np.uint16]  # links that have this name as their text and this target


@dataclass(frozen=True, eq=False)
class NameKeys:
    """Ascending keys, and the marks that `cpp/index/names.hpp` describes."""

    keys: Keys
    marks: NDArray[np.uint8]

    def find(self, keys: Keys) -> NDArray[np.int64]:
        """Return each key's name, or -1."""
        return _core.find_names(self, np.ascontiguousarray(keys))


class Names:
    def __init__(self, folder: Path, articles: int) -> None:
        self._folder, self._article_count = folder, articles
        self.table = NameKeys(self._load("keys", np.uint64), self._load("marks", np.uint8))
        if len(self.table.marks).bit_count() != 1:
            raise damaged(array_path(folder, f"{NAMES}.marks"), "it has a wrong size")
        self._offsets = load_offsets(folder, f"{NAMES}.senses", len(self.table.keys))
        self._senses = self._load("senses", np.uint32)
        self._phrases, self._terms = self._load("phrases", np.float16), self._load("terms", np.float16)
        self._articles = self._load("articles", np.float16)
        inflections = self._load("forms", np.uint32)
        checked_ids(array_path(folder, f"{NAMES}.forms"), inflections.ravel(), inflections.shape[-1])
        # For each of the commonest terms, the commonest and the shortest form of the same word.
        self.heads, self.singulars = inflections

    @cached_property
    def latest_year(self) -> float:
        """About when the wiki was written, going by the years that its articles give."""
        years = self.article_facts(np.arange(0, self._article_count, self._article_count // 2048 + 1))["last_year"]
        return float(np.nanquantile(years, 0.9)) if np.isfinite(years).any() else np.nan

    @cached_property
    def has_telling_capitals(self) -> bool:
        """Whether a capital marks a name. Some scripts have none, and German gives one to every noun."""
        facts = self.term_facts(np.arange(min(len(self._terms) - 1, TERMS_FOR_CAPITALS)))
        shares = facts["capitals"][~np.isnan(facts["capitals"])]
        return bool(len(shares)) and bool(FEWEST_CAPITALS < np.mean(shares > 0.75) < MOST_CAPITALS)

    def heads_of(self, terms: NDArray[np.uint32]) -> NDArray[np.uint32]:
        return np.where(terms < len(self.heads), self.heads.take(terms, mode="clip"), terms)

    def senses(self, names: Rows) -> Senses:
        path = array_path(self._folder, f"{NAMES}.senses")
        places, offsets = checked_positions(path, self._offsets, names, len(self._senses))
        rows = self._senses.take(places, axis=0)
        kinds, anchors = np.ascontiguousarray(rows.view(np.uint16)[:, 2:].T)
        return Senses(offsets, checked_ids(path, rows[:, 0].copy(), self._article_count), kinds, anchors)

    def phrase_facts(self, names: Rows) -> Facts:
        """Return how the wiki uses names of several words."""
        return _facts(self._phrases, names, PHRASE_FACTS)

    def term_facts(self, terms: Rows) -> Facts:
        """Return how the wiki uses terms. The last row stands for -1, and for the terms that are too rare to list."""
        return _facts(self._terms, np.minimum(terms, len(self._terms) - 1), TERM_FACTS)

    def article_facts(self, articles: Rows) -> Facts:
        return _facts(self._articles, articles, ARTICLE_FACTS)

    def _load(self, name: str, dtype: type[Scalar]) -> NDArray[Scalar]:
        return load_array(self._folder, f"{NAMES}.{name}", dtype)


def _facts(table: NDArray[np.float16], rows: Rows, columns: tuple[str, ...]) -> Facts:
    return dict(zip(columns, _AS_FLOAT.take(table.take(rows, axis=0).view(np.uint16).T), strict=True))


def phrase_keys(hashes: Keys, offsets: Offsets) -> Keys:
    """Return the key of each row of words' hashes, or 0 for a row of none."""
    return np.append(np.uint64(0), _core.running_keys(hashes, offsets))[offsets[1:] * (np.diff(offsets) > 0)]


def tokens_of(lengths: Any, language: Language) -> Any:
    """A stored length leaves out stop words, which are about a third of a text."""
    return lengths * (1.5 if language.is_listed else 1.0)


def links_per_use(links: NDArray[Any], uses: NDArray[Any], tokens: float) -> NDArray[Any]:
    """Return the logarithm of some links over a name's uses in all the wiki's `tokens`, given those in USUAL_TOKENS."""
    size = tokens / USUAL_TOKENS
    # A large wiki is only sampled, so a name that the sample lacks may still be in it.
    return np.log((links + FEW_LINKS) / (uses * size + max(size, 3) / 2))


def stem_hashes(words: Strings, language: Language, terms: Vocabulary) -> Keys:
    """No word has a stem's hash."""
    return ~hash_strings(final_stems(words, language, terms))


def final_stems(words: Strings, language: Language, terms: Vocabulary) -> Strings:
    """A stem that is a word goes where that word does: Turkish "depremler" gives "deprem", but "deprem" "depre"."""
    stems = language.stem(words.tolist())
    if language.has_stemmer:
        rows = np.flatnonzero(terms.find(Strings.of(stems)) >= 0).tolist()
        for row, stem in zip(rows, language.stem([stems[row] for row in rows]), strict=True):
            stems[row] = stem
    return Strings.of(stems)


def word_keys(words: Strings) -> Keys:
    return _core.running_keys(hash_strings(words), np.arange(len(words) + 1))
