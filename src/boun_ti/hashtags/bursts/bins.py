"""The bins of time that hashtags are counted in."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from boun_ti.columns.ragged import offsets_of
from boun_ti.hashtags.bursts.peaks import LONGEST_LULL
from boun_ti.posts.batch import NO_TIME
from boun_ti.posts.options import DAY, MICROSECOND, SECOND, ReadOptions
from boun_ti.posts.times.zones import Times
from boun_ti.posts.windows import plan_windows

LENGTHS = tuple(minutes * 60 * SECOND for minutes in (1, 2, 5, 10, 30, 60, 180, 360, 1440))
FEWEST_BINS = 30
MOST_STRAYS = 10
EPOCH_YEAR = 365 * DAY  # Beside later dates, one up to 1970 is how a tool wrote that it had none.
BUSY = 10  # posts in a bin. Chance does not put an empty bin between two such.
SHORT_GAP = 0.25  # of the archive, at most
LONG_RUN = 14  # bins, which are enough to show what is usual


@dataclass(frozen=True, eq=False)
class Bins:
    """Bins are numbered along the clock, empty ones included, but only those that hold posts are stored.

    `first` and `last` number the bins where the archive begins and ends, stray dates aside.
    """

    length: int
    numbers: NDArray[np.int64]
    totals: NDArray[np.int64]  # posts
    starts: Times
    ends: Times
    of_post: NDArray[np.int64]  # -1 for a post with no time
    first: int
    last: int

    def edges(self, numbers: NDArray[np.int64]) -> Times:
        """Return where these bins start. An empty bin is measured from the end of the last one with posts."""
        known = np.maximum(self.numbers.searchsorted(numbers, "right") - 1, 0)
        beyond = numbers - self.numbers[known]
        return np.where(
            beyond > 0, self.ends[known] + (beyond - 1) * self.length, self.starts[known] + beyond * self.length
        )

    @cached_property
    def gaps(self) -> NDArray[np.int64]:
        """The empty bins after each stored one that are a gap in collection, and not a real silence.

        A gap lies between busy bins. A short one lasts up to a day, or no longer than the unbroken runs on both sides.
        A longer one counts only between long runs, and keeps enough bins to part the bursts on its two sides.
        """
        empty = np.diff(self.numbers) - 1
        run = np.append(0, np.cumsum(empty > 0))
        runs = np.bincount(run)[run]
        beside = np.minimum(runs[:-1], runs[1:])
        longest = np.minimum(np.maximum(beside, DAY // self.length), SHORT_GAP * (self.last + 1 - self.first))
        gaps = np.where(empty <= longest, empty, np.maximum(empty - LONGEST_LULL - 1, 0) * (beside >= LONG_RUN))
        return np.append(gaps * (np.minimum(self.totals[:-1], self.totals[1:]) >= BUSY), 0)

    @cached_property
    def _skipped(self) -> NDArray[np.int64]:
        return offsets_of(self.gaps)

    def without_gaps(self, numbers: NDArray[np.int64]) -> NDArray[np.int64]:
        """Renumber some stored bins as if the gaps took no time."""
        return numbers - self._skipped[self.numbers.searchsorted(numbers)]

    def in_gap(self, times: Times) -> NDArray[np.bool_]:
        latest = np.searchsorted(self.starts, times, "right") - 1
        return (self.gaps[latest] > 0) & (times >= self.ends[latest])


def plan_bins(times: Times, options: ReadOptions, daily: bool = False) -> Bins | None:
    """Return bins of `options.window`, or else the longest that cut the archive into 30. None without times."""
    if times.max(initial=NO_TIME) >= EPOCH_YEAR:
        times = np.where(times < EPOCH_YEAR, NO_TIME, times)
    moments = np.sort(times[times != NO_TIME])
    if not len(moments):
        return None
    moments = moments[np.append(True, moments[1:] != moments[:-1])]
    begins, ends = _extent(moments)
    # In bins finer than the clock, as hours are for bare dates, each of its ticks would be a peak.
    tick = int(np.diff(moments).min(initial=DAY))
    longest = max((ends - begins) // FEWEST_BINS, tick + tick // 10, LENGTHS[0])
    fitting = max(length for length in LENGTHS if length <= longest)
    length = options.window_length or (DAY if daily else fitting)
    windows = plan_windows(times, None, replace(options, window=length * MICROSECOND))
    # Rounding absorbs the days that a change of the clocks makes longer or shorter.
    steps = np.maximum(np.rint(np.diff(windows.starts) / length), 1).astype(np.int64)
    numbers = np.append(0, np.cumsum(steps))
    of_post = np.full(len(times), -1)
    totals = windows.last - windows.first
    of_post[windows.order] = np.repeat(numbers, totals)
    first, last = numbers[np.searchsorted(windows.starts, [begins, ends], "right") - 1]
    return Bins(length, numbers, totals, windows.starts, windows.ends, of_post, int(first), int(last))


def _extent(moments: Times) -> tuple[int, int]:
    """Return the first and last of some distinct times, but for a few that a wrong clock put far from the rest."""
    strays = min(MOST_STRAYS, len(moments) // 10)
    low, high = int(moments[strays]), int(moments[-1 - strays])
    near = moments[(moments >= low - 10 * (high - low)) & (moments <= high + 10 * (high - low))]
    return int(near[0]), int(near[-1])
