"""Where windows lie along a plot, and how that axis is labelled. Plots and the page share it."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, tzinfo
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from boun_ti.posts.options import DAY, MONTH, SECOND

# Empty stretches are drawn to scale until they would pass both of these.
EMPTY_SLOTS = 120
EMPTY_SLOTS_A_WINDOW = 4

_TICK_COUNTS = (3, 4, 6, 8, 11)
_UNITS = {
    **{f"{count}s": count * SECOND for count in (1, 5, 15, 30)},
    **{f"{count}m": count * 60 * SECOND for count in (1, 2, 5, 10, 15, 30)},
    **{f"{count}h": count * 3_600 * SECOND for count in (1, 2, 3, 6, 12)},
    "1d": DAY,
    "2d": 2 * DAY,
    "1w": 7 * DAY,
    "2w": 14 * DAY,
    **{f"{count}mo": count * 31 * DAY for count in (1, 2, 3, 6)},
    **{f"{count}y": count * 366 * DAY for count in (1, 2, 5, 10, 100)},
}


@dataclass(frozen=True, eq=False)
class TimeAxis:
    """Slot i covers [i, i + 1) and one step of time, but for those that stand for a long gap: their time is null."""

    times: pl.Series
    step: int

    @classmethod
    def of(cls, starts: pl.Series, step: int) -> "TimeAxis":
        """Lay out windows that start at these times, `step` microseconds apart where none is missing."""
        known = starts.unique().sort().dt.epoch("us").to_numpy()
        missing = np.maximum(np.rint(np.diff(known) / step).astype(np.int64) - 1, 0)
        ascending = np.sort(missing)
        too_long = ascending[np.cumsum(ascending) > max(EMPTY_SLOTS_A_WINDOW * len(known), EMPTY_SLOTS)]
        is_cut = missing >= max(too_long[0], 2) if len(too_long) else np.zeros(len(missing), np.bool_)
        cut_width = max(1, (len(known) + missing[~is_cut].sum()) // max(60, 8 * is_cut.sum()))
        lengths = np.append(np.where(is_cut, cut_width, missing) + 1, 1)
        owners = np.repeat(np.arange(len(known)), lengths)
        within = np.arange(len(owners)) - (np.cumsum(lengths) - lengths)[owners]
        times = pl.Series(known[owners] + within * step).cast(starts.dtype)
        if step % MONTH == 0:
            months = pl.Series(within * (step // MONTH)).cast(pl.String) + "mo"
            times = pl.Series(known[owners]).cast(starts.dtype).dt.offset_by(months)
        return cls(times.set(pl.Series(np.append(is_cut, False)[owners] & (within > 0)), None), step)

    def __len__(self) -> int:
        return len(self.times)

    def slots(self, starts: pl.Series) -> NDArray[np.int64]:
        return np.searchsorted(self.times.dt.epoch("us").forward_fill().to_numpy(), starts.dt.epoch("us").to_numpy())

    def place(self, time: datetime) -> float:
        """Return where an instant lies, which may be within a slot."""
        slots, known = self.times.is_not_null().arg_true(), self.times.drop_nulls().dt.epoch("us")
        edges = [*known, known[-1] + self.step]
        return float(np.interp(time.timestamp() * SECOND, edges, [*slots, len(self)]))

    @property
    def cuts(self) -> list[float]:
        """The middle of each gap that is not to scale."""
        edges = np.flatnonzero(np.diff(self.times.is_null().to_numpy())) + 1
        return [float(gap.mean()) for gap in edges.reshape(-1, 2)]

    def ticks(self, most: int) -> list[tuple[int, str]]:
        """Return up to about `most` slots at round times. A label's second line gives a day or year that is new."""
        clock = self.times.dt.replace_time_zone(None)
        follows_cut = clock.is_not_null() & clock.shift(1).is_null()
        fitting = [unit for unit, length in _UNITS.items() if length >= self.step * max(1, len(self) / most)] or [
            "100y"
        ]
        # Ticks fall on the windows' edges, which a unit of whole steps meets evenly.
        unit = min(fitting[:2], key=lambda unit: _UNITS[unit] % self.step > 0)
        rounded = clock.dt.truncate(unit)
        is_round = ((rounded != rounded.shift(1)) | (rounded == clock)).fill_null(False)
        # The start of a stretch matters more than a round time, except at the start of an uncut axis.
        candidates = [is_round.arg_true(), follows_cut.arg_true()][:: -1 if clock.has_nulls() else 1]
        slots: list[int] = []
        for slot in pl.concat(candidates):
            if all(abs(slot - other) >= 0.8 * len(self) / most for other in slots):
                slots.append(slot)
        ticks, context = [], ""
        for slot in sorted(slots):
            label, wider = self._label(clock[slot], _UNITS[unit])
            ticks.append((slot, f"{label}\n{wider}" if wider != context else label))
            context = wider
        return ticks

    def as_data(self) -> dict[str, Any]:
        """Return what a page needs to draw the axis at any width."""
        ticks = [{"most": most, "ticks": self.ticks(most)} for most in _TICK_COUNTS]
        return {"width": len(self), "cuts": self.cuts, "ticks": ticks}

    def _label(self, time: datetime, unit: int) -> tuple[str, str]:
        if unit < DAY:
            return _time_of_day(time), _day(time)
        if unit < 31 * DAY or self.times.has_nulls():
            return f"{time.day} {time:%b}", str(time.year)
        return (f"{time:%b}", str(time.year)) if unit < 366 * DAY else (str(time.year), "")


