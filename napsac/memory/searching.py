"""`memory_search`. Notion's own search sees only titles, so the pages are read and ranked here."""

from datetime import datetime, timedelta
from typing import NamedTuple

from napsac.errors import InvalidInput, NotionError
from napsac.format import paths
from napsac.format.text import clean, plural
from napsac.memory.ranking import Searchable, rank
from napsac.memory.reading import LEFT_OUT, count_within
from napsac.memory.results import SearchHit, SearchResult, joined_warnings
from napsac.memory.tree import Page, twin_warning
from napsac.memory.workspace import Workspace
from napsac.notion.page_markdown import read_page_markdown

MAX_AGE = timedelta(minutes=5)
# An edit time is cut to the minute, so it proves nothing until that minute is safely over.
_SETTLING = timedelta(minutes=2)
_MAX_QUERY_LENGTH = 2000


class _Remembered(NamedTuple):
    page: Page
    read_at: datetime
    file: Searchable


class Searcher:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._remembered: dict[str, _Remembered] = {}
        self._writes_seen = 0

    def search(self, query: str, tokens: int | None) -> SearchResult:
        query = clean(query).strip()
        if not 0 < len(query) <= _MAX_QUERY_LENGTH:
            raise InvalidInput(f"Give a query of 1 to {_MAX_QUERY_LENGTH:,} characters.")
        tree = self._workspace.tree()
        pages = tree.distinct_files()
        files, unread = self._read(pages)
        hits = [
            SearchHit(
                path=file.path,
                topic=file.header.text("topic") or paths.name_of(file.path),
                tags=file.header.items("tags"),
                snippet=snippet,
            )
            for file, snippet in rank(files, query)
        ]
        shown = count_within([len(hit.model_dump_json()) + 12 for hit in hits], tokens)
        left_out = f"{LEFT_OUT} {plural(len(hits) - shown, 'weaker result')}. Narrow the query."
        twins = {page.path for page in set(tree.files) - set(pages)}
        warning = joined_warnings(
            left_out if shown < len(hits) else None,
            f"Not searched, as Notion refused to show it: {', '.join(unread)}." if unread else None,
            *(twin_warning(tree.matches(hit.path)) for hit in hits[:shown] if hit.path in twins),
        )
        return SearchResult(results=hits[:shown], warning=warning)

    def _read(self, pages: list[Page]) -> tuple[list[Searchable], list[str]]:
        connection = self._workspace.notion.connection
        now = connection.now()
        # That a listing shows each page's edit time is unverified; our own writes are certain.
        earlier = self._remembered if connection.possible_writes == self._writes_seen else {}
        self._writes_seen = connection.possible_writes
        known = {
            page.id: seen
            for page in pages
            if (seen := earlier.get(page.id))
            and seen.page == page
            and page.edited + _SETTLING <= seen.read_at <= now <= seen.read_at + MAX_AGE
        }
        rest = [page for page in pages if page.id not in known]
        for page, file in zip(rest, self._workspace.read_each(self._analyse, rest), strict=True):
            known |= {page.id: _Remembered(page, now, file)} if file else {}
        self._remembered = known
        unread = [page.path for page in pages if page.id not in known]
        return [seen.file for seen in known.values()], unread

    def _analyse(self, page: Page) -> Searchable | None:
        try:
            markdown = self._workspace.notion.markdown(page.id)
        except NotionError as error:
            if not error.is_refusal:
                raise
            markdown = None
        if markdown is not None:
            return Searchable(page.path, *read_page_markdown(markdown))
        try:
            document = self._workspace.read(page)
        except NotionError as error:
            if not error.is_refusal:
                raise
            return None
        return Searchable(page.path, document.header, document.body)
