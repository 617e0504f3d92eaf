"""Removing every line that holds a text, for good."""

from collections.abc import Iterator
from dataclasses import replace

from napsac.errors import InvalidInput
from napsac.format import paths
from napsac.markdown.blocks import kind_of, walk
from napsac.markdown.document import Document
from napsac.markdown.runs import Block
from napsac.memory.api import Memory
from napsac.results import Result, joined_warnings
from napsac.rewrite.finding import Sought
from napsac.rewrite.steps import home_of, is_synced_copy, without_synced_copies
from napsac.store import placing
from napsac.store.archive import half_archived
from napsac.store.index.page import IndexPage, is_index_page, peoples_blocks
from napsac.store.readings import Readings
from napsac.store.session import Session, writing
from napsac.store.tree import Page, Tree
from napsac.store.workspace import Workspace
from napsac.text.plain import clean, listing, plural
from napsac.upkeep.erased_lines import PageErasure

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
    """The lines that `erase` will remove, and the titles and `synced` lines that it will leave."""

    text: str
    inside_words: bool = False
    lines: list[FoundLine]
    titles: list[FoundTitle]
    synced: list[FoundLine]
    warning: str | None = None


class Erased(Result):
    """`remaining` and `titles` are what a second look found."""

    removed: int
    remaining: list[FoundLine]
    titles: list[FoundTitle]
    warning: str | None = None


def plan_erase(memory: Memory, text: str, *, inside_words: bool = False) -> ErasePlan:
    """Find a text, in any letter case, on every page of the memory and its archive.

    In scripts that have spaces it has to be whole words, unless `inside_words`.
    """
    text = clean(text).strip()
    if not 0 < len(text) <= _MAX_TEXT_LENGTH or "\n" in text:
        raise InvalidInput(f"Give one line of up to {_MAX_TEXT_LENGTH:,} characters.")
    sought, tree = Sought(text, inside_words), memory.workspace.tree()
    pages, from_outside = _read_everything(memory.workspace, tree)
    lines: list[FoundLine] = []
    synced: list[FoundLine] = []
    exposed, in_longer_words = [], 0
    for page, document in pages.contents.items():
        blocks, rows = _split_off_rows(tree, page, document.blocks, sought)
        anywhere = PageErasure(page, blocks, replace(sought, inside_words=True))
        erasure = PageErasure(page, blocks, sought) if anywhere.lines else anywhere
        lines += _found(page, erasure.lines + rows)
        synced += _found(page, PageErasure(page, from_outside[page], sought).lines)
        in_longer_words += len(anywhere.lines) - len(erasure.lines)
        if erasure.ends_privacy:
            exposed.append(page.name)
    alike = [
        page.path
        for page, document in pages.contents.items()
        if page.path and sought.is_spelled_otherwise_in(document.text)
    ]
    return ErasePlan(
        text=text,
        inside_words=inside_words,
        lines=lines,
        titles=_titles_holding(pages, sought),
        synced=synced,
        warning=joined_warnings(pages.warning, *_warnings(exposed, in_longer_words, alike)),
    )


def _warnings(exposed: list[str], in_longer_words: int, alike: list[str]) -> Iterator[str]:
    if alike:
        yield f"Another spelling of it stays in {listing(alike)}. `napsac search` shows that."
    if exposed:
        yield f"This removes the line that keeps {', '.join(exposed)} private."
    if in_longer_words:
        yield (
            f"Only whole words count, which leaves {plural(in_longer_words, 'line')} with the text "
            "inside a longer word. `--inside-words` takes those too."
        )


