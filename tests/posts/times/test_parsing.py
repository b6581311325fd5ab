from datetime import UTC, datetime, timedelta, timezone

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st


def dated(*times):
    return [{"text": "a post", "date": time} for time in times]


SPELLINGS = [
    *("2012-10-25T21:34:06Z", "2012-10-25T21:34:06.000Z", "2012-10-25 21:34:06", "2012-10-25t21:34:06z"),
    *("2012-10-25T16:34:06-05:00", "2012-10-26T03:04:06+0530", "2012-10-25 23:34:06+02", "2012-10-25 21:34:06 UTC"),
    *("2012/10/25 21:34:06", "20121025T213406Z", "20121025213406", "2012-10-25 23:34:06 CEST"),
    *("Thu Oct 25 21:34:06 +0000 2012", "Thu Oct 25 14:34:06 PDT 2012", "Thu, 25 Oct 2012 21:34:06 GMT"),
    *("Thu Oct 25 2012 17:34:06 GMT-0400 (Eastern Daylight Time)", "2012-10-25T22:34:06+01:00[Europe/London]"),
    *("25/10/2012 21:34:06", "10/25/12 9:34:06 PM", "25.10.2012, 21.34.06", "25-Oct-12 21:34:06"),
    *("October 25th, 2012 at 9:34:06 p.m.", "25 OCTOBER 2012 21:34:06", "9:34:06\u202fPM · Oct 25, 2012"),
    *("10/25/2012 PM 9:34:6", "10/25/2012 4:34:06 PM -05:00", " 2012-10-25  21:34:06 ", "'2012-10-25 21:34:06"),
    *(1351200846, 1351200846.0, "1351200846000", 1351200846000000, 1351200846000000000, "1,351,200,846"),
    *(41207.898680555554, "41207,89868"),
]


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_usual_spellings_need_no_option(spelling, read):
    assert read(dated(spelling), window="2m").times == ["2012-10-25 21:34:06"]


def test_spellings_may_be_mixed(read):
    unambiguous = [spelling for spelling in SPELLINGS if not str(spelling).startswith("10/")]
    assert set(read(dated(*unambiguous), window="2m").times) == {"2012-10-25 21:34:06"}


@given(
    st.lists(st.datetimes(datetime(1974, 1, 1), datetime(2068, 1, 1)), min_size=1, max_size=5),
    st.sampled_from(["%Y-%m-%dT%H:%M:%S.%f%z", "%a %b %d %H:%M:%S %z %Y", "%d %B %y %I:%M:%S %p %z"]),
    st.integers(-48, 56),
)
def test_times_are_those_of_strptime(read, moments, pattern, quarters):
    spelled = [
        moment.replace(tzinfo=timezone(timedelta(minutes=15 * quarters))).strftime(pattern) for moment in moments
    ]
    expected = [str(datetime.strptime(text, pattern).astimezone(UTC).replace(tzinfo=None)) for text in spelled]
    assert read(dated(*spelled)).times == expected


@pytest.mark.parametrize(
    "value",
    [
        *("yesterday", "21:34:06", "Oct 25", "2012", "2012-10", "2012-02-30", "2012-10-25 25:00", "13/13/2012", 17),
        *("1.3512E+12", "2012-10-25 13:00 AM", "2012-10-25 21:34 XYZ", "0001-01-01T00:00:00Z", "2012-10-25 21:34+99"),
        *(593891099434983425 * 20, -5, "nan", "inf", "٢٠١٢-١٠-٢٥"),
    ],
)
def test_what_is_not_surely_a_time_is_counted_and_never_guessed(value, read, refusal):
    result = read(dated("2012-10-25T21:34:06Z", value, None), window="2m")
    assert result.account.skipped == {"unreadable time": 1, "no time": 1}
    assert str(value) in result.notes
    assert "--time-format" in refusal(dated(value), window="2m")


def test_work_that_needs_no_times_keeps_every_post(read):
    result = read(dated("03/10/2012", "soon", None, "2012-10-25"))
    assert result.times == [None, None, None, "2012-10-25 00:00:00"]
    assert "ambiguous" in result.notes


def test_the_last_date_of_a_long_file_settles_the_first(saved, read, refusal, small_blocks):
    early = "date,text\n" + "".join(f"03/10/2012 10:00,post {number}\n" for number in range(100))
    result = read(saved(early + "10/25/2012 10:00,last\n"), window="1h")
    assert result.times == ["2012-03-10 10:00:00"] * 100 + ["2012-10-25 10:00:00"]
    assert result.texts[:-1] == [f"post {number}" for number in range(100)]
    assert "ambiguous" in refusal(saved(early), window="1h")


