"""Carrying out an import's plan, so that it can be stopped anywhere and run again."""

from dataclasses import dataclass, replace
from datetime import date

from napsac.errors import InvalidInput, NotionError, NotSaved, WriteFailed
from napsac.markdown.document import Document
from napsac.memory.setup import create_missing, missing_pages
from napsac.pack.importing.earlier_runs import page_finder
from napsac.pack.importing.found import SourceFile
from napsac.pack.importing.judging import alteration, item_for, judge
from napsac.pack.plans import DIFFERS, WRITING, Item
from napsac.pack.provenance import UNFINISHED
from napsac.rewrite.batches import whole_prefix
from napsac.store.change import Change
from napsac.store.session import Session
from napsac.store.starter import is_starter
from napsac.store.tree import Page, Tree


def set_up_pages(tree: Tree, items: list[Item]) -> list[str]:
    """What init would make, less a starter page whose place a file is about to take."""
    coming = {item.path for item in items if item.action in WRITING}
    return [title for title in missing_pages(tree) if title not in coming]


def move_in(
    session: Session,
    items: list[Item],
    *,
    files: dict[Item, SourceFile],
    read: dict[Page, Document],
    overwrite: bool,
) -> dict[Item, Item]:
    """What became of each item that was to be written. `read` are the pages that the plan read."""
    for page in read.keys() & set(session.tree.files):
        session.survey.saw(page, read[page])
    create_missing(session, set_up_pages(session.tree, items))
    pending = {item: files[item] for item in items if item in files}
    mover, pages_at = _Mover(session, overwrite), page_finder(session.tree)
    outcomes = {}
    for done, (item, file) in enumerate(pending.items(), 1):
        outcomes[item] = mover.move_in(file, pages_at(file.path))
        session.workspace.progress("Migrating", done, len(pending))
    return outcomes


@dataclass
class _Mover:
    session: Session
    overwrite: bool
    # The latest day on which Notion dated one of our pages.
    notion_day: date = date.min

    def move_in(self, file: SourceFile, pages: list[Page]) -> Item:
        try:
            there = self.session.read(pages[0]) if pages else None
            item = judge(file, pages, there, self.overwrite)
            if item.action not in WRITING:
                return item
            file, page = file.meant_for(there), pages[0] if pages else None
            problem = self._write(file, page, there, overwrites=item.action == "overwrite")
        except (InvalidInput, NotionError, WriteFailed) as error:
            if not _left_no_trace(error):
                # The page may exist now. If Notion is down, looking fails too and ends the run.
                self.session.look_again()
            return item_for(file, "fail", str(error))
        return item_for(file, "fail", problem) if problem else item

    def _write(
        self, file: SourceFile, page: Page | None, there: Document | None, *, overwrites: bool
    ) -> str | None:
        """Returns what is wrong, unless the page reads back as the file."""
        if there is not None and is_starter(there):
            # Mark the page as ours first. Otherwise a stopped run would leave our text under the
            # starter's header, and the next run would take that for somebody's edit.
            page, there = self._save(file, page, there, replace(file, body="").text(UNFINISHED))
        blocks = file.document.blocks
        takes_one_request = there is None and len(whole_prefix(blocks)) == len(blocks)
        # An overwrite is one write, so that one undo takes it back.
        if not takes_one_request and not overwrites:
            page, there = self._save(file, page, there, file.text(UNFINISHED))
        day = max(self.session.workspace.today(), self.notion_day)
        page, there = self._save(file, page, there, file.text(day.isoformat()), keep=overwrites)
        if overwrites:
            self.session.warn("`napsac undo PATH` brings back a page that was overwritten.")
        elif page.edited.date() > day:
            # Midnight passed, or our clock is behind. An edit after `imported` would renew a ttl.
            day = self.notion_day = page.edited.date()
            page, there = self._save(file, page, there, file.text(day.isoformat()))
        if there.sha != Document.from_text(file.text(day.isoformat())).sha:
            return DIFFERS
        return alteration(file, there)

    def _save(
        self,
        file: SourceFile,
        page: Page | None,
        there: Document | None,
        text: str,
        *,
        keep: bool = False,
    ) -> tuple[Page, Document]:
        """Nothing needs keeping when an import replaces its own unfinished text."""
        if page and there:
            page = self.session.save(Change.rewriting(page, there, text), keep=keep)
        else:
            page = self.session.save(Change.creating(file.path, text))
        return page, self.session.read(page)


def _left_no_trace(error: Exception) -> bool:
    cause = error.__cause__
    refused = isinstance(error, NotSaved) and isinstance(cause, NotionError) and cause.is_refusal
    return refused or isinstance(error, InvalidInput)
