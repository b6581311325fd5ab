"""Reading Wikimedia's page-view dumps, and saved replies of its API, for a few titles."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np
import polars as pl

from boun_ti.errors import InputError
from boun_ti.files import PathLike, list_files, open_bytes
from boun_ti.progress import progress
from boun_ti.threads import thread_count
from boun_ti.wikipedia.history.revisions import Span
from boun_ti.wikipedia.pageviews.recordings import COUNTS, DAY, HOUR, PageViews, Recording
from boun_ti.wikipedia.site import Site

BLOCK_BYTES = 1 << 23
LONGEST_LINE = 1 << 20
LARGEST_REPLY = 1 << 26

_DUMP_NAME = re.compile(r"page(?:counts|views)-(\d{6})(\d\d)?(?:-(\d\d)\d{4}|-(user|spider|automated))(?!\w)", re.I)
_DUMP_LINE = re.compile(rb"^\S+ \S* (\d+ \d+|.*\d+ [A-_]\d+\S*)\s*$", re.M)
_PROJECT_MARKS = {"wikibooks": ".b", "wiktionary": ".d", "wikinews": ".n", "wikiquote": ".q", "wikisource": ".s",
                  "wikiversity": ".v", "wikivoyage": ".voy"}  # fmt: skip


@dataclass(frozen=True)
class _Dump:
    """A file of `periods` periods in a row. Where there are several, its lines name them by letter."""

    path: Path
    start: int
    length: int
    periods: int


def read_pageviews(
    paths: Sequence[PathLike], site: Site, wanted: Mapping[str, Sequence[Span]], threads: int | None = None
) -> PageViews:
    """Read the views of each wanted title from the files that touch any of its spans. No other dump is opened."""
    dumps, replies = _sort_files(paths)
    rows = [(title, *span) for title, spans in wanted.items() for span in spans]
    asked = pl.DataFrame(rows, {"title": pl.String, "start": pl.Int64, "end": pl.Int64}, orient="row")

    def titles_in(dump: _Dump) -> pl.Series:
        return asked["title"].filter(
            (asked["end"] > dump.start) & (asked["start"] < dump.start + dump.length * dump.periods)
        )

    dumps = [dump for dump in dumps if len(titles_in(dump))]
    by_length: dict[int, list[tuple[_Dump, pl.DataFrame]]] = defaultdict(list)
    pool = ThreadPoolExecutor(thread_count(threads))
    try:
        with progress("Reading page views", len(dumps), " files") as bar:
            read = pool.map(lambda dump: _read_dump(dump, site, titles_in(dump)), dumps)
            for dump, counts in zip(dumps, read, strict=True):
                if counts is not None:
                    by_length[dump.length].append((dump, counts))
                bar.update()
    finally:
        pool.shutdown(cancel_futures=True)
    recordings = [
        Recording(
            length,
            np.concatenate([dump.start + length * np.arange(dump.periods) for dump, _ in parts]),
            pl.concat(counts for _, counts in parts),
        )
        for length, parts in by_length.items()
    ]
    return PageViews(recordings + [recording for path in replies for recording in _read_reply(path, site, wanted)])


def recordings_of_reply(reply: Any, site: Site) -> dict[str, Recording]:
    """Return each title's views in a reply of the REST API, which leaves out the days with none."""
    days: dict[str, dict[int, int]] = defaultdict(lambda: defaultdict(int))
    for item in reply["items"]:
        if item["granularity"] != "daily":
            raise ValueError(f"its views are {item['granularity']}, not daily")
        if item["project"].removesuffix(".org") == site.project:
            days[site.normalise(item["article"])][_moment(item["timestamp"][:8])] += int(item["views"])
    return {
        title: Recording(
            DAY,
            np.arange(min(views), max(views) + DAY, DAY),
            pl.DataFrame({"title": title, "start": list(views), "views": list(views.values())}, COUNTS),
        )
        for title, views in days.items()
    }


def _sort_files(paths: Sequence[PathLike]) -> tuple[list[_Dump], list[Path]]:
    """Tell dumps from replies. Bots' views are left out, and so are the other files that a mirror's folders hold."""
    dumps, replies = [], []
    files = list_files(paths)
    for path in files:
        if ".json" in (suffix.lower() for suffix in path.suffixes):
            replies.append(path)
        elif (name := _DUMP_NAME.search(path.name)) and (name[4] or "user").lower() == "user":
            dumps.append(_dump_named(path, *name.groups()[:3]))
    usable = {*replies, *(dump.path for dump in dumps)}
    for given in paths:
        if usable.isdisjoint(found := list_files([given])) and not _DUMP_NAME.search(found[0].name):
            raise InputError(
                f"{given} gives no page views. A dump's name tells its time, as in pageviews-20240131-230000.gz or "
                "pageviews-20240131-user.bz2, and a saved API reply ends in .json."
            )
    return dumps, replies


