"""Which columns hold a post's time, and that time gathered from them, not yet parsed."""

import re
from collections.abc import Mapping
from typing import NamedTuple

import polars as pl

from boun_ti.posts.context import ReadContext, listed, shown
from boun_ti.posts.options import DATE_ORDERS, DAY, SECOND
from boun_ti.posts.platforms import names as naming
from boun_ti.posts.platforms.makers import PAGE
from boun_ti.posts.platforms.names import TIME_WORDS, could_be_the_posts, named, suggests_zone, words_of
from boun_ti.posts.table import Field, Table, filled, first_filled, joined
from boun_ti.posts.times.parsing import holds_times, is_read, read_times
from boun_ti.posts.times.zones import SURE_ZONE, zone_in_heading, zone_named

_DAY_ZERO = r"^(?:1899-12-3[01]|1900-01-0[01]|1904-01-01|0 days)[ T]"
_MIDNIGHT = r"(?i)(?:,?[ T]0?0:00(?::00)?(?:\.0+)?(?:Z| ?\+00:?00| UTC)?|,? 12:00(?::00)?\s?AM)$"
_CLOCK = rf"(?:{_DAY_ZERO})?\d\d?(?::\d\d[\d:.+-]*(?:\s?[A-Za-z.]+){{,2}}|\s?[AaPp][Mm])"
_DATE = r"(?=.*\D).*(?:\d[-/.]\d\d?[-/.]\d|\d{4}\D.*\d|\d.*\D\d{4}|\d[- ][^\W\d]{3}[- ]\d).*"
_ISO = r"\d{4}-\d\d-\d\d[ T]\d\d:.*"
_ZONE_NAME = r"(?!EAST|WEST)[A-Z]{1,4}[TZ]|Z|UTC|(?:UTC|GMT)?[+-]\d\d?(?::?\d\d)?|.* Time|.+/.+"
_LENGTHS = {"duration", "length", "watch", "elapsed", "play", "video", "read", "reading"}
_MINUTE = 60 * SECOND


class _Candidate(NamedTuple):
    """The greatest is the best."""

    is_filled: bool
    has_clock: bool
    zone: str  # Empty if it is not known, and the last in order if the times are instants.
    preference: int
    field: Field
    readings: pl.DataFrame


def time_fields(table: Table, context: ReadContext) -> list[Field]:
    """Return the column, or the date and its clock. In JSON, others follow for the records that lack it."""
    usual = named(table.names, naming.TIME_NAMES)
    likely = [name for name in table.names if name not in usual and naming.suggests_time(name, strictly=bool(usual))]
    fields = _with_clocks(usual + likely, table)
    if len(fields) == 1 and (_mostly(_ISO, table, fields[0][0]) or holds_times(table.cells(fields[0][0])[:3])):
        return fields
    if not (candidates := _readable(fields, table, context)):
        # A bare number with no such name could as well be an id.
        dated = [name for name in table.names if could_be_the_posts(name) and _mostly(_DATE, table, name)]
        candidates = _readable(_with_clocks(dated, table), table, context)
    if not candidates:
        return fields[: 1 if table.fixed else None]
    best, *rest = sorted(candidates, reverse=True)
    gaps = {other.field: _gaps(best, other) for other in rest}
    if differing := [field for field in gaps if (gaps[field] > _MINUTE).sum() > len(gaps[field]) / 10]:
        names = listed(["+".join(field) for field in (best.field, *differing)])
        context.doubt_times(f"has several columns of times, which differ: {names}. Name one with --time-column.")
        return []
    return [best.field, *(field for field in gaps if not table.fixed and gaps[field].is_empty())]


def with_meridiem(field: Field, table: Table) -> Field:
    meridiems = [name for name in table.names if name not in field and _mostly(r"(?i)[ap]\.?m\.?", table, name)]
    return (*field, *meridiems[:1])


def zone_column(table: Table, time: str, context: ReadContext) -> str | None:
    """A column of several places such as "London" is from authors' profiles, and says nothing of the times."""
    beside = time[: time.rfind(".") + 1]
    pages = {name: name.rpartition(".")[2] for name in table.names if name.startswith(PAGE)}
    called_so = [name for name in table.names if suggests_zone(pages.get(name, name.removeprefix(beside)))]
    # A bare "zone" may be a district, and "utc" a flag.
    sure = [name for name in called_so if re.search("timezone|tz|offset", naming.plain(name))]
    for name in called_so:
        zones = {*table.cells(name)} - {"", *naming.MISSING}
        names = {zone for zone in zones if re.fullmatch(_ZONE_NAME, zone)}
        if not zones or (name not in sure and 2 * len(names) <= len(zones)):
            continue
        others = [zone for zone in zones - names if not zone_named(zone, None)]
        if not others or len(zones) == 1:
            return name
        context.note(f"has zones such as {shown(min(others))} in {name!r}, which are taken for those of profiles.")
    rest = (name for name in table.names if not re.search(r"(?i)\.|country", name) and could_be_the_posts(name))
    unfilled = (name for name in sure if not any(table.cells(name)))
    return next((name for name in rest if _mostly(SURE_ZONE, table, name)), next(unfilled, None))


