"""How kernels are compiled. Numba is imported only when it has work to do."""

import sys
import threading
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

Function = TypeVar("Function", bound=Callable[..., Any])

_unregistered: list[Callable[..., Any]] = []
_registering = threading.Lock()


def kernel(function: Function) -> Function:
    """Compile with Numba, to run without the GIL, and keep the machine code for the next process."""
    numba = load_numba()
    try:
        return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))
    except RuntimeError:  # Numba found no folder that it may write.
        return cast(Function, numba.njit(nogil=True, error_model="numpy")(function))


def inlined(function: Function) -> Function:
    """Let kernels call a small function."""
    _unregistered.append(function)
    if "numba" in sys.modules:
        load_numba()
    return function


def load_numba() -> Any:
    """Return Numba, having told it of every inlined function."""
    import numba
    from numba.extending import register_jitable

    with _registering:
        while _unregistered:
            register_jitable(forceinline=True, error_model="numpy")(_unregistered.pop())
    return numba


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    """Return a view of one fixed kind, since Numba compiles a kernel again for each kind of array."""
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view
