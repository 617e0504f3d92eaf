"""Adding a note to a journal."""

from datetime import date
from itertools import takewhile

from napsac.errors import InvalidInput
from napsac.format import paths
from napsac.format.housekeeping import LARGEST_PAGE_CHARACTERS
from napsac.format.notes import UNTYPED, Note, read_notes
from napsac.format.rules import NOTE_TYPES
from napsac.markdown.blocks import PAGE_SIZE, body_of
from napsac.markdown.document import Document, join
from napsac.markdown.notion_markdown import read_page_markdown
from napsac.markdown.runs import Block, plain_text
from napsac.memory.api import Memory
from napsac.notion.failures import unless_refused
from napsac.results import Result
from napsac.store import placing
from napsac.store.change import Change
from napsac.store.failure import reporting_failure
from napsac.store.journals.parts import journal_path, next_header, present_pages
from napsac.store.journals.rolling import is_due, last_day, roll_over
from napsac.store.session import Session, writing
from napsac.store.tree import Page
from napsac.text.plain import clean

_MAX_NOTE_LENGTH = 20_000
_MAX_TYPE_LENGTH = 40
_SUBJECT = "The note"
_TOO_LONG = "is too long for an assistant to read. Checking and fixing the memory splits it."


class Noted(Result):
    """`added` is false in a dry run. `earlier_part` is where the journal's page just went."""

    path: str
    line: str
    added: bool
    earlier_part: str | None = None
    warning: str | None = None


def note(
    memory: Memory,
    project: str,
    text: str,
    *,
    type: str = UNTYPED,
    day: date | str | None = None,
    dry_run: bool = False,
) -> Noted:
    """Add a dated bullet to `journal/PROJECT`, which first rolls over if that is due.

    The date is today's in this machine's time zone, unless `day` gives another.
    """
    path, kind = journal_path(project), paths.slug(type)
    text = " ".join(line.strip() for line in clean(text).splitlines() if line.strip())
    if not 0 < len(kind) <= _MAX_TYPE_LENGTH:
        raise InvalidInput(f"The type is a short word, such as {', '.join(NOTE_TYPES)}.")
    if not 0 < len(text) <= _MAX_NOTE_LENGTH:
        raise InvalidInput(f"A note holds 1 to {_MAX_NOTE_LENGTH:,} characters.")
    with writing(memory.workspace, _SUBJECT, dry_run=dry_run) as session:
        today, day = session.workspace.local_day(), session.workspace.local_day(day)
        line = f"- {Note(str(day), kind, text).line}"
        part = _add(session, path, line, min(day, today), today)
    return Noted(
        path=path, line=line, added=not dry_run, earlier_part=part, warning=session.warning
    )


def _add(session: Session, journal: str, line: str, day: date, today: date) -> str | None:
    """Returns the path of the part, if the journal rolled over."""
    workspace, blocks, part = session.workspace, Document.from_text(line).blocks, None
    remedy = f"look at the end of {journal}, and repeat the note only if it is not there"
    page = next(reversed(present_pages(session.tree, journal)), None)
    with reporting_failure(workspace, _SUBJECT, changes_file=False):
        if page:
            opening, (length, body) = session.read_opening(page), _glance(session, page)
            notes = read_notes(body)
            last = last_day(notes, today) or page.edited.date()
            # Escapes can double a line's length in Notion's Markdown.
            if is_due(journal, len(notes), length + 2 * len(line), last, day):
                page, part = None, roll_over(session, journal, last)
                if length > LARGEST_PAGE_CHARACTERS:
                    session.warn(f"{part} {_TOO_LONG}")
            elif len(opening.blocks) == PAGE_SIZE and _may_hold(body, blocks[0]):
                # If the reply is lost, only its id can tell the same note from this one.
                opening = Document.from_blocks(workspace.notion.children(page.id))
        header = None if page else next_header(session, journal)
    if page is None:
        session.save(Change.creating(journal, join(header, line)), remedy=remedy)
    elif not session.dry_run:
        with reporting_failure(workspace, _SUBJECT, remedy=remedy):
            session.add_at_end(page, opening, blocks)
            placing.renew(session, page, opening)
    return part


def _glance(session: Session, page: Page) -> tuple[int, str]:
    """A page's length as an assistant gets it, and roughly its body, in one request."""
    markdown = unless_refused(session.workspace.notion.markdown, page.id)
    if markdown is None:
        document = session.read(page)
        return len(document.text), document.body
    return len(markdown), read_page_markdown(markdown).readable.replace("\n", "\n\n")


def _may_hold(body: str, block: Block) -> bool:
    """Goes by letters and digits up to the first mention, which Notion spells in its own way."""
    words = plain_text(list(takewhile(lambda run: "text" in run, body_of(block)["rich_text"])))
    return "".join(filter(str.isalnum, words)) in "".join(filter(str.isalnum, body))
