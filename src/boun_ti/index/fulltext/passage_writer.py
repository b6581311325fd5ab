"""The step of the merge that codes the parts' tokens, and writes what `Passages` reads."""

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from boun_ti import _core
from boun_ti.columns.ragged import Offsets, positions_of
from boun_ti.index.build.parts import PlacedPart
from boun_ti.index.fulltext.passages import CODE
from boun_ti.index.storage.arrays import ArrayAppender, save_array
from boun_ti.index.storage.columns import OffsetsAppender, RowsAppender, save_strings
from boun_ti.jobs import Workers
from boun_ti.text.strings import Strings
from boun_ti.text.vocabulary import Vocabulary

ARTICLES_TO_FIT = 256


def write_code(folder: Path, parts: Sequence[PlacedPart], workers: Workers) -> _core.TokenCode:
    """Fit a code to evenly spaced articles, which are the same however the parts are cut."""
    step = sum(len(placed.articles) for placed in parts) // ARTICLES_TO_FIT + 1

    def sampled(placed: PlacedPart) -> NDArray[np.int64]:
        return placed.articles[-placed.first_article % step :: step].copy()

    def symbols_of(placed: PlacedPart) -> NDArray[np.int64]:
        return _core.count_symbols(placed.load(), placed.term_ids(), sampled(placed))

    uses = workers.map(symbols_of, [placed for placed in parts if len(sampled(placed))])
    lengths = _core.TokenCode.fit(np.sum(list(uses), axis=0))
    save_array(folder, CODE, lengths)
    return _core.TokenCode(lengths)


def write_passages(folder: Path, code: _core.TokenCode, parts: Iterable[PlacedPart], workers: Workers) -> None:
    """Write the sections with their headings, and each article's number of counted tokens."""
    distinct_headings = Vocabulary()
    with (
        OffsetsAppender(folder, "article_sections") as section_offsets,
        ArrayAppender(folder, "section_headings", np.uint32) as all_headings,
        RowsAppender(folder, "sections", np.uint8) as all_sections,
        ArrayAppender(folder, "lengths", np.uint32) as all_lengths,
    ):
        for offsets, headings, sections, lengths in workers.map(partial(_passages_of, code), parts):
            section_offsets.extend(offsets)
            all_headings.append(distinct_headings.add(headings))
            all_sections.append(sections.data, sections.offsets)
            all_lengths.append(lengths)
    save_strings(folder, "headings", distinct_headings.strings)


def _passages_of(code: _core.TokenCode, placed: PlacedPart) -> tuple[Offsets, Strings, Strings, NDArray[np.uint32]]:
    part = placed.load()
    places, offsets = positions_of(part.section_offsets, placed.articles)
    sections = Strings(*code.encode(part, placed.term_ids(), placed.articles))
    return offsets, part.headings.take(places), sections, part.lengths[placed.articles]
