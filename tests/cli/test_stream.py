import csv
import io
import json
import random
import shutil
import signal
import subprocess
import sys
import time
from collections import Counter
from contextlib import contextmanager, suppress
from functools import partial
from types import SimpleNamespace

import pytest

from boun_ti import open_index, threads
from boun_ti.cli import printing_once
from boun_ti.topics import stream
from boun_ti.topics.flags import standing
from tests.posts.follow.streams import START, Collector

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs signals")


def wait_until(is_so, follower):
    deadline = time.monotonic() + 300
    while not is_so():
        assert follower.poll() is None and time.monotonic() < deadline
        time.sleep(0.01)


@pytest.fixture
def following(town, tmp_path):
    """Runs a follower that appends to the file `out`, and kills it when the block ends."""

    @contextmanager
    def following(source, *options, stdin=None):
        command = [sys.executable, "-m", "boun_ti", "topics", source, "--index", town / "wiki", "--follow", *options]
        with (
            (tmp_path / "out").open("ab") as out,
            subprocess.Popen(command, stdin=stdin, stdout=out, stderr=subprocess.PIPE, text=True) as follower,
        ):
            try:
                yield follower
            finally:
                follower.kill()

    return following


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
@pytest.mark.parametrize("is_piped", [False, True])
def test_a_stop_prints_the_open_windows_the_account_and_the_record(following, town, tmp_path, number, is_piped):
    options = "--window", "5m", "--shares", "Flood", "--format", "jsonl", "--record", tmp_path / "run.json"
    with following("-" if is_piped else town / "posts.csv", *options, stdin=subprocess.PIPE) as follower:
        follower.stdin.write((town / "posts.csv").read_text())
        follower.stdin.flush()
        wait_until(lambda: (tmp_path / "out").read_text().count("\n") == 3, follower)
        follower.send_signal(number)
        assert follower.wait(300) == 0
        assert "Read 32 records, used 32" in follower.stderr.read()
    record = json.loads((tmp_path / "run.json").read_text())
    assert (record["windows"], record["options"]["shares"]) == (4, ["Flood"])
    assert sum(json.loads(line)["total"] for line in (tmp_path / "out").read_text().splitlines()) == 32


def test_every_post_is_printed_once_through_real_kills(following, tmp_path):
    def printed():
        return (tmp_path / "out").read_text().split("\n")[:-1]

    def catch_up(follower):
        """Once a post is printed, the follower has read the later ones that closed its window."""
        collector.write()
        last = str(collector.written.total())
        collector.write(leap=100)
        wait_until(lambda: any(row["id"] == last for row in csv.DictReader(printed())), follower)

    (tmp_path / "posts").mkdir()
    chance = random.Random(0)
    collector = Collector(tmp_path / "posts", chance, "jsonl", has_ids=True)
    options = "--window", "1m", "--state", tmp_path / "state", "--assignments", "--top", "1", "--format", "csv"
    for _ in range(10):
        with following(collector.folder, *options) as follower:
            catch_up(follower)
            collector.refill()
            for _ in range(30):
                collector.act()
                time.sleep(chance.random() / 50)
            if chance.random() < 0.3:
                follower.terminate()
                assert follower.wait(300) == 0
        collector.act()
    collector.end_line()
    with following(collector.folder, *options, "--finish") as follower:
        assert follower.wait(300) == 0
    assert Counter(row["id"] for row in csv.DictReader(printed())) == Counter(one for one, _ in collector.written)


class Killed(BaseException):
    pass


@pytest.mark.parametrize("output", ["one file", "a pipe each"])
def test_a_kill_while_printing_changes_no_row(command, town, tmp_path, monkeypatch, output):
    """The rows hold `standing`, so this also shows that what is usual outlives a restart."""
    posts = [{"text": f"The river flood burst its banks {n}", "timestamp": START + 20 * n} for n in range(30)]
    (tmp_path / "posts.jsonl").write_text("".join(json.dumps(post) + "\n" for post in posts))
    arguments = "topics", tmp_path / "posts.jsonl", "--index", town / "wiki", "--window", "1m", "--format", "csv"
    arguments += "--follow", "--finish"
    expected, chance, outputs = command(*arguments)[1], random.Random(0), []
    assert "true" in {row["standing"] for row in csv.DictReader(io.StringIO(expected))}

    def wait_or_die(*_):
        if chance.random() < 0.5:
            raise Killed

    monkeypatch.setattr(printing_once.select, "select", wait_or_die)
    monkeypatch.setattr(
        printing_once, "_PIECE", printing_once.re.compile(rb".*\n" if "pipe" in output else rb"(?s).{1,99}")
    )
    status = None
    while status is None:
        with (tmp_path / "out").open("a") as file, monkeypatch.context() as patch, suppress(Killed):
            patch.setattr(sys, "stdout", file if output == "one file" else io.TextIOWrapper(io.BytesIO()))
            patch.setattr(sys, "stderr", sys.__stderr__)
            outputs.append(sys.stdout)
            status = command("-q", *arguments, "--state", tmp_path / "state")[0]
    assert len(outputs) > 5
    if output == "one file":
        assert (tmp_path / "out").read_text() == expected
    else:
        tables = [csv.DictReader(io.StringIO(one.buffer.getvalue().decode())) for one in outputs]
        assert [row for table in tables for row in table] == [*csv.DictReader(io.StringIO(expected))]


