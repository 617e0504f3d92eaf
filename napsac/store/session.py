"""The session that writes go through: it keeps what goes, and tells the index what changed.

`writing` takes the lock, surveys the tree, says what a failure left, and mends `_index` at the
end. In a dry run `save`, `keep` and `edit` write nothing. `placing` moves whole pages.
"""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import datetime
from functools import cached_property

from napsac.errors import InvalidInput, NapsacError, Remedy
from napsac.format import paths
from napsac.markdown.blocks import PAGE_SIZE, walk
from napsac.markdown.document import Document, join
from napsac.markdown.runs import Block
from napsac.notion.failures import AllowanceSpent
from napsac.notion.pages import END, edited_at
from napsac.results import joined_warnings
from napsac.rewrite.batches import requests_to_add
from napsac.rewrite.steps import Steps
from napsac.store.archiving import Archive
from napsac.store.change import Change
from napsac.store.conventions import Conventions, read_conventions
from napsac.store.failure import REPEAT, reporting_change, reporting_failure
from napsac.store.index.survey import Survey
from napsac.store.privacy import as_private, private_with
from napsac.store.readings import read_pages
from napsac.store.sparing import remove_unless_edited
from napsac.store.texts import Texts
from napsac.store.tree import Page, Tree
from napsac.store.workspace import Workspace
from napsac.text.secrets import redacted, secrets_in

