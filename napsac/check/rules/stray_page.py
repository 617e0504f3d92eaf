"""A page under the root is no part of the memory, such as `preferences` or `Q3/Q4 plan`.

Assistants will not find it. If it is meant to be there, add `stray-page` to `ignored rules`.
`--fix` never touches it.
"""

from collections.abc import Iterator

from napsac.check.findings import Problem
from napsac.check.snapshot import Snapshot
from napsac.store.archive import half_archived

SEVERITY = "warning"


def check(snapshot: Snapshot) -> Iterator[Problem]:
    tree = snapshot.tree
    misplaced = {page.id for page in (*half_archived(tree), *snapshot.awaiting_directory)}
    for page in tree.on_root:
        if page.id not in misplaced and not tree.owns(page.id):
            yield Problem(
                page,
                "It is on the root but is no part of the memory.",
                "To make it a file, move it into a directory; or leave it.",
            )
