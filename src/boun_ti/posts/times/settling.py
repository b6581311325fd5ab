"""Gives records their times in UTC, and settles for a whole file what one value leaves open."""

import tempfile
from collections.abc import Iterable, Iterator
from datetime import tzinfo
from itertools import combinations
from pathlib import Path

import polars as pl

from boun_ti.posts import account
from boun_ti.posts.options import DATE_ORDERS, DAY, MONTH
from boun_ti.posts.origin import Origin, shown
from boun_ti.posts.times.spellings import READINGS, is_read, read_times
from boun_ti.posts.times.zones import Times, to_local, to_utc, zone_named

_DAY_FIRST, _MONTH_FIRST, _YEAR_FIRST = DATE_ORDERS


def with_times(frames: Iterable[pl.DataFrame], origin: Origin) -> Iterator[pl.DataFrame]:
    """Turn `time` and `stated_zone` into UTC microseconds. A post with no time is skipped only if times are needed."""
    times = _FileTimes(origin)
    frames = iter(frames)
    for frame in frames:
        frame = times.read(frame)
        if times.doubtful and not origin.live:
            yield from _held_until_settled(frame, frames, times)
        else:
            yield times.apply(frame)
        if origin.live:
            times.review(least=100)
    times.review()


def _held_until_settled(
    first: pl.DataFrame, frames: Iterator[pl.DataFrame], times: "_FileTimes"
) -> Iterator[pl.DataFrame]:
    """The date that settles the order may be the last of a pipe, so those before it wait on disk."""
    with tempfile.TemporaryDirectory(prefix="boun-ti-") as folder:
        held: list[Path] = []
        while times.doubtful and (frame := next(frames, None)) is not None:
            held.append(Path(folder, str(len(held))))
            times.read(frame).write_ipc(held[-1])
        yield times.apply(first)
        for path in held:
            yield times.apply(pl.read_ipc(path.read_bytes()))


