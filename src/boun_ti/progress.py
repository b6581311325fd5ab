"""Notes and progress on standard error, shown when the `boun_ti` logger is set to INFO."""

import logging
import sys
from contextlib import nullcontext
from typing import Any

log = logging.getLogger("boun_ti")


class _UnseenBar:
    """Even a disabled bar of tqdm's takes a lock and enters itself in a list."""

    def update(self, done: float = 1) -> None:
        pass


def progress(description: str, total: float | None = None, unit: str = "B") -> Any:
    """Return a bar, with time left, that stays hidden for quick work and is sparing in a log file."""
    if not log.isEnabledFor(logging.INFO):
        return nullcontext(_UnseenBar())
    from tqdm import tqdm

    on_terminal = sys.stderr.isatty()
    return tqdm(
        desc=description,
        total=total,
        unit=unit,
        unit_scale=True,
        leave=False,
        delay=1 if on_terminal else 3,
        mininterval=0.2 if on_terminal else 10,
    )
