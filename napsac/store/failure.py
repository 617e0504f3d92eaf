"""Saying what a failed write left."""

from collections.abc import Iterator
from contextlib import contextmanager

from napsac.errors import NotionError, NotSaved, PartlySaved, Remedy, SetupError
from napsac.store.workspace import Workspace

REPEAT = "repeating the write finishes it"
REWRITE = "writing its whole new text, without a sha, finishes it"


@contextmanager
def reporting_failure(
    workspace: Workspace,
    subject: str,
    content: str | None = None,
    *,
    changes_file: bool = True,
    remedy: str | Remedy = REPEAT,
) -> Iterator[None]:
    """Say what a failure left. Ctrl-C stays a `KeyboardInterrupt`, and says it in a note."""
    connection = workspace.notion.connection
    writes_before = connection.possible_writes
    try:
        yield
    except (NotionError, SetupError, KeyboardInterrupt) as error:
        wrote = changes_file and connection.possible_writes > writes_before
        remedies = [remedy] if wrote and isinstance(remedy, Remedy) else []
        if not wrote:
            state = f"{subject} was not saved."
        elif remedies:
            state = f"{subject} may be partly saved."
        else:
            state = f"{subject} may be partly saved; {remedy}."
        if isinstance(error, KeyboardInterrupt):
            if not hasattr(error, "__notes__"):
                error.add_note(" ".join([state, *map(str, remedies)]))
            raise
        if isinstance(error, SetupError) and not wrote:
            raise
        failure = PartlySaved if wrote else NotSaved
        raise failure(f"{state} {error.cause}", content, *error.remedies, *remedies) from error
