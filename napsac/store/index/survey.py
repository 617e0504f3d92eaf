"""The tree and the index, as a command finds them, and keeping the one true to the other."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime

from napsac.format import paths
from napsac.format.rows import Row, describe, read_row
from napsac.markdown.blocks import make_block
from napsac.markdown.document import Document
from napsac.markdown.runs import Block
from napsac.notion.failures import AllowanceSpent
from napsac.notion.pages import END
from napsac.rewrite.steps import Steps
from napsac.store.index import sizes
from napsac.store.index.doubts import Doubts
from napsac.store.index.folding import Listed, arrange, as_they_are
from napsac.store.index.layout import intro_block, remove, row_text
from napsac.store.index.mending import Mending, spare_headings
from napsac.store.index.page import Entry, IndexPage
from napsac.store.index.pages import Entries, Index
from napsac.store.readings import require_all
from napsac.store.tree import Page, Tree
from napsac.store.workspace import Workspace


def row_for(page: Page, document: Document) -> Row:
    # A journal's part is private with its journal, which a person can make so at any time.
    may_be_private = document.private or paths.is_earlier_part(page.path)
    lines = () if may_be_private else document.opening_lines()
    row = describe(page.path, document.labels, lines, page.edited.date())
    return replace(row, private=document.private)


@dataclass
class Survey:
    """The whole tree and the index, as every write needs them."""

    workspace: Workspace
    tree: Tree
    index: Index
    # The files that were there when the survey was taken, by id, with their edit times then.
    found: dict[str, datetime]
    # Rows of pages whose present content is known, by page id.
    rows: dict[str, Row] = field(default_factory=dict)
    # The files that were read only because their rows were in doubt.
    doubted_ids: set[str] = field(default_factory=set)

    @classmethod
    def take(cls, workspace: Workspace, *, initialised: bool = True, patience: int = 0) -> "Survey":
        """With `patience`, what cannot be listed is left in `tree.unlisted` instead of raised."""
        tree = workspace.top(initialised=initialised)
        also = tree.system_pages(paths.INDEX)[:1]
        listed = workspace.open(tree, list(tree.directories), *also, patience=patience)
        index = Index(workspace, tree.system_page(paths.INDEX), listed[0] if listed else [])
        if patience:
            tree.unlisted |= index.open_all(patience)
        else:
            require_all(tree.unlisted)
        found = {file.id: file.edited for file in (*tree.files, *tree.hidden)}
        return cls(workspace, tree, index, found)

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
        self.index.drop({block["id"] for block in blocks})

    def add_placeholder_row(self, file: Page, text: str) -> None:
        """A row with no date, which the next mending of the index replaces or removes."""
        row = make_block("bulleted_list_item", rich_text=row_text(file.id, f" — {text}"))
        known = {block["id"] for block in self.index.top.blocks}

        def unseen(children: list[Block]) -> list[Block]:
            return [block for block in children if block["id"] not in known]

        if self.index.page:
            # Moving a page takes no new block, so it can go ahead without this one.
            with suppress(AllowanceSpent):
                created = self.workspace.notion.insert(self.index.page.id, [row], END, unseen)
                self.index.top = IndexPage([*self.index.top.blocks, *created])

    def mend_index(self, written: Page | None = None, *, thorough: bool = False) -> None:
        """Make the rows true and keep house, reading only the pages that may have changed.

        `thorough` also rewrites what is true but not as we would write it today.
        """
        survey = replace(self, tree=self.tree.unconfined()) if self.tree.under else self
        mending = survey.plan(written, thorough=thorough)
        try:
            mending.apply()
        except AllowanceSpent:
            page = survey.index.page
            if page is None or not mending.arrangement.subpages:
                raise
            # Moving a row takes a new block, but a row can be true wherever it is.
            survey.index = Index(self.workspace, page, self.workspace.notion.children(page.id))
            survey.index.open_all()
            files = survey._listed(Doubts(survey.index, survey.tree, self.found), written)
            Mending(survey.index, survey.tree, as_they_are(survey.index, files)).apply()

    def plan(self, written: Page | None = None, *, thorough: bool = False) -> Mending:
        index, tree = self.index, self.tree
        # Set-up may have made the page since.
        index.page = index.page or tree.system_page(paths.INDEX)
        doubts = Doubts(index, tree, self.found)
        fixed = sizes.characters_of([intro_block(tree.directories)])
        fixed += sum(sizes.LINE + len(name) for name in spare_headings(index, tree))
        while True:
            files = self._listed(doubts, written, thorough=thorough)
            arrangement = arrange(index, files, doubts.places, fixed)
            if not arrangement.to_read:
                break
            index.open(arrangement.to_read)
        rewrites = {one.file.id for one in self._outrun(files)}
        if thorough:
            rewrites |= {one.file.id for one in files if any(not e.row.topic for e in one.entries)}
        return Mending(index, tree, arrangement, rewrites, relinks=thorough)

    def _outrun(self, files: list[Listed]) -> Iterator[Listed]:
        """Files that were edited after their rows. Writing a row again spares reading its file.

        On `_index` itself, only if this session had to read the file and has also written one.
        """
        is_writing = any(self.found.get(file.id) != file.edited for file in self.tree.files)
        for one in files:
            if not one.entries or one.entries[0].written >= one.file.edited:
                continue
            if one.entries[0].subpage or (is_writing and one.file.id in self.doubted_ids):
                yield one

    def index_is_behind(self) -> bool:
        self.index.open_all()
        return self.plan().is_needed

    def true_details(self) -> dict[str, str]:
        """What each file's row should say, by page id."""
        self.index.open_all()
        files = self._listed(Doubts(self.index, self.tree, self.found), thorough=True)
        return {one.file.id: one.details for one in files}

    def true_rows(self) -> list[Row]:
        details = self.true_details()
        return [read_row(page.path, details[page.id]) for page in self.tree.distinct_files()]

    def _listed(
        self, doubts: Doubts, written: Page | None = None, *, thorough: bool = False
    ) -> list[Listed]:
        """Every file but those whose rows are left in peace on subpages that were not read."""
        index, today = self.index, self.workspace.today()
        while True:
            entries = index.read_so_far(self.tree.files)
            if pages := doubts.subpages_to_read(entries):
                index.open(pages)
                continue
            unread = {page.directory for page in index.unopened}
            files = [
                file
                for file in self.tree.files
                if file.id in entries
                or paths.valid_directory(file.path) not in unread
                or not doubts.may_have_a_quiet_row(file)
            ]
            self._read_doubtful(files, entries, doubts)
            private = (file for file in files if self._has_turned_private(file, entries))
            if not index.unopened or not any(map(doubts.may_have_a_quiet_row, private)):
                break
            # Its old description must not linger in a second row.
            index.open_all()

        def listed(file: Page) -> Listed:
            rows, row = entries.get(file.id, []), self.rows.get(file.id)
            is_written = written is not None and written.id == file.id
            true_rows = [entry for entry in rows if row is None or entry.is_true(row)]
            is_quiet = any(one.subpage and one.written >= file.edited for one in true_rows)
            if row is None or (true_rows and not is_written and not thorough):
                details = true_rows[0].details
            else:
                details = row.details
            return Listed(file, details, rows, is_quiet and not is_written, is_written, today)

        return list(map(listed, files))

    def _read_doubtful(self, files: list[Page], entries: Entries, doubts: Doubts) -> None:
        def is_trusted(file: Page, rows: list[Entry]) -> bool:
            return len(rows) == 1 and rows[0].is_mention and doubts.is_current(file, rows[0])

        unknown = (file for file in files if file.id not in self.rows)
        doubtful = [file for file in unknown if not is_trusted(file, entries.get(file.id, []))]
        self.workspace.say_if_slow("Reading the files whose rows may be out of date", len(doubtful))
        self.doubted_ids.update(file.id for file in doubtful)
        openings = self.workspace.read_all(doubtful, self.workspace.read_opening)
        for file, opening in openings.contents.items():
            self.saw(file, opening)
        for file in openings.unread:
            self.keep_row(file, entries)

    def _has_turned_private(self, file: Page, entries: Entries) -> bool:
        row = self.rows.get(file.id)
        shown = {entry.row.description for entry in entries.get(file.id, ())}
        return row is not None and row.private and shown != {row.description}


def _leads_nowhere(row: Row) -> bool:
    """A mention follows its page's title, and may read "Untitled" once the page is trashed."""
    return paths.is_archived(row.path) or row.path.endswith("/Untitled")


def read_rows(workspace: Workspace) -> list[Row]:
    """Every file's row: from `_index` and its subpages alone, unless part of that is missing."""
    page = workspace.top(enough=paths.INDEX).system_page(paths.INDEX)
    index = Index(workspace, page, workspace.notion.children(page.id) if page else [])
    if not index.top.entries or index.top.has_tables or index.has_lost_a_subpage:
        return Survey.take(workspace).true_rows()
    index.open_all()
    rows = {entry.page_id or entry.row.path: entry.row for entry in reversed(index.entries)}
    listed = [row for row in rows.values() if not _leads_nowhere(row)]
    in_reach = [row for row in listed if paths.is_under(row.path, workspace.under)]
    return sorted(in_reach, key=lambda row: row.path)
