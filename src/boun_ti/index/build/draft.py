"""The files of the index that is being written. Once merged they take the parts' place, so that those can go."""

import json
import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from boun_ti.errors import StoreError
from boun_ti.index.storage.checksums import Checksums, check_contents, checksum_of, file_names
from boun_ti.index.storage.folder import DRAFT, MERGED, flush
from boun_ti.jobs import Workers

# A flush waits on the disk and not on a core, and a journal commits many as quickly as one.
FLUSHES_AT_ONCE = 16


class Draft:
    """A `key` names the shards and the options that were merged."""

    def __init__(self, unfinished: Path) -> None:
        self.folder, self._record = unfinished / DRAFT, unfinished / MERGED
        self._sealed: dict[str, tuple[int, str]] = {}

    def resume(self, key: str) -> dict[str, int] | None:
        """Return the counts of a sound merge that an earlier attempt kept. Clear away everything else."""
        with suppress(FileNotFoundError, ValueError, StoreError):
            kept_key, counts, checksums = json.loads(self._record.read_bytes())
            if kept_key == key:
                check_contents(self.folder, checksums)
                self._sealed = {name: (size, digest) for name, (size, digest) in checksums.items()}
                for path in set(self.folder.iterdir()) - {self.folder / Path(name).parts[0] for name in checksums}:
                    (shutil.rmtree if path.is_dir() else os.unlink)(path)
                return counts
        self._record.unlink(missing_ok=True)
        self.discard_unless_kept()
        self.folder.mkdir()
        return None

    def keep(self, key: str, counts: dict[str, int]) -> None:
        """Make the files that are sealed outlast any stop."""
        if self._record.exists():  # resumed, and a write that failed now would lose it
            return
        self._record.write_text(json.dumps([key, counts, self._sealed]), "utf-8")
        for path in self._record, self.folder, self.folder.parent:
            flush(path)

    def discard_unless_kept(self) -> None:
        if not self._record.exists():
            shutil.rmtree(self.folder, ignore_errors=True)

    def checksums(self) -> Checksums:
        """Seal every file, and return their checksums."""
        self.seal(file_names(self.folder))
        return dict(sorted(self._sealed.items()))

    def seal(self, names: Iterable[str]) -> None:
        """Flush finished files, and note their checksums."""
        names = [name for name in names if name not in self._sealed]
        with Workers(FLUSHES_AT_ONCE) as sealers:
            self._sealed.update(zip(names, sealers.map(self._flushed, names, len(names)), strict=True))

    def _flushed(self, name: str) -> tuple[int, str]:
        checksum = checksum_of(self.folder / name)
        flush(self.folder / name)
        return checksum
