"""Each article's tokens in order, by section."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from boun_ti import _core
from boun_ti.columns.ragged import Offsets, positions_of
from boun_ti.columns.sparse import SparseRows
from boun_ti.index.build.parts import PlacedPart
from boun_ti.index.fulltext.packing import unpack
from boun_ti.index.lexicon.terms import StoredTerms
from boun_ti.index.storage.arrays import ArrayAppender, array_path, damaged, load_array, save_array
from boun_ti.index.storage.columns import (
    OffsetsAppender,
    Rows,
    RowsAppender,
    checked_positions,
    load_offsets,
    load_strings,
)
from boun_ti.jobs import Workers
from boun_ti.text.strings import Strings
from boun_ti.text.tokens import Tokens
from boun_ti.threads import thread_count

CODE = "sections.code"
SECTIONS_TO_FIT = 5000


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


class Passages:
    """Tokens are in the index's vocabulary, flagged STOP, CAPITAL and AFTER_BREAK. A section's text follows a break."""

    def __init__(self, folder: Path, terms: StoredTerms, articles: int) -> None:
        self._folder, self._terms = folder, terms
        self._section_offsets = load_offsets(folder, "article_sections", articles)
        self._headings, self._packed = load_strings(folder, "headings"), load_strings(folder, "sections")
        self._code = _load_code(folder)

    def sections(self, articles: Rows) -> Sections:
        places, offsets = self._places(articles)
        return Sections(offsets, self._headings.take(places), self._tokens(places))

    def tokens(self, articles: Rows) -> Tokens:
        """Return a row for each article."""
        places, offsets = self._places(articles)
        tokens = self._tokens(places)
        return Tokens(tokens.vocabulary, tokens.ids, tokens.flags, tokens.offsets[offsets])

    def openings(self, articles: Rows, most: int) -> Tokens:
        """Return a row for each article, with no more than its first tokens."""
        with self._reading(articles) as packed:
            return self._terms.tokens(self._packed.path, *_core.read_openings(*packed, self._code, most))

    def profiles(self, articles: Rows, most: int, weighing: Weighing, threads: int | None) -> SparseRows:
        """Return a unit vector of each article's first tokens: the square root of each term's count, times its idf."""
        with self._reading(articles) as packed:
            return SparseRows(*_core.weigh_openings(*packed, self._code, most, weighing, thread_count(threads)))

    @contextmanager
    def _reading(self, articles: Rows) -> Iterator[tuple[NDArray[np.uint8], Offsets, Offsets]]:
        """Give the packed tokens, and where each article's start and end."""
        firsts, ends = self._section_offsets[:-1][articles], self._section_offsets[1:][articles]
        try:
            yield self._packed.data, self._packed.offsets[firsts], self._packed.offsets[ends]
        except IndexError as error:
            raise damaged(self._packed.path, error) from error

    def _places(self, articles: Rows) -> tuple[NDArray[np.int64], Offsets]:
        path = array_path(self._folder, "article_sections.offsets")
        return checked_positions(path, self._section_offsets, articles, len(self._packed))

    def _tokens(self, places: NDArray[np.int64]) -> Tokens:
        packed = self._packed.take(places)
        try:
            unpacked = unpack(packed, self._code)
        except IndexError as error:
            raise damaged(self._packed.path, error) from error
        return self._terms.tokens(self._packed.path, *unpacked)


def _load_code(folder: Path) -> _core.TokenCode | None:
    """Version 1 of the format has no code."""
    if not (path := array_path(folder, CODE)).exists():
        return None
    try:
        return _core.TokenCode(load_array(folder, CODE, np.uint8))
    except IndexError as error:
        raise damaged(path, error) from error


def write_code(folder: Path, parts: Sequence[PlacedPart]) -> _core.TokenCode:
    """Fit a code to the first sections, however the parts are cut."""
    terms, flags, rows = [], [], 0
    for placed in parts:
        part = placed.load()
        places = positions_of(part.section_offsets, placed.articles)[0][: SECTIONS_TO_FIT - rows]
        own_terms, own_flags, _ = unpack(part.packed_sections.take(places))
        terms.append(placed.term_ids().take(own_terms))
        flags.append(own_flags)
        if (rows := rows + len(places)) == SECTIONS_TO_FIT:
            break
    lengths = _core.TokenCode.fit(np.concatenate(terms), np.concatenate(flags), rows)
    save_array(folder, CODE, lengths)
    return _core.TokenCode(lengths)


def write_passages(folder: Path, code: _core.TokenCode, parts: Iterable[PlacedPart], workers: Workers) -> None:
    """Write what `Passages` reads, and each article's number of counted tokens."""
    with (
        OffsetsAppender(folder, "article_sections") as section_offsets,
        RowsAppender(folder, "headings", np.uint8) as all_headings,
        RowsAppender(folder, "sections", np.uint8) as all_sections,
        ArrayAppender(folder, "lengths", np.uint32) as all_lengths,
    ):
        for offsets, headings, sections, lengths in workers.map(partial(_passages_of, code), parts):
            section_offsets.extend(offsets)
            all_headings.append(headings.data, headings.offsets)
            all_sections.append(sections.data, sections.offsets)
            all_lengths.append(lengths)


def _passages_of(code: _core.TokenCode, placed: PlacedPart) -> tuple[Offsets, Strings, Strings, NDArray[np.uint32]]:
    part = placed.load()
    places, offsets = positions_of(part.section_offsets, placed.articles)
    headings, sections = part.headings, part.packed_sections
    if len(places) < len(sections):
        headings, sections = headings.take(places), sections.take(places)
    coded = Strings(*code.encode(sections.data, sections.offsets, placed.term_ids()))
    return offsets, headings, coded, part.lengths[placed.articles]
