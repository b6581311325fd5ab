import random
import sqlite3
from collections import Counter
from contextlib import closing, suppress

import pytest

from boun_ti.errors import InputError, StoreError
from boun_ti.posts.follow import watching
from boun_ti.posts.follow.follower import follow_posts
from boun_ti.posts.follow.options import Following
from boun_ti.posts.follow.state import StreamState, open_state
from boun_ti.posts.options import SECOND, ReadOptions
from tests.posts.follow.streams import Collector, Script, append, followed, lines_at, posts_at

ROUNDS = 300


class Killed(BaseException):
    pass


@pytest.mark.parametrize(
    ("seed", "form", "has_ids", "is_named"),
    [(0, "jsonl", True, False), (1, "csv", False, False), (2, "jsonl", False, True), (3, "csv", True, True)],
)
def test_every_post_is_counted_once_through_kills_rotations_and_truncations(
    tmp_path, monkeypatch, seed, form, has_ids, is_named
):
    """A kill falls just before or after any commit. The collector acts between polls, and while none runs."""
    chance, commit, rounds = random.Random(seed), StreamState.commit, iter(range(ROUNDS))
    collector = Collector(tmp_path, chance, form, has_ids)
    kills, starts, counted, uncommitted = 0, [], Counter(), []

    def commit_or_die(state):
        fate = chance.random()
        if fate < 0.04:
            raise Killed
        commit(state)
        for window in uncommitted:
            starts.append(window.start)
            counted.update(zip(window.posts.ids.tolist(), (window.posts.times // SECOND).tolist(), strict=True))
        uncommitted.clear()
        if fate < 0.08:
            raise Killed

    def act_once_caught_up():
        collector.refill() if chance.random() < 0.2 and not collector.unwritten else collector.act()

    monkeypatch.setattr(watching, "SETTLED_SECONDS", 0.001)
    monkeypatch.setattr(watching, "MOST_OPEN_FILES", 4)
    followed(collector.path if is_named else tmp_path, state=tmp_path / "state")
    monkeypatch.setattr(StreamState, "commit", commit_or_die)
    for finish in False, True:
        while True:
            following = Following(finish=finish, stop=Script(act_once_caught_up for _ in rounds))
            uncommitted.clear()
            with suppress(Killed), open_state(tmp_path / "state") as state:
                source = collector.path if is_named else tmp_path
                with closing(follow_posts(source, ReadOptions(window="1m"), state, following)) as windows:
                    for window in windows:
                        uncommitted.append(window)
                break
            kills += 1
            for _ in range(0 if finish else chance.randrange(3)):
                collector.act()
        collector.end_line()
    assert kills > 10 and collector.rotations > 50
    assert counted == collector.written
    assert starts == sorted(set(starts))
    assert state.account.used == collector.written.total()


def test_a_stop_leaves_open_windows_in_the_state_until_the_finish(tmp_path):
    path, state = tmp_path / "posts.jsonl", tmp_path / "state"
    path.write_bytes(lines_at(0, 80, 81, 82) + lines_at(83)[:9])
    assert followed(path, state=state, step="30s")[0] == [(-30, [0]), (0, [0])]
    append(path, lines_at(83)[9:])
    windows, account = followed(path, state=state, step="30s", finish=True)
    assert windows == [(30, [80, 81, 82, 83]), (60, [80, 81, 82, 83])]
    assert (account.read, account.used) == (5, 5)
    assert followed(path, state=state, step="30s", finish=True)[0] == []


@pytest.mark.parametrize("again", [(0, 80, 81, 82), (81, 82), ()])
def test_a_collector_may_send_its_last_posts_again(tmp_path, again):
    assert followed(iter(posts_at(0, 80, 81, 82)), state=tmp_path / "state")[0] == [(0, [0])]
    windows, account = followed(iter(posts_at(*again, 83)), state=tmp_path / "state", finish=True)
    assert (windows, account.read) == ([(60, [80, 81, 82, 83])], 5)


def test_a_mistyped_name_does_not_finish_a_stream(tmp_path):
    (tmp_path / "posts").write_bytes(lines_at(0))
    followed(tmp_path / "posts", state=tmp_path / "state")
    with pytest.raises(InputError, match="does not exist"):
        followed(tmp_path / "psots", state=tmp_path / "state", finish=True)
    (tmp_path / "posts").rename(tmp_path / "posts.1")
    assert followed(tmp_path / "posts", state=tmp_path / "state", finish=True)[0] == [(0, [0])]


def test_a_state_serves_one_follower_and_no_other_file_is_taken_for_one(tmp_path):
    with open_state(tmp_path / "state") as state, pytest.raises(StoreError, match="in use by another follower"):
        state.commit()
        followed([], state=tmp_path / "state")
    with closing(sqlite3.connect(tmp_path / "state")) as database:
        database.execute("PRAGMA user_version = 99")
    (tmp_path / "posts").write_bytes(lines_at(*range(9)))
    for name, cause in ("state", "Upgrade"), ("posts", "not a database"):
        before = (tmp_path / name).read_bytes()
        with pytest.raises(StoreError, match=cause):
            followed([], state=tmp_path / name)
        assert (tmp_path / name).read_bytes() == before
