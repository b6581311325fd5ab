"""The many spellings of a time, read a column at a time."""

import re
from collections.abc import Callable
from datetime import UTC, datetime

import polars as pl

from boun_ti.posts.options import DATE_ORDERS, DAY, EPOCH, MICROSECOND, SECOND
from boun_ti.posts.times.dates import EXCEL_1970, EXCEL_2100, read_day
from boun_ti.posts.times.zones import SHORT_NAMES

# A reading is a time in microseconds under each of DATE_ORDERS. `local` says that it is not yet UTC, and `zone` is
# the name of a zone that it gave.
READINGS = (*DATE_ORDERS, "local", "dotted", "zone")
_EARLIEST, _LATEST = -25_000 * DAY, 84_000 * DAY  # The years 1901 and 2199.

# Patterns that polars reads quickly, and whether each gives a local time.
_QUICK_PATTERNS = {
    "%Y-%m-%dT%H:%M:%SZ": False,
    "%Y-%m-%dT%H:%M:%S%.3fZ": False,
    "%Y-%m-%d %H:%M:%S+00:00": False,
    "%Y-%m-%dT%H:%M:%S+00:00": False,
    "%a %b %d %H:%M:%S +0000 %Y": False,
    "%Y-%m-%d %H:%M:%S": True,
    "%Y-%m-%dT%H:%M:%S": True,
}
_CLOCK = (
    r"^(?<before>.*?)(?:(?<hour>[0-9]{1,2})[:h](?<minute>[0-9]{1,2})"
    r"(?::(?<second>[0-9]{1,2})(?:[.,](?<fraction>[0-9]+))?)?(?<after>.*))?$"
)
_RESPELLINGS = {
    r"\s+": " ",
    r"^(\d{8})[t _-]?(\d\d)(\d\d)(\d\d)(z|[+-]\d{4})?$": "$1 $2:$3:$4$5",
    r"^(20\d{6})[t _-]?(\d\d)(\d\d)(z)?$": "$1 $2:$3$4",
    r"([ t]\d\d?)\.(\d\d)\.(\d\d(?:\.\d{6,})?)(z| ?[ap]m)?$": "$1:$2:$3$4",
    r"^(\d{4}-\d\d-\d\d)[t _-](\d\d)-(\d\d)-(\d\d)(z)?$": "$1 $2:$3:$4$5",
    r"^(\d{4}) ?[年년] ?(\d\d?)[月월] ?(\d\d?)[日일]": "$1-$2-$3 ",
    r"(\d\d,? \d\d?)\.(\d\d)( ?[ap]m)?$": "$1:$2$3",
    r"^([^:]* \d\d?)( ?[ap]m)\b([^:]*)$": "$1:00$2$3",
}
_DAYS = dict.fromkeys(DATE_ORDERS, pl.Int64) | {"dotted": bool, "meridiem": str, "offset": int, "zone": str}
_ZONE = rf"\b({'|'.join(sorted(SHORT_NAMES)).upper()})\b"
_WHOLE_HOUR = r"^(20\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01]))([01]\d|2[0-3])$"
_GROUPED_DIGITS = r"^(\d)" + r"[,.\s'](\d{3})" * 3 + r"(?:[,.\s'](\d{3}))?$"


def read_times(values: pl.Series, pattern: str | None) -> pl.DataFrame:
    """Return READINGS, null for what cannot be read. `pattern` is the user's own, in strptime's language."""
    if isinstance(values.dtype, pl.Datetime):
        return _certain(values.dt.epoch("us"), values.dtype.time_zone is None)
    if not values.count():
        return _certain(values.cast(pl.Int64), False)
    if pattern and pattern not in DATE_ORDERS:
        return _each_distinct(values, lambda distinct: _read_by_pattern(distinct, pattern))
    first = values.drop_nulls()[0]
    for quick, local in _QUICK_PATTERNS.items():
        if _strptime(first, quick.replace("%.3f", ".%f")):
            times = values.str.to_datetime(quick, time_unit="us", strict=False, cache=quick[1] == "a")
            readings = _certain(times.to_physical(), local)
            if readings["day-first"].null_count() == values.null_count():
                return readings
    if first.isdigit() and not first.startswith("20"):
        readings = _read_numbers(values)
        if readings["day-first"].null_count() == values.null_count():
            return readings
    # As seconds, 2024050110 is in 2034, and fewer than one in ten such numbers also spell an hour.
    if values.str.contains(_WHOLE_HOUR).all():
        values = values.str.replace(_WHOLE_HOUR, "$1 $2:00")
    return _each_distinct(values, _read_any)


def holds_times(cells: list[str], least: float = 0.5) -> bool:
    dated = [cell.strip() for cell in cells if len(cell) < 80 and "://" not in cell and sum(map(str.isdigit, cell)) > 2]
    return len(dated) > least * len(cells) and is_read(read_times(pl.Series(dated), None)).sum() > least * len(cells)


def is_read(readings: pl.DataFrame) -> pl.Series:
    return readings.select(pl.any_horizontal(pl.col(DATE_ORDERS).is_not_null())).to_series()


def _certain(times: pl.Series, local: bool | pl.Series) -> pl.DataFrame:
    time = _plausible(pl.col("time"))
    readings = times.to_frame("time").select(time, local=local, dotted=False, zone=pl.lit(None, pl.String))
    return readings.select(*(pl.col("time").alias(order) for order in DATE_ORDERS), "local", "dotted", "zone")


