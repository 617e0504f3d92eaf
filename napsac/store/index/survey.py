"""Keeping `_index` true."""

from dataclasses import dataclass, field, replace

from napsac.format import paths
from napsac.format.rows import Row, describe, read_row
from napsac.markdown.blocks import kind_of, make_block
from napsac.markdown.document import Document
from napsac.markdown.runs import Block
from napsac.notion.pages import END
from napsac.rewrite.steps import Steps
from napsac.store.index.page import Entry, IndexPage, new_index, remove, row_text
from napsac.store.readings import require_all
from napsac.store.tree import Page, Tree
from napsac.store.workspace import Workspace

Entries = dict[str | None, list[Entry]]


def row_for(page: Page, document: Document) -> Row:
    lines = () if document.private else document.opening_lines()
    return describe(page.path, document.labels, lines, page.edited.date())


def index_from(workspace: Workspace, blocks: list[Block]) -> IndexPage:
    workspace.notion.read_below([block for block in blocks if kind_of(block) == "table"])
    return IndexPage(blocks)


@dataclass
class Survey:
    """The whole tree and the index, as every write needs them."""

    workspace: Workspace
    tree: Tree
    index: IndexPage
    # Rows of pages whose present content is known, by page id.
    rows: dict[str, Row] = field(default_factory=dict)

    @classmethod
    def take(cls, workspace: Workspace, *, initialised: bool = True, patience: int = 0) -> "Survey":
        """With `patience`, what cannot be listed is left in `tree.unlisted` instead of raised."""
        tree = workspace.top(initialised=initialised)
        also = tree.system_pages(paths.INDEX)[:1]
        listed = workspace.open(tree, list(tree.directories), *also, patience=patience)
        if not patience:
            require_all(tree.unlisted)
        return cls(workspace, tree, index_from(workspace, listed[0] if listed else []))

    def saw(self, page: Page, document: Document) -> None:
        self.rows[page.id] = row_for(page, document)

    def keep_row(self, file: Page, entries: Entries) -> None:
        """One page that Notion will not show must not hold back every other row."""
        known = entries[file.id][0].row if file.id in entries else Row(file.path)
        self.rows[file.id] = replace(known, updated=file.edited.date())

    def remove_rows(self, files: list[Page]) -> None:
        entries = self.index.by_page(self.tree.files)
        blocks = [entry.block for file in files for entry in entries.get(file.id, ())]
        steps = Steps(set())
        for block in blocks:
            remove(steps, block)
        self.workspace.notion.apply(steps)
        gone = {block["id"] for block in blocks}
        self.index = IndexPage([block for block in self.index.blocks if block["id"] not in gone])

    def add_placeholder_row(self, file: Page, text: str) -> None:
        """A row with no date, which the next mending of the index replaces or removes."""
        row = make_block("bulleted_list_item", rich_text=row_text(file.id, f" — {text}"))
        known = {block["id"] for block in self.index.blocks}

        def unseen(children: list[Block]) -> list[Block]:
            return [block for block in children if block["id"] not in known]

        if page := self.tree.system_page(paths.INDEX):
            created = self.workspace.notion.insert(page.id, [row], END, unseen)
            self.index = IndexPage([*self.index.blocks, *created])

    def mend_index(self, written: Page | None = None) -> None:
        """Reconcile every row with the tree, reading only the pages that may have changed."""
        if self.tree.under:
            replace(self, tree=self.tree.unconfined()).mend_index(written)
            return
        page = self.tree.system_page(paths.INDEX)
        entries = self.index.by_page(self.tree.files)
        doubtful = self._doubtful(entries)
        details = self._details(entries, doubtful)
        if page is None:
            self.workspace.create(self.tree, paths.INDEX, new_index(self.tree.files, details))
            return
        steps = self.plan(page, details)
        if written and not steps and sum(file.edited < written.edited for file in doubtful) > 1:
            # Several pages are newer than the index though their rows are right, so every write
            # would read them again. Rewriting one row makes the index the newer.
            _write_row(steps, entries[written.id][0], written, details[written.id])
        if len(steps) > 1:
            self._protect_same_day_rows(steps, entries, details)
        self.workspace.notion.apply(steps)

    def add_missing_topics(self) -> None:
        """Rewrite the rows that lack their default topic. Every file must have been seen."""
        entries, steps = self.index.by_page(self.tree.files), Steps(set())
        for file in self.tree.files:
            for entry in entries.get(file.id, ()):
                if entry.lacks_topic:
                    _write_row(steps, entry, file, self.rows[file.id].details)
        self.workspace.notion.apply(steps)

    def true_details(self) -> dict[str, str]:
        """What each file's row should say, by page id."""
        entries = self.index.by_page(self.tree.files)
        return self._details(entries, self._doubtful(entries))

    def true_rows(self) -> list[Row]:
        details = self.true_details()
        return [
            replace(read_row(page.path, details[page.id]), updated=page.edited.date())
            for page in self.tree.distinct_files()
        ]

    def index_is_behind(self) -> bool:
        page = self.tree.system_page(paths.INDEX)
        return not page or bool(self.plan(page, self.true_details()))

    def plan(self, page: Page, details: dict[str, str]) -> Steps:
        directories = {directory.top_directory for directory in self.tree.directories}
        return self.index.plan(page.id, self.tree.files, details, directories)

    def _doubtful(self, entries: Entries) -> list[Page]:
        """Files whose rows cannot be trusted without reading them."""
        page = self.tree.system_page(paths.INDEX)
        # A row with no date is the flag that `_protect_same_day_rows` raises.
        unfinished_days = {
            file.edited.date()
            for file in self.tree.files
            if any(one.is_mention and not one.row.updated for one in entries.get(file.id, ()))
        }
        return [
            file
            for file in self.tree.files
            if file.id not in self.rows
            and (
                file.edited.date() in unfinished_days
                or not _is_current(file, entries.get(file.id), page)
            )
        ]

    def _details(self, entries: Entries, doubtful: list[Page]) -> dict[str, str]:
        openings = self.workspace.read_all(doubtful, self.workspace.read_opening)
        for file, opening in openings.contents.items():
            self.saw(file, opening)
        for file in openings.unread:
            self.keep_row(file, entries)
        return {
            file.id: (self.rows.get(file.id) or entries[file.id][0]).details
            for file in self.tree.files
        }

    def _protect_same_day_rows(
        self, steps: Steps, entries: Entries, details: dict[str, str]
    ) -> None:
        """Write one row ahead of the steps, so that stopping halfway hides no stale row.

        A page edited twice in a day has a stale row with the right date. The only sign is that
        the page is newer than the index, and the first edit of the index destroys that sign.
        So such a row is written first. If there are several, the first is written without its
        date, which tells the next write to read that day's pages, and gets it back last.
        """
        same_day = [
            (file, entry)
            for file in self.tree.files
            for entry in entries.get(file.id, ())
            if entry.row.updated == file.edited.date() and not entry.says(details[file.id])
        ]
        if not same_day:
            return
        (file, entry), *others = same_day
        text = replace(self.rows[file.id], updated=None).details if others else details[file.id]
        lead = Steps(steps.known_ids)
        _write_row(lead, entry, file, text)
        self.workspace.notion.apply(lead)
        if steps.updates.pop(entry.block["id"], None) and others:
            _write_row(steps, entry, file, details[file.id])


