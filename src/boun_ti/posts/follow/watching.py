"""The new records of files that come, grow, move and go."""

import io
import math
import os
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import polars as pl

from boun_ti.errors import InputError
from boun_ti.files import compression_of, unpacked
from boun_ti.posts.context import ReadContext
from boun_ti.posts.follow.ledger import Reading
from boun_ti.posts.follow.listing import Listing, Stamp
from boun_ti.posts.follow.state import StreamState
from boun_ti.posts.follow.tail import Tail
from boun_ti.posts.formats.folders import is_archive
from boun_ti.posts.formats.streams import PARQUET_MAGIC, WORKBOOK_MAGIC
from boun_ti.posts.options import ReadOptions
from boun_ti.posts.reader import read_file
from boun_ti.progress import log

MOST_OPEN_FILES = 16
# How long a file stands still before its last line is taken for whole, if a newer file has come; and before it is
# closed, or its fault is reported. A file that changes after all is read again.
SETTLED_SECONDS, IDLE_SECONDS = 1.0, 60.0
HEAD_BYTES = 512
_TELLING_BYTES = 10  # a shorter file may be the start of anything
_CALM_PASSES = 3

Records = Iterator[pl.DataFrame]


def is_read_whole(head: bytes) -> bool:
    """Packed files, archives, workbooks and Parquet cannot be read on from where they stopped."""
    return bool(compression_of(head)) or is_archive(head) or head.startswith((*WORKBOOK_MAGIC, PARQUET_MAGIC))


@dataclass(eq=False)
class _OpenFile:
    tail: Tail
    reading: Reading
    stamp: Stamp  # just before it was last read


