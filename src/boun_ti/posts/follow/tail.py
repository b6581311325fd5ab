"""Reading a text file as it grows."""

import io
import os
import threading
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import suppress
from enum import Enum, auto
from queue import SimpleQueue
from typing import Any, BinaryIO

import msgspec
import polars as pl

from boun_ti.posts.context import ReadContext
from boun_ti.posts.formats.streams import read_stream
from boun_ti.posts.reader import timed_records

_COMPARED_BYTES = 1 << 12


class _Turn(Enum):
    MORE = auto()
    END = auto()
    ABANDON = auto()


class Tail(io.RawIOBase):
    """The readers pull their bytes, so they run in a thread, which takes turns with the caller and waits at the end.

    The file stays open, and so is followed wherever it is moved.
    """

    def __init__(self, file: BinaryIO, context: ReadContext) -> None:
        self.file, self.context = file, context
        self.is_rewritten = False
        self._position = self._size = 0
        self._first_bytes = self._last_bytes = self._open_line = b""
        self._has_records = self._is_ending = False
        self._turns: SimpleQueue[_Turn] = SimpleQueue()
        self._replies: SimpleQueue[pl.DataFrame | BaseException | None] = SimpleQueue()
        threading.Thread(target=self._parse, daemon=True).start()

    @property
    def is_torn(self) -> bool:
        """Tell whether it stops within a JSON record."""
        return self._opens_with((b"{", b"[")) and not self._last_bytes.rstrip().endswith((b"}", b"]"))

    @property
    def is_closed_array(self) -> bool:
        return self._opens_with((b"[",)) and self._last_bytes.rstrip().endswith(b"]")

    @property
    def has_open_line(self) -> bool:
        return bool(self._open_line.strip())

    @property
    def awaits_end(self) -> bool:
        """Tell whether the readers may hold a whole record that only the file's end would bring out."""
        return (self.has_open_line or not self._has_records) and not self.is_torn

    def read_on(self, to_end: bool = False) -> Iterator[pl.DataFrame]:
        """Yield the records that have been written since. With `to_end`, also what waited for more, and no more."""
        if not to_end:
            self._size = os.fstat(self.file.fileno()).st_size
        while True:
            self._turns.put(_Turn.END if to_end else _Turn.MORE)
            reply = self._replies.get()
            if isinstance(reply, BaseException):
                raise reply
            if reply is None:
                return
            self._has_records = self._has_records or len(reply) > 0
            yield reply

    def abandon(self) -> None:
        self._turns.put(_Turn.ABANDON)
        self.file.close()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while not self._is_ending:
            if data := self._read(len(buffer)) or self._end_of_json_line():
                buffer[: len(data)] = data
                return len(data)
            self._replies.put(None)
            self._await_turn()
        return 0

    def _read(self, most: int) -> bytes:
        """A file that was emptied and filled again may be as long as before, so what was read last is compared."""
        self.file.seek(self._position - len(self._last_bytes))
        data = self.file.read(len(self._last_bytes) + min(most, max(self._size - self._position, 0)))
        self.file.seek(0)
        is_same = data.startswith(self._last_bytes) and self.file.read(len(self._first_bytes)) == self._first_bytes
        self.is_rewritten = self.is_rewritten or not is_same
        if self.is_rewritten:
            return b""
        self._last_bytes, new = data[-_COMPARED_BYTES:], data[len(self._last_bytes) :]
        self._first_bytes += new[: _COMPARED_BYTES - len(self._first_bytes)]
        line_start = max(new.rfind(b"\n"), new.rfind(b"\r")) + 1
        self._open_line = new[line_start:] if line_start else self._open_line + new
        self._position += len(new)
        return new

    def _end_of_json_line(self) -> bytes:
        """A whole object need not wait for its line to end."""
        if self._opens_with((b"{",)) and self._open_line.rstrip().endswith(b"}"):
            with suppress(msgspec.DecodeError, RecursionError):
                msgspec.json.decode(self._open_line, type=msgspec.Raw)
                self._open_line = b""
                return b"\n"
        return b""

    def _opens_with(self, marks: tuple[bytes, ...]) -> bool:
        return self._first_bytes.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(marks)

    def _await_turn(self) -> None:
        turn = self._turns.get()
        if turn is _Turn.ABANDON:
            raise CancelledError
        self._is_ending = turn is _Turn.END

    def _parse(self) -> None:
        try:
            self._await_turn()
            for records in timed_records(read_stream(io.BufferedReader(self), self.context), self.context):
                self._replies.put(records)
                self._await_turn()
            self._replies.put(None)
        except BaseException as error:
            self._replies.put(error)
