"""Runs an iterator in a thread of its own, a few items ahead of its reader."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from queue import Empty, Full, Queue
from typing import Generic, Self, TypeVar

Item = TypeVar("Item")
_POLL_SECONDS = 0.2


@dataclass(frozen=True)
class _End:
    error: BaseException


class Prefetcher(Generic[Item]):
    """What the iterator raises reaches the reader after the items before it. Leaving the block ends the thread."""

    def __init__(self, items: Iterable[Item], most: int) -> None:
        self._queue: Queue[Item | _End] = Queue(most)
        self._left = threading.Event()
        self._end: _End | None = None
        # A thread that waits on a silent pipe must not keep the process alive.
        self._thread = threading.Thread(target=self._fill, args=(items,), daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._left.set()
        with suppress(Empty):
            self._queue.get_nowait()
        self._thread.join(2 * _POLL_SECONDS)

    def __iter__(self) -> Iterator[Item]:
        return self

    def __next__(self) -> Item:
        while True:
            # On Windows, Ctrl-C cannot end a wait that has no timeout.
            with suppress(Empty):
                return self.within(_POLL_SECONDS)

    def within(self, seconds: float) -> Item:
        """Return the next item. Raise Empty if none comes in time, or StopIteration if none is left."""
        item = self._end or self._queue.get(timeout=seconds)
        if isinstance(item, _End):
            self._end = item
            raise item.error
        return item

    def bunches(self) -> Iterator[list[Item]]:
        """Yield all the items that are ready, each time that there is one."""
        for first in self:
            ready = [self._queue.get() for _ in range(self._queue.qsize())]
            if ready and isinstance(ready[-1], _End):
                self._end = ready[-1]
            yield [first, *(item for item in ready if not isinstance(item, _End))]

    def _fill(self, items: Iterable[Item]) -> None:
        try:
            for item in items:
                if not self._put(item):
                    return
            self._put(_End(StopIteration()))
        except BaseException as error:
            self._put(_End(error))

    def _put(self, item: Item | _End) -> bool:
        while not self._left.is_set():
            with suppress(Full):
                self._queue.put(item, timeout=_POLL_SECONDS)
                return not self._left.is_set()
        return False