def _write_row(steps: Steps, entry: Entry, file: Page, details: str) -> None:
    steps.update(entry.block["id"], "bulleted_list_item", rich_text=row_text(file.id, details))


def _is_current(file: Page, entries: list[Entry] | None, index: Page | None) -> bool:
    # Times are cut to the minute, so an edit in the index's own minute may have come after it.
    return (
        index is not None
        and entries is not None
        and len(entries) == 1
        and entries[0].row.updated == file.edited.date()
        and file.edited < index.edited
    )


def _leads_nowhere(row: Row) -> bool:
    """A mention follows its page's title, and may read "Untitled" once the page is trashed."""
    return paths.is_archived(row.path) or row.path.endswith("/Untitled")


def read_rows(workspace: Workspace) -> list[Row]:
    """Every file's row: from `_index` alone, unless it is missing, empty or made of tables."""
    page = workspace.top(enough=paths.INDEX).system_page(paths.INDEX)
    index = index_from(workspace, workspace.notion.children(page.id) if page else [])
    if index.entries and not index.has_tables:
        rows = {entry.page_id or entry.row.path: entry.row for entry in reversed(index.entries)}
        listed = [row for row in rows.values() if not _leads_nowhere(row)]
    else:
        files = workspace.tree().files
        openings = workspace.read_all(files, workspace.read_opening)
        listed = [row_for(file, opening) for file, opening in openings.contents.items()]
        listed += [Row(file.path, updated=file.edited.date()) for file in openings.unread]
    in_reach = [row for row in listed if paths.is_under(row.path, workspace.under)]
    return sorted(in_reach, key=lambda row: row.path)
