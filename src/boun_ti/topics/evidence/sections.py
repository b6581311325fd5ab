"""The terms that some posts share with an article, and the section of it that they match best."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from boun_ti.columns.ragged import places_in_runs, row_of_each, run_offsets, run_starts, spans_of
from boun_ti.columns.tables import Columns, chosen, may_be_among
from boun_ti.index.fulltext.passages import Sections
from boun_ti.index.reader import StoredIndex
from boun_ti.linking.links import Links
from boun_ti.text.languages import spell
from boun_ti.text.tokens import UNCOUNTED

TERMS = 6
LEAD = "Introduction"  # the text before an article's first heading
ARTICLES_A_STEP = 256
# BM25's constants, for a term's count in a section.
SATURATION, LENGTH_SHARE = 1.2, 0.75
# Whole numbers add up alike in any order.
SCALE = 1000


def match_sections(
    links: Links, articles: NDArray[np.int64], posts: Columns, threads: int | None
) -> tuple[list[list[str]], list[str | None]]:
    """Return the terms and the section for the article of each cell, given rows of (cell, post) in order of cell."""
    index = links.index
    terms: list[list[str]] = [[] for _ in articles]
    headings: list[str | None] = [None] * len(articles)
    for some, read in _in_steps(articles, posts):
        sections, said = index.passages.sections(some), _terms_said(links, read, threads)
        shared = _shared(index, sections, said)
        cells, leading = _leading_terms(index, said, shared)
        for cell, term in zip(cells.tolist(), index.vocabulary.strings.take(leading).tolist(), strict=True):
            terms[cell].append(spell(term))
        cells, best = _best_sections(said, shared)
        for cell, section in zip(cells.tolist(), best.tolist(), strict=True):
            headings[cell] = sections.headings[section] or LEAD
    return terms, headings


def _in_steps(articles: NDArray[np.int64], posts: Columns) -> Iterator[tuple[NDArray[np.int64], Columns]]:
    """Yield some of the articles, and their rows with each one's place among them as its `owner`."""
    distinct, owners = np.unique(articles[posts["cell"]], return_inverse=True)
    for first in range(0, len(distinct), ARTICLES_A_STEP):
        is_own = (owners >= first) & (owners < first + ARTICLES_A_STEP)
        yield distinct[first : first + ARTICLES_A_STEP], chosen(posts | {"owner": owners - first}, is_own)


def _terms_said(links: Links, posts: Columns, threads: int | None) -> Columns:
    """Return how much each cell's posts use each term, in eighths."""
    bounds = run_offsets(posts["cell"])
    wordings, places = np.unique(links.wordings[posts["post"]], return_inverse=True)
    counts = links.terms(wordings).sums(places, bounds, threads)
    rows = bounds[row_of_each(counts.offsets)]
    return {
        "cell": posts["cell"][rows],
        "owner": posts["owner"][rows],
        "term": counts.terms,
        "family": links.index.names.heads_of(counts.terms).astype(np.int64),
        "eighths": (8 * counts.weights).astype(np.int64),
    }


def _shared(index: StoredIndex, sections: Sections, said: Columns) -> Columns:
    """Pair each row of `said` with each section of its article that holds its family, and give the count and weight."""
    tokens, offsets, width = sections.tokens, sections.offsets, len(sections.headings)
    families = index.names.heads_of(tokens.ids)
    kept = (may_be_among(said["family"], families) & (tokens.flags & UNCOUNTED == 0)).nonzero()[0]
    holders = tokens.offsets.searchsorted(kept, "right") - 1
    written, counts = np.unique(families[kept].astype(np.int64) * width + holders, return_counts=True)

    starts, ends = (written.searchsorted(said["family"] * width + offsets[said["owner"] + end]) for end in (0, 1))
    idf = index.idf[said["family"]].astype(np.float64)
    places, bounds = spans_of(starts, (ends - starts) * (idf > 0))
    rows, counts, numbers = row_of_each(bounds), counts[places], written[places] % width
    lengths = tokens.offsets[1:] - tokens.offsets[:-1]
    usual = np.diff(tokens.offsets[offsets]) / np.maximum(np.diff(offsets), 1)
    damping = SATURATION * (
        1 - LENGTH_SHARE + LENGTH_SHARE * lengths[numbers] / np.maximum(usual, 1)[said["owner"][rows]]
    )
    return {"said": rows, "section": numbers, "count": counts, "weight": idf[rows] * counts / (counts + damping)}


def _leading_terms(index: StoredIndex, said: Columns, shared: Columns) -> tuple[NDArray[np.int64], NDArray[np.uint32]]:
    """Of a word's forms, show the one that the posts use most."""
    counts = np.bincount(shared["said"], shared["count"], len(said["cell"]))
    held = chosen(said | {"count": counts}, counts > 0)
    held = chosen(held, np.lexsort((held["term"], -held["eighths"], held["cell"] << 32 | held["family"])))
    weights = held["eighths"] * (held["count"] * index.idf[held["family"]].astype(np.float64) ** 2)
    firsts = _heaviest(held["cell"], held["family"], weights, TERMS)
    return held["cell"][firsts], held["term"][firsts]


def _best_sections(said: Columns, shared: Columns) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    cells, weights = said["cell"][shared["said"]], said["eighths"][shared["said"]] * shared["weight"]
    order = (cells << 32 | shared["section"]).argsort()
    firsts = order[_heaviest(cells[order], shared["section"][order], weights[order], 1)]
    return cells[firsts], shared["section"][firsts]


def _heaviest(
    cells: NDArray[np.int64], keys: NDArray[np.int64], weights: NDArray[np.float64], most: int
) -> NDArray[np.int64]:
    """Return the first row of each of a cell's heaviest keys. Rows come by cell and key, and ties keep that order."""
    firsts = run_starts(cells, keys).nonzero()[0]
    totals = np.add.reduceat((weights * SCALE).astype(np.int64), firsts)
    firsts = firsts[np.lexsort((-totals, cells[firsts]))]
    return firsts[places_in_runs(cells[firsts]) < most]
