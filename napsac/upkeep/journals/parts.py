"""Naming a journal, and reading all its pages as one."""

import re

from napsac.errors import InvalidInput
from napsac.format import paths
from napsac.format.notes import Note, read_notes
from napsac.markdown.notion_markdown import read_page_markdown
from napsac.notion.failures import unless_refused
from napsac.store.readings import require_all
from napsac.store.tree import Page, Tree
from napsac.store.workspace import Workspace
from napsac.text.plain import one_line

_HOME = re.compile(f"^(projects/|{paths.JOURNAL}|{paths.DIGESTS})", re.IGNORECASE)
# In Notion's Markdown: what can hide where one note ends and the next begins.
_UNSAFE = re.compile(
    r"""^[ \t]* (?: <(?!p[ ]/>|empty-block) | \d*\\[-+#>.)|] | \| )  # containers, tables, escapes
    | <br | \\$ | ``` | ~~~ | <unknown | &\#\w+;(?!$)""",
    re.MULTILINE | re.VERBOSE,
)


def journal_path(name: str) -> str:
    """The journal that a name such as `ledger`, `projects/ledger` or one of its parts means."""
    given = _HOME.sub("", name.strip())
    valid = paths.respell(given)
    if not valid or ".." in name or not paths.means(given, valid):
        example = valid[:60] or "ledger"
        raise InvalidInput(f"{one_line(name)!r} is not a journal's name. Use one like {example}.")
    paths.require_valid(paths.JOURNAL + valid)
    return paths.journal_of(paths.JOURNAL + valid) or name


def read_quickly(workspace: Workspace, tree: Tree, journal: str) -> list[Note]:
    """A journal's notes in one request a page. Their words are exact, but not their styling."""

    def read(page: Page) -> list[Note]:
        markdown = unless_refused(workspace.notion.markdown, page.id)
        notes = None if markdown is None else _notes_in_markdown(markdown)
        return read_notes(workspace.read(page).body) if notes is None else notes

    pages = tree.journal_pages(journal)
    if not pages:
        raise tree.missing(journal)
    readings = workspace.read_all(pages, read)
    require_all(readings.unread, "Nothing was added up.")
    return [note for notes in readings.contents.values() for note in notes]


def _notes_in_markdown(markdown: str) -> list[Note] | None:
    """None unless each line below the header is a block of its own."""
    text = read_page_markdown(markdown)
    has_header_quote = text.header.lines and markdown.startswith(">")
    body = markdown.partition("\n")[2] if has_header_quote else markdown
    return None if _UNSAFE.search(body) else read_notes(text.written.replace("\n", "\n\n"))
