"""Removing every line that holds a text, for good."""

from napsac.errors import InvalidInput
from napsac.format import paths
from napsac.format.rows import INTRO
from napsac.format.rules import CONVENTIONS_PAGE
from napsac.markdown.blocks import children_of, kind_of, own_text, walk
from napsac.markdown.document import Document
from napsac.markdown.runs import Block
from napsac.memory.api import Memory
from napsac.results import Result, joined_warnings
from napsac.rewrite.erasure import Erasure, holds
from napsac.store.archive import half_archived
from napsac.store.index.page import IndexPage
from napsac.store.readings import Readings
from napsac.store.session import Session, writing
from napsac.store.tree import Page, Tree
from napsac.store.workspace import Workspace
from napsac.text.plain import clean
from napsac.upkeep.journals.sections import quotes

_MAX_TEXT_LENGTH = 2000
_NOTION_KEEPS = (
    "Notion's own page history and trash may still hold the text, as may comments, exports and "
    "backups."
)


class FoundLine(Result):
    page: str
    page_id: str
    url: str
    line: str


class FoundTitle(Result):
    title: str
    url: str


class ErasePlan(Result):
    """The lines that `erase` will remove, and the titles that it will leave."""

    text: str
    lines: list[FoundLine]
    titles: list[FoundTitle]
    warning: str | None = None


class Erased(Result):
    """`remaining` and `titles` are what a second look found."""

    removed: int
    remaining: list[FoundLine]
    titles: list[FoundTitle]
    warning: str | None = None


def plan_erase(memory: Memory, text: str) -> ErasePlan:
    """Find a text, in any letter case, on every page of the memory and its archive."""
    text = clean(text).strip()
    if not 0 < len(text) <= _MAX_TEXT_LENGTH or "\n" in text:
        raise InvalidInput(f"Give one line of up to {_MAX_TEXT_LENGTH:,} characters.")
    workspace = memory.workspace
    tree = workspace.tree()
    pages = _read_everything(workspace, tree)
    lines = [
        FoundLine(page=page.name, page_id=page.id, url=page.url, line=line)
        for page, blocks in pages.contents.items()
        for line in _lines_holding(text, page, blocks, tree)
    ]
    seen = [*pages.contents, *pages.unread, *_inside(pages, "child_database")]
    titles = [
        FoundTitle(title=page.title, url=page.url) for page in seen if holds(page.title, text)
    ]
    warning = joined_warnings(pages.warning, _privacy_warning(lines, pages.contents))
    return ErasePlan(text=text, lines=lines, titles=titles, warning=warning)


def erase(memory: Memory, plan: ErasePlan) -> Erased:
    """Remove a plan's lines and nothing else, keep no copy of them, and look again."""
    agreed: dict[str, set[str]] = {}
    for found in plan.lines:
        agreed.setdefault(found.page_id, set()).add(found.line)
    with writing(memory.workspace, "The erasure", remedy="erasing again finishes it") as session:
        # Even a page that no longer has the text may have an older copy in the cache.
        session.texts.cached(session.tree, session.tree.files, fresh=True)
        removed = sum(
            _erase_from(session, page_id, lines, plan.text) for page_id, lines in agreed.items()
        )
        session.texts.drop(page for page in session.tree.files if page.id in agreed)
        session.look_again()
        # A row can hold what its file no longer does, so these are made anew from their files.
        entries = session.survey.index.by_page(session.tree.files)
        for file in session.tree.files:
            rows = entries.get(file.id, ())
            if file.id in agreed or any(holds(row.details, plan.text) for row in rows):
                session.read_opening(file)
    again = plan_erase(memory, plan.text)
    warning = joined_warnings(session.warning, again.warning, _NOTION_KEEPS)
    return Erased(removed=removed, remaining=again.lines, titles=again.titles, warning=warning)


def _erase_from(session: Session, page_id: str, lines: set[str], text: str) -> int:
    """Returns how many lines go. Rows of `_index` only count here, and go when it is mended."""
    blocks, rows = session.workspace.notion.tree(page_id), set()
    index = session.tree.system_page(paths.INDEX)
    if index and index.id == page_id:
        blocks, rows = _without_rows(blocks), lines & set(_rows_holding(text, blocks))
    erasure = Erasure(blocks, lines.__contains__)
    session.workspace.notion.apply(erasure.steps)
    return len(erasure.lines) + len(rows)


def _read_everything(workspace: Workspace, tree: Tree) -> Readings[list[Block]]:
    """Files, directories and system pages, and all the pages inside them.

    What else is on the root is the user's own, and no part of the memory.
    """
    system = [page for title in paths.SYSTEM_PAGES for page in tree.system_pages(title)]
    pending = [*tree.files, *tree.directories, *system, *half_archived(tree)]
    seen = {page.id for page in pending}
    everything: Readings[list[Block]] = Readings({}, {})
    while pending:
        read = workspace.read_all(pending, lambda page: workspace.notion.tree(page.id))
        everything.contents.update(read.contents)
        everything.unread.update(read.unread)
        pending = [page for page in _inside(read, "child_page") if page.id not in seen]
        seen.update(page.id for page in pending)
    return everything


def _inside(pages: Readings[list[Block]], kind: str) -> list[Page]:
    return [
        Page.from_block(block, page.id)
        for page, blocks in pages.contents.items()
        for block in walk(blocks)
        if kind_of(block) == kind
    ]


def _lines_holding(text: str, page: Page, blocks: list[Block], tree: Tree) -> list[str]:
    is_index = page == tree.system_page(paths.INDEX)
    rows = _rows_holding(text, blocks) if is_index else []
    others = _without_rows(blocks) if is_index else blocks
    lines = Erasure(others, lambda line: holds(line, text) or quotes(line, text)).lines
    is_system_page = is_index or page in tree.system_pages(paths.CONVENTIONS)
    stock = _stock_lines() if is_system_page else ()
    return [line for line in lines if line not in stock] + rows


def _stock_lines() -> list[str]:
    """What NAPSAC itself wrote on system pages. Its examples are about nobody."""
    blocks = Document.from_text(f"{INTRO}\n\n{CONVENTIONS_PAGE}").blocks
    return [line for block in blocks for line in own_text(block).split("\n")]


def _privacy_warning(lines: list[FoundLine], pages: dict[Page, list[Block]]) -> str | None:
    """The line that goes may be the very one that says `sync: false`."""
    exposed = []
    for page, blocks in pages.items():
        going = {found.line for found in lines if found.page_id == page.id}
        if going and Document.from_blocks(blocks).private:
            rest = Erasure(blocks, going.__contains__).steps.preview(page.id, blocks)
            if not Document.from_blocks(rest).private:
                exposed.append(page.name)
    if not exposed:
        return None
    return f"This also removes the line that keeps {', '.join(exposed)} private."


def _rows_holding(text: str, blocks: list[Block]) -> list[str]:
    """A row's path and default topic only repeat a title, so they do not count."""
    rows = (entry.row for entry in IndexPage(blocks).entries)
    return [row.path + row.listed_details for row in rows if holds(row.listed_details, text)]


def _without_rows(blocks: list[Block]) -> list[Block]:
    """What people added to `_index`. Its rows and headings are made from the files."""
    index = IndexPage(blocks)
    generated = {*index.headings, *(entry.block["id"] for entry in index.entries)}
    own = [children_of(block) if block["id"] in generated else [block] for block in blocks]
    return [block for group in own for block in group]
