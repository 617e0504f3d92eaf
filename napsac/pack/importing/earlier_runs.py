"""Finding the page that an earlier run made of a file, by the name that the page records."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from napsac.format import paths
from napsac.format.header import ORIGINAL_NAME, split_frontmatter
from napsac.links.relinking import spelled_as_on_page
from napsac.links.targets import Names
from napsac.markdown.document import Document
from napsac.pack.importing.found import SourceFile, numbered
from napsac.store.index.survey import Survey, row_for
from napsac.store.tree import Page, Tree

# A first import reads only this many of a large memory's pages, besides the likely ones.
_RECENT_PAGES_READ = 50
_NOTION_ID = re.compile(r"[0-9a-f]{32}(?=\.md$)")


def page_finder(tree: Tree) -> Callable[[str], list[Page]]:
    """As `Tree.matches`, but quick for a path that is free, which most in a migration are."""
    spellings = {paths.respell(page.path) for page in tree.files} | {p.path for p in tree.files}
    return lambda path: tree.matches(path) if path in spellings else []


def follow_pages(
    survey: Survey, files: list[SourceFile]
) -> tuple[list[SourceFile], dict[Page, Document]]:
    """The files, each with the path that its page has now, and the pages that were read."""
    workspace, pages_at = survey.workspace, page_finder(survey.tree)
    at_path = {file: pages[0] for file in files if (pages := pages_at(file.path))}
    read = workspace.read_all(list(dict.fromkeys(at_path.values())), workspace.read).contents
    page_of = _by_recorded_name(files, read)
    if missing := [file for file in files if file not in page_of]:
        likely = [page for page in _likely_pages(survey, missing) if page not in read]
        read |= workspace.read_all(likely, workspace.read).contents
        page_of = _by_recorded_name(files, read)
    owned = set(page_of.values())
    taken = {*(page.path for page in survey.tree.files), *(file.path for file in files)}
    names = Names.with_headers(survey.tree.files, {page: one.labels for page, one in read.items()})

    def followed(file: SourceFile) -> SourceFile:
        page = page_of.get(file)
        if page is None and at_path.get(file) in owned:
            path = numbered(file.path, taken)
            taken.add(path)
            return replace(file, path=path, reason=f"numbered, as {file.path} holds another file")
        if page is None:
            return file
        # `move` respells links on the pages, which is no edit of what the file says.
        if text := spelled_as_on_page(file.header, file.body, page, read[page], names):
            header, body = split_frontmatter(text)
            file = replace(file, header=header, body=body)
        if page.path == file.path:
            return file
        return replace(file, path=page.path, reason="an earlier run's page is there")

    return [followed(file) for file in files], read


def _by_recorded_name(
    files: list[SourceFile], read: dict[Page, Document]
) -> dict[SourceFile, Page]:
    """Two sections of a file can share a name, so a page at its file's own path is given first."""
    by_name: defaultdict[str, list[Page]] = defaultdict(list)
    for page, document in read.items():
        by_name[_comparable(document.header.fields.get(ORIGINAL_NAME, ""))].append(page)
    page_of: dict[SourceFile, Page] = {}
    for may_have_moved in (False, True):
        for file in files:
            pages = by_name[_comparable(file.original_name)]
            fitting = [page for page in pages if may_have_moved or page.path == file.path]
            if fitting and file not in page_of:
                page_of[file] = fitting[0]
                pages.remove(fitting[0])
    return page_of


def _likely_pages(survey: Survey, missing: list[SourceFile]) -> list[Page]:
    """Those edited last, as a move counts as an edit, and those named or described like a file."""
    latest_first = sorted(survey.tree.files, key=lambda page: page.edited, reverse=True)
    recent, older = latest_first[:_RECENT_PAGES_READ], latest_first[_RECENT_PAGES_READ:]
    if not older:
        return recent
    names = {paths.name_of(file.path) for file in missing}
    descriptions = {
        row_for(replace(older[0], path=file.path), file.document).description for file in missing
    }
    described = {row.path for row in survey.true_rows() if row.description in descriptions - {""}}
    return recent + [
        page for page in older if paths.name_of(page.path) in names or page.path in described
    ]


def _comparable(name: str) -> str:
    """macOS spells accents its own way, and a page of Notion's keeps its id when it is renamed."""
    page_id = _NOTION_ID.search(name)
    return page_id[0] if page_id else paths.normal(name)
