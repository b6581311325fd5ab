"""Tokens in one to four bytes each. `cpp/index/packed_tokens.hpp` has the layout."""

import numpy as np
from numpy.typing import NDArray

from boun_ti import _core
from boun_ti.columns.ragged import Offsets
from boun_ti.text.strings import Strings
from boun_ti.text.tokens import Tokens

MOST_BYTES_A_TOKEN = 4


def pack(tokens: Tokens) -> Strings:
    """Return a row of bytes for each text. Of the flags, CAPITAL and AFTER_BREAK are kept."""
    packed, offsets = np.empty(MOST_BYTES_A_TOKEN * len(tokens.ids), np.uint8), np.empty_like(tokens.offsets)
    _core.pack_tokens(tokens.ids, tokens.flags, tokens.offsets, packed, offsets)
    return Strings(packed[: offsets[-1]], offsets)


def unpack(rows: Strings, code: _core.TokenCode | None = None) -> tuple[NDArray[np.uint32], NDArray[np.uint8], Offsets]:
    """Return terms, flags and offsets. Raises IndexError where a token runs past its row."""
    return _core.unpack_tokens(rows.data, rows.offsets, code)
