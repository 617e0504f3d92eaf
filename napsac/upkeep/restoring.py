"""Bringing a forgotten file back."""

from itertools import takewhile

from napsac.errors import Conflict, NotFound, Remedy
from napsac.format import paths
from napsac.memory.api import Memory
from napsac.results import Result
from napsac.store import placing
from napsac.store.archive import day_and_path, forgotten, forgotten_as
from napsac.store.session import Session, writing
from napsac.store.tree import Page
from napsac.text.plain import shorten

_PLACEHOLDER = "being restored"


class Restored(Result):
    path: str
    url: str
    came_from: str
    warning: str | None = None


def restore(memory: Memory, path: str, *, dry_run: bool = False) -> Restored:
    """Bring back the page that was last forgotten under this path, unless the path is taken.

    An archived title, such as `_archive/2026-12-25/projects/ledger`, picks that day's page, and
    a link picks exactly one.
    """
    day, path = day_and_path(paths.normal(path))
    path = paths.as_given(path)
    with writing(memory.workspace, f"The restoration of {path}", dry_run=dry_run) as session:
        restored = [one for one in session.tree.matches(path) if finish_restoring(session, one)]
        if restored:
            page = restored[0]
            session.warn("An earlier try had restored it.")
        else:
            page = _find(session, path, day)
            bring_back(session, page)
    came_from = page.title if page.title != page.path else paths.ARCHIVE
    return Restored(path=page.path, url=page.url, came_from=came_from, warning=session.warning)


def bring_back(session: Session, page: Page) -> Page:
    """The page first gets a placeholder row in `_index`.

    If this stops halfway, that row tells a repeat that the file at the path is this very page.
    """
    if taken := session.tree.matches(page.path):
        raise Conflict(f"{page.path} is taken by {taken[0].url}. Move that file first.")
    if not session.dry_run:
        session.survey.add_placeholder_row(page, _PLACEHOLDER)
    placing.move(session, page, page.path)
    _bring_back_followers(session, page, day_and_path(page.title)[0])
    if session.dry_run:
        return page
    placing.renew(session, session.tree.existing(page.url), session.workspace.read_opening(page))
    return session.tree.existing(page.url)


def _bring_back_followers(session: Session, journal: Page, day: str) -> None:
    """A journal's earlier parts and its digest, which were forgotten with it."""
    if not paths.is_under(journal.path, paths.JOURNAL):
        return
    archived = forgotten(session.archive.pages)
    family = [page for page in archived if paths.journal_of(page.path) == journal.path]
    day = day or max((day_and_path(page.title)[0] for page in family), default="")
    ids = [page.id for page in family]
    # They were archived just before it, and after any earlier journal of that name.
    before_it = family[: ids.index(journal.id)] if journal.id in ids else family
    for page in takewhile(lambda page: page.path != journal.path, reversed(before_it)):
        if day_and_path(page.title)[0] == day and not session.tree.matches(page.path):
            placing.move(session, page, page.path)


def finish_restoring(session: Session, file: Page) -> bool:
    """Whether a stopped run had begun to restore this file."""
    is_unfinished = _is_being_restored(session, file)
    if is_unfinished:
        _bring_back_followers(session, file, "")
    return is_unfinished


def _is_being_restored(session: Session, file: Page) -> bool:
    entries = session.survey.index.by_page([file]).get(file.id, [])
    return any(entry.row.description == _PLACEHOLDER and not entry.row.updated for entry in entries)


def _find(session: Session, path: str, day: str) -> Page:
    for page in forgotten_as(path, session.archive.pages):
        if day in ("", day_and_path(page.title)[0]):
            return page
    cause = f"{paths.ARCHIVE} has no {path}{f' of {day}' if day else ''}."
    if session.tree.matches(path):
        undo = Remedy("takes back its last write", "undo", (path,))
        raise NotFound(f"{cause} The file is in the memory.", undo)
    held = ", ".join(sorted({page.path for page in forgotten(session.archive.pages)}))
    raise NotFound(
        f"{cause} It holds {shorten(held, 300) or 'nothing'}. Look in Notion's trash too."
    )
