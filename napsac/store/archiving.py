"""Putting forgotten files, and whatever a write removes or changes, under `_archive`."""

import time
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from napsac.format import paths
from napsac.format.housekeeping import LARGEST_PAGE_CHARACTERS
from napsac.markdown.blocks import PAGE_SIZE, as_request, kind_of, rich_texts
from napsac.markdown.runs import Block, plain_text
from napsac.notion.failures import AllowanceSpent
from napsac.notion.pages import edited_at
from napsac.store.archive import (
    archived_pages,
    archived_title,
    day_and_path,
    edit_log_title,
    is_edit_log,
    is_version,
    newest_first,
    title_under,
    version_title,
)
from napsac.store.change import Change
from napsac.store.history import History
from napsac.store.patches import patch_between
from napsac.store.tree import Page, Tree
from napsac.store.versions import Label, label_for, own_words, version_blocks, version_on
from napsac.store.workspace import Workspace
from napsac.text.secrets import redacted

_LONGEST_PATCH = LARGEST_PAGE_CHARACTERS // 3
# Room for the last patch, and for the fences and links that a host shows beside the text.
_FULL_LOG_CHARACTERS = LARGEST_PAGE_CHARACTERS // 3


class Archive:
    def __init__(self, workspace: Workspace, tree: Tree) -> None:
        self._workspace, self._tree = workspace, tree

    @cached_property
    def _everything(self) -> list[Page]:
        return archived_pages(self._workspace, self._tree.unconfined())

    @property
    def pages(self) -> list[Page]:
        """Those within the tree's reach, as they were when first asked for."""
        return [page for page in self._everything if paths.is_under(page.path, self._tree.under)]

    @property
    def history(self) -> History:
        return History(self._workspace, self._tree, self._everything)

    def add_file(self, page: Page) -> None:
        """The title changes before the move: from then on every reader knows to ignore the page."""
        home, title = self._home(), archived_title(page, self._workspace.today())
        if page.title != title:
            self._workspace.notion.retitle(page.id, title)
        if page.parent_id != home.id:
            self._workspace.notion.move(page.id, home.id)

    def add_version(self, change: Change) -> None:
        """A rewrite gets a page. Small edits share one, or the connector's search would fill up."""
        assert change.page is not None and change.old is not None
        old, new = own_words(change.old.text), own_words(change.new.text)
        label = label_for(change.page, old, new, self._workspace.now(), time.time_ns() // 1000)
        # A digest has several lines changed at every run.
        is_small = not change.loss.is_large or paths.is_under(change.path, paths.DIGESTS)
        patch = patch_between(redacted(old), redacted(new)) if is_small else ""
        if 0 < len(patch) <= _LONGEST_PATCH:
            self._add_small_edit(*version_blocks(patch, "diff", label))
        elif not self._is_kept_already(label):
            title = version_title(label.path, self._workspace.now())
            self._add_page(title, version_blocks(redacted(old), "markdown", label))

    def note_erasure(self, file: Page, text: str) -> None:
        """Log an empty edit if an erasure left the text just as the last kept write did.

        Otherwise an undo would take that older write for the last one.
        """
        newest = [version.label for version in self.history.versions(file, newest=1)][:1]
        label = label_for(file, "", own_words(text), self._workspace.now(), time.time_ns() // 1000)
        if any(one and one.after == label.after for one in newest):
            with suppress(AllowanceSpent):
                self._add_small_edit(*version_blocks("@@ line 1", "diff", label))

    def retitle_versions(self, file: Page, path: str) -> None:
        """People and assistants look for a file's versions by its path."""
        if any(is_version(page) and page.path == file.path for page in self._everything):
            for version in self.history.rewrites(file):
                assert version.page is not None
                self._workspace.notion.retitle(version.page.id, title_under(version.page, path))

    def _home(self) -> Page:
        """The page `_archive`, made when it is first needed."""
        found = self._tree.system_page(paths.ARCHIVE)
        return found or self._workspace.create(self._tree, paths.ARCHIVE, [])

    def _is_kept_already(self, label: Label) -> bool:
        """Whether a write that then failed has kept this very text, for this very change."""
        for page in newest_first(label.path, list(filter(is_version, self._everything)))[:1]:
            kept = version_on(page, self._workspace.notion.children(page.id)).label
            return kept is not None and kept._replace(time=label.time, tick=label.tick) == label
        return False

    def _add_page(self, title: str, blocks: list[Block]) -> None:
        siblings, home = {page.id for page in self._everything}, self._home()
        reply = self._workspace.notion.create_page(home.id, title, blocks, siblings=siblings)
        page = Page(reply["id"], title, edited_at(reply), home.id)
        self._everything.append(replace(page, path=day_and_path(title)[1]))

    def _add_small_edit(self, block: Block) -> None:
        """Logs and their entries stand newest first, so that one short read finds the latest."""
        logs = self._logs
        this_month = f"{paths.ARCHIVE}/{self._workspace.today():%Y-%m}"
        if not logs or not logs[0].title.startswith(this_month):
            self._start_log([block])
            return
        # The reply is reported to list the older entries too, which tells when the log is full.
        # If it does not, a new log starts only next month.
        entries = self._workspace.notion.put_on_top(logs[0].id, as_request(block))
        size = sum(len(plain_text(text)) for entry in entries for text in rich_texts(entry))
        if len(entries) >= PAGE_SIZE or size >= _FULL_LOG_CHARACTERS:
            self._start_log([])

    @cached_property
    def _logs(self) -> list[Page]:
        home = self._tree.system_page(paths.ARCHIVE)
        if home is None:
            return []
        blocks = self._workspace.notion.children(home.id, first_batch=True)
        pages = (Page.from_block(one, home.id) for one in blocks if kind_of(one) == "child_page")
        return list(filter(is_edit_log, pages))

    def _start_log(self, blocks: list[Block]) -> None:
        home, title = self._home(), edit_log_title(self._workspace.today())
        reply = self._workspace.notion.create_page(
            home.id, title, blocks, siblings={log.id for log in self._logs}, first=True
        )
        self._logs.insert(0, Page(reply["id"], title, edited_at(reply), home.id))
