"""Writers on one machine take turns. Notion has no locks to offer."""

import hashlib
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from napsac.errors import Conflict

_PATIENCE_SECONDS = 600


@contextmanager
def turn_at(memory: str) -> Iterator[None]:
    """Other threads and processes wait. The thread that has the turn may take it again."""
    # A file that one user made in the shared folder is closed to the others.
    user = os.getuid() if hasattr(os, "getuid") else ""
    name = hashlib.sha256(f"{user} {memory}".encode()).hexdigest()[:16]
    file = Path(tempfile.gettempdir(), f"napsac-{name}.lock")
    lock = FileLock(file, _PATIENCE_SECONDS, is_singleton=True)
    try:
        lock.acquire()
    except Timeout:
        raise Conflict(
            f"Another program on this machine has been writing to the memory for "
            f"{_PATIENCE_SECONDS // 60} minutes. Try again when it has finished."
        ) from None
    try:
        yield
    finally:
        lock.release()
