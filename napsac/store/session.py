"""The one session that every write goes through.

It holds the lock, surveys the tree, says what a failure left, and mends `_index` at the end.
In a dry run its methods write nothing.
"""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property

from napsac.errors import NapsacError, Remedy
from napsac.format import paths
from napsac.format.rules import DIRECTORIES
from napsac.markdown.blocks import is_blank
from napsac.markdown.document import Document, join
from napsac.notion.bulk import rewrite_quickly
from napsac.notion.failures import AllowanceSpent
from napsac.notion.pages import edited_at
from napsac.results import joined_warnings
from napsac.store.archiving import Archive
from napsac.store.change import Change
from napsac.store.conventions import Conventions, read_conventions
from napsac.store.failure import REPEAT, reporting_failure
from napsac.store.index.survey import Survey
from napsac.store.readings import read_pages
from napsac.store.texts import Texts
from napsac.store.tree import Page, Tree
from napsac.store.workspace import Workspace
from napsac.text.plain import plural
from napsac.text.secrets import redacted

_BEHIND = "Saved, but _index is behind; the next write mends it."


@contextmanager
def writing(
    workspace: Workspace,
    subject: str,
    *,
    dry_run: bool = False,
    content: str | None = None,
    remedy: str | Remedy = REPEAT,
    initialised: bool = True,
) -> Iterator["Session"]:
    """`subject` opens the message of a failure, which carries `content` for the caller to keep."""
    with workspace.writing:
        with reporting_failure(workspace, subject, content, remedy=remedy):
            survey = Survey.take(workspace, initialised=initialised)
            session = Session(survey, dry_run=dry_run)
            yield session
        session.mend_index()


