import numpy as np
import pytest

from boun_ti.columns.tables import places_among, places_in_runs, run_starts, sums_in_runs


@pytest.mark.parametrize("size", [0, 1, 50])
def test_runs_agree_with_plain_loops(size):
    chance = np.random.default_rng(size)
    keys, values = np.sort(chance.integers(0, 9, size)), chance.integers(0, 2, size)
    before = [[other for other in range(row + 1) if keys[other] == keys[row]] for row in range(size)]
    assert places_in_runs(keys).tolist() == [len(rows) - 1 for rows in before]
    assert sums_in_runs(values, keys).tolist() == [values[rows].sum() for rows in before]
    pairs = list(zip(keys, values, strict=True))
    assert run_starts(keys, values).tolist() == [not row or pairs[row] != pairs[row - 1] for row in range(size)]


@pytest.mark.parametrize("size", [0, 1, 8])
def test_a_key_that_is_absent_has_no_place(size):
    keys = np.random.default_rng(size).permutation(12)[:size]
    wanted = [*range(-1, 14), *(keys + (1 << 16))]
    assert places_among(keys, np.array(wanted)).tolist() == [[*keys].index(k) if k in keys else -1 for k in wanted]
