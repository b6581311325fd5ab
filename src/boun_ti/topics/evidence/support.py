"""Which posts link the articles that are asked about."""

from collections.abc import Iterable, Iterator

import numpy as np
import polars as pl
from numpy.typing import NDArray

from boun_ti.corpus.corpus import PostNumbers
from boun_ti.corpus.postsets import in_batches
from boun_ti.linking.links import Links
from boun_ti.linking.table import linked_posts
from boun_ti.linking.tally import Tally, counts_of
from boun_ti.text.ragged import row_of_each
from boun_ti.topics.cells import Cells


def find_support(links: Links, sets: Iterable[PostNumbers], cells: Cells) -> Iterator[pl.DataFrame]:
    """Yield the rows of `linked_posts` that belong to a cell, each with its `cell`. There is at least one table."""
    asked = pl.DataFrame({"set": row_of_each(cells.offsets), "target": cells.articles, "cell": np.arange(len(cells))})

    def in_cells(posts: NDArray[np.int64], owners: NDArray[np.int64]) -> Iterator[pl.DataFrame]:
        for part in linked_posts(links, posts):
            yield part.with_columns(set=owners[part["place"].to_numpy()]).join(
                asked, ["set", "target"], maintain_order="left"
            )

    yield from in_cells(np.empty(0, np.int64), np.empty(0, np.int64))
    done = 0
    for batch in in_batches(links.corpus, sets):
        yield from in_cells(batch.posts, done + row_of_each(batch.offsets))
        done += len(batch)


def count_support(links: Links, sets: Iterable[PostNumbers], cells: Cells, threads: int | None) -> NDArray[np.int64]:
    counts, done = [np.empty(0, np.int64)], 0
    for batch in in_batches(links.corpus, sets):
        own = cells.of_sets(done, len(batch))
        counts.append(
            counts_of(Tally(links, batch, threads).posts_by_target, row_of_each(own.offsets), own.articles, threads)
        )
        done += len(batch)
    return np.concatenate(counts)
