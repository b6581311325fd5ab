import gzip
import io
import json
import os
import random
import shutil
import sqlite3
import threading
import zipfile
from functools import partial

import polars as pl
import pytest

from boun_ti.errors import InputError
from boun_ti.posts.follow import ledger, watching
from boun_ti.posts.follow.follower import follow_posts
from boun_ti.posts.follow.listing import Listing
from boun_ti.posts.follow.options import Following
from boun_ti.posts.follow.state import open_state
from boun_ti.posts.options import ReadOptions
from tests.posts.follow.streams import HEADER, Script, append, as_lines, followed, lines_at, posts_at, rows_at, summary


@pytest.fixture(autouse=True)
def soon_settled(monkeypatch):
    monkeypatch.setattr(watching, "SETTLED_SECONDS", 0.01)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "posts"


def seconds_of(source, *steps, **options):
    """Return the times of all the posts that were counted, having checked that nothing else was read."""
    windows, account = followed(source, *steps, **options)
    assert not account.skipped
    return [second for _, seconds in windows for second in seconds]


def zipped(*seconds):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("posts.jsonl", lines_at(*seconds))
    return packed.getvalue()


FORMS = {
    "jsonl": lines_at,
    "jsonl without a last line end": lambda *seconds: lines_at(*seconds).rstrip(),
    "csv": lambda *seconds: HEADER + rows_at(*seconds),
    "csv without a last line end": lambda *seconds: HEADER + rows_at(*seconds).rstrip(),
    "utf-16": lambda *seconds: (HEADER + rows_at(*seconds)).decode().encode("utf-16"),
    "array": lambda *seconds: json.dumps(posts_at(*seconds)).encode(),
    "indented": lambda *seconds: json.dumps(posts_at(*seconds), indent=1).encode(),
    "zip": zipped,
    "gzip": lambda *seconds: gzip.compress(lines_at(*seconds)),
}


@pytest.fixture(params=FORMS)
def content(request):
    return FORMS[request.param]


def test_each_file_that_comes_into_an_empty_folder_is_read(tmp_path, content):
    steps = [
        partial((tmp_path / f"{9 - n}.dat").write_bytes, content(*range(50 * n, 50 * n + 50, 10))) for n in range(6)
    ]
    assert seconds_of(tmp_path, *steps) == [*range(0, 300, 10)]


def test_a_file_that_is_emptied_and_refilled_at_once_loses_nothing(tmp_path, path, content):
    fills = [(10, 11, 12), (20, 21, 22), (30, 31, 32, 33, 34), (40,)]
    assert seconds_of(tmp_path, *(partial(path.write_bytes, content(*fill)) for fill in fills)) == [*sum(fills, ())]


@pytest.mark.parametrize("in_place", [True, False])
def test_a_longer_copy_adds_only_its_new_posts(tmp_path, path, content, in_place):
    def replace(count):
        draft = path if in_place else tmp_path / ".draft"
        draft.write_bytes(content(*range(0, 40 * count, 40)))
        draft.replace(path)

    assert seconds_of(tmp_path, *(partial(replace, count) for count in (1, 5, 3, 6, 7))) == [*range(0, 280, 40)]


@pytest.mark.parametrize(
    "fills", [[(0, 70, 80, 90), (70, 80, 90, 95), (90, 95, 99)], [(80, 70), (99, 95, 90, 80, 70, 0)]]
)
def test_a_file_that_keeps_its_posts_in_other_places_counts_them_once(path, fills):
    path.touch()
    steps = (partial(path.write_bytes, lines_at(*fill)) for fill in fills)
    assert seconds_of(path, *steps) == [0, 70, 80, 90, 95, 99]


def test_like_posts_are_all_counted_in_one_file_in_two_and_across_a_rotation(tmp_path, path):
    (tmp_path / "other").write_bytes(lines_at(1, 5))
    path.write_bytes(lines_at(0, 5, 5))
    assert seconds_of(tmp_path, partial(path.write_bytes, lines_at(5, 6))) == [0, 1, 5, 5, 5, 5, 6]


