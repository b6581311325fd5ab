"""Derives postings and band norms from stored vectors: inverts a run of articles at a time, then merges the runs."""

from __future__ import annotations

from functools import partial
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray

from boun_ti import _core
from boun_ti.columns.ragged import Offsets, copy_rows, offsets_of
from boun_ti.index.storage.arrays import ArrayAppender, load_array, save_array
from boun_ti.index.storage.columns import RowsAppender
from boun_ti.index.vectors.format import holds_synonyms, map_articles, prefix
from boun_ti.jobs import Workers

Span = tuple[int, int]

# Each thread holds about this many postings, at 4 bytes each.
POSTINGS_A_STEP = 1 << 24
# The disk is the limit by then, and further threads would only take memory.
MOST_THREADS = 4
# A term's postings are narrow if their mean gap is at most this, so that few gaps need a bridge.
NARROW_GAP = 256


def band_terms(document_frequencies: NDArray[np.uint32]) -> NDArray[np.uint8]:
    """Return each common term's band. The frequent terms, whose postings a search leaves unread, get narrow ones."""
    ranks = np.argsort(np.argsort(~document_frequencies[: _core.COMMON_TERMS], kind="stable"))
    return np.searchsorted(np.geomspace(30, 15_000, _core.BANDS - 1).round(), ranks).astype(np.uint8)


def write_all_bounds(folder: Path, articles: int, threads: int) -> None:
    _write_bounds(folder, articles, threads, synonyms=False)
    if holds_synonyms(folder):
        _write_bounds(folder, articles, threads, synonyms=True)


def _write_bounds(folder: Path, articles: int, threads: int, synonyms: bool) -> None:
    with TemporaryDirectory(dir=folder) as scratch, Workers(min(threads, MOST_THREADS)) as workers:
        inversion = _Inversion(folder, Path(scratch), articles, synonyms)
        spans = inversion.spans()
        totals = np.zeros(len(load_array(folder, "idf", np.float32)), np.int64)
        with ArrayAppender(folder, f"{prefix(synonyms)}.band_norms", np.uint8) as file:
            for terms, lengths, band_norms in workers.map(inversion.write_run, enumerate(spans)):
                totals[terms] += lengths
                file.append(band_norms)

        # Terms are numbered by falling frequency, but not by how often they are synonyms.
        is_dense = (totals >= max(articles / NARROW_GAP, 2)) & (not synonyms)
        narrow_terms = int(np.flatnonzero(is_dense).max(initial=-1)) + 1
        offsets = offsets_of(totals)
        merge = partial(inversion.merge_runs, len(spans), offsets)

        def narrowed(span: Span) -> tuple[NDArray[np.uint16], Offsets]:
            return _core.narrow_postings(merge(span), offsets[span[0] : span[1] + 1] - offsets[span[0]], articles)

        with RowsAppender(folder, f"{prefix(synonyms)}.narrow_postings", np.uint16) as narrow_file:
            for rows in workers.map(narrowed, _cut(offsets, 0, narrow_terms)):
                narrow_file.append(*rows)
        with ArrayAppender(folder, f"{prefix(synonyms)}.postings", np.uint32) as file:
            for postings in workers.map(merge, _cut(offsets, narrow_terms, len(totals))):
                file.append(postings)
        save_array(folder, f"{prefix(synonyms)}.posting_offsets", _wide_offsets(totals[narrow_terms:]))


def _wide_offsets(lengths: NDArray[np.int64]) -> Offsets:
    """Most terms are in one article. The last run of those, and the terms in none that follow it, need no offsets."""
    lengths = lengths[: np.flatnonzero(lengths).max(initial=-1) + 1]
    return offsets_of(lengths[: np.flatnonzero(lengths != 1).max(initial=-1) + 1])


class _Inversion:
    """Every step maps its files anew, so the pages that it has read leave the process with it."""

    def __init__(self, folder: Path, scratch: Path, articles: int, synonyms: bool) -> None:
        self._folder, self._scratch, self._articles, self._synonyms = folder, scratch, articles, synonyms

    def spans(self) -> list[Span]:
        """Return the articles of each run, which starts on a tile of band norms."""
        stored, tile = map_articles(self._folder, self._articles, synonyms=False), _core.TILE_ARTICLES
        edges = np.append(np.arange(0, self._articles, tile), self._articles)
        tiles = _cut(stored.common.offsets[edges] + stored.rare.offsets[edges], 0, len(edges) - 1)
        return [(int(edges[first]), int(edges[last])) for first, last in tiles]

    def write_run(self, job: tuple[int, Span]) -> tuple[NDArray[np.uint32], NDArray[np.uint32], NDArray[np.uint8]]:
        """Store a run's postings. Return its terms, how many postings each has, and its band norms."""
        run, span = job
        stored = map_articles(self._folder, self._articles, self._synonyms)
        terms, lengths, postings = _core.invert_articles(stored, *span)
        save_array(self._scratch, f"{run}.terms", terms)
        save_array(self._scratch, f"{run}.offsets", offsets_of(lengths))
        save_array(self._scratch, f"{run}.postings", postings)
        return terms, lengths, _core.band_norms(stored, load_array(self._folder, "vectors.term_bands", np.uint8), *span)

    def merge_runs(self, runs: int, all_offsets: Offsets, span: Span) -> NDArray[np.uint32]:
        """Return the postings of a span of terms, given each term's offset in the merged file."""
        first, offsets = span[0], all_offsets[span[0] : span[1] + 1]
        merged = np.empty(offsets[-1] - offsets[0], np.uint32)
        places = offsets[:-1] - offsets[0]
        for run in range(runs):
            terms = load_array(self._scratch, f"{run}.terms", np.uint32)
            low, high = np.searchsorted(terms, np.array([first, first + len(places)], np.uint32))
            starts = load_array(self._scratch, f"{run}.offsets", np.int64)[low : high + 1]
            chosen, lengths = terms[low:high] - first, np.diff(starts)
            postings = load_array(self._scratch, f"{run}.postings", np.uint32)
            copy_rows(postings, starts[:-1], lengths, merged, places[chosen])
            places[chosen] += lengths
        return merged


def _cut(offsets: Offsets, first: int, end: int) -> list[Span]:
    """Group some rows into steps of about POSTINGS_A_STEP."""
    firsts = np.searchsorted(offsets, np.arange(offsets[first] + POSTINGS_A_STEP, offsets[end], POSTINGS_A_STEP))
    return list(pairwise(sorted({first, *firsts.tolist(), end})))
