"""Writes Tantivy's partitions. Each has one segment and is written by one job, so nothing is ever merged."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from boun_ti.index.build.parts import PlacedPart
from boun_ti.index.fulltext.documents import FULLTEXT, TermCodes, are_frequent, schema
from boun_ti.index.storage.arrays import save_array
from boun_ti.index.storage.folder import appearing_whole, flush
from boun_ti.index.storage.sorting import starts_of_runs
from boun_ti.jobs import Workers, stop_if_abandoned

# Each partition repeats the dictionary, and costs a query a look-up for each term.
MOST_PARTITIONS = 64
FEWEST_POSTINGS = 3_000_000
HEAP_BYTES = 400_000_000


@dataclass(frozen=True)
class _Partition:
    parts: Sequence[PlacedPart]
    codes: TermCodes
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
    frequent = np.flatnonzero(are_frequent(document_frequencies, sum(len(placed.articles) for placed in parts)))
    codes = TermCodes(len(document_frequencies), first=int(frequent.max(initial=-1)) + 1)
    partitions = [
        _Partition(parts[first:end], codes, folder / FULLTEXT / str(number), scratch)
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

    writer = tantivy.Index(schema(), str(folder)).writer(HEAP_BYTES, 1)
    for placed in partition.parts:
        stop_if_abandoned()
        part = placed.load()
        terms, offsets = placed.of_articles(part.count_terms, part.count_offsets)
        for article, text in enumerate(
            partition.codes.spell(placed.term_ids().take(terms), offsets), placed.first_article
        ):
            document = tantivy.Document()
            document.add_text("terms", text)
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
