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
_LISTED = """
    hst -10  akst -9  akdt -8  pst -8  pdt -7  mst -7  mdt -6  cdt -5  est -5  edt -4  brt -3  z 0  ut 0  utc 0  gmt 0
    wet 0  west 1  cet 1  mez 1  cest 2  mesz 2  eet 2  sast 2  eest 3  msk 3  pkt 5  wib 7  awst 8  hkt 8  sgt 8
    wita 8  jst 9  kst 9  acst 9.5  aest 10  acdt 10.5  aedt 11  nzst 12  nzdt 13
"""
_ABBREVIATIONS = {name: float(hours) for name, hours in re.findall(r"(\w+) (\S+)", _LISTED)}
_OF_SEVERAL_ZONES = {"cst": (-6, 8), "ist": (1, 2, 5.5), "bst": (1, 6), "ast": (-4, 3), "sst": (-11, 8), "gst": (-2, 4)}
_AMERICAN = {"et": "America/New_York", "ct": "America/Chicago", "mt": "America/Denver", "pt": "America/Los_Angeles"}
SHORT_NAMES = {*_ABBREVIATIONS, *_OF_SEVERAL_ZONES, *_AMERICAN}
_PLACE = r"\b(?:africa|america|antarctica|asia|atlantic|australia|canada|etc|europe|indian|pacific|us)/[\w/+-]+"
LONG_NAME = _PLACE + r"|\b(?:[^\W\d]+\.? ){1,4}time\b"
# A column of these holds zones whatever its name. "MT" could be a state, and "WEST" a region.
SURE_ZONE = "|".join([rf"[+-]\d\d:\d\d|(?i:{_PLACE})", *(name.upper() for name in SHORT_NAMES if len(name) == 3)])
_AMERICAN_NAME = re.compile(r"(?=(.))(?:eastern|central|mountain|pacific)(?: (?=(.))(?:standard|daylight))?(?: time)?")
_LABELLED = re.compile(r'(?i)\b(?:time[ _]?zone|tz)(?: is|"?\s*[:=,;|\t])[ :=,;|\t"]*([^,;|\t\n"]+)')
_IN_A_TITLE = re.compile(rf"(?i:{_PLACE}|(?:utc|gmt) ?[+-]\d[\d:]*)|(?:[A-Z][a-z]+ ){{1,3}}[Tt]ime\b")
_SHORT_IN_A_TITLE = re.compile(r"(?:\(|\b(?i:times?|timestamps?|dates?)\b[ a-z:]*)([A-Z]{2,4})\b")


@lru_cache(maxsize=1024)
def zone_named(name: str, users: tzinfo | None, hint: str | None = None) -> tzinfo | None:
    """Return None for an unknown or ambiguous name. The user's zone, or a hint such as "+0530", may settle it."""
    is_a_name, name = re.fullmatch(r"[A-Z]+|.* [Tt]ime|.+/.+", name.strip()), name.strip().lower()
    if menu := re.fullmatch(r"\(((?:utc|gmt)[\d:+-]*)\) *(.*?)(?: \(.*\))?", name):  # as in a menu of Windows
        return zone_named(menu[2], None) or find_zone(menu[1])
    if re.fullmatch(r"[+-]?(1[0-4]|\d)(\.\d+)?", name):
        return timezone(timedelta(hours=float(name)))
    if american := _AMERICAN_NAME.fullmatch(name):
        name = american.expand(r"\1\2t")
    own = {(day.tzname() or "").lower(): day for day in (datetime(2020, month, 1, tzinfo=users) for month in (1, 7))}
    if users and name in own:
        return users if len(own) == 1 else timezone(own[name].utcoffset() or timedelta())
    if name in _ABBREVIATIONS:
        return timezone(timedelta(hours=_ABBREVIATIONS[name]))
    if hint and find_zone(hint) in [timezone(timedelta(hours=hours)) for hours in _OF_SEVERAL_ZONES.get(name, ())]:
        return find_zone(hint)
    if name.endswith(" time"):
        from babel.core import get_global

        cities = (zone for zone in sorted(available_timezones()) if not re.search("/(North|South|East|West)$", zone))
        long_names = {zone.rpartition("/")[2].replace("_", " ").lower() + " time": zone for zone in cities}
        long_names |= {key.lower(): zone for key, zone in get_global("windows_zone_mapping").items()}
        name = long_names.get(re.sub("daylight|summer", "standard", name), name)
    # A zone with no abbreviation of its own may go by any.
    return find_zone(_AMERICAN.get(name, name)) or (None if is_a_name and "".join(own).isalpha() else users)


@lru_cache(maxsize=1024)
def zone_in_heading(heading: str) -> str | None:
    """Return the zone that a column's name states, as "Date (UTC+3)", "time_pdt" and "Date (Moscow time)" do."""
    if found := re.search(r"(?i)(?:utc|gmt) ?([+-]\d[\d:]*)", heading):
        return found[1]
    for aside in re.findall(r"[(\[] *(.+?) *[)\]]", heading):
        is_name = re.fullmatch(rf"[A-Z]{{1,4}}T|[+-]\d[\d:]+|(?i:{LONG_NAME})", aside)
        if is_name and "local" not in aside.lower():
            return aside
        if aside.istitle() and zone_named(f"{aside} time", None):
            return f"{aside} time"
    if found := re.search(rf"{_PLACE}|(?<=[ _-])(?:{_AMERICAN_NAME.pattern})$", heading, re.IGNORECASE):
        return found[0]
    if found := re.fullmatch(r"[A-Z]?[a-z]+(?: [A-Z]?[a-z]+)* ([A-Z]{2,3}T)", heading):
        return found[1]
    first, *others = re.findall("[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading).lower()) or [""]
    # "est_time" is an estimate.
    words = others if first not in ("utc", "gmt") else [first]
    return next((word.upper() for word in words if word in SHORT_NAMES and word != "west"), None)


def zone_in_title(title: str) -> str | None:
    """Return the zone that the lines above a table state. One after a clock time is only that time's."""
    title = re.sub(r"\d:\d\d(?: ?[AP]M)? ?[A-Z]{2,4}\b", "", title)
    known = [found[0] for found in _IN_A_TITLE.finditer(title) if zone_named(found[0], None)]
    known += [short for short in _SHORT_IN_A_TITLE.findall(title) if short.lower() in SHORT_NAMES]
    stated = found[1].strip(" .") if (found := _LABELLED.search(title)) else None
    return stated if stated and (zone_named(stated, None) or not known) else next(iter(known), None)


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
