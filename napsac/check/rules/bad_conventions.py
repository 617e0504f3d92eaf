"""A line under Settings in `_conventions` cannot be read, or the page's format is newer than
this version of NAPSAC.

Good: `other directories: refused`. Bad: `largest file: big`. The setting's default applies
meanwhile. With a newer format, `--fix` changes nothing at all.
"""

from collections.abc import Iterator

from napsac.check.findings import Problem
from napsac.check.snapshot import Snapshot
from napsac.format import paths
from napsac.format.rules import FORMAT

SEVERITY = "error"


def check(snapshot: Snapshot) -> Iterator[Problem]:
    page = snapshot.tree.system_page(paths.CONVENTIONS) or paths.CONVENTIONS
    if (stated := snapshot.conventions.format or FORMAT) > FORMAT:
        message = f"The memory is in format {stated}, newer than this NAPSAC's format {FORMAT}."
        yield Problem(page, message, "Upgrade NAPSAC. Until then nothing is fixed.")
    for line, expected in snapshot.conventions.unreadable:
        yield Problem(page, f"The line `{line}` cannot be read.", f"Write {expected}.")
