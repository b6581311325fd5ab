"""How a mention is written. `cpp/linking/mentions/shapes.hpp` says what each value means."""

from enum import IntFlag
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boun_ti import _core
from boun_ti._core import Case, Form, Setting, Trait

__all__ = ["NO_WORD", "Case", "Form", "Setting", "Trait", "cases_of", "forms_of", "has_any"]

NO_WORD = np.uint32(_core.NO_WORD)


def has_any(bits: NDArray[np.unsignedinteger[Any]], flags: IntFlag) -> NDArray[np.bool_]:
    """NumPy is slow to take in a member of an enum, and widens the other side to 64 bits for it."""
    return (bits & int(flags)).astype(np.bool_)


def forms_of(shapes: NDArray[np.uint16]) -> NDArray[np.uint16]:
    return shapes & np.uint16(7)


def cases_of(shapes: NDArray[np.uint16]) -> NDArray[np.uint16]:
    return shapes >> np.uint16(3) & np.uint16(7)
