"""Why an article is a topic of a window: the posts that link it, and what they share with it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from boun_ti.columns.ragged import places_in_runs, row_of_each, run_starts, sums_in_runs
from boun_ti.columns.sparse import SparseRows
from boun_ti.columns.tables import Columns, chosen, stacked
from boun_ti.corpus.sample import sample_posts
from boun_ti.corpus.windowed import WindowedPosts
from boun_ti.linking.articles import profiles_of
from boun_ti.linking.links import Links
from boun_ti.text.vocabulary import hash_strings
from boun_ti.topics.cells import Cells
from boun_ti.topics.evidence.sections import match_sections
from boun_ti.topics.evidence.support import find_support

EXAMPLES = 3
# Examples, terms and the section come from this many of a cell's voices.
VOICES_READ = 50


@dataclass(frozen=True, eq=False)
class Evidence:
    """Each field has an item for each cell."""

    supporting: NDArray[np.int64]
    terms: list[list[str]]
    examples: list[list[str]]
    sections: list[str | None]


def gather_evidence(links: Links, posts: WindowedPosts, cells: Cells, threads: int | None, listed: bool) -> Evidence:
    """A `listed` article that no post links is explained by what all its window's posts share with it."""
    supporting, kept = np.zeros(len(cells), np.int64), []
    for part in find_support(links, posts, cells):
        part = chosen({name: part[name] for name in ("cell", "post", "confidence")}, part["is_best"])
        supporting += np.bincount(part["cell"], minlength=len(cells))
        kept.append(_witnesses(links, part))
    read = kept[0] if len(kept) == 1 else _witnesses(links, stacked(kept))
    if listed and not supporting.all():
        read = stacked([read, _whole_windows(posts, cells, np.flatnonzero(supporting == 0))])
        read = chosen(read, read["cell"].argsort(kind="stable"))
    terms, sections = match_sections(links, cells.articles, read, threads)
    return Evidence(supporting, terms, _examples(links, cells, read, threads), sections)


def _witnesses(links: Links, support: Columns) -> Columns:
    """Keep a post of each cell's lowest voices, which their order cannot change: the shortest, with no `RT @name`."""
    voices = links.corpus.voices[support["post"]]
    order = voices.argsort()
    order = order[support["cell"][order].argsort(kind="stable")]
    cells = support["cell"][order]
    is_new = run_starts(cells, voices[order])
    is_read = sums_in_runs(is_new, cells) <= VOICES_READ
    copies, is_new = chosen(support, order[is_read]), is_new[is_read]
    if is_new.all():
        return copies
    posts, places = np.unique(copies["post"], return_inverse=True)
    texts = links.corpus.texts(posts)
    keys = copies["confidence"], hash_strings(texts)[places], np.diff(texts.offsets)[places], is_new.cumsum()
    return chosen(copies, np.lexsort(keys)[is_new])


def _examples(links: Links, cells: Cells, read: Columns, threads: int | None) -> list[list[str]]:
    """Return the texts that link each cell's article surely and share most with its opening."""
    index, own = links.index, np.arange(len(read["cell"]))
    articles, places = np.unique(cells.articles[read["cell"]], return_inverse=True)
    terms = links.terms(links.wordings[read["post"]])
    said = SparseRows.ones(index.names.heads_of(terms.terms), terms.offsets)
    strengths = read["confidence"] * profiles_of(index, articles, threads).dots(places, said, own, threads)
    order = np.lexsort((-strengths, read["cell"]))
    strongest = chosen(read, order[(strengths[order] > 0) & (places_in_runs(read["cell"]) < EXAMPLES)])
    examples: list[list[str]] = [[] for _ in range(len(cells))]
    for cell, text in zip(strongest["cell"].tolist(), links.corpus.texts(strongest["post"]).tolist(), strict=True):
        examples[cell].append(text)
    return examples


def _whole_windows(posts: WindowedPosts, cells: Cells, unlinked: NDArray[np.int64]) -> Columns:
    windows = row_of_each(cells.offsets)[unlinked].tolist()
    samples = {window: sample_posts(posts.corpus, posts[window], 4 * VOICES_READ) for window in {*windows}}
    sampled = np.concatenate([samples[window] for window in windows])
    owners = unlinked.repeat([len(samples[window]) for window in windows])
    return {"cell": owners, "post": sampled, "confidence": np.ones(len(sampled), np.float32)}
