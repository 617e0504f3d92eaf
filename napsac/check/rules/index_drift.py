"""`_index` and its subpages do not match the files.

A file with no row, two rows on `_index` itself, and a row that leads to no file are errors. These
are warnings: a row with old text or an old date, a quiet row that is doubled or on the wrong page,
a subpage that no line leads to, and the original plugin's tables. `--fix` rebuilds the rows from
the pages themselves, whatever their edit times say. It also moves the oldest rows to subpages if
that is due, and adds `topic:` to rows that lack it. Neither of those is a finding.
"""

from collections.abc import Iterator

from napsac.check.findings import Problem
from napsac.check.repairs import RebuildIndex
from napsac.check.snapshot import Snapshot
from napsac.format import paths
from napsac.store.index.page import Entry, linked_pages
from napsac.store.index.survey import row_for
from napsac.store.tree import Page

SEVERITY = "error"


def check(snapshot: Snapshot) -> Iterator[Problem]:
    index = snapshot.index
    if index.page is None or not snapshot.unreadable.keys().isdisjoint(index.pages):
        return
    if index.top.has_tables:
        message = "It holds tables, as the original plugin wrote it."
        yield _warning(index.page, message, "Convert them to rows.")
        return
    problems = [*_rows(snapshot, index.page), *_subpages(snapshot, index.page)]
    yield from problems
    if not problems and snapshot.mending.is_needed:
        if snapshot.mending.moves_rows_away:
            message, remedy = "Housekeeping is due.", "Move the oldest rows to subpages."
        else:
            message, remedy = "Some rows could be better.", "Sort the rows, and complete each."
        yield Problem(index.page, message, remedy, RebuildIndex(), "warning", is_optional=True)


def _warning(page: Page, message: str, remedy: str) -> Problem:
    return Problem(page, message, remedy, RebuildIndex(), "warning")


def _rows(snapshot: Snapshot, index_page: Page) -> Iterator[Problem]:
    entries = snapshot.index.by_page(snapshot.tree.files)
    if snapshot.sees_every_file:
        for entry in entries.get(None, ()):
            message = f"The row for {entry.row.path} leads to no file."
            yield Problem(entry.subpage or index_page, message, "Remove the row.", RebuildIndex())
    due_on_index = {one.file.id for one in snapshot.mending.arrangement.on_index}
    for page in snapshot.tree.files:
        rows = entries.get(page.id, [])
        places = [row.subpage.title if row.subpage else paths.INDEX for row in rows]
        if not rows:
            yield Problem(page, "It has no row in _index.", "Add the row.", RebuildIndex())
        elif len(rows) > 1:
            message = f"It has {len(rows)} rows in {' and '.join(dict.fromkeys(places))}."
            if places.count(paths.INDEX) > 1:
                yield Problem(page, message, "Keep one.", RebuildIndex())
            else:
                yield _warning(page, message, "Keep one.")
        elif rows[0].subpage and page.id in due_on_index:
            yield _warning(page, f"Its row is in {places[0]}, not in _index.", "Move the row.")
        elif rows[0].subpage and rows[0].heading != paths.valid_directory(page.path):
            message = f"Its row is in {places[0]}, which is for another directory."
            yield _warning(page, message, "Move the row.")
        elif stale := _stale_parts(snapshot, page, rows[0]):
            message = f"Its row in {places[0]} is out of date: {', '.join(stale)}."
            yield _warning(page, message, "Rewrite the row.")


def _stale_parts(snapshot: Snapshot, page: Page, entry: Entry) -> list[str]:
    if page not in snapshot.files:
        return []
    true = row_for(page, snapshot.files[page])
    stale = [] if entry.is_true(true) else entry.stale_parts(true)
    return stale if entry.heading == paths.valid_directory(page.path) else [*stale, "heading"]


def _subpages(snapshot: Snapshot, index_page: Page) -> Iterator[Problem]:
    """A line that leads to any of a directory's subpages will do: the others are in sight."""
    index = snapshot.index
    linked = {page_id for block in index.top.blocks for page_id in linked_pages(block)}
    led = {page.directory for page in index.subpages if page.id in linked}
    for page in index.subpages:
        is_unled = page.parent_id == index_page.id and page.directory not in led
        if is_unled and index.opened[page].entries:
            yield _warning(page, "No line in _index leads to it.", "Add the line.")
