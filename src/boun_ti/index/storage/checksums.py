"""The size and checksum of each file in a folder, and which files are known to match theirs."""

import os
import threading
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

import msgspec
import xxhash

from boun_ti.errors import InputError, StoreError
from boun_ti.index.storage.arrays import damaged
from boun_ti.jobs import Workers, stop_if_abandoned
from boun_ti.progress import progress
from boun_ti.writing import cache_folder, replacing

# From a file's path within its folder, with forward slashes, to its bytes and its XXH3-64.
Checksums = Mapping[str, tuple[int, str]]
# From the same path to a hash of its checksum and times. No program can set a file's time of change, so a copy of the
# file, or a write to it, gives another stamp.
Stamps = Mapping[str, str]

_READ_BYTES = 1 << 20


def file_names(folder: Path) -> list[str]:
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def checksum_of(path: Path) -> tuple[int, str]:
    digest, buffer = xxhash.xxh3_64(), memoryview(bytearray(_READ_BYTES))
    with path.open("rb", buffering=0) as file:
        while size := file.readinto(buffer):
            stop_if_abandoned()
            digest.update(buffer[:size])
        return file.tell(), digest.hexdigest()


def file_state(path: bytes) -> tuple[int, ...]:
    """Return what any write to a file changes, or nothing if it is gone."""
    try:
        status = os.stat(path)  # noqa: PTH116 (a server does this for every file and request)
    except OSError:
        return ()
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def check_sizes(folder: Path, checksums: Checksums) -> Stamps:
    """Raise unless each file is there, whole. Return their stamps."""
    stamps = {}
    for name, (size, checksum) in checksums.items():
        try:
            status = (folder / name).stat()
        except (FileNotFoundError, NotADirectoryError) as error:
            raise StoreError(f"{folder / name} is missing. Build the index again with --overwrite.") from error
        if status.st_size != size:
            raise damaged(folder / name, f"it has {status.st_size:,} bytes in place of {size:,}")
        stamps[name] = xxhash.xxh3_64_hexdigest(f"{name} {checksum} {status.st_mtime_ns} {status.st_ctime_ns}".encode())
    return stamps


def check_content(folder: Path, checksums: Checksums, name: str) -> int:
    """Raise unless a file has its checksum. Return its size."""
    check_sizes(folder, {name: checksums[name]})
    size, digest = checksum_of(folder / name)
    if digest != checksums[name][1]:
        raise damaged(folder / name, "its checksum is wrong")
    return size


def check_contents(folder: Path, checksums: Checksums) -> None:
    with Workers() as workers, progress("Checking the index", sum(size for size, _ in checksums.values())) as bar:
        for size in workers.map(partial(check_content, folder, checksums), checksums):
            bar.update(size)


class CheckedFiles:
    """Reads a file only if it has not passed under its present stamp. Passes are kept in the user's cache."""

    def __init__(self, folder: Path, passed: Stamps) -> None:
        self._folder, self._passed = folder, passed
        self._checking = threading.Lock()

    def check(self, checksums: Checksums) -> None:
        with self._checking:
            stamps = check_sizes(self._folder, checksums)
            if stamps.items() <= self._passed.items():
                return
            receipt = cache_folder("checked") / f"{xxhash.xxh3_64_hexdigest(os.fsencode(self._folder))}.json"
            passed = set(self._passed.values())
            with suppress(OSError, msgspec.DecodeError):
                passed |= msgspec.json.decode(receipt.read_bytes(), type=set[str])
            if changed := {name: checksums[name] for name in stamps if stamps[name] not in passed}:
                check_contents(self._folder, changed)
                with suppress(OSError, InputError):
                    receipt.parent.mkdir(parents=True, exist_ok=True)
                    with replacing(receipt) as file:
                        file.write(msgspec.json.encode(list(stamps.values())))
            self._passed = stamps
