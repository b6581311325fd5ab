from datetime import timedelta
from zoneinfo import ZoneInfo

import numpy as np
import pytest

from boun_ti.errors import InputError
from boun_ti.hashtags.bursts.trending import find_trends
from boun_ti.hashtags.options import HashtagOptions
from tests.hashtags.harbour import ARCHIVE, START, corpus_of, posts


def trends_of(source, **given):
    options = HashtagOptions(**given)
    return find_trends(corpus_of(source, options), options)


def day(number):
    return START + timedelta(number)


def test_bursts_come_largest_first_with_their_periods():
    rows = trends_of(ARCHIVE).rows.select("hashtag", "burst_start", "burst_end", "peak", "posts", "peak_posts")
    assert rows.rows() == [
        ("marlow", day(10), day(13), day(11), 50, 30),
        ("marlow", day(50), day(52), day(50), 34, 25),
        ("piers", day(30), day(33), day(31), 30, 20),
    ]


def test_asking_for_less_changes_no_row():
    everything = trends_of(ARCHIVE).rows
    assert trends_of(ARCHIVE, tag="#PIERS").rows.equals(everything[2:])
    assert trends_of(ARCHIVE, limit=1).rows.equals(everything[:1])


@pytest.mark.parametrize("step", [timedelta(minutes=1), timedelta(minutes=10), timedelta(hours=6), timedelta(days=1)])
def test_bins_suit_an_archive_of_an_hour_or_of_months(step):
    source = posts(["a"], "#steady", 0, [3] * 50, step) + posts(["b"], "#news", 0, [0] * 20 + [30, 10], step)
    rows = trends_of(source).rows.select("hashtag", "burst_start", "burst_end")
    assert rows.rows() == [("news", START + 20 * step, START + 22 * step)]


def test_a_wrong_clock_makes_nothing_trend():
    source = posts(["a"], "#steady", 0, [20] * 50, timedelta(minutes=1))
    trends = trends_of([*source, {"text": "#steady", "created_at": "2001-01-01T00:00:00Z"}])
    assert trends.rows.is_empty()
    assert "#steady" in trends.notes[0]


def test_posts_dated_1970_are_no_burst_unless_all_are():
    undated = [{"text": "#piers", "created_at": f"1970-01-01T00:00:{second:02}Z"} for second in range(40)]
    assert trends_of(ARCHIVE + undated).rows.equals(trends_of(ARCHIVE).rows)
    assert trends_of([*undated, {"text": "end", "created_at": "1970-01-01T00:05:00Z"}]).rows["posts"].to_list() == [40]


def test_days_follow_the_zone_across_a_change_of_the_clocks():
    zone = ZoneInfo("America/New_York")  # They went forward on 13 March, in the first burst.
    start, end = trends_of(ARCHIVE, timezone=zone.key).rows.select("burst_start", "burst_end").row(0)
    assert (start.isoformat(), end.isoformat()) == ("2016-03-11T00:00:00-05:00", "2016-03-14T00:00:00-04:00")


def test_counts_hold_every_post_and_the_zeros_beside_them():
    counts = trends_of(ARCHIVE).counts("piers")
    assert counts.select("start", "posts").rows() == list(zip(map(day, range(29, 34)), [0, 4, 20, 6, 0], strict=True))


def test_a_post_counts_once_and_a_plain_word_not_at_all():
    source = posts(["Echo #echo"], "#ECHO", 0, [2]) + posts(["echo"], "", 0, [5])
    assert trends_of(source, tag="echo").rows["posts"].to_list() == [2]


def test_reposts_can_count_once():
    copies = [{"text": "RT @a: win a #prize", "created_at": day(20).isoformat()}] * 90
    assert "prize" in trends_of(ARCHIVE + copies).rows["hashtag"]
    assert "prize" not in trends_of(ARCHIVE + copies, reposts="once").rows["hashtag"]


def test_the_slides_rule_takes_a_week_around_a_large_peak():
    rows = trends_of(ARCHIVE + posts(["c"], "#big", 40, [400]), rule="slides").rows
    assert rows.select("hashtag", "burst_start", "burst_end").rows() == [("big", day(37), day(44))]


def test_a_hashtag_with_no_burst_or_no_times_has_all_its_posts():
    assert trends_of(ARCHIVE, tag="morning").rows.select("posts", "burst_start", "class").rows() == [(80, None, None)]
    assert trends_of(["#Çay time", "#çay"], tag="ÇAY").rows["posts"].to_list() == [2]


def test_an_absent_hashtag_is_named_with_its_likes():
    with pytest.raises(InputError, match=r"'#marlo'.*#marlow"):
        trends_of(ARCHIVE, tag="marlo")


def test_nothing_can_trend_without_times():
    with pytest.raises(InputError, match="time"):
        trends_of(["#a", "#a"])


@pytest.mark.parametrize(
    "given",
    [
        {"rule": "x"},
        {"method": "paper"},
        {"top": 0},
        {"limit": 1.5},
        {"by": "a"},
        {"method": "T"},
        {"tag": "#"},
        {"mirror": "x"},
    ],
)
def test_a_bad_option_is_named(given):
    with pytest.raises(InputError, match=f"--{next(iter(given))}"):
        HashtagOptions(**given)


