"""From the columns of any table to the same few."""

import re
from collections.abc import Iterable, Iterator, Sequence

import polars as pl

from boun_ti.posts import account
from boun_ti.posts.context import ReadContext
from boun_ti.posts.options import DATE_ORDERS
from boun_ti.posts.platforms import mending
from boun_ti.posts.platforms.layout import Layout
from boun_ti.posts.platforms.makers import ANY_TABLE
from boun_ti.posts.platforms.names import MISSING
from boun_ti.posts.table import FAULT, Field, Table, filled, first_filled, joined
from boun_ti.posts.times.columns import given_times
from boun_ti.posts.times.parsing import read_times

_FALSE = r"^(false|f|no|n|0|0\.0)$"
_FRAME_BYTES = 4 << 20


def read_records(frames: Iterable[tuple[Layout, pl.DataFrame]], context: ReadContext) -> Iterator[pl.DataFrame]:
    """Yield the columns text, time (not yet parsed), stated_zone, id, language, repost, group and skip (a reason)."""
    seen_columns: set[str] = set()
    seen_posts: set[int] = set()
    layout, any_post, stated = None, False, ""
    for layout, frame in frames:
        seen_columns |= (present := {*layout.table.names, *frame.columns})
        records = _Columns(frame, layout).standard(context.options.private, seen_posts)
        any_post = any_post or records["skip"].has_nulls() or (records["skip"] == account.NO_TEXT).any()
        if context.live and any_post:
            layout.check(seen_columns)
        if records["text"].count() and layout.table.names != ["text"]:
            readings, reading = (
                context.account.readings,
                layout.reading(present if layout.table.fixed else seen_columns),
            )
            if str(reading) not in readings:
                # As JSON shows more of its fields, each statement takes the place of the last.
                readings.pop("" if layout.table.fixed else stated, None)
                readings[stated := str(reading)] = reading
        yield records
    if layout and any_post:
        layout.check(seen_columns)


def laid_out(tables: Iterable[Table], context: ReadContext) -> Iterator[tuple[Layout, pl.DataFrame]]:
    """Small frames are gathered, since each later step has a fixed cost for one."""
    layout = None
    held: list[pl.DataFrame] = []

    def release() -> Iterator[tuple[Layout, pl.DataFrame]]:
        if layout and held:
            yield layout, pl.concat(held, how="diagonal_relaxed", rechunk=len(held) > 1)
            held.clear()

    for table in tables:
        if layout is None or table.fixed or table.names != layout.table.names:
            yield from release()
            layout = Layout(table, context)
            columns = layout.columns()
            if table.fixed:
                layout.check(table.names)
        for frame in table.frames(columns):
            held.append(frame)
            if context.live or table.fixed or sum(one.estimated_size() for one in held) > _FRAME_BYTES:
                yield from release()
    yield from release()


class _Columns:
    def __init__(self, frame: pl.DataFrame, layout: Layout) -> None:
        self._rows, self._layout = len(frame), layout
        self._present = {column.name: column for column in frame if column.count()}

    def standard(self, keeps_private: bool, seen_posts: set[int]) -> pl.DataFrame:
        layout, texts = self._layout, self._texts()
        zone = layout.table.zone or next(("UTC" for maker in layout.makers if maker.is_utc), None)
        times, zones = given_times(self._present, self._rows, layout.times, layout.zones, zone)
        records = texts.to_frame("text").with_columns(
            time=times,
            stated_zone=zones,
            id=first_filled(map(self._id, layout.choices("id")), self._rows),
            language=self._value(layout.declared("language")),
            repost=self._is_repost(texts) if layout.reposts else False,
            group=self._value(layout.groups),
        )
        reasons = [(self._holds(some), reason) for maker in layout.makers for reason, some in maker.skips.items()]
        reasons += [] if keeps_private else [(self._holds(layout.choices("private")), account.PRIVATE)]
        if texts.has_nulls():
            lacks_text = pl.col("text").is_null()
            reasons += [(self._holds(some) & lacks_text, reason) for reason, some in ANY_TABLE.skips.items()]
            reasons.append((lacks_text, account.NO_TEXT))
        if any(maker.recurs for maker in layout.makers):
            reasons.append((self._recurs(records, seen_posts), account.REPEATED))
        skips = (pl.when(holds).then(pl.lit(reason)) for holds, reason in reasons)
        return records.with_columns(skip=pl.coalesce(self._present.get(FAULT, pl.lit(None, pl.String)), *skips))

    def _parts(self, field: Iterable[str], blanks: Sequence[str] = (), keeps_start: bool = False) -> list[pl.Series]:
        return [filled(self._present[name], blanks, keeps_start) for name in field if name in self._present]

    def _value(self, fields: Iterable[Field]) -> pl.Series:
        return first_filled((joined(self._parts(field), " ") for field in fields), self._rows)

    def _texts(self) -> pl.Series:
        """R and pandas write NA or None where a post has no fuller text. In its own text, those are words."""
        layout, choices = self._layout, []
        mends = dict.fromkeys(maker.mend for maker in layout.makers if maker.mend)
        for field in layout.texts:
            is_optional = layout.table.fixed and (field != layout.texts[-1] or len(field) > 1)
            # A text that needs no mending keeps its leading spaces, since links give their places in it.
            parts = self._parts(field, layout.choices("blanks") + MISSING * is_optional, keeps_start=not mends)
            choices.append(joined(parts, "\n"))
        texts = first_filled(choices, self._rows)
        for name in mends:
            texts = filled(getattr(mending, name)(texts))
        return texts

    def _id(self, choice: str) -> pl.Series | None:
        parts = self._parts(self._layout.spelled(choice))
        if "{" in choice and len(parts) == choice.count("{"):
            return pl.select(pl.format(re.sub("{.*?}", "{}", choice), *parts)).to_series()
        return first_filled(parts, self._rows).str.strip_suffix(".0") if parts and "{" not in choice else None

    def _is_repost(self, texts: pl.Series) -> pl.Expr:
        own = [texts, *self._parts(name for field in self._layout.texts for name in field)]
        marks = (pl.lit(text.str.starts_with("RT @")) for text in own)
        return pl.any_horizontal(self._holds(self._layout.reposts), *marks).fill_null(False)

    def _holds(self, conditions: Iterable[str]) -> pl.Expr:
        holds = pl.lit(False)
        for condition in conditions:
            field, equals, pattern = condition.partition("=")
            if (value := joined(self._parts(self._layout.spelled(condition), MISSING), " ")) is not None:
                holds |= pl.lit(value.str.contains(f"(?i){pattern or _FALSE}") != (field[-1] == "!" or not equals))
        return holds

    def _recurs(self, records: pl.DataFrame, seen: set[int]) -> pl.Expr:
        """An id alone does not tell posts apart, since a spreadsheet may have rounded it."""
        times = read_times(records["time"], None).select(pl.coalesce(DATE_ORDERS)).to_series()
        keys = records.select("text", "id", time=times, author=self._value(self._layout.declared("author"))).hash_rows()
        recurs = ~keys.is_first_distinct() | pl.Series([key in seen for key in keys], dtype=pl.Boolean)
        seen.update(keys)
        return pl.lit(recurs)
