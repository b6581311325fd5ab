import json
from datetime import datetime

import pandas as pd
import pytest
import xlsxwriter

from boun_ti.posts.formats import streams


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("Date,Hour", "2012-10-25,21:34"),
        ("date,timestamp", "2012-10-25,21:34:00"),
        ("datestamp,timestamp", "2012-10-25,21:34:00"),
        ("created_at,time", "2012-10-25,9:34 PM"),
        ("created_date,created_time", "2012-10-25,21:34:00"),
        ("date,time", "2012-10-25T00:00:00Z,21:34:00"),
        ("date,time", "10/25/2012 0:00,21:34"),
        ("date,time", "10/25/2012 12:00:00 AM,21:34"),
        ("created_at,time", "1351200840000,17:34"),
        ("created_at,watch_time", "2012-10-25 21:34,0:35"),
        ("Date,Time (EDT)", "2012-10-25,17:34"),
        ("Date (UTC+3),n", "2012-10-26 00:34,1"),
        ("time_pdt,n", "2012-10-25 14:34,1"),
        ("est_time,n", "2012-10-25 21:34,1"),
        ("date,timezone", "2012-10-26 00:34,+0300"),
        ("date,time,timezone", "2012-10-25,17:34,EDT"),
        ("created_at,date,time,timezone", "2012-10-26 03:04:00 IST,2012-10-26,03:04:00,+0530"),
        ("timestamp,unix_timestamp", "2012-10-25 23:34:00,1351200840"),
        ("date,time,ampm", "2012-10-25,9:34,PM"),
        ("date,half", "2012-10-25 9:34,p.m."),
        ("Datum,Uhrzeit", "25.10.2012,21:34"),
        ("date,time", "2012-10-25,16:34:00-05:00"),
        ("date,time", "2012-10-25,PM 9:34:0"),
        ("Date (ET),n", "2012-10-25 17:34,1"),
        ("Date (Pacific Time),n", "2012-10-25 14:34,1"),
        ("created_at [Asia/Tokyo],n", "2012-10-26 06:34,1"),
        ("Date (DD/MM/YYYY),n", "25/10/2012 21:34,1"),
        ("created_at,tz", "2012-10-25 17:34,America/New_York"),
        ("timestamp,utc_offset", "2012-10-25 14:34,-07:00"),
        ("Date (Berlin),n", "2012-10-25 23:34,1"),
        ("date,zone", "2012-10-25 21:34,north"),
        ("date,zone", "2012-10-25 21:34,3"),
        ("date,utc_offset", "2012-10-26 03:04,5.5"),
        ("date,timezone", "2012-10-25 22:34,(GMT+01:00) West Central Africa"),
        ("Datum,Zeitzone", "2012-10-25 14:34,PDT"),
        ("sent.time,sent.zone", "2012-10-26 06:34,Asia/Tokyo"),
        ("publish_date,harvested_date", "2012-10-25 21:34,2012-10-26 09:00"),
        ("date,offset", "2012-10-25 17:34,-04:00"),
        ("date,country,state", "2012-10-25 21:34,EST,MT"),
        ("Date - Eastern Time,n", "2012-10-25 17:34,1"),
        ("date_pacific,n", "2012-10-25 14:34,1"),
        ("created_at,tweet_time", "2012-10-25T21:34:00Z,1351200840"),
        ("date,posted_time", "2012-10-25,2012-10-25 21:34"),
        ("date,date_utc", "2012-10-25 23:34,2012-10-25 21:34"),
        ("created_at,last_seen_date,import_time", "2012-10-25 21:34,2020-01-01,2021-01-01"),
        ("user_created_at,when", "2009-01-01,2012-10-25 21:34"),
    ],
)
def test_a_time_is_gathered_from_its_halves_and_its_zone(header, row, saved, read):
    assert read(saved(f"{header},text\n{row},a\n"), window="1m").times == ["2012-10-25 21:34:00"]


@pytest.mark.parametrize(
    ("header", "row", "cause"),
    [
        ("created_at,tweet_time", "2009-03-01 08:00,2012-10-25 21:34", "differ: created_at, tweet_time"),
        ("date,timestamp", "2012-10-25 21:34,1351207777", "differ: timestamp, date"),
        ("date,local_time", "2012-10-25 21:34,2012-10-25 23:34", "differ: date, local_time"),
        ("date,timezone", "2012-10-25 21:34,CST", "'CST'"),
        ("date,timezone", "2012-10-25 21:34,XYZ", "'XYZ'"),
        ("date,zone", "2012-10-25 21:34,WAT", "'WAT'"),
        ("date,utc_offset", "2012-10-25 21:34,-18000", "'-18000'"),
        ("Date EAT,n", "2012-10-25 21:34,1", "'EAT'"),
        ("Date (Atlantis time),n", "2012-10-25 21:34,1", "'Atlantis time'"),
        ("date,time", "2012-10-25,evening", "2012-10-25 evening"),
    ],
)
def test_a_time_in_doubt_stops_windows_and_is_left_out_of_other_work(header, row, cause, saved, read, refusal):
    path = saved(f"{header},text\n{row},a\n")
    assert cause in refusal(path, window="1h")
    assert read(path).times == [None] and cause in read(path).notes


