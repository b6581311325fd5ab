"""Which posts to read, and how to cut them into windows."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from functools import cache
from typing import Literal

from boun_ti.errors import InputError
from boun_ti.options import Options, option

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
MICROSECOND = timedelta(microseconds=1)
SECOND = 1_000_000
DAY = 86_400 * SECOND
MONTH = 2_629_746 * SECOND  # The mean. A whole number of these stands for months of the calendar.
MAX_DURATION = 36_600 * DAY
MAX_STEPS_PER_WINDOW = 10_000
DATE_ORDERS = ("day-first", "month-first", "year-first")

_SECONDS_IN = {
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), 60),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), 3_600),
    **dict.fromkeys(("d", "day", "days"), 86_400),
    **dict.fromkeys(("w", "week", "weeks"), 604_800),
    **dict.fromkeys(("mo", "month", "months"), MONTH // SECOND),
    **dict.fromkeys(("y", "yr", "year", "years"), 12 * MONTH // SECOND),
}
_AMOUNT = re.compile(r"(\d{1,12}(?:\.\d+)?) ?([a-zA-Z]+) ?")

Duration = str | timedelta
Moment = str | date
Reposts = Literal["keep", "once", "drop"]


@dataclass(frozen=True, kw_only=True)
class ReadOptions(Options):
    """Fields hold what the user gave. The properties give it parsed, with times in UTC microseconds."""

    text_column: str | None = option(None, "The column or field that holds the text, or several as A+B.", "NAME")
    time_column: str | None = option(None, "The column or field that holds the time.", "NAME")
    time_format: str | None = option(None, "day-first, month-first, year-first, or one like '%d/%m/%Y %H'.", "FORM")
    timezone: str | None = option(None, "For windows, and for times with no zone.", "ZONE", unset="UTC")
    encoding: str | None = option(None, "The files' encoding, such as cp1252.", "NAME", unset="UTF-8")
    since: Moment | None = option(None, "Use posts from this time on, such as 2015-04-30T21:30.", "TIME", parsed=True)
    until: Moment | None = option(None, "Use posts before this time.", "TIME", parsed=True)
    match: str | None = option(None, "Use posts that match this regular expression, in any letter case.", "REGEX")
    language: str | None = option(None, "Use posts in these languages, such as en or en,es.", "CODE")
    by: str | None = option(None, "Compare the groups of a column, `author` or `language`.", "COLUMN")
    reposts: Reposts = option("keep", "Count every repost, count each text once a window, or leave reposts out.")
    private: bool = option(False, "Use direct and followers-only posts too.")
    window: Duration | None = option(
        None, "Cut the posts into windows such as 2m, 1h, 1d or 1mo.", "LENGTH", parsed=True
    )
    step: Duration | None = option(None, "Start a window this often, so that windows slide.", "LENGTH", parsed=True)
    grace: Duration | None = option(
        None, "How long a stream's window waits for late posts.", "LENGTH", unset="10s", parsed=True
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.time_format and self.time_format not in DATE_ORDERS and "%" not in self.time_format:
            choices = f"{', '.join(DATE_ORDERS)} or a pattern like '%d/%m/%Y %H:%M'"
            raise InputError(f"--time-format is {choices}, not {self.time_format!r}.")
        codes = {*re.findall("%(.)", self.time_format or "")}
        if {"H", "p"} <= codes or ({"d", "M"} <= codes and not codes & {*"mbB"}):
            raise InputError(f"--time-format {self.time_format!r} needs %m for the month, and %I with %p.")
        if not all(re.fullmatch("[a-z]{2,3}", code) for code in self.languages):
            raise InputError(f"--language takes codes such as en or en,es, not {self.language!r}.")
        try:
            "".encode(self.encoding or "utf-8")
        except (LookupError, UnicodeError):
            raise InputError(f"--encoding {self.encoding!r} is unknown. Try cp1252, mac-roman or utf-16.") from None
        if self.match:
            check_pattern(self.match, "--match")
        self._check_times()

    def _check_times(self) -> None:
        _ = self.zone, self.grace_length
        window, step, since, until = self.window_length, self.step_length, self.since_time, self.until_time
        if since is not None and until is not None and since >= until:
            raise InputError(f"--since '{self.since}' is not before --until '{self.until}'.")
        if self.window is None:
            if self.step is not None:
                raise InputError("--step needs --window.")
        elif min(window, step) < SECOND:
            raise InputError("--window and --step are at least 1s.")
        elif step > window:
            raise InputError(
                f"--step '{self.step}' is longer than --window '{self.window}', which would leave posts out."
            )
        elif (window % MONTH == 0) != (step % MONTH == 0):
            raise InputError("--window and --step are both in months or years, or neither is.")
        elif window > step * MAX_STEPS_PER_WINDOW:
            raise InputError(f"A window holds at most {MAX_STEPS_PER_WINDOW:,} steps. Choose a longer --step.")

    @property
    def zone(self) -> tzinfo:
        if zone := find_zone(name := self.timezone or "UTC"):
            return zone
        raise InputError(f"--timezone takes a name such as Europe/London or an offset such as +02:00, not {name!r}.")

    @property
    def window_length(self) -> int:
        """0 without a window."""
        return 0 if self.window is None else parse_duration(self.window, "--window")

    @property
    def step_length(self) -> int:
        return self.window_length if self.step is None else parse_duration(self.step, "--step")

    @property
    def grace_length(self) -> int:
        return 10 * SECOND if self.grace is None else parse_duration(self.grace, "--grace")

    @property
    def since_time(self) -> int | None:
        return None if self.since is None else parse_moment(self.since, self.zone, "--since")

    @property
    def until_time(self) -> int | None:
        return None if self.until is None else parse_moment(self.until, self.zone, "--until")

    @property
    def languages(self) -> list[str]:
        codes = self.language.lower().split(",") if self.language else []
        return [re.split("[-_]", code.strip())[0] for code in codes]

    @property
    def needs_times(self) -> bool:
        return any(value is not None for value in (self.window, self.since, self.until))

    @property
    def group_column(self) -> str | None:
        return None if self.by == "language" else self.by


# Those that every reader of posts takes, with or without windows.
READING = tuple(name for name in ReadOptions.__dataclass_fields__ if name not in ("by", "window", "step", "grace"))


def parse_duration(duration: Duration, option: str) -> int:
    """Return the microseconds in a duration such as 90s, 2m or 1h30m."""
    length = -1
    if isinstance(duration, timedelta):
        length = duration // MICROSECOND
    elif (text := str(duration).strip()) == "0":
        length = 0
    elif text and not _AMOUNT.sub("", text):
        amounts = _AMOUNT.findall(text)
        # To pandas, M is a month.
        if all(unit != "M" and unit.lower() in _SECONDS_IN for _, unit in amounts):
            length = round(sum(float(number) * _SECONDS_IN[unit.lower()] for number, unit in amounts) * SECOND)
            length = -1 if re.search("(?i)mo|(?<![a-z])y", text) and length % MONTH else length
    if not 0 <= length <= MAX_DURATION:
        raise InputError(f"{option} takes a duration such as 90s, 2m, 1h, 1d, 1w, 1mo or 1y, not {duration!r}.")
    return length


def check_pattern(pattern: str, role: str) -> None:
    """polars matches in linear time, so it has no look-around and no back-references."""
    import polars as pl

    try:
        pl.Series([""]).str.contains("(?i)" + pattern)
    except (pl.exceptions.ComputeError, UnicodeError) as error:
        cause = re.search("(?m)^error: (.*)", str(error))
        fault = cause[1] if cause else "it is too large"
        raise InputError(f"{role} {pattern!r} cannot be used as a regular expression: {fault}.") from None


def parse_moment(given: Moment, zone: tzinfo, option: str) -> int:
    try:
        moment = given if isinstance(given, datetime) else datetime.fromisoformat(str(given).strip())
    except ValueError:
        raise InputError(f"{option} takes a time such as 2015-04-30 or 2015-04-30T21:30, not {given!r}.") from None
    return (moment.replace(tzinfo=moment.tzinfo or zone) - EPOCH) // MICROSECOND


@cache
def find_zone(name: str) -> tzinfo | None:
    if name.upper() in ("UTC", "GMT", "Z"):
        return UTC
    if offset := re.fullmatch(r"(?:UTC ?|GMT ?)?([+-])([01]?\d)(?::?([0-5]\d))?", name.upper()):
        return timezone(int(offset[1] + "1") * timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0)))
    from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        for known in available_timezones():
            if known.lower() == name.lower().replace(" ", "_"):
                return ZoneInfo(known)
    return None
