"""The cells of a spreadsheet of labels, read by the readers of posts."""

import re
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from boun_ti.errors import InputError
from boun_ti.files import open_bytes
from boun_ti.posts.account import Account
from boun_ti.posts.context import ReadContext
from boun_ti.posts.formats.streams import read_stream
from boun_ti.posts.options import ReadOptions
from boun_ti.posts.platforms.names import named
from boun_ti.posts.table import FAULT, filled

MAX_ROWS = 2_000_000

PEOPLE = ("judge", "annotator", "coder", "rater", "evaluator")
_ANSWER_COLUMN = re.compile(r"(?:relevant|relevance|label)\b[ :(]*(.*?)[?)]*")
_ANSWERS = {
    **dict.fromkeys(("yes", "y", "true", "t", "1", "relevant"), True),
    **dict.fromkeys(("no", "n", "false", "f", "0", "not relevant", "irrelevant"), False),
    **dict.fromkeys(("", "?", "-", "na", "n/a", "nan"), None),
}
WHOLE_NUMBER = re.compile(r"(\d{1,9})(?:[.,]0*)?")


def read_cells(path: Path, headings: tuple[str, ...], needed: tuple[str, ...], expected: str) -> pl.DataFrame:
    """Return the rows of every sheet as text, under plain headings. `needed` has the names of one column."""
    # A title that is not in UTF-8 is damaged, but alike in each sheet that one spreadsheet saved.
    context = ReadContext(str(path), ReadOptions(encoding="utf-8"), Account(), headings=headings)
    frames: list[pl.DataFrame] = []
    with open_bytes(path) as stream:
        for table in read_stream(stream, context):
            names = list(dict.fromkeys([*named(table.names, needed), *table.names]))
            for frame in table.frames(names):
                if FAULT in frame.columns and frame[FAULT].count():
                    raise context.error("has a row with more cells than its header. Quote a cell with a separator.")
                columns = {
                    plain_heading(name): filled(frame[name]) for name in reversed(frame.columns) if plain_heading(name)
                }
                frames.append(pl.DataFrame(dict(reversed(columns.items()))).drop(FAULT, strict=False))
                if sum(map(len, frames)) > MAX_ROWS:
                    raise context.error(f"has over {MAX_ROWS:,} rows, too many for a file of labels.")
    if not frames:
        raise context.error(f"is neither a file of `boun-ti serve` nor a table with {expected} columns.")
    return pl.concat(frames, how="diagonal").select(pl.all().str.replace_all(r"\s+", " ").fill_null(""))


def plain_heading(heading: str) -> str:
    return " ".join(heading.replace("_", " ").replace('"', "").casefold().split())


def read_answer(cell: str, where: str) -> bool | None:
    number = WHOLE_NUMBER.fullmatch(cell)
    try:
        return _ANSWERS[number[1] if number else cell.casefold()]
    except KeyError:
        raise InputError(f"{where}: {cell[:40]!r} is not a label. Write yes or no, or leave the cell empty.") from None


def answer_columns(header: Sequence[str]) -> dict[int, str]:
    """Return the place of each column of labels, and whose they are if there are several."""
    answers = {place: match[1] for place, name in enumerate(header) if (match := _ANSWER_COLUMN.fullmatch(name))}
    # The rest of a lone heading, as in "relevant (y/n)", is no one's name.
    return dict.fromkeys(answers, "") if len(answers) == 1 else answers
