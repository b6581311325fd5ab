"""T: how well an entity's page views follow a hashtag's counts, under shift and scale."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

LONGEST_SHIFT = 1
FEWEST_BINS = 4
LEAST_COVERED = 0.5


def attention_similarity(counts: Floats, views: Floats, longest_shift: int = LONGEST_SHIFT) -> Floats:
    """Return 1 - min ‖h - δ·shift(e)‖ / ‖h‖ for each row e of `views`.

    A bin with NaN on either side is left out of both norms. The result is NaN where the known bins are too few, or
    miss most of the hashtag's posts, since anything fits such a remnant.
    """
    best = np.full(len(views), np.nan)
    is_counted, counts = ~np.isnan(counts), np.nan_to_num(counts)
    padded = np.pad(views, ((0, 0), (longest_shift, longest_shift)), constant_values=np.nan)
    for start in range(2 * longest_shift + 1):
        shifted = padded[:, start : start + len(counts)]
        known = is_counted & ~np.isnan(shifted)
        shifted = np.where(known, shifted, 0)
        # At the best scale, δ = ⟨h,e⟩ / ⟨e,e⟩, the distance is the sine of the angle between the series.
        norms = (known @ counts**2) * (shifted**2).sum(axis=1)
        squared_cosine = (shifted @ counts) ** 2 / np.where(norms > 0, norms, 1)
        similarity = 1 - np.sqrt(np.maximum(1 - squared_cosine, 0))
        is_comparable = (known.sum(axis=1) >= FEWEST_BINS) & (known @ counts > LEAST_COVERED * counts.sum())
        best = np.fmax(best, np.where(is_comparable, similarity, np.nan))
    return best
