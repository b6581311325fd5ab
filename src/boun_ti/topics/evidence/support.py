"""Which posts link the articles that are asked about."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from boun_ti.columns.ragged import row_of_each
from boun_ti.columns.tables import Columns, chosen, places_among
from boun_ti.corpus.corpus import PostNumbers
from boun_ti.corpus.postsets import in_batches
from boun_ti.linking.links import Links
from boun_ti.linking.table import link_columns
from boun_ti.linking.tally import Tally, counts_of
from boun_ti.topics.cells import Cells


def find_support(links: Links, sets: Iterable[PostNumbers], cells: Cells) -> Iterator[Columns]:
    """Yield the rows of `link_columns` that belong to a cell, with `set` and `cell`. There is at least one table."""
    asked = row_of_each(cells.offsets) << 32 | cells.articles

    def in_cells(posts: NDArray[np.int64], owners: NDArray[np.int64]) -> Iterator[Columns]:
        for part in link_columns(links, posts):
            own = owners[part["place"]]
            found = places_among(asked, own << 32 | part["target"])
            yield chosen(part | {"set": own, "cell": found}, (found >= 0).nonzero()[0])

    done = 0
    for batch in in_batches(links.corpus, sets):
        yield from in_cells(batch.posts, done + row_of_each(batch.offsets))
        done += len(batch)
    if not done:
        yield from in_cells(np.empty(0, np.int64), np.empty(0, np.int64))


def count_support(links: Links, sets: Iterable[PostNumbers], cells: Cells, threads: int | None) -> NDArray[np.int64]:
    counts, done = [np.empty(0, np.int64)], 0
    for batch in in_batches(links.corpus, sets):
        own = cells.of_sets(done, len(batch))
        counts.append(
            counts_of(Tally(links, batch, threads).posts_by_target, row_of_each(own.offsets), own.articles, threads)
        )
        done += len(batch)
    return np.concatenate(counts)
