"""One memory in Notion: walking its tree, and reading and creating its pages."""

import logging
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from datetime import date, datetime
from itertools import count

from napsac.errors import InvalidInput, NotionError, Remedy, SetupError
from napsac.format import dates, paths
from napsac.format.addresses import page_url
from napsac.format.rules import DIRECTORY_ICON, ICONS
from napsac.markdown.blocks import SUBPAGES, kind_of, walk
from napsac.markdown.document import Document
from napsac.markdown.runs import Block
from napsac.notion.connection import Json
from napsac.notion.pages import Notion, edited_at, title_of
from napsac.store.cache import Cache
from napsac.store.merging import as_one
from napsac.store.readings import Content, Readings, read_pages, require_all
from napsac.store.tree import Page, Tree, is_titled
from napsac.store.turns import turn_at

Progress = Callable[[str, int, int], None]

_REQUESTS_PER_MINUTE = 180
log = logging.getLogger("napsac")


class Workspace:
    def __init__(
        self,
        notion: Notion,
        root_id: str | None,
        progress: Progress | None,
        cache: Cache | None,
        sandbox_file: str = "",
    ) -> None:
        self.cache = cache
        self._sandbox_file = sandbox_file
        self.notion = notion
        self.root_id = root_id
        # The one directory whose files this workspace can find and change. Empty for all.
        self.under = ""
        self.progress: Progress = progress or (lambda label, done, total: None)

    def turn(self) -> AbstractContextManager[None]:
        """The lock on writing to this root. Every sandbox's root has the same id."""
        return turn_at(f"{self._sandbox_file} {self.root_id}")

    def say_if_slow(self, work: str, requests: int) -> None:
        minutes = round(requests / _REQUESTS_PER_MINUTE)
        if minutes > 1:
            notice = "%s takes about %s requests, or %d minutes at Notion's usual rate limit."
            log.warning(notice, work, f"{requests:,}", minutes)

    def now(self) -> datetime:
        return self.notion.connection.now()

    def today(self) -> date:
        return self.now().date()

    def local_day(self, given: date | str | None = None) -> date:
        """By default today where the user is. Ask after a request, which tells Notion's time."""
        today = self.now().astimezone().date()
        return dates.first_day(str(given), today) if given else today

    def top(self, *, enough: str | None = None, initialised: bool = True) -> Tree:
        """The root's own pages. Its toggles are left shut if the page `enough` is in sight."""
        if self.root_id is None:
            raise SetupError(
                "No root page.",
                Remedy("Set NAPSAC_ROOT or pass --root."),
                Remedy("makes one", "init"),
            )
        blocks = self._root_blocks(self.root_id)
        tree = Tree(self.root_id, pages_among(blocks, self.root_id), under=self.under)
        if not (enough and tree.system_page(enough)):
            self.notion.read_below(_own_layout(blocks))
            tree = Tree(self.root_id, pages_among(blocks, self.root_id), under=self.under)
        if not tree.is_memory:
            page = self._require_live_page(self.root_id)
            if is_titled(title_of(page), paths.INDEX) and (parent := self.parent_of(page)):
                self.root_id = parent
                return self.top(enough=enough, initialised=initialised)
            if initialised:
                raise SetupError(
                    f"The root page {page_url(self.root_id)} is not initialised.",
                    Remedy("sets it up", "init"),
                )
            # The command is one that may make a memory here.
            self.refuse_inside_a_memory(page)
        return tree

    def _root_blocks(self, root_id: str) -> list[Block]:
        try:
            return self.notion.children(root_id)
        except NotionError as error:
            if error.status not in (400, 404):
                raise
        self._require_live_page(root_id)
        raise self._unshared(root_id)

    def _require_live_page(self, root_id: str) -> Json:
        url = page_url(root_id)
        try:
            page = self.notion.page(root_id)
        except NotionError as error:
            if error.status == 400:
                message = f"{url} is not a page. Copy the root page's link again."
                raise SetupError(message, *self.notion.connection.route.detours) from None
            if error.status == 404:
                raise self._unshared(root_id) from None
            raise
        if page.get("in_trash"):
            raise SetupError(f"The root page {url} is in the trash. Restore it in Notion.")
        return page

    def _unshared(self, root_id: str) -> SetupError:
        if self.notion.connection.description == "Sandbox":
            return SetupError(
                f"This sandbox has no page {page_url(root_id)}. Leave the root out to use its own."
            )
        message = (
            f"The root page {page_url(root_id)} does not exist or is not shared with your "
            "integration. Open it in Notion and add the integration under ••• > Connections."
        )
        return SetupError(message, *self.notion.connection.route.detours)

    def parent_of(self, page: Json) -> str | None:
        """The page that a page is on, whatever toggles or columns lie between."""
        parent = page["parent"]
        while "block_id" in parent:
            parent = self.notion.block(parent["block_id"])["parent"]
        return str(parent["page_id"]) if "page_id" in parent else None

    def refuse_inside_a_memory(self, page: Json) -> None:
        """A person's own page on a root is no part of that memory, so it may hold another."""
        try:
            while parent_id := self.parent_of(page):
                if _may_belong_to_a_memory(title_of(page)):
                    above = self._glance_at(parent_id)
                    if above.is_memory and above.owns(page["id"]):
                        raise InvalidInput(
                            f"That page is inside the memory at {page_url(parent_id)}. Use that "
                            "as the root, or choose a page outside it."
                        )
                page = self.notion.page(parent_id)
        except NotionError as error:
            # The pages above a shared one are often out of the token's reach.
            if not error.is_refusal:
                raise

    def _glance_at(self, page_id: str) -> Tree:
        """The pages on any page, as if it were a root."""
        blocks = self.notion.children(page_id)
        self.notion.read_below(_own_layout(blocks))
        return Tree(page_id, pages_among(blocks, page_id))

    def open(
        self, tree: Tree, directories: Sequence[Page], *also: Page, patience: int = 0
    ) -> list[list[Block]]:
        """Add what these directories hold to the tree, and list the `also` pages meanwhile."""
        extra: list[list[Block]] = []

        def read(page: Page) -> list[Block]:
            blocks = self.notion.children(page.id)
            if page.is_directory:
                self.notion.read_below(_own_layout(blocks))
            return blocks

        pending = [*also, *directories]
        while pending:
            listed = read_pages(pending, read, patience)
            for page, error in listed.unread.items():
                tree.note_unlisted(page, error)
            pending = []
            for parent, blocks in listed.contents.items():
                if not parent.is_directory:
                    extra.append(blocks)
                    continue
                for page in pages_among(blocks, parent.id, parent.top_directory):
                    if page.id not in tree.page_ids:
                        tree.add(page)
                        if page.is_directory:
                            pending.append(page)
        return extra

    def tree(self) -> Tree:
        """The whole tree, but for what is in `Tree.unlisted`."""
        tree = self.top()
        self.open(tree, list(tree.directories))
        return tree

    def find(self, path: str) -> list[Page]:
        """The pages a path means, latest first."""
        return self.tree_around(path).for_reading(path)

    def tree_around(self, path: str) -> Tree:
        """The tree with the path's own directory. The others are opened only on a miss."""
        tree = self.top()
        home = paths.valid_directory(path) if "/" in path else None
        others = [page for page in tree.directories if page.top_directory != home]
        self.open(tree, [page for page in tree.directories if page.top_directory == home])
        if home is None or not tree.matches(path):
            self.open(tree, others)
        if not tree.matches(path):
            require_all(tree.unlisted)
        return tree

    def subpages(self, page: Page) -> list[Page]:
        return pages_among(self.notion.tree(page.id), page.id, page.title)

    def read(self, page: Page) -> Document:
        return Document.from_blocks(self.notion.tree(page.id))

    def read_opening(self, page: Page) -> Document:
        """Enough for the page's row, in one request."""
        return Document.from_blocks(self.notion.children(page.id, first_batch=True))

    def read_all(
        self, pages: Sequence[Page], read: Callable[[Page], Content], patience: int = 0
    ) -> Readings[Content]:
        """`read_pages`, with its progress reported."""
        done = count(1)

        def counted(page: Page) -> Content:
            try:
                return read(page)
            finally:
                self.progress("Reading pages", next(done), len(pages))

        return read_pages(pages, counted, patience)

    def read_with_subpages(
        self, pages: Sequence[Page], read: Callable[[Page], Document], patience: int = 0
    ) -> Readings[Document]:
        """These pages and every page inside them, each after the one that it is on."""
        everything: Readings[Document] = Readings({}, {})
        seen = {page.id for page in pages}
        while pages:
            level = self.read_all(pages, read, patience)
            everything.contents.update(level.contents)
            everything.unread.update(level.unread)
            # A synced block can show one subpage in two places, even on that subpage itself.
            inside = {
                subpage.id: subpage
                for page, document in level.contents.items()
                for subpage in pages_among(document.blocks, page.id)
            }
            pages = [page for page in inside.values() if page.id not in seen]
            seen.update(inside)
        return everything

    def read_files(self, tree: Tree) -> Readings[Document]:
        """Every file, by path. A directory that could not be listed counts as unread."""

        def read(page: Page) -> Document:
            if not paths.is_under(page.path, paths.JOURNAL):
                return self.read(page)
            return as_one([self.read(twin) for twin in tree.files if twin.path == page.path])

        files = self.read_all(tree.distinct_files(), read)
        return Readings(files.contents, tree.unlisted | files.unread)

    def create(self, tree: Tree, title: str, blocks: list[Block], *, first: bool = True) -> Page:
        """Make a file, a directory or a system page in its place, and add it to the tree.

        `_index` goes to the top of the root, unless `first` is false.
        """
        is_file = "/" in title.rstrip("/")
        parent = self.directory(tree, paths.directory_of(title)) if is_file else None
        parent_id = parent.id if parent else tree.root_id
        reply = self.notion.create_page(
            parent_id,
            title,
            blocks,
            siblings=tree.page_ids,
            first=first and title == paths.INDEX,
            icon=icon_for(title),
        )
        directory = parent.top_directory if parent else ""
        path = title if is_file else ""
        page = Page(reply["id"], title, edited_at(reply), parent_id, directory, path)
        tree.add(page)
        return page

    def directory(self, tree: Tree, name: str) -> Page:
        return tree.directory(name) or self.create(tree, name, [])


def icon_for(title: str) -> str | None:
    return ICONS.get(title, DIRECTORY_ICON if title.endswith("/") else None)


def _own_layout(blocks: list[Block]) -> list[Block]:
    """Blocks that could have a page inside. A table cannot."""
    return [block for block in blocks if kind_of(block) not in ("table", *SUBPAGES)]


def pages_among(blocks: list[Block], parent_id: str, directory: str = "") -> list[Page]:
    found = {block["id"]: block for block in walk(blocks) if kind_of(block) == "child_page"}
    return [Page.from_block(block, parent_id, directory) for block in found.values()]


def _may_belong_to_a_memory(title: str) -> bool:
    """A directory, a file or a system page, whose underscore an assistant may have escaped."""
    return "/" in title or title.replace("\\", "").startswith("_")
