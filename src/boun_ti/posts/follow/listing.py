"""Which files a follower watches: those named, their rotated copies, and all that its folders come to hold."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from boun_ti.errors import InputError
from boun_ti.posts.follow.state import PRINTED_SUFFIX, StreamState
from boun_ti.posts.sources import STANDARD_INPUT, files_of, paths_of

# As logrotate and the loggers of most languages name them: posts.jsonl.1, posts.jsonl-20240501.gz.
_ROTATED = r"[._-](?:\d[\dT_:.-]*|old)(?:\.(?:gz|bz2|xz|zst))?"


class Stamp(NamedTuple):
    """It changes when a file does, but not when the file is renamed."""

    modified: int
    size: int
    device: int
    inode: int

    @classmethod
    def of(cls, status: os.stat_result) -> "Stamp":
        return cls(status.st_mtime_ns, status.st_size, status.st_dev, status.st_ino)

    @property
    def identity(self) -> tuple[int, int]:
        return self.device, self.inode


class Listing:
    def __init__(self, paths: Sequence[Path], state: StreamState) -> None:
        self._paths, self._state = [path.expanduser() for path in paths], state
        self._own = [Path(f"{state.path}{ending}") for ending in ("", "-journal", PRINTED_SUFFIX) if state.path]
        # Copies that were rotated before the stream was first followed are no part of it.
        self._rotated_until = state.get("rotated_until")
        if self._rotated_until is None:
            self._rotated_until = max((stamp.modified for stamp, _ in _stamped(self._rotated())), default=0)
            state.put("rotated_until", self._rotated_until)

    def check_exists(self) -> None:
        """A file may be missing only in the midst of its rotation."""
        for path in self._paths:
            if not path.exists() and not any(copy.name.startswith(path.name) for copy in self._rotated()):
                raise InputError(f"{path} does not exist.")

    def files(self) -> dict[Stamp, Path]:
        """Return the files that hold anything, the one that was written last at the end."""
        found = {stamp: path for stamp, path in _stamped(self._rotated()) if stamp.modified > self._rotated_until}
        found |= _stamped(self._named())
        own = {stamp.identity for stamp, _ in _stamped(self._own)}
        for descriptor in 1, 2:
            with suppress(OSError):
                own.add(Stamp.of(os.fstat(descriptor)).identity)
        listed = sorted(found.items(), key=lambda file: (file[0].modified, file[1]))
        return {stamp: path for stamp, path in listed if stamp.size and stamp.identity not in own}

    def _named(self) -> Iterator[Path]:
        for path in self._paths:
            try:
                yield from files_of(path, self._state.account)
            except InputError as error:
                # A folder may be empty, and anything may be gone for a moment.
                if not isinstance(error.__cause__, FileNotFoundError | None):
                    raise

    def _rotated(self) -> Iterator[Path]:
        named = [path for path in self._paths if not path.is_dir()]
        for folder in {path.parent for path in named}:
            names = "|".join(re.escape(path.name) for path in named if path.parent == folder)
            with suppress(OSError):
                yield from (path for path in folder.iterdir() if re.fullmatch(f"(?:{names}){_ROTATED}", path.name))


def is_pipe(path: Path) -> bool:
    path = path.expanduser()
    return path == STANDARD_INPUT or path.is_fifo() or path.is_char_device() or path.is_socket()


def files_followed(source: Any, state: StreamState) -> list[Path]:
    """Return the pipes of a source, and the files that it has now."""
    paths = paths_of(source) or []
    files = Listing([path for path in paths if not is_pipe(path)], state).files()
    return [*sorted(files.values()), *filter(is_pipe, paths)]


def _stamped(paths: Iterable[Path]) -> Iterator[tuple[Stamp, Path]]:
    for path in paths:
        with suppress(FileNotFoundError):
            yield Stamp.of(path.stat()), path
