"""Results as the tables that users work with."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import polars as pl

if TYPE_CHECKING:
    import pandas as pd


def public(rows: pl.DataFrame) -> pl.DataFrame:
    """Leave out the numbers that only join our own tables."""
    return rows[[name for name in rows.columns if name != "window"]] if "window" in rows.columns else rows


def to_pandas(rows: pl.DataFrame) -> pd.DataFrame:
    """polars' own conversion needs pyarrow, which is larger than all our other libraries."""
    import pandas as pd

    def convert(column: pl.Series) -> Any:
        dtype = column.dtype
        if isinstance(dtype, pl.Datetime):
            return pd.DatetimeIndex(column.to_numpy(), tz="UTC").tz_convert(dtype.time_zone)
        if dtype.is_float():
            return column.to_numpy().astype("float64", copy=False)
        if dtype.is_integer() or dtype == pl.Boolean:
            plain, with_nulls = ("int64", "Int64") if dtype.is_integer() else ("bool", "boolean")
            return pd.array(column.to_list(), with_nulls) if column.has_nulls() else column.to_numpy().astype(plain)
        return column.to_list() or pd.Series([])

    return pd.DataFrame({column.name: convert(column) for column in public(rows)})
