"""`memory_search`. Notion's own search sees only titles, so the pages are read and ranked here."""

import json
from datetime import datetime, timedelta
from typing import NamedTuple

from napsac.errors import InvalidInput
from napsac.format import paths
from napsac.format.budget import LEFT_OUT, characters_in, count_tokens, count_within
from napsac.format.rows import has_tag
from napsac.results import joined_warnings
from napsac.search.query import Query
from napsac.search.ranking import Hit, rank
from napsac.search.results import SearchHit, SearchResult
from napsac.search.scope import Scope
from napsac.search.searchable import Searchable
from napsac.store.readings import Readings
from napsac.store.texts import Texts, is_settled
from napsac.store.tree import Page
from napsac.store.workspace import Workspace
from napsac.text.plain import clean, one_line, plural, shorten

MAX_AGE = timedelta(minutes=5)
_MAX_QUERY_LENGTH = 2000
_LONGEST_NAMING = 200
# The JSON around the results.
_ENVELOPE_TOKENS = 10


class _Remembered(NamedTuple):
    read_at: datetime
    # How many writes the connection had sent by then.
    writes: int
    file: Searchable


class Searcher:
    """It keeps the files that it has analysed for a few minutes, with or without a cache file."""

    def __init__(self, workspace: Workspace, tokens: int | None) -> None:
        self._workspace, self._texts, self._tokens = workspace, Texts(workspace), tokens
        self._remembered: dict[Page, _Remembered] = {}

    def search(
        self, text: str, *, limit: int | None, directory: str | None, tag: str | None, fresh: bool
    ) -> SearchResult:
        text = clean(text).strip()
        if not 0 < len(text) <= _MAX_QUERY_LENGTH:
            raise InvalidInput(f"Give a query of 1 to {_MAX_QUERY_LENGTH:,} characters.")
        if limit is not None and limit < 1:
            raise InvalidInput(f"The limit is {limit}. Give 1 or more, or leave it out.")
        scope = Scope.listed(self._workspace, directory)
        readings = self._read(scope, fresh=fresh)
        files = list(readings.contents.values())
        if tag:
            files = [file for file in files if has_tag(file.labels.items("tags"), tag)]
        query = Query(text, files)
        note = _note_on_words(query, scope, tag) if files else _note_on_no_files(scope, tag)
        warning = joined_warnings(note, readings.warning)
        hits = rank(files, query)[:limit]
        return _within_budget(hits, warning, scope.twin_warnings(), self._tokens)

    def _read(self, scope: Scope, *, fresh: bool) -> Readings[Searchable]:
        now, writes = self._workspace.now(), self._workspace.notion.connection.possible_writes

        def still_holds(page: Page, seen: _Remembered) -> bool:
            # Notion may be slow to move an edit time, so any write of our own starts afresh.
            is_recent = seen.read_at <= now <= seen.read_at + MAX_AGE
            return is_recent and seen.writes == writes and is_settled(page.edited, seen.read_at)

        remembered = {} if fresh else self._remembered
        known = {page: seen for page, seen in remembered.items() if still_holds(page, seen)}
        pages = scope.files
        rest = [page for page in pages if page not in known]
        texts = self._texts.read(scope.tree, rest, within=scope.top_directory, fresh=fresh)
        for page, text in texts.contents.items():
            file = Searchable(page.path, text.header, text.readable, text.written)
            known[page] = _Remembered(now, writes, file)
        self._remembered = known
        files = {page: known[page].file for page in pages if page in known}
        return Readings(files, scope.tree.unlisted | texts.unread)


def _quoted(word: str) -> str:
    return f'"{shorten(one_line(word), 60)}"'


def _place(scope: Scope) -> str:
    return f" in {scope.prefix}" if scope.prefix else ""


def _note_on_no_files(scope: Scope, tag: str | None) -> str | None:
    if tag and not scope.warning:
        return f"No file{_place(scope)} has the tag {_quoted(tag)}."
    return scope.warning


def _note_on_words(query: Query, scope: Scope, tag: str | None) -> str | None:
    """Results that match only a question's other words can look like an answer."""
    among = _place(scope) + (f" tagged {_quoted(tag)}" if tag else "")
    absent = shorten(" or ".join(map(_quoted, query.absent)), _LONGEST_NAMING)
    swaps = (f"{_quoted(used)} for {_quoted(typed)}" for typed, used in query.stand_ins.items())
    used = shorten(", ".join(swaps), _LONGEST_NAMING)
    return joined_warnings(
        f"No file{among} has {absent}." if absent else None,
        f"Used {used}, which no file{among} has." if used else None,
    )


def _within_budget(
    hits: list[Hit], warning: str | None, twin_warnings: dict[str, str], tokens: int | None
) -> SearchResult:
    if tokens is not None:
        tokens = max(tokens - count_tokens(json.dumps(warning)) - _ENVELOPE_TOKENS, 0)
    results, sizes, total = [], [], 0
    for file, score, snippet in hits:
        result = SearchHit(
            path=file.path,
            topic=file.labels.text("topic") or paths.name_of(file.path),
            tags=file.labels.items("tags"),
            snippet=snippet(),
            score=round(score, 3),
        )
        results.append(result)
        as_sent = json.dumps(result.model_dump(), ensure_ascii=False)
        sizes.append(len(f"{as_sent}, {twin_warnings.get(file.path, '')} "))
        total += sizes[-1]
        if tokens is not None and total > characters_in(tokens):
            break
    del results[count_within(sizes, tokens) :]
    left_out = len(hits) - len(results)
    warning = joined_warnings(
        warning,
        f"{LEFT_OUT} {plural(left_out, 'weaker result')}. Narrow the query." if left_out else None,
        *(twin_warnings.get(result.path) for result in results),
    )
    return SearchResult(results=results, warning=warning)
