"""What a time says around its hours and minutes: the day, AM or PM, and the zone."""

import re
from datetime import date
from functools import cache, lru_cache
from typing import NamedTuple

from boun_ti.posts.times.zones import LONG_NAME, SHORT_NAMES

_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:length]: number for number, name in enumerate(_MONTH_NAMES.split(), 1) for length in (3, 4, 9)}
_LOCALES = "ca cs da de de_AT el es fi fr hr hu id it nb nl pl pt ro ru sv tr uk"
_FILLER = re.compile(
    r"\b(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|at|of|t|de|del|à|a las?|às|alle|um|om|uhr|kl|г|в)\b"
    r"|(?<=\d)(?:st|nd|rd|th|er|t)\b"
)
_ASIDE = re.compile(r"\([^\d()]+\)|\[[\w/+-]+\]")
_MERIDIEM = re.compile(r"(?<![a-z])([ap])\.? ?m\b\.?")
_OFFSET = re.compile(r"\(?(?:utc|gmt)? ?([+-])(\d\d?)(?::?(\d\d))?(?![\d/.-])")
EXCEL_1970, EXCEL_2100 = 25_569, 73_051
_EPOCH_DAY = date(1970, 1, 1).toordinal()
Days = tuple[int | None, int | None, int | None]


class Day(NamedTuple):
    """Days since 1970 under each of DATE_ORDERS, or None where that order gives no date."""

    day_first: int | None = None
    month_first: int | None = None
    year_first: int | None = None
    dotted: bool = False
    meridiem: str | None = None
    offset_minutes: int | None = None
    zone: str | None = None


@lru_cache(maxsize=4096)
def read_day(before: str, after: str) -> Day:
    """Read the lower-case text on each side of a clock time. Anything that is not understood gives no day."""
    meridiem = found[1] if (found := _MERIDIEM.search(f"{before} {after}")) else None
    before, after = (_MERIDIEM.sub(" ", text).replace("\N{MINUS SIGN}", "-") for text in (before, after))
    offset = zone = None
    if found := _OFFSET.match(after.lstrip()):
        offset = int(found[1] + "1") * (int(found[2]) * 60 + int(found[3] or 0))
        # After an offset, the name of its zone adds nothing.
        after = _ASIDE.sub(" ", after.replace(found[0], " ", 1))
    elif found := re.search(LONG_NAME, after):
        zone, after = found[0].title(), after.replace(found[0], " ")
    text = _FILLER.sub(" ", f"{before} {after}")
    parts: list[str] = []
    for part in re.findall(r"[0-9]+|[^\W\d_]+", text):
        if part in SHORT_NAMES or (len(parts) == 3 and re.fullmatch("[a-z]{2,3}t", part)):
            zone = part.upper()
        else:
            parts.append(part)
    if zone in ("Z", "UTC", "GMT") and offset is None:
        offset = 0
    if offset is not None and abs(offset) > 14 * 60:
        return Day()
    dotted = bool(re.search(r"\d\. ?\d+\. ?\d", text))
    return Day(*_days(parts), dotted, meridiem, offset, zone if offset is None else None)


def _days(parts: list[str]) -> Days:
    if len(parts) == 1 and parts[0].isdecimal() and int(parts[0]) in range(EXCEL_1970, EXCEL_2100):
        return (int(parts[0]) - EXCEL_1970,) * 3
    if len(parts) == 1 and len(parts[0]) == 8:
        parts = [parts[0][:4], parts[0][4:6], parts[0][6:]]
    numbers = [part for part in parts if part.isascii() and part.isdigit() and len(part) <= 4]
    words = [part for part in parts if part not in numbers]
    if len(numbers) == 2 and 0 < len(words) <= 2:
        months = [_MONTHS.get(word) or _in_other_languages().get(word, -1) for word in words]
        year, day = numbers if len(numbers[0]) == 4 else reversed(numbers)
        # A weekday comes first, and may be spelled like a month, as "mar." is.
        is_known = all(_in_other_languages().get(f"day {word}") for word in words[:-1])
        return (_day(year, months[-1], day) if is_known else None,) * 3
    if len(numbers) != 3 or words:
        return None, None, None
    first, second, last = numbers
    year_first = _day(first, int(second), last) if len(last) <= 2 else None
    if len(first) == 4:
        return (year_first,) * 3
    return _day(last, int(second), first), _day(last, int(first), second), year_first


@cache
def _in_other_languages() -> dict[str, int]:
    """Months by their names, and weekdays as "day NAME". A name of two months, such as "listopad", is of none."""
    from babel.dates import get_day_names, get_month_names

    names: dict[str, int] = {}
    for locale in _LOCALES.split():
        for width in ("wide", "abbreviated"):
            names |= {f"day {name.lower().strip('.')}": 1 for name in get_day_names(width, "format", locale).values()}
            for context in ("format", "stand-alone"):
                for month, name in get_month_names(width, context, locale).items():
                    word = name.lower().strip(".").removeprefix("de ")
                    for spelling in {word, word[:3]} if locale in ("de", "es", "nl") else {word}:
                        names[spelling] = month if names.get(spelling, month) == month else -1
    return names | {"mrz": 3}


def _day(year: str, month: int, day: str) -> int | None:
    if len(year) not in (2, 4):
        return None
    century = 0 if len(year) == 4 else 1900 if int(year) >= 69 else 2000
    try:
        return date(century + int(year), month, int(day)).toordinal() - _EPOCH_DAY
    except ValueError:
        return None
