import os
from pathlib import Path

import polars as pl
import pytest

from boun_ti.errors import InputError
from boun_ti.measurement.judges.measures import evaluate
from boun_ti.measurement.judges.sources import read_labels

CLEAN = """window_start,rank,title,relevant
noon,1,Otter,yes
noon,2,Café,no
noon,3,Weir,
dusk,1,Otter,no
dusk,2,Owl,yes
"""


@pytest.fixture
def read(tmp_path):
    def read(*contents):
        paths = [tmp_path / f"judge{number}.csv" for number in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_labels(paths)

    return read


def test_an_empty_cell_is_unjudged(read):
    assert evaluate(read(CLEAN)).filter(top=5).select("precision", "judged", "unjudged").row(0) == (0.5, 4, 1)


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace(",", ";").replace("\n", "\r\n"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ", "),
        "\ufeff" + CLEAN,
        CLEAN.encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.upper(),
        "Our labels, second round\n\n" + CLEAN,
        CLEAN.replace("\n", "\n,,,\n\n"),
        CLEAN.replace("yes", "TRUE").replace(",no\n", ",0.0\n").replace(",1,", ",1.0,"),
        CLEAN.replace("window_start", "Window Start").replace("relevant", "Relevant?"),
        CLEAN.replace("Weir,", "Weir"),
        CLEAN + CLEAN,
        CLEAN + "Total,9,,\n",
    ],
)
def test_a_sheet_as_people_save_it_gives_the_same_measures(read, saved):
    assert evaluate(read(saved)).equals(evaluate(read(CLEAN)))


def test_judges_may_be_files_rows_or_columns(read):
    files = read("rank,title,relevant\n1,Otter,y\n2,Owl,y\n", "rank,title,relevant\n1,Otter,y\n2,Owl,n\n")
    rows = read("rank,title,judge,label\n1,Otter,Ada,y\n2,Owl,ada ,y\n1,Otter,Bo,y\n2,Owl,Bo,n\n")
    columns = read("rank,title,relevant_ada,Relevant (Bo)\n1,Otter,y,y\n2,Owl,y,n\n")
    for judgements in (files, rows, columns):
        assert evaluate(judgements).filter(top=5)["f1"].item() == pytest.approx(2 / 3)


def test_judges_files_stay_apart_under_one_name_and_one_heading(tmp_path):
    for judge, answer in (("ada", "y"), ("bo", "n")):
        (tmp_path / judge).mkdir()
        (tmp_path / judge / "topics.csv").write_text(f"rank,title,Relevant (y/n)\n1,Otter,y\n2,Owl,{answer}\n")
    assert evaluate(read_labels([tmp_path])).filter(top=5)["f1"].item() == pytest.approx(2 / 3)


def test_a_window_is_the_same_however_its_time_is_written(read):
    times = "2015-04-30T21:30:00+00:00", "2015-04-30 22:30:00+01:00", "2015-04-30T21:30:00Z", "2015-04-30 21:30"
    rows = evaluate(read(*(f"window_start,rank,title,relevant\n{time},1,Otter,y\n" for time in times)))
    assert rows.select("sets", "judged_twice").row(0) == (1, 1)


@pytest.mark.parametrize(
    "times",
    [
        ("01/05/2024 22:30", "01/05/2024 22:31"),
        ("5/1/24 10:30:00 PM", "5/1/24 10:31:30 PM"),
        ("2024-05-01 21:30:00", "2024-05-01 21:31:30"),
        ("45413.9375", "45413.93854167"),
    ],
)
def test_a_sheet_whose_times_a_spreadsheet_respelled_has_the_same_windows(read, times):
    def sheet(first, second):
        return f"window_start,rank,title,relevant\n{first},1,Otter,y\n{second},1,Owl,n\n"

    rows = evaluate(read(sheet(*times), sheet("2024-05-01T22:30:00+01:00", "2024-05-01T22:31:30+01:00")))
    assert rows.select("sets", "judged_twice").row(0) == (2, 2)


def test_labels_may_be_in_a_workbook(read, tmp_path):
    pl.read_csv(CLEAN.encode()).write_excel(tmp_path / "labels.xlsx")
    assert evaluate(read_labels([tmp_path / "labels.xlsx"])).equals(evaluate(read(CLEAN)))


def test_each_burst_of_a_hashtag_is_a_set(read):
    sheet = "hashtag,burst_start,rank,title,relevant\nsandy,2012-10-29,1,Storm,y\nsandy,2012-12-14,1,Storm,n\n"
    assert evaluate(read(sheet)).select("sets", "precision").row(0) == (2, 0.5)


@pytest.mark.skipif(not Path("/dev/fd").is_dir(), reason="pipes have no paths here")
def test_a_sheet_may_come_through_a_pipe(read):
    reading, writing = os.pipe()
    os.write(writing, CLEAN.encode())
    os.close(writing)
    assert evaluate(read_labels([f"/dev/fd/{reading}"])).equals(evaluate(read(CLEAN)))
    os.close(reading)


def test_one_label_serves_every_method_that_lists_the_title(read):
    rows = evaluate(read("method,mu,rank,title,relevant\ncosine,,1,Otter,yes\npaper,50,1,Otter,\n")).filter(top=1)
    assert rows.select("method", "mu", "precision").rows() == [("cosine", None, 1.0), ("paper", 50, 1.0)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "judge0.csv"),
        ("rank,title\n1,Otter\n", "no relevant column. It has: rank, title"),
        ("title,relevant\nOtter,yes\n", "no rank column"),
        ("rank,title,relevant\n1,Otter,maybe\n", "'maybe' is not a label"),
        ("rank,title,relevant\n0,Otter,yes\n", "rank '0' is not a whole number from 1 up"),
        ("rank,relevant,title,n\n1,yes,Paris, Texas,1\n", "more cells than its header"),
        ("rank,title,relevant\n1,,yes\n", "a label but no title"),
        ("window,rank,title,relevant\nnoon,1,Otter,y\n,2,Owl,n\n", "row 2 under the header has no window"),
        ("method,rank,title,relevant\ncosine,1,Otter,y\n,2,Owl,n\n", "row 2 under the header has no method"),
        (
            "method,mu,rank,title,relevant\npaper,20,1,Otter,y\npaper,,2,Owl,n\n",
            "row 2 under the header has no μ for paper",
        ),
        ("judge,rank,title,relevant\n,1,Otter,y\nAda,2,Owl,n\n", "row 1 under the header has no judge"),
        ("rank,title,relevant\n1,Otter,\n", "no title has been judged"),
        ("rank,title,relevant\n1,Otter,yes\n1,Owl,no\n", "has the rank 1 twice"),
        ("rank,title,relevant\n1,Otter,yes\n1,Otter,no\n", "both yes and no to 'Otter'"),
    ],
)
def test_a_sheet_that_cannot_be_trusted_names_the_cause(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)
