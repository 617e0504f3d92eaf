"""`_index` with its subpages, which are read only when they are needed."""

from collections.abc import Iterable
from dataclasses import replace

from napsac.errors import NotionError
from napsac.format import paths
from napsac.format.budget import count_tokens
from napsac.format.housekeeping import MORE_PAGES
from napsac.markdown.blocks import SUBPAGES, kind_of, walk
from napsac.markdown.runs import Block
from napsac.store.index.page import Entry, IndexPage, is_index_subpage, linked_pages
from napsac.store.index.sizes import characters_of
from napsac.store.readings import read_pages, require_all
from napsac.store.tree import Page, is_titled
from napsac.store.workspace import Workspace

# Rows by file id, those on `_index` first. Under `None` are the rows that lead to no file.
Entries = dict[str | None, list[Entry]]


class Index:
    def __init__(self, workspace: Workspace, page: Page | None, blocks: list[Block]) -> None:
        self.workspace, self.page = workspace, page
        # The pages of quiet rows. `Page.directory` is the directory that a page is for.
        self.subpages: list[Page] = []
        # The page that holds the subpages for which `_index` has no room.
        self.more: Page | None = None
        self.opened: dict[Page, IndexPage] = {}
        # A table may hold the original plugin's rows, and a person may drag a page into a toggle.
        workspace.notion.read_below([one for one in blocks if kind_of(one) not in SUBPAGES])
        self.top = IndexPage(blocks)
        if page:
            self._note_subpages(page, blocks)

    def _note_subpages(self, parent: Page, blocks: list[Block]) -> None:
        for block in filter(is_index_subpage, walk(blocks)):
            page = Page.from_block(block, parent.id)
            if is_titled(page.title, MORE_PAGES):
                self.more = self.more or page
                self._note_subpages(page, self.workspace.notion.children(page.id))
            else:
                directory = paths.valid_directory(page.title.partition("/")[2])
                self.subpages.append(Page.from_block(block, parent.id, directory))

    @property
    def tokens(self) -> int:
        """What a conversation loads."""
        return count_tokens(" " * characters_of(self.top.blocks))

    @property
    def pages(self) -> dict[Page, IndexPage]:
        """`_index` itself, and the subpages read so far."""
        return ({self.page: self.top} if self.page else {}) | self.opened

    @property
    def unopened(self) -> list[Page]:
        return [page for page in self.subpages if page not in self.opened]

    def subpages_of(self, directory: str) -> list[Page]:
        pages = [page for page in self.subpages if page.directory == directory]
        return sorted(pages, key=lambda page: (len(page.title), page.title))

    @property
    def has_lost_a_subpage(self) -> bool:
        lines = [block for block in self.top.blocks if block["id"] in self.top.quiet_lines]
        present = {page.id for page in (*self.subpages, self.more) if page}
        return any(not present.issuperset(linked_pages(line)) for line in lines)

    def open(self, pages: Iterable[Page], patience: int = 0) -> dict[Page, NotionError]:
        """With `patience`, it returns the pages that cannot be read instead of raising."""
        wanted = [page for page in dict.fromkeys(pages) if page not in self.opened]
        read = read_pages(wanted, lambda page: self.workspace.notion.children(page.id), patience)
        if not patience:
            # A confined memory must not name the other directories.
            for page, error in read.unread.items():
                named = replace(page, title=paths.INDEX) if self.workspace.under else page
                require_all({named: error})
        for page in wanted:
            blocks = read.contents.get(page, [])
            self.opened[page] = IndexPage(blocks, page)
            self._note_subpages(page, blocks)
        return read.unread

    def open_all(self, patience: int = 0) -> dict[Page, NotionError]:
        unread: dict[Page, NotionError] = {}
        while self.unopened:
            unread |= self.open(self.unopened, patience)
        return unread

    @property
    def entries(self) -> list[Entry]:
        """The rows read so far: those on `_index`, then the quiet ones, latest first."""
        quiet = [entry for page in self.opened.values() for entry in page.entries]
        return self.top.entries + sorted(quiet, key=lambda entry: entry.written, reverse=True)

    def by_page(self, files: list[Page]) -> Entries:
        """Every row, wherever it is."""
        self.open_all()
        return self.read_so_far(files)

    def read_so_far(self, files: list[Page]) -> Entries:
        ids = {page.id for page in files}
        by_path = {paths.respell(page.path): page.id for page in files}
        found: Entries = {}
        for entry in self.entries:
            page_id = entry.page_id or by_path.get(paths.respell(entry.row.path))
            found.setdefault(page_id if page_id in ids else None, []).append(entry)
        return found

    def drop(self, block_ids: set[str]) -> None:
        """Note that these rows were removed."""

        def rest(page: IndexPage) -> list[Block]:
            return [block for block in page.blocks if block["id"] not in block_ids]

        self.top = IndexPage(rest(self.top))
        self.opened = {page: IndexPage(rest(one), page) for page, one in self.opened.items()}
