"""A project's journal: one dated bullet per note, only ever added to."""

import re
from datetime import date

from napsac.errors import InvalidInput, PartlySaved
from napsac.format import paths
from napsac.format.header import Header
from napsac.format.rules import NOTE_TYPES
from napsac.markdown.blocks import PAGE_SIZE
from napsac.markdown.document import Document, join
from napsac.memory.api import Memory
from napsac.results import Result
from napsac.store.change import Change
from napsac.store.failure import reporting_failure
from napsac.store.session import Session, writing
from napsac.store.tree import Page
from napsac.text.plain import clean, one_line
from napsac.upkeep.journals.notes import UNTYPED, Note, read_notes

__all__ = ["UNTYPED", "Note", "Noted", "note", "project_name", "read_notes"]

_HOME = re.compile(f"^(projects/|{paths.JOURNAL}|{paths.DIGESTS})", re.IGNORECASE)
_MAX_NOTE_LENGTH = 20_000
_MAX_TYPE_LENGTH = 40


class Noted(Result):
    path: str
    line: str
    added: bool
    warning: str | None = None


def project_name(project: str) -> str:
    given = _HOME.sub("", project.strip())
    name = paths.respell(given)
    if not name or ".." in project or not paths.means(given, name):
        example = name[:60] or "ledger"
        raise InvalidInput(
            f"{one_line(project)!r} is not a project's name. Use one like {example}."
        )
    paths.require_valid(paths.JOURNAL + name)
    return name


def note(
    memory: Memory,
    project: str,
    text: str,
    *,
    type: str = UNTYPED,
    day: date | None = None,
    dry_run: bool = False,
) -> Noted:
    """Add a dated bullet to `journal/PROJECT`, reading no more than its first 100 blocks.

    The date is today's in this machine's time zone, unless `day` gives another.
    """
    name = project_name(project)
    path, kind = paths.JOURNAL + name, paths.slug(type)
    text = " ".join(line.strip() for line in clean(text).splitlines() if line.strip())
    if not 0 < len(kind) <= _MAX_TYPE_LENGTH:
        raise InvalidInput(f"The type is a short word, such as {', '.join(NOTE_TYPES)}.")
    if not 0 < len(text) <= _MAX_NOTE_LENGTH:
        raise InvalidInput(f"A note holds 1 to {_MAX_NOTE_LENGTH:,} characters.")
    with writing(memory.workspace, "The note", dry_run=dry_run) as session:
        page = session.tree.for_writing(path)
        opening = session.read_opening(page) if page else None
        day = day or session.workspace.now().astimezone().date()
        line = f"- {day} {kind}: {text}"
        repeated = bool(opening and _ends_with(opening, line))
        if page is None or opening is None:
            header = Header((f"description: Dated notes on {name}",))
            session.save(Change.creating(path, join(header, line)))
        elif repeated:
            session.warn("The journal already ends with this note.")
        elif not dry_run:
            _add(session, page, opening, line)
    return Noted(path=path, line=line, added=not repeated, warning=session.warning)


def _is_whole(opening: Document) -> bool:
    return len(opening.blocks) < PAGE_SIZE


def _ends_with(opening: Document, line: str) -> bool:
    last = [node.key for node in opening.nodes[-1:]]
    return _is_whole(opening) and last == [Document.from_text(line).nodes[0].key]


def _add(session: Session, page: Page, opening: Document, line: str) -> None:
    try:
        with reporting_failure(session.workspace, "The note"):
            session.add_at_end(page, opening, Document.from_text(line).blocks)
    except PartlySaved as error:
        # A repeat sees the note only if the journal, with it, is still read in one request.
        if len(opening.blocks) + 1 < PAGE_SIZE:
            raise
        raise PartlySaved(
            f"The note may be saved. Look at the end of {page.path} before you repeat it. "
            f"{error.__cause__}"
        ) from error
