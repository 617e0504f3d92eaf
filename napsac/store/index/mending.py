"""Writing an arrangement of rows to `_index` and its subpages. It adds before it removes."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from napsac.format import paths
from napsac.format.housekeeping import MORE_PAGES
from napsac.markdown.blocks import body_of, kind_of
from napsac.markdown.runs import Block
from napsac.notion.pages import END
from napsac.rewrite.steps import Steps
from napsac.store.index.folding import Arrangement, Listed, Subpage
from napsac.store.index.layout import (
    intro_block,
    plan_index,
    remove,
    row_block,
    row_text,
    wanted_blocks,
    write_row,
)
from napsac.store.index.page import Entry, linked_pages
from napsac.store.index.pages import Index
from napsac.store.tree import Page, Tree


def spare_headings(index: Index, tree: Tree) -> set[str]:
    """A directory with no files keeps the heading that it has."""
    empty = {directory.top_directory for directory in tree.directories}
    empty -= {paths.valid_directory(file.path) for file in tree.files}
    return empty & set(index.top.headings.values())


@dataclass
class Mending:
    index: Index
    tree: Tree
    arrangement: Arrangement
    # The ids of files whose rows are written even if they are true.
    rewrites: Collection[str] = ()
    # Whether the first line's links are put right along with any other change.
    relinks: bool = False

    @property
    def moves_rows_away(self) -> bool:
        return any(subpage.added for subpage in self.arrangement.subpages)

    def moves_rows_from(self, page: Page) -> bool:
        subpages = self.arrangement.subpages
        leaving = [one for subpage in subpages for one in subpage.added]
        if page == self.index.page:
            leaving += [one for subpage in subpages for one, _ in subpage.kept]
        places = (entry.subpage or self.index.page for one in leaving for entry in one.entries)
        return page in places

    @property
    def is_needed(self) -> bool:
        return self.index.page is None or self.moves_rows_away or bool(self._steps("", {}))

    def apply(self) -> None:
        index, workspace = self.index, self.index.workspace
        if index.page is None:
            rows = [] if self.moves_rows_away else self.arrangement.on_index
            blocks = [intro_block(self.tree.directories), *wanted_blocks(rows, {}, ()).values()]
            index.page = workspace.create(self.tree, paths.INDEX, blocks)
            if not self.moves_rows_away:
                return
            self.index = index = Index(
                workspace, index.page, workspace.notion.children(index.page.id)
            )
        assert index.page
        workspace.say_if_slow("Putting _index in order", len(self._steps(index.page.id, {})))
        mark = self._mark_as_unfinished() if self.moves_rows_away else None
        made = self._make_subpages(index.page)
        workspace.notion.apply(self._steps(index.page.id, made, mark))

    def _mark_as_unfinished(self) -> Entry | None:
        """Take the date off one row, until the end. It tells the next write to read every page.

        Without it a stop would leave rows doubled or missing where no later write looks.
        """
        staying = {entry.block["id"] for one in self.arrangement.on_index for entry in one.entries}
        files = {file.id for file in self.tree.files}
        rows = [entry for entry in self.index.top.entries if entry.page_id in files]
        # A row that is leaving anyway saves a request.
        mark = min(
            rows, key=lambda one: (bool(one.row.updated), one.block["id"] in staying), default=None
        )
        if mark and mark.page_id and mark.row.updated:
            text = row_text(mark.page_id, replace(mark.row, updated=None).details)
            change = {"bulleted_list_item": {"rich_text": text}}
            self.index.workspace.notion.update(mark.block["id"], change)
        return mark

    def _make_subpages(self, index_page: Page) -> dict[str, str]:
        """Returns the new pages' ids, by title."""
        index, made = self.index, {}
        siblings = {page.id for page in index.subpages}

        def make(parent_id: str, title: str, blocks: list[Block]) -> None:
            reply = index.workspace.notion.create_page(parent_id, title, blocks, siblings=siblings)
            made[title] = reply["id"]

        new = [subpage for subpage in self.arrangement.subpages if subpage.page is None]
        for subpage in sorted(new, key=lambda one: (one.directory, len(one.title), one.title)):
            if subpage.is_on_index:
                parent_id = index_page.id
            elif index.more:
                parent_id = index.more.id
            else:
                if MORE_PAGES not in made:
                    make(index_page.id, MORE_PAGES, [])
                parent_id = made[MORE_PAGES]
            make(parent_id, subpage.title, _row_blocks(subpage.added))
        return made

    def _steps(self, index_id: str, made: dict[str, str], mark: Entry | None = None) -> Steps:
        index = self.index
        steps = Steps({block["id"] for page in index.pages.values() for block in page.blocks})
        steps.known_ids.update(made.values())
        for subpage in self.arrangement.subpages:
            self._plan_subpage(steps, subpage)
        self._plan_index(steps, index_id, made, mark)
        # Edits need no new block, so they are made even where Notion takes no more.
        steps.first.update(steps.updates.keys() & {one.block["id"] for one in index.entries})
        if mark:
            steps.first.discard(mark.block["id"])
            steps.last.add(mark.block["id"])
        return steps

    def _plan_subpage(self, steps: Steps, subpage: Subpage) -> None:
        if subpage.page is None or not subpage.is_read:
            return
        if subpage.is_empty:
            steps.deletes.append(subpage.page.id)
            return
        page = self.index.opened[subpage.page]
        steps.insert(subpage.page.id, END, _row_blocks(subpage.added))
        kept = {entry.block["id"]: one for one, entry in subpage.kept}
        for entry in page.entries:
            one = kept.get(entry.block["id"])
            if one is None:
                remove(steps, entry.block)
            elif one.file.id in self.rewrites or not entry.says(one.details):
                write_row(steps, entry, one)

    def _plan_index(
        self, steps: Steps, index_id: str, made: dict[str, str], mark: Entry | None
    ) -> None:
        top, rows = self.index.top, {one.file.id: one for one in self.arrangement.on_index}
        entries = {entry.block["id"]: entry for entry in top.entries}
        file_ids: dict[str, str | None] = dict.fromkeys(entries)
        for one in rows.values():
            file_ids |= {
                entry.block["id"]: one.file.id for entry in one.entries if not entry.subpage
            }
        spare = spare_headings(self.index, self.tree)
        wanted = wanted_blocks(list(rows.values()), self._leads(made), spare)
        intro = intro_block(self.tree.directories)
        for block_id, file_id in plan_index(steps, index_id, top, wanted, intro, file_ids).items():
            entry, one = entries[block_id], rows[file_id]
            if entry is mark or file_id in self.rewrites or not entry.says(one.details):
                write_row(steps, entry, one)
        headings = {key for key, block in wanted.items() if kind_of(block) == "heading_2"}
        # The links are a convenience, so they never cause a write by themselves.
        is_due = self.moves_rows_away or headings != set(top.headings.values())
        is_due = is_due or (self.relinks and bool(steps))
        if top.intro and is_due and {*linked_pages(top.intro)} != {*linked_pages(intro)}:
            steps.update(top.intro["id"], "paragraph", **body_of(intro))
            # Before the headings change, as nothing would call for it after a stop.
            steps.first.add(top.intro["id"])

    def _leads(self, made: dict[str, str]) -> dict[str, list[str]]:
        """The subpages that need our line, by its heading. Under "" is the page of more pages."""
        leads: dict[str, list[str]] = {}
        for subpage in self.arrangement.subpages:
            page_id = subpage.page.id if subpage.page else made.get(subpage.title)
            if page_id and subpage.is_on_index and subpage.has_rows:
                leads.setdefault(subpage.directory, []).append(page_id)
        if more_id := self.index.more.id if self.index.more else made.get(MORE_PAGES):
            leads[""] = [more_id]
        # A model may have led to them in words of its own.
        led = {one for block in self.index.top.peoples_blocks for one in linked_pages(block)}
        return {name: [] if led.issuperset(ids) else ids for name, ids in leads.items()}


def _row_blocks(rows: list[Listed]) -> list[Block]:
    return [row_block(one) for one in sorted(rows, key=lambda one: one.file.path)]
