"""The whole records (pages or lines) that belong to a range of a file's bytes.

A range owns each record that follows a separator starting in it, and reads past its own end to finish the last. So
ranges can be cut anywhere, with no index and no look at the file, and every record is read once.
"""

from collections.abc import Generator, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from boun_ti.errors import InputError
from boun_ti.files import cut_off, damaged, open_bytes, packed_position
from boun_ti.wikipedia.dumps.bzip2 import read_blocks

BATCH_BYTES = 2 << 20
CHUNK_BYTES = 1 << 20
LONGEST_RECORD = 128 << 20  # Wikipedia limits a page's wikitext to 2 MiB


class Chunk(NamedTuple):
    position: int  # on disk
    content: bytes | memoryview


class Separator(NamedTuple):
    text: bytes
    cut: int  # how much of it belongs to the record before


class Batch(NamedTuple):
    records: bytearray
    position: int  # how far the file has been read
    is_last: bool  # whether it ends the file


def read_chunks(path: Path, compression: str | None, start: int, end: int) -> Generator[Chunk]:
    """Yield a file's content from `start` to its end. No chunk lies on both sides of `end`.

    Only plain and bzip2 files can start past 0.
    """
    if compression == "bzip2":
        with path.open("rb") as file:
            try:
                yield from (Chunk(*block) for block in read_blocks(file, start, end))
            except EOFError as error:
                raise cut_off(path, compression) from error
            except ValueError as error:
                raise damaged(path, compression) from error
    elif compression:
        with open_bytes(path) as file:
            while content := file.read(CHUNK_BYTES):
                yield Chunk(min(packed_position(file), end - 1), content)
    else:
        with path.open("rb") as file:
            file.seek(start)
            while content := file.read(min(end - start, CHUNK_BYTES) if start < end else CHUNK_BYTES):
                yield Chunk(start, content)
                start += len(content)


def read_batches(chunks: Iterable[Chunk], start: int, end: int, separator: Separator, path: Path) -> Iterator[Batch]:
    """Yield the records of the range, a few megabytes at a time."""
    mark, cut = separator
    held = bytearray()
    has_begun = start == 0
    own = 0  # a separator that starts before this place in `held` is the range's own
    for position, content in chunks:
        searched = max(len(held) - len(mark) + 1, 0)
        held += content
        if position < end:
            own = len(held)
        if not has_begun and 0 <= (first := held.find(mark, searched)) < own:
            del held[: first + cut]
            own, searched, has_begun = own - first - cut, 0, True
        if not has_begun:
            if len(held) >= own + len(mark):
                return
        elif position >= end:
            if (last := held.find(mark, max(own, searched))) >= 0:
                del held[last + cut :]
                yield Batch(held, end, is_last=False)
                return
        elif len(held) >= BATCH_BYTES and (last := held.rfind(mark, searched)) >= 0:
            batch, held = held, held[last + cut :]
            del batch[last + cut :]
            own = len(held)
            yield Batch(batch, position, is_last=False)
        if len(held) > LONGEST_RECORD:
            raise too_long(path)
    if has_begun:
        yield Batch(held, end, is_last=True)


def too_long(path: Path) -> InputError:
    return InputError(
        f"{path} has a page of over {LONGEST_RECORD >> 20} MB. If it holds every revision, use a pages-articles dump."
    )