def round_step(times: NDArray[np.int64], most: int) -> int:
    """Return the shortest round length of which `most` cover these times, but for a few stray ones."""
    first, last = np.quantile(times, [0.01, 0.99])
    return next((unit for unit in _UNITS.values() if most * unit >= last - first), _UNITS["100y"])


def instant_name(time: datetime) -> str:
    return f"{_day(time)}, {time:%H:%M}"


def period_name(start: datetime | None, end: datetime | None) -> str:
    """Return a period as people write it, such as "30 Apr 2015, 21:30–21:32". Its end is not part of it."""
    if start is None or end is None:
        return "All posts"
    if start.time() == end.time() == datetime.min.time():
        last = datetime.fromordinal(end.toordinal() - 1)
        return _day(start) if last.date() == start.date() else f"{_day(start)} – {_day(last)}"
    if start.date() == end.date():
        return f"{_day(start)}, {_time_of_day(start)}–{_time_of_day(end)}"
    return f"{_day(start)}, {_time_of_day(start)} – {_day(end)}, {_time_of_day(end)}"


def span_name(first: datetime | None, last: datetime | None) -> str:
    """Return the time from one post to another, such as "30 Apr 2015, 21:30–21:32"."""
    if first is None or last is None:
        return ""
    return instant_name(first) + (f"–{last:%H:%M}" if first.date() == last.date() else f" – {instant_name(last)}")


def zone_name(time: datetime, zone: tzinfo) -> str:
    """Return the zone that the user named, unless polars lacks its offset and has kept the time in UTC."""
    return str(zone) if time.utcoffset() == time.astimezone(zone).utcoffset() else "UTC"


def window_name(window: Mapping[str, Any]) -> str:
    """Return the period and group of a row of a timeline's windows."""
    return " · ".join(filter(None, [period_name(window["window_start"], window["window_end"]), window.get("group")]))


def duration_name(length: int) -> str:
    """Return microseconds as in "a 2-minute window"."""
    if length % MONTH == 0:
        return f"{length // MONTH}-month" if length % (12 * MONTH) else f"{length // (12 * MONTH)}-year"
    units = (("week", 7 * DAY), ("day", DAY), ("hour", 3_600 * SECOND), ("minute", 60 * SECOND))
    name, unit = next(((name, unit) for name, unit in units if length % unit == 0), ("second", SECOND))
    return f"{length / unit:g}-{name}"


def _day(time: datetime) -> str:
    return f"{time.day} {time:%b} {time.year}"


def _time_of_day(time: datetime) -> str:
    return f"{time:%H:%M:%S}" if time.second else f"{time:%H:%M}"
