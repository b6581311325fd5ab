import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

import boun_ti
from boun_ti.columns.ragged import offsets_of
from boun_ti.corpus import loading, postsets, spill

PIECES = st.lists(st.lists(st.lists(st.integers(0, 99), max_size=4), min_size=1, max_size=4), min_size=1, max_size=5)


@given(PIECES, st.integers(0, 200), st.data())
def test_rows_come_back_whether_kept_or_spilled(pieces, budget, data):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(spill, "MEMORY_BUDGET", budget)
        column = spill.RaggedColumn(spill.Shelf(), np.uint32)
    for piece in pieces:
        column.append(np.array([value for row in piece for value in row], np.uint32), offsets_of(list(map(len, piece))))
    rows = [row for piece in pieces for row in piece]
    asked = data.draw(st.lists(st.integers(0, len(rows) - 1)))
    values, offsets = column.take(np.array(asked, np.int64))
    assert [part.tolist() for part in np.split(values, offsets[1:])[:-1]] == [rows[row] for row in asked]


@pytest.mark.parametrize("method", ["default", "cosine"])
@pytest.mark.parametrize("options", [{}, {"window": "5m", "step": "1m", "by": "district"}])
def test_spilling_and_small_batches_change_no_row(town, monkeypatch, method, options):
    def rows():
        timeline = boun_ti.open_index(town / "wiki").timeline(town / "posts.csv", method=method, **options)
        return timeline.to_polars(explain=True)

    expected = rows()
    monkeypatch.setattr(spill, "MEMORY_BUDGET", 100)
    monkeypatch.setattr(loading, "POSTS_A_PIECE", 5)
    monkeypatch.setattr(postsets, "POSTS_A_BATCH", 14)
    monkeypatch.setattr(postsets, "POSTS_A_STEP", 4)
    assert_frame_equal(rows(), expected)
