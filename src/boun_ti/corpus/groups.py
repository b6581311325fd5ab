"""The groups of --by."""

import unicodedata
from collections import Counter

import numpy as np
from numpy.typing import NDArray


def merge_spellings(spellings: list[str], of_post: NDArray[np.uint32]) -> tuple[list[str], NDArray[np.int32]]:
    """Return the groups' names in order, and each post's group. Case, spacing and the coding of accents do not count.

    A group goes by its commonest spelling, and of two that are as common, by the first in order.
    """
    tidy = [" ".join(unicodedata.normalize("NFC", spelling).split()) for spelling in spellings]
    counts: Counter[str] = Counter()
    for spelling, count in zip(tidy, np.bincount(of_post, minlength=len(tidy)).tolist(), strict=True):
        counts[spelling] += count
    names: dict[str, str] = {}
    for spelling in sorted(counts, key=lambda spelling: (-counts[spelling], spelling)):
        names.setdefault(spelling.casefold(), spelling)
    places = {name: place for place, name in enumerate(sorted(names.values()))}
    return list(places), np.array([places[names[spelling.casefold()]] for spelling in tidy], np.int32)[of_post]