def _plausible(time: pl.Expr) -> pl.Expr:
    return pl.when(time.is_between(_EARLIEST, _LATEST)).then(time)


def _each_distinct(values: pl.Series, read: Callable[[pl.Series], pl.DataFrame]) -> pl.DataFrame:
    distinct = values.drop_nulls().unique()
    readings = read(distinct).with_columns(value=distinct)
    return values.to_frame("value").join(readings, "value", how="left", maintain_order="left").drop("value")


def _read_by_pattern(values: pl.Series, pattern: str) -> pl.DataFrame:
    if pattern == "%s":
        return _certain((values.cast(pl.Float64, strict=False) * SECOND).cast(pl.Int64, strict=False), False)
    # strptime passes over the name of a zone, and knows only this machine's.
    zones = values.str.extract(_ZONE)
    moments = [_strptime(one, pattern) for one in (values.str.replace(_ZONE, "UTC") if "%Z" in pattern else values)]
    times = [moment and (moment.replace(tzinfo=moment.tzinfo or UTC) - EPOCH) // MICROSECOND for moment in moments]
    in_utc = bool(re.search(r"(?<!%)Z|UTC|GMT|\+00", pattern))
    local = [not (in_utc or (moment and moment.tzinfo)) for moment in moments]
    return _certain(pl.Series(times, dtype=pl.Int64), pl.Series(local, dtype=pl.Boolean)).with_columns(zone=zones)


def _strptime(value: str, pattern: str) -> datetime | None:
    try:
        return datetime.strptime(value, pattern)
    except (ValueError, re.error):
        return None


def _read_any(values: pl.Series) -> pl.DataFrame:
    # Spreadsheets add marks that keep a cell as text, and separators to long numbers.
    values = values.str.strip_chars("'\"= ")
    digits = values.str.replace(_GROUPED_DIGITS, "$1$2$3$4$5")
    numbers, words = _read_numbers(digits.str.replace(",", ".", literal=True)), _read_words(values)
    in_words = is_read(words)
    return pl.DataFrame([words[name].zip_with(in_words, numbers[name]) for name in READINGS])


def _read_numbers(values: pl.Series) -> pl.DataFrame:
    """Size tells the unit: each stands for the years 1973 to 2199 at most."""
    number, whole = pl.col("value").cast(pl.Float64, strict=False), pl.col("value").cast(pl.Int64, strict=False)
    serial = number.is_between(EXCEL_1970, EXCEL_2100)
    # 1.43043E+12 is what a spreadsheet leaves of a time: it may be hours out.
    rounded = pl.col("value").str.contains(r"^\d\.?\d{0,8}[eE]")
    time = (
        pl.when(rounded)
        .then(None)
        .when(serial)
        .then(((number - EXCEL_1970) * 86_400).round() * SECOND)
        .when(number.is_between(1e8, 1e11, "left") | (number == 0))
        .then(number * SECOND)
        .when(number.is_between(1e11, 1e14, "left"))
        .then(number * 1_000)
        .when(number.is_between(1e14, 1e17, "left"))
        .then(number)
        .when(number >= 1e17)
        .then(pl.coalesce(whole // 1_000, number / 1_000))
    )
    read = values.to_frame("value").select(time=time.round().cast(pl.Int64, strict=False), local=serial)
    return _certain(read["time"], read["local"])


def _read_words(values: pl.Series) -> pl.DataFrame:
    """The clock is read in bulk. What stands around it has few distinct values, which Python reads."""
    values = values.str.slice(0, 100).str.to_lowercase()
    for spelling, usual in _RESPELLINGS.items():
        values = values.str.replace_all(spelling, usual)
    parts = values.str.extract_groups(_CLOCK).struct.unnest().with_columns(pl.col("before", "after").fill_null(""))
    # A long number is no date, and there may be as many as there are posts.
    parts = parts.with_columns(before=pl.col("before").str.replace(r"^[\d.,]*\d{9}.*|^\d{5}[.,]\d+$", ""))
    around = parts.select("before", "after").unique()
    days = pl.DataFrame([read_day(*texts) for texts in around.iter_rows()], _DAYS, orient="row")
    parts = parts.join(around.hstack(days), ["before", "after"], how="left", maintain_order="left")

    hour, minute, second = (pl.col(name).cast(pl.Int64).fill_null(0) for name in ("hour", "minute", "second"))
    meridiem = pl.col("meridiem")
    valid = (hour < 24) & (minute < 60) & (second <= 60) & ~(meridiem.eq_missing("a") & (hour > 12))
    hour = pl.when(meridiem == "p").then(hour % 12 + 12).when(meridiem == "a").then(hour % 12).otherwise(hour)
    minutes = hour * 60 + minute - pl.col("offset").fill_null(0)
    fraction = pl.col("fraction").str.slice(0, 6).str.pad_end(6, "0").cast(pl.Int64).fill_null(0)
    clock = pl.when(valid).then((minutes * 60 + second) * SECOND + fraction)
    return parts.select(
        *(_plausible(pl.col(order) * DAY + clock).alias(order) for order in DATE_ORDERS),
        local=pl.col("offset").is_null(),
        dotted="dotted",
        zone="zone",
    )
