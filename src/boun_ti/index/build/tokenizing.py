"""Turns batches of pages into parts: all the work of a build that needs no other page."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from boun_ti import _core
from boun_ti.columns.ragged import Offsets, copy_rows, offsets_of, positions_of, row_of_each
from boun_ti.index.build.parts import Part
from boun_ti.index.lexicon.titles import title_keys, without_qualifier
from boun_ti.text.counting import count_terms, tally
from boun_ti.text.languages import Language
from boun_ti.text.strings import Strings
from boun_ti.text.tokenizer import tokenize
from boun_ti.text.vocabulary import Vocabulary
from boun_ti.wikipedia.pages import PageKind, Pages

# Larger parts repeat fewer terms. These sizes bound a worker's memory.
PART_BYTES = 48 << 20
PART_PAGES = 1 << 18


def tokenize_pages(batches: Iterable[Pages], language: Language) -> Iterator[Part]:
    draft = _Draft(language)
    for pages in batches:
        draft.add(pages)
        if draft.bytes >= PART_BYTES or draft.pages >= PART_PAGES:
            yield draft.finish()
            draft = _Draft(language)
    if draft.pages:
        yield draft.finish()


class _Draft:
    def __init__(self, language: Language) -> None:
        self.bytes = self.pages = 0
        self._language = language
        self._terms, self._targets, self._phrases = Vocabulary(), Vocabulary(), Vocabulary()
        self._terms.add(Strings.of(sorted(language.stop_words)))
        self._pieces: defaultdict[str, list[Any]] = defaultdict(list)

    def add(self, pages: Pages) -> None:
        if not len(pages):
            return
        self._add_titles(pages.titles, pages.kinds, pages.redirect_targets)
        self._append(page_ids=pages.page_ids, revision_ids=pages.revision_ids, text_hashes=_text_hashes(pages))
        self._add_texts(pages)
        self._add_links(pages)
        self._add_aliases(pages)
        self.bytes += len(pages.texts.data) + len(pages.link_targets.data)

    def _append(self, **columns: Any) -> None:
        for name, column in columns.items():
            self._pieces[name].append(column)

    def _add_titles(self, titles: Strings, kinds: NDArray[np.uint8], redirect_targets: Strings) -> None:
        spelt = titles.tolist()
        self._append(
            titles=titles,
            title_keys=title_keys(spelt),
            kinds=kinds,
            redirect_targets=redirect_targets,
            title_phrases=self._phrases.add(titles),
            short_title_phrases=self._phrases.add(Strings.of(map(without_qualifier, spelt))),
        )
        self.pages += len(titles)

    def _add_texts(self, pages: Pages) -> None:
        sections, offsets = _owned_by(pages.kinds == PageKind.ARTICLE, pages.section_offsets)
        tokens = tokenize(_with_headings(pages, sections), self._language, self._terms)
        counts = count_terms(tokens, offsets)
        self._append(
            section_offsets=np.diff(offsets),
            headings=pages.headings.take(sections),
            packed_sections=Strings(*_core.pack_tokens(tokens)),
            lengths=_row_sums(counts.counts, counts.offsets),
            count_offsets=np.diff(counts.offsets),
            count_terms=counts.terms,
            count_counts=counts.counts.astype(np.min_scalar_type(counts.counts.max(initial=0))),
        )

    def _add_links(self, pages: Pages) -> None:
        has_links = (pages.kinds == PageKind.ARTICLE) | (pages.kinds == PageKind.DISAMBIGUATION)
        links, offsets = _owned_by(has_links, pages.link_offsets)
        self._append(
            link_offsets=np.diff(offsets),
            link_targets=self._targets.add(pages.link_targets.take(links)),
            link_phrases=self._phrases.add(pages.link_anchors.take(links)),
        )

    def _add_aliases(self, pages: Pages) -> None:
        """Add each alias as the redirect page that it stands for."""
        count = len(pages.aliases)
        if count:
            targets = pages.titles.take(row_of_each(pages.alias_offsets))
            self._add_titles(pages.aliases, np.full(count, PageKind.REDIRECT, np.uint8), targets)
            zeros = np.zeros(count, np.int64)
            self._append(page_ids=zeros, revision_ids=zeros, text_hashes=zeros.view(np.uint64))
            self._append(
                lengths=zeros.astype(np.uint32), section_offsets=zeros, count_offsets=zeros, link_offsets=zeros
            )

    def finish(self) -> Part:
        columns: dict[str, Any] = {}
        while self._pieces:
            name, pieces = self._pieces.popitem()
            column: Any = Strings.concatenate(pieces) if isinstance(pieces[0], Strings) else np.concatenate(pieces)
            columns[name] = offsets_of(column) if name.endswith("_offsets") else column
        phrases = tokenize(self._phrases.strings, self._language, self._terms)
        frequencies = np.zeros(len(self._terms), np.uint32)
        tally(columns["count_terms"], frequencies)
        return Part(
            **columns,
            terms=self._terms.strings,
            document_frequencies=frequencies,
            targets=self._targets.strings,
            phrase_offsets=phrases.offsets,
            phrase_terms=phrases.ids,
        )


def _owned_by(is_chosen: NDArray[np.bool_], offsets: Offsets) -> tuple[NDArray[np.int64], Offsets]:
    """Return the chosen pages' sections or links, and offsets for all pages, in which the others have none."""
    return positions_of(offsets, np.flatnonzero(is_chosen))[0], offsets_of(np.diff(offsets) * is_chosen)


def _row_sums(values: NDArray[np.uint32], offsets: Offsets) -> NDArray[np.uint32]:
    sums, filled = np.zeros(len(offsets) - 1, np.uint32), np.flatnonzero(np.diff(offsets))
    sums[filled] = np.add.reduceat(values, offsets[filled], dtype=np.uint32)
    return sums


def _with_headings(pages: Pages, sections: NDArray[np.int64]) -> Strings:
    """Return each section as its heading, a line break and its text."""
    heading_lengths, text_lengths = np.diff(pages.headings.offsets)[sections], np.diff(pages.texts.offsets)[sections]
    offsets = offsets_of(heading_lengths + 1 + text_lengths)
    data = np.empty(offsets[-1], np.uint8)
    copy_rows(pages.headings.data, pages.headings.offsets[sections], heading_lengths, data, offsets[:-1])
    data[offsets[:-1] + heading_lengths] = ord("\n")
    copy_rows(pages.texts.data, pages.texts.offsets[sections], text_lengths, data, offsets[1:] - text_lengths)
    return Strings(data, offsets)


def _text_hashes(pages: Pages) -> NDArray[np.uint64]:
    """Where revision ids do not, the text tells a repeated page from another of the same title."""
    text, bounds = pages.texts.data.data, pairwise(pages.texts.offsets[pages.section_offsets].tolist())
    return np.array([xxh3_64_intdigest(text[start:end]) for start, end in bounds], np.uint64)