class Session:
    def __init__(self, survey: Survey, *, dry_run: bool = False) -> None:
        self.survey, self.dry_run = survey, dry_run
        self.workspace, self.texts = survey.workspace, Texts(survey.workspace)
        self.archive = Archive(survey.workspace, survey.tree)
        self.index_updated = False
        self._warnings: list[str | None] = []
        self._written: Page | None = None

    @property
    def tree(self) -> Tree:
        return self.survey.tree

    def warn(self, *warnings: str | None) -> None:
        self._warnings += warnings

    @property
    def warning(self) -> str | None:
        """Complete only once the session has ended, as the index is mended last."""
        return joined_warnings(*dict.fromkeys(self._warnings))

    def read(self, page: Page) -> Document:
        """Read a file, which spares the index from reading it again."""
        document = self.workspace.read(page)
        self.survey.saw(page, document)
        return document

    def read_opening(self, page: Page) -> Document:
        document = self.workspace.read_opening(page)
        self.survey.saw(page, document)
        return document

    def look_again(self) -> None:
        """After a failed write, which may have left a page that the tree lacks."""
        fresh = Survey.take(self.workspace, initialised=False)
        self.survey = replace(fresh, rows=self.survey.rows)
        self.archive = Archive(self.workspace, self.tree)

    def save(
        self,
        change: Change,
        *,
        keep: bool = True,
        whole_file: bool = True,
        remedy: str | Remedy = REPEAT,
    ) -> Page:
        """`write` a file, first keeping its old text if much of that goes."""
        is_kept = False
        if change.loss.is_large(whole_file=whole_file):
            is_kept = keep and self.keep_version(change)
            self.report_loss(change, is_kept=is_kept)
        return self.write(change, remedy=remedy, is_kept=is_kept)

    def write(
        self, change: Change, *, remedy: str | Remedy = REPEAT, is_kept: bool = False
    ) -> Page:
        """`remedy` says what finishes the write if it stops halfway.

        Only once the old text `is_kept` may Notion's Markdown endpoint be trusted with the page.
        A page that a dry run would create has an empty id.
        """
        self.tree.require_in_reach(change.path)
        if change.page is None:
            self._warn_of_refused_directory(change.path)
        if self.dry_run:
            return change.page or Page("", change.path, self.workspace.now(), "", path=change.path)
        if change.new.private:
            self._make_digest_private(change.path)
        if change.page is None:
            with reporting_failure(self.workspace, change.path, change.text, changes_file=False):
                self.workspace.directory(self.tree, paths.directory_of(change.path))
        with reporting_failure(self.workspace, change.path, change.text, remedy=remedy):
            page = self._send(change, is_kept=is_kept)
        self.note_change(page, change.new)
        self._written = page if change.writes else None
        return page

    def _send(self, change: Change, *, is_kept: bool) -> Page:
        notion, page = self.workspace.notion, change.page
        if page is None or change.old is None or change.plan is None:
            return self.workspace.create(self.tree, change.path, change.new.blocks)
        with self.changing(page):
            if is_kept:
                edited = rewrite_quickly(notion, page.id, change.old, change.plan)
            else:
                edited = notion.apply(change.plan.steps)
        return replace(page, edited=max(edited, page.edited)) if edited else page

    def makes_refused_directory(self, path: str) -> bool:
        """Only a write that makes a directory pays for reading `_conventions`."""
        name = paths.valid_directory(path)
        return not self.tree.directory(name) and not self.conventions.allows(name)

    def _warn_of_refused_directory(self, path: str) -> None:
        if self.makes_refused_directory(path):
            name = paths.valid_directory(path)
            # The advice names the other directories, which a confined memory must not show.
            advice = "Tell the user." if self.tree.under else self.conventions.advice_on(name)
            self.warn(f"{name} is a new directory, which this memory's settings refuse. {advice}")

    @cached_property
    def conventions(self) -> Conventions:
        """The defaults if the page is missing, or Notion refuses to show it."""
        found = read_pages(self.tree.system_pages(paths.CONVENTIONS)[:1], self.workspace.read)
        return read_conventions([block for one in found.contents.values() for block in one.blocks])

    def keep_version(self, change: Change) -> bool:
        """Put the file's old text under `_archive`. False if Notion has no room for it."""
        if self.dry_run or change.old is None:
            return True
        if redacted(change.old.text) != change.old.text:
            self.warn("A key in the earlier version is left out of its kept copy.")
        with reporting_failure(self.workspace, change.path, change.text, changes_file=False):
            try:
                self.archive.add_version(change, change.old.text)
            except AllowanceSpent:
                self.warn("The workspace's block allowance is spent.")
                return False
        return True

    def report_loss(self, change: Change, *, is_kept: bool) -> None:
        lines, path = plural(len(change.loss.lines), "line"), change.path
        if self.dry_run:
            self.warn(f"This would remove or change {lines} of {path}.")
        elif is_kept:
            undo = f"`napsac undo {shlex.quote(path)}`"
            self.warn(f"This removed or changed {lines}. {undo} brings back the earlier version.")
        else:
            self.warn(f"This removed or changed {lines} of {path}, and no version was kept.")

    def _make_digest_private(self, journal: str) -> None:
        """A digest repeats its journal, and other readers go by the digest's own header."""
        path = paths.digest_of(journal)
        for page in self.tree.matches(path) if path else ():
            digest = self.read(page)
            if not digest.private:
                text = join(digest.header.setting("sync", "false"), digest.body)
                self.save(Change.rewriting(page, digest, text))

    @contextmanager
    def changing(self, *pages: Page) -> Iterator[None]:
        """The cache drops these pages even after a failure, since the write may have landed."""
        try:
            yield
        finally:
            self.texts.drop(pages)

    def note_change(self, page: Page, opening: Document) -> None:
        """Tell the tree and the index what a file now opens with."""
        self.tree.put(page)
        self.survey.saw(page, opening)

    def move(self, page: Page, path: str) -> None:
        """The title changes last, so that a repeat still finds the page by the old one."""
        self.tree.require_in_reach(path)
        self._warn_of_refused_directory(path)
        if self.dry_run:
            return
        if page.directory and not page.title.endswith(page.path):
            # A title with no directory in it would read as another path after the move.
            self.workspace.notion.retitle(page.id, page.path)
        page = self.move_into_directory(page, path)
        edited = edited_at(self.workspace.notion.retitle(page.id, path))
        self.tree.put(replace(page, title=path, path=path, edited=edited))
        self.survey.rows.pop(page.id, None)

    def move_into_directory(self, page: Page, path: str) -> Page:
        home = self.workspace.directory(self.tree, paths.valid_directory(path))
        if page.parent_id != home.id:
            edited = edited_at(self.workspace.notion.move(page.id, home.id))
            page = replace(page, parent_id=home.id, directory=home.top_directory, edited=edited)
            self.tree.put(page)
        return page

    def put_away(self, pages: list[Page], *, trash: bool = False) -> None:
        """Rows go first, because a mention's text follows its page's title."""
        if self.dry_run:
            return
        self.survey.remove_rows(pages)
        with self.changing(*pages):
            for page in pages:
                if trash:
                    self.workspace.notion.trash(page.id)
                else:
                    self.archive.add_file(page)
                self.tree.remove(page)

    def drop_if_empty(self, name: str) -> None:
        """Trash a directory's page once nothing at all is on it. The standard ones stay."""
        notion, page = self.workspace.notion, self.tree.directory(f"{paths.respell(name)}/")
        if self.dry_run or page is None or page.title in DIRECTORIES:
            return
        if all(map(is_blank, notion.children(page.id))):
            notion.trash(page.id)
            self.tree.directories.remove(page)

    def mend_index(self) -> None:
        """The files are saved by now, so a failure here is only a warning."""
        if self.dry_run or self.index_updated:
            return
        try:
            self.survey.mend_index(self._written)
            self.index_updated = True
        except NapsacError as error:
            self.warn(f"{_BEHIND} {error.cause}")
        except KeyboardInterrupt as interrupt:
            interrupt.add_note(_BEHIND)
            raise