class _FileTimes:
    def __init__(self, origin: Origin) -> None:
        self._origin, self._format = origin, origin.options.time_format
        self._refuted: dict[str, str] = {}  # each order that is out, with a date that it cannot read
        self._differing: dict[tuple[str, str], str] = {}  # two orders, with a date that they read differently
        self._extremes: dict[str, list[int]] = {order: [] for order in DATE_ORDERS}
        self._all_dotted = True
        self._unreadable: str | None = None
        self._posts = self._timed = 0
        self._only_days = True

    def _span(self, order: str) -> int:
        return max(self._extremes[order], default=0) - min(self._extremes[order], default=0)

    @property
    def _orders(self) -> list[str]:
        """Those that are still possible. Days that would be years apart, were the year first, are days."""
        orders = [order for order in DATE_ORDERS if order not in self._refuted]
        scattered = self._span(_YEAR_FIRST) > max(48 * MONTH, 10 * min(map(self._span, orders), default=0))
        return [order for order in orders if not (scattered and order == _YEAR_FIRST)]

    @property
    def doubtful(self) -> str | None:
        return next(filter(None, map(self._differing.get, combinations(self._orders, 2))), None)

    def read(self, frame: pl.DataFrame) -> pl.DataFrame:
        """Add every reading of each time, and learn from those that differ."""
        frame = frame.hstack(read_times(frame["time"], self._format))
        if self._format or all(frame[order].equals(frame[_DAY_FIRST]) for order in DATE_ORDERS[1:]):
            return frame
        posts = frame.filter(pl.col("skip").is_null() & is_read(frame))
        for order in DATE_ORDERS:
            if len(proofs := posts["time"].filter(posts[order].is_null())):
                self._refuted.setdefault(order, proofs[0])
            self._extremes[order] += [end for end in (posts[order].min(), posts[order].max()) if isinstance(end, int)]
        for one, other in combinations(DATE_ORDERS, 2):
            if len(differing := posts.filter(pl.col(one) != pl.col(other))):
                self._differing.setdefault((one, other), differing["time"][0])
                self._all_dotted &= differing["dotted"].all()
        return frame

    def apply(self, frame: pl.DataFrame) -> pl.DataFrame:
        order = self._order()
        agreed = pl.when(pl.all_horizontal(pl.col(DATE_ORDERS).eq_missing(pl.col(_DAY_FIRST)))).then(_DAY_FIRST)
        frame = frame.with_columns(given="time", time=pl.col(order) if order else agreed)
        self._only_days = self._only_days and (frame["time"] % DAY == 0).all()
        frame = frame.with_columns(time=self._in_utc(frame))
        lost = pl.col("skip").is_null() & pl.col("time").is_null()
        untimed = frame.select("given", *DATE_ORDERS, lost=lost).filter("lost")
        posts = frame["skip"].null_count()
        self._posts, self._timed = self._posts + posts, self._timed + posts - len(untimed)
        untimed = untimed.filter(pl.col(order).is_null() if order else ~is_read(untimed))
        if self._unreadable is None and len(unreadable := untimed["given"].drop_nulls()):
            self._unreadable = shown(unreadable[0])
        if self._origin.options.needs_times and len(untimed):
            missing, unreadable_time = pl.lit(account.NO_TIME_GIVEN), pl.lit(account.UNREADABLE_TIME)
            reason = pl.when(pl.col("given").is_null()).then(missing).otherwise(unreadable_time)
            frame = frame.with_columns(skip=pl.when(lost).then(reason).otherwise("skip"))
        return frame.drop("given", "stated_zone", *READINGS)

    def review(self, least: int = 1) -> None:
        advice = "Give their pattern with --time-format, or another column with --time-column."
        if self._posts >= least and not self._timed and self._origin.options.needs_times:
            if self._unreadable is None:
                raise self._origin.error("gives no post a time. Name the column of times with --time-column.")
            raise self._origin.error(f"has no time that can be read; the first is {self._unreadable}. {advice}")
        if self._only_days and self._timed > 2 and 0 < self._origin.options.step_length < DAY:
            self._origin.note("has only dates, so all posts of a day fall at its midnight. --window 1d suits it.")
        if self._unreadable:
            self._origin.note(f"has times that cannot be read, such as {self._unreadable}. {advice}")

    def _order(self) -> str | None:
        if self._format:
            return self._format if self._format in DATE_ORDERS else _DAY_FIRST
        if self._origin.joined and self._differing:
            raise self._origin.error("has dates that each file must settle for itself.")
        orders, doubtful = self._orders or DATE_ORDERS[:2], self.doubtful
        suits_years = _YEAR_FIRST in orders and self._span(_DAY_FIRST) > 10 * max(self._span(_YEAR_FIRST), MONTH)
        advice = f"Say which with --time-format {' or '.join(orders)}."
        if not self._orders:
            day, month = shown(self._refuted[_MONTH_FIRST]), shown(self._refuted[_DAY_FIRST])
            self._origin.doubt_times(f"has dates with the day first ({day}) and the month first ({month}). {advice}")
        elif doubtful and self._all_dotted and not suits_years:
            self._origin.note(f"has dates with dots, such as {shown(doubtful)}, read with the day first.")
            return _DAY_FIRST
        elif doubtful:
            parts = " or ".join(f"the {order.removesuffix('-first')}" for order in orders)
            self._origin.doubt_times(f"has ambiguous dates: {shown(doubtful)} may have {parts} first. {advice}")
        else:
            return orders[0]
        return None

    def _in_utc(self, frame: pl.DataFrame) -> pl.Series:
        """The zone that a time names outranks its column's, and that the user's."""
        options, times = self._origin.options, frame["time"]
        users = options.zone if options.timezone else None
        if users is None and not (frame["zone"].count() or frame["stated_zone"].count()):
            return times
        local = (
            frame.select("time", "zone", "stated_zone", row=pl.row_index()).filter(frame["local"]).drop_nulls("time")
        )
        times = times.clone()
        for (own, stated), rows in local.group_by("zone", "stated_zone", maintain_order=True):
            zone = zone_named(own or stated, users, stated) if own or stated else options.zone
            if zone is None:
                fault = f"has times in {shown(own or stated)}, which names several zones, or none that is known."
                self._origin.doubt_times(f"{fault} Say which with --timezone, by its name or its offset.")
            times.scatter(rows["row"], self._from_zone(rows["time"].to_numpy(), zone) if zone else None)
        return times

    def _from_zone(self, readings: Times, zone: tzinfo) -> Times:
        earliest = to_utc(readings, zone)
        odd = (earliest != to_utc(readings, zone, "latest")) | (to_local(earliest, zone) != readings)
        for day in sorted({*(readings[odd] // DAY).astype("datetime64[D]").tolist()}):
            self._origin.note(
                f"has times in the hour that clocks in {zone} repeated or skipped on {day}. "
                "They are read as if the clocks had not yet changed."
            )
        return earliest
