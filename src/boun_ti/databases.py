"""SQLite files that say whose they are, and in which version of their format."""

import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from boun_ti.errors import StoreError


@dataclass(frozen=True)
class DatabaseFormat:
    content: str  # for messages
    application_id: bytes
    version: int
    schema: Sequence[str]

    def prepare(self, database: sqlite3.Connection, path: Path | None) -> None:
        """Within a transaction, give an empty database its tables, and refuse one of another format."""
        application, version, tables = (
            database.execute(query).fetchone()[0]
            for query in ("PRAGMA application_id", "PRAGMA user_version", "SELECT count(*) FROM sqlite_master")
        )
        own = int.from_bytes(self.application_id)
        if (application, version, tables) == (0, 0, 0):
            for statement in (*self.schema, f"PRAGMA application_id = {own}", f"PRAGMA user_version = {self.version}"):
                database.execute(statement)
        elif application != own:
            raise StoreError(f"{path} is another program's database, not a file of {self.content}.")
        elif version > self.version:
            raise StoreError(
                f"{path} has {self.content} of format {version}, and this boun-ti reads up to {self.version}. "
                "Upgrade boun-ti."
            )
