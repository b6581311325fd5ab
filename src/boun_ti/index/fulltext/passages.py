"""Each article's tokens in order, by section."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from boun_ti import _core
from boun_ti.columns.ragged import Offsets
from boun_ti.columns.sparse import SparseRows
from boun_ti.index.lexicon.terms import StoredTerms
from boun_ti.index.storage.arrays import array_path, damaged, load_array
from boun_ti.index.storage.columns import (
    Rows,
    StoredStrings,
    checked_ids,
    checked_positions,
    load_offsets,
    load_strings,
)
from boun_ti.index.vectors.format import VectorRows, map_rows
from boun_ti.text.strings import Strings
from boun_ti.text.tokens import Tokens
from boun_ti.threads import thread_count

CODE = "sections.code"
WHOLE = sys.maxsize  # as a number of tokens to read


@dataclass(frozen=True, eq=False)
class Sections:
    """The i-th article asked about owns rows `offsets[i]:offsets[i + 1]`. Its first is the lead, with no heading."""

    offsets: Offsets
    headings: Strings
    tokens: Tokens  # a section's heading, then its text


@dataclass(frozen=True, eq=False)
class Weighing:
    """How tokens become a vector. The first `lead` of them count `lead_weight` times."""

    stop_words: int
    heads: NDArray[np.uint32]  # the form that each of the commonest terms counts as
    idf: NDArray[np.float32]
    lead: int
    lead_weight: float


class _Stored(NamedTuple):
    """Coded tokens refer to the terms of their article's vector."""

    sections: StoredStrings
    article_sections: Offsets
    code: _core.TokenCode | None
    common: VectorRows
    rare: VectorRows


class Passages:
    """Tokens are in the index's vocabulary, flagged STOP, CAPITAL and AFTER_BREAK. A section's text follows a break."""

    def __init__(self, folder: Path, terms: StoredTerms, articles: int) -> None:
        self._folder, self._terms = folder, terms
        sections, code = load_strings(folder, "sections"), _load_code(folder)
        rows = map_rows(folder, "common", articles), map_rows(folder, "rare", articles)
        self._stored = _Stored(sections, load_offsets(folder, "article_sections", articles), code, *rows)
        self._headings = load_strings(folder, "headings")
        # Version 1 of the format spells out each section's heading.
        self._heading_ids = load_array(folder, "section_headings", np.uint32, len(sections)) if code else None

    def sections(self, articles: Rows) -> Sections:
        path = array_path(self._folder, "article_sections.offsets")
        rows, offsets = checked_positions(path, self._stored.article_sections, articles, len(self._stored.sections))
        ids: Rows = rows if self._heading_ids is None else self._heading_ids[rows]
        ids = checked_ids(array_path(self._folder, "section_headings"), ids, len(self._headings))
        return Sections(offsets, self._headings.take(ids), self._read(articles, WHOLE)[0])

    def tokens(self, articles: Rows) -> Tokens:
        """Return a row for each article."""
        return self.openings(articles, WHOLE)

    def openings(self, articles: Rows, most: int) -> Tokens:
        """Return a row for each article, with no more than its first tokens."""
        tokens, offsets = self._read(articles, most)
        return Tokens(tokens.vocabulary, tokens.ids, tokens.flags, tokens.offsets[offsets])

    def profiles(self, articles: Rows, most: int, weighing: Weighing, threads: int | None) -> SparseRows:
        """Return a unit vector of each article's first tokens: the square root of each term's count, times its idf."""
        with self._reading(articles) as ids:
            return SparseRows(*_core.weigh_openings(self._stored, ids, most, weighing, thread_count(threads)))

    def _read(self, articles: Rows, most: int) -> tuple[Tokens, Offsets]:
        """Return a row for each section that is reached, and the articles' offsets among those."""
        with self._reading(articles) as ids:
            terms, flags, section_offsets, article_offsets = _core.read_openings(self._stored, ids, most)
        return self._terms.tokens(self._stored.sections.path, terms, flags, section_offsets), article_offsets

    @contextmanager
    def _reading(self, articles: Rows) -> Iterator[NDArray[np.int64]]:
        try:
            yield np.ascontiguousarray(articles, np.int64)
        except (IndexError, _core.DamagedVectors) as error:
            raise damaged(self._stored.sections.path, error) from error


def _load_code(folder: Path) -> _core.TokenCode | None:
    """Version 1 of the format has no code."""
    if not (path := array_path(folder, CODE)).exists():
        return None
    try:
        return _core.TokenCode(load_array(folder, CODE, np.uint8))
    except IndexError as error:
        raise damaged(path, error) from error