def given_times(
    columns: Mapping[str, pl.Series], rows: int, fields: list[Field], zones: str | None, default: str | None
) -> tuple[pl.Series, pl.Series]:
    """Return text, or datetimes if that is what a table holds, and the zone of the heading, the column or the table."""
    parts = [[columns[name] for name in field if name in columns] for field in fields if field[0] in columns]
    first = parts[0] if parts else []
    is_typed = len(first) == 1 and isinstance(first[0].dtype, pl.Datetime)
    times = first[0] if is_typed else first_filled((_joined(*map(filled, some)) for some in parts), rows)
    heading = next(filter(None, (zone_in_heading(column.name) for column in first)), None)
    stated = pl.repeat(heading or default, rows, dtype=pl.String, eager=True)
    if zones in columns and not heading:
        stated = filled(columns[zones or ""]).replace(naming.MISSING, None).fill_null(stated)
    if is_typed or not stated.count():
        return times, stated
    # A bare date is the same day in any zone.
    return times, stated.set(times.str.contains(r"^\d+[-/.]\w+[-/.]\d+$"), None)


def _mostly(pattern: str, table: Table, name: str) -> bool:
    return naming.share(re.compile(pattern).fullmatch, [cell[:80] for cell in table.cells(name)[:40] if cell]) > 0.5


def _with_clocks(names: list[str], table: Table) -> list[Field]:
    """A clock goes with the date whose name it shares, or else with the one that it follows."""
    others = [name for name in table.names if could_be_the_posts(name) and not _LENGTHS & {*words_of(name)}]
    clocks = [name for name in others if _mostly(_CLOCK, table, name)]
    fields = []
    for name in (name for name in names if name not in clocks):
        words = {*words_of(name), *TIME_WORDS, "hour"}
        # Beside a date, a column called "time" is its clock however it is spelled, unless it has whole times.
        called_so = [one for one in names if "date" in words_of(name) and _is_called_time(one, table)]
        own = [one for one in (*clocks, *called_so) if {*words_of(one)} <= words or zone_in_heading(one)]
        own += [clock for clock in clocks if table.names.index(clock) == table.names.index(name) + 1]
        fields.append((name, *own[:1]))
    fields = [field for field in fields if not any(field[0] in other[1:] for other in fields)]
    return fields or [(name,) for name in names[:1]]


def _is_called_time(name: str, table: Table) -> bool:
    cells = [cell for cell in table.cells(name) if cell][:20]
    return {*words_of(name)} & TIME_WORDS == {"time"} and bool(cells) and not holds_times(cells)


def _readable(fields: list[Field], table: Table, context: ReadContext) -> list[_Candidate]:
    candidates = []
    for place, field in enumerate(fields):
        sample = {name: pl.Series(name, table.cells(name), pl.String) for name in field}
        times, zones = given_times(sample, len(sample[field[0]]), [field], None, table.zone)
        readings = read_times(times, context.options.time_format)
        if 2 * is_read(readings).sum() > times.count():
            has_clock = (readings.select(pl.coalesce(DATE_ORDERS)).to_series() % DAY != 0).any()
            zone = str(readings["zone"].max() or zones.max() or "") if readings["local"].any() else "~"
            candidates.append(_Candidate(2 * times.count() > len(times), has_clock, zone, -place, field, readings))
    return candidates


def _gaps(one: _Candidate, other: _Candidate) -> pl.Series:
    """Return how far apart the nearest readings are in each row, beyond what a zone or a bare date explains."""
    gaps = [(one.readings[first] - other.readings[second]).abs() for first in DATE_ORDERS for second in DATE_ORDERS]
    gap = pl.min_horizontal(gap.alias(str(place)) for place, gap in enumerate(gaps))
    if not (one.has_clock and other.has_clock):
        gap -= 1.6 * DAY * (one.has_clock or other.has_clock)
    elif one.zone != other.zone:
        gap = pl.when(gap <= DAY).then(((gap + _MINUTE) % (15 * _MINUTE) - _MINUTE).abs()).otherwise(gap)
    return pl.select(gap).to_series().drop_nulls()


def _joined(days: pl.Series, clocks: pl.Series | None = None, *more: pl.Series) -> pl.Series | None:
    """Spreadsheets give a date as its midnight, and a clock time as one on their day zero or as a share of a day."""
    if clocks is None:
        return days
    day, clock, seconds = pl.col("day"), pl.col("clock"), pl.col("seconds")
    share = clock.str.extract(r"^(0(?:[.,]\d+)?)$").str.replace(",", ".").cast(pl.Float64, strict=False)
    halves = pl.DataFrame({"day": days, "clock": clocks}).with_columns(seconds=(share * 86_400).round().cast(pl.Int64))
    from_share = pl.format("{}:{}:{}", seconds // 3_600, seconds // 60 % 60, seconds % 60)
    halves = halves.select(
        day.str.replace(_MIDNIGHT, ""), clock=pl.coalesce(from_share, clock.str.replace(_DAY_ZERO, ""))
    )
    # Either column may be a whole time by itself, and the second may be only AM or PM.
    is_whole = day.str.contains(r":|^\d{9}") & (clock.str.contains(r"\d") | clock.is_null())
    whole = pl.when(is_whole).then(day).when(clock.str.contains(r"\d{4}-\d\d-\d\d|^\d{9}")).then(clock)
    return joined([halves.select(whole.otherwise(day + " " + clock)).to_series(), *more], " ")
