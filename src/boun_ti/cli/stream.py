"""What `--follow` prints, and how it stops."""

import io
import signal
import threading
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import closing, contextmanager, redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from boun_ti.cli.output import print_notes
from boun_ti.cli.printing_once import OncePrinter
from boun_ti.cli.results import Wanted, print_result
from boun_ti.errors import InputError
from boun_ti.index.reader import StoredIndex
from boun_ti.index.storage.arrays import outlast_copies
from boun_ti.posts.follow.listing import files_followed
from boun_ti.posts.follow.open_windows import waiting_posts
from boun_ti.posts.follow.options import Following
from boun_ti.posts.follow.state import StreamState, open_state
from boun_ti.posts.sources import PostFiles
from boun_ti.topics.options import TopicOptions
from boun_ti.topics.record import describe_run, save_record
from boun_ti.topics.stream import check_stream, follow_topics

Result = TypeVar("Result")
Printer = Callable[[bool], None]  # told whether it prints the first rows of the output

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

    print_each_once(
        partial(follow_topics, index, posts, options, rows_only=wanted.is_plain_rows),
        lambda timeline: partial(print_result, wanted.rows_of(timeline), wanted),
        wanted.described,
        partial(_sum_up, index, posts, options, wanted),
        kept_in,
        finish,
    )


def print_each_once(
    follow: Callable[[StreamState, Following], Generator[Result]],
    printer_of: Callable[[Result], Printer],
    setup: Mapping[str, Any],
    sum_up: Callable[[StreamState], None],
    kept_in: Path | None,
    finish: bool,
) -> None:
    """`setup` has the options that choose what is printed, which a later run may not change."""
    outlast_copies()
    with _stop_on_signal() as stop, open_state(kept_in) as state:
        state.check_setup(setup)
        results = follow(state, Following(finish=finish, stop=stop))
        try:
            with closing(results), OncePrinter(state) as once:
                for result in results:
                    once.print(partial(_text_of, printer_of(result)))
        except BaseException:
            if state.account.read:
                sum_up(state)
            raise
        sum_up(state)


def _text_of(printer: Printer, first: bool) -> str:
    with redirect_stdout(io.StringIO()) as text:
        printer(first)
    return text.getvalue()


def _sum_up(index: StoredIndex, posts: PostFiles, options: TopicOptions, wanted: Wanted, state: StreamState) -> None:
    if wanted.record:
        inputs = files_followed(posts, state)
        record = describe_run(index, options, inputs, state.account, state.get("ranked", 0))
        save_record(record, wanted.record, wanted.described)
    print_account(index, state)


def print_account(index: StoredIndex, state: StreamState) -> None:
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
