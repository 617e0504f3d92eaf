"""The root has no `_index` or no `_conventions`.

Assistants open the index to learn what is remembered, and the conventions to learn how to write.
`--fix` creates the missing page.
"""

from collections.abc import Iterator

from napsac.check.findings import Problem
from napsac.check.repairs import CreateConventions, RebuildIndex
from napsac.check.snapshot import Snapshot
from napsac.format import paths

SEVERITY = "error"


def check(snapshot: Snapshot) -> Iterator[Problem]:
    for title, repair in ((paths.INDEX, RebuildIndex()), (paths.CONVENTIONS, CreateConventions())):
        if not snapshot.tree.system_page(title):
            yield Problem(title, f"The root has no {title} page.", "Create it.", repair)
