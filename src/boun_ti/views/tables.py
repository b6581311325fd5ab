"""Rows as a table, CSV or JSON Lines, in which users' text stays text."""

import re
from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any

import polars as pl

from boun_ti.text.display import CONTROLS, plain_text
from boun_ti.views.axis import period_name

_RAW_IN_JSON = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
# Where the list separator is a semicolon, a spreadsheet also starts a cell after each one.
_FORMULA = r"(^|;)([\s\"]*[=＝]|[\s\"]*[-+@－＋＠][^)\s;])|^(\s*[-+@])"
_LIST_SEPARATOR = " | "


def jsonl_text(rows: pl.DataFrame) -> str:
    return _RAW_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", printable(rows).write_ndjson())


def csv_text(rows: pl.DataFrame, header: bool = True) -> str:
    """Return CSV in which an apostrophe precedes whatever a spreadsheet would run as a formula."""
    return printable(_flat(rows, {_FORMULA: "${1}'${2}${3}"})).write_csv(include_header=header)


def table_text(rows: pl.DataFrame, headings: Sequence[str] = (), details: Sequence[str] = ()) -> str:
    """Return aligned columns for people to read. Columns with no values are left out.

    Rows that agree in the `headings` columns go under one heading. Each `details` column gets lines below its row.
    """
    rows = printable(_with_periods(rows[[column.name for column in rows if column.null_count() < len(rows)]]))
    headings = [name.removesuffix("_start") for name in headings]
    headings, details = ([name for name in names if name in rows.columns] for names in (headings, details))
    body = _flat(rows[[name for name in rows.columns if name not in (*headings, *details)]])
    if body.is_empty():
        return ""
    header, *lines = ("  ".join(cells).rstrip() for cells in zip(*map(_aligned, body), strict=True))
    for name in details:
        lines = [line + _detail(name, value) for line, value in zip(lines, rows[name].to_list(), strict=True)]
    if not headings:
        return "\n".join([header, *lines, ""])
    blocks = []
    for values, members in groupby(zip(rows[headings].rows(), lines, strict=True), itemgetter(0)):
        heading = "  ".join(
            f"{name}: {_cell(value)}" for name, value in zip(headings, values, strict=True) if value is not None
        )
        blocks.append("\n".join([heading, header, *(line for _, line in members), ""]))
    return "\n".join(blocks)


def _with_periods(rows: pl.DataFrame) -> pl.DataFrame:
    """A start and its end become one period, as people write it: in ISO 8601 the two fill half of a terminal."""
    for period in ("window", "burst"):
        start, end = f"{period}_start", f"{period}_end"
        if start in rows.columns:
            distinct = rows[[start, end]].drop_nulls().unique()
            words = pl.Series(period, [f"{period_name(first, last)} {first:%Z}" for first, last in distinct.rows()])
            order = [period if name == start else name for name in rows.columns if name != end]
            rows = rows.join(distinct.with_columns(words), [start, end], "left", maintain_order="left")[order]
    return rows


def printable(rows: pl.DataFrame) -> pl.DataFrame:
    """Return the rows with times in ISO 8601, and without the noise in the last digits of scores."""
    return pl.DataFrame(list(map(_printable, rows)))


def _printable(column: pl.Series) -> pl.Series:
    if column.dtype == pl.Datetime:
        return column.dt.to_string("%Y-%m-%dT%H:%M:%S%.f%:z")
    return column.cast(pl.Float64).round_sig_figs(7) if column.dtype.is_float() else column


def _flat(rows: pl.DataFrame, respellings: dict[str, str] | None = None) -> pl.DataFrame:
    """Return lists and text on one line."""
    texts = []
    for place, dtype in enumerate(rows.dtypes):
        if dtype in (pl.List, pl.String, pl.Categorical, pl.Enum):
            text = pl.nth(place)
            text = (
                text.cast(pl.List(pl.String)).list.join(_LIST_SEPARATOR) if dtype == pl.List else text.cast(pl.String)
            )
            for pattern, safe in {CONTROLS: " ", **(respellings or {})}.items():
                text = text.str.replace_all(pattern, safe)
            texts.append(text)
    return rows.with_columns(texts)


def _cell(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.3f}"
    return "" if value is None else plain_text(str(value))


def _detail(name: str, value: Any) -> str:
    items = [_cell(item) for item in value] if isinstance(value, list) else [_cell(value)]
    if not any(" " in item for item in items):
        items = [", ".join(items)]
    return "".join(f"\n        {name if not place else '':<10}{item}" for place, item in enumerate(items) if item)


def _aligned(column: pl.Series) -> list[str]:
    """Text has been through `_flat`."""
    is_ready = column.dtype == pl.String or column.dtype.is_integer()
    values = column.cast(pl.String).fill_null("").to_list() if is_ready else map(_cell, column.to_list())
    cells = [plain_text(column.name), *values]
    widths = [len(cell) if cell.isascii() else _width(cell) for cell in cells]
    widest, justify = max(widths), str.rjust if column.dtype.is_numeric() else str.ljust
    return [justify(cell, widest + len(cell) - width) for cell, width in zip(cells, widths, strict=True)]


def _width(cell: str) -> int:
    from wcwidth import wcswidth

    return max(wcswidth(cell), 0)
