"""A file has nothing below its header.

A new `context/general`, a journal that has just rolled over and a cleared to-do list do not count.
"""

from collections.abc import Iterator

from napsac.check.findings import Problem
from napsac.check.snapshot import Snapshot
from napsac.format import paths
from napsac.format.housekeeping import OPEN_LISTS
from napsac.store.starter import is_starter

SEVERITY = "warning"


def check(snapshot: Snapshot) -> Iterator[Problem]:
    for page, document in snapshot.files.items():
        is_new_page = any(map(paths.is_earlier_part, document.header.items("related")))
        may_be_empty = is_starter(document) or is_new_page or page.path in OPEN_LISTS
        if not document.body and not may_be_empty:
            yield Problem(page, "It is empty.", "Fill it or forget it.")
