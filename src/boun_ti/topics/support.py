"""Which posts support which articles. One rule holds for all windows, whatever other articles are asked about."""

from collections.abc import Iterable, Iterator

import numpy as np
import polars as pl
from numpy.typing import NDArray

from boun_ti import _core
from boun_ti.corpus.corpus import Corpus, PostNumbers
from boun_ti.corpus.postsets import POSTS_A_BATCH, in_batches
from boun_ti.corpus.sample import sample_posts
from boun_ti.index.reader import StoredIndex
from boun_ti.threads import thread_count
from boun_ti.topics.cells import Cells
from boun_ti.topics.forms import forms_of
from boun_ti.topics.namesakes import Rivals
from boun_ti.topics.signatures import signatures_of
from boun_ti.topics.words import read_words

POSTS_FOR_RIVALS = 10_000
SCHEMA = {"cell": pl.Int64, "post": pl.Int64, "strength": pl.Float32}


def find_support(
    index: StoredIndex, corpus: Corpus, sets: Iterable[PostNumbers], cells: Cells, threads: int | None
) -> Iterator[pl.DataFrame]:
    """Yield rows of (cell, post, strength), from a bounded number of posts at a time."""
    articles, cells = cells.renumbered()
    sample = sample_posts(corpus, np.arange(len(corpus)), POSTS_FOR_RIVALS)
    rivals = Rivals(index, read_words(index, corpus.tokens(sample), threads))
    signatures, families = signatures_of(index, articles, rivals), forms_of(index).families
    done = 0
    yield pl.DataFrame(schema=SCHEMA)
    for batch in in_batches(corpus, sets):
        asked = cells.of_sets(done, len(batch))
        for first in range(0, len(batch.posts), POSTS_A_BATCH):
            posts = batch.posts[first : first + POSTS_A_BATCH]
            bounds = np.clip(batch.offsets - first, 0, len(posts))
            found, places, strengths = _core.find_support(
                read_words(index, corpus.tokens(posts), threads),
                bounds,
                asked,
                signatures,
                families,
                thread_count(threads),
            )
            yield pl.DataFrame([found + cells.offsets[done], posts[places], strengths], SCHEMA, orient="col")
        done += len(batch)


def count_support(support: Iterable[pl.DataFrame], cells: Cells) -> NDArray[np.int64]:
    supporting = np.zeros(len(cells), np.int64)
    for part in support:
        np.add.at(supporting, part["cell"].to_numpy(), 1)
    return supporting
