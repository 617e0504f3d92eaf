"""Files that say nearly the same. Pure."""

from napsac.format import paths
from napsac.markdown.document import Document
from napsac.store.tree import Page
from napsac.text.near_duplicates import resemblances


def lookalikes(files: dict[Page, Document]) -> list[tuple[Page, Page, float]]:
    """Near-duplicate files. Digests repeat their journals, and a journal's months each other."""
    pages = [
        page
        for page in files
        if not page.path.startswith(paths.DIGESTS) and not paths.is_earlier_part(page.path)
    ]
    found = resemblances([files[page].body for page in pages])
    return [(pages[later], pages[earlier], overlap) for later, earlier, overlap in found]
