import gzip
import io
import os
import sys
import threading
import time
import tracemalloc
from contextlib import closing
from itertools import count, islice
from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from boun_ti.errors import InputError
from boun_ti.posts.follow import arrivals, clock, follower, open_windows
from boun_ti.posts.follow.options import Following
from boun_ti.posts.follow.state import open_state
from boun_ti.posts.formats import frames
from boun_ti.posts.options import SECOND, ReadOptions
from boun_ti.posts.windows import plan_windows
from tests.posts.follow.streams import START, followed, lines_at, posts_at, summary

MINUTE = ReadOptions(window="1m")


def follow_posts(source, options, accounts=None):
    with open_state(None) as state:
        if accounts is not None:
            accounts.append(state.account)
        yield from follower.follow_posts(source, options, state, Following())


def assert_replay_equals_batch(source, read, **options):
    batch, account = read(source, **options), []
    plan = plan_windows(batch.posts.times, None, ReadOptions(**options))
    windows = follow_posts(source, ReadOptions(**options), account)
    assert [(window.start, window.end, window.posts.rows.tolist()) for window in windows] == [
        (plan.starts[n], plan.ends[n], batch.posts.rows[plan.posts(n)].tolist()) for n in range(len(plan))
    ]
    assert account == [batch.account]


@pytest.fixture(autouse=True)
def soon_quiet(monkeypatch):
    monkeypatch.setattr(follower, "QUIET_SECONDS", 0.1)


@pytest.fixture
def pipe(monkeypatch):
    out, into = os.pipe()
    with os.fdopen(out, "rb") as reader, os.fdopen(into, "wb", 0) as writer:
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(reader))
        yield writer


@settings(max_examples=15)
@given(
    st.lists(st.tuples(st.integers(0, 70), st.integers(0, 10)), min_size=1, max_size=25),
    st.sampled_from(["1m", "20s", "25s"]),
    st.integers(2, 9),
)
def test_a_replay_within_the_grace_gives_the_batchs_windows(read, gaps_and_delays, step, batch_rows):
    gaps, delays = np.array(gaps_and_delays).T
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(frames, "BATCH_ROWS", batch_rows)
        assert_replay_equals_batch(posts_at(*(gaps.cumsum() - delays).tolist()), read, window="1m", step=step)


def test_a_real_replay_gives_the_batchs_windows(shared, read):
    assert_replay_equals_batch(shared / "posts/events/uk-election-2015.jsonl.gz", read, window="2m", language="en")


@pytest.mark.parametrize("batch_rows", [1, 100])
def test_a_post_after_the_grace_is_counted_as_late_however_reads_fall(batch_rows, monkeypatch):
    monkeypatch.setattr(frames, "BATCH_ROWS", batch_rows)
    posts = posts_at(0, 67, 68, 69, 1, 70, 71, 72, 2, 61)
    windows, account = followed(posts)
    assert windows == [(0, [0, 1]), (60, [61, 67, 68, 69, 70, 71, 72])]
    assert account.skipped == {"late": 1} and "--grace" in account.notes[0]
    assert followed(posts, grace="1m")[0][0] == (0, [0, 1, 2])


@pytest.mark.parametrize("wrong", [[900], [10**8], [10**8] * 2, [4 * 10**9] * 5, [-(10**9)]])
@pytest.mark.parametrize("place", [0, 2])
def test_a_wrong_clock_makes_no_other_post_late(wrong, place):
    right = [0, 1, 2, 3, 61, 62, 63]
    windows, _ = followed(posts_at(*right[:place], *wrong, *right[place:]))
    assert (0, [0, 1, 2, 3]) in windows and (60, [61, 62, 63]) in windows


def test_a_window_of_a_pipe_closes_while_the_pipe_is_open(pipe):
    with closing(follow_posts("-", MINUTE)) as windows:
        pipe.write(lines_at(0, 10**8, 5, 75) + b'{"text": "half a li')
        assert summary(next(windows)) == (0, [0, 5])
        pipe.write(b'ne", "timestamp": %d}\n' % (START + 76))
        pipe.close()
        assert [summary(window)[1] for window in windows] == [[75, 76], [10**8]]


def test_a_wrong_clock_before_a_silence_makes_no_post_late(pipe):
    def write():
        for seconds in ([10**8], [0, 10**8], [1, 2]):
            pipe.write(lines_at(*seconds))
            time.sleep(0.4)
        pipe.close()

    threading.Thread(target=write).start()
    assert followed("-")[0][0] == (0, [0, 1, 2])


def test_posts_that_are_not_chosen_still_close_windows(pipe):
    with closing(follow_posts("-", ReadOptions(window="1m", match="at 0"))) as windows:
        pipe.write(lines_at(0, 80, 81, 82))
        assert summary(next(windows)) == (0, [0])
        pipe.close()


def test_an_interrupted_iterable_gives_its_open_window_and_then_the_interrupt():
    def source():
        yield from posts_at(0, 1)
        raise KeyboardInterrupt

    windows = follow_posts(source(), MINUTE)
    assert summary(next(windows)) == (0, [0, 1])
    with pytest.raises(KeyboardInterrupt):
        next(windows)


@pytest.mark.parametrize("copies", [1, 4])
def test_pages_that_come_newest_first_lose_nothing(pipe, copies):
    def write():
        for newest in (600, 400, 200):
            pipe.write(lines_at(*(second for second in range(newest, newest - 200, -20) for _ in range(copies))))
            time.sleep(0.4)
        pipe.close()

    threading.Thread(target=write).start()
    windows, account = followed("-", grace="5m")
    assert (account.used, [start for start, _ in windows]) == (30 * copies, [*range(0, 601, 60)])


