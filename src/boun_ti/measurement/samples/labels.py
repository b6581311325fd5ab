"""Coders' labels from tables, spreadsheets and the server's file, checked against the posts."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from boun_ti.errors import InputError
from boun_ti.files import list_files
from boun_ti.measurement.cells import PEOPLE, answer_columns, plain_heading, read_answer, read_cells
from boun_ti.measurement.judges.judgements import judge_name
from boun_ti.measurement.judges.sources import is_database
from boun_ti.measurement.judges.store import LabelStore
from boun_ti.measurement.samples.keys import Draw, seal, unseal
from boun_ti.measurement.samples.population import Population
from boun_ti.measurement.samples.store import SampleStore
from boun_ti.text.display import as_typed
from boun_ti.topics.themes.codebook import spelling

LABELS = pl.Schema(
    {
        "theme": pl.String,
        "post": pl.Int64,
        "sample": pl.Int64,
        "size": pl.Int64,
        "chance": pl.Float64,
        "coder": pl.String,
        "label": pl.Boolean,
    }
)
# A spreadsheet may damage a text's accents and signs. One that keeps less of its letters than this is another text.
LEAST_LIKENESS = 70

_NEEDED = "row", "theme", "key"
_OTHER_POSTS = "Give the files, and any --since, --until, --match, --language or --reposts=drop, of the sample."


def label_files(sources: Any) -> list[Path]:
    return list_files(source for source in _each(sources) if isinstance(source, str | os.PathLike))


def read_labels(sources: Any, population: Population) -> pl.DataFrame:
    """Return rows of LABELS, with each theme's `spelling`. A post that no one labelled has a null label."""
    parts = [LABELS.to_frame()]
    for path in label_files(sources):
        if is_database(path):
            parts.append(stored_labels(LabelStore(path), population))
            if parts[-1].is_empty():
                raise InputError(f"{path} holds no sample of these posts. {_OTHER_POSTS}")
        else:
            sheet = read_cells(path, (*_NEEDED, "text", "label", *PEOPLE), ("key",), "row, label, theme and key")
            parts.append(_of_sheet(sheet, str(path), population))
    tables = [source for source in _each(sources) if not isinstance(source, str | os.PathLike)]
    parts += [_of_sheet(_cells_of(table), f"table {number}", population) for number, table in enumerate(tables, 1)]
    labels = pl.concat(parts).unique(maintain_order=True)
    twice = labels.drop_nulls("label").filter(pl.len().over("theme", "sample", "post", "coder") > 1)
    for post, coder in twice.select("post", "coder").iter_rows():
        raise InputError(
            f"{coder!r} says both yes and no to the post of row {population.windows.corpus.rows[post]}. "
            "Keep one answer, or name the coders in a coder column."
        )
    return labels


def stored_labels(file: LabelStore, population: Population) -> pl.DataFrame:
    rows = SampleStore(file, population.digest).read()
    return _checked(rows.with_columns(where=pl.lit(str(file.path)), text=pl.lit("")), population)


def _each(sources: Any) -> list[Any]:
    return list(sources) if isinstance(sources, list | tuple) else [sources]


def _cells_of(table: Any) -> pl.DataFrame:
    if not hasattr(table, "columns"):
        raise InputError(f"labels are a table of `sample`, a file, or a list of those, not {table!r:.60}.")
    if not isinstance(table, pl.DataFrame):
        table = table.reset_index(drop="row" not in table.index.names or "row" in table.columns)
        table = pl.DataFrame({str(name): column.astype("string").fillna("").tolist() for name, column in table.items()})
    return table.select(pl.all().cast(pl.String).str.strip_chars().fill_null("").name.map(plain_heading))


