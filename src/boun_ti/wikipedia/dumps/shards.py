"""Sources cut into shards: jobs that can be read apart, in any order, on any machine that sees the files."""

import hashlib
import shutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from boun_ti.errors import InputError
from boun_ti.files import PathLike
from boun_ti.jobs import Workers
from boun_ti.progress import log, progress
from boun_ti.wikipedia.dumps.guessing import likely_language
from boun_ti.wikipedia.dumps.identifying import site_of
from boun_ti.wikipedia.dumps.records import BATCH_BYTES, Batch, read_batches
from boun_ti.wikipedia.dumps.sources import Form, Source, find_sources
from boun_ti.wikipedia.dumps.wikitext.marks import SAMPLED_PAGES, learn_marks
from boun_ti.wikipedia.pages import NO_ADDRESS, Pages
from boun_ti.wikipedia.site import Site

SHARD_BYTES = 48 << 20  # unpacked
_PACKING = 4  # about how much smaller packed text is
_END_BYTES = 1 << 20
_CHECKED_FROM = 16 * _END_BYTES  # a smaller file is read to its end in a moment


@dataclass(frozen=True)
class Shard:
    """A range of a source: bytes on disk, or rows of a Parquet file."""

    source: Source
    start: int
    end: int
    size: int  # its share of the file's bytes
    is_guest: bool = False  # from another site than the index's, so that its pages have no address
    name: str = ""  # its key, where its content gives one

    @property
    def path(self) -> Path:
        """The user's file, for messages."""
        return self.source.origin or self.source.path

    @property
    def key(self) -> str:
        """A name that is the same in every run, until the file changes."""
        identity = (str(self.source.path), self.source.size, self.source.modified, self.start, self.end)
        return self.name or hashlib.sha256(repr((identity, self.is_guest)).encode()).hexdigest()[:24]

    def read(self, site: Site) -> Iterator[Pages]:
        """Yield the shard's pages in the source's order, a few megabytes at a time."""
        status = self.source.path.stat()
        if (status.st_size, status.st_mtime_ns) != (self.source.size, self.source.modified):
            raise InputError(f"{self.path} changed while it was being read. If it is still downloading, let it finish.")
        for pages in self._read_parquet(site) if self.source.form is Form.PARQUET else self._read_records(site):
            yield replace(pages, page_ids=np.full(len(pages), NO_ADDRESS, np.int64)) if self.is_guest else pages

    def _read_records(self, site: Site) -> Iterator[Pages]:
        position = self.start
        for batch in self.batches():
            yield replace(self._pages(batch.records, site), packed_bytes=batch.position - position)
            position = batch.position

    def batches(self) -> Iterator[Batch]:
        source, chunks = self.source, self.source.chunks(self.start, self.end)
        needs_footer = source.form is Form.XML and not source.origin
        for batch in read_batches(chunks, self.start, self.end, source.separator, self.path):
            if batch.is_last and needs_footer and not source.has_footer(batch.records):
                raise InputError(f"{self.path} is cut off: it ends before </mediawiki>. Download it again.")
            yield batch

    def _pages(self, records: bytearray, site: Site) -> Pages:
        if self.source.form is Form.XML:
            from boun_ti.wikipedia.dumps.export import pages_of_export

            return pages_of_export(self.source.plain_tags(records), site, self.path)

        from boun_ti.wikipedia.dumps import tables

        if self.source.form is Form.CIRRUS:
            return tables.pages_of_cirrus(records, site, self.path)
        return tables.pages_of_lines(records, self.source.fields, site, self.path)

    def _read_parquet(self, site: Site) -> Iterator[Pages]:
        import polars as pl

        from boun_ti.wikipedia.dumps.tables import pages_of_rows

        columns = pl.scan_parquet(self.path, glob=False).select(name for _, name in self.source.fields)
        try:
            rows = columns.slice(self.start, self.end - self.start).collect()
            for some in rows.iter_slices(max(1, len(rows) * BATCH_BYTES // max(1, int(rows.estimated_size())))):
                pages = pages_of_rows(some, self.source.fields, site, self.path)
                yield replace(pages, packed_bytes=self.size * len(some) // len(rows))
        except pl.exceptions.PolarsError as error:
            raise InputError(f"{self.path} is damaged: it cannot be read as Parquet.") from error


def plan_shards(
    paths: Sequence[PathLike],
    language: str | None = None,
    scratch: Path | None = None,
    skip: Callable[[Path], bool] | None = None,
    repacked: Callable[[Site, Shard], object] | None = None,
    threads: int | None = 1,
) -> tuple[Site, list[Shard]]:
    """Return the wiki that files and folders hold, and their shards in order. Each file is cut by its size alone.

    A big file that can only be read from its start is repacked under `scratch`; with no such folder it is one shard.
    `skip` tells which files of a folder to pass over. `repacked` hears of each repacked shard once it can be read.
    """
    sources = find_sources(paths, skip)
    with Workers(threads) as workers:
        checks = workers.map(_check_end, sources)
        site, guests = _site(sources, language)
        list(checks)
    shards = []
    for source in _repacked(sources, scratch) if scratch else sources:
        shards += [replace(shard, is_guest=shard.path in guests) for shard in cut(source)]
        if repacked and source.origin:
            repacked(site, shards[-1])
    return site, shards


def _whole(source: Source) -> Shard:
    return Shard(source, 0, source.size, source.size)


def _site(sources: list[Source], language: str | None) -> tuple[Site, set[Path]]:
    """Return the index's wiki, and the files that are another site's."""
    sites = [site_of(source, language) for source in sources]
    site, first = max(zip(sites, sources, strict=True), key=lambda own: (bool(own[0].name), bool(own[0].article_path)))
    for other, source in zip(sites, sources, strict=True):
        if other.name and other.language != site.language:
            raise InputError(f"{source.path} is {other.name}, but {first.path} is {site.name}. Index them apart.")
    guests = {source.path for other, source in zip(sites, sources, strict=True) if _is_elsewhere(other, site)}
    # A header can be copied from another dump, but a row that names its wiki is believed.
    is_believed = language is not None or (site.name and first.form is not Form.XML)
    if not is_believed and (likely := likely_language(_first_text(first, site), site.language)) != site.language:
        log.info("%s reads as the language %r. To index it as another, give --language.", first.path, likely.code)
        site = site_of(first, likely.code)
    if site.language.code != "en":
        site = replace(site, marks=learn_marks(_start_of(first).read(site)))
    return site, guests


def _is_elsewhere(other: Site, site: Site) -> bool:
    return bool(site.article_path) and other.article_path != site.article_path


def _start_of(source: Source) -> Shard:
    """Return a shard to read the first pages from. Parquet is read a whole shard at once."""
    return Shard(source, 0, SAMPLED_PAGES, 0) if source.form is Form.PARQUET else _whole(source)


def _first_text(source: Source, site: Site) -> str:
    is_parquet = source.form is Form.PARQUET
    start = Shard(source, 0, 200 if is_parquet else min(source.size, 100_000) if source.can_seek else source.size, 0)
    pages = next(start.read(site), None)
    if pages is None:
        return ""
    # The starts of many sections, so that one long page in another language does not decide.
    rows = range(0, len(pages.texts), len(pages.texts) // 100 + 1)
    return " ".join(pages.texts[row][:500] for row in rows)


def _check_end(source: Source) -> None:
    """Find a cut-off download now, and not when all but its last shard have been read."""
    if source.can_seek and source.form is not Form.PARQUET and source.size > _CHECKED_FROM:
        for _ in Shard(source, source.size - _END_BYTES, source.size, 0).batches():
            pass


def _repacked(sources: list[Source], scratch: Path) -> Iterator[Source]:
    from boun_ti.wikipedia.dumps.repacking import repack

    big = [source for source in sources if not source.can_seek and _unpacked_size(source) > SHARD_BYTES]
    folders = {source: scratch / _whole(source).key for source in big}
    for stale in set(scratch.glob("*")) - set(folders.values()):
        shutil.rmtree(stale, ignore_errors=True)
    with progress("Cutting into shards", sum(source.size for source in big)) as bar:
        for source in sources:
            if source in folders:
                yield from repack(source, _whole(source).batches(), folders[source], SHARD_BYTES, bar.update)
            else:
                yield source


def _unpacked_size(source: Source) -> int:
    return source.size * (_PACKING if source.compression or source.form is Form.PARQUET else 1)


def cut(source: Source) -> list[Shard]:
    unpacked = _unpacked_size(source)
    # A small file is still cut for a few cores, but not so finely that reading past each end costs much.
    parts = max(-(-unpacked // SHARD_BYTES), min(4, 8 * unpacked // SHARD_BYTES)) if source.can_seek else 1
    length = source.size
    if source.form is Form.PARQUET:
        import polars as pl

        length = pl.scan_parquet(source.path, glob=False).select(pl.len()).collect().item()
    bounds = sorted({length * part // parts for part in range(parts + 1)})
    return [Shard(source, start, end, source.size * (end - start) // length) for start, end in pairwise(bounds)]
