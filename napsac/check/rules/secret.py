"""A file or a system page holds a well-known kind of key or token.

Everyone who can open the memory, and every assistant that loads it, can read it. The finding
gives the kind and the line of `napsac get`, never the secret. Passwords have no telling form
and are not found.
"""

from collections.abc import Iterator

from napsac.check.findings import Problem
from napsac.check.snapshot import Snapshot
from napsac.format import paths
from napsac.format.secrets import find_secrets
from napsac.markdown.document import to_markdown

SEVERITY = "error"


def check(snapshot: Snapshot) -> Iterator[Problem]:
    tree = snapshot.tree
    remedy = "Revoke it, then delete it: page history keeps the old text."
    texts = {page: document.text for page, document in snapshot.files.items()}
    if conventions := tree.system_page(paths.CONVENTIONS):
        texts[conventions] = snapshot.conventions_text
    if index := tree.system_page(paths.INDEX):
        # Rows only repeat their files, where the secret is reported.
        rows = {entry.block["id"] for entry in snapshot.index.entries}
        texts[index] = to_markdown([b for b in snapshot.index.blocks if b["id"] not in rows])
    for page in (*tree.files, *tree.directories):
        for kind, _ in find_secrets(page.title):
            yield Problem(page, f"The title holds {kind}.", remedy)
    for page, text in texts.items():
        for kind, line in find_secrets(text.replace("\\", "")):
            place = f"Line {line}" if page.path else "It"
            yield Problem(page, f"{place} holds {kind}.", remedy)
