"""A stream of bytes as blocks of UTF-8 whole lines."""

import codecs
import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

import numpy as np
import polars as pl

from boun_ti.errors import InputError
from boun_ti.json_text import too_long
from boun_ti.posts.context import ReadContext

BLOCK_BYTES = 8 << 20
MAX_RECORD_BYTES = 16 << 20


def read_chunks(stream: Any, context: ReadContext) -> Iterator[bytes]:
    """Yield UTF-8 that is cut anywhere. Only a byte-order mark or --encoding makes the stream anything else."""
    read = stream.read1 if context.live else stream.read
    chunks = iter(lambda: read(BLOCK_BYTES), b"")
    first = next(chunks, b"")
    marked, given = json.detect_encoding(first), context.options.encoding
    encoding = marked if marked in ("utf-16", "utf-32") else given and ("utf-8" if marked == "utf-8-sig" else given)
    chunks = chain([first.removeprefix(codecs.BOM_UTF8)], chunks)
    if encoding is None:
        yield from chunks
        return
    try:
        for text in codecs.iterdecode(chunks, encoding, "replace"):
            if "\ufffd" in text:
                context.note(f"has bytes that are not {encoding}. They are read as \ufffd.")
            yield text.encode("utf-8", "replace")
    except UnicodeError as error:
        raise context.error(f"cannot be read as {encoding}: {error}. Name another --encoding.") from None


def whole_lines(chunks: Iterable[bytes], context: ReadContext) -> Iterator[bytes]:
    """Yield blocks that end with a line's end, which is always \\n."""
    rest, after_return = b"", False
    for given in chunks:
        chunk = given.removeprefix(b"\n") if after_return else given
        after_return = given.endswith(b"\r")
        if b"\r" in chunk:
            chunk = _without_returns(chunk)
        end = chunk.rfind(b"\n") + 1
        if len(rest) + (chunk.find(b"\n") if end else len(chunk)) > MAX_RECORD_BYTES:
            raise too_long(context.name, MAX_RECORD_BYTES)
        if end:
            yield b"".join((rest, memoryview(chunk)[:end]))
        rest = chunk[end:] if end else rest + chunk
    if rest:
        yield rest + b"\n"


def as_text(block: bytes, context: ReadContext) -> pl.Series:
    """Return the block as one string, or refuse it if it is not UTF-8."""
    try:
        return pl.Series([block], dtype=pl.Binary).cast(pl.String)
    except pl.exceptions.ComputeError:
        raise _not_utf8(block, context) from None


def _not_utf8(block: bytes, context: ReadContext) -> InputError:
    found = re.search("[^\n]{,24}?[\udc80-\udcff]+[^\n]{,8}", block.decode("utf-8", "surrogateescape"))
    place = repr(found[0].encode("utf-8", "surrogateescape")[:60])[1:] if found else "its start"
    return context.error(
        f"is not UTF-8, at {place}. Name its encoding with --encoding: Excel writes cp1252 on Windows and mac-roman "
        "on a Mac, and utf-8 passes over a few damaged bytes."
    )


def _without_returns(chunk: bytes) -> bytes:
    # Searching for two bytes is several times slower than for one.
    codes = np.frombuffer(chunk, np.uint8)
    if (codes[np.flatnonzero(codes[:-1] == ord("\r")) + 1] == ord("\n")).all():
        return chunk.replace(b"\r", b"") + b"\n" * chunk.endswith(b"\r")
    return chunk.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
