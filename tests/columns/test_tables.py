import numpy as np
import pytest

from boun_ti.columns.tables import places_among


@pytest.mark.parametrize("size", [0, 1, 8])
def test_a_key_that_is_absent_has_no_place(size):
    keys = np.random.default_rng(size).permutation(12)[:size]
    wanted = [*range(-1, 14), *(keys + (1 << 16))]
    assert places_among(keys, np.array(wanted)).tolist() == [[*keys].index(k) if k in keys else -1 for k in wanted]