def test_a_length_of_time_is_no_half_of_a_date(saved, read):
    assert read(saved("created_at,watch_time,text\n2012-10-25,0:35,a\n")).times == ["2012-10-25 00:00:00"]


def test_the_zones_of_authors_profiles_move_no_time(saved, read):
    content = "date,time_zone,text\n2012-10-25 21:34,EST,a\n2012-10-25 21:34,London,b\n"
    assert read(saved(content)).times == ["2012-10-25 21:34:00"] * 2


def test_an_option_joins_two_columns(saved, read):
    result = read(saved("Datum;Uhrzeit;Text\n25.10.2012;21:34;a\n"), time_column="Datum+Uhrzeit")
    assert result.times == ["2012-10-25 21:34:00"]


def test_a_tables_own_types_keep_their_halves_and_zones(read):
    halves = pd.DataFrame({"text": ["a"], "date": [datetime(2012, 10, 25)], "time": pd.to_timedelta(["21:34:00"])})
    zoned = pd.DataFrame({"text": ["a"], "Date (EDT)": [datetime(2012, 10, 25, 17, 34)]})
    assert read(halves).times == read(zoned).times == ["2012-10-25 21:34:00"]


def test_the_time_of_a_page_is_no_posts(saved, read):
    page = {"created_at": "2020-01-01", "tweets": [{"text": "a", "date": "2012-10-25"}, {"text": "b"}]}
    assert read(saved([page])).times == ["2012-10-25 00:00:00", None]


@pytest.mark.parametrize(
    "title",
    [
        "Floods\nTime zone: America/New_York\n",
        "Report,Floods\nTimezone,EDT\n",
        "# All times are in Eastern Time (US & Canada)",
        "Mentions (UTC-04:00)",
        "Mentions (ET)",
        "Times shown in EDT",
        "Made on 2012-11-01 09:00 PST\nTime Zone:,(UTC-05:00) Eastern Time (US & Canada)",
    ],
)
def test_a_zone_above_a_table_is_applied(title, saved, read, tmp_path):
    content = f"{title}\ndate,text\n2012-10-25 17:34,a\n2012-10-25T21:34Z,b\n"
    with xlsxwriter.Workbook(tmp_path / "posts.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        for row, line in enumerate(content.splitlines()):
            sheet.write_row(row, 0, line.split(","))
    assert read(saved(content)).times == read(tmp_path / "posts.xlsx").times == ["2012-10-25 21:34:00"] * 2


@pytest.mark.parametrize("title", ["Hard times in Ohio (DRAFT)", "Made on 2012-11-01 09:00 PST", "Prime Time (London)"])
def test_other_words_above_a_table_move_no_time(title, saved, read):
    assert read(saved(f"{title}\ndate,text\n2012-10-25 21:34,a\n"), window="1m").times == ["2012-10-25 21:34:00"]


@pytest.mark.parametrize(
    "content",
    ["Time zone: Berlin\ndate,text\n2012-10-25 23:34,a\n", "date,tz,text\n2012-10-25 23:34,Berlin,a\n"],
)
def test_the_users_zone_settles_one_that_is_not_understood(content, saved, read, refusal):
    assert "'Berlin'" in refusal(saved(content), window="1m")
    assert read(saved(content), window="1m", timezone="Europe/Berlin").times == ["2012-10-25 21:34:00"]


@pytest.mark.parametrize("top", [{"timezone": "Europe/Berlin"}, {"meta": {"tz": "+02:00"}}])
@pytest.mark.parametrize("count", [1, 3_000])
def test_the_zone_of_a_page_is_applied(top, count, saved, read, monkeypatch, small_blocks):
    monkeypatch.setattr(streams, "MAX_RECORD_BYTES", 20_000)
    page = {"user": {"tz": "Asia/Tokyo"}, **top, "posts": [{"date": "2012-10-25 23:34", "text": "a"}] * count}
    assert read(saved(json.dumps(page, indent=1), "page.json")).times == ["2012-10-25 21:34:00"] * count


def test_a_column_of_zones_may_start_empty(saved, read):
    content = "date,tz,text\n" + "2012-10-25 21:34,,a\n" * 400 + "2012-10-26 06:34,Asia/Tokyo,b\n"
    assert read(saved(content)).times == ["2012-10-25 21:34:00"] * 401


def test_a_column_of_districts_is_not_one_of_zones(saved, read):
    content = "date,zone,text\n2012-10-25 21:34,PORT,a\n2012-10-25 21:34,CITY,b\n"
    assert read(saved(content), window="1m").times == ["2012-10-25 21:34:00"] * 2
