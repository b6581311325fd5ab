"""Zones by the names that files give them, and between UTC and what their clocks read, in microseconds."""

import re
from datetime import datetime, timedelta, timezone, tzinfo
from functools import lru_cache
from typing import Literal
from zoneinfo import ZoneInfo, available_timezones

import numpy as np
import polars as pl
from numpy.typing import NDArray

from boun_ti.posts.options import DAY, MICROSECOND, find_zone

Times = NDArray[np.int64]

# Hours east of UTC.
_ABBREVIATIONS = {
    name: hours
    for hours, names in {
        -10: "hst",
        -9: "akst",
        -8: "pst akdt",
        -7: "mst pdt",
        -6: "mdt",
        -5: "est cdt",
        -4: "edt",
        -3: "brt",
        0: "z ut utc gmt wet",
        1: "cet mez west",
        2: "cest mesz eet sast",
        3: "eest msk",
        5: "pkt",
        7: "wib",
        8: "awst hkt sgt",
        9: "jst kst",
        9.5: "acst",
        10: "aest",
        10.5: "acdt",
        11: "aedt",
        12: "nzst",
        13: "nzdt",
    }.items()
    for name in names.split()
}
_OF_SEVERAL_ZONES = {"cst": (-6, 8), "ist": (1, 2, 5.5), "bst": (1, 6), "ast": (-4, 3), "sst": (-11, 8), "gst": (-2, 4)}
_AMERICAN = {"et": "America/New_York", "ct": "America/Chicago", "mt": "America/Denver", "pt": "America/Los_Angeles"}
SHORT_NAMES = {*_ABBREVIATIONS, *_OF_SEVERAL_ZONES, *_AMERICAN}
_PLACE = r"\b(?:africa|america|antarctica|asia|atlantic|australia|canada|etc|europe|indian|pacific|us)/[\w/+-]+"
LONG_NAME = _PLACE + r"|\b(?:[^\W\d]+\.? ){1,4}time\b"
_AMERICAN_NAME = re.compile(r"(?=(.))(?:eastern|central|mountain|pacific)(?: (?=(.))(?:standard|daylight))?(?: time)?")


@lru_cache(maxsize=1024)
def zone_named(name: str, users: tzinfo | None, hint: str | None = None) -> tzinfo | None:
    """Return None for an unknown or ambiguous name. The user's zone, or a hint such as "+0530", may settle it."""
    name = name.strip().lower()
    if american := _AMERICAN_NAME.fullmatch(name):
        name = american.expand(r"\1\2t")
    own = {(day.tzname() or "").lower(): day for day in (datetime(2020, month, 1, tzinfo=users) for month in (1, 7))}
    if users and name in own:
        return users if len(own) == 1 else timezone(own[name].utcoffset() or timedelta())
    if name in _ABBREVIATIONS:
        return timezone(timedelta(hours=_ABBREVIATIONS[name]))
    if name in _OF_SEVERAL_ZONES:
        meanings = [timezone(timedelta(hours=hours)) for hours in _OF_SEVERAL_ZONES[name]]
        # A zone with no abbreviation of its own may go by any.
        return find_zone(hint) if hint and find_zone(hint) in meanings else None if "".join(own).isalpha() else users
    if name.endswith(" time"):
        from babel.core import get_global

        windows = {key.lower(): zone for key, zone in get_global("windows_zone_mapping").items()}
        name = windows.get(re.sub("daylight|summer", "standard", name), name)
    return find_zone(_AMERICAN.get(name, name)) or users


@lru_cache(maxsize=1024)
def zone_in_heading(heading: str) -> str | None:
    """Return the zone that a column's name states, as "Date (UTC+3)", "time_pdt" and "Date (Moscow time)" do."""
    if found := re.search(r"(?i)(?:utc|gmt) ?([+-]\d[\d:]*)", heading):
        return found[1]
    for aside in re.findall(r"[(\[] *(.+?) *[)\]]", heading):
        is_name = re.fullmatch(rf"[A-Z]{{1,4}}T|[+-]\d[\d:]+|(?i:{LONG_NAME})", aside)
        if (is_name or _AMERICAN_NAME.fullmatch(aside.lower())) and "local" not in aside.lower():
            return aside
        if aside.istitle() and (
            cities := [one for one in available_timezones() if one.endswith(f"/{aside.replace(' ', '_')}")]
        ):
            return min(cities)
    if found := re.search(_PLACE, heading, re.IGNORECASE):
        return found[0]
    first, *others = re.findall("[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading).lower()) or [""]
    # "est_time" is an estimate.
    words = others if first not in ("utc", "gmt") else [first]
    return next((word.upper() for word in words if word in SHORT_NAMES and word != "west"), None)


def to_local(times: Times, zone: tzinfo) -> Times:
    if not isinstance(zone, ZoneInfo):
        return times + _fixed_offset(zone)
    moments = pl.Series(times).cast(pl.Datetime("us", "UTC")).dt.convert_time_zone(zone.key)
    return moments.dt.replace_time_zone(None).to_physical().to_numpy()


def to_utc(readings: Times, zone: tzinfo, repeated: Literal["earliest", "latest"] = "earliest") -> Times:
    """A reading that the clocks skipped is taken as if they had not yet been put forward."""
    if not isinstance(zone, ZoneInfo):
        return readings - _fixed_offset(zone)
    moments = pl.Series(readings).cast(pl.Datetime("us"))
    moments = moments.dt.replace_time_zone(zone.key, ambiguous=repeated, non_existent="null").to_physical()
    times = moments.fill_null(0).to_numpy(writable=True)
    skipped = moments.is_null().to_numpy()
    day_before = readings[skipped] - DAY
    times[skipped] = readings[skipped] - (to_local(day_before, zone) - day_before)
    return times


def _fixed_offset(zone: tzinfo) -> int:
    offset = zone.utcoffset(None)
    return offset // MICROSECOND if offset else 0
