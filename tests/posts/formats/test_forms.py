"""The same posts give the same batches, however they are saved or handed over."""

import bz2
import gzip
import io
import lzma
import sys
import zipfile
from datetime import UTC, datetime, timedelta

import pandas as pd
import polars as pl
import pytest
import pyzstd
import xlsxwriter
import xlwt

from benchmarks.reading.files import FORMS, Post, flat, table, tweet
from boun_ti.posts.reader import PostFiles, files_of

TEXTS = [
    "Big Bird is on the stage, again",
    '"No", she said; twice | thrice\tor more',
    "null",
    "two\nlines",
    "İstanbul, café 🙂 and a \\ backslash",
    "A long one. " * 20 + "The end",
    '{"text": "not JSON"}],',
    "2012",
]
START = datetime(2012, 10, 25, 21, 34, 6, tzinfo=UTC)
POSTS = [Post(str(593891099434983425 + n), START + timedelta(hours=n), text) for n, text in enumerate(TEXTS)]
TIMES = [str(post.time.replace(tzinfo=None)) for post in POSTS]


def assert_same(result):
    assert (result.texts, result.times) == (TEXTS, TIMES)
    assert [given.rpartition("/")[2] for given in result.ids] == [post.id for post in POSTS]
    assert result.posts.rows.tolist() == list(range(len(POSTS)))


@pytest.fixture(params=FORMS)
def form(request, tmp_path):
    FORMS[request.param](tmp_path / request.param, POSTS)
    return tmp_path / request.param


def test_every_form_gives_the_same_posts(form, read):
    assert_same(read(form, window="2m"))


def test_where_blocks_are_cut_does_not_matter(form, read, small_blocks):
    assert_same(read(form, window="2m"))


def test_every_form_is_known_packed_on_standard_input(form, read, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(form.read_bytes()))))
    assert_same(read("-", window="2m"))
    assert not sys.stdin.closed


@pytest.mark.parametrize("packer", [gzip, bz2, lzma, pyzstd])
def test_compression_is_known_by_content_and_a_cut_is_an_error(packer, tmp_path, read, refusal, saved):
    FORMS["posts.csv"](tmp_path / "plain", POSTS)
    packed = packer.compress((tmp_path / "plain").read_bytes())
    assert_same(read(saved(packed, "posts")))
    assert "cut off" in refusal(saved(packed[:-20], "posts"))


@pytest.mark.parametrize(
    "source",
    [
        lambda: table(POSTS),
        lambda: table(POSTS).lazy(),
        lambda: table(POSTS).with_columns(pl.col("id").cast(pl.Int64), pl.col("text").cast(pl.Categorical)),
        lambda: table(POSTS).with_columns(pl.col("created_at").dt.replace_time_zone("UTC").dt.convert_time_zone("CET")),
        lambda: pl.DataFrame([*map(tweet, POSTS)], infer_schema_length=None),
        lambda: pl.DataFrame([{"doc": flat(post), "tags": [{"a": 1}]} for post in POSTS]),
        lambda: pd.DataFrame(POSTS),
        lambda: pd.DataFrame(POSTS).set_index("time").tz_convert("Asia/Tokyo"),
        lambda: pd.DataFrame(map(flat, POSTS)).astype("string"),
        lambda: pd.DataFrame(map(tweet, POSTS)),
        lambda: pd.json_normalize([*map(tweet, POSTS)]),
        lambda: [post._asdict() for post in POSTS],
        lambda: map(tweet, POSTS),
    ],
)
def test_tables_and_iterables_give_the_same_posts(source, read):
    assert_same(read(source(), window="2m"))


@pytest.mark.parametrize("kind", [list, iter, pd.Series, pl.Series])
def test_missing_texts_are_counted_and_keep_their_rows(kind, read):
    result = read(kind(["one", None, " ", "four"]))
    assert (result.texts, result.posts.rows.tolist()) == (["one", "four"], [0, 3])
    assert result.account.skipped == {"no text": 2}


def test_half_an_emoji_does_not_lose_a_text(read):
    assert read(["cut \ud83d"]).texts == ["cut \ufffd"]
    assert read([{"text": "cut \ud83d"}]).texts == ["cut \ufffd"]


