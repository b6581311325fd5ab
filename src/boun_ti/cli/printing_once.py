"""Printing a stream's windows so that a follower that is killed and started again loses none and repeats none."""

import mmap
import os
import re
import select
import stat
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

import msgspec

from boun_ti.posts.follow.state import PRINTED_SUFFIX, StreamState

# Whole lines if possible, and no more than a pipe takes in one piece.
_PIECE_BYTES = getattr(select, "PIPE_BUF", 512)
_PIECE = re.compile(rb"(?s).{1,%d}\n|.{1,%d}" % (_PIECE_BYTES - 1, _PIECE_BYTES))


class _Printing(NamedTuple):
    text: bytes
    header: bytes  # for an output that starts with the rest of the text
    header_length: int  # how much of the text is that header
    file: list[int] | None
    counter: int  # before its first byte


class OncePrinter:
    """A window's text is committed with the state before it is printed, and the next run prints what is left of it.

    A file shows by its size how much has arrived. For other outputs a mapped counter tells, which is set just before
    each write: a commit after it would leave milliseconds in which a kill repeats the window.
    """

    def __init__(self, state: StreamState) -> None:
        self._state = state
        file = _output_file()
        self._is_first = not (file and file[-1] and state.get("ranked"))

    def __enter__(self) -> Self:
        if self._state.path:
            self._path = Path(f"{self._state.path}{PRINTED_SUFFIX}")
            with self._path.open("a+b") as file:
                file.truncate(8)
                self._printed = memoryview(mmap.mmap(file.fileno(), 8)).cast("q")
            if unfinished := self._state.get("printing"):
                self._go_on(msgspec.convert(unfinished, _Printing))
        return self

    def __exit__(self, error: object, *_: object) -> None:
        if self._state.path:
            is_needed = error is not None and self._printed[0]
            self._printed.release()
            if not is_needed:
                self._path.unlink(missing_ok=True)

    def print(self, text_of: Callable[[bool], str]) -> None:
        """`text_of` is told whether its text is the first of the output, and so needs a header."""
        if not self._state.path:
            sys.stdout.write(text_of(self._is_first))
            sys.stdout.flush()
        else:
            first, later = text_of(True).encode(), text_of(False).encode()
            header = first.removesuffix(later) if first.endswith(later) else b""
            self._print(first if self._is_first else later, header)
        self._is_first = False

    def _go_on(self, unfinished: _Printing) -> None:
        text, header, header_length, before, counter = unfinished
        now, done = _output_file(), max(self._printed[0] - counter, 0)
        if now and before and now[:2] == before[:2] and now[-1] >= before[-1]:
            done = now[-1] - before[-1]
        if done < len(text):
            self._print(header + text[max(done, header_length) :] if self._is_first else text[done:], header)
            self._is_first = False
        self._state.put("printing", None)
        self._state.commit()

    def _print(self, text: bytes, header: bytes) -> None:
        file, out = _output_file(), sys.stdout.buffer
        self._state.put("printing", _Printing(text, header, len(header) * self._is_first, file, self._printed[0]))
        self._state.commit()
        for piece in _PIECE.findall(text):
            with suppress(OSError):  # Windows cannot wait for a pipe
                select.select([], [out], [])
            self._printed[0] += len(piece)
            try:
                out.write(piece)
                out.flush()
            except OSError:
                self._printed[0] -= len(piece)
                raise
        if file:
            os.fsync(out.fileno())
        self._state.put("printing", None)


def _output_file() -> list[int] | None:
    """Return the device, inode and size of standard output, if it is a file that the notes do not go to as well."""
    with suppress(OSError):
        status = os.fstat(sys.stdout.fileno())
        if stat.S_ISREG(status.st_mode) and not os.path.samestat(status, os.fstat(sys.stderr.fileno())):
            return [status.st_dev, status.st_ino, status.st_size]
    return None
