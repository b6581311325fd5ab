"""The influence graph, the walk over it, and the learning of the similarities' weights."""

import numpy as np
from numpy.typing import NDArray

from boun_ti.columns.ragged import Offsets, row_of_each

Floats = NDArray[np.float64]

DAMPING = 0.15  # τ. With the customary 0.85, influence pools in small cliques that have nothing to do with the posts.
LEADERS = 15
TOLERANCE = 1e-4
MOST_STEPS = 200


def relatedness(offsets: Offsets, sources: NDArray[np.uint32], articles: int) -> Floats:
    """Return Milne and Witten's relatedness of each pair of entities, given the articles that link to each."""
    degrees = np.diff(offsets)
    common = _common_sources(offsets, sources)
    logs = np.log(np.maximum(degrees, 1))
    distance = np.maximum.outer(logs, logs) - np.log(np.maximum(common, 1))
    scale = np.maximum(np.log(articles) - np.minimum.outer(logs, logs), 1e-12)
    return np.where(common > 0, np.clip(1 - distance / scale, 0, 1), 0)


def _common_sources(offsets: Offsets, sources: NDArray[np.uint32]) -> Floats:
    from scipy.sparse import csr_array

    distinct, columns = np.unique(sources, return_inverse=True)
    linked = csr_array((np.ones(len(sources)), columns, offsets), (len(offsets) - 1, len(distinct)))
    return (linked @ linked.T).toarray()


def influence_matrix(
    entities: NDArray[np.int64], offsets: Offsets, sources: NDArray[np.uint32], articles: int
) -> Floats:
    """Return B for some entities in ascending order. A link from a to b is an edge from b to a.

    Each row sums to 1. An entity with no edge spreads its influence evenly, which keeps the walk linear in its seed.
    """
    places = np.minimum(np.searchsorted(entities, sources), len(entities) - 1)
    inside = entities[places] == sources
    edges = np.zeros((len(entities), len(entities)))
    edges[row_of_each(offsets)[inside], places[inside]] = 1
    np.fill_diagonal(edges, 0)
    edges *= relatedness(offsets, sources, articles)
    edges[~edges.any(axis=1)] = 1
    return edges / edges.sum(axis=1, keepdims=True)


def walk(matrix: Floats, seeds: Floats) -> Floats:
    """Return the fixed point of r = τ Bᵀ r + (1 - τ) s for each column s of `seeds`."""
    return np.linalg.solve(np.eye(len(matrix)) - DAMPING * matrix.T, (1 - DAMPING) * seeds).astype(np.float64)


def learn_weights(similarities: Floats, influences: Floats) -> tuple[Floats, int]:
    """Return the weights that bring the leaders' scores closest to their influence, and the steps taken.

    Each column of `similarities` sums to 1, and `influences` holds the walk from each. The walk is linear in its
    seed, so the influence under any weights is the same mixture of those walks.
    """
    weights = np.full(similarities.shape[1], 1 / similarities.shape[1])
    gaps = similarities - influences
    steps = 0
    while steps < MOST_STEPS:
        steps += 1
        leading = gaps[np.argsort(-(influences @ weights), kind="stable")[:LEADERS]]
        curvature = leading.T @ leading
        # The trace bounds the largest eigenvalue, so a step of this size cannot overshoot.
        bound = curvature.trace()
        if bound < 1e-18:
            break
        previous, weights = weights, onto_simplex(weights - curvature @ weights / bound)
        if np.abs(weights - previous).max() < TOLERANCE:
            break
    return weights, steps


def onto_simplex(point: Floats) -> Floats:
    """Return the nearest point whose parts are not negative and sum to 1."""
    shifts = (np.cumsum(np.sort(point)[::-1]) - 1) / np.arange(1, len(point) + 1)
    return np.maximum(point - shifts.max(), 0)