def _dump_named(path: Path, month: str, day: str | None, hour: str | None) -> _Dump:
    try:
        start = _moment(month + (day or "01"))
    except ValueError:
        raise InputError(f"{path} has an impossible date in its name.") from None
    if hour:  # The name gives the end of the hour.
        return _Dump(path, start + (int(hour) - 1) * HOUR, HOUR, 1)
    if day:
        return _Dump(path, start, HOUR, 24)
    next_month = datetime.strptime(month, "%Y%m") + timedelta(31)
    return _Dump(path, start, DAY, (_moment(f"{next_month:%Y%m}01") - start) // DAY)


def _moment(day: str) -> int:
    return int(datetime.strptime(day, "%Y%m%d").replace(tzinfo=UTC).timestamp()) * 1_000_000


def _read_dump(dump: _Dump, site: Site, wanted: pl.Series) -> pl.DataFrame | None:
    """Return None if the file says nothing of this wiki."""
    language, family = site.project.split(".")
    mark = _PROJECT_MARKS.get(family, "")
    domains = [site.project, *(language + edition + mark for edition in ("", ".m", ".zero"))]
    found = []
    for block in _blocks(dump.path):
        if not any(f"{domain} ".encode() in block for domain in domains):
            continue
        lines = pl.Series("line", [block.decode("utf-8-sig", "replace")]).str.split("\n").explode(empty_as_null=False)
        fields = lines.str.splitn(" ", 3).struct.rename_fields(["domain", "title", "rest"]).struct.unnest()
        fields = fields.filter(pl.col("domain").is_in(domains)).drop_nulls()
        if len(fields):
            fields = fields.with_columns(title=_titles(fields["title"], site))
            found.append(_counts(fields.filter(pl.col("title").is_in(wanted.implode())), dump))
    return pl.concat(found) if found else None


def _blocks(path: Path) -> Iterator[bytes]:
    with open_bytes(path) as stream:
        while block := stream.read(BLOCK_BYTES) + stream.readline(LONGEST_LINE):
            if not _DUMP_LINE.search(block[:4096]) and block.strip():
                raise InputError(f"{path} is not a page-view dump: its lines are not like 'en Otter 12 0'.")
            last_line = block.rpartition(b"\n")[2][:4096]
            if last_line.strip() and not _DUMP_LINE.match(last_line):
                raise InputError(f"{path} is cut off: it ends inside a line.")
            yield block


def _titles(written: pl.Series, site: Site) -> pl.Series:
    """Return titles as the wiki stores them. Only the few that are escaped or start small go through Python."""
    titles = written.str.replace_all("_", " ", literal=True)
    odd = written.str.contains(r'%|^["\p{Ll}]').arg_true()
    return titles.scatter(
        odd, pl.Series([site.normalise(_unescaped(one)) for one in written.gather(odd)], dtype=pl.String)
    )


def _unescaped(title: str) -> str:
    if title.startswith('"') and '\\"' in title:
        title = title[1:-1].replace('\\"', '"')
    return unquote(title)


def _counts(fields: pl.DataFrame, dump: _Dump) -> pl.DataFrame:
    if dump.periods == 1:
        period, views = pl.lit(0, pl.Int64), pl.col("rest").str.extract(r"^(\d+)")
    else:
        marks = pl.col("rest").str.extract(r"(\S+)\s*$").str.extract_all(r"[A-_]\d+")
        fields = fields.with_columns(rest=marks).explode("rest", empty_as_null=False)
        letters = {chr(ord("A") + period): period for period in range(dump.periods)}
        period = pl.col("rest").str.head(1).replace_strict(letters, default=None, return_dtype=pl.Int64)
        views = pl.col("rest").str.slice(1)
    return (
        fields.with_columns(start=dump.start + period * dump.length, views=views.cast(pl.Int64, strict=False))
        .select(*COUNTS)
        .drop_nulls()
    )


def _read_reply(path: Path, site: Site, titles: Collection[str]) -> list[Recording]:
    with open_bytes(path) as stream:
        text = stream.read(LARGEST_REPLY + 1)
    if len(text) > LARGEST_REPLY:
        raise InputError(f"{path} is over {LARGEST_REPLY >> 20} MB, too large for a reply of the page-view API.")
    try:
        recordings = recordings_of_reply(json.loads(text), site)
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise InputError(f"{path} is not a daily reply of the page-view API: {cause}.") from error
    return [recording for title, recording in recordings.items() if title in titles]