def test_both_orders_in_one_file_are_refused(read, refusal):
    posts = dated("25/10/2012", "10/26/2012", "03/10/2012")
    assert "day first ('25/10/2012') and the month first ('10/26/2012')" in refusal(posts, window="1h")
    assert read(posts, window="1h", time_format="day-first").account.skipped == {"unreadable time": 1}


def test_a_date_that_reads_the_same_both_ways_or_has_dots_is_not_ambiguous(read):
    assert read(dated("10/10/2012"), window="1h").times == ["2012-10-10 00:00:00"]
    assert read(dated("03.10.2012"), window="1h").times == ["2012-10-03 00:00:00"]


@pytest.mark.parametrize(
    ("value", "pattern"),
    [("12|25|10 21h", "%y|%d|%m %Hh"), ("25/10/2012 23 +0200", "%d/%m/%Y %H %z"), (1351198800, "%s")],
)
def test_a_pattern_reads_any_other_spelling(value, pattern, read):
    assert read(dated(value), window="1h", time_format=pattern).times == ["2012-10-25 21:00:00"]


def test_the_zone_applies_only_to_times_without_one(read):
    posts = dated("2012-07-01 12:00", "2012-12-01 12:00", "2012-07-01T12:00:00Z", 1341144000, 41091.5)
    assert [time[11:13] for time in read(posts, timezone="America/New_York").times] == ["16", "17", "12", "12", "16"]
    naive = pd.DataFrame({"text": ["a"], "date": [datetime(2012, 7, 1, 12)]})
    assert read(naive, timezone="+02:00").times == ["2012-07-01 10:00:00"]


def test_a_zone_in_a_columns_name_or_beside_it_is_used(saved, read):
    assert read(saved("pub.date.GMT,text\n7/25/12 12:00,a\n"), timezone="Asia/Tokyo").times == ["2012-07-25 12:00:00"]
    assert read(saved("date,time,timezone,tweet\n2012-07-25,12:00:00,+0200,a\n")).times == ["2012-07-25 10:00:00"]


def test_short_windows_over_bare_dates_are_noted(read):
    posts = dated("2012-10-25", "2012-10-25", "2012-10-26")
    assert "has only dates" in read(posts, window="1h").notes
    assert not read(posts, window="1d").notes


def test_a_pattern_keeps_the_zone_in_a_columns_name(saved, read):
    result = read(saved("date_utc,text\n7/3/12 12:00,a\n"), timezone="Asia/Tokyo", time_format="%m/%d/%y %H:%M")
    assert result.times == ["2012-07-03 12:00:00"]


def test_an_abbreviation_of_several_zones_needs_the_zone(read, refusal):
    posts = dated("2012-12-01 12:00:00 CST")
    assert "--timezone" in refusal(posts, window="1h")
    assert "--timezone" in refusal(posts, window="1h", timezone="Europe/London")
    assert read(posts, window="1h", timezone="Asia/Shanghai").times == ["2012-12-01 04:00:00"]


def test_hours_that_the_clocks_repeated_or_skipped_are_noted(read):
    result = read(dated("2012-10-28 01:30", "2012-03-25 01:30", "2012-10-28 01:30+00:00"), timezone="Europe/London")
    assert result.times == ["2012-10-28 00:30:00", "2012-03-25 01:30:00", "2012-10-28 01:30:00"]
    assert "2012-10-28" in result.notes and "2012-03-25" in result.notes


def test_a_second_column_of_times_never_fills_the_gaps_of_the_first(saved, read):
    result = read(saved("created_at,date,text\n2012-10-25,2012-10-25,a\n,2020-01-01,b\n2012-10-25,,c\n"), window="1d")
    assert (result.times, result.account.skipped) == (["2012-10-25 00:00:00"] * 2, {"no time": 1})


@pytest.mark.parametrize(
    "spelling",
    [
        *("2012-10-25 17:34:06 (EDT)", "2012-10-25 17:34:06 Eastern Daylight Time", "2012-10-26 00:34:06 (UTC+3)"),
        *("2012-10-25 17:34:06 \N{MINUS SIGN}04:00", "25-OCT-12 09.34.06.000000 PM", "2012-10-25_21-34-06"),
        *(
            "2012年10月25日 21:34:06",
            "2012-10-26 01:34:06 (Moscow time)",
            "2012-10-25T17:34:06[America/New_York]",
            "2012-10-25 2:34:06 PM Pacific Time",
        ),
    ],
)
def test_zones_and_dates_as_other_programs_spell_them(spelling, read):
    assert read(dated(spelling), window="2m").times == ["2012-10-25 21:34:06"]


