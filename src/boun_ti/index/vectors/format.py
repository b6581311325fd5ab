"""The files that hold the articles' vectors. cpp/scoring says what their values mean."""

from __future__ import annotations

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from boun_ti.columns.ragged import Offsets
from boun_ti.index.storage.arrays import array_path, load_array
from boun_ti.index.storage.columns import load_offsets

ROW_TYPES: dict[str, tuple[type[np.generic], type[np.generic]]] = {
    "common": (np.uint16, np.uint8),
    "rare": (np.uint32, np.uint8),
    "synonyms": (np.uint32, np.float32),
}


class VectorRows(NamedTuple):
    offsets: Offsets
    terms: NDArray[Any]
    counts: NDArray[Any]


class Postings(NamedTuple):
    offsets: Offsets
    wide: NDArray[np.uint32]
    narrow_offsets: Offsets
    narrow: NDArray[np.uint16]


class Articles(NamedTuple):
    """The arrays that a score is computed from, with WordNet's synonyms or without."""

    idf: NDArray[np.float32]
    common: VectorRows
    rare: VectorRows
    synonyms: VectorRows | None
    norms: NDArray[np.float32]


class Bounds(NamedTuple):
    """The arrays that let a search skip articles."""

    postings: Postings
    synonym_postings: Postings | None
    term_bands: NDArray[np.uint8]
    band_norms: NDArray[np.uint8]


def prefix(synonyms: bool) -> str:
    """Return how the names start of those files that differ with synonyms."""
    return "vectors.synonyms" if synonyms else "vectors"


def holds_synonyms(folder: Path) -> bool:
    return array_path(folder, f"{prefix(True)}.norms").exists()


def map_articles(folder: Path, articles: int, synonyms: bool) -> Articles:
    return Articles(
        idf=load_array(folder, "idf", np.float32),
        common=map_rows(folder, "common", articles),
        rare=map_rows(folder, "rare", articles),
        synonyms=map_rows(folder, "synonyms", articles) if synonyms else None,
        norms=load_array(folder, f"{prefix(synonyms)}.norms", np.float32, articles),
    )


def map_bounds(folder: Path, synonyms: bool) -> Bounds:
    return Bounds(
        postings=_map_postings(folder, prefix(False)),
        synonym_postings=_map_postings(folder, prefix(True)) if synonyms else None,
        term_bands=load_array(folder, "vectors.term_bands", np.uint8),
        band_norms=load_array(folder, f"{prefix(synonyms)}.band_norms", np.uint8),
    )


def _map_postings(folder: Path, name: str) -> Postings:
    wide = load_array(folder, f"{name}.posting_offsets", np.int64), load_array(folder, f"{name}.postings", np.uint32)
    if not array_path(folder, narrow := f"{name}.narrow_postings").exists():  # as in version 1 of the format
        return Postings(*wide, np.zeros(1, np.int64), np.zeros(0, np.uint16))
    return Postings(*wide, load_offsets(folder, narrow), load_array(folder, narrow, np.uint16))


def map_rows(folder: Path, kind: str, articles: int) -> VectorRows:
    term_type, count_type = ROW_TYPES[kind]
    offsets = load_array(folder, f"vectors.{kind}.offsets", np.int64, articles + 1)
    return VectorRows(
        offsets,
        load_array(folder, f"vectors.{kind}.terms", term_type, int(offsets[-1])),
        load_array(folder, f"vectors.{kind}.counts", count_type, int(offsets[-1])),
    )
