"""Keeping `_index` true."""

from dataclasses import dataclass, field

from napsac.errors import NapsacError
from napsac.format import paths
from napsac.format.rows import Row, describe
from napsac.markdown.document import Document
from napsac.memory.index_page import Entry, IndexPage, new_index, row_text
from napsac.memory.tree import Page, Tree
from napsac.memory.workspace import Workspace
from napsac.notion.steps import Steps


def row_for(page: Page, document: Document) -> Row:
    return describe(page.path, document.header, document.opening_lines(), page.edited.date())


@dataclass
class Survey:
    """The whole tree and the index, as every write needs them."""

    workspace: Workspace
    tree: Tree
    index: IndexPage
    # Rows of pages whose present content is known, by page id.
    rows: dict[str, Row] = field(default_factory=dict)

    @classmethod
    def take(cls, workspace: Workspace, *, initialised: bool = True) -> "Survey":
        tree = workspace.top(initialised=initialised)
        also = tree.system_pages(paths.INDEX)[:1]
        listed = workspace.open(tree, list(tree.directories), *also)
        return cls(workspace, tree, IndexPage(listed[0] if listed else []))

    def saw(self, page: Page, document: Document) -> None:
        self.rows[page.id] = row_for(page, document)

    def mend_index(self, written: Page | None = None) -> None:
        """Reconcile every row with the tree, reading only the pages that may have changed."""
        page = self.tree.system_page(paths.INDEX)
        entries = self.index.by_page(self.tree.files)
        doubtful = [
            file
            for file in self.tree.files
            if file.id not in self.rows and not _is_current(file, entries.get(file.id), page)
        ]
        openings = self.workspace.read_each(self.workspace.read_opening, doubtful)
        for file, opening in zip(doubtful, openings, strict=True):
            self.saw(file, opening)
        details = {
            file.id: self.rows[file.id].details
            if file.id in self.rows
            else entries[file.id][0].details
            for file in self.tree.files
        }
        if page is None:
            self.workspace.create(self.tree, paths.INDEX, new_index(self.tree.files, details))
            return
        steps = self.plan(page, details)
        if written and not steps and sum(file.edited < written.edited for file in doubtful) > 1:
            # Moving the index's time past those pages spares every later write from reading them.
            text = row_text(written.id, details[written.id])
            steps.update(entries[written.id][0].block["id"], "bulleted_list_item", rich_text=text)
        steps.apply(self.workspace.notion)

    def plan(self, page: Page, details: dict[str, str]) -> Steps:
        directories = {directory.top_directory for directory in self.tree.directories}
        return self.index.plan(page.id, self.tree.files, details, directories)

    def try_to_mend_index(self, written: Page | None = None) -> str | None:
        """After a saved change a failure here is only a warning, which this returns."""
        try:
            self.mend_index(written)
        except NapsacError as error:
            return f"Saved, but _index is behind; the next write mends it. {error}"
        return None


def _is_current(file: Page, entries: list[Entry] | None, index: Page | None) -> bool:
    # Times are cut to the minute, so an edit in the index's own minute may have come after it.
    return (
        index is not None
        and entries is not None
        and len(entries) == 1
        and entries[0].row.updated == file.edited.date()
        and file.edited < index.edited
    )


def read_rows(workspace: Workspace) -> list[Row]:
    """Every file's row: from `_index` alone, unless it is missing, empty or made of tables."""
    page = workspace.top(enough=paths.INDEX).system_page(paths.INDEX)
    index = IndexPage(workspace.notion.children(page.id) if page else [])
    if index.entries and not index.has_tables:
        rows = {entry.page_id or entry.row.path: entry.row for entry in reversed(index.entries)}
        listed = [row for row in rows.values() if not row.path.startswith(f"{paths.ARCHIVE}/")]
    else:
        files = workspace.tree().files
        listed = list(map(row_for, files, workspace.read_each(workspace.read_opening, files)))
    return sorted(listed, key=lambda row: row.path)
