import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from boun_ti.columns.ragged import offsets_of
from boun_ti.hashtags.influence import (
    DAMPING,
    LEADERS,
    MOST_STEPS,
    influence_matrix,
    learn_weights,
    onto_simplex,
    relatedness,
    walk,
)

ARTICLES = 14
graphs = st.dictionaries(st.integers(0, ARTICLES - 1), st.sets(st.integers(0, ARTICLES - 1)), min_size=1)
seeds = st.integers(0, 2**32)


def columns(incoming):
    entities = sorted(incoming)
    sources = np.array([source for entity in entities for source in sorted(incoming[entity])], np.uint32)
    return np.array(entities), offsets_of([len(incoming[entity]) for entity in entities]), sources, ARTICLES


def plain_relatedness(one, other):
    if not one & other:
        return 0
    above = math.log(max(len(one), len(other))) - math.log(len(one & other))
    below = math.log(ARTICLES) - math.log(min(len(one), len(other)))
    return max(0, 1 - above / below) if below else 1


def plain_walk(incoming, seed):
    entities = sorted(incoming)
    scores = start = dict(zip(entities, seed, strict=True))
    edges = {
        b: {a: plain_relatedness(incoming[a], incoming[b]) for a in incoming[b] & set(entities) - {b}} for b in entities
    }
    for _ in range(30):
        spread = {entity: (1 - DAMPING) * start[entity] for entity in entities}
        for b, weights in edges.items():
            weights = weights if sum(weights.values()) > 0 else dict.fromkeys(entities, 1)
            for a, weight in weights.items():
                spread[a] += DAMPING * scores[b] * weight / sum(weights.values())
        scores = spread
    return list(scores.values())


@given(graphs)
def test_relatedness_matches_the_formula(incoming):
    expected = [[plain_relatedness(incoming[a], incoming[b]) for b in sorted(incoming)] for a in sorted(incoming)]
    assert relatedness(*columns(incoming)[1:]) == pytest.approx(np.array(expected))


@given(graphs, seeds)
def test_the_walk_matches_plain_iteration_and_keeps_its_mass(incoming, seed):
    start = np.random.default_rng(seed).dirichlet(np.ones(len(incoming)))
    scores = walk(influence_matrix(*columns(incoming)), start)
    assert scores == pytest.approx(plain_walk(incoming, start), abs=1e-8)
    assert scores.sum() == pytest.approx(1)


def test_influence_flows_to_the_page_that_links_to_the_others():
    incoming = {0: {9}, 1: {0, 9}, 2: {0, 9}}
    assert walk(influence_matrix(*columns(incoming)), np.full(3, 1 / 3)).argmax() == 0


@given(graphs, seeds, st.integers(1, 4))
def test_weights_stay_on_the_simplex_and_the_loop_ends(incoming, seed, signals):
    similarities = np.random.default_rng(seed).dirichlet(np.full(len(incoming), 0.3), signals).T
    matrix = influence_matrix(*columns(incoming))
    weights, steps = learn_weights(similarities, walk(matrix, similarities))
    assert weights.min() >= 0
    assert weights.sum() == pytest.approx(1)
    assert steps <= MOST_STEPS

    def loss(mix):
        return ((similarities @ mix - walk(matrix, similarities @ mix)) ** 2).sum()

    assert len(incoming) <= LEADERS  # so that the loss covers the same entities at every step
    assert loss(weights) <= loss(np.full(signals, 1 / signals)) + 1e-12


def test_learning_finds_the_signal_that_the_graph_agrees_with():
    matrix = influence_matrix(*columns({0: {1, 9}, 1: {0, 9}, 2: {0, 9}}))
    similarities = np.array([[0.0, 0.0, 1.0], [0.5, 0.5, 0.0]]).T
    weights, steps = learn_weights(similarities, walk(matrix, similarities))
    assert weights == pytest.approx([0, 1], abs=1e-3)
    assert steps < MOST_STEPS


@given(st.lists(st.floats(-5, 5), min_size=1, max_size=5), seeds)
def test_no_point_of_the_simplex_is_nearer_than_the_projection(point, seed):
    projected = onto_simplex(np.array(point))
    others = np.random.default_rng(seed).dirichlet(np.full(len(point), 0.3), 200)
    assert projected.sum() == pytest.approx(1)
    assert np.linalg.norm(projected - point) <= np.linalg.norm(others - point, axis=1).min() + 1e-9
