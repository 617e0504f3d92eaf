"""A header lacks a key that `_conventions` asks for, as in `required fields: tags, description`."""

from collections.abc import Iterator

from napsac.check.findings import Problem
from napsac.check.snapshot import Snapshot

SEVERITY = "error"


def check(snapshot: Snapshot) -> Iterator[Problem]:
    for page, document in snapshot.files.items():
        for key in snapshot.conventions.settings["required fields"]:
            if not document.header.items(key):
                yield Problem(page, f"The header has no `{key}`.", f"Add a `{key}:` line to it.")
