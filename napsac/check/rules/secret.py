"""A file holds a well-known kind of key or token.

Everyone who can open the memory, and every assistant that loads it, can read it. The finding
gives the kind and the line of `napsac get`, never the secret. Passwords have no telling form
and are not found.
"""

from collections.abc import Iterator

from napsac.check.findings import Problem
from napsac.check.secrets import find_secrets
from napsac.check.snapshot import Snapshot

SEVERITY = "error"


def check(snapshot: Snapshot) -> Iterator[Problem]:
    remedy = "Revoke it, then delete it: page history keeps the old text."
    for page, document in snapshot.files.items():
        for kind, _ in find_secrets(page.title):
            yield Problem(page, f"The title holds {kind}.", remedy)
        for kind, line in find_secrets(document.text.replace("\\", "")):
            yield Problem(page, f"Line {line} holds {kind}.", remedy)
