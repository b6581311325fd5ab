"""The articles that may be subjects of each set, and their signals. `cpp/ranking` has the rules."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from boun_ti import _core
from boun_ti.columns.sparse import SparseRows
from boun_ti.index.vectors.reader import Queries
from boun_ti.linking.mentions.finding import Records
from boun_ti.linking.model.everyday import everyday_of
from boun_ti.linking.model.forests import Integers, SignalTable
from boun_ti.linking.tally import VOICES_READ, Tally
from boun_ti.text.strings import Strings
from boun_ti.threads import thread_count
from boun_ti.topics.exclusion import Exclusion

# This does not depend on --top, so a shorter list is the start of a longer one.
MOST_NEAREST = 30


@dataclass(frozen=True, eq=False)
class Candidates:
    """Rows are by set: first its linked articles, by weight, and then those that its words come nearest."""

    rows: Records  # `cpp/ranking/candidates.hpp` gives the fields
    own_signals: _core.RowSignals
    signals: SignalTable


def find_candidates(tally: Tally, exclusion: Exclusion) -> Candidates:
    index, threads = tally.links.index, thread_count(tally.threads)
    queries = _queries(tally, exclusion)
    asked = Queries(queries.offsets, queries.terms, queries.weights, np.ones(len(queries)))
    rows = _core.find_subject_candidates(tally, index.vectors.top(asked, MOST_NEAREST, threads=threads), threads)
    if exclusion:
        rows = rows[~np.isin(rows["article"], _excluded(exclusion, index.titles, rows["article"]))]
    articles = rows["article"].copy()
    own = _core.RowSignals(tally, rows, tally.links.articles.vectors(articles, threads), queries, threads)
    of_articles = _core.ArticleSignals(index, articles, tally.years[rows["set"]])
    return Candidates(rows, own, SignalTable(len(rows), (own, None), (of_articles, None)))


def _queries(tally: Tally, exclusion: Exclusion) -> SparseRows:
    """Return a unit vector of each set's terms."""
    index, counted = tally.links.index, tally.voices_by_term
    excluded = _excluded(exclusion, index.vocabulary.strings, counted.terms) if exclusion else np.empty(0, np.int64)
    everyday, sizes = everyday_of(index.language), np.minimum(tally.voices, VOICES_READ)
    return SparseRows(*_core.make_queries(index, everyday, excluded, counted, sizes, thread_count(tally.threads)))


def _excluded(exclusion: Exclusion, strings: Strings, ids: np.ndarray) -> Integers:
    """Return the distinct ids, ascending, whose strings are excluded."""
    distinct = np.unique(ids).astype(np.int64)
    return distinct[exclusion.excludes(strings.take(distinct))]
