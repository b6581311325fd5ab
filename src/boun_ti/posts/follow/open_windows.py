"""The posts of windows that have not closed. They wait in the state, so a backlog of any size may come in any order."""

from dataclasses import dataclass
from itertools import repeat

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
        groups = repeat(None) if batch.groups is None else batch.groups.tolist()
        rows = zip(batch.times.tolist(), batch.rows.tolist(), batch.ids.tolist(), batch.texts.tolist(), groups)  # noqa: B905
        self._database.executemany("INSERT INTO posts VALUES (?, ?, ?, ?, ?)", rows)

    def close_until(self, limit: int) -> None:
        self._limit = max(self._limit, limit)
        self._state.put("windows", (self._limit, self._last_start))

    def take_next(self, also_open: bool) -> ClosedWindow | None:
        """Return the earliest window, if it has closed. It leaves the state for good with the next commit."""
        if (earliest := self._database.execute("SELECT min(time) FROM posts").fetchone()[0]) is None:
            return None
        start, end = self._next_window(earliest)
        if end > self._limit and not also_open:
            return None
        posts, self._last_start = self._posts_between(start, end), start
        self.close_until(end)
        self._database.execute("DELETE FROM posts WHERE time < ?", (self._next_window(end - 1, end)[0],))
        return ClosedWindow(start, end, posts)

    def _next_window(self, *times: int) -> tuple[int, int]:
        """Return the first window that holds one of the times and has not been taken."""
        windows = plan_windows(np.array(times), None, self._options)
        first = np.searchsorted(windows.starts, self._last_start, "right")
        return int(windows.starts[first]), int(windows.ends[first])

    def _posts_between(self, start: int, end: int) -> PostBatch:
        found = self._database.execute("SELECT * FROM posts WHERE time >= ? AND time < ? ORDER BY 1, 2", (start, end))
        times, rows, ids, texts, groups = zip(*found, strict=True)
        grouped = None if self._options.by is None else Strings.of(groups)
        return PostBatch(Strings.of(texts), np.array(times), np.array(rows), Strings.of(ids), grouped)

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
