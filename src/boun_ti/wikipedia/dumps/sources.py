"""What a source file holds, told from its first bytes and not from its name."""

import codecs
import io
import json
import re
from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from enum import Enum
from itertools import islice
from pathlib import Path
from typing import Any

from boun_ti.errors import InputError
from boun_ti.files import PathLike, compression_of, list_files
from boun_ti.progress import log
from boun_ti.wikipedia.dumps.records import Chunk, Separator, read_batches, read_chunks

_HEAD_BYTES = 1 << 16
_NAMES_BY_ROLE = {
    "title": ["title"],
    "text": ["text"],
    "page_id": ["page_id", "pageid", "id"],
    "version": ["revision_id", "revid"],
    "url": ["url"],
}
_CLAIMS = ["title", "url", "wiki", "language"]
_XML = re.compile(rb"(?:<\?.*?\?>\s*|<!--.*?-->\s*|<!DOCTYPE[^\[>]*>\s*)*+<([\w.-]+:|)mediawiki\b", re.DOTALL)
_CIRRUS_ACTION = re.compile(rb'\{\s*"index"\s*:\s*\{')
_MULTISTREAM_INDEX = re.compile(rb"\d+:\d+:")
_SOURCE_NAME = re.compile(r"\.(xml|jsonl?|ndjson|parquet)\b|^wiki_\d+", re.IGNORECASE)
_BESIDE_DUMPS = re.compile(
    r"^(dump(status|runinfo|specialfiles)|report|dataset_infos?)\.json$|(md5|sha1)sums\.json$|-rss\.xml$"
)


class Form(Enum):
    XML = "xml"
    CIRRUS = "cirrus"
    JSON_LINES = "lines"
    JSON_OBJECTS = "objects"  # an array, or objects of several lines each
    PARQUET = "parquet"


class NotADumpError(InputError):
    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(f"{path} is not a dump: {cause}.")


@dataclass(frozen=True)
class Source:
    path: Path
    size: int
    modified: int
    compression: str | None
    form: Form = Form.XML
    separator: Separator = Separator(b"</page>", len(b"</page>"))  # noqa: RUF009 (a tuple)
    fields: tuple[tuple[str, str], ...] = ()  # each role, with the file's name for it
    claims: tuple[tuple[str, str], ...] = ()  # the fields of its first record that tell its origin
    prefix: bytes = b""  # of XML's tags, such as the "ns0:" that Python's ElementTree writes
    origin: Path | None = None  # the user's file, where this one is a repacked piece of it

    @property
    def can_seek(self) -> bool:
        return self.compression in (None, "bzip2") and self.form is not Form.JSON_OBJECTS

    def chunks(self, start: int, end: int) -> Iterator[Chunk]:
        with closing(read_chunks(self.path, self.compression, start, end)) as chunks:
            if self.form is Form.JSON_OBJECTS:
                from boun_ti.wikipedia.dumps.tables import lines_of_objects

                yield from lines_of_objects(chunks, self.path)
            else:
                yield from chunks

    def head(self) -> bytes:
        """Return the first of the file's content."""
        head = b""
        for chunk in self.chunks(0, self.size):
            if len(head := head + chunk.content) >= _HEAD_BYTES:
                break
        return head.removeprefix(codecs.BOM_UTF8).lstrip()

    def plain_tags(self, xml: bytes | bytearray) -> bytes | bytearray:
        return xml.replace(b"<" + self.prefix, b"<").replace(b"</" + self.prefix, b"</") if self.prefix else xml

    def has_footer(self, records: bytearray) -> bool:
        return b"</%smediawiki>" % self.prefix in records[records.rfind(self.separator.text) + 1 :]

    def first_record(self, head: bytes) -> dict[str, Any]:
        """Return the first row or CirrusSearch document, with any fields that it lacks taken from the next few."""
        if self.form is Form.PARQUET:
            import polars as pl

            try:
                first = pl.read_parquet(self.path, n_rows=1, glob=False)
            except pl.exceptions.PolarsError as error:
                raise InputError(f"{self.path} is cut off or damaged: it cannot be read as Parquet.") from error
            return first.row(0, named=True) if len(first) else dict.fromkeys(first.columns)
        records = [] if self.form is Form.JSON_OBJECTS else _first_objects(head)
        if not any(records):
            batch = next(read_batches(self.chunks(0, self.size), 0, self.size, self.separator, self.path))
            records = _first_objects(batch.records)
        if not any(records):
            raise NotADumpError(self.path, "it has no whole JSON object with a title and a text")
        return dict(ChainMap(*filter(None, records)))


def find_sources(paths: Sequence[PathLike], skip: Callable[[Path], bool] | None = None) -> list[Source]:
    """Return the sources among files and folders, without the indexes, checksums and notes that lie beside dumps."""
    named = {Path(path).expanduser() for path in paths}
    files = [path for path in list_files(paths) if path in named or not (skip and skip(path))]
    sources = [source for path in files if (source := _source_in(path, path in named))]
    if not sources:
        names = ", ".join(map(str, paths)) or "an empty list of sources"
        raise InputError(f"there is no dump in {names}. Give MediaWiki XML, or JSON Lines with a title and a text.")
    return sources


