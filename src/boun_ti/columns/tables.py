"""Tables as NumPy columns, for stages that run on every call: each step of polars costs tenths of a millisecond."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import polars as pl

Columns = dict[str, NDArray[Any]]


def columns_of(frame: pl.DataFrame) -> Columns:
    return {column.name: column.to_numpy() for column in frame}


def chosen(columns: Columns, rows: NDArray[Any] | slice) -> Columns:
    """`rows` are places, or a mark for each row."""
    return {name: column[rows] for name, column in columns.items()}


def stacked(parts: Sequence[Columns]) -> Columns:
    return parts[0] if len(parts) == 1 else {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def places_among(keys: NDArray[Any], wanted: NDArray[Any]) -> NDArray[np.int64]:
    """Return the place of each wanted key among some distinct keys, or -1."""
    found = np.full(len(wanted), -1)
    order, asked = keys.argsort(), may_be_among(keys, wanted).nonzero()[0]
    places = order.take(keys[order].searchsorted(wanted[asked]), mode="clip")
    found[asked] = np.where(keys[places] == wanted[asked], places, -1)
    return found


def may_be_among(keys: NDArray[Any], wanted: NDArray[Any]) -> NDArray[np.bool_]:
    """Rule out most of the wanted whole numbers that are not keys, by their low bits."""
    is_held = np.zeros(1 << 16, np.bool_)
    is_held[keys.astype(np.uint16)] = True
    return is_held.take(wanted.astype(np.uint16))
