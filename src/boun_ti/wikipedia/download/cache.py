"""The dumps of one wiki that were downloaded or begun, and which release a command should therefore take."""

from contextlib import suppress
from datetime import date
from pathlib import Path

import msgspec

from boun_ti.errors import DownloadError
from boun_ti.progress import log
from boun_ti.wikipedia.client import Client
from boun_ti.wikipedia.download.releases import Release, RemoteFile, find_release, is_offered
from boun_ti.writing import replacing

# These and the parts are hidden, so a build that is given the folder passes over them.
_RELEASE = ".release.json"  # in a day's folder: the files that were chosen for it
_NEWEST = ".newest.json"  # what a command with no date chose, until it has made its index


class DumpCache:
    def __init__(self, folder: Path, wiki: str) -> None:
        self._folder, self._wiki = folder / wiki, wiki

    def folder_of(self, day: date) -> Path:
        return self._folder / f"{day:%Y%m%d}"

    def choose(self, client: Client, mirror: str, day: date | None) -> Release:
        """Return the release that the same command began, if it can be finished. Otherwise ask the mirror."""
        begun = _read(self.folder_of(day) / _RELEASE if day else self._folder / _NEWEST)
        if begun and self._can_finish(client, mirror, begun):
            return begun
        if day:
            return find_release(client, mirror, self._wiki, day)
        kept = filter(None, map(_read, sorted(self._folder.glob(f"*/{_RELEASE}"), reverse=True)))
        whole = next(filter(self._is_whole, kept), None)
        try:
            newest = find_release(client, mirror, self._wiki, None)
        except DownloadError as error:
            if not whole:
                raise
            log.warning("%s The dump of %s, which was downloaded before, is used.", error, whole.day)
            return whole
        if whole and whole.day >= newest.day:
            return whole
        begun = _read(self.folder_of(newest.day) / _RELEASE)
        return begun if begun and self._can_finish(client, mirror, begun) else newest

    def begin(self, release: Release, as_newest: bool) -> None:
        for path in [self.folder_of(release.day) / _RELEASE, *[self._folder / _NEWEST] * as_newest]:
            with replacing(path) as file:
                file.write(msgspec.json.encode(release))

    def forget_newest(self) -> None:
        (self._folder / _NEWEST).unlink(missing_ok=True)

    def _can_finish(self, client: Client, mirror: str, release: Release) -> bool:
        folder = self.folder_of(release.day)
        if self._is_whole(release):
            return True
        if not any(path.exists() for file in release.files for path in (folder / file.name, part_of(folder, file))):
            return False
        if not (offered := is_offered(client, mirror, self._wiki, release)):
            log.warning("%s no longer has the files that were begun in %s. You may delete them.", mirror, folder)
        return offered

    def _is_whole(self, release: Release) -> bool:
        return all((self.folder_of(release.day) / file.name).is_file() for file in release.files)


def part_of(folder: Path, file: RemoteFile) -> Path:
    """Return where a file lies until its checksum holds."""
    return folder / f".{file.name}.part"


def _read(path: Path) -> Release | None:
    with suppress(FileNotFoundError, msgspec.DecodeError):
        return msgspec.json.decode(path.read_bytes(), type=Release)
    return None
