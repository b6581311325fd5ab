"""What a user may give as posts: files, folders, standard input, tables and iterables."""

import io
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import polars as pl

from boun_ti.errors import InputError
from boun_ti.files import PathLike, list_files, open_bytes, unpacked
from boun_ti.posts.account import Account
from boun_ti.posts.context import ReadContext
from boun_ti.posts.formats.folders import files_with_posts
from boun_ti.posts.formats.frames import read_items, read_pandas, read_polars
from boun_ti.posts.formats.streams import read_stream
from boun_ti.posts.table import Table

STANDARD_INPUT = Path("-")


@dataclass(frozen=True)
class PostFiles:
    """Files, folders or "-" for standard input. A bare list of strings would be taken for texts."""

    paths: Iterable[PathLike]


def paths_of(source: Any) -> list[Path] | None:
    """Return the paths that a source names, or None if it is in memory."""
    if isinstance(source, str | os.PathLike):
        return [Path(source)]
    if isinstance(source, list | tuple) and source and all(isinstance(item, os.PathLike) for item in source):
        return list(map(Path, source))
    return list(map(Path, source.paths)) if isinstance(source, PostFiles) else None


def files_of(source: Any, account: Account | None = None) -> list[Path]:
    """Return each file or pipe that a source will read, once. Folders are expanded, and standard input is "-"."""
    paths = [path.expanduser() for path in paths_of(source) or ()]
    files: dict[Path, Path] = {}
    for file in (file for path in paths for file in ([path] if path == STANDARD_INPUT else list_files([path]))):
        files.setdefault(file if file == STANDARD_INPUT else file.resolve(), file)
    return files_with_posts(list(files.values()), set(paths), open_bytes, account or Account())


def name_of(file: Path) -> str:
    return "Standard input" if file == STANDARD_INPUT else str(file)


def open_posts(file: Path) -> BinaryIO:
    if file == STANDARD_INPUT:
        # Python aborts at exit if a thread is waiting in the stream's own buffer.
        return unpacked(io.BufferedReader(_Opened(getattr(sys.stdin.buffer, "raw", sys.stdin.buffer))), name_of(file))
    return open_bytes(file)


def read_in_memory(source: Any, context: ReadContext) -> Iterator[Table]:
    pandas = sys.modules.get("pandas")
    if isinstance(source, pl.DataFrame | pl.LazyFrame):
        return read_polars(source, context)
    if pandas and isinstance(source, pandas.DataFrame):
        return read_pandas(source, context)
    if pandas and isinstance(source, pandas.Series) and dict not in map(type, source.head()):
        return read_pandas(source.to_frame("text"), context)
    if isinstance(source, io.IOBase):
        return read_stream(unpacked(io.BufferedReader(_Opened(source)), context.name), context)
    if isinstance(source, Mapping | bytes) or not isinstance(source, Iterable):
        kind = type(source).__name__
        raise InputError(f"Posts come as a path, a table, or an iterable of strings or dicts, not as {kind}.")
    check_not_files(source)
    return read_items(source, context)


def check_not_files(source: Any) -> None:
    if isinstance(source, list | tuple) and 2 * sum(map(_names_file, source[:20])) > len(source[:20]):
        raise InputError(f"A list of strings is texts, but {source[0]!r} names a file. Give a list of pathlib.Path.")


def _names_file(item: object) -> bool:
    is_like_one = isinstance(item, str) and re.search(r"\w[./\\]\w", item)
    return bool(is_like_one) and os.path.exists(str(item))  # noqa: PTH110 (Path.exists fails on a long text)


class _Opened(io.RawIOBase):
    """A file that the caller opened, as text or as bytes. It is read from where it stands, and left open."""

    def __init__(self, file: Any) -> None:
        is_text = isinstance(file, io.TextIOBase)
        self._read = getattr(file, "read1", file.readline if is_text and not file.seekable() else file.read)
        self._held = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not self._held:
            data = self._read(len(buffer))
            self._held = memoryview(data.encode("utf-8", "replace") if isinstance(data, str) else data)
        given, self._held = self._held[: len(buffer)], self._held[len(buffer) :]
        buffer[: len(given)] = given
        return len(given)
