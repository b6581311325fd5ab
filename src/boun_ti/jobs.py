"""Runs picklable jobs on local threads, or on a Dask cluster, and gives their results in order."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from itertools import islice
from operator import call
from typing import Any, TypeVar

from boun_ti.errors import ClusterError, needs_extra
from boun_ti.progress import log
from boun_ti.threads import thread_count

Job = TypeVar("Job")
Result = TypeVar("Result")

CONNECT_SECONDS = 10

_this_thread = threading.local()


def stop_if_abandoned() -> None:
    """Long jobs call this between steps, so that Ctrl-C or another job's error does not wait for them."""
    if hasattr(_this_thread, "abandoned") and _this_thread.abandoned.is_set():
        raise CancelledError


class Workers:
    """A context that owns the threads or the connection. Leaving it abandons the jobs that remain."""

    def __init__(self, threads: int | None = None, scheduler: str | None = None) -> None:
        self._pool = _DaskPool(scheduler) if scheduler else _ThreadPool(thread_count(threads))
        self.is_local, self.size = not scheduler, self._pool.size

    def __enter__(self) -> Workers:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.close()

    def submit(self, work: Callable[[Job], Any], job: Job) -> Any:
        """Start one job. What is returned tells whether it is `done()`."""
        return self._pool.submit(work, job)

    def result(self, submitted: Any) -> Any:
        return self._pool.result(submitted)

    def map(self, work: Callable[[Job], Result], jobs: Iterable[Job], ahead: int | None = None) -> Iterator[Result]:
        """Start the jobs now, keeping at most `ahead` unread results: by default, enough to busy every worker.

        A cluster runs a job again if its worker dies, so a job must be safe to repeat.
        """
        if self.is_local and self._pool.size == 1:
            return map(work, jobs)
        waiting = iter(jobs)
        running = deque(self._pool.submit(work, job) for job in islice(waiting, ahead or self._pool.size + 1))

        def results() -> Iterator[Result]:
            while running:
                stop_if_abandoned()
                result = self._pool.result(running.popleft())
                running.extend(self._pool.submit(work, job) for job in islice(waiting, 1))
                yield result

        return results()


def side_by_side(tasks: Sequence[Callable[[], Result]], threads: int) -> list[Result]:
    """Run each task on a thread of its own, if there are so many. A task may wait for the jobs of other `Workers`."""
    with Workers(min(threads, len(tasks))) as workers:
        return list(workers.map(call, tasks, len(tasks)))


class _ThreadPool:
    def __init__(self, size: int) -> None:
        self.size = size
        self._abandoned = threading.Event()
        self._executor = ThreadPoolExecutor(size, "boun-ti", setattr, (_this_thread, "abandoned", self._abandoned))

    def submit(self, work: Callable[[Any], Any], job: Any) -> Any:
        return self._executor.submit(work, job)

    def result(self, future: Any) -> Any:
        # On Windows, Ctrl-C does not end a wait that has no time limit.
        while not future.done():
            wait([future], 0.2)
        return future.result()

    def close(self) -> None:
        self._abandoned.set()
        self._executor.shutdown(cancel_futures=True)


class _DaskPool:
    def __init__(self, address: str) -> None:
        with needs_extra("cluster", "--scheduler"):
            from distributed import Client

        self._address = address
        try:
            self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise ClusterError(
                f"no Dask scheduler answers at {address}. Give its address, such as tcp://127.0.0.1:8786."
            ) from error
        threads = sum(self._client.nthreads().values())
        if not threads:
            log.info("The scheduler at %s has no workers yet. Waiting for one.", address)
        # Twice the threads, since jobs and results spend time on the way.
        self.size = 2 * max(threads, 1)

    def submit(self, work: Callable[[Any], Any], job: Any) -> Any:
        return self._client.submit(work, job, pure=False)

    def result(self, future: Any) -> Any:
        from distributed import KilledWorker

        try:
            return future.result()
        except KilledWorker as error:
            raise ClusterError(
                f"a job killed each worker of {self._address} that ran it. Give them more memory."
            ) from error
        except CancelledError as error:
            raise ClusterError(f"the scheduler at {self._address} went away.") from error

    def close(self) -> None:
        self._client.close()
