"""A sample of a set's posts that neither their order nor their repeats can change."""

import numpy as np
from numpy.typing import NDArray

from boun_ti.corpus.corpus import Corpus, PostNumbers


def sample_posts(corpus: Corpus, posts: PostNumbers, most: int) -> NDArray[np.int64]:
    """Return one post for each of the lowest distinct voices, in their order."""
    voices = corpus.voices[posts]
    copies = np.asarray(posts[voices <= np.unique(voices)[:most].max(initial=0)], np.int64)
    copies = copies[np.lexsort((corpus.wordings[copies], corpus.voices[copies]))]
    return copies[np.unique(corpus.voices[copies], return_index=True)[1]]
