"""The blocks of a bzip2 file, of one stream or many, from any place in it.

Blocks are independent, and each starts with a 48-bit mark at any bit. One that is wrapped as a stream of its own can
be unpacked alone, so a file can be cut into shards with no index. Positions are in bits.
"""

import io
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import count, islice
from typing import BinaryIO

import indexed_bzip2
import numpy as np
from numpy.typing import NDArray

_BLOCK, _END = 0x314159265359, 0x177245385090
_MARK_BITS, _CRC_BITS, _HEADER_BITS = 48, 32, 32
_LONGEST_BLOCK = 8 * 2_500_000  # 900,000 symbols of 20 bits, and their tables
_SCAN_BYTES = 1 << 17
_BLOCKS_AT_ONCE = 8  # they share the cost of starting a reader and its threads; many more would outgrow the cache
_USUAL_CONTENT = 1_000_000  # bytes; runs can make a block's content 50 times as long


def read_blocks(file: BinaryIO, start: int, end: int) -> Iterator[tuple[int, memoryview]]:
    """Yield the blocks from byte `start` on, a few at a time: the byte where they start, and their content.

    Blocks that start on different sides of byte `end` never come together. Raises EOFError for a file that is cut
    off, and ValueError for one that is damaged. Damage before the first sound block shows only to an earlier reader.
    """
    position = next(_marks(file, 8 * start), None) if start else _HEADER_BITS
    has_begun = False
    while position is not None:
        try:
            content, following = _read_from(file, position, 8 * end if has_begun else 0)
        except (EOFError, ValueError):
            if has_begun or not start:
                raise
            following = next(_marks(file, position + 1), None)  # packed data can hold a mark by chance
        else:
            if content:
                has_begun = True
                yield position // 8, content
        position = following


def _read_from(file: BinaryIO, position: int, limit: int) -> tuple[memoryview | None, int | None]:
    """Return the block at a mark, with some that follow it before `limit`, and the next mark if there is one."""
    if _number_at(file, position, _MARK_BITS) == _END:
        return None, _next_stream(file, position)
    with suppress(EOFError, ValueError):
        if spans := list(islice(_spans(file, position, limit), _BLOCKS_AT_ONCE)):
            return _unpack(file, spans), spans[-1][1]
    # A block ends at the next mark, or at the one after if that came by chance.
    ends = list(islice(_marks(file, position + _MARK_BITS), 2))
    for end in ends:
        with suppress(ValueError):
            return _unpack(file, [(position, end)]), end
    raise ValueError if ends else EOFError


def _spans(file: BinaryIO, position: int | None, limit: int) -> Iterator[tuple[int, int]]:
    """Yield where each block seems to start and end."""
    while position is not None and position < limit:
        if _number_at(file, position, _MARK_BITS) == _END:
            position = _next_stream(file, position)
        else:
            start, position = position, next(_marks(file, position + _MARK_BITS), None)
            if position is not None:
                yield start, position


def _unpack(file: BinaryIO, spans: list[tuple[int, int]]) -> memoryview:
    # The library would pass over a block with a damaged mark in silence.
    if any(end - start > _LONGEST_BLOCK or _number_at(file, start, _MARK_BITS) != _BLOCK for start, end in spans):
        raise ValueError
    streams = io.BytesIO(b"".join(_as_stream(file, *span) for span in spans))
    content, size = np.empty(len(spans) * _USUAL_CONTENT, np.uint8), 0
    try:
        # With one thread the reader would hold the GIL. With two it lets it go, and this thread only waits.
        with indexed_bzip2.open(streams, parallelization=2) as reader:
            while added := reader.readinto(content[size:]):
                size += added
                if size == len(content):
                    content = np.concatenate([content, content])
    except (RuntimeError, ArithmeticError, LookupError, OSError) as error:  # as Cython translates those of C++
        raise ValueError from error
    return content[:size].data


def _as_stream(file: BinaryIO, start: int, end: int) -> bytes:
    """A stream of one block has that block's CRC."""
    whole_bytes, odd_bits = divmod(end - start, 8)
    file.seek(start // 8)
    data, shift = np.frombuffer(file.read(whole_bytes + 1), np.uint8), start % 8
    body = data[:-1] * (1 << shift) | data[1:] >> 8 - shift
    tail = _number_at(file, end - odd_bits, odd_bits) << _MARK_BITS | _END
    tail = tail << _CRC_BITS | _number_at(file, start + _MARK_BITS, _CRC_BITS)
    return b"".join([b"BZh9", body.data, (tail << -odd_bits % 8).to_bytes(10 + bool(odd_bits))])


def _next_stream(file: BinaryIO, end_mark: int) -> int | None:
    last_byte = (end_mark + _MARK_BITS + _CRC_BITS - 1) // 8
    file.seek(last_byte)
    rest = file.read(4)
    if not rest:
        raise EOFError
    if rest[1:] and b"BZh".startswith(rest[1:]):
        return 8 * (last_byte + 1) + _HEADER_BITS
    # Tapes and some copiers pad a file with a few zeros. A download that was never filled in has many.
    padding = rest[1:] + file.read(_SCAN_BYTES)
    if any(padding) or len(padding) > _SCAN_BYTES:
        raise ValueError
    return None


def _number_at(file: BinaryIO, position: int, bits: int) -> int:
    file.seek(position // 8)
    return int.from_bytes(file.read(8).ljust(8, b"\0")) >> 64 - position % 8 - bits & (1 << bits) - 1


def _marks(file: BinaryIO, position: int) -> Iterator[int]:
    """Yield where each mark from `position` on starts.

    A mark covers the first 16 bits of some 32-bit word, so only words that start with a piece of one are looked at.
    """
    is_piece, offsets = _pieces()
    for byte in count(position // 8, _SCAN_BYTES):
        file.seek(byte)
        if not (data := file.read(_SCAN_BYTES)):
            return
        heads = np.frombuffer(data, "<u2", len(data) // 2)[::2]
        for word in np.flatnonzero(is_piece.take(heads)).tolist():
            for start in (8 * byte + 32 * word - offset for offset in offsets[int(heads[word])]):
                if start >= position and _number_at(file, start, _MARK_BITS) in (_BLOCK, _END):
                    yield start


@cache
def _pieces() -> tuple[NDArray[np.bool_], dict[int, list[int]]]:
    """Return which 16 bits, read as `<u2`, lie in a mark, and how far into it."""
    offsets: dict[int, list[int]] = {}
    for mark in (_BLOCK, _END):
        for offset in range(32):
            piece = (mark >> 32 - offset & 0xFFFF).to_bytes(2)
            offsets.setdefault(int.from_bytes(piece, "little"), []).append(offset)
    is_piece = np.zeros(1 << 16, bool)
    is_piece[list(offsets)] = True
    return is_piece, offsets
