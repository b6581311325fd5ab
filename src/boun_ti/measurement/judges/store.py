"""Labels in an SQLite file. docs/reference/stored-files.md gives the format."""

import json
import sqlite3
import threading
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from boun_ti.databases import DatabaseFormat
from boun_ti.errors import InputError, StoreError
from boun_ti.files import PathLike
from boun_ti.measurement.judges.judgements import Judgements, method_name

FORMAT_VERSION = 1
SQLITE_MAGIC = b"SQLite format 3\0"

Rankings = Mapping[tuple[str, int | None], Sequence[str]]

_SCHEMA = (
    """CREATE TABLE post_sets (
        post_set TEXT PRIMARY KEY, name TEXT NOT NULL, posts INTEGER NOT NULL, setup TEXT NOT NULL)""",
    """CREATE TABLE rankings (
        post_set TEXT NOT NULL REFERENCES post_sets, method TEXT NOT NULL, mu INTEGER,
        rank INTEGER NOT NULL, title TEXT NOT NULL)""",
    "CREATE INDEX rankings_by_set ON rankings (post_set)",
    """CREATE TABLE labels (
        post_set TEXT NOT NULL REFERENCES post_sets, title TEXT NOT NULL, judge TEXT NOT NULL,
        relevant INTEGER NOT NULL CHECK (relevant IN (0, 1)),
        time TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ', 'now')),
        PRIMARY KEY (judge, post_set, title))""",
)
_FORMAT = DatabaseFormat("labels", b"BnTi", FORMAT_VERSION, _SCHEMA)


class PostSet(NamedTuple):
    key: str
    name: str
    posts: int
    setup: str  # the index and options that ranked it, as JSON


class Label(NamedTuple):
    title: str
    judge: str
    relevant: bool | None  # None takes an answer back


class LabelStore:
    """Each change is on disk when its call returns. The first change makes the file. Safe across threads and processes.

    The journal is not write-ahead, so a copy of the one file holds every label.
    """

    def __init__(self, path: PathLike) -> None:
        self.path = Path(path).expanduser()
        # SQLite's own waiting is a sleep and a retry, which can starve a thread.
        self._turn = threading.Lock()
        self._has_existed = False
        if not self.path.parent.is_dir():
            raise StoreError(f"{self.path} cannot be made: its folder does not exist.")
        with self.transaction(writes=False):
            pass

    def check_agreement(self, setup: str, rankings: Mapping[str, Rankings]) -> None:
        """Raise if any of these sets of posts is stored with other options or titles."""
        with self.transaction(writes=False) as database:
            self._check_agreement(database, setup, rankings)

    def record_label(self, post_set: PostSet, rankings: Mapping[str, Rankings], label: Label) -> None:
        """Store a judge's answer in place of their earlier one, with the set's rankings if they are new.

        `rankings` has each (method, μ)'s titles, best first, for every set that is being judged.
        """
        key = post_set.key, label.title, label.judge
        with self.transaction(writes=True) as database:
            stored = self._check_agreement(database, post_set.setup, rankings)
            database.execute("INSERT OR IGNORE INTO post_sets VALUES (?, ?, ?, ?)", post_set)
            for (method, mu), titles in rankings[post_set.key].items():
                if (post_set.key, method, mu) not in stored:
                    rows = [(post_set.key, method, mu, rank, title) for rank, title in enumerate(titles, 1)]
                    database.executemany("INSERT INTO rankings VALUES (?, ?, ?, ?, ?)", rows)
            database.execute("DELETE FROM labels WHERE post_set = ? AND title = ? AND judge = ?", key)
            if label.relevant is not None:
                database.execute(
                    "INSERT INTO labels (post_set, title, judge, relevant) VALUES (?, ?, ?, ?)", (*key, label.relevant)
                )

    def labels_by(self, judge: str) -> dict[tuple[str, str], bool]:
        """Return one judge's answer for each (set of posts, title)."""
        with self.transaction(writes=False) as database:
            rows = database.execute("SELECT post_set, title, relevant FROM labels WHERE judge = ?", (judge,))
            return {(post_set, title): bool(relevant) for post_set, title, relevant in rows}

    def read(self) -> Judgements:
        with self.transaction(writes=False) as database:
            return Judgements.of(
                database.execute("SELECT post_set, method, mu, rank, title FROM rankings"),
                database.execute("SELECT post_set, title, judge, relevant FROM labels"),
            )

    def _check_agreement(
        self, database: sqlite3.Connection, setup: str, rankings: Mapping[str, Rankings]
    ) -> Collection[tuple[str, str, int | None]]:
        """Return the rankings that are stored. Replacing one would lose it, and going on would mix two in one score."""
        now = json.loads(setup)
        for key, stored_setup in database.execute("SELECT post_set, setup FROM post_sets"):
            before = json.loads(stored_setup) if key in rankings else {}
            if changed := " and ".join(f"--{name}" for name in now if before.get(name, now[name]) != now[name]):
                raise InputError(
                    f"{self.path.name} has labels for these posts that were made with another {changed}. "
                    "Start the server as before, or with a new --labels file."
                )
        stored = defaultdict(list)
        for key, method, mu, title in database.execute(
            "SELECT post_set, method, mu, title FROM rankings ORDER BY rank"
        ):
            stored[key, method, mu].append(title)
        for (key, method, mu), titles in stored.items():
            if list(rankings.get(key, {}).get((method, mu), titles)) != titles:
                raise InputError(
                    f"{self.path.name} has other titles from the method {method_name(method, mu)} for these posts, "
                    "made with other options or by another release. To go on with its labels, leave that method out of "
                    "--pool. Or start the server with a new --labels file."
                )
        return stored

    @contextmanager
    def transaction(self, writes: bool) -> Iterator[sqlite3.Connection]:
        with self._turn:
            self._has_existed = self._has_existed or self.path.exists()
            mode = "rw" if self._has_existed else "rwc" if writes else "memory"
            address = f"{self.path.absolute().as_uri()}?mode={mode}"
            try:
                with closing(sqlite3.connect(address, timeout=30, isolation_level=None, uri=True)) as database:
                    database.execute("PRAGMA foreign_keys = ON")
                    database.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
                    _FORMAT.prepare(database, self.path)
                    yield database
                    database.execute("COMMIT" if writes else "ROLLBACK")
            except sqlite3.Error as error:
                if self._has_existed and not self.path.exists():
                    raise StoreError(
                        f"{self.path} was moved or deleted, so no answer can be saved. "
                        "Put it back, or start the server again with --labels."
                    ) from error
                raise StoreError(f"{self.path} cannot be used for labels: {error}.") from error
            self._has_existed = mode != "memory"
