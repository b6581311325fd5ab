"""The key beside each post of a sheet. It holds the post's chance, which would tell a coder what the matcher says.

So labels need no other file, and outlast any change of the theme or the index. docs/reference/stored-files.md gives
the format.
"""

import base64
import hashlib
import struct
from typing import NamedTuple

VERSION = "a"
_FIELDS, _CHECK_BYTES = struct.Struct(">IIIf"), 4


class Draw(NamedTuple):
    population: int  # its digest
    sample: int
    size: int
    chance: float


def seal(draw: Draw, text_hash: int) -> str:
    fields = _FIELDS.pack(*draw)
    check = hashlib.shake_128(fields + text_hash.to_bytes(8)).digest(_CHECK_BYTES)
    return VERSION + base64.b32encode(check + _masked(fields, check)).decode().lower()


def unseal(key: str) -> Draw | None:
    """Return None for what is no key. Only sealing the draw again shows that the key is whole and the post's own."""
    try:
        packed = base64.b32decode(key.removeprefix(VERSION), casefold=True)
        return Draw(*_FIELDS.unpack(_masked(packed[_CHECK_BYTES:], packed[:_CHECK_BYTES])))
    except (ValueError, struct.error):
        return None


def _masked(fields: bytes, check: bytes) -> bytes:
    return bytes(byte ^ mask for byte, mask in zip(fields, hashlib.shake_128(check).digest(len(fields)), strict=True))
