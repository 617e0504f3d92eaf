"""A directory is not in the Directories list of `_conventions`, whose Settings say
`other directories: refused`.
"""

from collections.abc import Iterator

from napsac.check.findings import Problem
from napsac.check.snapshot import Snapshot

SEVERITY = "error"


def check(snapshot: Snapshot) -> Iterator[Problem]:
    conventions = snapshot.conventions
    if conventions.settings["other directories"] == "allowed":
        return
    for page in snapshot.tree.directories:
        if not page.directory and page.top_directory not in conventions.directories:
            yield Problem(
                page,
                f"{page.title} is not one of this memory's directories.",
                f"Move its files to one of {', '.join(conventions.directories)}, or list it in "
                "_conventions.",
            )
