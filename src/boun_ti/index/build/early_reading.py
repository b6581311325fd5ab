"""Tokenizes a dump's shards while it is still downloading, and so before its checksum is known.

This work is only a guess, whose failures are ignored. A shard is tokenized from a copy of its bytes, and stored under
their hash. The build proper asks for the hash of the checked file's bytes, so it never finds what came from others.
"""

from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import xxhash

from boun_ti.errors import BounTiError
from boun_ti.index.build.shard_jobs import ShardStore
from boun_ti.index.storage.manifest import hash_of
from boun_ti.wikipedia.download.fetching import Arrival
from boun_ti.wikipedia.dumps.shards import Shard, cut, plan_shards
from boun_ti.wikipedia.dumps.sources import Source
from boun_ti.wikipedia.site import Site

# A shard's last page runs on past its end. One that needs more than this waits for the build proper.
OVERRUN_BYTES = 1 << 20
# The wiki is told from the first pages. Each longer start of the first file is tried if the last was too short.
HEAD_BYTES = (2 << 20, 4 << 20, 8 << 20, 16 << 20)


class EarlyReader:
    """All its methods are for the thread that downloads, so no file is renamed or replaced while it is copied."""

    def __init__(self, store: ShardStore, language: str | None) -> None:
        self._store, self._workers, self._language = store, store.workers, language
        self._files: dict[Path, Arrival] = {}
        self._waiting: dict[Path, deque[Shard]] = {}
        self._running: dict[Path, Any] = {}  # by the copy that each job reads
        self._copies, self._heads = 0, deque(HEAD_BYTES)
        self._found: tuple[Site, Source] | None = None

    def note(self, arrival: Arrival) -> None:
        """Start the shards that have arrived, as far as workers are free."""
        former, self._files[arrival.path] = self._files.get(arrival.path), arrival
        if former is None or arrival.length < former.length:
            self._waiting[arrival.path] = deque(cut(Source(arrival.path, arrival.size, 0, "bzip2")))
        self._reap([copy for copy, job in self._running.items() if job.done()])
        first = next(iter(self._files.values()))
        while not self._found and self._heads and min(self._heads[0], first.size) <= first.length:
            with suppress(BounTiError, OSError):
                self._found = self._recognise(first, self._heads.popleft())
        if not self._found:
            return
        for path, shards in self._waiting.items():
            file = self._files[path]
            while shards and len(self._running) <= self._workers.size and _reach(shards[0], file) <= file.length:
                with suppress(BounTiError, OSError):
                    self._start(shards.popleft(), file, *self._found)

    def finish(self, shards: Sequence[Shard]) -> list[Shard]:
        """Return the shards of the checked files, named so that the store finds what was tokenized from their bytes."""
        files = {path.absolute(): file for path, file in self._files.items()}
        named = [
            _named(shard, file, _content(shard, file)) if (file := files.get(shard.source.path)) else shard
            for shard in shards
        ]
        self._reap(list(self._running))
        return named

    def _recognise(self, file: Arrival, length: int) -> tuple[Site, Source]:
        with file.lies_at.open("rb") as content:
            site, (first, *_) = plan_shards([self._copy(file, content.read(length))], self._language)
        return site, first.source

    def _start(self, shard: Shard, file: Arrival, site: Site, source: Source) -> None:
        # A shard that starts at byte 0 reads the file's header, so any other has a byte put before it.
        content, start = _content(shard, file), min(shard.start, 1)
        copy = self._copy(file, bytes(start) + content)
        source = replace(source, path=copy, size=start + len(content), modified=copy.stat().st_mtime_ns)
        named = _named(replace(shard, source=source), file, content)
        self._running[copy] = self._store.begin(site, replace(named, start=start, end=start + shard.end - shard.start))

    def _copy(self, file: Arrival, content: bytes) -> Path:
        """A copy keeps the file's name, which tells the dump's date."""
        self._copies += 1
        copy = self._store.scratch / "early" / str(self._copies) / file.path.name
        copy.parent.mkdir(parents=True)
        copy.write_bytes(content)
        return copy

    def _reap(self, copies: list[Path]) -> None:
        for copy in copies:
            with suppress(BounTiError, OSError):
                self._workers.result(self._running.pop(copy))
            with suppress(OSError):
                copy.unlink()


def _reach(shard: Shard, file: Arrival) -> int:
    return min(shard.end + OVERRUN_BYTES, file.size)


def _content(shard: Shard, file: Arrival) -> bytes:
    with file.lies_at.open("rb") as content:
        content.seek(shard.start)
        return content.read(_reach(shard, file) - shard.start)


def _named(shard: Shard, file: Arrival, content: bytes) -> Shard:
    reading = shard.start, shard.end, shard.is_guest, shard.source.form.value, shard.source.prefix.decode()
    return replace(shard, name=hash_of([file.checksum, xxhash.xxh3_128_hexdigest(content), reading]))
