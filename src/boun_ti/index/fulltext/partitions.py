"""The Tantivy index of which articles hold which terms, in partitions of consecutive articles."""

import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boun_ti.columns.ragged import offsets_of, row_sums
from boun_ti.errors import StoreError
from boun_ti.index.fulltext.documents import FULLTEXT, TermCodes, are_frequent, schema
from boun_ti.index.storage.arrays import load_array
from boun_ti.index.storage.checksums import Checksums, check_content
from boun_ti.index.storage.columns import Rows
from boun_ti.index.vectors.reader import Vectors

# The leaders of a ranking nearly always hold one of the heaviest terms.
FIRST_TERMS = 4


class Fulltext:
    """Tantivy lacks the frequent terms. Whether an article holds one of those is read from its vector."""

    def __init__(self, vectors: Vectors, checksums: Checksums, document_frequencies: NDArray[np.uint32]) -> None:
        self._vectors, self._checksums, self._frequencies = vectors, checksums, document_frequencies
        self._folder = vectors.folder
        self._starts = load_array(self._folder, "partition_starts", np.int64)
        self._schema = schema()
        self._searchers: dict[int, Any] = {}
        self._opening = threading.Lock()

    def matching(self, terms: Rows, articles: Rows) -> NDArray[np.bool_]:
        """Tell which of the articles hold any of the terms. It is quickest with the heaviest terms first."""
        terms, articles = np.asarray(terms, np.int64), np.asarray(articles, np.int64)
        terms = terms[terms >= 0]
        is_frequent, matches = self._are_frequent(terms), np.zeros(len(articles), np.bool_)
        codes = self._codes(terms[~is_frequent])
        for some_codes in codes[:FIRST_TERMS], codes[FIRST_TERMS:]:
            if some_codes and not matches.all():
                matches |= np.isin(articles, self._holders(some_codes, articles[~matches]))
        if is_frequent.any() and not matches.all():
            own = self._vectors.counts(articles[~matches])
            matches[~matches] = row_sums(np.isin(own.terms, terms[is_frequent]), own.offsets) > 0
        return matches

    def most_listed(self, terms: Rows) -> float:
        """Return a bound on the articles that `holding` lists: infinity where a term is frequent, and it cannot."""
        return np.inf if self._are_frequent(terms).any() else float(self._frequencies[terms].sum())

    def holding(self, terms: Rows) -> NDArray[np.int64]:
        """List the articles that hold any of the terms, none of which may be frequent, in ascending order."""
        most, any_term = int(self.most_listed(terms)), self._any_of("terms", self._codes(terms))
        found = (self._search(partition, any_term, most) for partition in range(len(self._starts)) if most)
        return np.sort(np.fromiter(chain.from_iterable(found), np.int64))

    def _are_frequent(self, terms: Rows) -> NDArray[np.bool_]:
        return are_frequent(self._frequencies[terms], len(self._vectors))

    def _codes(self, terms: Rows) -> list[str]:
        return TermCodes(len(self._frequencies)).spell(terms.astype(np.uint32), offsets_of([len(terms)]))[0].split()

    def _holders(self, codes: list[str], articles: NDArray[np.int64]) -> list[int]:
        from tantivy import Occur, Query

        any_term, holders = self._any_of("terms", codes), []
        partitions = np.searchsorted(self._starts[1:], articles, "right")
        for partition in np.unique(partitions).tolist():
            asked = articles[partitions == partition].tolist()
            query = Query.boolean_query([(Occur.Must, self._any_of("article", asked)), (Occur.Must, any_term)])
            holders += self._search(partition, query, len(asked))
        return holders

    def _any_of(self, field: str, values: list[Any]) -> Any:
        from tantivy import Occur, Query

        queries = (Query.term_query(self._schema, field, value, "basic") for value in values)
        return Query.boolean_query([(Occur.Should, query) for query in queries])

    def _search(self, partition: int, query: Any, most: int) -> list[int]:
        # Ordering by the id spares the scoring, and returns the ids.
        return [article for article, _ in self._searcher(partition).search(query, most, False, "article").hits]

    def _searcher(self, partition: int) -> Any:
        with self._opening:
            if partition not in self._searchers:
                self._searchers[partition] = self._open(f"{FULLTEXT}/{partition}/")
            return self._searchers[partition]

    def _open(self, prefix: str) -> Any:
        import tantivy

        # Tantivy trusts its files, and a damaged one can abort the process.
        names = [name for name in self._checksums if name.startswith(prefix)]
        for name in names:
            check_content(self._folder, self._checksums, name)
        try:
            with self._view(prefix, names) as path:
                index = tantivy.Index.open(str(path))
                index.config_reader("manual")
        except ValueError as error:
            raise StoreError(
                f"this version of Tantivy cannot open {self._folder / prefix} ({error}). Build the index again."
            ) from error
        return index.searcher()

    @contextmanager
    def _view(self, prefix: str, names: list[str]) -> Iterator[Path]:
        """Tantivy makes a lock file even to read, so it maps its files through links."""
        if sys.platform == "win32":  # where making a link needs a privilege
            yield self._folder / prefix
            return
        with tempfile.TemporaryDirectory(prefix="boun-ti-") as folder:
            (view := Path(folder, "view")).mkdir()
            for path in (self._folder / name for name in names):
                (view / path.name).symlink_to(path)
            try:
                yield view
            finally:
                # A thread of Tantivy's may still make its lock file, and the folder could then not be removed.
                view.rename(view.with_name("closed"))