@pytest.mark.parametrize("change", [["--window", "2m"], ["--exclude", "flood"], ["--format", "csv"]])
def test_a_state_is_refused_under_other_options(command, town, tmp_path, change):
    arguments = "topics", town / "posts.csv", "--index", town / "wiki", "--follow", "--finish", "--window", "5m"
    assert command(*arguments, "--state", tmp_path / "state")[0] == 0
    assert command(*arguments, "--state", tmp_path / "state", "--window", "300s", "--grace", "1m")[:2] == (0, "")
    assert f"with another {change[0]}" in command(*arguments, "--state", tmp_path / "state", *change)[2]


def test_a_follower_waits_for_a_copy_over_its_index(town, tmp_path, monkeypatch):
    index = shutil.copytree(town / "wiki", tmp_path / "wiki")
    timelines = open_index(index).follow(town / "posts.csv", "5m", finish=True)
    next(timelines)
    next(index.rglob("vectors.postings.npy")).write_bytes(b"")
    finish_copy = partial(shutil.copytree, town / "wiki", index, dirs_exist_ok=True)
    monkeypatch.setattr("boun_ti.topics.stream.time", SimpleNamespace(sleep=lambda _: finish_copy()))
    assert next(timelines).to_polars()["title"][0] == "Cycle lane"
    timelines.close()


def test_a_record_cannot_go_into_the_folder_that_is_followed(command, town, tmp_path):
    options = "--index", town / "wiki", "--follow", "--window", "5m", "--record", tmp_path / "run.json"
    assert "would be read as posts" in command("topics", tmp_path, *options)[2]


def test_the_library_leaves_ctrl_c_to_its_caller(town):
    handlers = [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)]
    timelines = open_index(town / "wiki").follow(town / "posts.csv", "5m")
    assert len(next(timelines)) == 1
    assert [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)] == handlers
    timelines.close()


def test_the_library_goes_on_after_the_last_window_that_its_caller_came_back_from(town, tmp_path):
    def follow():
        return open_index(town / "wiki").follow(town / "posts.csv", "5m", state=tmp_path / "state", finish=True)

    first = follow()
    starts = [next(first).to_polars()["window_start"][0] for _ in range(2)]
    first.close()
    later = [timeline.to_polars()["window_start"][0] for timeline in follow()]
    assert (later[0], len(later)) == (starts[1], 3)


@pytest.mark.parametrize(
    "more", [[], ["--step", "20s"], ["--reposts", "once"], ["--exclude", "flood"], ["--by", "town"]]
)
def test_windows_that_wait_together_get_the_rows_that_they_get_one_at_a_time(
    town, command, tmp_path, monkeypatch, more
):
    rows = csv.DictReader((town / "posts.csv").read_text("utf-8").splitlines())
    texts, draw = [row["text"] for row in rows], random.Random(0)
    posts = (
        {"text": draw.choice(texts[: 6 + second // 100]), "time": 1_700_000_000 + second, "town": draw.choice("aAb")}
        for second in sorted(draw.choices(range(60 * 25), k=400))
    )
    (tmp_path / "posts.jsonl").write_text("\n".join(map(json.dumps, posts)))
    monkeypatch.setattr(standing, "PERIODS_REMEMBERED", 7)
    monkeypatch.setattr(threads, "FEW_POSTS", 0)
    asked = "topics", tmp_path / "posts.jsonl", "--index", town / "wiki", "--window", "1m", "--follow", "--finish"
    printed = []
    for room in 0, 90, 10_000:
        monkeypatch.setattr(stream, "POSTS_AT_ONCE", room)
        printed.append(command(*asked, *more, "--format", "jsonl", "--threads", 3)[:2])
    assert printed[0] == printed[1] == printed[2]
    assert {json.loads(line)["standing"] for line in printed[0][1].splitlines()} == {False, True}
