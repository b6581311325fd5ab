"""What `topics --follow` prints, and how it stops."""

import io
import signal
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, redirect_stdout
from functools import partial
from pathlib import Path

import polars as pl

from boun_ti.cli.output import print_notes
from boun_ti.cli.printing_once import OncePrinter
from boun_ti.cli.results import Wanted, print_result
from boun_ti.errors import InputError
from boun_ti.index.arrays import outlast_copies
from boun_ti.index.reader import StoredIndex
from boun_ti.posts.follow.listing import files_followed
from boun_ti.posts.follow.open_windows import waiting_posts
from boun_ti.posts.follow.options import Following
from boun_ti.posts.follow.state import StreamState, open_state
from boun_ti.posts.sources import PostFiles
from boun_ti.topics.options import TopicOptions
from boun_ti.topics.record import describe_run, save_record
from boun_ti.topics.stream import check_stream, follow_topics

_STOPPING = ("SIGINT", "SIGTERM", "SIGHUP")


def print_stream(
    index: StoredIndex, posts: PostFiles, options: TopicOptions, wanted: Wanted, kept_in: Path | None, finish: bool
) -> None:
    check_stream(options)
    for folder in (Path(path).expanduser().resolve() for path in posts.paths):
        if wanted.record and folder in wanted.record.expanduser().resolve().parents:
            raise InputError(
                f"{wanted.record} would be read as posts. Name a file outside the folder that is followed."
            )
    outlast_copies()
    with _stop_on_signal() as stop, open_state(kept_in) as state:
        following = Following(finish=finish, stop=stop)
        state.check_setup(wanted.described)
        timelines = follow_topics(index, posts, options, state, following)
        try:
            with closing(timelines), OncePrinter(state) as printer:
                for timeline in timelines:
                    printer.print(partial(_text_of, wanted.rows_of(timeline), wanted))
        except BaseException:
            if state.account.read:
                _sum_up(index, posts, options, wanted, state)
            raise
        _sum_up(index, posts, options, wanted, state)


def _text_of(rows: pl.DataFrame, wanted: Wanted, first: bool) -> str:
    with redirect_stdout(io.StringIO()) as text:
        print_result(rows, wanted, first)
    return text.getvalue()


def _sum_up(index: StoredIndex, posts: PostFiles, options: TopicOptions, wanted: Wanted, state: StreamState) -> None:
    if wanted.record:
        inputs = files_followed(posts, state)
        record = describe_run(index, options, inputs, state.account, state.get("ranked", 0))
        save_record(record, wanted.record, wanted.described)
    print_notes(state.account.lines(index.language.code))
    if state.path and (waiting := waiting_posts(state)):
        print_notes([f"Posts of open windows, which wait in {state.path}: {waiting:,}. --finish prints them."])


@contextmanager
def _stop_on_signal() -> Iterator[threading.Event]:
    """The first signal sets an event, so that it cannot cut short a window that is being ranked. The second raises."""
    stop = threading.Event()

    def ask_to_stop(number: int, _: object) -> None:
        # A service manager may signal both the process and its group, and a shell that hangs up does so twice.
        if stop.is_set() and number == signal.SIGINT:
            raise KeyboardInterrupt
        # The interrupted code may hold the event's lock.
        threading.Thread(target=stop.set).start()

    numbers = [getattr(signal, name) for name in _STOPPING if hasattr(signal, name)]
    numbers *= threading.current_thread() is threading.main_thread()
    former = {number: signal.getsignal(number) for number in numbers if signal.getsignal(number) != signal.SIG_IGN}
    for number in former:
        signal.signal(number, ask_to_stop)
    try:
        yield stop
    finally:
        for number, handler in former.items():
            signal.signal(number, handler)
