"""Which file a link leads to, by Obsidian's rules and across a migration's respelling. Pure."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from napsac.format import paths
from napsac.format.addresses import linked_page_id
from napsac.format.header import ORIGINAL_NAME, Header
from napsac.links.aliases import aliases_in, logseq_titles
from napsac.links.written import MARKDOWN_SUFFIX, WrittenLink, links_in_header
from napsac.store.tree import Page


class _Place(NamedTuple):
    """A path that a file goes by: its own, or the one it had before a migration."""

    path: str
    page: Page
    # The file has been renamed since, so any other file of this name comes first.
    is_outdated: bool = False


class Names:
    """The files of a memory by name.

    By page id, `originals` has the name that a file was imported under, and `aliases` the other
    names that it gives itself. An alias counts only where no file has that name.
    """

    def __init__(
        self,
        files: list[Page],
        originals: Mapping[str, str] | None = None,
        aliases: Mapping[str, list[str]] | None = None,
    ) -> None:
        self.files, self.originals, self.aliases = files, originals or {}, aliases or {}
        self._by_id = {page.id: page for page in files}
        self._by_name: defaultdict[str, list[_Place]] = defaultdict(list)
        self._by_alias: defaultdict[str, list[_Place]] = defaultdict(list)
        for page in files:
            for place in self._places(page):
                self._by_name[_respelled(paths.name_of(place.path))].append(place)
            titles = logseq_titles(self.originals.get(page.id, ""))
            for alias in (*self.aliases.get(page.id, ()), *titles):
                self._by_alias[_respelled(_plain(alias))].append(_Place(page.path, page))

    @classmethod
    def with_headers(cls, files: list[Page], headers: Mapping[Page, Header]) -> "Names":
        originals = {page.id: header.text(ORIGINAL_NAME) for page, header in headers.items()}
        aliases = {page.id: aliases_in(header) for page, header in headers.items()}
        return cls(files, originals, aliases)

    def target(self, link: WrittenLink, source: Page) -> Page | None:
        """Of several files that fit, the one in the source's folder, or else nearest the top."""
        places = self._fitting(link, source)
        if link.kind == "name" and len({place.page.path for place in places}) > 1:
            return None
        folders = tuple(f"{_respelled(folder)}/" for folder in self._folders(source))

        def distance(place: _Place) -> tuple[bool, int, str]:
            is_elsewhere = not _respelled(place.path).startswith(folders)
            return is_elsewhere, place.path.count("/"), place.path

        return min(places, key=distance).page if places else None

    def in_header(self, header: Header) -> Iterator[tuple[str, str, Page | None]]:
        """Each `supersedes` or `related` name with its key, and its file if only one fits."""
        for link in links_in_header(header):
            if link.key:
                pages = [place.page for place in self._fitting(link, None)]
                is_certain = len({page.path for page in pages}) == 1
                yield link.key, link.name, pages[0] if is_certain else None

    def beside(self, name: str, source: Page) -> Page | None:
        """The file at this path from the source's folder, as any Markdown reader would find it."""
        places = self._beside(name, source)
        return places[0].page if places else None

    def _fitting(self, link: WrittenLink, source: Page | None) -> list[_Place]:
        name = _plain(link.name)
        if page := self._by_id.get(linked_page_id(link.name) or name):
            return [_Place(page.path, page)]
        if source and name.startswith(("./", "../")):
            return self._beside(name, source)
        if source and link.kind == "relative" and (places := self._beside(name, source)):
            return places
        may_be_cut = "/" not in name or (link.kind != "name" and not name.startswith("/"))
        places = self._named(name.lstrip("/"), may_be_cut=may_be_cut)
        if not places and link.kind == "wikilink":
            return self._by_alias.get(_respelled(name), [])
        return places

    def _beside(self, name: str, source: Page) -> list[_Place]:
        for folder in self._folders(source):
            path = posixpath.normpath(posixpath.join(folder, _plain(name)))
            if not path.startswith(("..", "/")) and (places := self._named(path)):
                return places
        return []

    def _named(self, path: str, *, may_be_cut: bool = False) -> list[_Place]:
        """The places that fit best. A path that `may_be_cut` can lack its first folders."""
        valid = _respelled(path)
        by_fit: defaultdict[tuple[bool, bool, bool], list[_Place]] = defaultdict(list)
        for place in self._by_name.get(paths.name_of(valid), ()):
            theirs = _respelled(place.path)
            if theirs == valid or (may_be_cut and theirs.endswith(f"/{valid}")):
                is_respelled = not f"/{place.path}".endswith(f"/{path}")
                by_fit[place.is_outdated, theirs != valid, is_respelled].append(place)
        return by_fit[min(by_fit)] if by_fit else []

    def _places(self, page: Page) -> list[_Place]:
        places = [_Place(_plain(page.path), page)]
        if original := _plain(self.originals.get(page.id, "")):
            # A migration numbers names that collide.
            given = rf"{re.escape(paths.respell(paths.name_of(original)) or 'untitled')}(-\d+)?"
            is_outdated = not re.fullmatch(given, paths.name_of(page.path))
            places.insert(len(places) if is_outdated else 0, _Place(original, page, is_outdated))
        return places

    def _folders(self, source: Page) -> list[str]:
        page = self._by_id.get(source.id, source)
        return [posixpath.dirname(place.path) for place in self._places(page)]


def _plain(name: str) -> str:
    return MARKDOWN_SUFFIX.sub("", paths.normal(name)).casefold()


def _respelled(path: str) -> str:
    """A segment with no letter or digit stays as it is."""
    return "/".join(paths.respell(segment) or segment for segment in path.split("/"))
