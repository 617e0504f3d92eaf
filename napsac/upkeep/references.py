"""How one file names another: in its header, in its text, or by a link."""

import re
from collections import defaultdict
from collections.abc import Iterator

from napsac.format import paths
from napsac.format.header import Header
from napsac.format.links import linked_page_id
from napsac.memory.tree import Page

LINK_KEYS = ("supersedes", "related")


class Names:
    """Finds the file that a value of `supersedes` or `related` means."""

    def __init__(self, files: list[Page]) -> None:
        self._pages: defaultdict[str, list[Page]] = defaultdict(list)
        for page in files:
            lawful = paths.respell(page.path)
            for name in {page.id, lawful, paths.name_of(lawful)}:
                self._pages[name].append(page)

    def resolve(self, name: str) -> Page | None:
        """A path, a link, or a bare name that only one file has."""
        pages = self._pages.get(linked_page_id(name) or paths.respell(name), [])
        return pages[0] if len({page.path for page in pages}) == 1 else None

    def in_header(self, header: Header) -> Iterator[tuple[str, str, Page | None]]:
        """Each key, name and the file it leads to."""
        for key in LINK_KEYS:
            for name in header.items(key):
                if name.lower() != "none":
                    yield key, name, self.resolve(name)


def names_in_text(text: str, page: Page) -> bool:
    path, name = re.escape(page.path), re.escape(paths.name_of(page.path))
    named = rf"(?<![\w-]){path}(?![\w/-])|\[\[{name}\]\]|(?<![\w/-]){name}\.md"
    linked = page.id.replace("-", "") in text.replace("-", "")
    return linked or re.search(named, text.replace("\\", ""), re.IGNORECASE) is not None


def renamed_in(header: Header, names: Names, page: Page, path: str) -> Header:
    """The header with its names for this page replaced by a path. Links need no change."""
    lines = list(header.lines)
    for key, name, target in names.in_header(header):
        if target and target.id == page.id and not linked_page_id(name):
            whole_name = re.compile(rf"(?<![\w/.-]){re.escape(name)}(?![\w/.:-])")
            for at in header.span_of(key):
                lines[at] = whole_name.sub(path, lines[at])
    return Header(tuple(lines))
