"""Closed lines of `now/todo` or `now/plans` were left halfway to `journal/done`.

`--fix` finishes that, and makes the move once either file has ten such lines. A line is closed
if it is ticked with nothing open below it, or in `now/plans` if all its dates are over.
"""

import re
from collections.abc import Iterator
from datetime import date

from napsac.check.findings import Problem
from napsac.check.journals import MoveClosedLines
from napsac.check.snapshot import Snapshot
from napsac.format.facts import read_fact
from napsac.format.housekeeping import CLOSED_LINES_TO_MOVE, DONE_JOURNAL, OPEN_LISTS
from napsac.markdown.blocks import own_text
from napsac.markdown.document import Document
from napsac.markdown.nodes import Kind, Node
from napsac.markdown.runs import Block
from napsac.search.dates import take_dates
from napsac.store.journals.gathering import can_be_copied
from napsac.store.merging import COPYING
from napsac.text.folding import fold
from napsac.text.plain import plural

SEVERITY = "warning"
# A line that has these goes on after its dates.
_LASTING = re.compile(
    r"\b(?:since|after|every|start\w*|from(?!.*\b(?:to|until)\b)|20\d\d|q[1-4]"
    r"|weeks?|months?|years?)\b"
)


def check(snapshot: Snapshot) -> Iterator[Problem]:
    for page, document in snapshot.files.items():
        if page.path not in OPEN_LISTS:
            continue
        # A task that is overdue is still to be done.
        closed = _closed_lines(document, snapshot.today, past_is_closed=page.path != "now/todo")
        is_begun = COPYING in document.header.fields
        if is_begun or len(closed) >= CLOSED_LINES_TO_MOVE:
            due = f"It has {plural(len(closed), 'closed line')}."
            privately = ", and make that private" if document.private else ""
            yield Problem(
                page,
                "Moving its closed lines was stopped." if is_begun else due,
                f"Move them to {DONE_JOURNAL}{privately}.",
                MoveClosedLines(page, frozenset(block["id"] for block in closed)),
                is_optional=not is_begun,
            )


def _closed_lines(document: Document, today: date, *, past_is_closed: bool) -> list[Block]:
    """Ticked or finished lines with nothing open below them, and plans whose days have passed."""

    def is_closed(node: Node) -> bool:
        fact = read_fact(own_text(node.block))
        if node.kind != Kind.BULLET:
            return node.checked
        return bool(fact.done) or (past_is_closed and _is_past(fact.text, today))

    def has_open_task(node: Node) -> bool:
        return any(one.kind == Kind.TO_DO and not one.checked for one in node.descendants())

    return [
        node.block
        for node in document.nodes
        if is_closed(node) and can_be_copied([node]) and not (has_open_task(node) or node.within)
    ]


def _is_past(text: str, today: date) -> bool:
    """Only if it names a date, and each has a year and is over."""
    days, rest = take_dates(fold(text))
    now = (today.year, today.month, today.day)
    are_over = all(day.year and (day.year, day.month, day.day or 31) < now for day in days)
    return bool(days) and are_over and not _LASTING.search(rest)
