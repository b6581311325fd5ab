"""From a dump to a finished index: against peers, on two cores, at a million articles, and projected to Wikipedia.

    python -m benchmarks.building [peers] [cores] [scale] [disk] [--data DIR] [--quick]

Each run is a whole process, start-up included. It needs Linux, for pinning to cores and for peak memory.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from benchmarks.building_inputs import made_up_shards, write_repeated_dump
from benchmarks.timing import report
from boun_ti.index.reader import open_stored
from boun_ti.wikipedia.download.fetching import BUILD_BYTES_PER_BYTE

ENWIKI_ARTICLES, ENWIKI_PACKED_BYTES = 7e6, 25e9
GB = 1e9


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_seconds: float
    peak_bytes: int
    output: str


def run(*arguments: object, cores: int = 2) -> Run:
    """Run Python on some cores. The CPU time includes its child processes."""
    chosen, start = sorted(os.sched_getaffinity(0))[:cores], time.perf_counter()
    with subprocess.Popen(
        [sys.executable, *map(str, arguments)],
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        preexec_fn=lambda: os.sched_setaffinity(0, chosen),
    ) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, f"{arguments} failed"
    return Run(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024, output)


def index(sources: list[Path], out: Path, cores: int = 2) -> Run:
    shutil.rmtree(out, ignore_errors=True)
    os.sync()
    return run("-m", "boun_ti", "--quiet", "index", *sources, "--out", out, cores=cores)


def against_peers(dump: Path, size: int, work: Path, peers: list[str]) -> None:
    ours = min((index([dump], work / "index") for _ in range(3)), key=lambda run: run.cpu_seconds)
    articles = len(open_stored(work / "index"))
    note = f"{size / 1e6 / ours.cpu_seconds:.0f} MB/s; {size / 1e6:.0f} MB of XML, {articles:,} articles"
    report("boun-ti, real wikitext to index with Tantivy", ours.cpu_seconds, "CPU s", note=note)
    for peer in peers:
        name, target = {"wikiextractor": ("wikiextractor with scikit-learn", 5), "gensim": ("gensim", 10)}[peer]
        theirs = run("-m", "benchmarks.building_peers", peer, dump, work / peer)
        shutil.rmtree(work / peer)
        # Peers keep lists and disambiguation pages, and gensim drops articles of under 50 words.
        assert 0.8 * articles <= int(theirs.output) <= 1.2 * articles, f"{peer} found {theirs.output} articles"
        ratio = theirs.cpu_seconds / ours.cpu_seconds
        report(f"  against {name}", ratio, "x", at_least=target, note=f"{theirs.cpu_seconds:.1f} CPU s")


def on_two_cores(sources: list[Path], work: Path) -> float:
    rounds = [[index(sources, work / str(cores), cores).seconds for cores in (1, 2)] for _ in range(2)]
    assert open_stored(work / "1").fingerprint == open_stored(work / "2").fingerprint
    one, two = map(min, zip(*rounds, strict=True))
    report("two cores against one, same index", one / two, "x", at_least=1.8, note=f"{one:.1f} s and {two:.1f} s")
    return one / two


def build_made_up(articles: int, out: Path) -> None:
    """Build in this process, and print what the projection needs."""
    from boun_ti.index import build
    from boun_ti.wikipedia.site import Site

    build.build_from_shards(Site(), made_up_shards(articles), out, build.BuildOptions())
    print(json.dumps(open_stored(out).info()))


def at_scale(articles: int, dump: Path, work: Path, speed_up: float) -> None:
    runs = []
    for size in articles // 4, articles:
        code = f"from benchmarks.building import *; build_made_up({size}, Path(sys.argv[1]))"
        runs.append(run("-c", code, work / "made-up"))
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
    serial = total * max(2 / speed_up - 1, 0)
    growth = (large.peak_bytes - small.peak_bytes) / (articles * 3 / 4)
    print("English Wikipedia, PROJECTED from the above (7M articles, 25 GB packed), without the download:")
    for cores in 2, 16:
        report(f"  time on {cores} cores", (serial + (total - serial) / cores) / 60, "min", at_most=60)
        memory = large.peak_bytes + growth * (ENWIKI_ARTICLES - articles) + (cores - 2) * small.peak_bytes / 2
        report(f"  memory on {cores} cores", memory / GB, "GB")


def disk_use(dumps: list[Path], work: Path) -> None:
    """Weigh the folder as it is built. `--wiki` tells users what the last dump, which is the largest, needs."""
    for dump in dumps:
        out, peak, packed = work / f"index-of-{dump.name}", 0, dump.stat().st_size
        with ThreadPoolExecutor(1) as pool:
            building = pool.submit(index, [dump], out)
            while not building.done():
                with suppress(FileNotFoundError):
                    peak = max(peak, sum(path.stat().st_size for path in out.rglob("*")))
                time.sleep(0.02)
            building.result()
        note = f"{packed / 1e6:.1f} MB; the index is {open_stored(out).info()['bytes'] / packed:.1f}x"
        report(f"peak disk against {dump.name}", peak / packed, "x", note=note)
    english = BUILD_BYTES_PER_BYTE * ENWIKI_PACKED_BYTES / GB
    report("  as the command states it", BUILD_BYTES_PER_BYTE, "x", note=f"{english:.0f} GB for English Wikipedia")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help="peers, cores, scale or disk; by default all")
    parser.add_argument("--data", type=Path, default=Path("../shared/data/wikipedia"), help="holds dumps/ and sample/")
    parser.add_argument("--dumps", default="dumps/en*", help="the real wikitext under --data")
    parser.add_argument("--peers", nargs="*", default=["wikiextractor", "gensim"], choices=["wikiextractor", "gensim"])
    parser.add_argument("--quick", action="store_true", help="a fifth of the size, where start-up spoils the ratios")
    options = parser.parse_args()
    parts, shrink = options.parts or ["peers", "cores", "scale", "disk"], 5 if options.quick else 1
    excerpts = sorted(options.data.glob(options.dumps))
    if not excerpts or set(parts) - {"peers", "cores", "scale", "disk"}:
        parser.error(f"name known parts, and put dumps of some megabytes at {options.data / options.dumps}")
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        dump = work / "repeated.xml.bz2"
        size = write_repeated_dump(excerpts, dump, 300 // shrink)
        if "peers" in parts:
            against_peers(dump, size, work, options.peers)
        if "disk" in parts:
            disk_use([*(path for path in excerpts if "cut-off" not in path.name), dump], work)
        if "cores" in parts or "scale" in parts:
            larger = work / "larger.xml.bz2"
            write_repeated_dump(excerpts, larger, 900 // shrink)
            speed_up = on_two_cores([larger, *options.data.glob("sample")], work)
        if "scale" in parts:
            at_scale(1_000_000 // shrink, dump, work, speed_up)


if __name__ == "__main__":
    main()
