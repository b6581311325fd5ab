"""Exact cosine scoring of sets of posts against every article."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from boun_ti import _core
from boun_ti.columns.counts import Counts
from boun_ti.columns.ragged import Offsets, lengths_of, take_rows
from boun_ti.index.storage.arrays import damaged
from boun_ti.index.vectors.format import Articles, Bounds, holds_synonyms, map_articles, map_bounds
from boun_ti.threads import thread_count


@dataclass(frozen=True, eq=False)
class Queries:
    """Query i has the index's `terms[offsets[i]:offsets[i + 1]]`, in any order, weighted by count x idf.

    No weight is negative. A norm also covers the terms that the index lacks.
    """

    offsets: Offsets
    terms: NDArray[np.uint32]
    weights: NDArray[np.float32]
    norms: NDArray[np.floating[Any]]

    def __post_init__(self) -> None:
        for name, dtype in ("offsets", np.int64), ("terms", np.uint32), ("weights", np.float32), ("norms", np.float64):
            object.__setattr__(self, name, np.ascontiguousarray(getattr(self, name), dtype))
        if (lengths_of(np.concatenate([[0], self.offsets, [min(len(self.terms), len(self.weights))]])) < 0).any():
            raise ValueError("the queries' offsets do not fit their terms and weights")

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def take(self, rows: NDArray[np.integer[Any]]) -> Queries:
        terms, offsets = take_rows(self.terms, self.offsets, rows)
        return Queries(offsets, terms, take_rows(self.weights, self.offsets, rows)[0], self.norms[rows])


@dataclass(frozen=True, eq=False)
class Hits:
    """Query i found `articles[offsets[i]:offsets[i + 1]]`, best first."""

    offsets: Offsets
    articles: NDArray[np.int64]
    scores: NDArray[np.float32]
    pruned: int = 0  # how many of the queries needed no full pass

    def __len__(self) -> int:
        return len(self.offsets) - 1


@dataclass(frozen=True)
class Kernels:
    """Which code finds the top k. It changes only the time taken, so only tests and benchmarks choose."""

    route: _core.Route = _core.Route.CHEAPEST
    width: _core.Width = field(default_factory=_core.widest_width)


class Vectors:
    """The articles' tf-idf vectors, mapped on first use. Any number of threads may share them.

    `synonyms=True` adds WordNet's synonyms to the articles, where the index has them.
    """

    def __init__(self, folder: Path, articles: int, kernels: Kernels | None = None) -> None:
        self.folder = folder
        self._articles = articles
        self._kernels = kernels or Kernels()
        self._views: dict[bool, tuple[Articles, Bounds]] = {}

    def __len__(self) -> int:
        return self._articles

    def __reduce__(self) -> tuple[Any, ...]:
        return Vectors, (self.folder, self._articles)

    def using(self, kernels: Kernels) -> Vectors:
        return Vectors(self.folder, self._articles, kernels)

    @cached_property
    def has_synonyms(self) -> bool:
        return holds_synonyms(self.folder)

    @property
    def norms(self) -> NDArray[np.float32]:
        with self._reading(synonyms=False) as (stored, _):
            return stored.norms

    def top(self, queries: Queries, k: int, synonyms: bool = False, threads: int | None = None) -> Hits:
        """Return each query's k articles of highest cosine. Ties go to the lower id, and no score is zero."""
        route, width = self._kernels.route, self._kernels.width
        with self._reading(synonyms) as view:
            rows, pruned = _core.top_articles(*view, queries, min(k, len(self)), route, width, thread_count(threads))
        return Hits(*rows, pruned)

    def scores(
        self, queries: Queries, articles: ArrayLike, synonyms: bool = False, threads: int | None = None
    ) -> NDArray[np.float32]:
        """Return a row for each query, with its cosine with each of these articles, bit for bit as `top` gives it."""
        ids = np.ascontiguousarray(articles, np.int64)
        with self._reading(synonyms) as (stored, _):
            return _core.article_cosines(stored, queries, ids, thread_count(threads)).reshape(len(queries), len(ids))

    def counts(self, articles: ArrayLike) -> Counts:
        """Return these articles' own terms, with their exact counts."""
        with self._reading(synonyms=False) as (stored, _):
            return Counts(*_core.article_counts(stored, np.ascontiguousarray(articles, np.int64)))

    @contextmanager
    def _reading(self, synonyms: bool) -> Iterator[tuple[Articles, Bounds]]:
        synonyms = synonyms and self.has_synonyms
        if synonyms not in self._views:
            stored = map_articles(self.folder, self._articles, synonyms)
            self._views.setdefault(synonyms, (stored, map_bounds(self.folder, synonyms)))
        try:
            yield self._views[synonyms]
        except _core.DamagedVectors as error:
            raise damaged(self.folder, f"in its vectors, {error}") from error
