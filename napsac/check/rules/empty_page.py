"""A file has nothing below its header.

The `context/general` that init made does not count, nor does a journal that has just rolled over.
"""

from collections.abc import Iterator

from napsac.check.findings import Problem
from napsac.check.snapshot import Snapshot
from napsac.format import paths
from napsac.store.starter import is_starter

SEVERITY = "warning"


def check(snapshot: Snapshot) -> Iterator[Problem]:
    for page, document in snapshot.files.items():
        is_new_page = any(map(paths.is_earlier_part, document.header.items("related")))
        if not document.body and not is_starter(document) and not is_new_page:
            yield Problem(page, "It is empty.", "Fill it or forget it.")