HOUR = timedelta(hours=1)
SURGE = [1] * 30 + [12] * 3 + [1] * 20


def spans(source, **given):
    return trends_of(source, **given).rows.select("hashtag", "burst_start", "burst_end").rows()


def crowd(volume, step=HOUR):
    """Return posts of which a fixed share hold each of two hashtags."""
    shares = {"": 12, "#news": 6, "#jobs": 1}
    return [post for tag, share in shares.items() for post in posts(["a"], tag, 0, [share * n for n in volume], step)]


def test_a_surge_of_the_whole_archive_lifts_only_what_is_new_or_gains_share():
    source = crowd(SURGE) + posts(["b"], "#quake", 0, [0] * 30 + [20] * 3, HOUR)
    source += posts(["c"], "#help", 0, [1] * 30 + [70] * 3 + [1] * 20, HOUR)
    assert spans(source) == [(tag, START + 30 * HOUR, START + 33 * HOUR) for tag in ("help", "quake")]


RHYTHMS = {
    "an evening peak": [2] * 17 + [10, 40, 90, 60, 20, 6, 3],
    "silent nights": [0] * 14 + [1, 3, 10, 30, 60, 60, 30, 10, 3, 1],
    "two rush hours": [3] * 7 + [50, 70] + [6] * 8 + [60, 90, 30] + [3] * 4,
}


def by_chance(tag, rates, seed):
    return posts(["a"], tag, 0, np.random.default_rng(seed).poisson(rates).tolist(), HOUR)


@pytest.mark.parametrize("rhythm", RHYTHMS)
@pytest.mark.parametrize(("days", "share"), [(2, 0.1), (2, 0.33), (5, 0.05), (5, 0.33), (5, 0.5), (5, 1), (12, 0.33)])
def test_the_daily_rhythm_alone_makes_no_burst(rhythm, days, share):
    rates = 2 * np.tile(RHYTHMS[rhythm], days)
    assert spans(by_chance("#steady", share * rates, 0) + by_chance("", (1 - share) * rates, 1)) == []


@pytest.mark.parametrize("rhythm", RHYTHMS)
def test_under_a_daily_rhythm_a_gain_in_share_and_a_nightly_show_still_burst(rhythm):
    rates = np.tile(RHYTHMS[rhythm], 5)
    gains = np.where(np.arange(120) // 24 == 3, 1, 0.1)
    source = by_chance("", 2 * rates, 0) + by_chance("#rises", gains * rates, 1)
    source += by_chance("#show", 80 * (np.arange(120) % 24 == 21), 2)
    found = spans(source, window="1h")
    assert {start.date() for tag, start, _ in found if tag == "rises"} == {day(3).date()}
    assert sum(tag == "show" for tag, *_ in found) == 5


def test_the_hashtag_that_an_archive_was_collected_by_bursts_with_it():
    source = posts(["a"], "#final", 0, [20 * n for n in SURGE], HOUR)
    assert spans(source) == [("final", START + 30 * HOUR, START + 33 * HOUR)]


@pytest.mark.parametrize("step", [timedelta(minutes=1), HOUR, timedelta(days=1)])
def test_a_gap_in_collection_does_not_split_a_burst(step):
    source = crowd([1] * 22 + [0] * 9 + [1] * 22, step)
    source += posts(["b"], "#quake", 0, [0] * 20 + [40, 30] + [0] * 9 + [30, 20], step)
    assert spans(source) == [("quake", START + 20 * step, START + 33 * step)]
    assert trends_of(source).counts()["posts"].to_list() == [0, 40, 30, 30, 20, 0]
    assert trends_of(source).rows["after"].to_list() == [pytest.approx(80 / 120)]


def test_a_long_gap_parts_bursts_but_makes_none():
    source = crowd([1] * 20 + [0] * 80 + [1] * 20, timedelta(days=1))
    source += posts(["b"], "#quake", 19, [40] + [0] * 80 + [30])
    assert spans(source) == [("quake", day(19), day(20)), ("quake", day(100), day(101))]


def test_steady_use_does_not_trend_in_an_archive_of_snapshots():
    assert spans(crowd([5, 0, 0, 0, 0, 0, 0, 0] * 7, timedelta(minutes=1))) == []


@pytest.mark.parametrize(
    ("counts", "step", "events"),
    [([40] * 3 + [0] * 40 + [40] * 3, timedelta(minutes=1), 2), ([40, 0, 0, 0, 0, 0, 0] * 6, timedelta(days=1), 6)],
)
def test_a_silence_parts_events_though_the_archive_holds_nothing_else(counts, step, events):
    assert len(spans(posts(["a"], "#show", 0, counts, step))) == events


def test_bare_dates_are_counted_by_the_day():
    source = posts(["a"], "#steady", 0, [8] * 9) + posts(["b"], "#news", 4, [30])
    assert spans([post | {"created_at": post["created_at"][:10]} for post in source]) == [("news", day(4), day(5))]
