"""Notion would not show a page, so the other rules could not look at it.

The audit goes on without it. If it is a directory, `_index` or `_conventions`, `--fix` changes
nothing, since a repair made on a partial view could do harm.
"""

from collections.abc import Iterator

from napsac.check.findings import Problem
from napsac.check.snapshot import Snapshot

SEVERITY = "error"


def check(snapshot: Snapshot) -> Iterator[Problem]:
    for page, reason in snapshot.unreadable.items():
        yield Problem(page, f"It could not be read. {reason}", "Open it, then run the check again.")
