"""Each loop against a plain reference."""

from itertools import product

import numpy as np
import pytest

from boun_ti.columns.ragged import offsets_of
from boun_ti.columns.sparse import SparseRows
from boun_ti.stories.describing import Course
from boun_ti.stories.grouping.kernels import mark_heaviest, number_bursts, spread_labels
from boun_ti.stories.grouping.spaces import MeaningSpace, WordSpace

seeds = pytest.mark.parametrize("seed", range(10))


def space_of(dense):
    offsets, terms = offsets_of((dense > 0).sum(axis=1)), np.nonzero(dense)[1].astype(np.uint32)
    return WordSpace(SparseRows(offsets, terms, dense[dense > 0].astype(np.float32)), dense.shape[1], 1)


def best_of_all_pairs(dense, most):
    scores = dense @ dense.T * (1 - np.eye(len(dense)))
    best = np.argsort(-scores, axis=1, kind="stable")[:, :most]
    return np.where(np.take_along_axis(scores, best, axis=1) > 0, best, -1)


@seeds
def test_a_search_that_reaches_every_posting_is_exact(seed):
    space = space_of(dense := np.random.default_rng(seed).integers(-12, 4, (40, 15)).clip(0))
    assert (space.nearest(space, np.arange(40), 5, reach=20) == best_of_all_pairs(dense, 5)).all()


def test_a_search_reads_only_postings_near_its_own_time():
    space = space_of(np.ones((100, 1)))
    assert space.nearest(space, np.arange(100), 6, reach=2)[50].tolist() == [48, 49, 51, -1, -1, -1]


@seeds
def test_meanings_find_their_nearest(seed):
    space = MeaningSpace.of(np.random.default_rng(seed).normal(size=(60, 64)))
    assert (space.nearest(space, np.arange(60), 3) == best_of_all_pairs(space.rows.astype(int), 3)).all()


@seeds
def test_the_heaviest_are_those_that_a_sort_gives(seed):
    rows = [np.random.default_rng([seed, size]).integers(1, 20, size).astype(np.float32) for size in range(1, 12)]
    kept = mark_heaviest(offsets_of(list(map(len, rows))), np.concatenate(rows), 4)
    assert kept.tolist() == [weight >= np.sort(row)[-4:][0] for row in rows for weight in row]


def test_labels_do_not_cross_a_weak_tie():
    neighbours = np.array([[1, 2], [0, 2], [1, 3], [2, 4], [3, 5], [3, 4]], np.int32)
    strengths = np.array([[1, 1], [1, 1], [1, 0.2], [0.2, 1], [1, 1], [1, 1]], np.float32)
    labels = spread_labels(neighbours, strengths, 3)
    assert len({*labels[:3]}) == len({*labels[3:]}) == 1
    assert labels[0] != labels[3]


@seeds
def test_bursts_are_the_likeliest_of_all_ways_to_cut(seed):
    chance, rise, cost, rows = np.random.default_rng(seed), 4.0, 2.0, 200
    holders = np.unique(np.r_[chance.integers(0, rows, 3), chance.integers(20, 30, 3), chance.integers(150, 165, 3)])

    def worth(bursts):
        spans = [holders[bursts == burst] for burst in {*bursts} - {-1}]
        each_row = np.log1p((rise - 1) * len(holders) / rows)
        return sum(len(span) * np.log(rise) - (np.ptp(span) + 1) * each_row - cost for span in spans)

    # A use is calm, starts a burst, or goes on with one.
    ways = (np.array(way) for way in product(range(3), repeat=len(holders)))
    cuts = (np.where(way > 0, np.cumsum(way < 2), -1) for way in ways)
    found = number_bursts(np.array([0, len(holders)]), holders.astype(np.uint32), rows, rise, cost)
    assert worth(found) == pytest.approx(max(map(worth, cuts)))


def test_a_course_peaks_where_posts_are_densest():
    course = Course.of(np.array([0, 100, 500, 501, 502, 503, 800, 900, 950, 2399, 7]), np.array([0, 10, 11]))
    assert (course.start.tolist(), course.peak.tolist(), course.end.tolist()) == ([0, 7], [501, 7], [2399, 7])
    assert course.curves[0].tolist() == [1, 1, 0, 0, 0, 4, 0, 0, 1, 2, *[0] * 13, 1]
