"""Two files' words overlap by 0.85 or more (Jaccard).

Copies drift apart and then contradict each other. Digests are left out, since they repeat
their journals on purpose.
"""

from collections.abc import Iterator

from napsac.check.findings import Problem
from napsac.check.snapshot import Snapshot
from napsac.store.lookalikes import lookalikes

SEVERITY = "warning"


def check(snapshot: Snapshot) -> Iterator[Problem]:
    for page, other, overlap in lookalikes(snapshot.files):
        if page.path != other.path:
            message = f"Its words overlap with {other.path} by {overlap:.2f}."
            yield Problem(page, message, "Merge them, then forget one.")