def test_polls_that_each_come_newest_first_lose_nothing():
    pages = [range(newest, newest - 100, -5) for newest in (100, 200, 300)]
    windows, account = followed(iter(posts_at(*(second for page in pages for second in page for _ in range(4)))))
    assert (account.used, len(windows)) == (240, 6)


@pytest.mark.parametrize(("grace", "closes"), [(None, False), ("10s", True)])
def test_a_first_poll_shows_how_long_the_next_may_take(grace, closes, monkeypatch):
    stream = clock.StreamClock(ReadOptions(window="1m", grace=grace))
    monkeypatch.setattr(clock, "_now", lambda: (START + 30) * SECOND)
    stream.advance(pl.Series(range(START - 270, START + 30, 10)) * SECOND)
    monkeypatch.setattr(clock, "_now", lambda: (START + 320) * SECOND)
    stream.hear_silence(290)
    assert (stream.time >= (START + 70) * SECOND) == closes


def test_a_live_stream_cannot_wait_to_settle_its_dates(pipe):
    pipe.write(b"date,text\n03/10/2012 10:00,a post\n")
    with pytest.raises(InputError, match="ambiguous"):
        followed("-")


def test_a_fault_in_the_stream_comes_after_the_open_window(pipe):
    windows = follow_posts("-", MINUTE)
    pipe.write(lines_at(0, 80))
    assert summary(next(windows)) == (0, [0])
    pipe.write(b'{"text": "caf\xe9"}\n')
    assert summary(next(windows)) == (60, [80])
    with pytest.raises(InputError, match="--encoding"):
        next(windows)


def test_a_stop_takes_in_what_is_on_its_way_however_slowly_and_still_ends_an_endless_stream(monkeypatch):
    now, following, taken = [0], Following(), []
    monkeypatch.setattr(arrivals, "time", SimpleNamespace(monotonic=lambda: now[0]))
    following.stop.set()
    with open_state(None) as state:
        for arrival in islice(arrivals._of_pipe(count(), state, following), 1000):
            if arrival.records is not None:
                taken.append(arrival.records)
                now[0] += 60
    assert arrivals._FRAMES_AHEAD + 3 <= len(taken) < 10


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can widen a pipe")
@pytest.mark.parametrize("is_packed", [False, True])
def test_a_pipe_is_widened_only_if_one_read_empties_it(pipe, is_packed):
    import fcntl

    before = fcntl.fcntl(pipe, fcntl.F_GETPIPE_SZ)
    pipe.write(gzip.compress(lines_at(0, 80)) if is_packed else lines_at(0, 80))
    pipe.close()
    assert followed("-")[0] == [(0, [0]), (60, [80])]
    assert fcntl.fcntl(sys.stdin, fcntl.F_GETPIPE_SZ) == (before if is_packed else 1 << 20)


def test_thin_windows_that_wait_come_a_few_at_a_time(monkeypatch):
    monkeypatch.setattr(open_windows, "WINDOWS_AT_ONCE", 4)
    seconds = range(0, 600, 60)
    with open_state(None) as state:
        runs = list(follower.follow_windows(posts_at(*seconds), MINUTE, state, Following(), 1000))
    assert max(map(len, runs)) == 4
    assert [summary(window) for run in runs for window in run] == [(second, [second]) for second in seconds]


def test_memory_stays_flat():
    source = ({"text": "word " * 200, "timestamp": START + number // 10} for number in range(30_000))
    tracemalloc.start()
    try:
        held = [tracemalloc.get_traced_memory()[0] for _ in follow_posts(source, MINUTE)]
    finally:
        tracemalloc.stop()
    # The texts come to 30 MB.
    assert len(held) == 50 and max(held) < 15e6


def test_the_wall_clock_closes_the_last_window_of_a_silent_stream(pipe, monkeypatch):
    wall = [START + 2]
    monkeypatch.setattr(clock, "_now", lambda: wall[0] * SECOND)
    with closing(follow_posts("-", MINUTE)) as windows:
        pipe.write(lines_at(1))
        threading.Timer(1, wall.__setitem__, (0, START + 500)).start()
        assert summary(next(windows)) == (0, [1])
        # The collector had only stalled, and its later windows are still open.
        pipe.write(lines_at(70, 490))
        pipe.close()
        assert [summary(window)[1] for window in windows] == [[70], [490]]


@pytest.mark.parametrize(("lag", "closes"), [(0, True), (30, False), (10**6, False)])
def test_a_silence_waits_as_long_as_posts_have_lagged(lag, closes, monkeypatch):
    stream = clock.StreamClock(MINUTE)
    for wall in (lag + 1, lag + 2):
        monkeypatch.setattr(clock, "_now", lambda wall=wall: (START + wall) * SECOND)
        stream.advance(pl.Series([(START + wall - lag) * SECOND]))
        stream.hear_silence(1)
    monkeypatch.setattr(clock, "_now", lambda: (START + (80 if lag < 100 else 2 * lag)) * SECOND)
    stream.hear_silence(1)
    assert (stream.time >= (START + 70) * SECOND) == closes


def test_a_slow_table_is_not_judged_by_its_title(pipe):
    def write():
        for line in ("My posts", "Saved today", "timestamp;text", f"{START};one"):
            pipe.write(line.encode() + b"\n")
            time.sleep(0.1)
        pipe.close()

    threading.Thread(target=write).start()
    assert followed("-")[0] == [(0, [0])]
