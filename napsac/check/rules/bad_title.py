"""A title has capitals, spaces or an extension, or lacks its directory.

Good: `projects/ledger-notes`. Bad: `Ledger Notes.md`. Assistants look for a file by its lawful
path, miss it, and make another. `--fix` renames the page, unless the name is taken.
"""

from collections import Counter
from collections.abc import Iterator

from napsac.check.findings import Problem
from napsac.check.repairs import Rename
from napsac.check.snapshot import Snapshot
from napsac.format import paths
from napsac.format.secrets import redacted
from napsac.memory.tree import Page

SEVERITY = "error"


def check(snapshot: Snapshot) -> Iterator[Problem]:
    tree = snapshot.tree
    holders = Counter(page.path or page.title for page in (*tree.files, *tree.directories))
    for page in (*tree.directories, *sorted(tree.files, key=lambda page: page.path)):
        name = page.path or page.title
        lawful = _lawful_title(page)
        if lawful == page.title:
            continue
        message = f"The title {page.title!r} is not a lawful path."
        if redacted(page.title) != page.title:
            yield Problem(page, message, "Rename it, leaving out the secret.")
        elif lawful is None:
            limit = paths.MAX_PATH_LENGTH
            yield Problem(page, message, f"Give it a name in words, under {limit} characters.")
        elif holders[lawful] > (name == lawful):
            yield Problem(page, message, f"Merge it with {lawful}, or choose another name.")
        else:
            holders[lawful] += 1
            rename = Rename(page, lawful) if snapshot.may_change(page) else None
            yield Problem(page, message, f"Rename it to {lawful}.", rename)


def _lawful_title(page: Page) -> str | None:
    """None for a title with no word in it, or one that would have to be cut."""
    if not paths.slug(page.title):
        return None
    if page.is_directory:
        return f"{paths.respell(page.title)}/"
    lawful = paths.respell(page.path)
    return lawful if paths.is_lawful(lawful) else None
