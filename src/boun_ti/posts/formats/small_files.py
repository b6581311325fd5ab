"""Joins runs of small files that are laid out alike, since reading has a fixed cost of milliseconds for an input."""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from boun_ti.errors import InputError
from boun_ti.files import open_bytes
from boun_ti.posts.platforms.names import TEXT_NAMES, USUAL_NAMES, is_usual_header, named

_SMALL_BYTES = 1 << 20
_RUN_BYTES = 8 << 20
_RECORD = msgspec.json.Decoder(dict[str, msgspec.Raw])


@dataclass
class Run:
    """Files with their sizes on disk. If there are several, `content` is all of them as one."""

    layout: Hashable = None
    sizes: dict[Path, int] = field(default_factory=dict)
    content: bytearray = field(default_factory=bytearray)


def runs_of(sizes: dict[Path, int]) -> Iterator[Run]:
    """A size of 0 stands for a pipe, which can be read only once."""
    run = Run()
    for file, size in sizes.items():
        layout, content = _joinable(file) if len(sizes) > 1 and 0 < size < _SMALL_BYTES else (None, b"")
        if layout is None or layout != run.layout or len(run.content) > _RUN_BYTES:
            if run.sizes:
                yield run
            run = Run(layout)
        run.sizes[file] = size
        run.content += content
    if run.sizes:
        yield run


def _joinable(file: Path) -> tuple[Hashable, bytes]:
    """Return what a neighbour must share, and the file as whole lines. Reading it by itself names any fault."""
    with suppress(InputError, ValueError, msgspec.MsgspecError, RecursionError), open_bytes(file) as stream:
        header, _, rows = (content := stream.read(_SMALL_BYTES)).partition(b"\n")
        if len(content) < _SMALL_BYTES and content.startswith(b"{"):
            content = content if header.rstrip().endswith(b"}") else msgspec.json.format(content, indent=-1)
            names = _RECORD.decode(content.partition(b"\n")[0])
            return frozenset(named(names, USUAL_NAMES) if named(names, TEXT_NAMES) else names), content + b"\n"
        # The reader passes over a repeated header, and no quoted field may run from one file into the next.
        if len(content) < _SMALL_BYTES and is_usual_header(header) and rows.count(b'"') % 2 == 0:
            return header, content + b"\n"
    return None, b""
