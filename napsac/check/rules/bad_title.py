"""A title has capitals, spaces or an extension, or lacks its directory.

Good: `projects/ledger-notes`. Bad: `Ledger Notes.md`. Assistants look for a file by its lawful
path, miss it, and make another. `--fix` renames the page, unless the name is taken.
"""

from collections.abc import Iterator

from napsac.check.findings import Problem
from napsac.check.repairs import Rename
from napsac.check.secrets import redacted
from napsac.check.snapshot import Snapshot
from napsac.format import paths

SEVERITY = "error"


def check(snapshot: Snapshot) -> Iterator[Problem]:
    tree = snapshot.tree
    taken = {page.title for page in (*tree.files, *tree.directories)}
    for page in (*tree.directories, *sorted(tree.files, key=lambda page: page.path)):
        if page.is_directory:
            lawful = f"{paths.respell(page.title) or 'untitled'}/"
        else:
            lawful = page.title if paths.is_lawful(page.title) else paths.lawful_spelling(page.path)
        if lawful == page.title:
            continue
        message = f"The title {page.title!r} is not a lawful path."
        if redacted(page.title) != page.title:
            yield Problem(page, message, "Rename it, leaving out the secret.")
        elif lawful in taken:
            yield Problem(page, message, f"Merge it with {lawful}, or choose another name.")
        else:
            taken.add(lawful)
            rename = Rename(page, lawful) if snapshot.may_change(page) else None
            yield Problem(page, message, f"Rename it to {lawful}.", rename)
