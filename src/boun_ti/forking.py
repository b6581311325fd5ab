"""A forked process lacks its parent's threads, and polars would wait for them for ever. So it is refused at once."""

import functools
import inspect
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

from boun_ti.errors import BounTiError

Public = TypeVar("Public", bound=Callable[..., Any])

_has_polars_threads = _has_lost_threads = False


def not_after_fork(public: Public) -> Public:
    """Guard a function, or a class's public methods. Unpickling must not raise: a pool would only start it again."""
    if inspect.isclass(public):
        for name, method in list(vars(public).items()):
            if inspect.isfunction(method) and not name.startswith("_"):
                setattr(public, name, not_after_fork(method))
        return public

    @functools.wraps(public)
    def guarded(*arguments: Any, **options: Any) -> Any:
        __tracebackhide__ = True  # A notebook would quote the message below in every other error's traceback.
        if _has_lost_threads:
            raise BounTiError(
                "this process was forked from one that had used polars, as boun-ti does, and would hang. "
                'Start it with multiprocessing.get_context("spawn"), or use threads.'
            )
        return public(*arguments, **options)

    return cast(Public, guarded)


def _before_fork() -> None:
    global _has_polars_threads
    _has_polars_threads = "polars" in sys.modules
    # Linux names threads, so there a parent that has only opened an index may still fork.
    if _has_polars_threads and sys.platform == "linux":
        with suppress(OSError):
            names = [(thread / "comm").read_text().strip() for thread in Path("/proc/self/task").iterdir()]
            _has_polars_threads = any(name.removeprefix("polars-").isdecimal() for name in names)


def _after_fork() -> None:
    global _has_lost_threads
    _has_lost_threads = _has_lost_threads or _has_polars_threads


def watch_forks() -> None:
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(before=_before_fork, after_in_child=_after_fork)
