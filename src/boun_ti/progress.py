"""Notes and progress on standard error, shown when the `boun_ti` logger is set to INFO."""

import logging
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

log = logging.getLogger("boun_ti")


class Bar:
    """Stays hidden for quick work, which so does not wait for tqdm to load, and is sparing in a log file."""

    def __init__(self, **appearance: Any) -> None:
        self._appearance, self._done, self._lock = appearance, 0.0, threading.Lock()
        self._hidden_until = float("inf")
        if log.isEnabledFor(logging.INFO):
            on_terminal = sys.stderr.isatty()
            self._hidden_until = time.monotonic() + (1 if on_terminal else 3)
            self._appearance["mininterval"] = 0.2 if on_terminal else 10
        self.shown: Any = None

    def update(self, done: float = 1) -> None:
        with self._lock:
            self._done += done
            if self.shown is not None:
                self.shown.update(done)
            elif time.monotonic() >= self._hidden_until and self._done != self._appearance["total"]:
                from tqdm import tqdm

                self.shown = tqdm(initial=self._done, unit_scale=True, leave=False, **self._appearance)


@contextmanager
def progress(description: str, total: float | None = None, unit: str = "B") -> Iterator[Bar]:
    bar = Bar(desc=description, total=total, unit=unit)
    try:
        yield bar
    finally:
        if bar.shown is not None:
            bar.shown.close()
