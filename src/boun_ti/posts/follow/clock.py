"""What time it is in a stream, by its posts."""

import time
from typing import Any

import numpy as np
import polars as pl

from boun_ti.posts.batch import NO_TIME
from boun_ti.posts.options import DAY, SECOND, ReadOptions
from boun_ti.posts.times.zones import Times

WITNESSES = 3
NEVER = 2**62
_LONE_LEAP = _CURRENT = 3_600 * SECOND


class StreamClock:
    """The latest time that several posts in a row have reached, so that one wrong clock cannot move it.

    Posts may come newest first, all of them or a page at a time. So the clock starts once they have run forward by the
    grace, and moves only where they rise, or in a silence.
    """

    def __init__(self, options: ReadOptions, saved: Any = None) -> None:
        self.time = self._first = self._latest = -NEVER  # the others are what the witnesses first and at most agreed on
        self._last, self._has_past = np.full(WITNESSES - 1, -NEVER), False
        if saved:
            self.time, self._first, self._latest, last, self._has_past = saved
            self._last = np.array(last)
        self._grace = options.grace_length
        self._reach = options.window_length + options.grace_length
        self._lag = self._backlog = 0
        self._guesses_pause = options.grace is None
        self._is_current = self._was_quiet = False

    def state(self) -> Any:
        return self.time, self._first, self._latest, self._last.tolist(), self._has_past

    def advance(self, given: pl.Series) -> Times:
        """Return the clock as each record arrives. It does not depend on how the stream is cut into reads."""
        times = given.fill_null(NO_TIME).to_numpy()
        believable = (times != NO_TIME) & (times < _now() + DAY)
        self._has_past = self._has_past or bool(believable.any())
        counted = believable if self._has_past else times != NO_TIME
        recent = np.concatenate([self._last, times[counted]])
        readings = np.full(len(times), -NEVER)
        readings[counted] = np.min([recent[back : len(recent) - WITNESSES + 1 + back] for back in range(WITNESSES)], 0)
        if self._first == -NEVER:
            self._first = int(next(iter(readings[readings > -NEVER]), -NEVER))
        self._latest = int(readings.max(initial=self._latest))
        moves = readings > self._first + self._grace
        moves[counted] &= recent[WITNESSES - 1 :] > recent[: 1 - WITNESSES]
        readings = np.maximum.accumulate(np.maximum(np.where(moves, readings, -NEVER), self.time))
        self._last, self.time = recent[1 - WITNESSES :], int(readings.max(initial=self.time))
        self._measure_lag(times[counted])
        return readings

    def hear_silence(self, seconds: float) -> None:
        """Posts that come newest first, page by page, are given the whole grace for their next page."""
        runs_backward = max(self._latest, self._last[0]) - self._last[-1] > self._grace * (self.time > -NEVER)
        if runs_backward and seconds * SECOND < self._grace:
            return
        self._trust_last_posts()
        self._keep_up_with_wall()

    def _trust_last_posts(self) -> None:
        """In a quiet stream no more witnesses come. Two posts are then believed, or one that does not leap far."""
        self.time, newest, now = max(self.time, self._latest, int(self._last.min())), int(self._last.max()), _now()
        if newest - self.time <= self._reach + _LONE_LEAP and (newest <= now or self.time > now):
            self.time = max(self.time, newest)

    def _keep_up_with_wall(self) -> None:
        """In a silence, a stream of today's posts keeps time as far behind the wall clock as its posts have come."""
        self._was_quiet = True
        if self._is_current:
            # It stops once the open windows have closed, so a collector that stalls loses no later window.
            self.time = max(self.time, min(_now() - max(self._lag, self._backlog), int(self._last.max()) + self._reach))

    def _measure_lag(self, times: Times) -> None:
        if not len(times):
            return
        now = _now()
        self._is_current = bool((abs(now - self._last[self._last > -NEVER]) < _CURRENT).all())
        if len(lags := now - times[abs(now - times) < _CURRENT]):
            # What comes before the first silence is a backlog, and only its end tells the lag.
            self._lag = max(self._lag, int(lags.max())) if self._was_quiet else max(int(lags.min()), 0)
            # Or it is one poll of a collector, whose next will reach as far back.
            may_be_a_poll = self._guesses_pause and not self._was_quiet
            self._backlog = max(self._backlog, int(lags.max())) if may_be_a_poll else 0


def _now() -> int:
    return time.time_ns() // 1_000
