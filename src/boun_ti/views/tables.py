"""Rows as a table, CSV or JSON Lines, in which users' text stays text."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import Any

import polars as pl
import polars.selectors as cs

from boun_ti.text.display import CONTROLS, plain_text

_RAW_IN_JSON = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
# Where the list separator is a semicolon, a spreadsheet also starts a cell after each one.
_FORMULA = r"(^|;)([\s\"]*[=＝]|[\s\"]*[-+@－＋＠][^)\s;])|^(\s*[-+@])"
_LIST_SEPARATOR = " | "


def jsonl_text(rows: pl.DataFrame) -> str:
    return _RAW_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", printable(rows).write_ndjson())


def csv_text(rows: pl.DataFrame, header: bool = True) -> str:
    """Return CSV in which an apostrophe precedes whatever a spreadsheet would run as a formula."""
    safe = _flat(rows).with_columns(cs.string().str.replace_all(_FORMULA, "${1}'${2}${3}"))
    return printable(safe).write_csv(include_header=header)


def table_text(rows: pl.DataFrame, headings: Sequence[str] = (), details: Sequence[str] = ()) -> str:
    """Return aligned columns for people to read. Columns with no values are left out.

    Rows that agree in the `headings` columns go under one heading. Each `details` column gets lines below its row.
    """
    rows = printable(rows.select(column for column in rows if column.null_count() < len(rows)))
    headings, details = ([name for name in names if name in rows.columns] for names in (headings, details))
    body = _flat(rows.drop(*headings, *details))
    if body.is_empty():
        return ""
    header, *lines = ("  ".join(cells).rstrip() for cells in zip(*map(_aligned, body), strict=True))
    for name in details:
        lines = [line + _detail(name, value) for line, value in zip(lines, rows[name].to_list(), strict=True)]
    if not headings:
        return "\n".join([header, *lines, ""])
    blocks = []
    for values, members in groupby(zip(rows.select(headings).rows(), lines, strict=True), lambda pair: pair[0]):
        heading = "  ".join(
            f"{name}: {_cell(value)}" for name, value in zip(headings, values, strict=True) if value is not None
        )
        blocks.append("\n".join([heading, header, *(line for _, line in members), ""]))
    return "\n".join(blocks)


def printable(rows: pl.DataFrame) -> pl.DataFrame:
    """Return the rows with times in ISO 8601, and without the noise in the last digits of scores."""
    return rows.with_columns(
        cs.datetime().dt.to_string("%Y-%m-%dT%H:%M:%S%.f%:z"), cs.float().cast(pl.Float64).round_sig_figs(7)
    )


def _flat(rows: pl.DataFrame) -> pl.DataFrame:
    rows = rows.with_columns(cs.list().cast(pl.List(pl.String)).list.join(_LIST_SEPARATOR))
    return rows.with_columns(
        (cs.string() | cs.categorical() | cs.enum()).cast(pl.String).str.replace_all(CONTROLS, " ")
    )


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
    cells = [plain_text(column.name), *map(_cell, column.to_list())]
    widths = list(map(_width, cells))
    widest = max(widths)
    gaps = (" " * (widest - width) for width in widths)
    on_right = column.dtype.is_numeric()
    return [gap + cell if on_right else cell + gap for cell, gap in zip(cells, gaps, strict=True)]


def _width(cell: str) -> int:
    if cell.isascii():
        return len(cell)
    from wcwidth import wcswidth

    return max(wcswidth(cell), 0)
