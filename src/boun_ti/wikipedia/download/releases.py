"""Finding a wiki's newest complete dump on Wikimedia's site, or on a mirror of it.

There are two layouts. `WIKI/YYYYMMDD/dumpstatus.json` tells which jobs of a database dump are done, and lists their
files. A content export is complete once `other/mediawiki_content_current/WIKI/YYYY-MM-DD/xml/bzip2/SHA256SUMS` exists.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import Any, TypeVar

import httpx

from boun_ti.errors import DownloadError
from boun_ti.wikipedia.client import Client, TryAgain

Parsed = TypeVar("Parsed")

EXPORTS = "other/mediawiki_content_current"
_ARTICLE_JOBS = ["articlesmultistreamdump", "articlesdump"]
# A name from the server becomes a path on this machine.
_DUMP_NAME = re.compile(r"\w[\w.-]{0,150}\.xml[\w-]{0,50}\.bz2", re.ASCII)
_WHOLE_DUMP = re.compile(r"-pages-articles(-multistream)?\.xml\.bz2$")


@dataclass(frozen=True)
class RemoteFile:
    name: str
    folder: str  # under the mirror's address, so that another mirror can finish a download
    size: int
    algorithm: str
    checksum: str

    def url(self, mirror: str) -> str:
        return f"{mirror}/{self.folder}/{self.name}"


@dataclass(frozen=True)
class Release:
    """One set of files that holds all of a wiki's articles. A day gains several as its jobs finish."""

    day: date
    files: list[RemoteFile]


def find_release(client: Client, mirror: str, wiki: str, day: date | None) -> Release:
    """Return the dump of that day, or the newest complete one."""
    dump_days, export_days = ({day}, {day}) if day else _list_days(client, mirror, wiki)
    for candidate in sorted(dump_days | export_days, reverse=True):
        for release in _releases_of(client, mirror, wiki, candidate, candidate in dump_days, candidate in export_days):
            return release
    if day:
        dump_days, export_days = _list_days(client, mirror, wiki)
    if not dump_days and not export_days:
        raise DownloadError(f"{mirror} has no dumps of {wiki}. Wikis have names such as enwiki, simplewiki and itwiki.")
    days = ", ".join(map(str, sorted(dump_days | export_days)[-8:]))
    raise DownloadError(f"{mirror} has no complete dump of {wiki}{f' from {day}' if day else ''}. It lists: {days}.")


def is_offered(client: Client, mirror: str, wiki: str, release: Release) -> bool:
    """Tell whether the mirror still lists those very files."""
    is_export = release.files[0].folder.startswith(EXPORTS)
    return release in _releases_of(client, mirror, wiki, release.day, not is_export, is_export)


def _releases_of(client: Client, mirror: str, wiki: str, day: date, dumps: bool, exports: bool) -> Iterator[Release]:
    """Yield a day's complete releases, best first. A database dump is smaller than an export."""
    for files in _dump_files(client, mirror, f"{wiki}/{day:%Y%m%d}") if dumps else []:
        yield Release(day, sorted(files, key=_page_order))
    if exports and (files := _export_files(client, mirror, f"{EXPORTS}/{wiki}/{day}/xml/bzip2")):
        yield Release(day, sorted(files, key=_page_order))


def _page_order(file: RemoteFile) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", file.name)]


def _list_days(client: Client, mirror: str, wiki: str) -> tuple[set[date], set[date]]:
    dump_days = _days_in(client.get(f"{mirror}/{wiki}/"))
    try:
        return dump_days, _days_in(client.get(f"{mirror}/{EXPORTS}/{wiki}/"))
    except DownloadError:
        if dump_days:  # a mirror may carry one layout, and forbid the other's folder
            return dump_days, set()
        raise


def _days_in(listing: httpx.Response) -> set[date]:
    links = re.findall(r"""(?i)href=["'](?:[^"'<>]{0,200}/)?(\d{4}-?\d\d-?\d\d)/?["']""", listing.text)
    days = set()
    for name in links if listing.is_success else []:
        with suppress(ValueError):
            days.add(date.fromisoformat(name))
    return days


def _read(client: Client, url: str, parse: Callable[[httpx.Response], list[Parsed]]) -> list[Parsed]:
    """An error page in a list's place is retried: taking it for "not complete" would pick an older dump."""

    def attempt() -> list[Parsed]:
        response = client.get_once(url)
        try:
            return parse(response) if response.is_success else []
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            raise TryAgain("the reply is not a list of files") from error

    return client.persist(url, attempt)


def _dump_files(client: Client, mirror: str, folder: str) -> list[list[RemoteFile]]:
    """Return the files of each articles job that is done."""

    def files_of(job: Any) -> list[RemoteFile]:
        names = [name for name in job.get("files", {}) if ".xml" in name]
        names = [name for name in names if _WHOLE_DUMP.search(name)] or names
        entries = {_checked(name): job["files"][name] for name in names}
        algorithm = next((kind for kind in ["sha1", "md5"] if all(kind in entry for entry in entries.values())), "")
        return [
            RemoteFile(name, folder, int(entry["size"]), algorithm, entry[algorithm].lower())
            for name, entry in entries.items()
            if algorithm
        ]

    def parse(response: httpx.Response) -> list[list[RemoteFile]]:
        jobs = response.json()["jobs"]
        done = (jobs[name] for name in _ARTICLE_JOBS if name in jobs and jobs[name]["status"] == "done")
        return list(filter(None, map(files_of, done)))

    return _read(client, f"{mirror}/{folder}/dumpstatus.json", parse)


def _export_files(client: Client, mirror: str, folder: str) -> list[RemoteFile]:
    def parse(response: httpx.Response) -> list[tuple[str, str]]:
        rows = [line.split() for line in response.text.splitlines() if line.strip()]
        if not all(re.fullmatch("[0-9a-f]{64}", row[0]) for row in rows):
            raise ValueError
        return [(_checked(name.removeprefix("*").removeprefix("./")), sha) for sha, name in rows if ".xml" in name]

    files = []
    for name, checksum in _read(client, f"{mirror}/{folder}/SHA256SUMS", parse):
        url = f"{mirror}/{folder}/{name}"
        files.append(RemoteFile(name, folder, client.persist(url, partial(_size, client, url)), "sha256", checksum))
    return files


def _checked(name: str) -> str:
    if not _DUMP_NAME.fullmatch(name):
        raise DownloadError(f"the server lists {name[:80]!r}, which is not the name of a dump file.")
    return name


def _size(client: Client, url: str) -> int:
    with client.stream(url, method="HEAD", headers={"Accept-Encoding": "identity"}) as response:
        check_file_reply(response, url)
        length = response.headers.get("Content-Length", "")
    if not length.isdecimal():
        raise TryAgain("the reply does not give the file's size")
    return int(length)


def check_file_reply(response: httpx.Response, url: str) -> None:
    if response.status_code == httpx.codes.NOT_FOUND:
        raise DownloadError(f"{url} is listed, but is not there. Try another --date or --mirror.")
    if response.is_success and response.headers.get("Content-Type", "").startswith("text/html"):
        raise TryAgain("the reply is a web page, not the file")
