"""Saying what a failed write left."""

from collections.abc import Iterator
from contextlib import contextmanager

from napsac.errors import NapsacError, NotionError, NotSaved, PartlySaved, Remedy, SetupError
from napsac.markdown.document import Document
from napsac.store.change import Change, Loss
from napsac.store.workspace import Workspace
from napsac.text.plain import plural, shorten
from napsac.text.secrets import redacted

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


@contextmanager
def reporting_change(workspace: Workspace, change: Change, remedy: str | Remedy) -> Iterator[None]:
    """As `reporting_failure`. If Notion will still show the page, it also says what is missing."""
    try:
        with reporting_failure(workspace, change.name, change.text, remedy=remedy):
            yield
    except PartlySaved as error:
        if change.page is None:
            raise
        try:
            found = workspace.read(change.page)
        except NapsacError:
            raise error from error.__cause__
        cause = f"{error.cause} {_what_remains(found, change.new)}"
        raise PartlySaved(cause, error.content, *error.remedies) from error.__cause__


def _what_remains(found: Document, wanted: Document) -> str:
    missing, extra = Loss.between(wanted, found).lines, Loss.between(found, wanted).lines
    first = f", from {shorten(redacted(missing[0]), 60)!r} on" if missing else ""
    return f"Still to add: {plural(len(missing), 'line')}{first}. To remove: {len(extra):,}."
