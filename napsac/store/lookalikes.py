"""Files that say nearly the same. Pure."""

from napsac.format import paths
from napsac.markdown.document import Document
from napsac.store.tree import Page
from napsac.text.near_duplicates import resemblances


def lookalikes(files: dict[Page, Document]) -> list[tuple[Page, Page, float]]:
    """Near-duplicate files, but for digests and the parts of one journal, which rightly repeat."""
    pages = [page for page in files if not page.path.startswith(paths.DIGESTS)]
    found = resemblances([files[page].body for page in pages])
    pairs = [(pages[later], pages[earlier], overlap) for later, earlier, overlap in found]
    return [pair for pair in pairs if not _are_one_journal(pair[0], pair[1])]


def _are_one_journal(one: Page, other: Page) -> bool:
    journal = paths.journal_of(one.path)
    return journal is not None and journal == paths.journal_of(other.path)
