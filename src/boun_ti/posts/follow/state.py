"""All that a follower knows, in SQLite: in the user's state file, or else in a temporary one."""

import sqlite3
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import msgspec

from boun_ti.databases import DatabaseFormat
from boun_ti.errors import InputError, StoreError
from boun_ti.files import PathLike
from boun_ti.options import flag_of
from boun_ti.posts.account import Account
from boun_ti.writing import check_output

PRINTED_SUFFIX = "-printed"  # of the file beside the state in which the command counts its output
FORMAT = DatabaseFormat(
    "a stream's state",
    b"BnTs",
    1,
    (
        "CREATE TABLE facts (name TEXT PRIMARY KEY, json BLOB NOT NULL)",
        # The posts of open windows.
        "CREATE TABLE posts (time INTEGER, row INTEGER, id TEXT, text TEXT, grouped TEXT, PRIMARY KEY (time, row))",
        # What `ledger.py` knows of the records that were read.
        """CREATE TABLE runs (total INTEGER PRIMARY KEY, source BLOB, head INTEGER, start INTEGER, end INTEGER,
            newest INTEGER, chains BLOB, hashes BLOB)""",
        "CREATE INDEX runs_by_head ON runs (head, end, start)",
        "CREATE TABLE forgotten (head INTEGER PRIMARY KEY, end INTEGER, newest INTEGER)",
    ),
)


class StreamState:
    """A follower that is killed goes on from the last `commit`."""

    def __init__(self, database: sqlite3.Connection, path: Path | None) -> None:
        self.database, self.path = database, path
        saved = self.get("account", Account().as_dict())
        counts = Counter(saved["skipped"]), Counter(saved["languages"])
        self.account = Account(saved["read"], saved["used"], *counts, saved["notes"])

    def get(self, name: str, default: Any = None) -> Any:
        row = self.database.execute("SELECT json FROM facts WHERE name = ?", (name,)).fetchone()
        return default if row is None else msgspec.json.decode(row[0])

    def put(self, name: str, value: Any) -> None:
        self.database.execute("REPLACE INTO facts VALUES (?, ?)", (name, msgspec.json.encode(value)))

    def commit(self) -> None:
        if self.path:
            notes = [note.encode(errors="replace").decode() for note in self.account.notes]  # they quote file names
            self.put("account", self.account.as_dict() | {"notes": notes})
        self.database.execute("COMMIT")
        self.database.execute("BEGIN")

    def check_setup(self, setup: Mapping[str, Any]) -> None:
        """Refuse to go on with options that would give other windows or rows."""
        before, now = self.get("setup", {}), msgspec.json.decode(msgspec.json.encode(setup))
        if changed := [flag_of(name) for name in now if before.get(name, now[name]) != now[name]]:
            raise InputError(
                f"{self.path} follows a stream with another {' and '.join(changed)}. "
                "Give the options as before, or a new --state file."
            )
        self.put("setup", before | now)


@contextmanager
def open_state(given: PathLike | None) -> Iterator[StreamState]:
    """No other follower can use the file until the block, or the process, ends."""
    path = None if given is None else Path(given).expanduser().absolute()
    if path:
        check_output(path)
        if not path.exists():
            path.touch(0o600)  # it will hold posts
    try:
        with closing(sqlite3.connect(path or "", timeout=1, isolation_level=None, check_same_thread=False)) as database:
            database.execute("PRAGMA locking_mode = EXCLUSIVE")
            if path and not path.stat().st_size:
                database.execute("PRAGMA auto_vacuum = FULL")  # or it would keep the size of the largest backlog
            database.execute("BEGIN EXCLUSIVE")
            FORMAT.prepare(database, path)
            yield StreamState(database, path)
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
            raise StoreError(f"{path} is in use by another follower. Stop it, or name another --state.") from error
        raise StoreError(f"{path or 'a temporary file'} cannot hold the stream's state: {error}.") from error
