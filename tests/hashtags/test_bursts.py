from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from boun_ti.hashtags.bursts.classes import ARCHETYPES, classify, shares_around
from boun_ti.hashtags.bursts.peaks import Series, adaptive_bursts, slides_bursts


def series_of(counts):
    counts = np.asarray(counts, np.int64)
    return Series(np.flatnonzero(counts), counts[counts > 0], 0, len(counts) - 1)


def spans(periods):
    return sorted((period.first, period.peak, period.last) for period in periods)


def test_a_burst_runs_while_counts_stay_above_a_tenth_of_its_peak():
    counts = [0] * 30 + [3, 40, 200, 90, 0, 30, 8] + [0] * 30
    assert spans(adaptive_bursts(series_of(counts), 15)) == [(31, 32, 35)]


def test_two_events_are_two_bursts_however_unequal():
    counts = [1] * 20 + [5000, 900] + [1] * 20 + [30, 12] + [1] * 20
    assert spans(adaptive_bursts(series_of(counts), 15)) == [(20, 20, 21), (42, 42, 43)]


def test_a_long_tail_is_no_second_burst():
    counts = [0] * 200 + [round(100_000 * 0.7**day) for day in range(40)] + [0] * 200
    assert len(adaptive_bursts(series_of(counts), 15)) == 1


@pytest.mark.parametrize("rate", [0.1, 0.6, 1.5, 4, 50, 5000])
def test_steady_use_does_not_trend(rate):
    counts = np.random.default_rng(1).poisson(rate, 2000)
    assert adaptive_bursts(series_of(counts), 15) == []


def test_the_start_of_the_archive_is_no_rise():
    assert adaptive_bursts(series_of([500] * 12), 15) == []


def test_a_few_dozen_posts_over_two_weeks_trend():
    counts = [0] * 100 + [2, 5, 4, 3, 0, 2, 3, 2, 2, 1, 3, 2] + [0] * 100
    assert spans(adaptive_bursts(series_of(counts), 15)) == [(100, 101, 111)]


@given(st.lists(st.sampled_from([0, 0, 0, 0, 0, 0, 1, 3, 20, 400]), min_size=1, max_size=150))
def test_bursts_never_overlap_and_peak_at_their_top(counts):
    found = spans(adaptive_bursts(series_of(counts), 15))
    assert all(earlier[2] < later[0] for earlier, later in pairwise(found))
    for first, peak, last in found:
        assert counts[peak] == max(counts[first : last + 1])
        assert sum(counts[first : last + 1]) >= 15


@pytest.mark.parametrize(
    ("usual", "peak", "trends"), [(20, 301, True), (20, 300, False), (0, 237, True), (0, 236, False)]
)
def test_the_slides_rule_needs_both_its_thresholds(usual, peak, trends):
    counts = [usual] * 40 + [peak] + [usual] * 40
    assert spans(slides_bursts(series_of(counts))) == [(37, 40, 43)] * trends


def test_shares_split_the_fortnight_around_the_peak():
    counts = [99] + [0] * 6 + [10, 60, 20] + [0] * 5 + [10, 99]
    assert shares_around(series_of(counts), 8).tolist() == [0.1, 0.6, 0.3]


def test_em_recovers_classes_that_lie_off_their_archetypes():
    random = np.random.default_rng(2)
    centres = [(0.7, 0.27, 0.03), (0.33, 0.2, 0.47), (0.03, 0.55, 0.42), (0.02, 0.95, 0.03)]
    shares = np.concatenate([random.dirichlet(np.array(centre) * 150, 200) for centre in centres])
    assert np.mean(np.array(classify(shares)) == np.repeat(list(ARCHETYPES), 200)) > 0.99


def test_a_lone_burst_has_a_class():
    assert classify(np.array([[0.0, 1.0, 0.0]])) == ["brief"]
    assert classify(np.empty((0, 3))) == []
