"""Two files' words overlap by 0.85 or more (Jaccard).

Copies drift apart and then contradict each other. Digests and the earlier parts of journals are
left out, since they rightly repeat.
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
