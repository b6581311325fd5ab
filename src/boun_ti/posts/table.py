"""What every format gives: named columns, read only once it is known which of them matter."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache

import polars as pl

FAULT = "\ufdd0fault"  # No user's name holds this code point.
MAX_COLUMNS = 16_384  # As in Excel.
SAMPLE_ROWS = 300
SEPARATORS = ",\t;|"

# One column, or several that are joined.
Field = tuple[str, ...]
Frames = Callable[[list[str]], Iterable[pl.DataFrame]]


@dataclass(frozen=True)
class Table:
    """`cells` gives a sample of a column as text. `frames` gives all rows, with those of the columns that exist.

    Text in the column FAULT is the reason why a row cannot be read. `fixed` says that no more columns can appear.
    `zone` is the one that a title states.
    """

    names: list[str]
    cells: Callable[[str], list[str]]
    frames: Frames
    fixed: bool = True
    zone: str | None = None

    @classmethod
    def of(cls, frame: pl.DataFrame) -> "Table":
        return cls(frame.columns, cache(lambda name: sample_of(frame[name])), lambda _: [frame])


def sample_of(column: pl.Series) -> list[str]:
    return column.head(SAMPLE_ROWS).cast(pl.String).fill_null("").str.strip_chars().to_list()


def filled(column: pl.Series, blanks: Sequence[str] = (), keeps_start: bool = False) -> pl.Series:
    """Return trimmed text, with null for what is blank or one of `blanks`."""
    text = column.cast(pl.String)
    text = text.str.strip_chars_end() if keeps_start else text.str.strip_chars()
    is_blank = text.str.strip_chars_start().is_in(["", *blanks]) if blanks else text == ""
    return text.set(is_blank, None) if is_blank.any() else text


def joined(parts: Sequence[pl.Series], separator: str) -> pl.Series | None:
    if len(parts) < 2:
        return next(iter(parts), None)
    return filled(pl.select(pl.concat_str(parts, separator=separator, ignore_nulls=True)).to_series())


def first_filled(choices: Iterable[pl.Series | None], rows: int) -> pl.Series:
    values = None
    for choice in (choice for choice in choices if choice is not None):
        values = choice if values is None else values.fill_null(choice)
        if not values.has_nulls():
            break
    return pl.Series(dtype=pl.String).clear(rows) if values is None else values
