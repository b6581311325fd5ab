"""Windows of a stream, each as it closes."""

from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import chain
from typing import Any

import polars as pl

from boun_ti.errors import InputError
from boun_ti.posts.follow.arrivals import Arrival, arrivals, has_an_end
from boun_ti.posts.follow.clock import NEVER, StreamClock
from boun_ti.posts.follow.ledger import forget_old_records
from boun_ti.posts.follow.open_windows import ClosedWindow, OpenWindows
from boun_ti.posts.follow.options import Following
from boun_ti.posts.follow.state import StreamState
from boun_ti.posts.options import ReadOptions
from boun_ti.posts.selection import select_posts

QUIET_SECONDS = 1.0


def follow_posts(source: Any, options: ReadOptions, state: StreamState, following: Following) -> Iterator[ClosedWindow]:
    """As `follow_windows`, one at a time."""
    with closing(follow_windows(source, options, state, following, 0)) as runs:
        yield from chain.from_iterable(runs)


def follow_windows(
    source: Any, options: ReadOptions, state: StreamState, following: Following, room: int
) -> Generator[list[ClosedWindow]]:
    """Yield each window once the stream's clock is past its end and grace. It is done with when the next is asked for.

    Windows that are waiting come together, as far as they hold `room` posts.
    At the end, or on a stop, a fault or Ctrl-C, the open windows are yielded too, unless a state file keeps them.
    """
    clock, windows = StreamClock(options, state.get("clock")), OpenWindows(options, state)
    is_final = following.finish or has_an_end(source)

    def closed(also_open: bool = False) -> Iterator[list[ClosedWindow]]:
        while not (state.path and following.stop.is_set()) and (run := windows.take_closed(also_open, room)):
            yield run
            forget_old_records(state, run[-1].start)
            state.commit()

    try:
        with closing(arrivals(source, options, state, following)) as stream:
            for arrival in stream:
                if _take_in(arrival, clock, windows, options, state) and state.path:
                    windows.store()
                    state.put("clock", clock.state())
                    state.commit()
                if not arrival.is_backlog:
                    yield from closed()
                windows.store()
    except (InputError, KeyboardInterrupt):
        # A stream cannot be read again, so the posts before its end are not thrown away.
        if not state.path:
            yield from closed(also_open=True)
        raise
    yield from closed(also_open=is_final or not state.path)
    state.commit()


def _take_in(
    arrival: Arrival, clock: StreamClock, windows: OpenWindows, options: ReadOptions, state: StreamState
) -> bool:
    """Tell whether there is anything to commit."""
    if arrival.records is not None:
        # Posts that are not chosen tell the time too, or a rare --match would hold its windows open.
        limits = clock.advance(arrival.records["time"]) - options.grace_length
        records = arrival.records.with_columns(limit=pl.lit(-NEVER) if arrival.is_backlog else pl.Series(limits))
        windows.add(select_posts(records, state.account.read + state.get("withdrawn", 0), options, state.account))
    elif arrival.silence >= QUIET_SECONDS:
        clock.hear_silence(arrival.silence)
    if not arrival.is_backlog:
        windows.close_until(clock.time - options.grace_length)
    return arrival.records is not None
