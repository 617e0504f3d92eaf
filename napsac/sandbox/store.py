"""The tree of pages and blocks, in one SQLite database. The schema is private."""

import json
import sqlite3
import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from napsac.errors import SetupError
from napsac.sandbox.refusals import Json

_APPLICATION_ID = int.from_bytes(b"NAPS")
_SCHEMA_VERSION = 1
_SCHEMA = (
    """CREATE TABLE nodes (
        id TEXT PRIMARY KEY, parent_id TEXT, position REAL NOT NULL, kind TEXT NOT NULL,
        created REAL NOT NULL, edited REAL NOT NULL, creator TEXT NOT NULL, editor TEXT NOT NULL,
        trashed INTEGER NOT NULL, body TEXT NOT NULL)""",
    "CREATE INDEX siblings ON nodes (parent_id, trashed, position)",
    "CREATE INDEX pages ON nodes (kind) WHERE kind = 'child_page'",
    "CREATE TABLE usage (blocks_created INTEGER NOT NULL)",
    "INSERT INTO usage VALUES (0)",
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {_SCHEMA_VERSION}",
)
_LOCK_WAIT_SECONDS = 60
_SMALLEST_GAP = 1e-6


@dataclass(slots=True)
class Node:
    """A block. A page is a block of kind `child_page`, as it is in Notion."""

    id: str
    parent_id: str | None
    position: float
    kind: str
    created: float
    edited: float
    creator: str
    editor: str
    trashed: bool
    body: Json

    @property
    def is_page(self) -> bool:
        return self.kind == "child_page"


class Store:
    """Every method but `copy` and `close` must be called inside `transaction`."""

    def __init__(self, path: Path | None) -> None:
        self._path = path.absolute() if path else None
        self._lock = threading.RLock()
        self._connection: sqlite3.Connection | None = None
        if path and not path.parent.is_dir():
            raise SetupError(f"The sandbox's folder {path.parent} does not exist. Create it first.")

    @property
    def _db(self) -> sqlite3.Connection:
        if self._connection is None:
            self._connection = sqlite3.connect(
                self._path or ":memory:",
                timeout=_LOCK_WAIT_SECONDS,
                isolation_level=None,
                check_same_thread=False,
            )
            self._disconnect = weakref.finalize(self, self._connection.close)
            # The journal alone survives a killed process. Waiting for the disk as well would
            # guard against a power cut, at many times the cost of a request.
            self._connection.execute("PRAGMA synchronous = OFF")
        return self._connection

    @contextmanager
    def transaction(self, *, write: bool) -> Iterator[None]:
        with self._lock:
            try:
                # Taking the write lock first keeps two processes from deadlocking on an upgrade.
                self._db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                try:
                    yield
                    self._db.commit()
                except BaseException:
                    self._db.rollback()
                    raise
            except sqlite3.DatabaseError as error:
                self.close()
                if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_NOTADB:
                    raise self._not_a_sandbox() from error
                raise SetupError(
                    f"The sandbox {self._path} cannot be used ({error}). Choose another file."
                ) from error

    def is_blank(self) -> bool:
        """Whether the database is still to be set up. Refuses one that is not ours."""
        application_id = self._value("PRAGMA application_id")
        if application_id == 0 and not (self._path and self._path.stat().st_size):
            return True
        if application_id != _APPLICATION_ID:
            raise self._not_a_sandbox()
        if self._value("PRAGMA user_version") != _SCHEMA_VERSION:
            raise SetupError(
                f"The sandbox {self._path} is from another version of NAPSAC. "
                "Upgrade NAPSAC or choose another file."
            )
        return False

    def create_schema(self) -> None:
        for statement in _SCHEMA:
            self._db.execute(statement)

    def copy(self) -> "Store":
        duplicate = Store(None)
        with self._lock:
            self._db.backup(duplicate._db)
        return duplicate

    def close(self) -> None:
        """Let go of the file until the next transaction. A database in memory stays open."""
        with self._lock:
            if self._path and self._connection:
                self._disconnect()
                self._connection = None

    def get(self, node_id: str | None) -> Node | None:
        return next(iter(self._select("id = ?", node_id)), None)

    def children(self, parent_id: str, start: float = float("-inf"), limit: int = -1) -> list[Node]:
        return self._select(
            "parent_id = ? AND trashed = 0 AND position >= ? ORDER BY position LIMIT ?",
            parent_id,
            start,
            limit,
        )

    def has_children(self, parent_id: str) -> bool:
        query = "SELECT EXISTS (SELECT 1 FROM nodes WHERE parent_id = ? AND trashed = 0)"
        return bool(self._value(query, parent_id))

    def pages(self) -> list[Node]:
        return self._select("kind = 'child_page'")

    def save(self, node: Node) -> None:
        self._db.execute(
            "INSERT OR REPLACE INTO nodes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                *(node.id, node.parent_id, node.position, node.kind, node.created, node.edited),
                *(node.creator, node.editor, node.trashed, json.dumps(node.body)),
            ),
        )

    def mark_edited(self, node_id: str, moment: float, editor: str) -> None:
        query = "UPDATE nodes SET edited = ?, editor = ? WHERE id = ?"
        self._db.execute(query, (moment, editor, node_id))

    def free_positions(self, parent_id: str | None, count: int, place: str) -> list[float]:
        """Positions for new siblings. `place` is "start", "end" or the id of the one to follow."""
        siblings = "FROM nodes WHERE parent_id IS ? AND trashed = 0"
        if place == "start":
            low = (self._value(f"SELECT min(position) {siblings}", parent_id) or 0) - count - 1
            step = 1.0
        elif place == "end":
            low, step = self._value(f"SELECT max(position) {siblings}", parent_id) or 0, 1.0
        else:
            low = self._value("SELECT position FROM nodes WHERE id = ?", place)
            high = self._value(f"SELECT min(position) {siblings} AND position > ?", parent_id, low)
            step = 1.0 if high is None else (high - low) / (count + 1)
            if step < _SMALLEST_GAP:
                # Later siblings are rewritten only when the gap has been used up.
                shift = "UPDATE nodes SET position = position + ? WHERE parent_id = ?"
                self._db.execute(f"{shift} AND position > ?", (count + 1, parent_id, low))
                step = 1.0
        return [low + step * (index + 1) for index in range(count)]

    def count_created(self, blocks: int) -> int:
        """Add to the number of blocks ever created, and return the new total."""
        self._db.execute("UPDATE usage SET blocks_created = blocks_created + ?", (blocks,))
        return int(self._value("SELECT blocks_created FROM usage"))

    def _not_a_sandbox(self) -> SetupError:
        return SetupError(f"{self._path} is not a NAPSAC sandbox. Choose another file.")

    def _value(self, query: str, *parameters: object) -> Any:
        return self._db.execute(query, parameters).fetchall()[0][0]

    def _select(self, condition: str, *parameters: object) -> list[Node]:
        rows = self._db.execute(f"SELECT * FROM nodes WHERE {condition}", parameters)
        return [_node(row) for row in rows]


def _node(row: Any) -> Node:
    node = Node(*row)
    node.trashed, node.body = bool(node.trashed), json.loads(row[-1])
    return node
