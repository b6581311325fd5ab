"""Faults that the users of other tools report."""

import numpy as np

from boun_ti.posts.options import ReadOptions
from boun_ti.posts.windows import plan_windows, to_datetime


def window_times(result, **options):
    options = ReadOptions(**options)
    windows = plan_windows(result.posts.times, None, options)
    edges = zip(windows.starts, windows.ends, strict=True)
    return [tuple(f"{to_datetime(edge, options):%Y %H:%M:%S}" for edge in pair) for pair in edges]


def test_posts_whose_ids_a_spreadsheet_rounded_are_both_kept(saved, read):
    assert read(saved("id,text\n1.2316E+18,one\n1.2316E+18,two\n")).texts == ["one", "two"]


def test_a_post_that_says_null_is_a_post(saved, read):
    words = ["null", "NULL", "NaN", "N/A", "None", "NA"]
    assert read(saved("id,text\n" + "".join(f"1,{word}\n" for word in words))).texts == words
    assert read(saved([{"text": word} for word in words])).texts == words
    assert read(saved("\n".join(words), "posts.txt")).texts == words


def test_a_line_break_in_quotes_does_not_split_a_row(saved, read):
    assert read(saved('id,text\n1,"big\nbird"\n')).texts == ["big\nbird"]


def test_a_repost_has_the_full_text_and_its_own_time(saved, read):
    original = {
        "created_at": "Thu Apr 30 01:00:00 +0000 2015",
        "text": "Big…",
        "extended_tweet": {"full_text": "Big Bird"},
    }
    repost = {"created_at": "Thu Apr 30 21:34:06 +0000 2015", "text": "RT @a: Big Bi…", "retweeted_status": original}
    result = read(saved([repost]))
    assert (result.texts, result.times) == (["Big Bird"], ["2015-04-30 21:34:06"])


def test_a_field_that_first_appears_late_is_read(saved, read):
    early = b'{"created_at": "2015-04-30T21:34:06Z", "text": "short"}\n' * 200_000
    late = b'{"created_at": "2015-04-30T21:34:06Z", "text": "cut", "extended_tweet": {"full_text": "whole"}}\n'
    assert read(saved(early + late, "posts.jsonl")).posts.texts[200_000] == "whole"


def test_day_and_month_are_never_guessed(saved, read, refusal):
    unclear = "date,text\n03/10/2012,one\n04/10/2012,two\n"
    message = refusal(saved(unclear), window="1d")
    assert "'03/10/2012' may have the day or the month first" in message and "--time-format" in message
    assert read(saved(unclear), window="1d", time_format="month-first").times[0] == "2012-03-10 00:00:00"
    assert read(saved(unclear + "25/10/2012,three\n"), window="1d").times[0] == "2012-10-03 00:00:00"


def test_windows_start_on_the_clock(saved, read):
    result = read(saved("date,text\n2015-04-30 21:34:06,one\n"))
    assert window_times(result, window="2m") == [("2015 21:34:00", "2015 21:36:00")]


def test_one_wrong_clock_makes_one_window(saved, read):
    result = read(saved("date,text\n2015-04-30 21:34:06,one\n1970-01-01 00:00:00,two\n"))
    assert np.ptp(result.posts.times) > 10**15
    assert [start for start, _ in window_times(result, window="2m")] == ["1970 00:00:00", "2015 21:34:00"]
