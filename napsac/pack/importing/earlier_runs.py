"""Finding the page that an earlier run made of a file, by the name that the page records."""

import re
from collections import defaultdict
from collections.abc import Callable, Container, Mapping
from dataclasses import replace

from napsac.errors import Remedy
from napsac.format import paths
from napsac.format.header import ORIGINAL_NAME, split_frontmatter
from napsac.links.relinking import spelled_as_on_page
from napsac.links.targets import Names
from napsac.markdown.document import Document
from napsac.pack.importing.found import Found, LeftOut, SourceFile, numbered
from napsac.pack.provenance import IMPORTED
from napsac.store.archive import forgotten
from napsac.store.archiving import Archive
from napsac.store.index.survey import Survey, row_for
from napsac.store.tree import Page, Tree

# A first import reads only this many of a large memory's pages, besides the likely ones.
_RECENT_PAGES_READ = 50
_KEPT_NAME = re.compile(rf"^-? *{ORIGINAL_NAME}: (.+)$", re.MULTILINE)
_NOTION_ID = re.compile(r"[0-9a-f]{32}(?=\.md$)")


def page_finder(tree: Tree) -> Callable[[str], list[Page]]:
    """As `Tree.matches`, but quick for a path that is free, which most in a migration are."""
    spellings = {paths.respell(page.path) for page in tree.files} | {p.path for p in tree.files}
    return lambda path: tree.matches(path) if path in spellings else []


def follow_pages(
    survey: Survey, files: list[SourceFile], held: Container[SourceFile]
) -> tuple[dict[SourceFile, Found], dict[Page, Document]]:
    """Each file with the path that its page has now, and the live pages that were read.

    No search is made for the page of a file that is `held` back anyway.
    """
    workspace, tree, pages_at = survey.workspace, survey.tree, page_finder(survey.tree)
    at_path = {file: pages[0] for file in files if (pages := pages_at(file.path))}
    archive = Archive(workspace, tree)
    gone = dict.fromkeys(forgotten(archive.pages))
    wanted_paths = {file.path for file in files}
    first = [*dict.fromkeys(at_path.values()), *(one for one in gone if one.path in wanted_paths)]
    read = workspace.read_all(first, workspace.read).contents
    page_of = _pages_of(files, read, {})
    for is_thorough in (False, True):
        missing = [file for file in files if file not in page_of and file not in held]
        # Reading every page can take minutes, so it needs a sign that this source came before.
        if missing and (page_of or not is_thorough):
            pages = [*tree.files, *gone]
            pages = pages if is_thorough else _likely_pages(survey, pages, missing)
            read |= workspace.read_all([p for p in pages if p not in read], workspace.read).contents
            page_of = _pages_of(files, read, {})
    if any(file not in page_of and file not in held for file in files):
        dropped = _dropped_names(archive, newest=None if page_of else _RECENT_PAGES_READ)
        renamed = [page for page in (*tree.files, *gone) if page.id in dropped and page not in read]
        read |= workspace.read_all(renamed, workspace.read).contents
        page_of = _pages_of(files, read, dropped)
    live = {page: one for page, one in read.items() if page not in gone}
    owned = set(page_of.values())
    taken = {*(page.path for page in tree.files), *wanted_paths}
    names = Names.with_headers(tree.files, {page: one.labels for page, one in live.items()})

    def followed(file: SourceFile) -> Found:
        page = page_of.get(file)
        if page is None and at_path.get(file) in owned:
            path = numbered(file.path, taken)
            taken.add(path)
            return replace(file, path=path, reason=f"numbered, as {file.path} holds another file")
        if page is None:
            return file
        if page not in live:
            way_back = Remedy("brings it back", "restore", (page.path,))
            return LeftOut(file.name, "skip", f"it was forgotten; {way_back}")
        # `move` respells links on the pages, which is no edit of what the file says.
        if text := spelled_as_on_page(file.header, file.body, page, read[page], names):
            header, body = split_frontmatter(text)
            file = replace(file, header=header, body=body)
        if page == at_path.get(file):
            return file
        return replace(file, path=page.path, reason="an earlier run's page is there")

    return {file: followed(file) for file in files}, live


def _dropped_names(archive: Archive, newest: int | None) -> dict[str, str]:
    """By page id. A rewrite can drop the name that a page records, but what it kept has that."""
    return {
        version.label.file_id: name[1]
        for version in archive.history.of_every_file(newest)
        if version.label and (name := _KEPT_NAME.search(version.text or ""))
    }


def _pages_of(
    files: list[SourceFile], read: dict[Page, Document], dropped: Mapping[str, str]
) -> dict[SourceFile, Page]:
    """No page is given to two files, and a live page is given before a forgotten one."""
    by_name: defaultdict[str, list[Page]] = defaultdict(list)
    nameless: defaultdict[str, list[Page]] = defaultdict(list)
    for page in read:
        name = read[page].header.fields.get(ORIGINAL_NAME) or dropped.get(page.id)
        (by_name[_comparable(name)] if name else nameless[page.path]).append(page)
    page_of: dict[SourceFile, Page] = {}
    # Two sections can share a name, so the one whose path a page has goes first.
    in_place = {(name, page.path) for name, pages in by_name.items() for page in pages}
    for file in sorted(
        files, key=lambda one: (_comparable(one.original_name), one.path) not in in_place
    ):
        named = by_name[_comparable(file.original_name)]
        # Version 0.2 recorded no name where the path gave it, and an exported page never had one.
        unnamed = [
            page
            for page in nameless[file.path]
            if read[page].header.word(IMPORTED) or file.is_held_by(read[page])
        ]
        if pages := [*named, *unnamed]:
            page = min(pages, key=lambda one: (paths.is_archived(one.title), one.path != file.path))
            page_of[file] = page
            (named if page in named else nameless[file.path]).remove(page)
    return page_of


def _likely_pages(survey: Survey, pages: list[Page], missing: list[SourceFile]) -> list[Page]:
    """Those edited last, as retitling is an edit, and those named or described like a file."""
    latest_first = sorted(pages, key=lambda page: page.edited, reverse=True)
    recent, older = latest_first[:_RECENT_PAGES_READ], latest_first[_RECENT_PAGES_READ:]
    if not older:
        return recent
    names = {paths.name_of(file.path) for file in missing}
    descriptions = {
        row_for(replace(older[0], path=file.path), file.document).description for file in missing
    } - {""}
    described = {row.path for row in survey.true_rows() if row.description in descriptions}
    return recent + [
        page for page in older if paths.name_of(page.path) in names or page.path in described
    ]


def _comparable(name: str) -> str:
    """macOS spells accents its own way, and a page of Notion's keeps its id when it is renamed."""
    page_id = _NOTION_ID.search(name)
    return page_id[0] if page_id else paths.normal(name)
