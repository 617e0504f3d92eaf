"""Every line that holds a text, numbered and spelled as `get` gives it."""

import re
import unicodedata
from collections.abc import Iterator, Mapping

from napsac.errors import InvalidInput
from napsac.format import paths
from napsac.markdown.inline_parser import parse_inline
from napsac.markdown.inline_writer import read_inline
from napsac.markdown.runs import text_of
from napsac.results import joined_warnings
from napsac.search.results import GrepLine, GrepResult
from napsac.search.scope import Scope
from napsac.store.archive import archived_pages, is_edit_log
from napsac.store.readings import Readings
from napsac.store.texts import FileText, Texts, titles_in
from napsac.store.tree import Page
from napsac.store.versions import small_edits_on
from napsac.store.workspace import Workspace
from napsac.text.folding import caseless
from napsac.text.plain import clean

MAX_TEXT_LENGTH = 2000
# What `get` and Notion's Markdown may each write in their own way, whole or cut off: a tag, an
# entity, a list item's number, and the edges of a link.
_SPELLED_DIFFERENTLY = re.compile(
    r"<[^<>]*+>?|\w++>|&#?\w*+;?|#?\w++;|^\W*+\d++\.|%\w{,2}|[\[\]()]"
)
_PAGE_ID = re.compile(r"[0-9a-f]{32}")


def grep(
    workspace: Workspace,
    text: str,
    *,
    directory: str | None,
    archive: bool,
    match_case: bool,
    fresh: bool,
) -> GrepResult:
    """The cache only rules files out. Every line that is returned has just come from Notion."""
    wanted = SoughtText(text, match_case=match_case)
    scope = Scope.listed(workspace, directory)
    tree, listed_at = scope.tree, workspace.now()
    files = sorted((page for page in tree.files if scope.holds(page.path)), key=_by_path)
    texts = Texts(workspace)
    cached = texts.cached(tree, files, within=scope.top_directory, fresh=fresh)
    titles = {page_id.replace("-", ""): title for page_id, title in titles_in(tree).items()}
    files = [page for page in files if page not in cached or wanted.may_be_in(cached[page], titles)]

    def in_file(page: Page) -> list[GrepLine]:
        document = texts.read_document(tree, page, listed_at)
        return list(wanted.lines_of(document.text, page.path, page.url))

    def in_archived(page: Page) -> list[GrepLine]:
        # Not through `texts`: what was forgotten must not come back into the cache.
        if not is_edit_log(page):
            return list(wanted.lines_of(workspace.read(page).text, _archive_name(page), page.url))
        # One page has a day's small edits to every file, so `directory` is asked of each edit.
        return [
            line
            for edit in small_edits_on(page, workspace.notion.children(page.id))
            if edit.label and scope.holds(edit.label.path)
            for line in wanted.lines_of(edit.text or "", edit.title, edit.url)
        ]

    found = workspace.read_all(files, in_file)
    archived = archived_pages(workspace, tree) if archive else []
    in_scope = [page for page in archived if is_edit_log(page) or scope.holds(page.path)]
    kept = workspace.read_all(in_scope, in_archived)
    lines = [line for lines in (found.contents | kept.contents).values() for line in lines]
    twin_warnings = scope.twin_warnings()
    warning = joined_warnings(
        None if any(kept.contents.values()) else scope.warning,
        Readings({}, tree.unlisted | found.unread | kept.unread).warning,
        *map(twin_warnings.get, dict.fromkeys(line.path for line in lines)),
    )
    return GrepResult(lines=lines, warning=warning)


def _by_path(page: Page) -> tuple[str, float]:
    return page.path, -page.edited.timestamp()


def _archive_name(page: Page) -> str:
    """A page that was dragged into the archive still has a file's title."""
    return page.title if paths.is_archived(page.title) else f"{paths.ARCHIVE}/{page.title}"


class SoughtText:
    """What a grep looks for: the lines that hold it, and the cached files that cannot."""

    def __init__(self, text: str, *, match_case: bool) -> None:
        text = clean(text).strip("\n")
        if not text.strip() or len(text) > MAX_TEXT_LENGTH or "\n" in text:
            raise InvalidInput(f"Give one line of text, of 1 to {MAX_TEXT_LENGTH:,} characters.")
        self._match_case = match_case
        self._text = self._comparable(text)
        self._pieces = [_letters_and_digits(piece) for piece in _SPELLED_DIFFERENTLY.split(text)]

    def _comparable(self, text: str) -> str:
        return unicodedata.normalize("NFC", text) if self._match_case else caseless(text)

    def lines_of(self, text: str, path: str, url: str) -> Iterator[GrepLine]:
        for number, line in enumerate(text.split("\n"), 1):
            # People type what they see in Notion, without `get`'s escapes and style marks.
            unmarked = (text_of(read(line, {})) for read in (read_inline, parse_inline))
            if self._text in self._comparable("\n".join((line, *unmarked))):
                yield GrepLine(path=path, line=number, text=line, url=url)

    def may_be_in(self, file: FileText, titles: Mapping[str, str]) -> bool:
        if not file.is_complete:
            return True
        # A mention follows its page's title, with no edit to the page that it stands on.
        mentioned = [titles.get(page_id, "") for page_id in _PAGE_ID.findall(file.source)]
        forms = (*file.header.lines, file.readable, file.written, file.source, *mentioned)
        everything = _letters_and_digits(" ".join(forms))
        return all(piece in everything for piece in self._pieces)


def _letters_and_digits(text: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFD", caseless(text)))
