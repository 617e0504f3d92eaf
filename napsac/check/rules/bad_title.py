"""A title has capitals, spaces or an extension, or lacks its directory.

Good: `projects/ledger-notes`. Bad: `Ledger Notes.md`. Assistants look for a file by its valid
path, miss it, and make another. `--fix` renames the page, unless the name is taken.
"""

from collections import Counter
from collections.abc import Iterator

from napsac.check.findings import Problem
from napsac.check.repairs import Rename
from napsac.check.snapshot import Snapshot
from napsac.format import paths
from napsac.store.tree import Page
from napsac.text.secrets import redacted

SEVERITY = "error"


def check(snapshot: Snapshot) -> Iterator[Problem]:
    tree = snapshot.tree
    holders = Counter(page.path or page.title for page in (*tree.files, *tree.directories))
    for page in (*tree.directories, *sorted(tree.files, key=lambda page: page.path)):
        name = page.path or page.title
        valid = _valid_title(page)
        if valid == page.title:
            continue
        other_holders = holders[valid or ""] - (1 if name == valid else 0)
        message = f"The title {page.title!r} is not a valid path."
        if redacted(page.title) != page.title:
            yield Problem(page, message, "Rename it, leaving out the secret.")
        elif valid is None:
            limit = paths.MAX_PATH_LENGTH
            yield Problem(page, message, f"Give it a name in words, under {limit} characters.")
        elif other_holders:
            yield Problem(page, message, f"Merge it with {valid}, or choose another name.")
        else:
            holders[valid] += 1
            rename = Rename(page, valid) if snapshot.may_change(page) else None
            yield Problem(page, message, f"Rename it to {valid}.", rename)


def _valid_title(page: Page) -> str | None:
    """None for a title with no word in it, or one that would have to be cut."""
    if not paths.slug(page.title):
        return None
    if page.is_directory:
        return f"{paths.respell(page.title)}/"
    valid = paths.respell(page.path)
    return valid if paths.is_valid(valid) else None