def test_the_records_of_a_pandas_table_keep_their_gaps(read):
    posts = pd.DataFrame({"text": ["one", "two", None], "date": pd.to_datetime([START, None, START])})
    result = read(posts.to_dict("records"), window="1h")
    assert (result.times, result.account.skipped) == (TIMES[:1], {"no time": 1, "no text": 1})


def test_an_open_document_spreadsheet_is_read(tmp_path, read):
    cell = '<table:table-row><table:table-cell office:value-type="string"><text:p>%s</text:p></table:table-cell>'
    rows = "".join(cell % text + "</table:table-row>" for text in ("Tweet", "one"))
    with zipfile.ZipFile(tmp_path / "posts.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest></manifest:manifest>")
        archive.writestr("content.xml", f'<table:table table:name="Sheet">{rows}</table:table>')
    assert read(tmp_path / "posts.ods").texts == ["one"]


@pytest.mark.parametrize("source", [5, {"text": ["a"]}, b"a", [1, 2], [["a"]]])
def test_what_is_not_posts_is_refused(source, refusal):
    assert "dict" in refusal(source)


def test_a_folder_is_read_in_order_of_name_and_each_file_once(tmp_path, saved, read):
    second, first = saved("text\nthree\n", "b.csv"), saved([{"text": "one"}, {"text": "two"}], "a.jsonl")
    saved("These are my posts.", "README.txt")
    saved("", "c.jsonl")
    result = read(PostFiles([str(tmp_path), second]))
    assert (result.texts, result.posts.rows.tolist()) == (["one", "two", "three"], [0, 1, 2])
    assert "README.txt is left out" in result.notes
    assert files_of([second, first]) == [second, first]
    assert files_of([str(first)]) == []


def write_sheets(path, **sheets):
    with xlsxwriter.Workbook(path) as workbook:
        for name, rows in sheets.items():
            sheet = workbook.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 1, row)
    return path


def test_every_sheet_with_posts_is_read_under_its_title(tmp_path, read):
    path = write_sheets(
        tmp_path / "posts.xlsx",
        About=[["Collected by", "me"], ["Rows", 2]],
        Monday=[["Tweets"], [], ["Date", "Time", "Tweet"], [41207, 0.75, "one"], [], [41207, "9:05 PM", "two"]],
        Tuesday=[["Body", "Timestamp"], [3, 41208.5]],
        Empty=[],
    )
    result = read(path, window="1h")
    assert result.texts == ["one", "two", "3"]
    assert result.times == ["2012-10-25 18:00:00", "2012-10-25 21:05:00", "2012-10-26 12:00:00"]
    assert "'About', with no text column" in result.notes


def test_a_workbook_with_no_text_column_lists_its_columns(tmp_path, refusal):
    path = write_sheets(tmp_path / "posts.xlsx", Sheet=[["n", "msg"], [1, "one two"], [2, "three four"]])
    assert "has no text column. It has: n, msg" in refusal(path)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"PK\x03\x04 and no more", "damaged"),
        (b"\xd0\xcf\x11\xe0 and no more", "damaged"),
        (b"PAR1\x15 and no more", "Parquet"),
        (b"<!DOCTYPE html><html>429</html>", "web page"),
        (b"{'text': 'one'}\n", "json.dumps"),
        (b'[["2012-10-25", "one"]]', "list of lists"),
        (bytes(range(8)) * 50, "not text"),
        ("text\nhello\n".encode("utf-16-le"), "--encoding=utf-16-le"),
        ("text\ncafé\n".encode("cp1252"), "--encoding"),
        ('{"text": "café"}\n'.encode("cp1252"), "--encoding"),
    ],
)
def test_an_unusable_file_is_named_with_the_cause(content, cause, saved, refusal):
    message = refusal(path := saved(content))
    assert message.startswith(str(path)) and cause in message


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'event: update\ndata: {"content": "one"}\n', "server-sent events"),
        (b"{\\rtf1\\ansi one}", "rich text"),
        (b"posts.csv".ljust(257, b"\0") + b"ustar\0", "archive that is damaged"),
    ],
)
def test_a_wrapping_is_never_read_as_posts(content, cause, saved, refusal):
    assert cause in refusal(saved(content))


def test_the_scripts_and_pictures_in_a_folder_are_left_out_with_a_note(tmp_path, saved, read):
    for name in ("collect.py", "SHA256SUMS", "chart.PNG", "posts.txt"):
        saved(f"I am {name}", name)
    result = read(tmp_path)
    assert (result.texts, len(result.account.notes)) == (["I am posts.txt"], 3)


