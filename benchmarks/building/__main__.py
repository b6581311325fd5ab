"""From a dump to a finished index: against peers, on two cores, while downloading, on disk and at scale.

    python -m benchmarks.building [peers] [cores] [download] [disk] [scale] [--data DIR] [--quick]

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
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

from benchmarks.building.inputs import made_up_shards, write_repeated_dump
from benchmarks.building.mirror import DAY, WIKI, throttled_mirror
from benchmarks.table.ratio import Ratio, cost, speedup
from benchmarks.timing import report
from boun_ti.index.reader import open_stored

ENWIKI_ARTICLES, ENWIKI_PACKED_BYTES = 7e6, 25e9
GB = 1e9
MIRROR_BYTES_A_SECOND = 5e6
PEERS = {"wikiextractor": "wikiextractor with scikit-learn", "gensim": "gensim"}


@dataclass(frozen=True)
class Inputs:
    """Dumps that are made under `work` on first use, and kept."""

    data: Path  # holds dumps/ and sample/
    work: Path
    shrink: int = 1

    def repeated(self, language: str, megabytes: int) -> Path:
        dump = self.work / f"{language}-{megabytes // self.shrink}.xml.bz2"
        if not dump.exists():
            excerpts = sorted(self.data.glob(f"dumps/{language}-*"))
            write_repeated_dump(excerpts, dump.with_suffix(".part"), megabytes // self.shrink)
            dump.with_suffix(".part").rename(dump)
        return dump

    @cached_property
    def sample(self) -> Path:
        """The sample's files as one, which is what the peers and a download take."""
        dump = self.work / "sample.xml.bz2"
        dump.write_bytes(b"".join(part.read_bytes() for part in sorted(self.data.glob("sample/*.xml.bz2"))))
        return dump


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


def against_peers(inputs: Inputs, peers: Sequence[str] = ("wikiextractor",)) -> Iterator[Ratio]:
    dumps = {
        "English wikitext": inputs.repeated("en", 300),
        "Italian wikitext": inputs.repeated("it", 300),
        "English prose": inputs.sample,
    }
    for text, dump in dumps.items():
        ours = min(index([dump], inputs.work / "index").cpu_seconds for _ in range(3))
        articles = len(open_stored(inputs.work / "index"))
        for peer in peers:
            shutil.rmtree(inputs.work / peer, ignore_errors=True)
            theirs = run("-m", "benchmarks.building.peers", peer, dump, inputs.work / peer)
            # Peers keep lists and disambiguation pages, and gensim drops articles of under 50 words.
            assert 0.8 * articles <= int(theirs.output) <= 1.2 * articles, f"{peer} found {theirs.output} articles"
            yield speedup(f"a build of {text}, in CPU time", ours, PEERS[peer], theirs.cpu_seconds)


def on_two_cores(inputs: Inputs) -> tuple[Ratio, Ratio]:
    sources, work = [inputs.repeated("en", 900), inputs.data / "sample"], inputs.work
    rounds = [[index(sources, work / str(cores), cores) for cores in (1, 2)] for _ in range(2)]
    assert open_stored(work / "1").fingerprint == open_stored(work / "2").fingerprint
    one, two = (min(runs, key=lambda run: run.seconds) for runs in zip(*rounds, strict=True))
    # While one core works alone, the other is idle. Start-up counts, and a wait for the disk counts twice.
    idle = 2 * two.seconds - two.cpu_seconds
    serial = Ratio("  its serial work", 100 * idle / two.cpu_seconds, "% of the CPU time", f"a core idles {idle:.2g} s")
    return speedup("a build on two cores, with the same index", two.seconds, "on one", one.seconds), serial


