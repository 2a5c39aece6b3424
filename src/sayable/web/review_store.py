"""A reviewer's decisions, in a SQLite file. Each is on disk before it is acknowledged."""

import sqlite3
from collections.abc import Mapping
from pathlib import Path

from sayable.errors import SayableError
from sayable.tables.rows import Dialect
from sayable.tables.source import BYTE_ORDER_MARK

FORMAT_VERSION = 1

_APPLICATION_ID = int.from_bytes(b"SayR")
_SCHEMA = f"""
BEGIN;
CREATE TABLE decisions (
    step INTEGER NOT NULL,  -- the titles that one keystroke decided share a step
    title TEXT PRIMARY KEY,
    short_title TEXT        -- null if the title was skipped
);
CREATE INDEX by_step ON decisions (step);
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


class ReviewStore:
    def __init__(self, path: Path) -> None:
        try:
            self._db = sqlite3.connect(path, check_same_thread=False)
            if not self._db.execute("SELECT 1 FROM sqlite_master").fetchone():
                self._db.executescript(_SCHEMA)
            application, version = (
                self._db.execute(f"PRAGMA {name}").fetchone()[0]
                for name in ("application_id", "user_version")
            )
        except sqlite3.Error as error:
            raise SayableError(f"cannot open {path} ({error}); choose another --store") from None
        if application != _APPLICATION_ID:
            raise SayableError(f"{path} is another program's database; choose another --store")
        if version != FORMAT_VERSION:
            raise SayableError(
                f"{path} has format version {version}, and this sayable reads version "
                f"{FORMAT_VERSION}; upgrade sayable"
            )

    def decisions(self) -> dict[str, str | None]:
        return dict(self._db.execute("SELECT title, short_title FROM decisions ORDER BY step"))

    def record(self, decisions: Mapping[str, str | None]) -> None:
        with self._db:
            (step,) = self._db.execute(
                "SELECT coalesce(max(step), 0) + 1 FROM decisions"
            ).fetchone()
            rows = [(step, *decision) for decision in decisions.items()]
            self._db.executemany("REPLACE INTO decisions VALUES (?, ?, ?)", rows)

    def undo(self) -> None:
        with self._db:
            self._db.execute("DELETE FROM decisions WHERE step = (SELECT max(step) FROM decisions)")

    def forget_skips(self) -> None:
        with self._db:
            self._db.execute("DELETE FROM decisions WHERE short_title IS NULL")

    def as_pairs(self) -> bytes:
        """Return the accepted titles as CSV that spreadsheets, `train` and `--overrides` read."""
        cell = Dialect(",").cell
        rows = [
            f"{cell(title)},{cell(short)}" for title, short in self.decisions().items() if short
        ]
        return "\r\n".join([f"{BYTE_ORDER_MARK}title,short_title", *rows, ""]).encode()