def test_an_old_excel_workbook_is_read(tmp_path, read):
    workbook = xlwt.Workbook()
    sheet = workbook.add_sheet("Posts")
    for row, cells in enumerate([["My tweets"], ["Date", "Tweet"], [41207.75, "café"]]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell, xlwt.easyxf(num_format_str="D/M/YY h:mm"))
    workbook.save(tmp_path / "posts.xls")
    result = read(tmp_path / "posts.xls", window="1h")
    assert (result.texts, result.times) == (["café"], ["2012-10-25 18:00:00"])


@pytest.mark.parametrize("mode", [{"encoding": "utf-8"}, {"mode": "rb"}])
def test_an_open_file_is_read_in_its_form_and_left_open(mode, saved, read):
    with saved("id,text\n" + "1,🙂🙂🙂\n" * 5_000).open(**mode) as file:
        assert read(file).texts == ["🙂🙂🙂"] * 5_000
        assert not file.closed


def test_the_levels_of_a_pandas_index_are_columns(read):
    table = pd.DataFrame({"text": ["a"], "user": ["ann"], "date": pd.to_datetime(["2012-10-25"])})
    result = read(table.set_index(["user", "date"]), by="user", window="1d")
    assert (result.times, result.posts.groups.tolist()) == (["2012-10-25 00:00:00"], ["ann"])
    assert read(table.set_index("date").rename_axis(None).to_period("D")).times == result.times


def test_odd_pandas_columns_are_read_or_refused(read, refusal):
    assert read(pd.DataFrame({"record": [{"a": 1}, {"a": [1]}], "text": ["a", "b"]})).texts == ["a", "b"]
    assert read(pd.Series([{"text": "a"}])).texts == ["a"]
    assert "several columns" in refusal(pd.DataFrame([["a", "b"]], columns=["text", "text"]))
    assert "not a text, in" in refusal(pd.DataFrame({"text": [["a", "b"]]}))


@pytest.mark.parametrize("kind", [pd.DataFrame, pl.DataFrame, list])
def test_bytes_in_memory_are_utf8(kind, read, refusal):
    assert read(kind([{"text": "é".encode()}])).texts == ["é"]
    if kind is not list:
        assert "not UTF-8" in refusal(kind([{"text": b"\xe9"}]))


def test_sheets_that_go_on_are_read_and_those_that_describe_are_not(tmp_path, read):
    path = write_sheets(
        tmp_path / "posts.xlsx",
        First=[["date", "text"], ["2012-10-25", "a b"]],
        Second=[["2012-10-26", "c d"], ["2012-10-27", "e f"]],
        Totals=[["User", "Tweets"], ["ann", 5], ["bob", 7]],
        Codebook=[["column", "meaning"], ["date", "when it was sent"], ["text", "the words"], ["id", "its id"]],
    )
    result = read(path, window="1d")
    assert (result.texts, result.account.read) == (["a b", "c d", "e f"], 3)


def test_of_a_makers_workbook_only_its_sheets_of_posts_are_read_and_each_post_once(tmp_path, read):
    edges = [["Vertex 1", "Vertex 2", "Tweet"], ["ann", "bo", "one"], ["ann", "cy", "one"], ["bo", "ann", "one"]]
    words = [["Word", "Tweet"], ["rain", "A post with the word"]]
    result = read(write_sheets(tmp_path / "posts.xlsx", Edges=edges, Words=words, Series=edges))
    assert (result.texts, result.account.skipped) == (["one", "one"], {"repeated": 4})


def test_a_sheet_of_prose_needs_no_usual_name(tmp_path, read):
    posts = [["n", "Beitrag"], [1, "one two three"], [2, "four five six"]]
    assert len(read(write_sheets(tmp_path / "posts.xlsx", Sums=[["a", "b"], [1, 2], [3, 4]], Posts=posts)).texts) == 2


def test_a_sheet_with_each_row_in_one_cell_is_read(tmp_path, read):
    path = write_sheets(tmp_path / "posts.xlsx", Sheet=[["id,text"], ['1,"a, b"'], ["2,c", "d"]])
    assert read(path).texts == ["a, b", "c;d"]
