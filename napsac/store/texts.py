"""The text of many files in the fewest requests, through the cache when there is one.

These texts are for finding things. No write's content may be planned from them.
"""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from napsac.errors import NotionError
from napsac.format import paths
from napsac.format.header import Header, split_frontmatter
from napsac.markdown.document import Document
from napsac.markdown.notion_markdown import (
    hides_something,
    is_plain,
    read_page_markdown,
    readable_text,
    with_titles,
)
from napsac.markdown.privacy import private_mark
from napsac.notion.failures import unless_refused
from napsac.store.cache import LIFE, Cache, Copy, Spelling
from napsac.store.privacy import private_with
from napsac.store.readings import Readings
from napsac.store.tree import Page, Tree
from napsac.store.workspace import Workspace

# An edit time is cut to the minute, so another edit can hide behind it until that minute is
# over. The rest is for Notion's servers to agree.
_SETTLING = timedelta(seconds=65)


class FileText(NamedTuple):
    header: Header
    readable: str
    """The body as a person reads it."""
    written: str
    """The body with its marks and link targets, close to how `get` spells it."""
    source: str
    """The whole page as it came, with the address of every link and mention."""
    is_complete: bool
    """Whether it has every word that `get` would show."""


def is_settled(edited: datetime, read_at: datetime) -> bool:
    """Whether any edit after this reading must move the page's edit time."""
    return edited + _SETTLING <= read_at


class Texts:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._cache = workspace, workspace.cache

    def read(
        self, tree: Tree, pages: Sequence[Page], *, within: str | None = None, fresh: bool = False
    ) -> Readings[FileText]:
        """These files of a tree that was just listed: all of it, or the directory `within`."""
        known = self.cached(tree, pages, within=within, fresh=fresh)
        titles, listed_at = titles_in(tree), self._workspace.now()
        rest = [page for page in pages if page not in known]
        # A journal's page decides whether its parts may be kept, and all of them its digest.
        digests = [page for page in rest if _is_digest(page)]
        parts = [page for page in rest if paths.is_earlier_part(page.path)]
        others = [page for page in rest if not _follows_a_journal(page)]
        unread: dict[Page, NotionError] = {}
        for group in (others, parts, digests):
            read = self._workspace.read_all(
                group, lambda page: self._read_text(tree, page, titles, listed_at)
            )
            known |= read.contents
            unread |= read.unread
        return Readings({page: known[page] for page in pages if page in known}, unread)

    def cached(
        self, tree: Tree, pages: Sequence[Page], *, within: str | None = None, fresh: bool = False
    ) -> dict[Page, FileText]:
        """The texts that need no request. Copies that the tree shows to be outdated are removed."""
        if self._cache is None:
            return {}
        now, titles = self._workspace.now(), titles_in(tree)
        listed = {page.id: page for page in tree.unconfined().files}
        wanted = {page.id: page for page in pages}
        # Only a whole tree shows that a digest's journal is gone.
        orphans = _digests_without_journal(listed.values()) if within is None else set()

        def keep(copy: Copy) -> bool:
            if abs(now - copy.read_at) >= LIFE or (fresh and copy.page_id in wanted):
                return False
            if copy.page_id in orphans:
                return False
            if copy.page_id in listed:
                return copy.edited == listed[copy.page_id].edited
            would_be_listed = copy.root_id == tree.root_id and within in (None, copy.directory)
            return not would_be_listed

        texts = {}
        for copy in self._cache.load(keep):
            if copy.page_id in wanted and (text := _text_of(copy.spelling, copy.text, titles)):
                texts[wanted[copy.page_id]] = text
        return texts

    def read_document(self, tree: Tree, page: Page, listed_at: datetime) -> Document:
        """A file as `get` reads it, always from Notion. The cache takes a copy."""
        document = self._workspace.read(page)
        self._keep(tree, page, "get", None if document.private else document.text, listed_at)
        return document

    def _read_text(
        self, tree: Tree, page: Page, titles: Mapping[str, str], listed_at: datetime
    ) -> FileText:
        """One request however deep the page is. Its blocks serve when that leaves something out."""
        markdown = unless_refused(self._workspace.notion.markdown, page.id)
        text = None if markdown is None else _text_of("notion", markdown, titles)
        if text is None:
            return _from_get(self.read_document(tree, page, listed_at).text)
        self._keep(tree, page, "notion", None if _may_be_private(text) else markdown, listed_at)
        return text

    def _keep(
        self, tree: Tree, page: Page, spelling: Spelling, text: str | None, listed_at: datetime
    ) -> None:
        """The text is None for a private file, of which the cache must hold nothing."""
        if self._cache is None:
            return
        if text is None:
            others = private_with(tree.unconfined(), page.path)
            self._cache.remove([one.id for one in (page, *others)])
        elif _follows_a_journal(page) and not _journal_is_public(page, tree, self._cache):
            return
        elif is_settled(page.edited, listed_at):
            copy = Copy(
                page_id=page.id,
                root_id=tree.root_id,
                directory=page.directory,
                edited=page.edited,
                read_at=listed_at,
                spelling=spelling,
                text=text,
            )
            self._cache.save(copy, unless_dropped_after=listed_at - _SETTLING)


def _is_digest(page: Page) -> bool:
    return paths.is_under(page.path, paths.DIGESTS)


def _digests_without_journal(files: Collection[Page]) -> set[str]:
    """Their page ids. They repeat a text that has been forgotten."""
    expected = {paths.digest_of(page.path) for page in files}
    digests = filter(_is_digest, files)
    return {page.id for page in digests if paths.respell(page.path) not in expected}


def _follows_a_journal(page: Page) -> bool:
    return _is_digest(page) or paths.is_earlier_part(page.path)


def _journal_is_public(page: Page, tree: Tree, cache: Cache) -> bool:
    """Only public files are cached, so the cache tells without a request."""
    journal = tree.journal_pages(paths.journal_of(page.path) or "")
    deciding = journal if _is_digest(page) else journal[-1:]
    return bool(deciding) and all(cache.holds(one.id) for one in deciding)


def titles_in(tree: Tree) -> dict[str, str]:
    """By page id."""
    pages = (*tree.on_root, *tree.directories, *tree.unconfined().files)
    return {page.id: page.title for page in pages}


def _text_of(spelling: Spelling, text: str, titles: Mapping[str, str]) -> FileText | None:
    """None if Notion's Markdown leaves out what only the blocks can tell."""
    if spelling == "get":
        return _from_get(text)
    markdown = with_titles(text, titles)
    if hides_something(markdown):
        return None
    return FileText(*read_page_markdown(markdown), text, is_plain(markdown))


def _from_get(text: str) -> FileText:
    header, body = split_frontmatter(text)
    return FileText(header or Header(), readable_text(body), body, text, is_complete=True)


def _may_be_private(text: FileText) -> bool:
    """Notion's Markdown is laid out unlike `get`'s, so here the mark counts on any line."""
    lines = f"{text.readable}\n{text.written}".split("\n")
    return any(private_mark(text.header, "> " + line.lstrip(" \t>")) for line in lines)