def erase(memory: Memory, plan: ErasePlan) -> Erased:
    """Remove a plan's lines and nothing else, keep no copy of them, and look again."""
    sought = Sought(plan.text, plan.inside_words)
    agreed: dict[tuple[str, str], set[str]] = {}
    for found in plan.lines:
        agreed.setdefault((found.page_id, found.page), set()).add(found.line)
    page_ids = {page_id for page_id, _ in agreed}
    with writing(memory.workspace, "The erasure", remedy="erasing again finishes it") as session:
        session.workspace.say_if_slow("Erasing", len(plan.lines) + len(agreed))
        # Even a page that no longer has the text may have an older copy in the cache.
        session.texts.cached(session.tree, session.tree.files, fresh=True)
        files = {file.id: file for file in session.tree.files}
        removed = 0
        for (page_id, title), lines in agreed.items():
            page = files.get(page_id) or Page(page_id, title, session.workspace.now(), "")
            removed += _erase_from(session, page, sought, lines)
        session.look_again()
        # A row can hold what its file no longer does, so these are made anew from their files.
        entries = session.survey.index.by_page(session.tree.files)
        for file in session.tree.files:
            rows = entries.get(file.id, ())
            if file.id in page_ids:
                session.archive.note_erasure(file, session.read(file).text)
            elif any(sought.is_in(row.details) for row in rows):
                session.read_opening(file)
    again = plan_erase(memory, plan.text, inside_words=plan.inside_words)
    return Erased(
        removed=removed,
        remaining=again.lines + again.synced,
        titles=again.titles,
        warning=joined_warnings(session.warning, again.warning, _NOTION_KEEPS),
    )


def _erase_from(session: Session, page: Page, sought: Sought, agreed: set[str]) -> int:
    """Returns how many lines go. Rows of the index only count here, and go when it is mended."""
    placing.hold_date(session, page)
    as_read = session.workspace.read(page).blocks
    blocks, rows = _split_off_rows(session.tree, page, without_synced_copies(as_read), sought)
    erasure = PageErasure(page, blocks, sought, agreed)
    session.edit(page, erasure.steps, as_read)
    return len(erasure.lines) + len(agreed.intersection(rows))


def _read_everything(
    workspace: Workspace, tree: Tree
) -> tuple[Readings[Document], dict[Page, list[Block]]]:
    """The memory's own blocks, and on each page the synced copies of blocks from outside it.

    What else is on the root is the user's own, and no part of the memory.
    """
    copies: dict[Page, list[Block]] = {}

    def read_own(page: Page) -> Document:
        blocks = workspace.read(page).blocks
        copies[page] = list(filter(is_synced_copy, walk(blocks)))
        return Document.from_blocks(without_synced_copies(blocks))

    top = [*tree.files, *tree.directories, *tree.every_system_page, *half_archived(tree)]
    pages = workspace.read_with_subpages(top, read_own)
    own_ids = {block["id"] for page in pages.contents.values() for block in walk(page.blocks)}
    return pages, {
        page: [copy for copy in on_page if home_of(copy) not in own_ids]
        for page, on_page in copies.items()
    }


def _split_off_rows(
    tree: Tree, page: Page, blocks: list[Block], sought: Sought
) -> tuple[list[Block], list[str]]:
    """On a page of the index: what people added, and the generated rows that hold the text."""
    index = tree.system_page(paths.INDEX)
    is_quiet_rows = "/" in page.title and is_index_page(page.title)
    if not is_quiet_rows and not (index and index.id == page.id):
        return blocks, []
    # A row's path and default topic only repeat a title, so they do not count.
    rows = (entry.row for entry in IndexPage(blocks).entries)
    holding = [row.path + row.listed_details for row in rows if sought.is_in(row.listed_details)]
    return peoples_blocks(blocks), holding


def _found(page: Page, lines: list[str]) -> list[FoundLine]:
    return [FoundLine(page=page.name, page_id=page.id, url=page.url, line=line) for line in lines]


def _titles_holding(pages: Readings[Document], sought: Sought) -> list[FoundTitle]:
    databases = [
        Page.from_block(block, page.id)
        for page, document in pages.contents.items()
        for block in walk(document.blocks)
        if kind_of(block) == "child_database"
    ]
    seen = [*pages.contents, *pages.unread, *databases]
    return [FoundTitle(title=page.title, url=page.url) for page in seen if sought.is_in(page.title)]
