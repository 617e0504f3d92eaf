"""The cache file: copies of pages in SQLite. Whatever goes wrong with it only costs time."""

import logging
import os
import sqlite3
import threading
import zlib
from collections.abc import Callable, Collection
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path
from typing import Literal, TypeVar

from pydantic import BaseModel

Answer = TypeVar("Answer")
# Who spelled a text: Notion's Markdown endpoint, or `get` from the page's blocks.
Spelling = Literal["notion", "get"]

LIFE = timedelta(days=1)
_OWNER_ONLY = 0o600
_WAIT_SECONDS = 5
# SQLite keeps four bytes of a file's header for the name of the program that it belongs to.
# They must differ from a sandbox's, which would otherwise be deleted as a damaged cache.
_APPLICATION_ID = b"NAPc"
_APPLICATION_ID_OFFSET = 68

log = logging.getLogger("napsac")
# SQLite's own locks belong to the process, so they do not keep its threads apart.
_one_thread = threading.Lock()


class Copy(BaseModel, frozen=True):
    """A page's text as it was read."""

    page_id: str
    root_id: str
    directory: str
    edited: datetime
    read_at: datetime
    spelling: Spelling
    text: str


class Cache:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        # `Path`'s own methods would raise on a loop of links, or on an unknown `~user`.
        self.path = Path(os.path.realpath(os.path.expanduser(path)))  # noqa: PTH111
        self._has_failed = False

    def load(self, keep: Callable[[Copy], bool]) -> list[Copy]:
        """The copies to keep. The others leave the file."""

        def work(database: sqlite3.Connection) -> list[Copy]:
            rows = database.execute("SELECT page_id, copy, checksum FROM copies")
            copies = [_checked(*row) for row in rows]
            _delete(database, [copy.page_id for copy in copies if not keep(copy)])
            return list(filter(keep, copies))

        self._has_failed = False
        return self._attempt(work) or []

    def save(self, copy: Copy, *, unless_dropped_after: datetime) -> None:
        """Not if the page was dropped meanwhile: another process may have erased this text."""

        def work(database: sqlite3.Connection) -> None:
            later_drop = "SELECT 1 FROM drops WHERE page_id = ? AND time > ?"
            asked = (copy.page_id, unless_dropped_after.timestamp())
            if not database.execute(later_drop, asked).fetchone():
                data = copy.model_dump_json().encode()
                row = (copy.page_id, data, zlib.crc32(data))
                database.execute("INSERT OR REPLACE INTO copies VALUES (?, ?, ?)", row)

        self._attempt(work)

    def holds(self, page_id: str) -> bool:
        query = "SELECT 1 FROM copies WHERE page_id = ?"
        return bool(self._attempt(lambda database: database.execute(query, [page_id]).fetchone()))

    def remove(self, page_ids: Collection[str]) -> None:
        """For pages that turned out to be private. Unlike `drop`, it leaves no note of them."""
        self._attempt(lambda database: _delete(database, page_ids), must_be_done=True)

    def drop(self, page_ids: Collection[str], now: datetime) -> None:
        """For pages that were just written. Afterwards the file's bytes hold none of their text."""

        def work(database: sqlite3.Connection) -> None:
            database.execute("DELETE FROM drops WHERE time < ?", [(now - LIFE).timestamp()])
            rows = [(page_id, now.timestamp()) for page_id in page_ids]
            database.executemany("INSERT OR REPLACE INTO drops VALUES (?, ?)", rows)
            _delete(database, page_ids)

        if os.path.exists(self.path):  # noqa: PTH110
            self._has_failed = False
            self._attempt(work, must_be_done=True)

    def _attempt(
        self, work: Callable[[sqlite3.Connection], Answer], *, must_be_done: bool = False
    ) -> Answer | None:
        """A damaged file is replaced. One that cannot be used is left out, with a warning."""
        with _one_thread:
            if self._has_failed:
                return None
            try:
                try:
                    return self._in_transaction(work)
                except (sqlite3.Error, ValueError) as error:
                    is_busy = getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY
                    if is_busy and not must_be_done:
                        raise
                    self._clear_away(is_busy=is_busy)
                    return self._in_transaction(work)
            except (sqlite3.Error, ValueError, OSError) as error:
                self._has_failed = True
                reason = getattr(error, "strerror", None) or error
                log.warning("Going on without the cache %s: %s.", self.path, reason)
                return None

    def _in_transaction(self, work: Callable[[sqlite3.Connection], Answer]) -> Answer:
        if not self.path.exists():
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.path.touch(_OWNER_ONLY)
        if not self.path.is_file():
            raise OSError("it is not a file")
        with closing(
            sqlite3.connect(self.path, timeout=_WAIT_SECONDS, isolation_level=None)
        ) as database:
            database.executescript(
                # Deleted text is overwritten, and no text goes to a temporary file.
                "PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY;"
                # A disposable file need not wait for the disk.
                "PRAGMA synchronous = OFF; BEGIN IMMEDIATE;"
            )
            _claim(database)
            self.path.chmod(_OWNER_ONLY)
            answer = work(database)
            database.commit()
            return answer

    def _clear_away(self, *, is_busy: bool) -> None:
        """The path may be a slip, so only a file that is certainly a cache is ever deleted."""
        if not self.path.exists():
            return
        with self.path.open("rb") as file:
            file.seek(_APPLICATION_ID_OFFSET)
            is_ours = file.read(len(_APPLICATION_ID)) == _APPLICATION_ID
        if is_ours:
            self.path.unlink(missing_ok=True)
        elif not is_busy and self.path.stat().st_mode & 0o777 == _OWNER_ONLY:
            aside = self.path.with_name(f"{self.path.name}.damaged-{os.urandom(3).hex()}")
            self.path.rename(aside)
            log.warning("The cache could not be read. It is now %s, for you to delete.", aside)
        else:
            raise OSError("it holds something else")


def _claim(database: sqlite3.Connection) -> None:
    """Make a cache of an empty database, and refuse another program's."""
    ours = int.from_bytes(_APPLICATION_ID)
    if database.execute("PRAGMA application_id").fetchone() == (ours,):
        return
    if database.execute("SELECT 1 FROM sqlite_master").fetchone():
        raise OSError("it is another program's database")
    database.execute(f"PRAGMA application_id = {ours}")
    database.execute("CREATE TABLE copies (page_id TEXT PRIMARY KEY, copy BLOB, checksum INTEGER)")
    database.execute("CREATE TABLE drops (page_id TEXT PRIMARY KEY, time REAL)")


def _checked(page_id: object, data: object, checksum: object) -> Copy:
    """SQLite notices damage to its own structure, but not to the text that it holds."""
    if isinstance(data, bytes) and zlib.crc32(data) == checksum:
        copy = Copy.model_validate_json(data)
        if copy.page_id == page_id:
            return copy
    raise ValueError("a copy is damaged")


def _delete(database: sqlite3.Connection, page_ids: Collection[str]) -> None:
    rows = [(page_id,) for page_id in page_ids]
    if database.executemany("DELETE FROM copies WHERE page_id = ?", rows).rowcount > 0:
        database.commit()
        # Rows that SQLite once moved can leave traces in the gaps, until the file is rebuilt.
        database.execute("VACUUM")
