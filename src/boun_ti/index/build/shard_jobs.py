"""The job that tokenizes one shard into parts on disk, and finds them there again when a build is resumed."""

import json
import shutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from boun_ti.errors import ClusterError, StoreError
from boun_ti.index.build.parts import PART_LAYOUT
from boun_ti.index.storage.checksums import check_content, checksum_of
from boun_ti.index.storage.folder import appearing_whole
from boun_ti.index.storage.manifest import hash_of
from boun_ti.jobs import Workers, stop_if_abandoned
from boun_ti.progress import log, progress
from boun_ti.wikipedia.pages import Pages
from boun_ti.wikipedia.site import Site

CHECKSUMS = "checksums.json"

MANY_SHARDS = 64
SMALL_FILE_BYTES = 2 << 20
BUNDLE_BYTES = 16 << 20

_TEXTLESS = "textless-rows"  # kept with a shard's parts, so that a build that goes on still has the count


class ShardLike(Protocol):
    """A picklable run of pages. Its `key` must change whenever its pages do."""

    @property
    def key(self) -> str: ...
    @property
    def size(self) -> int: ...
    def read(self, site: Site) -> Iterator[Pages]: ...


def source_name(shard: ShardLike) -> str:
    return str(getattr(shard, "path", shard.key))


@dataclass(frozen=True)
class _Bundle:
    shards: tuple[ShardLike, ...]

    @property
    def key(self) -> str:
        return hash_of([shard.key for shard in self.shards])

    @property
    def size(self) -> int:
        return sum(shard.size for shard in self.shards)

    @property
    def path(self) -> str:
        return " to ".join(dict.fromkeys([source_name(self.shards[0]), source_name(self.shards[-1])]))

    def read(self, site: Site) -> Iterator[Pages]:
        return (pages for shard in self.shards for pages in shard.read(site))


def bundled(shards: Sequence[ShardLike]) -> list[ShardLike]:
    """Join neighbouring small files, such as WikiExtractor's thousands, since each job repeats the common terms."""
    runs: list[list[ShardLike]] = []
    room = 0
    for shard in shards:
        is_small = hasattr(shard, "path") and shard.size < SMALL_FILE_BYTES and len(shards) > MANY_SHARDS
        if not is_small or shard.size > room:
            runs.append([])
            room = BUNDLE_BYTES * is_small
        runs[-1].append(shard)
        room -= shard.size
    return [run[0] if len(run) == 1 else _Bundle(tuple(run)) for run in runs]


@dataclass(frozen=True)
class _Job:
    shard: ShardLike
    site: Site
    target: Path
    scratch: Path
    advance: Callable[[int], object] | None


@dataclass(frozen=True)
class _Done:
    parts: list[Path]
    was_kept: bool
    unreported_bytes: int


class ShardStore:
    """The parts of finished shards, which `folder` keeps from one attempt at a build to the next."""

    def __init__(self, folder: Path, scratch: Path, workers: Workers) -> None:
        from importlib.metadata import version

        self._folder, self.scratch, self.workers = folder, scratch, workers
        self._version = version("boun-ti")
        folder.mkdir(exist_ok=True)
        self._inherited = set(folder.iterdir())
        self._started: dict[Path, Any] = {}

    def begin(self, site: Site, shard: ShardLike) -> Any:
        """Submit a shard that `tokenize` may be asked for, once this job has ended."""
        return self.workers.submit(_run, _Job(shard, site, self._target(site, shard), self.scratch, None))

    def start(self, site: Site, shard: ShardLike) -> None:
        """Submit a shard whose job `tokenize` takes over, with any failure."""
        self._started[self._target(site, shard)] = self.begin(site, shard)

    def tokenize(self, site: Site, shards: Sequence[ShardLike], take: Callable[[Path], object]) -> list[list[Path]]:
        """Return each shard's parts, and remove all others. Meanwhile `take` is given each part, in order."""
        targets = [self._target(site, shard) for shard in shards]
        for stale in set(self._folder.iterdir()) - set(targets):
            shutil.rmtree(stale, ignore_errors=True)
        with progress("Reading pages", sum(shard.size for shard in shards)) as bar:
            advance = bar.update if self.workers.is_local else None
            jobs = [
                _Job(shard, site, target, self.scratch, advance) for shard, target in zip(shards, targets, strict=True)
            ]
            results = []
            others = self.workers.map(_run, [job for job in jobs if job.target not in self._started], len(jobs))
            for target in targets:
                done = self.workers.result(self._started[target]) if target in self._started else next(others)
                results.append(done)
                for part in done.parts:
                    take(part)
                bar.update(done.unreported_bytes)
        if kept := self._inherited & {target for target, done in zip(targets, results, strict=True) if done.was_kept}:
            log.info("Went on from an unfinished build, which had read %d of %d shards.", len(kept), len(shards))
        counts = (target / _TEXTLESS for target in targets)
        if textless := sum(int(count.read_bytes()) for count in counts if count.exists()):
            log.info("Left out %s rows with no text.", f"{textless:,}")
        return [done.parts for done in results]

    def clear(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def key_of(self, site: Site, shard: ShardLike) -> str:
        return hash_of([self._version, PART_LAYOUT, site.to_json(), shard.key])

    def _target(self, site: Site, shard: ShardLike) -> Path:
        return self._folder / self.key_of(site, shard)


def _run(job: _Job) -> _Done:
    if not job.scratch.is_dir():
        raise ClusterError(f"a worker cannot see {job.scratch}. All must share the sources and the index's folder.")
    if (parts := _sound_parts(job.target)) is not None:
        return _Done(parts, True, job.shard.size)
    from boun_ti.index.build.tokenizing import tokenize_pages

    reported = textless = 0

    def batches() -> Iterator[Pages]:
        nonlocal reported, textless
        for pages in job.shard.read(job.site):
            stop_if_abandoned()
            textless += pages.textless_rows
            yield pages
            if job.advance:
                job.advance(pages.packed_bytes)
                reported += pages.packed_bytes

    shutil.rmtree(job.target, ignore_errors=True)
    checksums = {}
    with appearing_whole(job.target, job.scratch) as folder:
        for number, part in enumerate(tokenize_pages(batches(), job.site.language)):
            part.save(folder / str(number))
            checksums[str(number)] = checksum_of(folder / str(number))
            del part
        (folder / _TEXTLESS).write_text(str(textless), "utf-8")
        (folder / CHECKSUMS).write_text(json.dumps(checksums), "utf-8")
    return _Done([job.target / name for name in checksums], False, job.shard.size - reported)


def _sound_parts(folder: Path) -> list[Path] | None:
    """Parts are not flushed to the disk, so after a power cut only their checksums vouch for them."""
    try:
        checksums = json.loads((folder / CHECKSUMS).read_bytes())
        for name in checksums:
            check_content(folder, checksums, name)
    except (FileNotFoundError, ValueError, StoreError):
        return None
    return [folder / name for name in checksums]
