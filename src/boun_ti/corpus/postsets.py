"""Sets of a corpus's posts, such as windows, and their term counts."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from boun_ti.columns.counts import Counts
from boun_ti.columns.ragged import Offsets, offsets_of
from boun_ti.corpus.corpus import Corpus, PostNumbers

# These bound the memory that one batch needs.
POSTS_A_BATCH = 500_000
SETS_A_BATCH = 4096
# The tokens of so many posts are gathered at once. Memory that is used again costs less than fresh pages.
POSTS_A_STEP = 1 << 15


@dataclass(frozen=True, eq=False)
class PostSets:
    """Set i is `posts[offsets[i]:offsets[i + 1]]`. Only a set that is alone exceeds POSTS_A_BATCH."""

    corpus: Corpus
    posts: NDArray[np.int64]
    offsets: Offsets

    @classmethod
    def of(cls, corpus: Corpus, sets: Sequence[PostNumbers]) -> PostSets:
        posts = np.asarray(sets[0], np.int64) if len(sets) == 1 else np.concatenate(sets, dtype=np.int64)
        return cls(corpus, posts, offsets_of(list(map(len, sets))))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, number: int) -> NDArray[np.int64]:
        return self.posts[self.offsets[number] : self.offsets[number + 1]]

    @cached_property
    def counts(self) -> Counts:
        """Each set's posts counted as one document, in the corpus's vocabulary."""
        from boun_ti.text.counting import count_terms

        if len(self.posts) <= POSTS_A_STEP:
            return count_terms(self.corpus.tokens(self.posts), self.offsets)
        if len(self) > 1:
            half = len(self) // 2
            return Counts.joined([self._between(0, half).counts, self._between(half, len(self)).counts])
        tally = np.zeros(len(self.corpus.vocabulary), np.uint32)
        for posts in np.array_split(np.sort(self.posts), -(-len(self.posts) // POSTS_A_STEP)):
            part = count_terms(self.corpus.tokens(posts), offsets_of([len(posts)]))
            tally[part.terms] += part.counts
        terms = np.flatnonzero(tally).astype(np.uint32)
        return Counts(offsets_of([len(terms)]), terms, tally[terms])

    def _between(self, first: int, last: int) -> PostSets:
        offsets = self.offsets[first : last + 1]
        return PostSets(self.corpus, self.posts[offsets[0] : offsets[-1]], offsets - offsets[0])


def in_batches(corpus: Corpus, sets: Iterable[PostNumbers]) -> Iterator[PostSets]:
    batch: list[PostNumbers] = []
    size = 0
    for posts in sets:
        if batch and (size + len(posts) > POSTS_A_BATCH or len(batch) == SETS_A_BATCH):
            yield PostSets.of(corpus, batch)
            batch, size = [], 0
        batch.append(posts)
        size += len(posts)
    if batch:
        yield PostSets.of(corpus, batch)


def distinct_posts(corpus: Corpus, posts: NDArray[np.int64]) -> NDArray[np.int64]:
    """Return the first post with each voice, in the order given."""
    return posts[np.sort(np.unique(corpus.voices[posts], return_index=True)[1])]


def count_distinct(corpus: Corpus, posts: NDArray[np.int64]) -> int:
    voices = np.sort(corpus.voices[posts])
    return len(posts) - int(np.count_nonzero(voices[1:] == voices[:-1]))
