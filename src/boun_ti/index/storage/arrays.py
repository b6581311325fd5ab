"""Named NumPy arrays in a build folder, one `.npy` file each."""

from __future__ import annotations

import mmap
from math import prod
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.lib import format as npy
from numpy.typing import ArrayLike, DTypeLike, NDArray

from boun_ti import _core
from boun_ti.errors import StoreError
from boun_ti.jobs import stop_if_abandoned

Scalar = TypeVar("Scalar", bound=np.generic)

COPY_SECONDS = 120  # how long a program that runs long waits for a copy over its index


def outlast_copies() -> None:
    """Make a read of a file that is being copied over wait, where it would kill. It is for commands only."""
    _core.wait_for_cut_mappings(COPY_SECONDS)


def array_path(folder: Path, name: str) -> Path:
    return folder / f"{name}.npy"


def damaged(path: Path, cause: object) -> StoreError:
    """Return the error for a part of an index that cannot be trusted."""
    return StoreError(f"{path} is damaged ({cause}). Build the index again with --overwrite.")


def save_array(folder: Path, name: str, array: NDArray[Any]) -> None:
    with ArrayAppender(folder, name, array.dtype, array.shape[1:]) as appender:
        appender.append(array)


def load_array(folder: Path, name: str, dtype: type[Scalar], length: int | None = None) -> NDArray[Scalar]:
    """Map an array read-only, having checked its type, its number of rows and that the file holds all of it.

    The mapping outlives the file's name, so it stays valid when a newer build replaces the folder.
    """
    path = array_path(folder, name)
    try:
        with path.open("rb") as file:
            mapping = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    except OSError as error:
        raise StoreError(f"{path} cannot be read: {error.strerror}.") from error
    except ValueError as error:
        raise damaged(path, "it is empty") from error
    try:
        npy.read_magic(mapping)
        shape, column_major, stored = npy.read_array_header_1_0(mapping)
    # NumPy parses the header as Python source, which fails in many ways.
    except Exception as error:
        raise damaged(path, "its header is unreadable") from error
    if stored != dtype or column_major or not shape:
        raise damaged(path, f"it does not hold rows of {np.dtype(dtype)}")
    if length is not None and shape[0] != length:
        raise damaged(path, f"it has {shape[0]:,} rows in place of {length:,}")
    size = mapping.tell() + prod(shape) * stored.itemsize
    if len(mapping) != size:
        raise damaged(path, f"it has {len(mapping):,} bytes in place of {size:,}")
    return np.frombuffer(mapping, dtype, offset=mapping.tell()).reshape(shape)


class ArrayAppender:
    """Writes an array whose rows come in pieces. The file is whole once closed.

    It writes through the file and not through a mapping, where a full disk would kill the process.
    """

    def __init__(self, folder: Path, name: str, dtype: DTypeLike, row_shape: tuple[int, ...] = ()) -> None:
        self._dtype = np.dtype(dtype)
        self._row_shape = row_shape
        self._rows = 0
        self._file = array_path(folder, name).open("wb")
        self._write_header()

    def __len__(self) -> int:
        return self._rows

    def __enter__(self) -> ArrayAppender:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def append(self, rows: ArrayLike) -> None:
        """Add rows, cast to the array's type."""
        stop_if_abandoned()
        rows = np.ascontiguousarray(rows, self._dtype)
        self._file.write(rows.reshape(-1).view(np.uint8).data)
        self._rows += len(rows)

    def close(self) -> None:
        with self._file:
            self._file.seek(0)
            self._write_header()

    def _write_header(self) -> None:
        # NumPy pads the header so that the number of rows can grow without moving the data.
        shape = (self._rows, *self._row_shape)
        header = {"descr": npy.dtype_to_descr(self._dtype), "fortran_order": False, "shape": shape}
        npy.write_array_header_1_0(self._file, header)
