"""Writes the articles' vectors, in memory that does not grow with their number."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from boun_ti import _core
from boun_ti.columns.counts import Counts
from boun_ti.columns.ragged import Offsets, row_of_each
from boun_ti.index.storage.arrays import ArrayAppender, load_array, save_array
from boun_ti.index.vectors.bounds import band_terms
from boun_ti.index.vectors.format import ROW_TYPES, prefix

# Rows of further terms, none of which their article holds, each with its tf-idf weight.
SynonymRows = tuple[Offsets, NDArray[np.uint32], NDArray[np.float32]]


def write_vectors(
    folder: Path,
    pieces: Iterable[Counts],
    document_frequencies: NDArray[np.uint32],
    articles: int,
    synonyms: Iterable[SynonymRows] | None = None,
) -> None:
    """Write the vectors of the articles, whose counts come in order, into a folder that holds their `idf`.

    `write_all_bounds` then makes them searchable.
    """
    idf = load_array(folder, "idf", np.float32, len(document_frequencies))
    _write_counts(folder, pieces, idf)
    save_array(folder, "vectors.term_bands", band_terms(document_frequencies))
    if synonyms is not None:
        _write_synonyms(folder, synonyms, idf, load_array(folder, "vectors.norms", np.float32, articles))


def _write_counts(folder: Path, pieces: Iterable[Counts], idf: NDArray[np.float32]) -> None:
    with ExitStack() as files:
        common, rare = _RowAppender(files, folder, "common"), _RowAppender(files, folder, "rare")
        norms = files.enter_context(ArrayAppender(folder, f"{prefix(False)}.norms", np.float32))
        for piece in pieces:
            common_rows, rare_rows, piece_norms = _core.encode_counts(piece, idf)
            common.append(*common_rows)
            rare.append(*rare_rows)
            norms.append(piece_norms)


def _write_synonyms(
    folder: Path, pieces: Iterable[SynonymRows], idf: NDArray[np.float32], own_norms: NDArray[np.float32]
) -> None:
    with ExitStack() as files:
        rows = _RowAppender(files, folder, "synonyms")
        norms = files.enter_context(ArrayAppender(folder, f"{prefix(True)}.norms", np.float32))
        for offsets, terms, weights in pieces:
            own = own_norms[len(norms) : len(norms) + len(offsets) - 1].astype(np.float64)
            added = np.bincount(row_of_each(offsets), np.square(weights, dtype=np.float64), len(own))
            norms.append(np.sqrt(own**2 + added))
            rows.append(offsets, terms, np.divide(weights, idf[terms], np.zeros_like(weights), where=idf[terms] > 0))


class _RowAppender:
    def __init__(self, files: ExitStack, folder: Path, kind: str) -> None:
        dtypes: list[DTypeLike] = [np.int64, *ROW_TYPES[kind]]
        self._offsets, self._terms, self._counts = (
            files.enter_context(ArrayAppender(folder, f"vectors.{kind}.{name}", dtype))
            for name, dtype in zip(("offsets", "terms", "counts"), dtypes, strict=True)
        )
        self._offsets.append([0])

    def append(self, offsets: Offsets, terms: NDArray[Any], counts: NDArray[Any]) -> None:
        self._offsets.append(offsets[1:] + len(self._terms))
        self._terms.append(terms)
        self._counts.append(counts)
