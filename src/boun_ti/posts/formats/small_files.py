"""Joins runs of small files that are laid out alike, since reading has a fixed cost of milliseconds for an input."""

import codecs
import re
from collections.abc import Hashable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from io import BufferedReader, BytesIO
from pathlib import Path

import msgspec

from boun_ti.errors import InputError
from boun_ti.files import open_bytes
from boun_ti.posts.account import Account
from boun_ti.posts.context import ReadContext
from boun_ti.posts.formats.blocks import whole_lines
from boun_ti.posts.formats.delimited import read_plain
from boun_ti.posts.formats.streams import is_plain_text, read_stream
from boun_ti.posts.options import ReadOptions
from boun_ti.posts.platforms.makers import has_makers_looks
from boun_ti.posts.platforms.names import TEXT_NAMES, USUAL_NAMES, is_usual_header, named
from boun_ti.posts.table import Table

_SMALL_BYTES = 1 << 20
_RUN_BYTES = 8 << 20
_RECORD = msgspec.json.Decoder(dict[str, msgspec.Raw])
_QUOTED = re.compile(rb'"[^"]*"')
_PLAIN = "plain text"


@dataclass
class Run:
    """Files with their sizes on disk and, if they can be joined, their contents as whole lines.

    `layout` is what they share: the header of a table, the names in JSON, or that they are plain text.
    """

    layout: Hashable = None
    sizes: dict[Path, int] = field(default_factory=dict)
    contents: list[bytes] = field(default_factory=list)

    def tables(self, context: ReadContext) -> Iterator[Table]:
        """Read the files as one. Lines of text are not judged again, since together they might pass for a table."""
        whole = b"".join(self.contents)
        if self.layout == _PLAIN:
            return read_plain(whole_lines([whole], context), context)
        return read_stream(BufferedReader(BytesIO(whole)), context)

    def records(self) -> list[int]:
        """Return each file's records, if each is one line, but for the line breaks in quoted cells."""
        is_table = isinstance(self.layout, bytes)
        contents = (_QUOTED.sub(b"_", content) if is_table else content for content in self.contents)
        return [sum(bool(line.strip()) for line in content.splitlines()) - is_table for content in contents]


def runs_of(sizes: dict[Path, int], options: ReadOptions) -> Iterator[Run]:
    """A size of 0 stands for a pipe, which can be read only once."""
    run, held = Run(), 0
    for file, size in sizes.items():
        layout, content = _joinable(file, options) if len(sizes) > 1 and 0 < size < _SMALL_BYTES else (None, b"")
        if layout is None or layout != run.layout or held > _RUN_BYTES:
            if run.sizes:
                yield run
            run, held = Run(layout), 0
        run.sizes[file], held = size, held + len(content)
        run.contents.append(content)
    if run.sizes:
        yield run


def _joinable(file: Path, options: ReadOptions) -> tuple[Hashable, bytes]:
    """Return what a neighbour must share, and the file as whole lines. Reading it by itself names any fault."""
    with suppress(InputError, ValueError, msgspec.MsgspecError, RecursionError), open_bytes(file) as stream:
        header, _, rows = (content := stream.read(_SMALL_BYTES)).partition(b"\n")
        if len(content) == _SMALL_BYTES:
            return None, b""
        if content.startswith(b"{"):
            content = content if header.rstrip().endswith(b"}") else msgspec.json.format(content, indent=-1)
            names = _RECORD.decode(content.partition(b"\n")[0])
            return frozenset(named(names, USUAL_NAMES) if named(names, TEXT_NAMES) else names), content + b"\n"
        # The reader passes over a repeated header, and no quoted field may run from one file into the next.
        if is_usual_header(header) and rows.count(b'"') % 2 == 0:
            return header, content + b"\n"
        text = content.removeprefix(codecs.BOM_UTF8)
        lines = [line.decode().strip() for line in text.splitlines()]
        context = ReadContext(str(file), options, Account())
        if not (options.encoding or has_makers_looks(lines)) and is_plain_text(text, context):
            return _PLAIN, text + b"\n"
    return None, b""
