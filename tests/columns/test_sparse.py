import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from boun_ti.columns.ragged import offsets_of, row_of_each
from boun_ti.columns.sparse import KeptRows, SparseRows

TERMS = 3000
ROWS = st.lists(st.lists(st.tuples(st.integers(0, 6), st.integers(1, 9)), max_size=6), min_size=1, max_size=6)


def sparse(rows):
    terms, weights = np.array([entry for row in rows for entry in row]).reshape(-1, 2).T
    return SparseRows(offsets_of(list(map(len, rows))), terms.astype(np.uint32), weights.astype(np.float32))


def dense(rows):
    matrix = np.zeros((len(rows), TERMS))
    np.add.at(matrix, (row_of_each(rows.offsets), rows.terms), rows.weights)
    return matrix


@given(ROWS, st.data())
def test_sums_match_dense_ones(rows, data):
    groups = data.draw(st.lists(st.lists(st.integers(0, len(rows) - 1), max_size=4), max_size=4))
    members, offsets = (
        np.array([row for group in groups for row in group], np.int64),
        offsets_of(list(map(len, groups))),
    )
    expected = np.array([dense(sparse(rows))[group].sum(axis=0) for group in groups]).reshape(-1, TERMS)
    assert (dense(sparse(rows).sums(members, offsets, 1)) == expected).all()


@pytest.mark.parametrize("threads", [1, 3])
def test_products_of_long_and_short_rows_match_dense_ones(threads):
    random = np.random.default_rng(0)
    rows = sparse([random.integers(1, [TERMS, 4], (size, 2)).tolist() for size in (2000, 3, 0, 900, 40)])
    own, others = np.sort(random.integers(5, size=5000)), random.integers(5, size=5000)
    assert (rows.dots(own, rows, others, threads) == (dense(rows) @ dense(rows).T)[own, others]).all()


def test_a_row_that_is_not_there_is_an_error_and_no_crash():
    rows = sparse([[(1, 1)]])
    with pytest.raises(IndexError):
        rows.dots(np.array([0]), rows, np.array([1]), 1)
    with pytest.raises(IndexError):
        rows.sums(np.array([-1]), offsets_of([1]), 1)


@pytest.mark.parametrize(("room", "is_ample"), [(1, False), (40, False), (1000, True)])
def test_kept_rows_are_those_that_are_made_and_are_made_once_while_there_is_room(room, is_ample):
    random, asked = np.random.default_rng(0), []
    rows = sparse([[(term, key + 1) for term in range(key % 5)] for key in range(30)])
    kept = KeptRows(lambda keys: asked.extend(keys) or rows.take(keys), len(rows), room)
    for size in random.integers(12, size=50):
        keys = random.permutation(len(rows))[:size]
        assert (dense(kept.take(keys)) == dense(rows)[keys]).all()
    assert (len(asked) == len(set(asked))) == is_ample
