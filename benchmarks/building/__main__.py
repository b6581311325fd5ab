"""From a dump to a finished index: against peers, on two cores, while downloading, on disk and at scale.

    python -m benchmarks.building [peers] [cores] [download] [disk] [scale] [--data DIR] [--quick]

Each run is a whole process, start-up included. It needs Linux, for pinning to cores and for peak memory.
"""

import argparse
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.building.inputs import Inputs
from benchmarks.building.measures import PEERS, against_peers, disk_use, on_two_cores, while_downloading
from benchmarks.building.scale import at_scale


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
