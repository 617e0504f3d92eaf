"""A file has nothing below its header. The `context/general` that init made does not count."""

from collections.abc import Iterator

from napsac.check.findings import Problem
from napsac.check.snapshot import Snapshot
from napsac.memory.setup import STARTER

SEVERITY = "warning"


def check(snapshot: Snapshot) -> Iterator[Problem]:
    for page, document in snapshot.files.items():
        if not document.body and document.text != STARTER:
            yield Problem(page, "It is empty.", "Fill it or forget it.")