def test_notices_that_open_each_file_are_all_counted(tmp_path):
    for second in range(3):
        (tmp_path / f"{second}.jsonl").write_bytes(b'{"delete": {"status": {"id": 1}}}\n' + lines_at(second))
    assert followed(tmp_path)[1].skipped == {"delete notice": 3}


def test_a_named_file_is_followed_into_its_rotated_copies_but_not_into_older_ones(tmp_path, path):
    def rotate():
        append(path, lines_at(1))
        (tmp_path / "posts.1").rename(tmp_path / "posts.2")
        shutil.copyfile(path, tmp_path / "posts.1")
        path.write_bytes(lines_at(2))

    (tmp_path / "posts.1").write_bytes(lines_at(50))
    os.utime(tmp_path / "posts.1", (0, 0))
    path.write_bytes(lines_at(0))
    assert seconds_of(path, rotate, partial((tmp_path / "others").write_bytes, lines_at(51))) == [0, 1, 2]


def test_rotations_in_the_midst_of_each_look_make_no_post_late(tmp_path, path, monkeypatch):
    def list_and_then_rotate(listing):
        files = list_files(listing)
        if (turn := next(turns, None)) is not None:
            append(path, lines_at(400 * turn + 100))
            shutil.copyfile(path, tmp_path / f"posts.{turn}")
            path.write_bytes(lines_at(*range(400 * turn + 300, 400 * turn + 304)))
        return files

    list_files, turns = Listing.files, iter(range(12))
    monkeypatch.setattr(Listing, "files", list_and_then_rotate)
    path.write_bytes(lines_at(0))
    assert len(seconds_of(path)) == 1 + 12 * 5


def test_a_file_is_read_on_after_it_is_moved_away(tmp_path, path):
    path.write_bytes(lines_at(0))
    steps = [partial(path.rename, tmp_path / "away"), partial(path.write_bytes, lines_at(2))]
    assert seconds_of(path, *steps, partial(append, tmp_path / "away", lines_at(1))) == [0, 1, 2]


def test_a_row_that_was_taken_for_whole_is_not_counted_again_when_it_grows(tmp_path, path):
    path.write_bytes(HEADER + rows_at(0, 10)[:-2])
    os.utime(path, (0, 0))
    steps = partial((tmp_path / "other").write_bytes, lines_at(20)), partial(append, path, b"0\n" + rows_at(30))
    assert seconds_of(tmp_path, *steps) == [0, 10, 20, 30]


@pytest.mark.parametrize(
    ("header", "row", "expected"),
    [
        (b"timestamp,text\n", b"1351200010,The river| rose\n", [(10, "The river rose")]),
        (b"text,date\n", b"The river rose,2012-10-25 21:20:1|0\n", [(10, "The river rose")]),
        (b"timestamp,text,visibility\n", b"1351200010,Our secret,dir|ect\n", []),
    ],
)
def test_a_half_written_row_gives_way_to_the_whole(tmp_path, path, header, row, expected):
    start, rest = row.split(b"|")
    path.write_bytes(header + (b"at 0,2012-10-25 21:20:00\n" if b"date" in header else rows_at(0)) + start)
    os.utime(path, (0, 0))
    steps = partial((tmp_path / "other").write_bytes, lines_at(20)), partial(append, path, rest)
    with open_state(None) as state:
        (window,) = follow_posts(tmp_path, ReadOptions(window="1m"), state, Following(stop=Script(steps)))
    posts = [*zip(summary(window)[1], window.posts.texts.tolist(), strict=True)]
    assert (posts, state.account.read) == ([(0, "at 0"), *expected, (20, "at 20")], 3)


