"""Comparing a backup with the pages under a root. It writes nothing."""

from collections import defaultdict
from datetime import date
from functools import cache

from napsac.errors import Conflict, InvalidInput
from napsac.format import dates, rules
from napsac.format.rows import INTRO
from napsac.markdown.document import Document
from napsac.pack import provenance
from napsac.pack.backups.layout import Backup, SavedPage, undated_sha
from napsac.pack.backups.pages import ReadPage, read_every_page
from napsac.pack.plans import Action, Item
from napsac.store.index.survey import Survey
from napsac.store.starter import STARTER
from napsac.store.tree import Tree
from napsac.store.workspace import Workspace


class Comparison:
    """Which pages of a backup are there already, and what is to be done with each."""

    def __init__(self, workspace: Workspace, tree: Tree, backup: Backup) -> None:
        self.workspace, self.backup, self.root_id = workspace, backup, tree.root_id
        self.saved = backup.pages
        # A page of this title is on the root from the start of a restore until its end.
        self.mark_title = f"_restore under way ({backup.fingerprint})"
        self.marks = [page.id for page in tree.on_root if page.title == self.mark_title]
        existing = read_every_page(workspace, tree, "Nothing was restored, as")
        self.there = self._matched(existing)
        self.id_of = {file: one.page.id for file, one in self.there.items()}
        self.page_ids = {*tree.page_ids, *(one.page.id for one in existing)}
        self.items = {file: self._judge(saved) for file, saved in self.saved.items()}
        if not self.marks:
            self._require_empty(existing)

    def _matched(self, existing: list[ReadPage]) -> dict[str, ReadPage]:
        """By parent and title. Pages that share both are matched in their order."""
        by_place: defaultdict[tuple[str, str], list[ReadPage]] = defaultdict(list)
        for one in existing:
            by_place[one.page.parent_id, one.page.title].append(one)
        matched: dict[str, ReadPage] = {}
        for file, saved in self.saved.items():
            if saved.parent is None or saved.parent in matched:
                parent_id = matched[saved.parent].page.id if saved.parent else self.root_id
                if candidates := by_place[parent_id, saved.title]:
                    matched[file] = candidates.pop(0)
        return matched

    def _judge(self, saved: SavedPage) -> Item:
        try:
            wanted = self.wanted(saved)
        except InvalidInput as error:
            return item_for(saved, "fail", str(error))
        there = self.there.get(saved.file)
        if there is None:
            return item_for(saved, "create")
        is_same = undated_sha(there.document) == undated_sha(wanted)
        # Once a restore has ended, a later date is somebody's own edit.
        is_settled = not self.marks and not _is_untouched(there.document)
        if is_same and (has_date(saved, there) or is_settled):
            return item_for(saved, "unchanged")
        if not self.marks and _is_untouched(there.document):
            return item_for(saved, "create", "in place of what init wrote")
        on_the_way = [wanted, *_set_up_documents()]
        if self.marks and provenance.holds_only(there.document, on_the_way):
            return item_for(saved, "finish", "an earlier run stopped before its text was whole")
        return item_for(saved, "conflict", f"{there.page.url} has other content")

    def _require_empty(self, existing: list[ReadPage]) -> None:
        agreeing = {
            one.page.id for file, one in self.there.items() if self.items[file].action != "conflict"
        }
        for one in existing:
            if one.page.id not in agreeing and not _is_untouched(one.document):
                raise Conflict(
                    f"A backup is restored only into an empty root, and this one has "
                    f"{one.page.name} ({one.page.url}). Make a new page and pass it as --root, "
                    "or bring back one file with --only PATH."
                )

    def tell_index(self, survey: Survey) -> None:
        """Spare the index from reading these pages again."""
        documents = {one.page.id: one.document for one in self.there.values()}
        for page in survey.tree.files:
            if page.id in documents:
                survey.saw(page, documents[page.id])

    def wanted(self, saved: SavedPage, day: date | None = None) -> Document:
        return self.backup.document(saved, self.id_of, day or self.workspace.today())


def item_for(saved: SavedPage, action: Action, reason: str = "") -> Item:
    return Item(source=saved.file, path=saved.title, action=action, reason=reason)


def _is_untouched(document: Document) -> bool:
    return any(document.sha == one.sha for one in _set_up_documents())


@cache
def _set_up_documents() -> list[Document]:
    """What `init` writes or once wrote, which a restore may replace."""
    texts = ("", STARTER, INTRO, rules.CONVENTIONS_PAGE, *rules.earlier_conventions().values())
    return [Document.from_text(text) for text in texts]


def has_date(saved: SavedPage, there: ReadPage) -> bool:
    return saved.date in (None, dates.page_date(there.document.header, there.page.edited.date()))
