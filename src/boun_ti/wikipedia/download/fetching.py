"""Downloading a dump: one connection, resumed after any break, and kept only once its checksum holds."""

import hashlib
import os
import re
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date as Date
from pathlib import Path

import httpx
from filelock import FileLock, Timeout
from tqdm import tqdm

from boun_ti.errors import DownloadError, InputError, StoreError
from boun_ti.progress import log, progress
from boun_ti.wikipedia.client import Client, TryAgain
from boun_ti.wikipedia.download.cache import DumpCache, part_of
from boun_ti.wikipedia.download.releases import Release, RemoteFile, check_file_reply

WIKIMEDIA = "https://dumps.wikimedia.org"
# The most that a build holds on disk, for each byte of a bzip2 dump: `python -m benchmarks.building disk`.
BUILD_BYTES_PER_BYTE = 1.8


@dataclass(frozen=True)
class Arrival:
    """How far one of a dump's files has come. Until it lies at its own path, nothing vouches for its bytes."""

    path: Path
    size: int
    checksum: str
    lies_at: Path
    length: int


Watcher = Callable[[Arrival], object]


def fetch_dump(
    wiki: str, date: str | None, mirror: str | None, folder: Path, watcher: Watcher = lambda _: None
) -> list[Path]:
    """Return the files of a wiki's dump under `folder`, downloading what is not there yet.

    With no date, each call keeps to the release that the first one chose, until `finish_dump`. `watcher` hears
    of every file, and again whenever one grows, is emptied or is moved.
    """
    wiki, day, mirror = _wiki_name(wiki), _day(date), _mirror(mirror)
    cache = DumpCache(folder, wiki)
    with Client() as client:
        release = cache.choose(client, mirror, day)
        target = cache.folder_of(release.day)
        try:
            target.mkdir(parents=True, exist_ok=True)
            with FileLock(target / ".lock", blocking=False):
                cache.begin(release, as_newest=day is None)
                _fetch_all(client, mirror, wiki, release, target, watcher)
        except Timeout as error:
            raise StoreError(f"{target} is being downloaded by another command. Wait for it to end.") from error
        except OSError as error:
            raise StoreError(f"{target} cannot be written: {error.strerror}. The same command will go on.") from error
    return [target / file.name for file in release.files]


def finish_dump(wiki: str, date: str | None, folder: Path) -> None:
    """Say that the dump is indexed, so that the same command looks for a newer one."""
    if _day(date) is None:
        DumpCache(folder, _wiki_name(wiki)).forget_newest()


def _wiki_name(typed: str) -> str:
    name = typed.strip().lower().replace("-", "_")
    if host := re.fullmatch(r"(?:https?://)?(\w+)\.(wik\w+)\.org/?", name):
        name = host[1] + host[2].removesuffix("pedia")
    name += "" if "wik" in name else "wiki"
    if not re.fullmatch("[a-z][a-z0-9_]{4,60}", name):
        raise InputError(f"{typed!r} is not the name of a wiki. Give one such as enwiki, simplewiki or itwiki.")
    return name


def _day(typed: str | None) -> Date | None:
    if typed is None or typed.strip().lower() == "latest":
        return None
    try:
        return Date.fromisoformat(re.sub("[/.]", "-", typed.strip()))
    except ValueError:
        raise InputError(f"{typed!r} is not the date of a dump. Give one such as 2026-01-01 or 20260101.") from None


def _mirror(typed: str | None) -> str:
    mirror = (typed or WIKIMEDIA).strip().rstrip("/")
    if not re.fullmatch(r"https?://[^\s/]\S*", mirror):
        raise InputError(f"{typed!r} is not a mirror's address. Give one that starts with https://.")
    return mirror


