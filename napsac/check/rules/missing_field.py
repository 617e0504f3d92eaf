"""A header lacks a key that `_conventions` asks for, as in `required fields: tags, description`.

Pages whose header NAPSAC writes are left out: journals, digests, and `context/general` while it
has the header that init gave it.
"""

from collections.abc import Iterator

from napsac.check.findings import Problem
from napsac.check.snapshot import Snapshot
from napsac.format import paths
from napsac.store.starter import has_starter_header

SEVERITY = "error"


def check(snapshot: Snapshot) -> Iterator[Problem]:
    for page, document in snapshot.files.items():
        is_ours = page.path == paths.GENERAL and has_starter_header(document)
        if is_ours or page.path.startswith((paths.JOURNAL, paths.DIGESTS)):
            continue
        for key in snapshot.conventions.settings["required fields"]:
            if not document.header.items(key):
                yield Problem(page, f"The header has no `{key}`.", f"Add a `{key}:` line to it.")