_BEHIND = "Saved, but _index is behind; the next write mends it."
_WITHOUT_KEEPING = Remedy("To go ahead with no copy kept, use `napsac update --no-keep`.")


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
    with ExitStack() as turns:
        with reporting_failure(workspace, subject, content, remedy=remedy):
            given_root = workspace.root_id
            if not dry_run:
                turns.enter_context(workspace.turn())
            survey = Survey.take(workspace, initialised=initialised)
            if not dry_run and workspace.root_id != given_root:
                # The link was to `_index`, and other writers lock the root itself.
                turns.enter_context(workspace.turn())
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
        self._is_passing_on = False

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
        """List the tree and `_index` again, after writes that they may not reflect."""
        fresh = Survey.take(self.workspace, initialised=False)
        self.survey = replace(fresh, rows=self.survey.rows)
        self.archive = Archive(self.workspace, self.tree)

    def save(
        self,
        change: Change,
        *,
        keep: bool = True,
        renews: bool = True,
        remedy: str | Remedy = REPEAT,
    ) -> Page:
        """Write a file, first keeping whatever goes. A page that a dry run would make has no id.

        Unless the write `renews` the file, its `ttl` runs on from its old date. `remedy` says
        what finishes the write if it stops halfway.
        """
        self._require_allowed(change)
        if not renews:
            change = change.holding_date(self.workspace.today())
        if keep and change.loss.lines:
            self.keep(change)
        if self.dry_run:
            return change.page or Page("", change.path, self.workspace.now(), "", path=change.path)
        requests = change.plan.steps.requests if change.plan else requests_to_add(change.new.blocks)
        self.workspace.say_if_slow(f"Writing {change.name}", requests)
        self._pass_on_privacy(change)
        if change.page is None:
            with reporting_failure(self.workspace, change.name, change.text, changes_file=False):
                self.workspace.directory(self.tree, paths.directory_of(change.path))
        with reporting_change(self.workspace, change, remedy):
            page = self._send(change)
        self.note_change(page, change.new)
        self._written = page if change.writes else None
        return page

    def keep(self, change: Change) -> None:
        """Put what a change removes under `_archive`, or refuse the change."""
        assert change.old is not None
        self._require_allowed(change)
        if set(secrets_in(change.old.text)) - set(secrets_in(change.new.text)):
            raise InvalidInput(
                f"This would remove a key or password from {change.name}, and NAPSAC keeps no "
                "copy of those. Nothing was changed. Remove that line in Notion first.",
                _WITHOUT_KEEPING,
            )
        if self.dry_run:
            return
        with reporting_failure(self.workspace, change.name, change.text, changes_file=False):
            try:
                self.archive.add_version(change)
            except AllowanceSpent as spent:
                cause = f"The lines that would go cannot be kept. {spent.cause}"
                raise AllowanceSpent(
                    cause, spent.status, *spent.remedies, _WITHOUT_KEEPING
                ) from None

    def add_at_end(self, page: Page, opening: Document, blocks: list[Block]) -> list[str]:
        """Add to a page of which only the `opening` was read. Returns the new blocks' ids."""
        known = {block["id"] for block in opening.blocks}
        is_whole = len(opening.blocks) != PAGE_SIZE
        minute = self.workspace.now().replace(second=0, microsecond=0)

        def is_new(block: Block) -> bool:
            # Past the opening, only its time tells a new block from an old one.
            is_recent = datetime.fromisoformat(block["created_time"]) >= minute
            return block["id"] not in known and (is_whole or is_recent)

        with self.changing(page.id):
            created = self.workspace.notion.insert(
                page.id, blocks, END, lambda found: list(filter(is_new, found))
            )
        self.note_change(replace(page, edited=edited_at(created[-1])), opening)
        return [block["id"] for block in created]

    def edit(self, page: Page, steps: Steps, as_read: Sequence[Block] = ()) -> datetime | None:
        """Apply steps to any page, keeping nothing. Returns the time of the last edit.

        A block that is no longer `as_read` is not removed.
        """
        if self.dry_run:
            return None
        notion = self.workspace.notion
        watched = {one["id"]: one for one in walk(as_read) if one["id"] not in steps.updates}

        def remove(block_id: str) -> Block | None:
            if block_id not in watched:
                return notion.delete(block_id)
            gone = remove_unless_edited(notion, watched[block_id])
            if gone is None:
                self.warn(f"A line of {redacted(page.name)} stays, as someone edited it meanwhile.")
            return gone

        with self.changing(page.id):
            return notion.apply(steps, remove)

    def _require_allowed(self, change: Change) -> None:
        self.tree.require_in_reach(change.path)
        if change.reaches_other_pages:
            raise InvalidInput(
                f"This would change a synced block on {change.name}, and so the page that it is "
                "synced from. Change those lines in Notion."
            )
        if change.page is None:
            self.warn_of_refused_directory(change.path)

    def _send(self, change: Change) -> Page:
        page = change.page
        if page is None or change.old is None or change.plan is None:
            return self.workspace.create(self.tree, change.path, change.new.blocks)
        edited = self.edit(page, change.plan.steps, change.old.blocks)
        return replace(page, edited=max(edited, page.edited)) if edited else page

    def _pass_on_privacy(self, change: Change) -> None:
        """Assistants go by each page's own header, so a journal's parts and digest get theirs."""
        was_private = bool(change.old and change.old.private)
        if self._is_passing_on or not (was_private or change.new.private):
            return
        others = private_with(self.tree, change.path)
        parts = [page for page in others if paths.is_under(page.path, paths.JOURNAL)]
        digests = [page for page in others if page not in parts]
        self._is_passing_on = True
        try:
            if change.new.private:
                self.make_private(digests if was_private else others)
            else:
                # The digest may have been made private for a reason of its own.
                self.warn(
                    *(f"{page.path} stays private until it is told so too." for page in digests)
                )
                for page, old in self._documents(parts):
                    text = join(old.header.setting("sync", "true"), old.body)
                    if old.private:
                        self.save(Change.rewriting(page, old, text, may_publish=True), renews=False)
        finally:
            self._is_passing_on = False

    def make_private(self, pages: list[Page]) -> None:
        public = [page for page in pages if not self.read_opening(page).private]
        for page, old in self._documents(public):
            if not old.private:
                self.save(Change.rewriting(page, old, as_private(old)), renews=False)

    def _documents(self, pages: list[Page]) -> Iterator[tuple[Page, Document]]:
        return ((page, self.read(page)) for page in pages)

    def makes_refused_directory(self, path: str) -> bool:
        """Only a write that makes a directory pays for reading `_conventions`."""
        name = paths.valid_directory(path)
        return not self.tree.directory(name) and not self.conventions.allows(name)

    def warn_of_refused_directory(self, path: str) -> None:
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

    @contextmanager
    def changing(self, *page_ids: str) -> Iterator[None]:
        """The cache drops these pages even after a failure, since the write may have landed."""
        try:
            yield
        finally:
            if self.workspace.cache:
                self.workspace.cache.drop(page_ids, self.workspace.now())

    def note_change(self, page: Page, opening: Document) -> None:
        """Tell the tree and the index what a file now opens with."""
        self.tree.put(page)
        self.survey.saw(page, opening)

    def mend_index(self, *, thorough: bool = False) -> None:
        """The files are saved by now, so a failure here is only a warning."""
        if self.dry_run or self.index_updated:
            return
        try:
            self.survey.mend_index(self._written, thorough=thorough)
            self.index_updated = True
        except NapsacError as error:
            self.warn(f"{_BEHIND} {error.cause}")
        except KeyboardInterrupt as interrupt:
            interrupt.add_note(_BEHIND)
            raise
