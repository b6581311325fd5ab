"""The new records of any source, as they come."""

import sys
import time
from collections.abc import Generator, Iterator, Sized
from contextlib import closing, suppress
from itertools import groupby
from pathlib import Path
from queue import Empty
from typing import IO, Any, NamedTuple

import polars as pl

from boun_ti.files import is_packed
from boun_ti.posts.context import ReadContext
from boun_ti.posts.follow.ledger import Reading
from boun_ti.posts.follow.listing import Listing, is_pipe
from boun_ti.posts.follow.options import Following
from boun_ti.posts.follow.state import StreamState
from boun_ti.posts.follow.watching import HEAD_BYTES, WatchedFiles, is_read_whole
from boun_ti.posts.formats.streams import read_stream
from boun_ti.posts.options import ReadOptions
from boun_ti.posts.prefetching import Prefetcher
from boun_ti.posts.reader import timed_records
from boun_ti.posts.sources import STANDARD_INPUT, name_of, open_posts, paths_of, read_in_memory

_POLL_SECONDS, _LONGEST_POLL_SECONDS = 0.1, 5.0
_LAST_WAIT_SECONDS = 1.0
_FRAMES_AHEAD = 2
_FRAMES_ON_THE_WAY = _FRAMES_AHEAD + 3  # also one that waits for room, one being read, and what the pipe holds
_PIPE_BYTES = 1 << 20  # the most that Linux allows by default


class Arrival(NamedTuple):
    records: pl.DataFrame | None = None
    is_backlog: bool = False  # more is known to be waiting, which may be older
    silence: float = 0  # the seconds for which nothing has come


def has_an_end(source: Any) -> bool:
    """Tell an input that is whole from one that may go on, in this run or the next."""
    if (paths := paths_of(source)) is None:
        return isinstance(source, Sized)
    if any(path.expanduser().is_dir() for path in paths) or not (last := paths[-1].expanduser()).is_file():
        return False
    with last.open("rb") as file:
        return is_read_whole(file.read(HEAD_BYTES))


def arrivals(source: Any, options: ReadOptions, state: StreamState, following: Following) -> Generator[Arrival]:
    """End with the input, or once `following.stop` is set."""
    if (paths := paths_of(source)) is None:
        context = ReadContext("The input", options, state.account, live=not isinstance(source, Sized))
        yield from _of_pipe(timed_records(read_in_memory(source, context), context), state, following)
        return
    runs = [(are_pipes, list(run)) for are_pipes, run in groupby(dict.fromkeys(paths), is_pipe)]
    for number, (are_pipes, run) in enumerate(runs, 1):
        if not are_pipes:
            is_whole = has_an_end(run) or number < len(runs)
            with closing(WatchedFiles(Listing(run, state), options, state)) as files:
                yield from _of_files(files, is_whole, state, following)
        for pipe in run if are_pipes else ():
            context = ReadContext(name_of(pipe), options, state.account, live=True)
            yield from _of_pipe(_read_pipe(pipe, context), state, following)


def _of_files(files: WatchedFiles, is_whole: bool, state: StreamState, following: Following) -> Iterator[Arrival]:
    last_arrival, last_cost = time.monotonic(), 0.0
    while True:
        is_last, started = is_whole or following.finish or following.stop.is_set(), time.monotonic()
        for records in files.catch_up():
            if len(records):
                yield Arrival(records, is_backlog=True)
                last_arrival = time.monotonic()
            if state.path and following.stop.is_set():
                return
        if is_last:
            break
        cost = time.monotonic() - started
        yield Arrival(silence=max(started - last_arrival, 0))
        # Looking at a huge folder, or at a file that is written anew each time, takes at most half a core.
        following.stop.wait(min(max(min(cost, last_cost), _POLL_SECONDS), _LONGEST_POLL_SECONDS))
        last_cost = cost
    if is_whole or following.finish or not state.path:
        yield from (Arrival(records, is_backlog=True) for records in files.finish(is_whole or following.finish))


def _read_pipe(pipe: Path, context: ReadContext) -> Iterator[pl.DataFrame]:
    with open_posts(pipe.expanduser()) as stream:
        if not is_packed(stream):  # which comes in small reads, too many to catch up with after a stop
            _widen(sys.stdin if pipe == STANDARD_INPUT else stream)
        yield from timed_records(read_stream(stream, context), context)


def _widen(pipe: IO[Any]) -> None:
    """Each read has a fixed cost, so a backlog should come in large ones. Only Linux can make a pipe hold more."""
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError, ValueError):
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)


def _of_pipe(frames: Iterator[pl.DataFrame], state: StreamState, following: Following) -> Iterator[Arrival]:
    reading = Reading(state, "-") if state.path else None
    last_arrival, deadline, owed = time.monotonic(), None, _FRAMES_ON_THE_WAY
    with Prefetcher(frames, _FRAMES_AHEAD) as ready:
        # What was sent before the stop belongs to the open windows, and cannot be read again.
        while deadline is None or time.monotonic() < deadline:
            try:
                records = ready.within(_POLL_SECONDS)
            except Empty:
                yield Arrival(silence=time.monotonic() - last_arrival)
            except StopIteration:
                return
            else:
                taken = time.monotonic()
                yield Arrival(reading.new_records(records) if reading else records, is_backlog=following.stop.is_set())
                last_arrival = time.monotonic()
                if deadline is not None and owed:  # Work on these is no part of the wait, however busy the machine is.
                    deadline, owed = deadline + last_arrival - taken, owed - 1
            if deadline is None and following.stop.is_set():
                deadline = time.monotonic() + _LAST_WAIT_SECONDS
