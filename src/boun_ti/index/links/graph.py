"""The links between articles, in both directions, with redirects followed."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from boun_ti.columns.ragged import Offsets, row_of_each
from boun_ti.index.storage.columns import Rows, RowsAppender, StoredRows
from boun_ti.index.storage.sorting import PairSorter

Ids = NDArray[np.uint32]


class Links:
    """Each row is sorted, holds an article once, and never holds the article itself."""

    def __init__(self, folder: Path, articles: int) -> None:
        self._outgoing = StoredRows(folder, "outgoing", np.uint32, articles)
        self._incoming = StoredRows(folder, "incoming", np.uint32, articles)

    def outgoing(self, articles: Rows) -> tuple[Offsets, Ids]:
        targets, offsets = self._outgoing.take(articles)
        return offsets, targets

    def incoming(self, articles: Rows) -> tuple[Offsets, Ids]:
        sources, offsets = self._incoming.take(articles)
        return offsets, sources

    def in_degrees(self, articles: Rows) -> NDArray[np.int64]:
        offsets = self._incoming.offsets
        return np.maximum(offsets[1:][articles] - offsets[:-1][articles], 0)


def write_links(folder: Path, scratch: Path, pieces: Iterable[tuple[Ids, Offsets]]) -> int:
    """Write the graph from the targets and offsets of each run of articles. Return the number of links."""
    reversed_links, articles, links = PairSorter(scratch / "incoming"), 0, 0
    with RowsAppender(folder, "outgoing", np.uint32) as outgoing:
        for targets, offsets in pieces:
            outgoing.append(targets, offsets)
            reversed_links.add(targets, row_of_each(offsets) + articles)
            articles, links = articles + len(offsets) - 1, links + len(targets)
    with RowsAppender(folder, "incoming", np.uint32) as incoming:
        for sources, offsets in reversed_links.rows(articles):
            incoming.append(sources, offsets)
    return links
