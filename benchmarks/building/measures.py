"""The ratios of a build: against peers, on two cores, while downloading, and on disk."""

import os
import shutil
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from benchmarks.building.inputs import Inputs
from benchmarks.building.mirror import DAY, WIKI, throttled_mirror
from benchmarks.building.processes import index, run
from benchmarks.table.ratio import Ratio, cost, speedup
from boun_ti.index.reader import open_stored

ENWIKI_PACKED_BYTES = 25e9
GB = 1e9
MIRROR_BYTES_A_SECOND = 5e6
PEERS = {"wikiextractor": "wikiextractor with scikit-learn", "gensim": "gensim"}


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