class WatchedFiles:
    """Any file that has changed is read, from its start unless it is open, and the ledger drops what is known."""

    def __init__(self, listing: Listing, options: ReadOptions, state: StreamState) -> None:
        listing.check_exists()
        self._listing, self._options, self._state = listing, options, state
        self._open: dict[tuple[int, int], _OpenFile] = {}
        self._finished = {Stamp(*stamp) for stamp in state.get("files", ())}
        self._saved = set(self._finished)
        self._faults: dict[Stamp, InputError] = {}
        self._faulty: set[Stamp] = set()
        self._names: dict[tuple[int, int], Path] = {}
        self._is_disturbed = False  # whether a file was moved, removed or written anew during this pass

    def catch_up(self) -> Records:
        """Yield all that has been written. A rotation during one pass can hide posts from it, so another follows."""
        calm_passes, deadline = 0, 0.0
        while True:
            files = self._listing.files()
            names, self._names = self._names, {stamp.identity: path for stamp, path in files.items()}
            was_open, self._is_disturbed = set(self._open), not names.items() <= self._names.items()
            for file in list(self._open.values()):
                yield from self._read_on(file)
            changed = [stamp for stamp in files if stamp not in self._finished and stamp not in self._faulty]
            changed = [stamp for stamp in changed if stamp.identity not in was_open]
            for stamp in changed:
                yield from self._start(files[stamp], stamp)
                if len(self._open) > MOST_OPEN_FILES:
                    yield from self._end(self._by_age()[0])
            yield from self._end_the_settled(has_newer=bool(changed))
            calm_passes = 0 if self._is_disturbed else calm_passes + 1
            # A folder that gains files all the time never stands still, and some files are rewritten all the time.
            if calm_passes >= (_CALM_PASSES if changed else 1) or time.monotonic() > (deadline or math.inf):
                break
            deadline = deadline or time.monotonic() + IDLE_SECONDS
        self._finished &= files.keys()
        self._faulty &= files.keys()
        self._faults = {stamp: fault for stamp, fault in self._faults.items() if stamp in files}
        self._report([stamp for stamp in self._faults if _age(stamp) > IDLE_SECONDS])
        if self._finished != self._saved:
            self._saved = set(self._finished)
            self._state.put("files", self._saved)

    def finish(self, is_strict: bool) -> Records:
        """Take each file's end for final. A fault is then an error, or else only reported."""
        for file in self._by_age():
            yield from self._end(file)
        if is_strict and self._faults:
            raise next(iter(self._faults.values()))
        self._report(list(self._faults))

    def close(self) -> None:
        for file in self._open.values():
            file.tail.abandon()

    def _start(self, path: Path, listed: Stamp) -> Records:
        try:
            file = path.open("rb", 0)
        except FileNotFoundError:
            self._is_disturbed = True
            return
        stamp, source = Stamp.of(os.fstat(file.fileno())), str(path.absolute())
        self._is_disturbed |= stamp.identity != listed.identity or stamp.size < listed.size
        if stamp.identity in self._open:  # it was renamed since the listing
            file.close()
        elif len(head := file.read(HEAD_BYTES)) < _TELLING_BYTES or is_read_whole(head):
            with file:
                yield from self._read_whole(file, path, stamp)
        else:
            tail = Tail(file, ReadContext(str(path), self._options, self._state.account, live=True))
            self._open[stamp.identity] = _OpenFile(tail, Reading(self._state, source), stamp)
            yield from self._read_on(self._open[stamp.identity])

    def _read_whole(self, file: BinaryIO, path: Path, stamp: Stamp) -> Records:
        """One that is cut off may still be being written. Read as live, it gives all the posts before the cut."""
        for live in False, True:
            context = ReadContext(str(path), self._options, self._state.account, live=live)
            reading = Reading(self._state, str(path.absolute()))
            file.seek(0)
            try:
                with unpacked(io.BufferedReader(io.FileIO(os.dup(file.fileno()))), context.name) as stream:
                    yield from map(reading.new_records, read_file(stream, path, context))
            except InputError as error:
                self._faults.setdefault(stamp, error)
                self._faulty.add(stamp)
            else:
                self._faults.pop(stamp, None)
                self._finished.add(stamp)
                return

    def _read_on(self, file: _OpenFile) -> Records:
        status = os.fstat(file.tail.file.fileno())
        file.stamp = Stamp.of(status)
        yield from map(file.reading.new_records, file.tail.read_on())
        self._is_disturbed |= file.tail.is_rewritten
        if file.tail.is_rewritten and file.tail.is_torn:
            self._open.pop(file.stamp.identity).tail.abandon()
        elif file.tail.is_rewritten or file.tail.is_closed_array:
            yield from self._end(file)

    def _end_the_settled(self, has_newer: bool) -> Records:
        for file in self._by_age()[:-1]:
            if has_newer and file.tail.awaits_end:
                stamp = file.stamp
                time.sleep(min(max(SETTLED_SECONDS - _age(stamp), 0), SETTLED_SECONDS))
                yield from self._read_on(file)
                if file.stamp == stamp and stamp.identity in self._open:
                    yield from self._end(file)
            elif _age(file.stamp) > IDLE_SECONDS and not file.tail.is_torn:
                yield from self._end(file)

    def _end(self, file: _OpenFile) -> Records:
        tail, stamp = file.tail, file.stamp
        try:
            for records in tail.read_on(to_end=True):
                yield file.reading.new_records(records, may_be_cut=tail.has_open_line)
        except InputError as error:
            if not tail.is_rewritten:
                self._faults[stamp] = error
                self._faulty.add(stamp)
        else:
            if not tail.is_rewritten:
                self._finished.add(stamp)
        self._open.pop(stamp.identity).tail.abandon()

    def _by_age(self) -> list[_OpenFile]:
        return sorted(self._open.values(), key=lambda file: file.stamp.modified)

    def _report(self, stamps: list[Stamp]) -> None:
        """A file that ends badly does not stop a stream, unless that has given nothing else."""
        for fault in map(self._faults.pop, stamps):
            if not self._state.account.read:
                raise fault
            log.warning("%s", fault)
            self._state.account.note(str(fault))


def _age(stamp: Stamp) -> float:
    return time.time() - stamp.modified / 1e9
