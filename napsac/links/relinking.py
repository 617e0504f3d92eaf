"""Which files a file links to, and keeping those links whole when files move. Pure."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from urllib.parse import quote

from napsac.format import paths
from napsac.format.header import Header
from napsac.links.targets import Names
from napsac.links.written import (
    MARKDOWN_SUFFIX,
    WrittenLink,
    links_in_body,
    links_in_file,
    links_in_header,
    with_names,
    without_links,
)
from napsac.markdown.blocks import rich_texts, walk
from napsac.markdown.document import Document, join
from napsac.markdown.notion_markdown import without_colours
from napsac.markdown.runs import Block, mentioned_page, run_of
from napsac.store.tree import Page


def mentions(blocks: list[Block]) -> Iterator[tuple[str, str]]:
    """The id and the text of each page mention."""
    for block in walk(blocks):
        for item in (item for text in rich_texts(block) for item in text):
            if page_id := mentioned_page(item):
                yield page_id, run_of(item).text


def typed_in_header(document: Document) -> list[WrittenLink]:
    """Without mentions and addresses, which follow their pages by themselves."""
    mentioned = {part for _, text in mentions(document.header_blocks) for part in text.split(", ")}
    links = links_in_header(document.header)
    return [link for link in links if "://" not in link.name and link.name not in mentioned]


def linked_among(
    targets: Sequence[Page], names: Names, source: Page, header: Header, text: str
) -> list[Page]:
    """The targets that a file links to, mentions, or names by their path.

    `text` may be in our Markdown or in Notion's, with or without the header.
    """
    text = without_colours(text).replace("<br>", "\n")
    in_text = links_in_body(text, header)
    led_to = (names.target(link, source) for link in (*links_in_header(header), *in_text))
    linked_paths = {page.path for page in led_to if page}
    rest = without_links(text, in_text).replace("\\", "").lower()
    undashed = rest.replace("-", "")
    return [
        page
        for page in targets
        if page.path in linked_paths
        or page.id.replace("-", "") in undashed
        or _is_named(page.path.lower(), rest)
    ]


def _is_named(path: str, prose: str) -> bool:
    name = paths.name_of(path)
    if name not in prose:
        return False
    by_path = rf"(?<![\w-]){re.escape(path)}(?![\w/-])"
    by_file_name = rf"(?<![\w/-]){re.escape(name)}\.md"
    return re.search(f"{by_path}|{by_file_name}", prose) is not None


def spelled_as_on_page(
    header: Header | None, body: str, page: Page, there: Document, names: Names
) -> str | None:
    """A file's text with its page's spelling of each link that leads to the same file.

    None if that changes nothing.
    """
    ours, theirs = links_in_file(header, body), links_in_file(there.frontmatter, there.body)
    if len(ours) != len(theirs):
        return None
    new_names = {}
    for old, new in zip(ours, theirs, strict=True):
        meant = names.target(old, page) if old.name != new.name else None
        if meant and meant == names.target(new, page):
            new_names[old] = there.text[new.start : new.end]
    return with_names(join(header, body), new_names) if new_names else None


def relative_address(target: str, source: str) -> str:
    """The way to one path from the folder of another."""
    return posixpath.relpath(f"/{target}", posixpath.dirname(f"/{source}"))


def _as_address(path: str) -> str:
    return re.sub(r"[\s()<>#?%]", lambda found: quote(found[0]), path)


class Relinker:
    """Respells the links that a set of moves, each a page and its new path, would lead astray.

    A new spelling leads to no other file before the moves either, so a stopped run that has
    rewritten some files can be repeated.
    """

    def __init__(self, names: Names, moves: Mapping[Page, str]) -> None:
        self._paths = {page.id: path for page, path in moves.items()}
        # When one of two twins moves away, links to their path stay with the other.
        files = sorted(names.files, key=lambda page: page.id in self._paths)
        moved = [replace(page, path=self._path(page)) for page in files]
        staying = {key: name for key, name in names.originals.items() if key not in self._paths}
        self._before = Names(files, names.originals, names.aliases)
        self._after = Names(moved, names.originals, names.aliases)
        # A reader who does not know where a moved file was imported from must find it too.
        self._after_plainly = Names(moved, staying, names.aliases)

    def relinked(self, page: Page, document: Document) -> str:
        """The file's text after the moves. Nothing changes but the names inside links."""
        header = document.frontmatter
        if header and header.lines:
            lines = self._respelled("\n".join(header.lines), typed_in_header(document), page)
            header = Header(tuple(lines.split("\n")))
        links = links_in_body(document.body, document.header)
        return join(header, self._respelled(document.body, links, page))

    def _path(self, page: Page) -> str:
        return self._paths.get(page.id, page.path)

    def _respelled(self, text: str, links: list[WrittenLink], source: Page) -> str:
        new_names = {}
        for link in links:
            target = self._before.target(link, source)
            if target and not self._survives(link, source, target):
                name = self._new_name(link, source, target)
                new_names[link] = _as_address(name) if link.kind == "relative" else name
        return with_names(text, new_names)

    def _survives(self, link: WrittenLink, source: Page, target: Page) -> bool:
        if link.kind == "name" and target.id in self._paths and link.name != target.id:
            return False
        if link.kind == "relative" and self._before.beside(link.name, source):
            # Obsidian would still find it by its name alone, but no other reader would.
            found = self._after_plainly.beside(link.name, source)
            if found is None or found.id != target.id:
                return False
        return self._leads_to(target, link, source)

    def _leads_to(self, target: Page, link: WrittenLink, source: Page) -> bool:
        found = (names.target(link, source) for names in (self._after, self._after_plainly))
        return all(page and page.id == target.id for page in found)

    def _new_name(self, link: WrittenLink, source: Page, target: Page) -> str:
        spellings = self._spellings(link, source, target)
        for name in spellings:
            respelled = link._replace(name=name)
            is_free = self._before.target(respelled, source) in (None, target)
            if is_free and self._leads_to(target, respelled, source):
                return name
        return spellings[0]

    def _spellings(self, link: WrittenLink, source: Page, target: Page) -> list[str]:
        """Ways to write the target's new path, those most like the old link first."""
        path = self._path(target)
        if link.kind == "name":
            return [path]
        path += "".join(MARKDOWN_SUFFIX.findall(link.name))
        if link.kind == "wikilink":
            return [path, f"/{path}"]
        relative = relative_address(path, self._path(source))
        if link.name.startswith("./") and not relative.startswith("../"):
            relative = f"./{relative}"
        if link.name.startswith("/"):
            return [f"/{path}"]
        is_from_root = "/" in link.name and not self._before.beside(link.name, source)
        return [path, f"/{path}"] if is_from_root else [relative, f"/{path}"]
