"""A journal's pages: its earlier parts, and its present page with any twin."""

import re
from datetime import date

from napsac.errors import InvalidInput
from napsac.format import dates, paths
from napsac.format.header import ORIGINAL_NAME, Header
from napsac.format.notes import Note, read_notes
from napsac.markdown.document import Document
from napsac.markdown.notion_markdown import read_page_markdown
from napsac.notion.failures import unless_refused
from napsac.store.merging import as_one
from napsac.store.readings import require_all
from napsac.store.session import Session
from napsac.store.tree import Page, Tree
from napsac.store.workspace import Workspace
from napsac.text.plain import one_line

_HOME = re.compile(f"^(projects/|{paths.JOURNAL}|{paths.DIGESTS})", re.IGNORECASE)
# In Notion's Markdown: what can hide where one note ends and the next begins.
_UNSAFE = re.compile(
    r"""^[ \t]* (?: <(?!p[ ]/>|empty-block) | \d*\\[-+#>.)|] | \| )  # containers, tables, escapes
    | <br | \\$ | ``` | ~~~ | <unknown | &\#?\w+;(?!$)""",
    re.MULTILINE | re.VERBOSE,
)
# What a header says of its own page, and not of the journal.
_OF_ONE_PAGE = ("related", "supersedes", "created", "updated", "imported", ORIGINAL_NAME)


def journal_path(name: str) -> str:
    """The journal that a name such as `ledger`, `projects/ledger` or one of its parts means."""
    given = _HOME.sub("", name.strip())
    valid = paths.respell(given)
    if not valid or ".." in name or not paths.means(given, valid):
        example = valid[:60] or "ledger"
        raise InvalidInput(f"{one_line(name)!r} is not a journal's name. Use one like {example}.")
    paths.require_valid(paths.JOURNAL + valid)
    return paths.journal_of(paths.JOURNAL + valid) or name


def journals_in(tree: Tree) -> list[str]:
    inside = (page.path for page in tree.files if paths.is_under(page.path, paths.JOURNAL))
    return sorted(set(filter(None, map(paths.journal_of, inside))))


def earlier_parts(tree: Tree, journal: str) -> list[Page]:
    return [page for page in tree.journal_pages(journal) if paths.is_earlier_part(page.path)]


def present_pages(tree: Tree, journal: str) -> list[Page]:
    """Two if two machines each began one, and none if a roll-over was stopped halfway."""
    return [page for page in tree.journal_pages(journal) if not paths.is_earlier_part(page.path)]


def day_of_part(part: Page) -> date:
    ending = paths.respell(part.path).rpartition("/until-")[2]
    return dates.read_day(ending[:10]) or part.edited.date()


def next_header(session: Session, journal: str) -> Header:
    """For a journal's new page: that of its last part, if it has one, and a line leading there."""
    parts = earlier_parts(session.tree, journal)
    if not parts:
        return Header((f"description: Dated notes on {journal.removeprefix(paths.JOURNAL)}",))
    last = session.read_opening(parts[-1])
    header = last.header.setting("sync", "false") if last.private else last.header
    related = [path for path in header.items("related") if paths.journal_of(path) != journal]
    for key in _OF_ONE_PAGE:
        header = header.without(key)
    return header.adding("related", ", ".join([*related, parts[-1].path]))


def read_whole(session: Session, journal: str) -> list[Document]:
    """Each part, oldest first."""
    twins = _twins(session.tree, journal)
    readings = session.workspace.read_all(session.tree.journal_pages(journal), session.read)
    require_all(readings.unread)
    return [as_one([readings.contents[page] for page in pages]) for pages in twins]


def read_quickly(workspace: Workspace, tree: Tree, journal: str) -> list[Note]:
    """A journal's notes in one request a part. Their words are exact, but not their styling."""
    twins = {pages[0]: pages for pages in _twins(tree, journal)}

    def read(page: Page) -> list[Note]:
        is_alone = len(twins[page]) == 1
        markdown = unless_refused(workspace.notion.markdown, page.id) if is_alone else None
        notes = None if markdown is None else _notes_in_markdown(markdown)
        if notes is None:
            return read_notes(as_one(list(map(workspace.read, twins[page]))).body)
        return notes

    readings = workspace.read_all(list(twins), read)
    require_all(readings.unread, "Nothing was added up.")
    return [note for notes in readings.contents.values() for note in notes]


def _twins(tree: Tree, journal: str) -> list[list[Page]]:
    """The pages of each part. There is nearly always one."""
    by_path: dict[str, list[Page]] = {}
    for page in tree.journal_pages(journal):
        by_path.setdefault(page.path, []).append(page)
    if not by_path:
        raise tree.missing(journal)
    return list(by_path.values())


def _notes_in_markdown(markdown: str) -> list[Note] | None:
    """None unless each line below the header is a block of its own."""
    text = read_page_markdown(markdown)
    has_header_quote = text.header.lines and markdown.startswith(">")
    body = markdown.partition("\n")[2] if has_header_quote else markdown
    return None if _UNSAFE.search(body) else read_notes(text.written.replace("\n", "\n\n"))