@pytest.mark.parametrize("zone", [" XYT", " (Atlantis time)", " Europe/Atlantis"])
def test_a_zone_that_is_not_understood_is_named(zone, read, refusal):
    posts = dated("2012-10-25T21:34:06Z", "2012-10-25 21:34:06" + zone)
    assert zone.strip(" ()").lower() in refusal(posts, window="2m").lower()
    assert "--timezone" in refusal(posts, window="2m", timezone="Europe/London")
    assert read(posts, timezone="+04:00").times[1] == "2012-10-25 17:34:06"


def test_an_abbreviation_is_the_users_zones_own_before_it_is_anothers(read):
    posts = dated("2024-05-01 10:00 PST", "2024-05-01 9:00 PM PT", "2024-01-01 9:00 PM ET")
    assert read(posts, timezone="Asia/Manila").times == [
        "2024-05-01 02:00:00",
        "2024-05-02 04:00:00",
        "2024-01-02 02:00:00",
    ]
    assert read(posts).times[0] == "2024-05-01 18:00:00"


def test_a_pattern_drops_no_zone(read):
    posts = dated("25|10|2012 17h EDT", "25|10|2012 21h UTC")
    assert read(posts, time_format="%d|%m|%Y %Hh %Z", timezone="Asia/Tokyo").times == ["2012-10-25 21:00:00"] * 2


@pytest.mark.parametrize(
    "spelling",
    [
        *("Do., 25. Okt. 2012, 21:34 Uhr", "jue, 25 de octubre de 2012 21:34", "25 oct. 2012 à 21h34"),
        *("25 Ekim 2012 21:34", "25 октября 2012 г. в 21:34", "25 października 2012 21:34", "25 ott 2012 21:34"),
    ],
)
def test_months_have_names_in_other_languages(spelling, read):
    assert read(dated(spelling), window="2m").times == ["2012-10-25 21:34:00"]


def test_a_month_that_languages_disagree_on_is_not_guessed(refusal):
    assert "listopada" in refusal(dated("25 listopada 2012"), window="1d")


def test_ten_digits_are_an_hour_if_they_all_spell_one(read):
    assert read(dated(2024050110, 2024050121)).times == ["2024-05-01 10:00:00", "2024-05-01 21:00:00"]
    assert read(dated(2024050110, 2024050199)).times[0] == "2034-02-20 12:08:30"


@pytest.mark.parametrize("dates", [["24/05/01"], ["15-10-01", "15-10-02"], [f"24/05/{day:02}" for day in range(1, 31)]])
def test_a_year_of_two_digits_is_not_guessed(dates, read, refusal):
    assert "may have the day or the year first. Say which with --time-format" in refusal(dated(*dates), window="1d")
    assert read(dated(*dates), time_format="year-first").times[0][2:10] == dates[0].replace("/", "-")
    assert read(dated(*dates), time_format="day-first").times[0][8:10] == dates[0][:2]


@pytest.mark.parametrize(
    ("dates", "first"),
    [
        (["30/12/12", "31/12/12", "01/01/13"], "2012-12-30"),
        (["25/10/12", "26/9/12", "1/9/12"], "2012-10-25"),
        (["25.10.12"], "2012-10-25"),
        (["15/04/30", "99/04/30"], "2015-04-30"),
        (["04/15/30"], "2030-04-15"),
    ],
)
def test_a_file_may_settle_where_its_year_is(dates, first, read):
    assert read(dated(*dates), window="1d").times[0][:10] == first


@pytest.mark.parametrize("pattern", ["%d/%M/%Y", "%d/%m/%Y %H:%M %p"])
def test_a_pattern_that_would_misread_is_refused(pattern, refusal):
    assert "needs %m" in refusal(dated("25/10/2012"), time_format=pattern)


def test_dots_do_not_put_the_day_first_where_that_would_scatter_the_posts(read, refusal):
    assert "the day or the year first" in refusal(dated("24.05.01 10:00", "24.05.02 10:00"), window="1h")
    result = read(dated("24.05.12 10:00", "25.05.12 10:00"), window="1h")
    assert result.times[0] == "2012-05-24 10:00:00" and "read with the day first" in result.notes
