"""Putting files and versions under `_archive`."""

from functools import cached_property

from napsac.format import paths
from napsac.notion.failures import unless_refused
from napsac.notion.pages import edited_at
from napsac.store.archive import archived_pages, archived_title, version_title, versions_of
from napsac.store.change import Change
from napsac.store.tree import Page, Tree
from napsac.store.versions import version_blocks, was_kept_for
from napsac.store.workspace import Workspace


class Archive:
    def __init__(self, workspace: Workspace, tree: Tree) -> None:
        self._workspace, self._tree = workspace, tree

    @cached_property
    def pages(self) -> list[Page]:
        return archived_pages(self._workspace, self._tree)

    def home(self) -> Page:
        """The page `_archive`, made when it is first needed."""
        found = self._tree.system_page(paths.ARCHIVE)
        return found or self._workspace.create(self._tree, paths.ARCHIVE, [])

    def add_file(self, page: Page) -> None:
        """The title changes before the move: from then on every reader knows to ignore the page."""
        home, title = self.home(), archived_title(page, self._workspace.today())
        if page.title != title:
            self._workspace.notion.retitle(page.id, title)
        if page.parent_id != home.id:
            self._workspace.notion.move(page.id, home.id)

    def add_version(self, change: Change, old_text: str) -> None:
        """Unless an earlier try at this very write has kept one already."""
        notion = self._workspace.notion
        for newest in versions_of(change.path, self.pages)[:1]:
            blocks = unless_refused(notion.children, newest.id) or []
            if was_kept_for(blocks, change.text, change.loss):
                return
        home, title = self.home(), version_title(change.path, self._workspace.now())
        blocks = version_blocks(old_text, change.text)
        reply = notion.create_page(home.id, title, blocks, siblings={one.id for one in self.pages})
        self.pages.append(Page(reply["id"], title, edited_at(reply), home.id, path=change.path))
