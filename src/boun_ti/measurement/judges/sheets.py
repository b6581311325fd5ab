"""Labels in a spreadsheet, such as the CSV of `boun-ti topics` with a column `relevant` added."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from boun_ti.errors import InputError
from boun_ti.measurement.cells import PEOPLE, WHOLE_NUMBER, answer_columns, read_answer, read_cells
from boun_ti.measurement.judges.judgements import Judgements, judge_name
from boun_ti.measurement.judges.moments import same_moments

_COLUMNS = {
    "title": ("title", "topic", "article"),
    "rank": ("rank", "position"),
    "window": ("window start", "window", "set", "post set"),
    "hashtag": ("hashtag",),
    "burst": ("burst start",),
    "group": ("group",),
    "method": ("method", "system"),
    "mu": ("mu", "μ"),
    "judge": PEOPLE,
}
_HEADINGS = (*(name for names in _COLUMNS.values() for name in names), "relevant", "label")


def read_sheets(paths: Sequence[Path]) -> list[Judgements]:
    """Read one title a row. Where no column names the judge, the file's path does."""
    sheets = [read_cells(path, _HEADINGS, _COLUMNS["title"], "title, rank and relevant") for path in paths]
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
    answers = answer_columns(header)
    for role, is_there in (*((role, places[role] is not None) for role in ("title", "rank")), ("relevant", answers)):
        if not is_there:
            raise InputError(f"{path} has no {role} column. It has: {', '.join(filter(None, header))}.")
    rankings, labels, keys = [], [], _KeyCells()
    for number, cells in enumerate(sheet.iter_rows(), 1):
        where = f"{path}, row {number} under the header"
        row = {role: "" if place is None else cells[place] for role, place in places.items()}
        given = [
            (judge, answer)
            for place, judge in answers.items()
            if (answer := read_answer(cells[place], where)) is not None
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


def _number(cell: str, name: str, where: str) -> int:
    number = WHOLE_NUMBER.fullmatch(cell)
    if not number or int(number[1]) < 1:
        raise InputError(f"{where}: the {name} {cell[:40]!r} is not a whole number from 1 up.")
    return int(number[1])
