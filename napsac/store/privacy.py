"""Which files are withheld: the private ones, and all that repeats or continues a private journal.

`Document.private` says whether one page is marked. Pure.
"""

import re
from collections.abc import Iterable

from napsac.format import paths
from napsac.markdown.document import Document, join
from napsac.store.tree import Page, Tree

_SYNC_KEY = re.compile(r"\bsync\W*[:=]", re.IGNORECASE)


def as_private(document: Document) -> str:
    return join(document.header.setting("sync", "false"), document.body)


def withheld_among(all_paths: Iterable[str], marked: Iterable[str]) -> set[str]:
    """The `marked` paths, and the other parts and the digest of any journal among them."""
    withheld = set(marked)
    journals = {paths.journal_of(path) for path in withheld if paths.is_under(path, paths.JOURNAL)}
    return withheld | {path for path in all_paths if paths.journal_of(path) in journals}


def shareable(files: dict[Page, Document]) -> dict[Page, Document]:
    marked = (page.path for page, document in files.items() if document.private)
    withheld = withheld_among((page.path for page in files), marked)
    return {page: document for page, document in files.items() if page.path not in withheld}


def private_with(tree: Tree, path: str) -> list[Page]:
    """The other files that are withheld when the one at this path is private."""
    withheld = withheld_among((page.path for page in tree.files), [path]) - {path}
    return [page for page in tree.files if page.path in withheld]


def asks_to_publish(text: str, passage: str | None = None) -> bool:
    """Whether a write says `sync: true`, or replaces a `passage` that names the `sync` line."""
    if passage and _SYNC_KEY.search(passage):
        return True
    header = Document.from_text(text).header
    return bool(header.word("sync")) and not header.private_line
