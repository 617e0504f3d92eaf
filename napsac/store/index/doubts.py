"""What edit times tell about rows, so that a write reads only what may have changed. Pure.

Reading every quiet row would make each write slower as the memory grows. So a file with no row
on `_index` is taken to have a true one on a subpage, unless one of the signs here says otherwise.
"""

import math
from collections import Counter
from collections.abc import Collection
from datetime import datetime, timedelta

from napsac.format import housekeeping, paths
from napsac.store.index.folding import is_always_loaded, places_in_directories
from napsac.store.index.page import Entry
from napsac.store.index.pages import Entries, Index
from napsac.store.tree import Page, Tree

_ONE_WRITE = timedelta(minutes=3)


class Doubts:
    def __init__(self, index: Index, tree: Tree, known_ids: Collection[str]) -> None:
        """`known_ids` are the files that were there before this write."""
        self._index, self._tree, self._known_ids = index, tree, known_ids
        self.places = places_in_directories(tree.files)
        self._last_edits: dict[str, datetime] = {}
        for page in sorted(index.subpages, key=lambda page: page.edited):
            self._last_edits[page.directory] = page.edited
        self._last_edit = max(self._last_edits.values(), default=None)
        self._sizes = Counter(paths.valid_directory(file.path) for file in tree.files)
        self._recent_ids = self._recent(index.read_so_far(tree.files))

    def _recent(self, entries: Entries) -> set[str]:
        """Files with no row on `_index`, though an older file still has one there."""
        shown = {key for key, rows in entries.items() if not rows[0].subpage}
        stays = (paths.NOW, *housekeeping.ROWS_THAT_STAY)
        files = self._tree.files
        times = [one.edited for one in files if one.id in shown and not one.path.startswith(stays)]
        oldest = min(times, default=None)
        newer = [one for one in files if oldest and one.edited > oldest and one.id not in shown]
        newer = [one for one in newer if not one.path.startswith(housekeeping.DRAFTS)]
        # So many in one day are an import, whose pages have older dates of their own.
        each_day = Counter(file.edited.date() for file in newer)
        return {one.id for one in newer if each_day[one.edited.date()] <= housekeeping.ROWS_LEFT}

    def came_before(self, file: Page, moment: datetime) -> bool:
        """Whether the file was last edited before that moment.

        Times are cut to the minute, so a tie counts only if `_index` was edited later.
        """
        index = self._index.page
        is_vouched_for = index is not None and file.edited < index.edited
        return file.edited < moment or (file.edited == moment and is_vouched_for)

    def is_current(self, file: Page, entry: Entry) -> bool:
        """Whether a row can be trusted without reading its file."""
        day, dated = file.edited.date(), entry.row.updated
        if dated is None or dated > day or not self.came_before(file, entry.written):
            return False
        # An earlier date is either the page's own, or a stale one that somebody copied.
        was_written_with_its_page = (
            day == file.created.date() or entry.written - file.edited <= _ONE_WRITE
        )
        is_long_quiet = entry.subpage is not None and file.id not in self._recent_ids
        return dated == day or was_written_with_its_page or is_long_quiet

    def may_have_a_quiet_row(self, file: Page) -> bool:
        is_old_enough = self._last_edit is not None and file.created <= self._last_edit
        return is_old_enough and file.id in self._known_ids

    def subpages_to_read(self, entries: Entries) -> list[Page]:
        """Those to read next. Ask again afterwards, until there are none."""
        index = self._index
        if not index.unopened or self._is_unfinished():
            return index.unopened
        pages = [page for page in index.unopened if self._has_changed(page)]
        for file in filter(self.may_have_a_quiet_row, self._tree.files):
            rows = entries.get(file.id, [])
            if any(row.subpage for row in rows):
                continue
            if rows and self._may_be_doubled(file, rows[0]):
                pages += self._likeliest(file)
            elif not rows and self._may_have_changed(file):
                # A file that changed its directory left its row with the old one.
                pages += self._likeliest(file) or index.unopened
        return pages

    def _is_unfinished(self) -> bool:
        """A row with no date is the mark that is on `_index` while rows are being moved."""
        top = self._index.top
        is_marked = any(entry.row.updated is None for entry in top.entries)
        return is_marked or not top.entries or top.has_tables or self._index.has_lost_a_subpage

    def _has_changed(self, subpage: Page) -> bool:
        """Whether somebody has since edited it, or removed a file from its directory."""
        assert self._index.page
        since = self._index.page.edited
        for directory in self._tree.directories:
            if directory.top_directory == subpage.directory and directory.edited >= since:
                inside = (file for file in self._tree.files if file.parent_id == directory.id)
                known = [file for file in inside if file.id in self._known_ids]
                if all(file.created < directory.edited for file in known):
                    return True
        return subpage.edited > since or not self._sizes[subpage.directory]

    def _may_have_changed(self, file: Page) -> bool:
        last_edit = self._last_edits.get(paths.valid_directory(file.path))
        if last_edit is None or not self.came_before(file, last_edit):
            return True
        return file.id in self._recent_ids or is_always_loaded(file)

    def _may_be_doubled(self, file: Page, row: Entry) -> bool:
        """Whether its row came back to `_index` with no subpage of its directory edited since."""
        last_edit = self._last_edits.get(paths.valid_directory(file.path))
        return last_edit is not None and file.created <= last_edit < row.added

    def _likeliest(self, file: Page) -> list[Page]:
        """Of its directory's unread subpages, the one most likely to have its row, if any."""
        directory = paths.valid_directory(file.path)
        shelf, size = self._index.subpages_of(directory), self._sizes[directory]
        guess = self.places[file.id] // housekeeping.ROWS_ON_A_PAGE
        if len(shelf) > math.ceil(size / housekeeping.ROWS_ON_A_PAGE):
            # Long rows fill a page sooner.
            guess = self.places[file.id] * len(shelf) // size
        nearest_first = sorted(range(len(shelf)), key=lambda at: (abs(at - guess), -at))
        return [shelf[at] for at in nearest_first if shelf[at] not in self._index.opened][:1]
