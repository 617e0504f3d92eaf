"""`move` respells links on the pages, and a second run must not take that for an edit. Pure."""

from collections.abc import Mapping
from dataclasses import replace

from napsac.format.header import split_frontmatter
from napsac.links.targets import Names
from napsac.links.written import links_in_file, with_names
from napsac.markdown.document import Document, join
from napsac.pack.found import SourceFile
from napsac.store.tree import Page


class MovedLinks:
    """Where links led when the files were imported, and where they lead now."""

    def __init__(
        self, pages: list[Page], page_of: Mapping[SourceFile, Page], read: Mapping[Page, Document]
    ) -> None:
        first_paths = {page: file.path for file, page in page_of.items()}
        originals = {page.id: file.original_name or "" for file, page in page_of.items()}
        self._now = Names.with_headers(pages, {page: one.labels for page, one in read.items()})
        as_imported = [replace(page, path=first_paths.get(page, page.path)) for page in pages]
        self._then = Names(as_imported, originals, self._now.aliases)

    def as_on_page(self, file: SourceFile, page: Page, there: Document) -> SourceFile:
        """The file with the page's spelling of each link that still leads to the same page."""
        ours = links_in_file(file.header, file.body)
        theirs = links_in_file(there.frontmatter, there.body)
        if len(ours) != len(theirs):
            return file
        new_names = {}
        for old, new in zip(ours, theirs, strict=True):
            meant, found = self._then.target(old, page), self._now.target(new, page)
            if old.name != new.name and meant and found and meant.id == found.id:
                new_names[old] = there.text[new.start : new.end]
        if not new_names:
            return file
        header, body = split_frontmatter(with_names(join(file.header, file.body), new_names))
        return replace(file, header=header, body=body)
