"""Tells a file's form from its content, and reads it."""

import re
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import chain, pairwise
from typing import Any, Literal

from boun_ti.files import seekable
from boun_ti.json_text import small_documents
from boun_ti.posts.context import ReadContext
from boun_ti.posts.formats.blocks import BLOCK_BYTES, MAX_RECORD_BYTES, read_chunks, whole_lines
from boun_ti.posts.formats.captions import CAPTIONS_START, read_captions
from boun_ti.posts.formats.delimited import has_no_columns, read_delimited
from boun_ti.posts.formats.frames import read_parquet
from boun_ti.posts.formats.json_posts import read_json
from boun_ti.posts.formats.workbooks import read_workbook
from boun_ti.posts.platforms.names import TEXT_NAMES
from boun_ti.posts.prefetching import Prefetcher
from boun_ti.posts.table import SEPARATORS, Table

PARQUET_MAGIC = b"PAR1\x15"
WORKBOOK_MAGIC = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_HEAD_BYTES = 1 << 16
# What X's archive puts before its JSON, or comments and a code fence.
_PREAMBLE = re.compile(rb"\s*+(?:window\.YTD|Grailbird\.data)[\w.]+\s*=|(?:\s*+(?://|# |```).*\n){1,20}")
_JSON_START = re.compile(
    rb'\s*+(?:(?:\[\s*+)*+\{\s*+(?:\}|"[^"\n]*+(?:"\s*+(?::|\Z)|\Z))|\[\s*+(?:\]\s*+$|\[\[|"(?:[^"\\\n]|\\.)*+"\s*+[,\]]))'
)
_JSON_LINE = re.compile(rb'\s*+\{ *+"[^\r\n]*\}[ \t,]*+[\r\n](?!\s*+[\],])')
_JSON_NAME = re.compile(r"\.(?:jsonl?|ndjson)(?:\.\w+)?$", re.IGNORECASE)
_JSON_STRING = re.compile(rb'"(?:[^"\\]|\\.)*+"')
_ENOUGH_LINES = 10
_OTHER_THINGS = {
    rb"(?i)\s*+(?:<\?xml|<!doctype|<html|<mediawiki|%PDF-)": "is a web page, XML or PDF, not posts.",
    rb"(?::.*\s+)*+(?:event: .*\s+)?data: \{\"": "is a stream of server-sent events. Keep what follows each 'data: '.",
    rb"ARROW1|SQLite format 3": "is a Feather or SQLite file. Save its posts as Parquet or CSV.",
    rb"\{\\rtf": "is rich text. Save it as plain text.",
    rb"(?s).{257}ustar[\0 ]": "is a tar archive. Unpack it and give the folder.",
    rb"\s*+\[?\{'\w+': ": "holds printed Python dicts, not JSON. Write each with json.dumps.",
    rb'\s*+\[\s*+\[\s*+["\d]': 'is a JSON list of lists. Save one object for each post, as with orient="records".',
}


def read_stream(stream: Any, context: ReadContext) -> Iterator[Table]:
    magic = stream.peek(8)[:8]
    if magic.startswith((PARQUET_MAGIC, *WORKBOOK_MAGIC)):
        # Both keep their table of contents at the end.
        with seekable(stream) as file:
            yield from (read_parquet if magic.startswith(PARQUET_MAGIC) else read_workbook)(file, context)
    else:
        yield from _read_text(read_chunks(stream, context), context)


def _read_text(chunks: Iterator[bytes], context: ReadContext) -> Iterator[Table]:
    first = b""
    while len(first) < BLOCK_BYTES and not _can_tell(first) and (chunk := next(chunks, None)) is not None:
        first += chunk
    first, form = _form_of(first, context)
    chunks, is_document = chain([first], chunks), form == "document"
    blocks = whole_lines(chunks, context)
    if is_document:
        blocks = small_documents(chunks, context.name, MAX_RECORD_BYTES, TEXT_NAMES)
    # The next block is unpacked and cut while this one is parsed.
    with nullcontext(blocks) if context.live else Prefetcher(blocks, 16 if is_document else 1) as ready:
        if form in ("lines", "document"):
            yield from read_json(ready, context, not is_document)
        elif form == "captions":
            yield from read_captions(ready, context)
        else:
            yield from read_delimited(iter(ready), context)


def is_plain_text(content: bytes, context: ReadContext) -> bool:
    """Tell whether a small file of UTF-8 has a post on each line."""
    is_text = not content.startswith((PARQUET_MAGIC, *WORKBOOK_MAGIC)) and _form_of(content, context)[1] == "delimited"
    return is_text and has_no_columns(b"".join(whole_lines([content], context)), context)


def _form_of(first: bytes, context: ReadContext) -> tuple[bytes, Literal["lines", "document", "captions", "delimited"]]:
    """Return the start of an input without any preamble, and its form."""
    if (preamble := _PREAMBLE.match(first)) and _JSON_START.match(first, preamble.end()):
        first = first[preamble.end() :]
    head = first[:_HEAD_BYTES]
    for start, fault in _OTHER_THINGS.items():
        if re.match(start, head):
            raise context.error(fault)
    if 20 * head.count(b"\0") > len(head):
        raise context.error("is not text. If it is UTF-16 with no byte-order mark, say --encoding=utf-16-le.")
    if _is_json_lines(first, context.name):
        return first, "lines"
    return first, "document" if _JSON_START.match(head) else "captions" if CAPTIONS_START.match(head) else "delimited"


def _can_tell(start: bytes) -> bool:
    """A live stream is judged on one line of JSON, or on a header and a row, which may come after a title."""
    lines = [line for line in (start + b".").splitlines()[:-1] if line.strip()]
    in_table = any(mark in above and mark in below for above, below in pairwise(lines) for mark in SEPARATORS.encode())
    return bool(_JSON_LINE.match(start)) or in_table or len(lines) >= _ENOUGH_LINES


def _is_json_lines(start: bytes, name: str) -> bool:
    """The first line may be broken, as in a file that was split by size. Indented objects are never at the margin."""
    lines = [line for line in start[:_HEAD_BYTES].splitlines() if line.strip()]
    at_margin = sum(line.startswith((b'{"', b'{ "')) for line in lines)
    in_list = bool(lines) and (lines[0].rstrip().endswith(b"[") or lines[0].startswith(b"["))
    if lines and _JSON_STRING.fullmatch(lines[0]) and (_JSON_NAME.search(name) or lines[0].startswith(b'"{\\"')):
        return True
    enough = 1 if _JSON_NAME.search(name) and not _JSON_START.match(start) else max(len(lines), 3)
    return bool(_JSON_LINE.match(start)) or (not in_list and 2 * at_margin >= enough)
