"""Prints the speed of every door as ratios from one run: against the released version, a peer, or plainer work.

Each module in `rows/` is one name for `--only`. Its `measure(bench)` yields `Ratio`s, and checks the answers.
"""

import argparse
import pkgutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

from benchmarks.folders import DATA
from benchmarks.table import rows
from benchmarks.table.bench import RELEASE, Bench
from boun_ti import _core
from boun_ti.threads import thread_count

NAMES = [module.name for module in pkgutil.iter_modules(rows.__path__)]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, required=True, help="keeps what is made, for the next run")
    parser.add_argument("--only", nargs="+", choices=NAMES, default=NAMES, help="time only these rows")
    parser.add_argument("--data", type=Path, default=DATA, help="holds wikipedia/ and posts/")
    parser.add_argument(
        "--released", type=Path, help=f"the folder that holds the released boun_ti; by default {RELEASE} is built"
    )
    parser.add_argument(
        "--indexes", type=Path, help="holds indexes to reuse, named whole, sample or paper; others are built"
    )
    parser.add_argument("--threads", type=int, default=thread_count())
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    if len(arguments.only) > 1:
        # A process for each, since Linux starts a child's peak of memory at its parent's.
        for name in arguments.only:
            subprocess.run([sys.executable, "-m", "benchmarks.table", *sys.argv[1:], "--only", name], check=True)
        return
    bench = Bench(
        folder=arguments.folder.resolve(),
        data=arguments.data.resolve(),
        threads=arguments.threads,
        released_source=arguments.released and arguments.released.resolve(),
        indexes=arguments.indexes and arguments.indexes.resolve(),
    )
    bench.folder.mkdir(parents=True, exist_ok=True)
    (name,) = arguments.only
    print(f"\n{name}, on {bench.threads} threads with {_core.widest_width().name}:", flush=True)
    for ratio in import_module(f"{rows.__name__}.{name}").measure(bench):
        print(ratio, flush=True)


if __name__ == "__main__":
    main()
