"""Building an index: against a peer, on two cores, while downloading, and on disk."""

from collections.abc import Iterator

from benchmarks.building.inputs import Inputs
from benchmarks.building.measures import against_peers, disk_use, on_two_cores, while_downloading
from benchmarks.table.bench import Bench
from benchmarks.table.ratio import Ratio


def measure(bench: Bench) -> Iterator[Ratio]:
    inputs = Inputs(bench.data / "wikipedia", bench.scratch("building"))
    for part in against_peers, on_two_cores, while_downloading, disk_use:
        yield from part(inputs)
