"""Forgetting files."""

from collections.abc import Sequence
from dataclasses import replace

from napsac.errors import InvalidInput, NotionError
from napsac.format import paths
from napsac.format.header import Header
from napsac.links.following import Links
from napsac.memory.api import Memory
from napsac.results import Result
from napsac.store import placing
from napsac.store.archive import (
    archived_title,
    day_and_path,
    forgotten,
    forgotten_as,
    half_archived,
)
from napsac.store.session import Session, writing
from napsac.store.tree import Page, Tree
from napsac.text.plain import shorten

TRASH = "Notion's trash"


class ForgottenFile(Result):
    path: str
    url: str
    went_to: str
    still_named_by: list[str]


class Forgotten(Result):
    files: list[ForgottenFile]
    warning: str | None = None


def plan_forget(memory: Memory, wanted: str | Sequence[str], *, trash: bool = False) -> Forgotten:
    """What `forget` would move, without the slow search for files that link to them."""
    with writing(memory.workspace, "The removal", dry_run=True) as session:
        pages = _find(session, _checked(wanted), trash)
    return _result(session, pages, trash, {})


def forget(
    memory: Memory,
    wanted: str | Sequence[str],
    *,
    trash: bool = False,
    fresh: bool = False,
    dry_run: bool = False,
) -> Forgotten:
    """Move files under `_archive`, or to Notion's trash: out of the index, search and export.

    `wanted` is a path, a directory such as `old/`, or several. One wrong path stops them all.
    The other files are then searched for links to them, without the cache if `fresh`.
    """
    wanted = _checked(wanted)
    subject = f"The removal of {shorten(', '.join(wanted), 200)}"
    with writing(memory.workspace, subject, dry_run=dry_run) as session:
        pages = _find(session, wanted, trash)
        openings = session.workspace.read_all(pages, session.workspace.read_opening).contents
        headers = {page: openings[page].labels if page in openings else Header() for page in pages}
        placing.put_away(session, pages, trash=trash)
        for directory in filter(paths.is_directory, wanted):
            placing.drop_if_empty(session, directory)
        session.mend_index()
        named_by = _naming(session, headers, fresh)
    return _result(session, pages, trash, named_by)


def _checked(wanted: str | Sequence[str]) -> list[str]:
    given = [wanted] if isinstance(wanted, str) else wanted
    if not given:
        raise InvalidInput("Give a path to forget.")
    return list(map(paths.as_given, given))


def _find(session: Session, wanted: list[str], trash: bool) -> list[Page]:
    meant = [page for path in wanted for page in _meant_by(session, path, trash)]
    return with_followers(session.tree, meant)


def with_followers(tree: Tree, meant: list[Page]) -> list[Page]:
    """With each journal's parts and digest ahead of it, since a repeat finds them through it."""
    half_done = [replace(page, path=day_and_path(page.title)[1]) for page in half_archived(tree)]
    followers = []
    for file in filter(tree.files.__contains__, meant):
        followers += [page for page in half_done if paths.journal_of(page.path) == file.path]
        followers += tree.followers(file)
    return list({page.id: page for page in (*followers, *meant)}.values())


def _meant_by(session: Session, path: str, trash: bool) -> list[Page]:
    """The files at a path or in a directory, and those that a stopped try left half done."""
    tree = session.tree
    if paths.is_directory(path):
        found = tree.files_in(path)
    elif page := tree.for_writing(path):
        return [page]
    else:
        found = []
    # A repeat with `trash` must not take an older copy out of the archive.
    earlier = [] if trash else _already_forgotten(session, path)
    if found:
        unfinished = {page.id for page in half_archived(tree)}
        return found + [page for page in earlier if page.id in unfinished]
    if not earlier:
        raise tree.missing(path)
    session.warn(f"{path} had been forgotten already.")
    return earlier


def _already_forgotten(session: Session, path: str) -> list[Page]:
    if paths.is_directory(path):
        return [page for page in forgotten(session.archive.pages) if paths.is_in(page.path, path)]
    return forgotten_as(path, session.archive.pages)[:1]


def _naming(session: Session, pages: dict[Page, Header], fresh: bool) -> dict[Page, list[str]]:
    """The files are forgotten by now, so a failure here is only a warning."""
    try:
        sources = Links(session, pages, fresh=fresh).leading_to(list(pages))
    except NotionError as error:
        session.warn(f"The other files were not searched for links. {error.cause}")
        return {}
    return {
        page: sorted(source.path for source in found if source not in pages)
        for page, found in sources.items()
    }


def _result(
    session: Session, pages: list[Page], trash: bool, named_by: dict[Page, list[str]]
) -> Forgotten:
    files = [
        ForgottenFile(
            path=page.path,
            url=page.url,
            went_to=TRASH if trash else archived_title(page, session.workspace.today()),
            still_named_by=named_by.get(page, []),
        )
        for page in pages
    ]
    return Forgotten(files=files, warning=session.warning)
