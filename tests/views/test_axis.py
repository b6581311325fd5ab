from datetime import datetime, timedelta
from itertools import pairwise

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from boun_ti.posts.options import MONTH
from boun_ti.views.axis import TimeAxis, duration_name, period_name

MINUTE = 60_000_000
START = datetime(2024, 3, 29, 21, 34)


def starts_at(minutes, zone="UTC", start=START):
    return pl.Series([start + timedelta(minutes=minute) for minute in minutes]).dt.replace_time_zone(zone)


def test_a_short_gap_is_to_scale_and_a_wrong_clock_is_cut_out():
    starts = starts_at([-54 * 365 * 1440, 0, 2, 8])
    axis = TimeAxis.of(starts, 2 * MINUTE)
    assert axis.slots(starts).tolist() == [0, 2, 3, 6]
    assert axis.cuts == [1.5]


def test_ticks_are_round_and_name_each_day_once():
    axis = TimeAxis.of(starts_at(range(0, 240, 2)), 2 * MINUTE)
    assert axis.ticks(5) == [(13, "22:00\n29 Mar 2024"), (43, "23:00"), (73, "00:00\n30 Mar 2024"), (103, "01:00")]


def test_ticks_are_a_whole_number_of_windows_apart():
    axis = TimeAxis.of(starts_at(range(0, 36, 2)), 2 * MINUTE)
    assert [slot for slot, _ in axis.ticks(10)] == [0, 3, 8, 13]


def test_a_change_of_the_clocks_makes_no_gap():
    starts = starts_at(range(0, 5 * 1440, 1440), "Europe/London", datetime(2024, 3, 29))
    axis = TimeAxis.of(starts, 1440 * MINUTE)
    assert [text.split("\n")[0] for _, text in axis.ticks(8)] == ["29 Mar", "30 Mar", "31 Mar", "1 Apr", "2 Apr"]


@given(st.lists(st.integers(1, 3) | st.integers(1, 10**5), max_size=60), st.sampled_from([1, 7, 60, 1440]))
def test_windows_keep_their_order_in_a_bounded_width_with_ticks_apart(gaps, step):
    starts = starts_at((np.cumsum([0, *gaps]) * step).tolist()[: 10 if step == 1440 else None])
    axis = TimeAxis.of(starts, step * MINUTE)
    ticks = [slot for slot, _ in axis.ticks(6)]
    assert axis.times.gather(axis.slots(starts)).equals(starts)
    assert len(axis) <= 7 * len(starts) + 150
    assert ticks
    assert all(later - earlier >= len(axis) / 8 for earlier, later in pairwise(ticks))


@pytest.mark.parametrize(
    ("start", "hours", "name"),
    [
        (START, 0.5, "29 Mar 2024, 21:34–22:04"),
        (START, 3, "29 Mar 2024, 21:34 – 30 Mar 2024, 00:34"),
        (datetime(2024, 3, 29), 24, "29 Mar 2024"),
        (datetime(2024, 3, 29), 72, "29 Mar 2024 – 31 Mar 2024"),
    ],
)
def test_periods_read_as_people_write_them(start, hours, name):
    assert period_name(start, start + timedelta(hours=hours)) == name


def test_a_missing_month_has_a_slot_at_its_first_day():
    starts = pl.Series([datetime(2023, 12, 1), datetime(2024, 4, 1)]).dt.replace_time_zone("Europe/London")
    assert [(time.month, time.day, time.hour) for time in TimeAxis.of(starts, MONTH).times] == [
        (month, 1, 0) for month in (12, 1, 2, 3, 4)
    ]
    assert (duration_name(3 * MONTH), duration_name(12 * MONTH)) == ("3-month", "1-year")
