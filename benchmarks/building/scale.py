"""Builds made-up wikis of two sizes, and projects English Wikipedia from them.

python -m benchmarks.building.scale ARTICLES DIR    builds one, and prints what `info` would
"""

import json
import shutil
import sys
from pathlib import Path

from benchmarks.building.inputs import Inputs, made_up_shards
from benchmarks.building.measures import ENWIKI_PACKED_BYTES, GB
from benchmarks.building.processes import index, run
from benchmarks.timing import report
from boun_ti.index.build.allocator import keep_freed_memory
from boun_ti.index.build.pipeline import BuildOptions, build_from_shards
from boun_ti.index.reader import open_stored
from boun_ti.wikipedia.site import Site

ENWIKI_ARTICLES = 7e6


def at_scale(inputs: Inputs, serial_share: float) -> None:
    articles, dump, work, runs = 1_000_000 // inputs.shrink, inputs.repeated("en", 300), inputs.work, []
    for size in articles // 4, articles:
        runs.append(run("-m", __name__, size, work / "made-up"))
        shutil.rmtree(work / "made-up")
        facts = json.loads(runs[-1].output)
        assert facts["articles"] == size
        note = ", ".join(f"{facts[name] / 1e6:.1f}M {name}" for name in ("terms", "postings", "links", "redirects"))
        report(f"{size:,} made-up articles", runs[-1].cpu_seconds, "CPU s", note=note)
        report("  peak memory", runs[-1].peak_bytes / GB, "GB", at_most=4)
    small, large = runs
    report("  time for 4 times the input", large.cpu_seconds / small.cpu_seconds, "x", at_most=4.6)

    # Real wikitext gives the cost of each byte, and the made-up wiki that of each page and link. Their sum counts the
    # tokens twice, and Amdahl's law takes start-up for serial work, so both err on the slow side.
    factor = ENWIKI_ARTICLES / articles
    reading = index([dump], work / "index").cpu_seconds * ENWIKI_PACKED_BYTES / dump.stat().st_size
    total = reading + factor * large.cpu_seconds
    serial = total * serial_share
    growth = (large.peak_bytes - small.peak_bytes) / (articles * 3 / 4)
    print("English Wikipedia, PROJECTED from the above (7M articles, 25 GB packed), without the download:")
    for cores in 2, 16:
        report(f"  time on {cores} cores", (serial + (total - serial) / cores) / 60, "min", at_most=60)
        memory = large.peak_bytes + growth * (ENWIKI_ARTICLES - articles) + (cores - 2) * small.peak_bytes / 2
        report(f"  memory on {cores} cores", memory / GB, "GB")


if __name__ == "__main__":
    keep_freed_memory()  # as the command does
    built = build_from_shards(Site(), made_up_shards(int(sys.argv[1])), Path(sys.argv[2]), BuildOptions())
    print(json.dumps(open_stored(built).info()))