def _fetch_all(client: Client, mirror: str, wiki: str, release: Release, folder: Path, watcher: Watcher) -> None:
    missing = [file for file in release.files if not _is_sound(folder / file.name, file)]
    total = sum(file.size for file in release.files)
    left = sum(max(file.size - _size_of(part_of(folder, file)), 0) for file in missing)
    free = shutil.disk_usage(folder).free
    log.info(
        "The %s dump of %s is %s, with %s to download. It is kept in %s, which has %s free.",
        *(wiki, release.day, _in_units(total), _in_units(left) if left else "nothing", folder, _in_units(free)),
    )
    log.info("Building the index needs about %s more disk space.", _in_units(BUILD_BYTES_PER_BYTE * total))
    if left > free:
        raise StoreError(f"{folder} has {_in_units(free)} free, and the download needs {_in_units(left)}.")
    for file in release.files:
        if file not in missing:
            watcher(_arrival(folder, file, folder / file.name, file.size))
    with progress("Downloading", left) as bar:
        for file in missing:
            _fetch(client, file.url(mirror), file, folder, bar.update, watcher)


def _arrival(folder: Path, file: RemoteFile, lies_at: Path, length: int) -> Arrival:
    return Arrival(folder / file.name, file.size, file.checksum, lies_at, length)


def _fetch(
    client: Client, url: str, file: RemoteFile, folder: Path, count: Callable[[int], object], watcher: Watcher
) -> None:
    part = part_of(folder, file)

    def advance(length: int, added: int) -> None:
        count(added)
        watcher(_arrival(folder, file, part, length))

    for _ in range(2):
        client.persist(url, lambda: _go_on(client, url, file, part, advance))
        if _is_sound(part, file):
            watcher(_arrival(folder, file, part.replace(folder / file.name), file.size))
            return
        part.unlink()
        advance(0, 0)
        log.info("%s does not match its checksum.", file.name)
    raise DownloadError(f"{url} failed its {file.algorithm} checksum twice. Try another --mirror.")


def _go_on(client: Client, url: str, file: RemoteFile, part: Path, advance: Callable[[int, int], None]) -> None:
    """Add to the part until it has the file's size."""
    with part.open("ab") as out:
        had = out.tell()
        if had >= file.size:
            return
        headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={had}-"} if had else {})
        try:
            with client.stream(url, headers=headers) as response:
                check_file_reply(response, url)
                position = _start_of(response, file, had)
                for chunk in response.iter_raw():
                    if position == 0 and not b"BZh".startswith(chunk[:3]):
                        raise TryAgain("the reply is not a bzip2 file")
                    if position + len(chunk) > file.size:
                        raise TryAgain("the reply is longer than the file")
                    # A server that ignores ranges sends again what is here already.
                    added = out.write(chunk[max(had - position, 0) :])
                    out.flush()
                    advance(out.tell(), added)
                    position += len(chunk)
            if position < file.size:
                raise TryAgain("the reply ended early")
        except TryAgain as failure:
            failure.got_further = out.tell() > had
            raise
        os.fsync(out.fileno())


def _start_of(response: httpx.Response, file: RemoteFile, had: int) -> int:
    """Return where in the file a reply starts, once its headers show that it is the file."""
    length = response.headers.get("Content-Length", str(file.size))
    if response.status_code == httpx.codes.OK and length == str(file.size):
        return 0
    span = re.fullmatch(r"bytes (\d{1,18})-\d+/(\d{1,18})", response.headers.get("Content-Range", ""))
    if span and int(span[1]) <= had and int(span[2]) == file.size:
        return int(span[1])
    raise TryAgain(f"the reply is not the file of {file.size:,} bytes that is listed")


def _size_of(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _is_sound(path: Path, file: RemoteFile) -> bool:
    if not path.exists() or path.stat().st_size != file.size:
        return False
    with path.open("rb") as content:
        return hashlib.file_digest(content, file.algorithm).hexdigest() == file.checksum


def _in_units(size: float) -> str:
    return re.sub("(?=[a-zA-Z])", " ", tqdm.format_sizeof(size, "B"), count=1)