def _source_in(path: Path, is_named: bool) -> Source | None:
    try:
        return _recognise(path)
    except NotADumpError:
        if _BESIDE_DUMPS.search(path.name):
            return None
        # An error page saved in place of one part must not leave a hole in the index.
        if is_named or _SOURCE_NAME.search(path.name):
            raise
        log.info("Skipping %s, which is not a dump.", path)
        return None


def _recognise(path: Path) -> Source | None:
    """Return None for the index of a multistream dump, which is not needed."""
    if not path.is_file():
        raise InputError(f"{path} is a pipe or a device, and a dump is read in parts. Save it to a file first.")
    with path.open("rb") as file:
        magic = file.read(10)
    status = path.stat()
    source = Source(path.absolute(), status.st_size, status.st_mtime_ns, compression_of(magic))
    head = source.head()
    if root := _XML.match(head):
        page_end = b"</%spage>" % root[1]
        return replace(source, prefix=root[1], separator=Separator(page_end, len(page_end)))
    if _MULTISTREAM_INDEX.match(head):
        return None
    separator = Separator(b"\n", 1)
    if action := _CIRRUS_ACTION.match(head):
        form, separator = Form.CIRRUS, Separator(b"\n" + action[0], 1)
    elif magic.startswith(b"PAR1"):
        form = Form.PARQUET
    elif re.match(rb"(\[\s*)?\{", head):
        first_line = head.partition(b"\n")[0].rstrip()
        is_long = len(first_line) >= _HEAD_BYTES // 2 and head.startswith(b"{") and b"\r" not in first_line
        is_lines = is_long or _object_in(first_line) is not None
        form = Form.JSON_LINES if is_lines else Form.JSON_OBJECTS
    else:
        raise NotADumpError(path, _describe(head))
    source = replace(source, form=form, separator=separator)
    record = source.first_record(head)
    strings = {name.strip().lower(): value for name, value in record.items() if isinstance(value, str)}
    source = replace(source, claims=tuple((name, strings[name]) for name in _CLAIMS if name in strings))
    # CirrusSearch's documents, without their actions
    is_cirrus = isinstance(record.get("namespace"), int) and (
        "source_text" in record or any(isinstance(record.get(name), list) for name in ["redirect", "outgoing_link"])
    )
    if form is Form.CIRRUS or (is_cirrus and form is Form.JSON_LINES):
        return replace(source, form=Form.CIRRUS)
    return _with_fields(source, record)


def _first_objects(lines: bytes | bytearray) -> list[dict[str, Any] | None]:
    rows = filter(bytes.strip, io.BytesIO(lines.removeprefix(codecs.BOM_UTF8)))
    return [_object_in(row) for row in islice(rows, 20) if not _CIRRUS_ACTION.match(row)]


def _object_in(line: bytes | bytearray) -> dict[str, Any] | None:
    try:
        value = json.loads(line.decode(errors="replace"))
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _with_fields(source: Source, record: Mapping[str, Any]) -> Source:
    spellings = {name.strip().lower(): name for name in record}
    fields = {}
    for role, names in _NAMES_BY_ROLE.items():
        if found := [spellings[name] for name in names if name in spellings]:
            fields[role] = found[0]
    # An id or an address may be a database's own structure.
    fields = {role: name for role, name in fields.items() if role in ("title", "text") or _is_plain(record[name])}
    for role in ["title", "text"]:
        if role not in fields:
            names = [repr(name[:40]) for name in list(record)[:20]]
            raise NotADumpError(source.path, f"it has no {role} field. It has: {', '.join(names)}")
        if not _is_plain(record[fields[role]]):
            raise NotADumpError(source.path, f"its {role} field is not text")
    return replace(source, fields=tuple(fields.items()))


def _is_plain(value: object) -> bool:
    return not isinstance(value, list | dict)


def _describe(head: bytes) -> str:
    if not head:
        return "it is empty"
    if re.search(rb"<(!doctype html|html|head|body)\b", head[:1000], re.IGNORECASE):
        return "it is a web page, perhaps an error saved in the dump's place. Download it again"
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "it is UTF-16 text. Save it as UTF-8"
    if head.startswith((b"7z\xbc\xaf", b"PK\x03\x04")) or head[257:262] == b"ustar":
        return "it is a 7z, zip or tar archive. Unpack it first"
    if head.startswith(b"PAR1"):
        return "it is Parquet inside another packing. Unpack it first"
    if head.startswith(b"<doc "):
        return "it is WikiExtractor's plain output. Give the dump itself, or run WikiExtractor with --json"
    start = head[:30].decode(errors="replace")
    return f"it starts with {start!r}. Give MediaWiki XML, or JSON Lines or Parquet with a title and a text"
