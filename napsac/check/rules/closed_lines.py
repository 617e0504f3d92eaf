"""Closed lines of `now/todo` or `now/plans` were left halfway to `journal/done`.

`--fix` finishes that, and makes the move once either file has ten such lines. A line is closed
if it is ticked with nothing open below it, or in `now/plans` if all its dates are over.
"""

from collections.abc import Iterator

from napsac.check.findings import Problem
from napsac.check.journals import MoveClosedLines
from napsac.check.snapshot import Snapshot
from napsac.format.housekeeping import CLOSED_LINES_TO_MOVE, DONE_JOURNAL, OPEN_LISTS
from napsac.store.merging import COPYING
from napsac.text.plain import plural
from napsac.upkeep.journals.gathering import closed_lines

SEVERITY = "warning"


def check(snapshot: Snapshot) -> Iterator[Problem]:
    for page, document in snapshot.files.items():
        if page.path not in OPEN_LISTS:
            continue
        # A task that is overdue is still to be done.
        closed = closed_lines(document, snapshot.today, past_is_closed=page.path != "now/todo")
        is_begun = COPYING in document.header.fields
        if is_begun or len(closed) >= CLOSED_LINES_TO_MOVE:
            due = f"It has {plural(len(closed), 'closed line')}."
            yield Problem(
                page,
                "Moving its closed lines was stopped." if is_begun else due,
                f"Move them to {DONE_JOURNAL}.",
                MoveClosedLines(page, frozenset(block["id"] for block in closed)),
                is_optional=not is_begun,
            )
