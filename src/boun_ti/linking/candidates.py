"""The articles that each name of a pool may stand for."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from boun_ti.caching import cached
from boun_ti.columns.ragged import Offsets, renumbered, row_maxima, row_of_each, row_rivals, row_sums, run_offsets
from boun_ti.index.names.table import NAMING, Kind
from boun_ti.linking.mentions.shapes import has_any
from boun_ti.linking.pool import Pool

Integers = NDArray[np.int64]

# An event is often named a year ahead, and hardly ever earlier unless its year is given.
YEARS_AHEAD = 1


@dataclass(frozen=True, eq=False)
class Candidates:
    """A row for each pair of a name and an article, in order of both."""

    names: Integers
    articles: Integers
    kinds: NDArray[np.uint16]
    anchors: NDArray[np.uint16]
    stem_anchors: NDArray[np.uint16]  # links whose text is any form of the name, where names inflect

    @classmethod
    def of(cls, names: Integers, articles: Integers, kind: Kind) -> Candidates:
        """The rows are in no order until they are merged."""
        return cls(names, articles, np.full(len(names), kind, np.uint16), *np.zeros((2, len(names)), np.uint16))

    @classmethod
    def merged(cls, *parts: Candidates) -> Candidates:
        pairs = np.concatenate([part.names << 32 | part.articles for part in parts])
        order = np.argsort(pairs, kind="stable")
        firsts = run_offsets(pairs[order])[:-1]
        kinds = np.bitwise_or.reduceat(np.concatenate([part.kinds for part in parts])[order], firsts)
        anchors = np.maximum.reduceat(np.concatenate([part.anchors for part in parts])[order], firsts)
        stem_anchors = np.maximum.reduceat(np.concatenate([part.stem_anchors for part in parts])[order], firsts)
        pairs = pairs[order[firsts]]
        return cls(pairs >> 32, pairs & 0xFFFFFFFF, kinds, anchors, stem_anchors)

    def __len__(self) -> int:
        return len(self.names)

    def take(self, rows: Integers | NDArray[np.bool_]) -> Candidates:
        rows = rows.nonzero()[0] if rows.dtype == np.bool_ else rows
        return Candidates(
            self.names[rows], self.articles[rows], self.kinds[rows], self.anchors[rows], self.stem_anchors[rows]
        )

    def are(self, kinds: Kind) -> NDArray[np.bool_]:
        """Mark the rows that are of any of these kinds."""
        return has_any(self.kinds, kinds)

    @cached
    def offsets(self) -> Offsets:
        """The boundaries of the rows of each name that has any."""
        return run_offsets(self.names)

    @cached
    def name_places(self) -> Integers:
        """Each row's name, among those that have any rows."""
        return row_of_each(self.offsets)

    @cached
    def numbered_articles(self) -> tuple[Integers, Integers]:
        """The distinct articles, and each row's place among them."""
        distinct, places = renumbered(self.articles, int(self.articles.max(initial=0)) + 1)
        return distinct, places.astype(np.int64)

    def best(self, values: NDArray[np.float32]) -> NDArray[np.float32]:
        """Return, for each row, the greatest value among the rows of its name."""
        return row_maxima(values, self.offsets)[self.name_places]

    def best_rival(self, values: NDArray[np.float32]) -> NDArray[np.float32]:
        """Return, for each row, the greatest value among the other rows of its name, or 0. No value is negative."""
        return row_rivals(values, self.offsets)

    def summed(self, values: NDArray[np.float32] | NDArray[np.bool_]) -> NDArray[np.float32]:
        return row_sums(values, self.offsets).astype(np.float32)[self.name_places]


def listed_candidates(pool: Pool) -> Candidates:
    """Return the senses that the index has for each name and for its singular or stem, and those of longer names."""
    names, records = pool.index.names, pool.mentions.names
    parts = []
    plurals = np.flatnonzero(records["head_key"] != records["key"])
    for asked, key, kind in (np.arange(len(records)), "key", 0), (plurals, "head_key", Kind.PLURAL):
        found = names.table.find(records[key][asked])
        senses = names.senses(found[found >= 0])
        owners = asked[found >= 0][row_of_each(senses.offsets)]
        is_stem, none = kind and pool.mentions.words.are_heads_stems, np.zeros_like(senses.anchors)
        anchors, stem_anchors = (none, senses.anchors) if is_stem else (senses.anchors, none)
        kinds = senses.kinds | np.uint16(kind)
        part = Candidates(owners, senses.articles.astype(np.int64), kinds, anchors, stem_anchors)
        parts.append(part.take(part.are(NAMING | Kind.LAST_WORD) | (senses.anchors > 0)) if kind else part)
    every = Candidates.merged(*parts, _of_longer_names(pool, parts[0]))
    if pool.mentions.words.are_heads_stems:
        # A name as it stands also has its own stem.
        is_exact = np.isin(
            every.names << 32 | every.articles, (parts[0].names << 32 | parts[0].articles)[parts[0].kinds > 0]
        )
        every.kinds[is_exact] &= ~np.uint16(Kind.PLURAL)
    is_abbreviated = every.are(Kind.ACRONYM | Kind.INITIALS)
    return _timely(pool, every.take(is_abbreviated | ~pool.mentions.are_shouted[every.names]))


def _timely(pool: Pool, candidates: Candidates) -> Candidates:
    """Leave out a later event, and another year's of a series such as cup finals, unless the name gives the year."""
    if np.isnan(pool.year):
        return candidates
    articles, places = candidates.numbered_articles
    ahead = (pool.index.names.article_facts(articles)["title_year"] - pool.year)[places]
    is_of_series = (candidates.summed(~np.isnan(ahead)) > 1) & ~candidates.are(NAMING)
    is_untimely = (ahead > YEARS_AHEAD) | (is_of_series & (np.abs(ahead) > 0))
    return candidates.take(~is_untimely | candidates.are(Kind.TITLE))


def _of_longer_names(pool: Pool, listed: Candidates) -> Candidates:
    """Where posts say "Andy Carroll", both "Andy" and "Carroll" may stand for him."""
    mentions = pool.mentions
    has_words = (mentions.lengths[listed.names] > 1) & (not mentions.is_paired)
    full = listed.take(has_words & listed.are(NAMING | Kind.LEAD))
    ends = np.concatenate([mentions.name_offsets[full.names], mentions.name_offsets[full.names + 1] - 1])
    alone = mentions.word_names[mentions.name_words[ends]]
    return Candidates.of(alone, np.concatenate([full.articles] * 2), Kind.LONGER_NAME).take(alone >= 0)
