"""Files of labels, of either kind, merged and checked."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import polars as pl

from boun_ti.errors import InputError
from boun_ti.files import PathLike, list_files, open_bytes
from boun_ti.measurement.judges.judgements import Judgements, method_name
from boun_ti.measurement.judges.sheets import read_sheets
from boun_ti.measurement.judges.store import SQLITE_MAGIC, LabelStore


def read_labels(paths: Iterable[PathLike]) -> Judgements:
    """Read and merge the server's SQLite files and spreadsheets, such as one from each judge."""
    files = list_files(paths)
    stores = list(filter(is_database, files))
    parts = [LabelStore(path).read() for path in stores] + read_sheets([path for path in files if path not in stores])
    rankings = pl.concat(part.rankings for part in parts).unique(maintain_order=True)
    labels = pl.concat(part.labels for part in parts).unique(maintain_order=True)
    where = ", ".join(map(str, files))
    if labels.is_empty():
        raise InputError(f"{where}: no title has been judged yet.")
    if rankings.join(labels, on=["post_set", "title"]).is_empty():
        raise InputError(f"{where}: no judged title has a rank.")
    for column in ("rank", "title"):
        if row := _first_repeat(rankings, "post_set", "method", "mu", column):
            raise InputError(
                f"{where}: the method {method_name(row['method'], row['mu'])!r} has the {column} {row[column]!r} twice "
                f"for the posts {row['post_set']!r}. Tell the lists apart with window, group, method or mu columns."
            )
    if row := _first_repeat(labels, "post_set", "title", "judge"):
        raise InputError(
            f"{where}: {row['judge']!r} says both yes and no to {row['title']!r} for the posts {row['post_set']!r}. "
            "Keep one answer, or name the judges in a judge column."
        )
    return Judgements(rankings, labels)


def is_database(path: Path) -> bool:
    """A pipe is a sheet: it could not be read again after a look at its start."""
    if not path.is_file():
        return False
    with open_bytes(path) as file:
        return file.read(len(SQLITE_MAGIC)) == SQLITE_MAGIC


def _first_repeat(rows: pl.DataFrame, *key: str) -> dict[str, Any] | None:
    return next(rows.filter(pl.len().over(key) > 1).iter_rows(named=True), None)
