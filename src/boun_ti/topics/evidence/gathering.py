"""Why an article is a topic of a window: the posts that link it, and what they share with it."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from boun_ti.corpus.sample import sample_posts
from boun_ti.corpus.windowed import WindowedPosts
from boun_ti.linking.links import Links
from boun_ti.linking.pool import profiles_of
from boun_ti.text.ragged import row_of_each
from boun_ti.text.sparse import SparseRows
from boun_ti.text.vocabulary import hash_strings
from boun_ti.topics.cells import Cells, place_in
from boun_ti.topics.evidence.sections import match_sections
from boun_ti.topics.evidence.support import find_support

EXAMPLES = 3
# Examples, terms and the section come from this many of a cell's voices.
VOICES_READ = 50


def gather_evidence(
    links: Links, posts: WindowedPosts, cells: Cells, threads: int | None, listed: bool
) -> pl.DataFrame:
    """Return supporting, terms, examples and section for each cell.

    A `listed` article that no post links is explained by what all its window's posts share with it.
    """
    supporting, kept = np.zeros(len(cells), np.int64), []
    for part in find_support(links, posts, cells):
        part = part.filter("is_best").select("cell", "post", "confidence")
        supporting += np.bincount(part["cell"].to_numpy(), minlength=len(cells))
        kept.append(_witnesses(links, part))
    read = _witnesses(links, pl.concat(kept))
    if listed:
        read = pl.concat([read, _whole_windows(posts, cells, np.flatnonzero(supporting == 0))])
    nothing = pl.lit([], pl.List(pl.String))
    return (
        pl.DataFrame({"cell": np.arange(len(cells)), "supporting": supporting})
        .join(_examples(links, cells, read, threads), "cell", "left", maintain_order="left")
        .join(match_sections(links, cells, read, threads), "cell", "left", maintain_order="left")
        .select("supporting", pl.col("terms", "examples").fill_null(nothing), "section")
    )


def _witnesses(links: Links, support: pl.DataFrame) -> pl.DataFrame:
    """Keep a post of each cell's lowest voices, which their order cannot change: the shortest, with no `RT @name`."""
    keys = "cell", "voice"
    support = support.with_columns(voice=links.corpus.voices[support["post"].to_numpy()])
    copies = support.join(support.select(keys).unique().sort(keys).filter(place_in("cell") < VOICES_READ), keys)
    posts, places = np.unique(copies["post"].to_numpy(), return_inverse=True)
    texts = links.corpus.texts(posts)
    copies = copies.with_columns(length=np.diff(texts.offsets)[places], text=hash_strings(texts)[places])
    copies = copies.sort(*keys, "length", "text", "confidence").unique(keys, keep="first", maintain_order=True)
    return copies.select("cell", "post", "confidence")


def _examples(links: Links, cells: Cells, read: pl.DataFrame, threads: int | None) -> pl.DataFrame:
    """Return the texts that link each cell's article surely and share most with its opening."""
    index, own = links.index, np.arange(len(read))
    articles, places = np.unique(cells.articles[read["cell"].to_numpy()], return_inverse=True)
    terms = links.terms(links.wordings[read["post"].to_numpy()])
    said = SparseRows(terms.offsets, index.names.heads_of(terms.terms))
    shared = profiles_of(index, articles, threads).dots(places, SparseRows.ones(said.terms, said.offsets), own, threads)
    strongest = read.with_columns(strength=read["confidence"] * shared, order=own).filter(pl.col("strength") > 0)
    strongest = strongest.sort("cell", -pl.col("strength"), "order").filter(place_in("cell") < EXAMPLES)
    texts = pl.Series("examples", links.corpus.texts(strongest["post"].to_numpy()).tolist(), pl.String)
    return strongest.with_columns(texts).group_by("cell").agg("examples")


def _whole_windows(posts: WindowedPosts, cells: Cells, chosen: NDArray[np.int64]) -> pl.DataFrame:
    windows, places = np.unique(row_of_each(cells.offsets)[chosen], return_inverse=True)
    samples = [sample_posts(posts.corpus, posts[window], 4 * VOICES_READ) for window in windows.tolist()]
    sizes = np.array(list(map(len, samples)), np.int64)
    sampled = np.concatenate([np.empty(0, np.int64), *(samples[place] for place in places.tolist())])
    read = pl.DataFrame({"cell": np.repeat(chosen, sizes[places]), "post": sampled})
    return read.with_columns(confidence=pl.lit(1, pl.Float32))
