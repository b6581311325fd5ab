"""Finding users' files, and opening them whatever their compression."""

import gzip
import io
import lzma
import os
import re
import shutil
import tempfile
import zlib
from bz2 import BZ2File
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from boun_ti.errors import InputError

PathLike = str | os.PathLike[str]

_BUFFER_BYTES = 1 << 18
HIDDEN = re.compile(r"\.|__MACOSX$|lost\+found$|System Volume Information$|\$RECYCLE\.BIN$")
_MAGIC_BYTES = {
    "gzip": (b"\x1f\x8b",),
    "bzip2": tuple(b"BZh%d%s" % (level, mark) for level in range(1, 10) for mark in (b"1AY&SY", b"\x17rE8P\x90")),
    "xz": (b"\xfd7zXZ\x00", b"]\x00\x00"),
    # pzstd starts its files with a skippable frame.
    "zstd": (b"(\xb5/\xfd", b"P*M\x18"),
}


def list_files(paths: Iterable[PathLike]) -> list[Path]:
    """Return each file once, in the order given, with folders expanded in name order and hidden files left out."""
    files: dict[Path, Path] = {}
    for path in (Path(path).expanduser() for path in paths):
        if not path.exists():
            raise InputError(f"{path} does not exist.")
        found = _files_under(path) if path.is_dir() else [path]
        if not found:
            raise InputError(f"{path} holds no files.")
        for file in found:
            files.setdefault(file.resolve(), file)
    return list(files.values())


def _files_under(folder: Path) -> list[Path]:
    """Links to folders are followed, once each. A folder that cannot be listed is an error, not a hole."""
    files: list[Path] = []
    waiting, seen = [folder], set()
    while waiting:
        current = waiting.pop()
        if (place := current.resolve()) in seen:
            continue
        seen.add(place)
        try:
            entries = sorted(path for path in current.iterdir() if not HIDDEN.match(path.name))
        except OSError as error:
            raise InputError(f"{current} cannot be read: {error.strerror}.") from error
        files += filter(Path.is_file, entries)
        waiting += filter(Path.is_dir, entries)
    return sorted(files)


def compression_of(head: bytes) -> str | None:
    """Return "gzip", "bzip2", "xz", "zstd" or None, from a file's first ten bytes."""
    return next((name for name, magic in _MAGIC_BYTES.items() if head.startswith(magic)), None)


def open_bytes(path: PathLike) -> BinaryIO:
    """Open a file or pipe for reading, unpacked. A cut-off or damaged archive raises InputError as it is read."""
    try:
        file = Path(path).open("rb", _BUFFER_BYTES)  # noqa: SIM115
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error
    return unpacked(file, str(path))


def unpacked(file: Any, name: str) -> BinaryIO:
    """Return the content of a buffered binary stream, such as standard input. Closing it closes the stream."""
    compression = compression_of(file.peek(10))
    if compression is None:
        return file
    return io.BufferedReader(_Unpacker(file, compression, name), _BUFFER_BYTES)


@contextmanager
def seekable(stream: Any) -> Iterator[Any]:
    """Give the stream, or a copy on disk if it is a pipe or is being unpacked."""
    if stream.seekable():
        yield stream
        return
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(stream, copy)
        copy.seek(0)
        yield copy


def is_packed(stream: Any) -> bool:
    return isinstance(stream.raw, _Unpacker)


def packed_position(stream: Any) -> int:
    """Return how many bytes on disk a stream from `open_bytes` has consumed, for progress."""
    return (stream.raw.file if is_packed(stream) else stream).tell()


def cut_off(name: PathLike, compression: str) -> InputError:
    return InputError(f"{name} is cut off: its {compression} data ends early.")


def damaged(name: PathLike, compression: str) -> InputError:
    return InputError(f"{name} is damaged: its {compression} data cannot be unpacked.")


class _Unpacker(io.RawIOBase):
    """Decompresses a stream, and turns each library's own failures into one message."""

    def __init__(self, file: Any, compression: str, name: str) -> None:
        self.file, self.name, self._compression = file, name, compression
        self._stream = _DECODERS[compression](file)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            return self._stream.readinto1(buffer)
        except EOFError as error:
            raise cut_off(self.name, self._compression) from error
        except self._damage_errors() as error:
            raise damaged(self.name, self._compression) from error

    def _damage_errors(self) -> tuple[type[Exception], ...]:
        return (OSError, _zstd().ZstdError) if self._compression == "zstd" else (OSError, zlib.error, lzma.LZMAError)

    def close(self) -> None:
        self._stream.close()
        self.file.close()
        super().close()


def _zstd() -> Any:
    import pyzstd

    return pyzstd


def _open_zstd(file: Any) -> Any:
    zstd = _zstd()
    # Large public archives of posts are packed with `--long=31`, which the default window refuses.
    return zstd.ZstdFile(file, level_or_option={zstd.DParameter.windowLogMax: 31})


_DECODERS: dict[str, Callable[[Any], Any]] = {
    "gzip": lambda file: gzip.GzipFile(fileobj=file),
    "bzip2": BZ2File,
    "xz": lzma.LZMAFile,
    "zstd": _open_zstd,
}
