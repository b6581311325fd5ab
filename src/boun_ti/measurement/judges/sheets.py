"""Labels in a spreadsheet, such as the CSV of `boun-ti topics` with a column `relevant` added."""

import re
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from boun_ti.errors import InputError
from boun_ti.files import open_bytes
from boun_ti.measurement.judges.judgements import Judgements, judge_name
from boun_ti.measurement.judges.moments import same_moments
from boun_ti.posts.account import Account
from boun_ti.posts.formats.streams import read_stream
from boun_ti.posts.options import ReadOptions
from boun_ti.posts.origin import Origin
from boun_ti.posts.platforms.names import named
from boun_ti.posts.table import FAULT, filled

MAX_ROWS = 2_000_000

_COLUMNS = {
    "title": ("title", "topic", "article"),
    "rank": ("rank", "position"),
    "window": ("window start", "window", "set", "post set"),
    "hashtag": ("hashtag",),
    "burst": ("burst start",),
    "group": ("group",),
    "method": ("method", "system"),
    "mu": ("mu", "μ"),
    "judge": ("judge", "annotator", "coder", "rater", "evaluator"),
}
_HEADINGS = (*(name for names in _COLUMNS.values() for name in names), "relevant", "label")
_ANSWER_COLUMN = re.compile(r"(?:relevant|relevance|label)\b[ :(]*(.*?)[?)]*")
_ANSWERS = {
    **dict.fromkeys(("yes", "y", "true", "t", "1", "relevant"), True),
    **dict.fromkeys(("no", "n", "false", "f", "0", "not relevant", "irrelevant"), False),
    **dict.fromkeys(("", "?", "-", "na", "n/a", "nan"), None),
}
_WHOLE_NUMBER = re.compile(r"(\d{1,9})(?:[.,]0*)?")


def read_sheets(paths: Sequence[Path]) -> list[Judgements]:
    """Read one title a row. Where no column names the judge, the file's path does."""
    sheets = [_table(path) for path in paths]
    for role in ("window", "burst"):
        names = [next((name for name in _COLUMNS[role] if name in sheet.columns), None) for sheet in sheets]
        spellings = iter(same_moments([sheet[name] for sheet, name in zip(sheets, names, strict=True) if name]))
        sheets = [
            sheet.with_columns(next(spellings)) if name else sheet for sheet, name in zip(sheets, names, strict=True)
        ]
    return list(map(_judgements, sheets, paths))


def _judgements(sheet: pl.DataFrame, path: Path) -> Judgements:
    header = sheet.columns
    places = {
        role: next((header.index(name) for name in names if name in header), None) for role, names in _COLUMNS.items()
    }
    answers = {place: match[1] for place, name in enumerate(header) if (match := _ANSWER_COLUMN.fullmatch(name))}
    for role, is_there in (*((role, places[role] is not None) for role in ("title", "rank")), ("relevant", answers)):
        if not is_there:
            raise InputError(f"{path} has no {role} column. It has: {', '.join(filter(None, header))}.")
    if len(answers) == 1:  # the rest of its heading, as in "relevant (y/n)", is no judge's name
        answers = dict.fromkeys(answers, "")
    rankings, labels, keys = [], [], _KeyCells()
    for number, cells in enumerate(sheet.iter_rows(), 1):
        where = f"{path}, row {number} under the header"
        row = {role: "" if place is None else cells[place] for role, place in places.items()}
        given = [
            (judge, answer) for place, judge in answers.items() if (answer := _answer(cells[place], where)) is not None
        ]
        if not row["title"]:
            if given:
                raise InputError(f"{where} has a label but no title.")
            continue
        post_set = " ".join(filter(None, [row["window"], row["hashtag"], row["burst"], row["group"]]))
        post_set = post_set.casefold()
        keys.check(where, {"window": row["window"], "hashtag": row["hashtag"]})
        if row["rank"]:
            mu = _number(row["mu"], "μ", where) if row["mu"] else None
            method = row["method"].casefold() or ("paper" if mu else "default")
            keys.check(where, {"method": row["method"] or row["mu"], f"μ for {method}": row["mu"]})
            rankings.append((post_set, method, mu, _number(row["rank"], "rank", where), row["title"]))
        for judge, answer in given:
            keys.check(where, {"judge": row["judge"]})
            labels.append((post_set, row["title"], judge_name(judge or row["judge"] or str(path)), answer))
    return Judgements.of(rankings, labels)


class _KeyCells:
    """A cell that is empty under a filled one may mean "the same", as a merged cell does, or "none"."""

    def __init__(self) -> None:
        self._filled: set[str] = set()
        self._first_empty: dict[str, str] = {}

    def check(self, where: str, cells: dict[str, str]) -> None:
        for role, cell in cells.items():
            if cell:
                self._filled.add(role)
            else:
                self._first_empty.setdefault(role, where)
            if role in self._filled and role in self._first_empty:
                raise InputError(f"{self._first_empty[role]} has no {role}, though other rows have one. Fill it in.")


def _table(path: Path) -> pl.DataFrame:
    """Return the rows of every sheet as text, under plain headings."""
    # A title that is not in UTF-8 is damaged, but alike in each sheet that one spreadsheet saved.
    origin = Origin(str(path), ReadOptions(encoding="utf-8"), Account(), headings=_HEADINGS)
    frames: list[pl.DataFrame] = []
    with open_bytes(path) as stream:
        for table in read_stream(stream, origin):
            names = list(dict.fromkeys([*named(table.names, _COLUMNS["title"]), *table.names]))
            for frame in table.frames(names):
                if FAULT in frame.columns and frame[FAULT].count():
                    raise origin.error("has a row with more cells than its header. Quote a title with a separator.")
                columns = {_plain(name): filled(frame[name]) for name in reversed(frame.columns) if _plain(name)}
                frames.append(pl.DataFrame(dict(reversed(columns.items()))).drop(FAULT, strict=False))
                if sum(map(len, frames)) > MAX_ROWS:
                    raise origin.error(f"has over {MAX_ROWS:,} rows, too many for a file of labels.")
    if not frames:
        raise origin.error("is neither a file of `boun-ti serve` nor a table with title, rank and relevant columns.")
    return pl.concat(frames, how="diagonal").select(pl.all().str.replace_all(r"\s+", " ").fill_null(""))


def _plain(heading: str) -> str:
    return " ".join(heading.replace("_", " ").replace('"', "").casefold().split())


def _answer(cell: str, where: str) -> bool | None:
    number = _WHOLE_NUMBER.fullmatch(cell)
    try:
        return _ANSWERS[number[1] if number else cell.casefold()]
    except KeyError:
        raise InputError(f"{where}: {cell[:40]!r} is not a label. Write yes or no, or leave the cell empty.") from None


def _number(cell: str, name: str, where: str) -> int:
    number = _WHOLE_NUMBER.fullmatch(cell)
    if not number or int(number[1]) < 1:
        raise InputError(f"{where}: the {name} {cell[:40]!r} is not a whole number from 1 up.")
    return int(number[1])
