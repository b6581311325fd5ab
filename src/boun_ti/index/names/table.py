"""The stored table of names, and its mapped reader."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boun_ti import _core
from boun_ti._core import Kind as Kind
from boun_ti.columns.ragged import Offsets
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
# `cpp/linking/wiki.hpp` has these rows as records, and says what each `Kind` means.
USUAL_TOKENS = _core.USUAL_TOKENS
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
FEWEST_LINKS = 1000  # in a wiki whose link rates are known
# Of a wiki's commonest terms, under a third are names. Nouns are over half.
TERMS_FOR_CAPITALS, FEWEST_CAPITALS, MOST_CAPITALS = 2000, 0.03, 0.33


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


@dataclass(frozen=True, eq=False)
class NameArrays:
    """Half floats are held as their bits."""

    sense_offsets: Offsets
    senses: NDArray[np.uint32]  # an article, and then its kinds and its anchors in 16 bits each
    phrases: NDArray[np.uint16]
    terms: NDArray[np.uint16]
    articles: NDArray[np.uint16]


class Names:
    def __init__(self, folder: Path, articles: int) -> None:
        self._folder, self._article_count = folder, articles
        self.table = NameKeys(self._load("keys", np.uint64), self._load("marks", np.uint8))
        if len(self.table.marks).bit_count() != 1:
            raise damaged(array_path(folder, f"{NAMES}.marks"), "it has a wrong size")
        self.arrays = NameArrays(
            load_offsets(folder, f"{NAMES}.senses", len(self.table.keys)),
            self._load("senses", np.uint32),
            *(self._load(name, np.float16).view(np.uint16) for name in ("phrases", "terms", "articles")),
        )
        inflections = self._load("forms", np.uint32)
        checked_ids(array_path(folder, f"{NAMES}.forms"), inflections.ravel(), inflections.shape[-1])
        # For each of the commonest terms, the commonest and the shortest form of the same word.
        self.heads, self.singulars = inflections

    @cached_property
    def latest_year(self) -> float:
        """About when the wiki was written, going by the years that its articles give."""
        years = self.article_facts(np.arange(0, self._article_count, self._article_count // 2048 + 1))["last_year"]
        # NumPy's own quantiles load its masked arrays, which takes longer than a small call.
        years = np.sort(years[np.isfinite(years)])
        return float(np.interp(0.9 * (len(years) - 1), np.arange(len(years)), years)) if len(years) else np.nan

    @cached_property
    def has_telling_capitals(self) -> bool:
        """Whether a capital marks a name. Some scripts have none, and German gives one to every noun."""
        facts = self.term_facts(np.arange(min(len(self.arrays.terms) - 1, TERMS_FOR_CAPITALS)))
        shares = facts["capitals"][~np.isnan(facts["capitals"])]
        return bool(len(shares)) and bool(FEWEST_CAPITALS < np.mean(shares > 0.75) < MOST_CAPITALS)

    def heads_of(self, terms: NDArray[np.uint32]) -> NDArray[np.uint32]:
        return np.where(terms < len(self.heads), self.heads.take(terms, mode="clip"), terms)

    def senses(self, names: Rows) -> Senses:
        path = array_path(self._folder, f"{NAMES}.senses")
        places, offsets = checked_positions(path, self.arrays.sense_offsets, names, len(self.arrays.senses))
        rows = self.arrays.senses.take(places, axis=0)
        kinds, anchors = np.ascontiguousarray(rows.view(np.uint16)[:, 2:].T)
        return Senses(offsets, checked_ids(path, rows[:, 0].copy(), self._article_count), kinds, anchors)

    @contextmanager
    def reading_senses(self) -> Iterator[None]:
        """Report a kernel's refusal of an offset or an id as damage."""
        try:
            yield
        except IndexError as error:
            raise damaged(array_path(self._folder, f"{NAMES}.senses"), error) from error

    def term_facts(self, terms: Rows) -> Facts:
        """Return how the wiki uses terms. The last row stands for -1, and for the terms that are too rare to list."""
        return _facts(self.arrays.terms, np.minimum(terms, len(self.arrays.terms) - 1), TERM_FACTS)

    def article_facts(self, articles: Rows) -> Facts:
        return _facts(self.arrays.articles, articles, ARTICLE_FACTS)

    def _load(self, name: str, dtype: type[Scalar]) -> NDArray[Scalar]:
        return load_array(self._folder, f"{NAMES}.{name}", dtype)


def _facts(table: NDArray[np.uint16], rows: Rows, columns: tuple[str, ...]) -> Facts:
    return dict(zip(columns, _AS_FLOAT.take(table.take(rows, axis=0).T), strict=True))


def phrase_keys(hashes: Keys, offsets: Offsets) -> Keys:
    """Return the key of each row of words' hashes, or 0 for a row of none."""
    return np.append(np.uint64(0), _core.running_keys(hashes, offsets))[offsets[1:] * (np.diff(offsets) > 0)]


def tokens_of(lengths: Any, language: Language) -> Any:
    """A stored length leaves out stop words, which are about a third of a text."""
    return lengths * (1.5 if language.is_listed else 1.0)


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
