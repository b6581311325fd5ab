"""How a mention is written. `cpp/linking/mentions/shapes.hpp` says what each value means."""

import numpy as np
from numpy.typing import NDArray

from boun_ti import _core
from boun_ti._core import Case, Form, Setting, Trait

__all__ = ["NO_WORD", "Case", "Form", "Setting", "Trait", "forms_of"]

NO_WORD = np.uint32(_core.NO_WORD)


def forms_of(shapes: NDArray[np.uint16]) -> NDArray[np.uint16]:
    return shapes & np.uint16(7)
