"""The four classes of collective attention, by EM on the shares of posts before, during and after a peak."""

import numpy as np
from numpy.typing import NDArray

from boun_ti.hashtags.bursts.peaks import Series

Floats = NDArray[np.float64]

REACH = 7  # bins on each side of the peak
ARCHETYPES = {
    "anticipated": (0.55, 0.35, 0.10),
    "sustained": (0.35, 0.25, 0.40),
    "sudden": (0.05, 0.40, 0.55),
    "brief": (0.05, 0.85, 0.10),
}
# Each class starts out with some imagined bursts, so its name stays true and a lone burst can be classed.
PRIOR_BURSTS = 10
PRIOR_SHARE = 0.1  # of the real bursts
PRIOR_VARIANCE = 0.1**2
MOST_ROUNDS = 200


def shares_around(series: Series, peak: int) -> Floats:
    """Return the shares of nearby posts that came before, in and after the peak's bin."""
    counts = series.between(peak - REACH, peak + REACH)
    return np.array([counts[:REACH].sum(), counts[REACH], counts[REACH + 1 :].sum()]) / counts.sum()


def classify(shares: Floats) -> list[str]:
    """Fit four round Gaussians of one width to rows of shares, and return the likeliest class of each row."""
    archetypes = np.array(list(ARCHETYPES.values()))
    prior = PRIOR_BURSTS + PRIOR_SHARE * len(shares)
    means, variance, sizes = archetypes, PRIOR_VARIANCE, np.ones(len(archetypes))
    for _ in range(MOST_ROUNDS):
        fits = np.log(sizes) - _squared_distances(shares, means) / (2 * variance)
        memberships = np.exp(fits - fits.max(axis=1, keepdims=True))
        memberships /= memberships.sum(axis=1, keepdims=True)
        sizes = memberships.sum(axis=0) + prior
        previous, means = means, (memberships.T @ shares + prior * archetypes) / sizes[:, None]
        # Shares sum to 1, so they lie in a plane and the Gaussians have two dimensions.
        spread = (memberships * _squared_distances(shares, means)).sum() / 2
        variance = (spread + len(means) * prior * PRIOR_VARIANCE) / sizes.sum()
        if np.abs(means - previous).max() < 1e-6:
            break
    return np.array(list(ARCHETYPES))[memberships.argmax(axis=1)].tolist()


def _squared_distances(shares: Floats, means: Floats) -> Floats:
    return ((shares[:, None] - means) ** 2).sum(axis=2)
