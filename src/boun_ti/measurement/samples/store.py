"""Samples and coders' labels, in two further tables of the file of labels: see docs/reference/stored-files.md."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

import polars as pl

from boun_ti.errors import InputError
from boun_ti.measurement.judges.store import LabelStore

_TABLES = (
    """CREATE TABLE IF NOT EXISTS sampled_posts (
        theme TEXT NOT NULL, key TEXT NOT NULL, population INTEGER NOT NULL, seed INTEGER NOT NULL,
        row INTEGER NOT NULL, PRIMARY KEY (theme, key))""",
    """CREATE TABLE IF NOT EXISTS post_labels (
        theme TEXT NOT NULL, key TEXT NOT NULL, coder TEXT NOT NULL, label INTEGER NOT NULL CHECK (label IN (0, 1)),
        time TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ', 'now')),
        PRIMARY KEY (theme, key, coder), FOREIGN KEY (theme, key) REFERENCES sampled_posts)""",
)
_COLUMNS = pl.Schema({"theme": pl.String, "key": pl.String, "row": pl.Int64, "coder": pl.String, "label": pl.Int64})


class SampleStore:
    """What one file holds for the posts of one digest. It may hold other posts' samples too."""

    def __init__(self, file: LabelStore, population: int) -> None:
        self._file, self._population = file, population

    def next_seed(self, theme: str) -> int:
        with self._tables(writes=False) as database:
            query = "SELECT coalesce(max(seed) + 1, 0) FROM sampled_posts WHERE theme = ? AND population = ?"
            return int(database.execute(query, (theme, self._population)).fetchone()[0])

    def add(self, sheet: pl.DataFrame, seed: int) -> None:
        rows = sheet.select("theme", "key", population=self._population, seed=seed, row="row").rows()
        with self._tables(writes=True) as database:
            database.executemany("INSERT OR IGNORE INTO sampled_posts VALUES (?, ?, ?, ?, ?)", rows)

    def label(self, theme: str, key: str, coder: str, label: bool | None) -> None:
        """Store a coder's answer in place of their earlier one. None takes it back."""
        with self._tables(writes=True) as database:
            query = "SELECT 1 FROM sampled_posts WHERE theme = ? AND key = ? AND population = ?"
            if not database.execute(query, (theme, key, self._population)).fetchone():
                raise InputError("that post is in no sample of this theme. If the server was restarted, reload.")
            database.execute("DELETE FROM post_labels WHERE theme = ? AND key = ? AND coder = ?", (theme, key, coder))
            if label is not None:
                query = "INSERT INTO post_labels (theme, key, coder, label) VALUES (?, ?, ?, ?)"
                database.execute(query, (theme, key, coder, label))

    def read(self) -> pl.DataFrame:
        """Return a row for each label, and for each post that has none, in the order drawn."""
        query = """SELECT theme, key, row, coder, label FROM sampled_posts LEFT JOIN post_labels USING (theme, key)
            WHERE population = ? ORDER BY sampled_posts.rowid, coder"""
        with self._tables(writes=False) as database:
            rows = database.execute(query, (self._population,)).fetchall()
        return pl.DataFrame(rows, _COLUMNS, orient="row").cast({"label": pl.Boolean})

    @contextmanager
    def _tables(self, writes: bool) -> Iterator[sqlite3.Connection]:
        """Reading a file that lacks the tables leaves it as it is."""
        with self._file.transaction(writes) as database:
            if writes or not database.execute("SELECT 1 FROM sqlite_master WHERE name = 'post_labels'").fetchone():
                for statement in _TABLES:
                    database.execute(statement if writes else statement.replace("TABLE", "TEMP TABLE", 1))
            yield database
