"""Restoring a backup into an empty root, so that it can be stopped anywhere and run again.

Pages come first, and then the text that needs other pages' ids. Until the end, a page on the
root marks the restore as under way: only then may a page that is partly written be finished.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from functools import partial

from napsac.errors import NotionError
from napsac.links import portable
from napsac.pack.backups.comparison import Comparison, has_date, item_for
from napsac.pack.backups.layout import NAME, Backup, SavedPage
from napsac.pack.backups.pages import ReadPage, own_text
from napsac.pack.backups.saving import not_held_warning
from napsac.pack.plans import DIFFERS, WRITING, Item, Job, MigrationPlan, count_blocks
from napsac.results import joined_warnings
from napsac.rewrite.diff import plan_rewrite
from napsac.store import placing
from napsac.store.index.survey import Survey
from napsac.store.session import Session
from napsac.store.workspace import Workspace
from napsac.text.plain import listing
from napsac.text.secrets import find_secrets


def plan_restore(workspace: Workspace, backup: Backup) -> MigrationPlan:
    survey = Survey.take(workspace, initialised=False)
    comparison = Comparison(workspace, survey.tree, backup)
    comparison.tell_index(survey)
    items = list(comparison.items.values())
    pending = {item.source: backup.texts[item.source] for item in items if item.action in WRITING}
    plan = MigrationPlan(
        items=items,
        creates=[],
        writes=bool(pending or comparison.marks) or survey.index_is_behind(),
        blocks=count_blocks(comparison.wanted(backup.pages[file]) for file in pending),
        source_format=NAME,
        warning=joined_warnings(
            not_held_warning(backup.manifest.left_out),
            _unlisted_warning(backup.unlisted),
            _key_warning(pending),
        ),
    )
    return plan.done_by(Job(partial(_restore, backup), is_divisible=False))


def _unlisted_warning(names: tuple[str, ...]) -> str | None:
    if not names:
        return None
    return f"No part of the backup, and so not restored: {listing(names)}. Migrate that afterwards."


def _key_warning(texts: dict[str, str]) -> str | None:
    """They were in the memory already, and a backup is restored whole."""
    holders = listing(file for file, text in texts.items() if any(find_secrets(text)))
    return f"A secret key comes back with {holders}." if holders else None


def _restore(backup: Backup, session: Session, items: list[Item]) -> dict[Item, Item]:
    """What became of each item. A page that Notion refuses does not stop the rest."""
    state = Comparison(session.workspace, session.tree, backup)
    pending = [state.saved[file] for file, item in state.items.items() if item.action in WRITING]
    if pending and not state.marks:
        mark = placing.create_page(
            session, state.root_id, state.mark_title, [], siblings=state.page_ids
        )
        state.marks.append(mark.id)
    writer = _Writer(session, state)
    writer.each("Creating pages", writer.create, [p for p in pending if p.file not in state.there])
    writer.title_of = {page_id: state.saved[file].title for file, page_id in state.id_of.items()}
    writer.each("Verifying", writer.complete, pending)
    if all(item.action != "fail" for item in state.items.values()):
        for mark_id in state.marks:
            placing.trash_marker(session, mark_id)
    session.look_again()
    state.tell_index(session.survey)
    # A row that init wrote has today's date, which would otherwise pass for true.
    session.mend_index(thorough=True)
    return {item: state.items[item.source] for item in items}


class _Writer:
    def __init__(self, session: Session, state: Comparison) -> None:
        self.session, self.state = session, state
        self.title_of: dict[str, str] = {}
        self._parents = {page.parent for page in state.saved.values()}
        self._namesakes = Counter((page.parent, page.title) for page in state.saved.values())

    def each(self, label: str, step: Callable[[SavedPage], None], pages: list[SavedPage]) -> None:
        items = self.state.items
        for done, saved in enumerate(pages, 1):
            try:
                if items[saved.file].action != "fail":
                    step(saved)
            except NotionError as error:
                if not error.is_refusal:
                    raise
                items[saved.file] = item_for(saved, "fail", str(error))
            self.state.workspace.progress(label, done, len(pages))

    def _must_wait(self, saved: SavedPage) -> bool:
        """Whether a page's text can be written only once the other pages exist."""
        text = self.state.backup.texts[saved.file]
        has_links = bool(saved.header_mentions) or portable.has_file_links(text, self.state.saved)
        lists_subpages = saved.file in self._parents and not saved.role
        # Twins are all written in one pass, so that the newest is again the one edited last.
        is_twin = self._namesakes[saved.parent, saved.title] > 1
        return has_links or lists_subpages or is_twin

    def create(self, saved: SavedPage) -> None:
        state = self.state
        parent_id = state.id_of.get(saved.parent) if saved.parent else state.root_id
        if parent_id is None:
            state.items[saved.file] = item_for(saved, "fail", f"{saved.parent} was not restored")
            return
        is_whole = not self._must_wait(saved)
        blocks = state.wanted(saved).blocks if is_whole else []
        page = placing.create_page(
            self.session, parent_id, saved.title, blocks, siblings=state.page_ids
        )
        state.id_of[saved.file] = page.id
        state.page_ids.add(page.id)
        state.there[saved.file] = ReadPage(page, saved.role, own_text([], saved.role))

    def complete(self, saved: SavedPage) -> None:
        state = self.state
        there = self._read(saved, state.there[saved.file].page.edited)
        day = state.workspace.today()
        # A second try is for a page written as midnight passed, whose date would be off by a day.
        for _ in range(2):
            wanted = state.wanted(saved, day)
            steps = plan_rewrite(there.page.id, there.document, wanted).steps
            if there.document.sha != wanted.sha and steps:
                inserts = portable.with_mentions(steps.inserts, self.title_of)
                updates = portable.with_mentions(steps.updates, self.title_of)
                edited = self.session.edit(
                    there.page, replace(steps, inserts=inserts, updates=updates)
                )
                there = self._read(saved, edited or there.page.edited)
            if has_date(saved, there):
                break
            day = there.page.edited.date()
        if there.document.sha != wanted.sha:
            state.items[saved.file] = item_for(saved, "fail", DIFFERS)

    def _read(self, saved: SavedPage, edited: datetime) -> ReadPage:
        page = replace(self.state.there[saved.file].page, edited=edited)
        there = ReadPage(
            page, saved.role, own_text(self.state.workspace.read(page).blocks, saved.role)
        )
        self.state.there[saved.file] = there
        return there
