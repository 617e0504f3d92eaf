"""Where whole pages stand: making, moving, retitling and putting them away, within a session."""

from collections.abc import Collection
from dataclasses import replace

from napsac.format import paths
from napsac.format.held_dates import renewed
from napsac.format.rules import DIRECTORIES
from napsac.markdown.blocks import is_blank
from napsac.markdown.document import Document, join
from napsac.markdown.runs import Block
from napsac.notion.failures import unless_refused
from napsac.notion.pages import edited_at
from napsac.store.change import Change, edit_would_renew, is_dated_back
from napsac.store.session import Session
from napsac.store.tree import Page
from napsac.store.workspace import icon_for


def create_page(
    session: Session,
    parent_id: str,
    title: str,
    blocks: list[Block],
    *,
    siblings: Collection[str] = (),
) -> Page:
    """Make any page anywhere, as a restore does. The tree learns of it by `look_again`."""
    is_index = (parent_id, title) == (session.tree.root_id, paths.INDEX)
    reply = session.workspace.notion.create_page(
        parent_id, title, blocks, siblings=siblings, first=is_index, icon=icon_for(title)
    )
    return Page(reply["id"], title, edited_at(reply), parent_id)


def move(session: Session, page: Page, path: str) -> None:
    """The title changes last, so that a repeat still finds the page by the old one."""
    notion = session.workspace.notion
    session.tree.require_in_reach(path)
    session.warn_of_refused_directory(path)
    if session.dry_run:
        return
    hold_date(session, page)
    if page.directory and not page.title.endswith(page.path):
        # A title with no directory in it would read as another path after the move.
        notion.retitle(page.id, page.path)
    page = move_into_directory(session, page, path)
    edited = edited_at(notion.retitle(page.id, path))
    session.tree.put(replace(page, title=path, path=path, edited=edited))
    session.survey.rows.pop(page.id, None)


def move_with_versions(session: Session, page: Page, path: str) -> None:
    """Under the old path, its versions would be taken for those of the next file there."""
    if not session.dry_run:
        session.archive.retitle_versions(page, path)
    move(session, page, path)


def move_into_directory(session: Session, page: Page, path: str) -> Page:
    home = session.workspace.directory(session.tree, paths.valid_directory(path))
    if page.parent_id != home.id:
        edited = edited_at(session.workspace.notion.move(page.id, home.id))
        page = replace(page, parent_id=home.id, directory=home.top_directory, edited=edited)
        session.tree.put(page)
    return page


def put_under(session: Session, page: Page, parent: Page) -> None:
    session.workspace.notion.move(page.id, parent.id)


def retitle(session: Session, page: Page, title: str) -> None:
    hold_date(session, page)
    session.workspace.notion.retitle(page.id, title)


def hold_date(session: Session, page: Page) -> None:
    """Write a file's date into its header, so that a retitle or an erasure renews no `ttl`."""
    today = session.workspace.today()
    if page not in session.tree.files or page.edited.date() >= today:
        return
    opening = unless_refused(session.workspace.read_opening, page)
    if opening and edit_would_renew(page, opening, today):
        old = session.read(page)
        session.save(Change.rewriting(page, old, old.text), renews=False)


def renew(session: Session, page: Page, opening: Document) -> None:
    """Date a file today, after a write that left its header alone: a note, or a restore."""
    today = session.workspace.today()
    if is_dated_back(opening, today):
        old = session.read(page)
        session.save(Change.rewriting(page, old, join(renewed(old.header, today), old.body)))


def put_away(session: Session, pages: list[Page], *, trash: bool = False) -> None:
    """Rows go first, because a mention's text follows its page's title."""
    if session.dry_run:
        return
    session.survey.remove_rows(pages)
    with session.changing(*(page.id for page in pages)):
        for page in pages:
            if trash:
                session.workspace.notion.trash(page.id)
            else:
                session.archive.add_file(page)
            session.tree.remove(page)


def trash_marker(session: Session, page_id: str) -> None:
    """For a page of NAPSAC's own that is no file, and so has no row."""
    session.workspace.notion.trash(page_id)


def drop_if_empty(session: Session, name: str) -> None:
    """Trash a directory's page once nothing at all is on it. The standard ones stay."""
    notion, page = session.workspace.notion, session.tree.directory(f"{paths.respell(name)}/")
    if session.dry_run or page is None or page.title in DIRECTORIES:
        return
    if all(map(is_blank, notion.children(page.id))):
        notion.trash(page.id)
        session.tree.directories.remove(page)
