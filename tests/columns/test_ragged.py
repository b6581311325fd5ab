from itertools import groupby, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from boun_ti.columns import ragged

LENGTHS = st.lists(st.integers(0, 5), max_size=12)
TYPES = st.sampled_from([np.bool_, np.uint8, np.uint32, np.int64, np.float32, np.float64])


def drawn_rows(lengths, dtype):
    """Return values with ties, which skip every other place in memory, and their offsets."""
    offsets = np.cumsum([0, *lengths])
    choices = np.array([0, 0.1, 1, 7.3, 200, 200]).astype(dtype)
    return np.random.default_rng(lengths).choice(choices, 2 * offsets[-1])[::2], offsets


@given(LENGTHS)
def test_offsets_rows_and_places_are_those_of_numpy(lengths):
    offsets = ragged.offsets_of(lengths)
    assert offsets.tolist() == np.cumsum([0, *lengths]).tolist()
    assert ragged.offsets_of(np.array(lengths) > 2).tolist() == np.cumsum([0, *np.greater(lengths, 2)]).tolist()
    assert ragged.lengths_of(offsets).tolist() == lengths
    assert ragged.row_of_each(offsets + 3).tolist() == np.repeat(np.arange(len(lengths)), lengths).tolist()
    assert ragged.places_in_rows(offsets).tolist() == [place for length in lengths for place in range(length)]


@given(st.lists(st.tuples(st.integers(0, 20), st.integers(0, 5))), st.sampled_from(["u1", "f4", "u4,u2,?"]))
def test_spans_are_the_slices_end_to_end(spans, dtype):
    starts, lengths = np.array(spans, np.int64).reshape(-1, 2).T
    values = np.arange(25).astype(dtype)
    places = [place for start, length in spans for place in range(start, start + length)]
    assert ragged.spans_of(starts, lengths)[0].tolist() == places
    taken, offsets = ragged.take_spans(values, starts, lengths)
    assert (taken.tolist(), taken.dtype) == (values[places].tolist(), values.dtype)
    assert np.diff(offsets).tolist() == lengths.tolist()


@given(LENGTHS, TYPES)
def test_sums_and_maxima_are_those_of_numpy_to_the_bit(lengths, dtype):
    values, offsets = drawn_rows(lengths, dtype)
    sums = np.bincount(np.repeat(np.arange(len(lengths)), lengths), values, len(lengths))
    assert ragged.row_sums(values, offsets).tolist() == sums.tolist()
    maxima = ragged.row_maxima(values, offsets, 1)
    assert maxima.dtype == dtype
    assert maxima.tolist() == [values[start:end].max() if end > start else 1 for start, end in pairwise(offsets)]


def test_a_maximum_passes_over_nan_and_keeps_every_bit_of_an_integer():
    maxima = ragged.row_maxima(np.array([np.nan, -2, np.nan, np.nan]), np.array([0, 3, 4]))
    np.testing.assert_array_equal(maxima, [-2, np.nan])
    assert ragged.row_maxima(np.array([0, 1]) + (1 << 60), np.array([0, 2]))[0] == (1 << 60) + 1


@given(LENGTHS, st.sampled_from([6, 10_000]))
def test_runs_and_numbers_of_keys_are_those_of_groupby_and_unique(keys, limit):
    keys = np.array(keys, np.uint32)
    assert np.diff(ragged.run_offsets(keys)).tolist() == [len(list(run)) for _, run in groupby(keys)]
    for found, expected in zip(ragged.renumbered(keys, limit), np.unique(keys, return_inverse=True), strict=True):
        assert found.tolist() == expected.tolist()


@pytest.mark.parametrize("function", [ragged.row_sums, ragged.row_maxima])
@pytest.mark.parametrize("offsets", [[0, 9], [0, 3, 2, 4], [-1, 4]])
def test_rows_outside_the_values_are_refused(function, offsets):
    with pytest.raises(IndexError):
        function(np.ones(4, np.float32), np.array(offsets))


def test_a_negative_length_and_a_column_of_objects_are_refused():
    with pytest.raises(IndexError):
        ragged.spans_of(np.array([0, 0]), np.array([3, -1]))
    with pytest.raises(TypeError):
        ragged.take_spans(np.array([None]), np.array([0]), np.array([1]))


@pytest.mark.parametrize("size", [0, 1, 50])
def test_runs_agree_with_plain_loops(size):
    chance = np.random.default_rng(size)
    keys, values = np.sort(chance.integers(0, 9, size)), chance.integers(0, 2, size)
    before = [[other for other in range(row + 1) if keys[other] == keys[row]] for row in range(size)]
    assert ragged.places_in_runs(keys).tolist() == [len(rows) - 1 for rows in before]
    assert ragged.sums_in_runs(values, keys).tolist() == [values[rows].sum() for rows in before]
    pairs = list(zip(keys, values, strict=True))
    assert ragged.run_starts(keys, values).tolist() == [not row or pairs[row] != pairs[row - 1] for row in range(size)]
