"""Windows that are aligned to the clock. Only those that hold posts exist."""

from dataclasses import dataclass
from datetime import datetime, timedelta

import numpy as np
from numpy.typing import NDArray

from boun_ti.columns.ragged import offsets_of, run_starts
from boun_ti.errors import InputError
from boun_ti.posts.batch import NO_TIME
from boun_ti.posts.options import DAY, EPOCH, MONTH, ReadOptions
from boun_ti.posts.times.zones import Times, to_local, to_utc

MAX_WINDOWS = 1_000_000
_FIRST_MONDAY = 4 * DAY


@dataclass(frozen=True, eq=False)
class Windows:
    """Window i holds the posts `order[first[i]:last[i]]`, from `starts[i]` up to but not including `ends[i]`."""

    order: NDArray[np.int64]
    starts: Times
    ends: Times
    groups: NDArray[np.int32]
    first: NDArray[np.int64]
    last: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.starts)

    def posts(self, window: int) -> NDArray[np.int64]:
        return self.order[self.first[window] : self.last[window]]


def plan_windows(times: Times, groups: NDArray[np.int32] | None, options: ReadOptions) -> Windows:
    """Return the windows by start, then group. Without `options.window`, each group is one window."""
    order = np.argsort(times, kind="stable")
    if options.window is not None:
        order = order[times[order] != NO_TIME]
    if groups is not None:
        order = order[np.argsort(groups[order], kind="stable")]
    ordered_groups = np.zeros(len(order), np.int32) if groups is None else groups[order]
    if options.window is None or not len(order):
        first = np.flatnonzero(run_starts(ordered_groups))
        _check_count(len(first))
        timeless = np.full(len(first), NO_TIME)
        return Windows(order, timeless, timeless, ordered_groups[first], first, np.append(first, len(order))[1:])

    # Posts of one group and instant share their windows, so the work is done once for each such run.
    ordered_times = times[order]
    runs = np.flatnonzero(run_starts(ordered_times, ordered_groups))
    run_times, run_groups = ordered_times[runs], ordered_groups[runs].astype(np.int64)
    edges = _edges(run_times, options)
    steps, remainder = divmod(options.window_length, options.step_length)
    ends = np.maximum.accumulate(edges[steps:] + remainder)

    # Numbering the windows by group, then start, makes each run's windows a range, and the ranges ascend.
    base = run_groups * len(edges)
    lowest = base + np.searchsorted(ends, run_times, "right")
    highest = base + np.searchsorted(edges, run_times, "right") - 1
    numbers = _union_of_ranges(lowest, highest, MAX_WINDOWS)
    bounds = np.append(runs, len(order))
    first, last = bounds[np.searchsorted(highest, numbers)], bounds[np.searchsorted(lowest, numbers, "right")]
    window_groups, places = np.divmod(numbers, len(edges))
    by_start = np.argsort(places, kind="stable")
    places = places[by_start]
    return Windows(
        order, edges[places], ends[places], window_groups[by_start].astype(np.int32), first[by_start], last[by_start]
    )


def to_datetime(microseconds: int, options: ReadOptions) -> datetime | None:
    if microseconds == NO_TIME:
        return None
    return (EPOCH + timedelta(microseconds=int(microseconds))).astimezone(options.zone)


def _edges(times: Times, options: ReadOptions) -> Times:
    """Return the instants at which the clock reads a whole number of steps, within a window's reach of any time."""
    window, step, zone = options.window_length, options.step_length, options.zone
    # A window away, the clocks may have changed, and then the readings there are not next to those here.
    cells = [_steps_at(to_local(times + shift, zone), step) for shift in (-window, 0, window)]
    occupied = _distinct(np.concatenate([shifted[run_starts(shifted)] for shifted in cells]))
    reach = window // step + 2
    # Each window needs fewer than 10 edges around it, so this refuses nothing that the exact count would allow.
    readings = _reading_at(_union_of_ranges(occupied - reach, occupied + reach, 10 * MAX_WINDOWS), step)
    edges = [to_utc(readings, zone)]
    if step < DAY:
        edges.append(to_utc(readings, zone, "latest"))
    return _distinct(np.concatenate(edges))


def _steps_at(readings: Times, step: int) -> NDArray[np.int64]:
    if step % MONTH == 0:
        return readings.astype("M8[us]").astype("M8[M]").astype(np.int64) // (step // MONTH)
    return (readings - _FIRST_MONDAY * (step % (7 * DAY) == 0)) // step


def _reading_at(steps: NDArray[np.int64], step: int) -> Times:
    if step % MONTH == 0:
        return (steps * (step // MONTH)).astype("M8[M]").astype("M8[us]").astype(np.int64)
    return steps * step + _FIRST_MONDAY * (step % (7 * DAY) == 0)


def _union_of_ranges(lowest: Times, highest: Times, limit: int) -> NDArray[np.int64]:
    """Return, in order, the numbers in any of some inclusive ranges whose two ends never fall."""
    starts = np.maximum(lowest, np.append(lowest[0], highest[:-1] + 1))
    lengths = highest + 1 - starts
    offsets = offsets_of(lengths)
    _check_count(int(offsets[-1]), limit)
    return np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])


def _check_count(count: int, limit: int = MAX_WINDOWS) -> None:
    if count > limit:
        raise InputError(
            f"These posts make more than {MAX_WINDOWS:,} windows. "
            "Choose a longer --window or --step, fewer --by groups, or a period with --since and --until."
        )


def _distinct(values: Times) -> Times:
    values = np.sort(values)
    return values[run_starts(values)]
