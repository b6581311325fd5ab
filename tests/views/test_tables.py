import csv
import io
import json
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import polars as pl
import pytest

from boun_ti.views.tables import csv_text, jsonl_text, table_text

STEERING = "a\x1b[2Jb\x9bc\u202ed\re\x07"


def cells(text):
    return list(csv.reader(io.StringIO(csv_text(pl.DataFrame({"text": [text], "score": [-0.5]})))))[1]


@pytest.mark.parametrize("formula", ["=1+1", "+1", "-1+A1", "@SUM(A1)", " =1", "\t=1", "\r=1", "＝1", "-"])
def test_a_cell_never_starts_a_formula(formula):
    assert cells(formula) == ["'" + formula.replace("\t", " ").replace("\r", " "), "-0.5"]


def test_nor_does_a_cell_that_a_semicolon_would_start():
    assert cells("x;=1+1")[0] == "x;'=1+1"
    assert cells('a, "b" ;-) c-d')[0] == 'a, "b" ;-) c-d'


@pytest.mark.parametrize("write", [csv_text, jsonl_text, table_text, lambda rows: table_text(rows, ["text"], ["list"])])
def test_no_control_code_reaches_a_terminal(write):
    written = write(pl.DataFrame({"text": [STEERING], "list": [[STEERING]], "rank": [1]}))
    assert "[2Jb" in written
    assert not set(written) & set("\x1b\x9b\u202e\r\x07")


def test_json_keeps_text_whole_and_times_in_their_zone():
    rows = pl.DataFrame({"text": [STEERING], "at": [datetime(2015, 4, 30, 21, 34, tzinfo=ZoneInfo("Europe/London"))]})
    assert json.loads(jsonl_text(rows)) == {"text": STEERING, "at": "2015-04-30T21:34:00+01:00"}


def test_wide_letters_keep_columns_aligned():
    lines = table_text(pl.DataFrame({"title": ["東京", "Oslo"], "rank": [1, 2]})).splitlines()
    assert lines == ["title  rank", "東京      1", "Oslo      2"]


def test_a_heading_gives_its_period_in_words_and_keeps_a_repeated_hour_apart():
    starts = pl.Series([datetime(2015, 10, 25, hour, 10, tzinfo=UTC) for hour in (0, 0, 1)])
    rows = pl.DataFrame({"window_start": starts.dt.convert_time_zone("Europe/London"), "rank": [1, 2, 1]})
    rows = rows.with_columns(window_end=pl.col("window_start") + timedelta(minutes=5))
    assert table_text(rows, ["window_start", "window_end"]).splitlines() == [
        *("window: 25 Oct 2015, 01:10–01:15 BST", "rank", "   1", "   2", ""),
        *("window: 25 Oct 2015, 01:10–01:15 GMT", "rank", "   1"),
    ]


def test_a_period_in_the_body_is_in_words_too():
    first, second, third = (datetime(2013, 6, day, tzinfo=UTC) for day in (21, 22, 23))
    rows = pl.DataFrame({"burst_start": [first, None, first], "burst_end": [third, None, second], "posts": [20, 3, 2]})
    assert table_text(rows).splitlines() == [
        "burst                          posts",
        "21 Jun 2013 – 22 Jun 2013 UTC     20",
        "                                   3",
        "21 Jun 2013 UTC                    2",
    ]
