"""The Tantivy index of which articles hold which terms, in partitions of consecutive articles.

Each partition has one segment and is written by one job, so nothing is ever merged. Tantivy is given each
article's distinct terms, spelt as short codes of their ids, with no counts, positions or stored text.
"""

from __future__ import annotations

import os
import re
import sys
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boun_ti import _core
from boun_ti.errors import StoreError
from boun_ti.index.build.parts import PlacedPart
from boun_ti.index.storage.arrays import load_array, save_array
from boun_ti.index.storage.checksums import Checksums, check_content
from boun_ti.index.storage.columns import Rows
from boun_ti.index.storage.folder import appearing_whole, flush
from boun_ti.index.storage.sorting import starts_of_runs
from boun_ti.jobs import Workers, stop_if_abandoned

FULLTEXT = "fulltext"
FULLTEXT_CHECKSUMS = "fulltext.json"

# Each partition repeats the dictionary, and costs a query a look-up for each term.
MOST_PARTITIONS = 64
FEWEST_POSTINGS = 3_000_000
HEAP_BYTES = 400_000_000
# The leaders of a ranking nearly always hold one of the heaviest terms.
FIRST_TERMS = 4


def _spell(terms: NDArray[np.uint32], digits: int) -> str:
    text = np.empty(len(terms) * (digits + 1), np.uint8)
    _core.spell_terms(terms, digits, text)
    return str(text.data, "ascii")


def _digits(document_frequencies: NDArray[np.uint32]) -> int:
    return -(-len(document_frequencies).bit_length() // 6)


def _schema() -> Any:
    import tantivy

    fields = tantivy.SchemaBuilder().add_text_field("terms", tokenizer_name="whitespace", index_option="basic")
    return fields.add_unsigned_field("article", indexed=True, fast=True).build()


class Fulltext:
    def __init__(self, folder: Path, checksums: Checksums, document_frequencies: NDArray[np.uint32]) -> None:
        self._folder, self._checksums, self._frequencies = folder, checksums, document_frequencies
        self._starts = load_array(folder, "partition_starts", np.int64)
        self._digits = _digits(document_frequencies)
        self._schema = _schema()
        self._searchers: dict[int, Any] = {}
        self._opening = threading.Lock()

    def matching(self, terms: Rows, articles: Rows) -> NDArray[np.bool_]:
        """Tell which of the articles hold any of the terms. It is quickest with the heaviest terms first."""
        terms, articles = np.asarray(terms), np.asarray(articles, np.int64)
        codes = _spell(terms[terms >= 0].astype(np.uint32), self._digits).split()
        matches = np.zeros(len(articles), np.bool_)
        for some_codes in codes[:FIRST_TERMS], codes[FIRST_TERMS:]:
            if some_codes and not matches.all():
                matches |= np.isin(articles, self._holders(some_codes, articles[~matches]))
        return matches

    def holding(self, terms: Rows) -> NDArray[np.int64]:
        """List the articles that hold any of the terms, in ascending order."""
        terms = np.asarray(terms, np.uint32)
        most = int(self._frequencies[terms].sum(dtype=np.int64))
        any_term = self._any_of("terms", _spell(terms, self._digits).split())
        found = (self._search(partition, any_term, most) for partition in range(len(self._starts)) if most)
        return np.sort(np.fromiter(chain.from_iterable(found), np.int64))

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


@dataclass(frozen=True)
class _Partition:
    parts: Sequence[PlacedPart]
    digits: int
    target: Path
    scratch: Path


def start_fulltext(
    folder: Path, scratch: Path, parts: Sequence[PlacedPart], document_frequencies: NDArray[np.uint32], workers: Workers
) -> Iterator[int]:
    """Start a job for each partition. The iterator gives the postings of each as it is done."""
    postings = np.array([placed.postings for placed in parts])
    total = int(postings.sum())
    # A power of two shares out evenly among the usual numbers of cores.
    count = min(1 << (total // (2 * FEWEST_POSTINGS)).bit_length(), MOST_PARTITIONS)
    firsts = starts_of_runs(np.minimum((np.cumsum(postings) - postings // 2) * count // total, count - 1)).tolist()
    save_array(folder, "partition_starts", np.array([parts[first].first_article for first in firsts], np.int64))
    (folder / FULLTEXT).mkdir()
    partitions = [
        _Partition(parts[first:end], _digits(document_frequencies), folder / FULLTEXT / str(number), scratch)
        for number, (first, end) in enumerate(pairwise([*firsts, len(parts)]))
    ]
    return workers.map(_write_partition, partitions, ahead=len(partitions))


def _write_partition(partition: _Partition) -> int:
    with appearing_whole(partition.target, partition.scratch) as folder:
        try:
            _index_articles(folder, partition)
        except ValueError as error:
            raise _as_os_error(error, folder) from error
        for lock in folder.glob("*.lock"):
            lock.unlink()
        flush(folder)
    return sum(placed.postings for placed in partition.parts)


def _index_articles(folder: Path, partition: _Partition) -> None:
    import tantivy

    writer = tantivy.Index(_schema(), str(folder)).writer(HEAP_BYTES, 1)
    for placed in partition.parts:
        stop_if_abandoned()
        part = placed.load()
        terms, offsets = placed.of_articles(part.count_terms, part.count_offsets)
        text = _spell(placed.term_ids().take(terms), partition.digits)
        bounds = pairwise((offsets * (partition.digits + 1)).tolist())
        for article, (start, end) in enumerate(bounds, placed.first_article):
            document = tantivy.Document()
            document.add_text("terms", text[start:end])
            document.add_unsigned("article", article)
            writer.add_document(document)
    writer.commit()
    writer.wait_merging_threads()


def _as_os_error(error: ValueError, folder: Path) -> OSError:
    """Tantivy reports a full disk as a ValueError that quotes the system's code."""
    code = re.search(r"(?:os error|code:) (\d+)", str(error))
    return (
        OSError(int(code[1]), os.strerror(int(code[1])), str(folder)) if code else OSError(f"Tantivy failed: {error}")
    )
