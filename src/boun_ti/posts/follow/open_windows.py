"""The posts of windows that have not closed. They wait in the state, so a backlog of any size may come in any order."""

from dataclasses import dataclass
from itertools import chain, repeat

import numpy as np
import polars as pl

from boun_ti.posts.account import LATE, Account
from boun_ti.posts.batch import PostBatch
from boun_ti.posts.follow.clock import NEVER
from boun_ti.posts.follow.state import StreamState
from boun_ti.posts.options import ReadOptions
from boun_ti.posts.selection import count_as_used, keep, to_batch
from boun_ti.posts.times.zones import Times
from boun_ti.posts.windows import plan_windows
from boun_ti.text.strings import Strings

# Each window costs time and memory however few its posts are, and a stop waits for all that were taken.
WINDOWS_AT_ONCE = 300


@dataclass(frozen=True, eq=False)
class ClosedWindow:
    """Times are UTC microseconds. The posts of all groups are together, in order of time."""

    start: int
    end: int
    posts: PostBatch


class OpenWindows:
    """A window that has closed takes no more posts, and waits to be taken."""

    def __init__(self, options: ReadOptions, state: StreamState) -> None:
        self._options, self._state, self._database = options, state, state.database
        self._limit, self._last_start = state.get("windows", (-NEVER, -NEVER))
        # The posts added last, in order, until they are stored. Those whose windows close first never are.
        self._fresh = self._none = PostBatch.concatenate([])

    def add(self, posts: pl.DataFrame) -> None:
        """A post is late if the first window that would hold it had closed by the post's own `limit`."""
        account = self._state.account
        times, limits = posts["time"].to_numpy(), np.maximum(posts["limit"].to_numpy(), self._limit)
        late = times < limits
        if late.any():
            late[late] = self._first_ends(times[late]) <= limits[late]
        if late.any():
            posts = keep(posts, pl.Series(~late), LATE, account)
            account.note("Late posts came after their window had closed. A longer --grace waits for them.")
        count_as_used(posts, account)
        batch = to_batch(posts, self._options)
        self._fresh = batch.take(batch.times.argsort(kind="stable"))

    def store(self) -> None:
        """Put the posts added last in the state. It is due before the next `add`, and before a lasting commit."""
        batch, self._fresh = self._fresh, self._none
        groups = repeat(None) if batch.groups is None else batch.groups.tolist()
        rows = zip(batch.times.tolist(), batch.rows.tolist(), batch.ids.tolist(), batch.texts.tolist(), groups)  # noqa: B905
        self._database.executemany("INSERT INTO posts VALUES (?, ?, ?, ?, ?)", rows)

    def close_until(self, limit: int) -> None:
        self._limit = max(self._limit, limit)
        self._state.put("windows", (self._limit, self._last_start))

    def take_closed(self, also_open: bool, room: int) -> list[ClosedWindow]:
        """Return the earliest window if it has closed, and those after it that have, as far as they hold `room` posts.

        They leave the state for good with the next commit.
        """
        most = room * self._options.step_length // self._options.window_length + 1
        found = self._database.execute("SELECT time FROM posts ORDER BY time LIMIT ?", (most,))
        times = np.sort(np.append(np.fromiter(chain.from_iterable(found), np.int64), self._fresh.times[:most]))[:most]
        if not len(times):
            return []
        starts, ends = self._windows_to_come(times)
        # A window that ends after the last time that was read may hold any number of posts.
        count = max(int(ends.searchsorted(times[-1], "right")), 1) if len(times) == most else len(ends)
        count = min(count, WINDOWS_AT_ONCE)
        if not (count := count if also_open else min(count, int(ends.searchsorted(self._limit, "right")))):
            return []
        spans = list(zip(starts[:count].tolist(), ends[:count].tolist(), strict=True))
        (first_start, _), (self._last_start, last_end) = spans[0], spans[-1]
        posts = self._posts_between(first_start, last_end)
        self.close_until(last_end)
        next_start = self._windows_to_come(np.array([last_end - 1, last_end]))[0][0]
        self._database.execute("DELETE FROM posts WHERE time < ?", (int(next_start),))
        self._fresh = self._fresh.slice(self._fresh.times.searchsorted(next_start), len(self._fresh))
        return [ClosedWindow(*span, posts.slice(*posts.times.searchsorted(span))) for span in spans]

    def _windows_to_come(self, times: Times) -> tuple[Times, Times]:
        """Return the starts and ends of the windows that hold any of the times and have not been taken."""
        windows = plan_windows(times, None, self._options)
        first = windows.starts.searchsorted(self._last_start, "right")
        return windows.starts[first:], windows.ends[first:]

    def _posts_between(self, start: int, end: int) -> PostBatch:
        fresh = self._fresh.slice(*self._fresh.times.searchsorted([start, end]))
        if not (
            found := self._database.execute("SELECT * FROM posts WHERE time >= ? AND time < ?", (start, end)).fetchall()
        ):
            return fresh
        times, rows, ids, texts, groups = zip(*found, strict=True)
        grouped = None if self._options.by is None else Strings.of(groups)
        stored = PostBatch(Strings.of(texts), np.array(times), np.array(rows), Strings.of(ids), grouped)
        posts = PostBatch.concatenate([stored, fresh])
        return posts.take(np.lexsort((posts.rows, posts.times)))

    def _first_ends(self, times: Times) -> Times:
        ends = plan_windows(times, None, self._options).ends
        return ends[np.searchsorted(ends, times, "right")]


def withdraw(state: StreamState, time: int, text: str) -> None:
    """Take a post out of its open window, as if it had never been read. Its row's number is not used again."""
    last = "SELECT max(rowid) FROM posts WHERE time = ? AND text = ?"
    if state.database.execute(f"DELETE FROM posts WHERE rowid = ({last})", (time, text)).rowcount:
        state.account.add(Account(read=-1, used=-1))
        state.put("withdrawn", state.get("withdrawn", 0) + 1)


def waiting_posts(state: StreamState) -> int:
    return state.database.execute("SELECT count(*) FROM posts").fetchone()[0]
