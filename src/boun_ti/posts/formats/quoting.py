"""Cuts delimited text into whole records, and makes its quoting strict."""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from boun_ti.posts.context import ReadContext
from boun_ti.posts.formats.blocks import MAX_RECORD_BYTES

# Stands for a quotation mark that is part of a text. Unicode keeps this code point for such private use.
LITERAL_QUOTE = "\ufdd0"
_LITERAL = LITERAL_QUOTE.encode()
# A cell with a long id or a time. Within a real text, hardly any line has one.
_KEY_CELL = re.compile(rb"(?:^|[,;])(?:\d[\d/:. TZ+-]{6,}|[A-Z]\w\w [A-Z]\w\w \d[\d: +]{18,})(?:[,;]|$)")
_QUOTED_FIELD = re.compile(rb'(?m)(?:^|[,;])"(?:[^"\n]|"")*+"(?:[,;]|$)')
_QUOTE, _NEWLINE = ord('"'), ord("\n")


def strict_records(blocks: Iterable[bytes], separator: str, width: int, context: ReadContext) -> Iterator[bytes]:
    """A field is quoted only if quotes enclose all of it. Any other quote is text, and cannot swallow later rows."""
    rest = b""
    for block in blocks:
        data = rest + block
        end = _strict_end(data, separator, width)
        if end is None or len(data) - end > MAX_RECORD_BYTES:
            records, end = _mend(data, separator, width, patience=64 << 10 if context.live else MAX_RECORD_BYTES // 16)
        else:
            records = data[:end]
        rest = data[end:]
        if records:
            yield records
    if rest:
        yield _mend(rest, separator, width, patience=0)[0]


def _strict_end(data: bytes, separator: str, width: int) -> int | None:
    """Return where the last whole record ends, if all quoting is by the book."""
    if b'"' not in data:
        return len(data)
    codes = np.frombuffer(data, np.uint8)
    quotes = np.flatnonzero(codes == _QUOTE)
    # The data ends with a line's end, which also stands before its first byte.
    neighbours = np.concatenate([codes[quotes[::2] - 1], codes[quotes[1::2] + 1]])
    if not np.isin(neighbours, (_QUOTE, _NEWLINE, ord(separator))).all():
        return None
    newlines = np.flatnonzero(codes == _NEWLINE)
    outside = np.searchsorted(quotes, newlines) % 2 == 0
    if width > 1 and not outside.all():
        # Only a record whose every line is as wide as the table can be several rows.
        marks = np.diff(np.searchsorted(np.flatnonzero(codes == ord(separator)), newlines), prepend=0)
        records, ends = np.cumsum(outside) - outside, np.append(0, newlines[outside] + 1)
        narrow = records[(marks < width - 1) & (np.diff(newlines, prepend=-1) > 1)]
        for record in np.setdiff1d(records[~outside], [*narrow, len(ends) - 1]).tolist():
            if _are_rows(data[ends[record] : ends[record + 1]], data, separator.encode(), width):
                return None
    return int(newlines[outside].max(initial=-1)) + 1


def _mend(data: bytes, separator: str, width: int, patience: int) -> tuple[bytes, int]:
    """Return strict records and the bytes that they took. A field still open within `patience` of the end waits."""
    mark = separator.encode()
    ends = re.escape(mark) + b"\n"
    quoted = re.compile(rb'"((?:[^"]|"")*+)" *(?=[%s])|"((?:[^"\\]|\\.)*+)"(?=[%s])' % (ends, ends), re.DOTALL)
    still_open = re.compile(rb'"(?:[^"]|"")*+\Z')
    pieces, done, record = [], 0, (0, 0)
    while (quote := data.find(b'"', done)) >= 0:
        if (line := data.rfind(b"\n", done, quote) + 1) > 0:
            pieces.append(data[done:line])
            done, record = line, (len(pieces), line)
        before = data[done:quote].rstrip(b" ")
        opens = before.endswith(mark) if before else done == record[1]
        if opens and len(data) - quote < patience and still_open.match(data, quote):
            return b"".join(pieces[: record[0]]), record[1]
        found = quoted.match(data, quote) if opens else None
        if found and not _spans_whole_rows(data, found, mark, width):
            field = found[1] if found[1] is not None else found[2].replace(b'\\"', b'""')
            pieces += [before, b'"', field, b'"']
            done = found.end()
        else:
            pieces += [data[done:quote], _LITERAL]
            done = quote + 1
    return b"".join([*pieces, data[done:]]), len(data)


def _spans_whole_rows(data: bytes, field: re.Match[bytes], separator: bytes, width: int) -> bool:
    """Some files quote nothing. One post may start with a quote, and a later one end with one."""
    lines = data[data.rfind(b"\n", 0, field.start()) + 1 : data.find(b"\n", field.end())] if b"\n" in field[0] else b""
    return width > 1 and bool(lines) and _are_rows(lines, data, separator, width)


def _are_rows(record: bytes, data: bytes, separator: bytes, width: int) -> bool:
    """A text may have commas on each of its lines, but a writer puts a space after them."""
    lines = [line for line in record.split(b"\n") if line]
    if any(line.count(separator) < width - 1 for line in lines):
        return False
    if separator not in b",;" or all(map(_KEY_CELL.search, lines)):
        return True
    is_tight = all(line.count(separator) - line.count(separator + b" ") >= width - 1 for line in lines)
    is_worded = all(re.search(rb"\w{3}.* .*\w{3}", line) for line in lines)
    # A program that quotes other fields also meant to quote this one.
    return is_tight and is_worded and not _QUOTED_FIELD.search(data, 0, 1 << 16)
