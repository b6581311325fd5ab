"""Why an article is a topic of a window: the posts that support it, and what they share with it."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from boun_ti.corpus.corpus import Corpus
from boun_ti.corpus.sample import sample_posts
from boun_ti.corpus.windowed import WindowedPosts
from boun_ti.index.reader import StoredIndex
from boun_ti.text.ragged import row_of_each
from boun_ti.text.vocabulary import hash_strings
from boun_ti.topics.cells import Cells, place_in
from boun_ti.topics.evidence.sections import match_sections
from boun_ti.topics.support import count_support, find_support

EXAMPLES = 3
# Terms and the section come from this many of a cell's distinct posts.
POSTS_READ = 50


def gather_evidence(
    index: StoredIndex, posts: WindowedPosts, cells: Cells, threads: int | None, listed: bool
) -> pl.DataFrame:
    """Return supporting, terms, examples and section for each cell.

    A `listed` article that no single post supports is explained by what all its window's posts share with it.
    """
    corpus, supporting, kept = posts.corpus, np.zeros(len(cells), np.int64), []
    for part in find_support(index, corpus, posts, cells, threads):
        supporting += count_support([part], cells)
        part = part.with_columns(fingerprint=corpus.fingerprints[part["post"].to_numpy()])
        kept.append(_witnesses(corpus, part))
    witnesses = _witnesses(corpus, pl.concat(kept))

    examples = _strongest(witnesses)
    texts = pl.Series("examples", corpus.texts(examples["post"].to_numpy()).tolist(), pl.String)
    read = [witnesses.filter(place_in("cell") < POSTS_READ).select("cell", "post")]
    if listed:
        read.append(_whole_windows(posts, cells, np.flatnonzero(supporting == 0)))
    nothing = pl.lit([], pl.List(pl.String))
    return (
        pl.DataFrame({"cell": np.arange(len(cells)), "supporting": supporting})
        .join(examples.with_columns(texts).group_by("cell").agg("examples"), "cell", "left", maintain_order="left")
        .join(match_sections(index, corpus, cells, pl.concat(read), threads), "cell", "left", maintain_order="left")
        .select("supporting", pl.col("terms", "examples").fill_null(nothing), "section")
    )


def _witnesses(corpus: Corpus, support: pl.DataFrame) -> pl.DataFrame:
    """Keep each cell's strongest distinct posts and its lowest fingerprints, which their order cannot change.

    Of a post's copies, keep the shortest, which has no `RT @name`.
    """
    keys = "cell", "fingerprint"
    distinct = support.group_by(keys).agg(pl.max("strength")).sort(keys)
    chosen = pl.concat([distinct.filter(place_in("cell") < POSTS_READ), _strongest(distinct)]).unique(keys)
    copies = support.select(*keys, "post").join(chosen, keys)
    posts, places = np.unique(copies["post"].to_numpy(), return_inverse=True)
    texts = corpus.texts(posts)
    copies = copies.with_columns(length=np.diff(texts.offsets)[places], wording=hash_strings(texts)[places])
    return (
        copies.sort(*keys, "length", "wording")
        .unique(keys, keep="first", maintain_order=True)
        .drop("length", "wording")
    )


def _strongest(distinct: pl.DataFrame) -> pl.DataFrame:
    return distinct.sort("cell", -pl.col("strength"), "fingerprint").filter(place_in("cell") < EXAMPLES)


def _whole_windows(posts: WindowedPosts, cells: Cells, chosen: NDArray[np.int64]) -> pl.DataFrame:
    windows, places = np.unique(row_of_each(cells.offsets)[chosen], return_inverse=True)
    samples = [sample_posts(posts.corpus, posts[window], 4 * POSTS_READ) for window in windows.tolist()]
    sizes = np.array(list(map(len, samples)), np.int64)
    sampled = np.concatenate([np.empty(0, np.int64), *(samples[place] for place in places.tolist())])
    return pl.DataFrame({"cell": np.repeat(chosen, sizes[places]), "post": sampled})
