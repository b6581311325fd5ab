"""Runs one version of boun-ti in a process of its own."""

import compileall
import inspect
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.timing import Timed, best_time

CALL = """
import pickle, sys
with open(sys.argv[1], "wb") as file:
    pickle.dump({name}(*pickle.load(sys.stdin.buffer)), file)
"""


@dataclass(frozen=True)
class Version:
    name: str
    source: Path  # the folder that holds boun_ti

    def __post_init__(self) -> None:
        # pip does this as it installs, as it did for the peers. A checkout may have no bytecode, and write none.
        compileall.compile_dir(self.source / "boun_ti", quiet=2)

    @property
    def environment(self) -> dict[str, str]:
        return {**os.environ, "PYTHONPATH": str(self.source)}

    def python(self, *arguments: object, stdin: bytes = b"") -> bytes:
        """Return what Python prints with these arguments."""
        command = [sys.executable, *map(str, arguments)]
        done = subprocess.run(command, input=stdin, capture_output=True, env=self.environment)
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout

    def command(self, *arguments: object, stdin: bytes = b"", repeats: int = 3, patience: float = 10) -> Timed[bytes]:
        """Time `boun-ti` from start to exit. The answer is what it prints."""
        return best_time(lambda: self.python("-m", "boun_ti", *arguments, stdin=stdin), repeats, patience)

    def call(self, function: Callable[..., Any], *arguments: object) -> Any:
        """Return what a function returns in this version. Only its text travels, so it imports what it needs."""
        program = (
            f"from __future__ import annotations\n{inspect.getsource(function)}{CALL.format(name=function.__name__)}"
        )
        with TemporaryDirectory() as folder:
            answer = Path(folder, "answer")
            self.python("-c", program, answer, stdin=pickle.dumps(arguments))
            return pickle.loads(answer.read_bytes())
