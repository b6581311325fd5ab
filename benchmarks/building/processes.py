"""Runs and measures whole processes. It needs Linux, for pinning to cores and for peak memory."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_seconds: float
    peak_bytes: int
    output: str


def run(*arguments: object, cores: int = 2, **environment: str) -> Run:
    """Run Python on some cores. The CPU time includes its child processes."""
    chosen, start = sorted(os.sched_getaffinity(0))[:cores], time.perf_counter()
    with subprocess.Popen(
        [sys.executable, *map(str, arguments)],
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1", **environment},
        preexec_fn=lambda: os.sched_setaffinity(0, chosen),
    ) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, f"{arguments} failed"
    return Run(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024, output)


def index(sources: Sequence[object], out: Path, cores: int = 2, **environment: str) -> Run:
    shutil.rmtree(out, ignore_errors=True)
    os.sync()
    return run("-m", "boun_ti", "--quiet", "index", *sources, "--out", out, cores=cores, **environment)
