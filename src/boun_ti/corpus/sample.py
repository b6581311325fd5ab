"""A sample of a set's posts that neither their order nor their repeats can change."""

import numpy as np
from numpy.typing import NDArray

from boun_ti.corpus.corpus import Corpus, PostNumbers
from boun_ti.corpus.postsets import POSTS_A_BATCH
from boun_ti.text.strings import Strings
from boun_ti.text.vocabulary import hash_strings


def sample_posts(corpus: Corpus, posts: PostNumbers, most: int) -> NDArray[np.int64]:
    """Return one post for each of the lowest distinct fingerprints, in their order."""
    fingerprints = corpus.fingerprints[posts]
    ascending = np.sort(fingerprints)
    distinct = ascending[_is_first(ascending)][:most]
    is_chosen = fingerprints <= distinct.max(initial=0)
    copies, fingerprints = np.asarray(posts[is_chosen], np.int64), fingerprints[is_chosen]
    if len(copies) == len(distinct):
        return copies[np.argsort(fingerprints)]
    # Copies have the same terms, but one may write #sandy where another has Sandy.
    parts = np.array_split(copies, -(-len(copies) // POSTS_A_BATCH))
    order = np.lexsort((np.concatenate([_hash_flags(corpus, part) for part in parts]), fingerprints))
    return copies[order[_is_first(fingerprints[order])]]


def _is_first(ascending: NDArray[np.uint64]) -> NDArray[np.bool_]:
    is_first = np.ones(len(ascending), np.bool_)
    is_first[1:] = ascending[1:] != ascending[:-1]
    return is_first


def _hash_flags(corpus: Corpus, posts: NDArray[np.int64]) -> NDArray[np.uint64]:
    tokens = corpus.tokens(posts)
    return hash_strings(Strings(tokens.flags, tokens.offsets))
