"""A file is past its `ttl`.

Expiry is advice: nothing is removed unasked. `napsac prune` proposes such files.
"""

from collections.abc import Iterator

from napsac.check.findings import Problem
from napsac.check.snapshot import Snapshot
from napsac.store.index.survey import row_for

SEVERITY = "warning"


def check(snapshot: Snapshot) -> Iterator[Problem]:
    for page, document in snapshot.files.items():
        row = row_for(page, document)
        if row.expired(snapshot.today):
            yield Problem(page, f"Its ttl ran out on {row.runs_out}.", "Renew it or forget it.")
