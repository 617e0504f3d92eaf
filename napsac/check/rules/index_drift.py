"""`_index` does not match the pages.

A file with no row, a file with two, and a row that leads to no file are errors. A row with old
text or an old date, and the original plugin's tables, are warnings. `--fix` rebuilds the rows
from the pages themselves, whatever their edit times say. It also adds `topic:` to rows that lack
it, which is no finding.
"""

from collections.abc import Iterator

from napsac.check.findings import Problem
from napsac.check.repairs import AddTopics, RebuildIndex
from napsac.check.snapshot import Snapshot
from napsac.format import paths
from napsac.store.index.page import Entry
from napsac.store.index.survey import row_for
from napsac.store.tree import Page

SEVERITY = "error"


def check(snapshot: Snapshot) -> Iterator[Problem]:
    index = snapshot.tree.system_page(paths.INDEX)
    if index is None or index in snapshot.unreadable:
        return
    if snapshot.index.has_tables:
        message = "It holds tables, as the original plugin wrote it."
        yield Problem(index, message, "Convert them to rows.", RebuildIndex(), "warning")
        return
    entries = snapshot.index.by_page(snapshot.tree.files)
    if snapshot.sees_every_file:
        for entry in entries.get(None, ()):
            message = f"The row for {entry.row.path} leads to no file."
            yield Problem(index, message, "Remove the row.", RebuildIndex())
    for page in snapshot.tree.files:
        rows = entries.get(page.id, [])
        if not rows:
            yield Problem(page, "It has no row in _index.", "Add the row.", RebuildIndex())
        elif len(rows) > 1:
            yield Problem(page, f"It has {len(rows)} rows in _index.", "Keep one.", RebuildIndex())
        elif stale := _stale_parts(snapshot, page, rows[0]):
            message = f"Its row in _index is out of date: {', '.join(stale)}."
            yield Problem(page, message, "Rewrite the row.", RebuildIndex(), "warning")
    if any(row.lacks_topic for page in snapshot.tree.files for row in entries.get(page.id, ())):
        message, remedy = "Some rows do not give their topic.", "Add each row's topic."
        yield Problem(index, message, remedy, AddTopics(), "warning", is_optional=True)


def _stale_parts(snapshot: Snapshot, page: Page, entry: Entry) -> list[str]:
    if page not in snapshot.files:
        return []
    stale = entry.stale_parts(row_for(page, snapshot.files[page]))
    return stale if entry.heading == paths.valid_directory(page.path) else [*stale, "heading"]
