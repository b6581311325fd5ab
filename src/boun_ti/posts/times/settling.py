"""Gives records their times in UTC, and settles for a whole file what one value leaves open."""

import tempfile
from collections.abc import Iterable, Iterator
from datetime import tzinfo
from pathlib import Path

import numpy as np
import polars as pl

from boun_ti.posts import account
from boun_ti.posts.context import ReadContext, shown
from boun_ti.posts.options import DATE_ORDERS, DAY
from boun_ti.posts.times.orders import CLUES, DAY_FIRST, DateOrders
from boun_ti.posts.times.parsing import READINGS, is_read, read_times
from boun_ti.posts.times.zones import Times, to_local, to_utc, zone_named


def with_times(frames: Iterable[pl.DataFrame], context: ReadContext) -> Iterator[pl.DataFrame]:
    """Turn `time` and `stated_zone` into UTC microseconds. A post with no time is skipped only if times are needed."""
    times = _FileTimes(context)
    frames = iter(frames)
    for frame in frames:
        frame = times.read(pl.concat([frame, *frames], how="vertical_relaxed") if context.parts else frame)
        if times.orders.doubtful and not (context.live or context.parts):
            yield from _held_until_settled(frame, frames, times)
        else:
            yield times.apply(frame)
        if context.live:
            times.review(least=100)
    times.review()


def _held_until_settled(
    first: pl.DataFrame, frames: Iterator[pl.DataFrame], times: "_FileTimes"
) -> Iterator[pl.DataFrame]:
    """The date that settles the order may be the last of a pipe, so those before it wait on disk."""
    with tempfile.TemporaryDirectory(prefix="boun-ti-") as folder:
        held: list[Path] = []
        while times.orders.doubtful and (frame := next(frames, None)) is not None:
            held.append(Path(folder, str(len(held))))
            times.read(frame).write_ipc(held[-1])
        yield times.apply(first)
        for path in held:
            yield times.apply(pl.read_ipc(path.read_bytes()))


def _dated(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.filter(pl.col("skip").is_null() & is_read(frame))


class _FileTimes:
    def __init__(self, context: ReadContext) -> None:
        self._context, self._format = context, context.options.time_format
        self.orders = DateOrders()
        self._unreadable: str | None = None
        self._posts = self._timed = 0
        self._only_days = True

    def read(self, frame: pl.DataFrame) -> pl.DataFrame:
        """Add every reading of each time, and learn from those that differ."""
        frame = frame.hstack(read_times(frame["time"], self._format))
        if self._format or all(frame[order].equals(frame[DAY_FIRST]) for order in DATE_ORDERS[1:]):
            return frame
        self.orders.learn(_dated(frame).select(CLUES).row(0, named=True))
        return frame

    def apply(self, frame: pl.DataFrame) -> pl.DataFrame:
        time: pl.Expr = pl.when(pl.all_horizontal(pl.col(DATE_ORDERS).eq_missing(pl.col(DAY_FIRST)))).then(DAY_FIRST)
        for order in DATE_ORDERS:
            time = pl.when(pl.col("order") == order).then(order).otherwise(time)
        frame = frame.with_columns(order=self._order(frame)).with_columns(given="time", time=time, reading=time)
        self._only_days = self._only_days and (frame["time"] % DAY == 0).all()
        frame = frame.with_columns(time=self._in_utc(frame))
        lost = pl.col("skip").is_null() & pl.col("time").is_null()
        untimed = frame.select("given", "order", "reading", *DATE_ORDERS, lost=lost).filter("lost")
        posts = frame["skip"].null_count()
        self._posts, self._timed = self._posts + posts, self._timed + posts - len(untimed)
        untimed = untimed.filter(pl.col("reading").is_null() & (pl.col("order").is_not_null() | ~is_read(untimed)))
        if self._unreadable is None and len(unreadable := untimed["given"].drop_nulls()):
            self._unreadable = shown(unreadable[0])
        if self._context.options.needs_times and len(untimed):
            missing, unreadable_time = pl.lit(account.NO_TIME_GIVEN), pl.lit(account.UNREADABLE_TIME)
            reason = pl.when(pl.col("given").is_null()).then(missing).otherwise(unreadable_time)
            frame = frame.with_columns(skip=pl.when(lost).then(reason).otherwise("skip"))
        return frame.drop("given", "order", "reading", "stated_zone", *READINGS)

    def review(self, least: int = 1) -> None:
        advice = "Give their pattern with --time-format, or another column with --time-column."
        if self._posts >= least and not self._timed and self._context.options.needs_times:
            if self._unreadable is None:
                raise self._context.error("gives no post a time. Name the column of times with --time-column.")
            raise self._context.error(f"has no time that can be read; the first is {self._unreadable}. {advice}")
        if self._only_days and self._timed > 2 and 0 < self._context.options.step_length < DAY:
            self._context.note("has only dates, so all posts of a day fall at its midnight. --window=1d suits it.")
        if self._unreadable:
            self._context.note(f"has times that cannot be read, such as {self._unreadable}. {advice}")

    def _order(self, frame: pl.DataFrame) -> pl.Expr:
        """Return the order of each record's date, or null where it cannot be told."""
        if self._format:
            return pl.lit(self._format if self._format in DATE_ORDERS else DAY_FIRST)
        if self._context.parts is None or self.orders.is_beyond_dispute:
            return pl.lit(self.orders.choose(self._context), pl.String)
        contexts, records = zip(*self._context.parts(), strict=True)
        if sum(records) != len(frame):
            raise self._context.error("has dates that each file must settle for itself.")
        files, by_file = np.repeat(np.arange(len(records)), records), [DateOrders() for _ in records]
        for clues in _dated(frame.with_columns(file=files)).group_by("file").agg(CLUES).iter_rows(named=True):
            by_file[clues["file"]].learn(clues)
        return pl.lit(pl.Series(map(DateOrders.choose, by_file, contexts), dtype=pl.String).gather(files))

    def _in_utc(self, frame: pl.DataFrame) -> pl.Series:
        """The zone that a time names outranks its column's, and that the user's."""
        options, times = self._context.options, frame["time"]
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
                self._context.doubt_times(f"{fault} Say which with --timezone, by its name or its offset.")
            times.scatter(rows["row"], self._from_zone(rows["time"].to_numpy(), zone) if zone else None)
        return times

    def _from_zone(self, readings: Times, zone: tzinfo) -> Times:
        earliest = to_utc(readings, zone)
        odd = (earliest != to_utc(readings, zone, "latest")) | (to_local(earliest, zone) != readings)
        for day in sorted({*(readings[odd] // DAY).astype("datetime64[D]").tolist()}):
            self._context.note(
                f"has times in the hour that clocks in {zone} repeated or skipped on {day}. "
                "They are read as if the clocks had not yet changed."
            )
        return earliest
