"""What `_archive` holds: forgotten files, rewrites and small edits, told apart by their titles."""

import re
from dataclasses import replace
from datetime import date, datetime

from napsac.format import paths
from napsac.store.tree import Page, Tree
from napsac.store.workspace import Workspace

_TITLE = re.compile(rf"(?:{paths.ARCHIVE}/(\d{{4}}-\d\d-\d\d)/)?(.*)", re.DOTALL)
_VERSION = re.compile(r" \(before \d\d?[:.]\d\d[^()]*\)$")
_SMALL_EDITS = "small edits"


def day_and_path(title: str) -> tuple[str, str]:
    """The parts of an archived page's title. A page that was dragged there has no day."""
    found = _TITLE.fullmatch(title)
    assert found is not None
    return found[1] or "", _VERSION.sub("", found[2])


def is_version(page: Page) -> bool:
    return bool(day_and_path(page.title)[0]) and _VERSION.search(page.title) is not None


def is_edit_log(page: Page) -> bool:
    day, name = day_and_path(page.title)
    return bool(day) and name == _SMALL_EDITS


def edit_log_title(today: date) -> str:
    return f"{paths.ARCHIVE}/{today}/{_SMALL_EDITS}"


def version_title(path: str, now: datetime) -> str:
    return f"{paths.ARCHIVE}/{now:%Y-%m-%d}/{path} (before {now:%H:%M})"


def title_under(version: Page, path: str) -> str:
    """A version's title once its file has another path."""
    day, old_path = day_and_path(version.title)
    prefix = f"{paths.ARCHIVE}/{day}/"
    return prefix + path + version.title.removeprefix(prefix + old_path)


def archived_title(page: Page, today: date) -> str:
    if paths.is_archived(page.title):
        return page.title
    return f"{paths.ARCHIVE}/{today}/{page.path or page.title.rstrip('/')}"


def half_archived(tree: Tree) -> list[Page]:
    """Pages with an archived title that a stopped run left in a directory or on the root."""
    return [*tree.half_archived, *(page for page in tree.on_root if day_and_path(page.title)[0])]


def archived_pages(workspace: Workspace, tree: Tree) -> list[Page]:
    """Everything in the archive in the order it stands, each with the path that it had."""
    archives = tree.system_pages(paths.ARCHIVE)
    pages = [page for archive in archives for page in workspace.subpages(archive)]
    pages += half_archived(tree)
    pages = [replace(page, path=day_and_path(page.title)[1]) for page in pages]
    return [page for page in pages if paths.is_under(page.path, tree.under)]


def forgotten(archived: list[Page]) -> list[Page]:
    return [page for page in archived if not is_version(page) and not is_edit_log(page)]


def forgotten_as(path: str, archived: list[Page]) -> list[Page]:
    """The files that were forgotten under a path, newest first, or the one with this link."""
    if page_id := paths.page_named_by(path):
        return [page for page in forgotten(archived) if page.id == page_id]
    return newest_first(path, forgotten(archived))


def newest_first(path: str, pages: list[Page]) -> list[Page]:
    """By day, then by place in the archive: the time in a title may be an assistant's guess."""
    matching = [page for page in pages if "/" in path and paths.means(path, page.path)]
    exact = [page for page in matching if page.path == path]
    oldest_first = sorted(exact or matching, key=lambda page: day_and_path(page.title)[0])
    return oldest_first[::-1]
