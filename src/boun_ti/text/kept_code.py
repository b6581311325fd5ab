"""The machine code of a package's kernels, kept for the next process wherever it may be written."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from xxhash import xxh3_128

from boun_ti.errors import InputError
from boun_ti.writing import cache_folder, replacing


class KeptCode:
    """Code is forgotten if it is damaged, or if any module of the package changes: constants come from them."""

    def __init__(self, package: Path) -> None:
        self._package = package
        self._sources = b"".join(xxh3_128(path.read_bytes()).digest() for path in sorted(package.glob("*.py*")))

    def read(self, name: str) -> bytes | None:
        for path in self._paths(name):
            with suppress(OSError):
                seal, _, code = path.read_bytes().partition(b"\n")
                if seal == self._seal(code):
                    return code
        return None

    def write(self, name: str, code: bytes) -> None:
        for path in self._paths(name):
            with suppress(OSError, InputError):
                path.parent.mkdir(parents=True, exist_ok=True)
                with replacing(path) as file:
                    file.write(self._seal(code) + b"\n" + code)
                return

    def _paths(self, name: str) -> Iterator[Path]:
        """Yield the kinds of place that Numba's own cache would try."""
        file = f"{xxh3_128(repr((self._package, name)).encode()).hexdigest()}.kernel"
        if chosen := os.environ.get("NUMBA_CACHE_DIR"):
            yield Path(chosen, file)
        yield self._package / "__pycache__" / file
        yield cache_folder("kernels") / file

    def _seal(self, code: bytes) -> bytes:
        return xxh3_128(self._sources + code).hexdigest().encode()
