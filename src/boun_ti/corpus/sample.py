"""A sample of a set's posts that neither their order nor their repeats can change."""

import numpy as np
from numpy.typing import NDArray

from boun_ti.columns.ragged import run_starts
from boun_ti.corpus.corpus import Corpus, PostNumbers


def sample_posts(corpus: Corpus, posts: PostNumbers, most: int) -> NDArray[np.int64]:
    """Return one post for each of the lowest distinct voices, in their order."""
    voices, copies = corpus.voices[posts], np.asarray(posts, np.int64)
    if len(posts) > most:
        copies = copies[voices <= np.unique(voices)[:most].max(initial=0)]
    copies = copies[np.lexsort((corpus.wordings[copies], corpus.voices[copies]))]
    return copies[run_starts(corpus.voices[copies])]