def while_downloading(inputs: Inputs) -> Iterator[Ratio]:
    dump, out = inputs.sample, inputs.work / "index"
    with throttled_mirror(dump, MIRROR_BYTES_A_SECOND) as mirror, tempfile.TemporaryDirectory() as cache:
        options = "--wiki", WIKI, "--date", DAY, "--mirror", mirror.url
        whole = index(options, out, XDG_CACHE_HOME=cache, no_proxy="127.0.0.1")
    assert mirror.dump_bytes == dump.stat().st_size
    index([dump], inputs.work / "offline")
    assert open_stored(out).manifest.counts == open_stored(inputs.work / "offline").manifest.counts
    work = f"index --wiki, from a mirror of {MIRROR_BYTES_A_SECOND / 1e6:.0f} MB/s"
    yield cost(work, whole.seconds, "the download", mirror.dump_bytes / MIRROR_BYTES_A_SECOND)


def disk_use(inputs: Inputs) -> Iterator[Ratio]:
    """Weigh the folder as it is built, and scale by the size of the dump."""
    dump, out, peak = inputs.repeated("en", 300), inputs.work / "weighed", 0
    shutil.rmtree(out, ignore_errors=True)
    with ThreadPoolExecutor(1) as pool:
        building = pool.submit(index, [dump], out)
        while not building.done():
            peak = max(peak, _weight(out))
            time.sleep(0.02)
        building.result()
    for work, size in ("English Wikipedia on disk, projected", _weight(out)), ("  while it is built", peak):
        ratio = size / dump.stat().st_size
        yield Ratio(work, ratio * ENWIKI_PACKED_BYTES / GB, " GB", f"{ratio:.2f} times the dump")


def _weight(folder: Path) -> int:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(FileNotFoundError):
                total += Path(parent, name).stat().st_size
    return total


def build_made_up(articles: int, out: Path) -> None:
    """Build in this process, and print what the projection needs."""
    from boun_ti.index.build import pipeline as build
    from boun_ti.wikipedia.site import Site

    build.build_from_shards(Site(), made_up_shards(articles), out, build.BuildOptions())
    print(json.dumps(open_stored(out).info()))


def at_scale(inputs: Inputs, serial_share: float) -> None:
    articles, dump, work, runs = 1_000_000 // inputs.shrink, inputs.repeated("en", 300), inputs.work, []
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
    serial = total * serial_share
    growth = (large.peak_bytes - small.peak_bytes) / (articles * 3 / 4)
    print("English Wikipedia, PROJECTED from the above (7M articles, 25 GB packed), without the download:")
    for cores in 2, 16:
        report(f"  time on {cores} cores", (serial + (total - serial) / cores) / 60, "min", at_most=60)
        memory = large.peak_bytes + growth * (ENWIKI_ARTICLES - articles) + (cores - 2) * small.peak_bytes / 2
        report(f"  memory on {cores} cores", memory / GB, "GB")


def main() -> None:
    known = ["peers", "cores", "download", "disk", "scale"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(known)}; by default all")
    parser.add_argument("--data", type=Path, default=Path("../shared/data/wikipedia"), help="holds dumps/ and sample/")
    parser.add_argument("--peers", nargs="*", default=list(PEERS), choices=PEERS)
    parser.add_argument("--quick", action="store_true", help="a fifth of the size, where start-up spoils the ratios")
    options = parser.parse_args()
    parts = options.parts or known
    if not any(options.data.glob("dumps/en-*")) or set(parts) - set(known):
        parser.error(f"name known parts, and put dumps of some megabytes in {options.data / 'dumps'}")
    with tempfile.TemporaryDirectory() as folder:
        inputs = Inputs(options.data, Path(folder), 5 if options.quick else 1)
        measures = {
            "peers": partial(against_peers, peers=options.peers),
            "download": while_downloading,
            "disk": disk_use,
        }
        for name in filter(parts.__contains__, measures):
            for ratio in measures[name](inputs):
                print(ratio, flush=True)
        if "cores" in parts or "scale" in parts:
            gain, serial = on_two_cores(inputs)
            print(gain, serial, sep="\n", flush=True)
            if "scale" in parts:
                at_scale(inputs, serial.value / 100)


if __name__ == "__main__":
    main()
