import csv
import hashlib
import io
import json
import shutil
import subprocess
import sys
from collections import Counter

import pytest


@pytest.fixture
def topics(command, town):
    def rows(*arguments, posts=town / "posts.csv"):
        status, output, notes = command("topics", posts, "--index", town / "wiki", "--format", "jsonl", *arguments)
        assert status == 0, notes
        return list(map(json.loads, output.splitlines()))

    return rows


def test_the_demo_says_it_is_made_up_and_finds_each_subject(command):
    status, output, _ = command("demo")
    firsts = [line.split("  ")[1].strip() for line in map(str.strip, output.splitlines()) if line.startswith("1 ")]
    assert status == 0
    assert firsts[:3] == ["Flood", "Cycle lane", "Public library"]
    assert firsts[3] in ("Rent control", "Solar panel")
    assert "made up" in output
    assert "boun-ti index --wiki" in output


def test_rows_give_their_window_in_iso_8601(topics):
    first = topics("--window", "5m", "--top", "1")[0]
    assert (first["window_start"], first["window_end"]) == ("2026-03-10T19:00:00+00:00", "2026-03-10T19:05:00+00:00")
    assert (first["posts"], first["distinct_posts"], first["rank"], first["title"]) == (8, 7, 1, "Flood")
    assert {"score", "url", "page_id", "revision_id", "clear", "standing"} <= first.keys()


def test_without_a_window_the_times_are_null(topics):
    assert {(row["window_start"], row["window_end"], row["posts"]) for row in topics()} == {(None, None, 32)}


@pytest.mark.parametrize(
    ("zone", "start"),
    [("Asia/Kolkata", "11T00:30:00+05:30"), ("-03:00", "10T16:00:00-03:00"), ("+05:45", "11T00:45:00+05:45")],
)
def test_windows_print_in_the_zone_asked(topics, zone, start):
    assert topics("--window", "5m", "--timezone", zone)[0]["window_start"] == f"2026-03-{start}"


def test_csv_and_table_hold_the_rows_of_json(command, town, topics):
    arguments = "topics", town / "posts.csv", "--index", town / "wiki", "--window", "5m"
    rows, table = topics("--window", "5m"), command(*arguments)[1]
    as_csv = csv.DictReader(io.StringIO(command(*arguments, "--format", "csv")[1]))
    assert [(row["title"], float(row["score"])) for row in as_csv] == [(row["title"], row["score"]) for row in rows]
    assert Counter(row["title"] for row in rows)["Flood"] == table.count(" Flood ")


def test_groups_split_each_window(topics):
    rows = topics("--window", "10m", "--by", "district", "--top", "1")
    assert [(row["group"], row["posts"]) for row in rows] == [("north", 8), ("south", 8), ("north", 8), ("south", 8)]


def test_reposts_counted_once_are_in_the_account(command, town, topics):
    assert [row["posts"] for row in topics("--window", "5m", "--top", "1", "--reposts", "once")] == [7, 8, 7, 8]
    notes = command("topics", town / "posts.csv", "--index", town / "wiki", "--reposts", "once")[2]
    assert "Read 32 records, used 30, skipped 2 (repeat: 2)" in notes


def test_shares_scores_and_assignments_are_reached(topics):
    shares = topics("--window", "5m", "--shares", "flood")
    assert [row["share"] > 0.5 for row in shares] == [True, False, False, False]
    best = topics("--window", "5m", "--method", "cosine")[0]
    assert topics("--window", "5m", "--scores", "Flood")[0]["score"] == best["score"]
    assert "Flood" in {row["title"] for row in topics("--window", "5m", "--assignments")}
    assert "flood" in topics("--window", "5m", "--explain")[0]["terms"]


def test_a_record_names_what_the_result_came_from(topics, town, tmp_path):
    topics("--window", "5m", "--shares", "Flood", "--record", tmp_path / "run.json")
    record = json.loads((tmp_path / "run.json").read_text())
    assert record["inputs"][0]["sha256"] == hashlib.sha256((town / "posts.csv").read_bytes()).hexdigest()
    assert (record["options"]["window"], record["posts"]["used"], record["windows"]) == ("5m", 32, 4)
    assert record["index"]["fingerprint"]
    assert record["options"]["shares"] == ["Flood"]
    assert str(town) not in json.dumps(record)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.csv"], "missing.csv does not exist"),
        (["empty.txt"], "empty.txt"),
        (["posts.csv", "--match", "zebra"], "no match: 32"),
        (["posts.csv", "--window", "soon"], "--window takes a duration"),
        (["posts.csv", "--top", "0"], "--top takes a whole number"),
        (["posts.csv", "--method", "best"], "--method"),
        (["posts.csv", "--background", "posts.csv"], "posts.csv is not a background"),
        (["posts.csv", "--shares", "Atlantis"], "no article named 'Atlantis'"),
        (["posts.csv", "--record", "posts.csv"], "one of the inputs"),
        (["posts.csv", "--follow"], "--follow needs --window"),
        (["posts.csv", "--explain", "--assignments"], "Give one"),
        (["\x1b[2J.csv"], " [2J.csv does not exist"),
    ],
)
def test_bad_input_gets_one_line_and_nothing_is_lost(command, town, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    shutil.copy(town / "posts.csv", tmp_path)
    (tmp_path / "empty.txt").touch()
    status, output, notes = command("topics", *arguments, "--index", town / "wiki")
    assert (bool(status), output, notes.count("\n")) == (True, "", 1)
    assert notes.startswith("error: ")
    assert cause in notes
    assert (tmp_path / "posts.csv").read_bytes() == (town / "posts.csv").read_bytes()


@pytest.mark.parametrize("options", [[], ["--step", "1m", "--by", "district"], ["--reposts", "once"]])
def test_a_replayed_stream_gives_the_rows_of_the_batch(topics, town, monkeypatch, options):
    def counts(rows):
        return [{name: value for name, value in row.items() if name != "standing"} for row in rows]

    options = "--window", "5m", "--method", "cosine", *options
    with (town / "posts.csv").open() as stream:
        monkeypatch.setattr(sys, "stdin", stream)
        assert counts(topics("--follow", *options, posts="-")) == counts(topics(*options))


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_and_a_closed_pipe_give_no_traceback(town):
    arguments = [sys.executable, "-m", "boun_ti", "-q", "topics", town / "posts.csv", "--index", town / "wiki"]
    with open("/dev/full", "wb") as full:  # noqa: PTH123
        failed = subprocess.run(arguments, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert (failed.returncode, failed.stderr) == (1, "error: No space left on device.\n")
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_importing_and_help_load_nothing_heavy():
    script = "import boun_ti, boun_ti.cli.main as m, sys; m.run(['--help']); print(*sys.modules)"
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "hashtags" in output.split()
    assert not {"numba", "nltk", "matplotlib", "dask", "polars", "pandas", "numpy"} & set(output.split())


def test_shares_rank_no_titles(town, command, monkeypatch):
    asked = "topics", town / "posts.csv", "--index", town / "wiki", "--by", "district", "--shares", "Flood"
    expected = command(*asked)
    monkeypatch.delattr("boun_ti.topics.timeline.rank_sets")
    assert command(*asked) == expected
    assert "Flood" in expected[1]
