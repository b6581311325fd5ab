import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from boun_ti.hashtags.signals.attention import FEWEST_BINS, attention_similarity

COUNTS = np.array([0.0, 1, 9, 30, 12, 4, 1, 0])


def plain_similarity(counts, views):
    distances = []
    for shift in (-1, 0, 1):
        pairs = [(count, views[at + shift]) for at, count in enumerate(counts) if 0 <= at + shift < len(views)]
        pairs = [pair for pair in pairs if not math.isnan(pair[1])]
        if len(pairs) >= FEWEST_BINS and sum(count for count, _ in pairs) > sum(counts) / 2:
            h, e = np.array(pairs).T
            scale = np.linalg.lstsq(e[:, None], h)[0][0]
            distances.append(np.linalg.norm(h - scale * e) / np.linalg.norm(h))
    return 1 - min(distances, default=math.nan)


@given(st.lists(st.tuples(st.integers(0, 50), st.integers(0, 900) | st.just(math.nan)), min_size=1, max_size=14))
def test_it_matches_a_least_squares_fit_at_each_shift(pairs):
    counts, views = np.array(pairs, float).T
    expected = plain_similarity(counts, views)
    assert attention_similarity(counts, views[None])[0] == pytest.approx(expected, abs=1e-6, nan_ok=True)


def test_a_shifted_and_scaled_copy_is_a_perfect_match():
    assert attention_similarity(COUNTS, 70 * np.roll(COUNTS, 1)[None])[0] == pytest.approx(1, abs=1e-6)


def test_a_missing_bin_is_not_a_zero():
    views = np.array([COUNTS, COUNTS])
    views[:, 4] = np.nan, 0
    missing, zero = attention_similarity(COUNTS, views)
    assert missing == pytest.approx(1, abs=1e-6)
    assert zero < 0.7


def test_no_views_score_zero_and_unknown_views_score_nothing():
    assert attention_similarity(COUNTS, np.zeros((1, 8)))[0] == 0
    assert np.isnan(attention_similarity(COUNTS, np.full((1, 8), np.nan))[0])
