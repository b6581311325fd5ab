from datetime import datetime

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from boun_ti.errors import InputError
from boun_ti.posts.options import SECOND, ReadOptions
from boun_ti.posts.windows import plan_windows, to_datetime


def windows_of(first, hours, **options):
    """Return (start, hours long, posts) for a post every half hour."""
    options = ReadOptions(**options)
    times = (int(datetime.fromisoformat(first).timestamp()) + 1_800 * np.arange(2 * hours)) * SECOND
    plan = plan_windows(times, None, options)
    return [
        (to_datetime(start, options).isoformat()[5:], (end - start) / 3_600 / SECOND, len(plan.posts(window)))
        for window, (start, end) in enumerate(zip(plan.starts, plan.ends, strict=True))
    ]


@given(
    st.lists(st.tuples(st.integers(-300, 300), st.integers(0, 2)), max_size=30), st.integers(1, 40), st.integers(0, 60)
)
def test_windows_equal_a_plain_enumeration(posts, step, longer):
    expected = [
        (start, start + step + longer, group, members)
        for start in range(-500 // step * step, 301, step)
        for group in range(3)
        if (members := [n for n, post in enumerate(posts) if post[1] == group and 0 <= post[0] - start < step + longer])
    ]
    times, groups = np.array(posts, np.int64).reshape(-1, 2).T
    options = ReadOptions(window=f"{step + longer}s", step=f"{step}s")
    plan = plan_windows(times * SECOND, groups.astype(np.int32), options)
    members = [sorted(plan.posts(window).tolist()) for window in range(len(plan))]
    assert list(zip(plan.starts // SECOND, plan.ends // SECOND, plan.groups, members, strict=True)) == expected


def test_a_day_is_as_long_as_the_clocks_make_it():
    london = {"window": "1d", "timezone": "Europe/London"}
    assert windows_of("2012-03-25T00:00Z", 23, **london) == [("03-25T00:00:00+00:00", 23, 46)]
    assert windows_of("2012-10-27T23:00Z", 25, **london) == [("10-28T00:00:00+01:00", 25, 50)]


def test_a_repeated_hour_is_two_windows_and_a_skipped_one_is_none():
    london = {"window": "1h", "timezone": "Europe/London"}
    repeated, skipped = windows_of("2012-10-28T00:00Z", 2, **london), windows_of("2012-03-25T00:00Z", 2, **london)
    assert repeated == [("10-28T01:00:00+01:00", 1, 2), ("10-28T01:00:00+00:00", 1, 2)]
    assert skipped == [("03-25T00:00:00+00:00", 1, 2), ("03-25T02:00:00+01:00", 1, 2)]


@pytest.mark.parametrize("window", ["7m", "30m", "2h", "5h", "1d", "1w", "1mo", "1y"])
@pytest.mark.parametrize("zone", ["America/Sao_Paulo", "Australia/Lord_Howe", "Pacific/Apia"])
def test_every_post_of_a_year_is_in_one_window_whatever_the_clocks_do(window, zone):
    times = (1_309_478_400 + 601 * np.arange(52_000)) * SECOND
    plan = plan_windows(times, None, ReadOptions(window=window, timezone=zone))
    assert np.array_equal(plan.first[1:], plan.last[:-1]) and (plan.first[0], plan.last[-1]) == (0, len(times))
    assert (plan.starts <= times[plan.first]).all() and (times[plan.last - 1] < plan.ends).all()


def test_weeks_start_on_monday_and_hours_on_the_local_hour():
    assert windows_of("2012-10-25T12:00Z", 1, window="1w")[0][0] == "10-22T00:00:00+00:00"
    assert windows_of("2012-10-25T12:00Z", 1, window="1h", timezone="Asia/Kolkata")[0][0] == "10-25T17:00:00+05:30"


def test_months_and_years_are_those_of_the_calendar():
    assert windows_of("2012-02-29T23:30Z", 1, window="1mo") == [
        ("02-01T00:00:00+00:00", 29 * 24, 1),
        ("03-01T00:00:00+00:00", 31 * 24, 1),
    ]
    assert windows_of("2012-12-31T23:00Z", 1, window="1y", timezone="+01:00") == [("01-01T00:00:00+01:00", 365 * 24, 2)]
    assert windows_of("2012-05-15T00:00Z", 1, window="3mo")[0][0][:5] == "04-01"
    assert [start[:5] for start, _, _ in windows_of("2012-05-15T00:00Z", 1, window="2mo", step="1mo")] == [
        "04-01",
        "05-01",
    ]


def test_too_many_windows_are_refused():
    with pytest.raises(InputError, match="more than 1,000,000 windows"):
        plan_windows(np.arange(200) * 10**5 * SECOND, None, ReadOptions(window="10000s", step="1s"))
