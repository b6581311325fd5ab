"""The step of the merge that resolves links and names to articles, and writes the lexicon."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from boun_ti.columns.ragged import Offsets, offsets_of, row_of_each, take_rows
from boun_ti.index.build.catalogue import NO_ARTICLE, Catalogue
from boun_ti.index.build.parts import Ids, PlacedPart
from boun_ti.index.lexicon.phrases import DISAMBIGUATION, REDIRECT, SHORT_TITLE, TITLE, phrase_keys
from boun_ti.index.storage.arrays import ArrayAppender
from boun_ti.index.storage.columns import OffsetsAppender, save_vocabulary
from boun_ti.index.storage.sorting import PairSorter, pairs_of, rows_of, starts_of_runs
from boun_ti.text.strings import Strings
from boun_ti.text.vocabulary import Vocabulary
from boun_ti.wikipedia.pages import PageKind

# A use of a phrase is sorted as article << 4 | kind, where the kind of an anchor is 0.
ANCHOR = 0
KIND_BITS = 4


@dataclass(frozen=True, eq=False)
class Resolved:
    """A part's links and names, in the index's ids for articles and terms."""

    outgoing: tuple[Ids, Offsets]
    phrases: Strings
    used_phrases: NDArray[np.int64]
    uses: Ids


def resolve(catalogue: Catalogue, longest_anchor: int, placed: PlacedPart) -> Resolved:
    part = placed.load()
    pages = slice(placed.first_page, placed.first_page + len(part.kinds))
    article_of, is_article = catalogue.articles_of_pages(pages), catalogue.is_article[pages]
    sources, targets = row_of_each(part.link_offsets), catalogue.articles_of(part.targets)[part.link_targets]
    is_live = (targets != NO_ARTICLE) & catalogue.is_kept[pages][sources]
    sources, targets, anchors = sources[is_live], targets[is_live], part.link_phrases[is_live]

    is_link = is_article[sources] & (article_of[sources] != targets)
    pairs = np.sort(pairs_of(article_of[sources[is_link]], targets[is_link]))
    outgoing = rows_of(pairs[starts_of_runs(pairs)], placed.first_article, placed.first_article + len(placed.articles))

    lengths = np.diff(part.phrase_offsets)
    whole, short = part.title_phrases, part.short_title_phrases
    uses = [
        (TITLE, whole, article_of, is_article),
        (SHORT_TITLE, short, article_of, is_article & (short != whole)),
        (REDIRECT, short, article_of, ~is_article & (article_of != NO_ARTICLE)),
        (DISAMBIGUATION, short[sources], targets, part.kinds[sources] == PageKind.DISAMBIGUATION),
        (ANCHOR, anchors, targets, is_article[sources] & (lengths[anchors] <= longest_anchor)),
    ]
    used = np.concatenate([phrases[is_use] for _, phrases, _, is_use in uses])
    values = np.concatenate(
        [articles[is_use].astype(np.uint32) << KIND_BITS | kind for kind, _, articles, is_use in uses]
    )

    is_used = np.bincount(used, minlength=len(lengths)) > 0
    place_of = np.cumsum(is_used) - 1
    terms, offsets = take_rows(part.phrase_terms, part.phrase_offsets, np.flatnonzero(is_used))
    phrases = phrase_keys(placed.term_ids().take(terms), offsets)
    has_terms = lengths[used] > 0
    return Resolved(outgoing, phrases, place_of[used[has_terms]], values[has_terms])


class LexiconWriter:
    """Takes the parts in order, and writes what `Lexicon` reads."""

    def __init__(self, folder: Path, scratch: Path) -> None:
        self._folder = folder
        self._phrases = Vocabulary()
        self._uses = PairSorter(scratch / "senses")

    def add(self, resolved: Resolved) -> None:
        ids = self._phrases.add(resolved.phrases)
        self._uses.add(ids[resolved.used_phrases], resolved.uses)

    def finish(self) -> int:
        """Return the number of phrases."""
        phrases = len(self._phrases)
        save_vocabulary(self._folder, "phrases", self._phrases)
        del self._phrases
        self._write_senses(phrases)
        return phrases

    def _write_senses(self, phrase_count: int) -> None:
        done = 0
        with (
            ArrayAppender(self._folder, "senses", np.uint32, (3,)) as senses,
            ArrayAppender(self._folder, "sense_kinds", np.uint8) as sense_kinds,
            OffsetsAppender(self._folder, "senses") as sense_offsets,
        ):
            for uses, offsets in self._uses.rows(phrase_count):
                phrases, articles, kinds = row_of_each(offsets), uses >> KIND_BITS, uses & (1 << KIND_BITS) - 1
                firsts = starts_of_runs(pairs_of(phrases, articles))
                counts = np.add.reduceat(kinds == ANCHOR, firsts, dtype=np.uint32)
                senses.append(np.column_stack([phrases[firsts] + done, articles[firsts], counts]))
                sense_kinds.append(np.bitwise_or.reduceat(kinds, firsts))
                sense_offsets.extend(offsets_of(np.bincount(phrases[firsts], minlength=len(offsets) - 1)))
                done += len(offsets) - 1