def _of_sheet(sheet: pl.DataFrame, name: str, population: Population) -> pl.DataFrame:
    for role in (*_NEEDED, "label"):
        if role not in sheet.columns and not (role == "label" and answer_columns(sheet.columns)):
            has = ", ".join(sheet.columns)
            raise InputError(f"{name} has no {role} column. It has: {has}. Keep the columns that `sample` wrote.")
    columns = {"where": pl.String, "row": pl.Int64, **dict.fromkeys(("theme", "key", "text", "coder"), pl.String)}
    rows = pl.DataFrame(list(_answers(sheet, name)), {**columns, "label": pl.Boolean}, orient="row")
    for (coder,), own in rows.group_by("coder", maintain_order=True):
        # Taken for unlabelled, those cells would make every post seem to be on the theme.
        if own["label"].all() and own["label"].is_not_null().cast(pl.Int8).diff().max() == 1:
            raise InputError(f"{coder} has yes and empty cells, and never no. An empty cell is no answer: write no.")
    return _checked(rows, population)


def _answers(sheet: pl.DataFrame, name: str) -> Iterator[tuple[Any, ...]]:
    answers = {sheet.columns[place]: coder for place, coder in answer_columns(sheet.columns).items()}
    for number, cells in enumerate(sheet.iter_rows(named=True), 1):
        where = f"{name}, row {number} under the header"
        if not cells["key"] and not cells["row"].isdecimal() and not cells["theme"]:  # a gap, a total or a remark
            continue
        row = _row_number(cells["row"], where)
        if not cells["theme"]:
            raise InputError(f"{where} has no theme. Keep the cells that `sample` wrote.")
        named = next((cells[role] for role in PEOPLE if cells.get(role)), name)
        for column, coder in answers.items():
            label = read_answer(cells[column], where)
            yield (
                where,
                row,
                cells["theme"],
                cells["key"],
                cells.get("text", ""),
                judge_name(coder or named),
                label,
            )


def _row_number(cell: str, where: str) -> int:
    """A spreadsheet may group a number's digits, or give it decimals or an exponent. The key checks the reading."""
    if re.fullmatch(r"\d[.,]?\d{0,15}[eE]\+?0?\d", cell):
        return round(float(cell.replace(",", ".")))
    if not re.fullmatch(r"\d{1,18}", digits := re.sub(r"[.,]0{1,2}$|[.,'’\s]", "", cell)):
        raise InputError(f"{where}: {cell[:40]!r} is not the number in `row` that `sample` wrote.")
    return int(digits)


def _checked(rows: pl.DataFrame, population: Population) -> pl.DataFrame:
    posts, checked = population.at_rows(rows["row"].to_numpy()), []
    texts = population.windows.corpus.texts(posts[posts >= 0]).tolist()
    for place, (row, post) in enumerate(zip(rows.iter_rows(named=True), posts.tolist(), strict=True)):
        draw = _draw_of(row, post, population)
        if not _is_alike(row["text"], texts[place]):
            raise InputError(f"{row['where']} has another text than the post of row {row['row']}, which it labels.")
        # In CSV, an apostrophe guards a name such as @user.
        checked.append((spelling(row["theme"].removeprefix("'")), post, *draw[1:], row["coder"], row["label"]))
    return pl.DataFrame(checked, LABELS, orient="row")


def _draw_of(row: dict[str, Any], post: int, population: Population) -> Draw:
    key = row["key"].lower()
    if (draw := unseal(key)) is None:
        raise InputError(f"{row['where']}: {key[:40]!r} is not a key that `sample` wrote.")
    if draw.population != population.digest:
        raise InputError(f"{row['where']} was drawn from other posts, or its key was changed. {_OTHER_POSTS}")
    if post < 0 or not np.isfinite(draw.chance) or seal(draw, int(population.text_hashes[post])) != key:
        raise InputError(
            f"{row['where']}: its key is not that of the post of row {row['row']}. "
            "Was one column sorted alone, or are the posts in another order?"
        )
    return draw


def _is_alike(shown: str, text: str) -> bool:
    from rapidfuzz import fuzz

    letters, own = (re.sub("[^a-z0-9]", "", as_typed(some[:1000]).lower()) for some in (shown, text))
    is_error = re.fullmatch(r"#[A-Z/0]+[?!]?", shown)  # a spreadsheet's, for what it took for a formula
    return not letters or bool(is_error) or fuzz.partial_ratio(letters, own or letters) >= LEAST_LIKENESS
