"""A table from strings to dense ids, which can grow in memory or be mapped from an index."""

from __future__ import annotations

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from boun_ti import _core
from boun_ti.errors import StoreError
from boun_ti.text.strings import Strings

Scalar = TypeVar("Scalar", bound=np.generic)

# Room is made for every key of a step to be new, so a step bounds the slack.
KEYS_A_STEP = 1 << 14
# Strings that were met lately, for a long text. They fit the second-level cache. See cpp/text/vocabulary.hpp.
RECENT_SHAPE = 1 << 14, 3


class Vocabulary:
    """Numbers strings in the order that they first come. Only one thread at a time may add."""

    def __init__(
        self,
        data: NDArray[np.uint8] | None = None,
        offsets: NDArray[np.int64] | None = None,
        slots: NDArray[np.uint64] | None = None,
    ) -> None:
        self._data = np.zeros(0, np.uint8) if data is None else data
        self._offsets = np.zeros(1, np.int64) if offsets is None else offsets
        self._slots = np.zeros(1, np.uint64) if slots is None else slots
        self._size = len(self._offsets) - 1
        self._recent = np.zeros((0, 0), np.uint64)

    def __len__(self) -> int:
        return self._size

    def __reduce__(self) -> tuple[Any, ...]:
        return Vocabulary, tuple(self.arrays.values())

    @property
    def strings(self) -> Strings:
        return Strings(self._data[: self._offsets[self._size]], self._offsets[: self._size + 1])

    @property
    def arrays(self) -> dict[str, NDArray[Any]]:
        """The arguments that make this vocabulary again."""
        strings = self.strings
        return {"data": strings.data, "offsets": strings.offsets, "slots": self._slots}

    def find(self, keys: Strings) -> NDArray[np.int64]:
        """Return each key's id, or -1."""
        try:
            return _core.find_strings(self._slots, self._data, self._offsets, keys.data, keys.offsets)
        except IndexError as error:
            raise StoreError(f"a stored vocabulary is damaged: {error}. Build it again.") from error

    def add(self, keys: Strings) -> NDArray[np.uint32]:
        """Return each key's id, numbering the new ones."""
        ids = np.empty(len(keys), np.uint32)
        if len(keys) > KEYS_A_STEP and not len(self._recent):
            self._recent = np.zeros(RECENT_SHAPE, np.uint64)
        for first in range(0, len(keys), KEYS_A_STEP):
            offsets = keys.offsets[first : first + KEYS_A_STEP + 1]
            self._make_room(len(offsets) - 1, int(offsets[-1] - offsets[0]))
            table = self._slots, self._data, self._offsets, self._size, self._recent
            self._size = _core.add_strings(*table, keys.data, offsets, ids[first : first + KEYS_A_STEP])
        return ids

    def _make_room(self, keys: int, size: int) -> None:
        self._data = _grown(self._data, int(self._offsets[self._size]) + size)
        self._offsets = _grown(self._offsets, self._size + keys + 1)
        slots_needed = (self._size + keys) * 3 // 2 + 1
        if slots_needed > len(self._slots):
            slots = np.zeros(1 << slots_needed.bit_length(), np.uint64)
            _core.rehash(self._slots, slots)
            self._slots = slots


def hash_strings(strings: Strings) -> NDArray[np.uint64]:
    """Return a hash of each string that is the same in every process."""
    return _core.hash_strings(strings.data, strings.offsets)


def _grown(array: NDArray[Scalar], needed: int) -> NDArray[Scalar]:
    if needed <= len(array):
        return array
    grown = np.zeros(max(needed, 2 * len(array)), array.dtype)
    grown[: len(array)] = array
    return grown
