"""Two files, directories or system pages have one title.

Readers may get either one, and the library refuses to write to a doubled file. Only a journal's
twins read as one. `--fix` moves a second directory's pages into the first, copies all of a second
journal's notes into the first, and archives any other file whose text is the same as its twin's.
It never picks between files that differ: merge those in Notion.
"""

from collections.abc import Callable, Iterator

from napsac.check.findings import Problem
from napsac.check.journals import MergeJournal
from napsac.check.repairs import Archive, MergeDirectory, Repair
from napsac.check.snapshot import Snapshot
from napsac.format import paths
from napsac.store.journals.gathering import can_be_copied
from napsac.store.tree import Page

SEVERITY = "error"


def check(snapshot: Snapshot) -> Iterator[Problem]:
    tree = snapshot.tree
    for title in paths.SYSTEM_PAGES:
        for extra in tree.system_pages(title)[1:]:
            yield _problem(extra, tree.system_pages(title)[0], "Delete one of them in Notion.")
    for pages in _twins(tree.directories, _directory_name):
        first = max(pages, key=_directory_fitness)
        for extra in (page for page in pages if page is not first):
            merge = MergeDirectory(extra, first) if snapshot.may_change(extra) else None
            yield _problem(extra, first, "Move its pages into the other.", merge)
    for pages in _twins(tree.files, lambda page: page.path):
        # Readers take a journal's twins in this order too.
        is_journal = paths.is_under(pages[0].path, paths.JOURNAL)
        first = pages[0] if is_journal else max(pages, key=_file_fitness)
        for extra in (page for page in pages if page is not first):
            yield _twin_file(snapshot, extra, first)


def _twin_file(snapshot: Snapshot, extra: Page, first: Page) -> Problem:
    ours, theirs = snapshot.files.get(extra), snapshot.files.get(first)
    if ours and theirs and snapshot.may_change(extra) and can_be_copied(ours.nodes):
        if paths.is_under(extra.path, paths.JOURNAL):
            remedy = "Copy its notes into the other, then archive it."
            return _problem(extra, first, remedy, MergeJournal(extra, first))
        if ours.sha == theirs.sha:
            return _problem(extra, first, "Archive this identical copy.", Archive(extra))
    return _problem(extra, first, "Merge the two by hand, or rename one.")


def _problem(extra: Page, first: Page, remedy: str, repair: Repair | None = None) -> Problem:
    return Problem(extra, f"Another page has this title: {first.url}", remedy, repair)


def _directory_fitness(page: Page) -> tuple[bool, bool]:
    """The twin to keep is the one on the root, and then the one with the valid title."""
    return not page.directory, page.title == page.top_directory


def _file_fitness(page: Page) -> tuple[bool, bool]:
    """The twin to keep is the one in the right directory, and then the one with the full title."""
    return page.directory == paths.directory_of(page.path), page.title == page.path


def _directory_name(page: Page) -> str:
    return page.directory + (paths.respell(page.title) or page.title)


def _twins(pages: list[Page], name: Callable[[Page], str]) -> list[list[Page]]:
    groups: dict[str, list[Page]] = {}
    for page in pages:
        groups.setdefault(name(page), []).append(page)
    return [group for group in groups.values() if len(group) > 1]