@pytest.mark.parametrize("at_once", [True, False])
def test_files_that_start_alike_and_go_on_differently_are_no_copies(tmp_path, at_once):
    north, south, state = tmp_path / "north", tmp_path / "south", tmp_path / ".state"
    north.write_bytes(lines_at(0, 0) + lines_at(1) * at_once)
    south.write_bytes(lines_at(0, 0) + lines_at(2) * at_once)
    steps = [] if at_once else [partial(append, north, lines_at(1)), partial(append, south, lines_at(2))]
    assert seconds_of(tmp_path, *steps, state=state) == []
    append(north, lines_at(3))
    append(south, lines_at(4))
    assert seconds_of(tmp_path, state=state, finish=True) == [0, 0, 0, 0, 1, 2, 3, 4]


@pytest.mark.parametrize("order", ["newest first", "shuffled"])
def test_a_backlog_may_be_in_any_order(tmp_path, small_blocks, order):
    seconds = [*range(900, 0, -9)]
    if order == "shuffled":
        random.Random(0).shuffle(seconds)
    (tmp_path / "a.jsonl").write_bytes(lines_at(*seconds[::2]))
    (tmp_path / "b.csv").write_bytes(HEADER + rows_at(*seconds[1::2]))
    assert seconds_of(tmp_path) == sorted(seconds)


def test_a_post_for_a_window_that_was_printed_is_late(path):
    path.write_bytes(lines_at(0, 80, 81, 82))
    windows, account = followed(path, partial(append, path, lines_at(1, 61)))
    assert (windows, account.skipped) == ([(0, [0]), (60, [61, 80, 81, 82])], {"late": 1})


def test_a_packed_file_is_read_while_it_is_written_and_reported_if_it_stays_cut_off(tmp_path, path, caplog):
    with gzip.open(path, "wb") as packed:
        packed.write(lines_at(0, 1))
        packed.flush()
        assert seconds_of(tmp_path) == [0, 1]
        assert "is cut off" in caplog.text
        caplog.clear()
        assert seconds_of(tmp_path, partial(packed.write, lines_at(2)), packed.close) == [0, 1, 2]
        assert not caplog.text


def test_a_whole_file_ends_the_stream_and_its_fault_is_an_error(path):
    pl.DataFrame(posts_at(0, 70)).write_parquet(path)
    assert seconds_of(path, pytest.fail) == [0, 70]
    path.write_bytes(gzip.compress(lines_at(0, 70))[:-9])
    with pytest.raises(InputError, match="cut off"):
        followed(path)


def test_a_missing_file_and_one_with_no_times_are_errors(path):
    with pytest.raises(InputError, match="does not exist"):
        followed(path)
    path.write_bytes(as_lines([{"text": "no time"}]))
    with pytest.raises(InputError, match="time"):
        followed(path)


def test_many_files_leave_few_open(tmp_path):
    def count_threads():
        assert threading.active_count() < before + watching.MOST_OPEN_FILES + 5

    before = threading.active_count()
    for second in range(60):
        (tmp_path / f"{second}.jsonl").write_bytes(lines_at(second))
    steps = [partial(append, tmp_path / f"{second}.jsonl", lines_at(second)) for second in (0, 59)]
    assert seconds_of(tmp_path, *steps, count_threads) == [0, *range(60), 59]


def test_a_file_longer_than_the_ledger_remembers_is_still_known(tmp_path, path, small_blocks, monkeypatch):
    monkeypatch.setattr(ledger, "RECORDS_REMEMBERED", 20)
    state, seconds = tmp_path / "state", range(0, 3000, 5)
    path.write_bytes(lines_at(*seconds))
    first = seconds_of(path, state=state)
    with sqlite3.connect(state) as database:
        assert database.execute("SELECT sum(end - start) FROM runs").fetchone()[0] < 50
    database.close()
    append(path, lines_at(3000))
    assert first + seconds_of(path, state=state, finish=True) == [*seconds, 3000]
