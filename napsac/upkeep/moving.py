"""Giving files other paths."""

from dataclasses import replace

from napsac.errors import Conflict, InvalidInput, NotFound
from napsac.format import paths
from napsac.format.rules import DIGEST_DESCRIPTION
from napsac.links.following import relink
from napsac.markdown.document import join
from napsac.memory.api import Memory
from napsac.results import Result
from napsac.store import placing
from napsac.store.change import Change
from napsac.store.privacy import private_with
from napsac.store.readings import require_all
from napsac.store.session import Session, writing
from napsac.store.tree import Page, Tree


class MovedFile(Result):
    old_path: str
    path: str
    url: str


class Moved(Result):
    """`headers_updated` names the files whose links were respelled, in header or text."""

    files: list[MovedFile]
    headers_updated: list[str]
    warning: str | None = None


def plan_move(memory: Memory, old: str, new: str) -> Moved:
    """What `move` would move, without the slow search for links to respell."""
    old, new = _checked(old, new)
    with writing(memory.workspace, f"The move of {old}", dry_run=True) as session:
        moves = _plan(session, old, new)
    return _result(session, _pending(session.tree, moves), [])


def move(
    memory: Memory, old: str, new: str, *, fresh: bool = False, dry_run: bool = False
) -> Moved:
    """Move a file, or every file in a directory such as `old/`. One taken path stops them all.

    The page itself moves, so its id, comments and versions stay. Links to it in other files are
    respelled. `fresh` looks for those links without the cache.
    """
    old, new = _checked(old, new)
    with writing(memory.workspace, f"The move of {old}", dry_run=dry_run) as session:
        moves = _plan(session, old, new)
        pending = _pending(session.tree, moves)
        move_pages(session, pending)
        if paths.is_directory(old):
            placing.drop_if_empty(session, old)
        relinked = relink(session, moves, fresh=fresh)
        if not (pending or relinked or _index_shows_old_place(session, moves)):
            session.mend_index()
            raise NotFound(f"There is no file {old}. {new} exists, so it may have moved already.")
    return _result(session, pending or moves, relinked)


def all_moves(tree: Tree, moves: dict[Page, str]) -> dict[Page, str]:
    """These moves, and those of the pages that go along. One taken path stops them all."""
    moves = _with_followers(tree, moves)
    _require_free_paths(tree, moves)
    return moves


def move_pages(session: Session, moves: dict[Page, str]) -> None:
    """Give each page its new path. Links to it are left to the caller."""
    _settle_journals(session, moves)
    for page, path in moves.items():
        if paths.is_under(page.path, paths.DIGESTS) and paths.is_under(path, paths.DIGESTS):
            _describe_anew(session, page, path)
        placing.move_with_versions(session, page, path)


def _describe_anew(session: Session, digest: Page, path: str) -> None:
    """A digest's own description names its journal."""
    old, new = (
        DIGEST_DESCRIPTION.format(journal=paths.journal_of(one)) for one in (digest.path, path)
    )
    document = session.read(digest)
    if document.header.text("description") == old:
        text = join(document.header.setting("description", new), document.body)
        session.save(Change.rewriting(digest, document, text), keep=False, renews=False)


def _checked(old: str, new: str) -> tuple[str, str]:
    old, new = paths.as_given(old), paths.as_given(new)
    if paths.is_directory(old) and not paths.is_directory(new):
        raise InvalidInput(f"A directory moves to a directory. Did you mean {new}/?")
    if not paths.is_directory(new):
        paths.require_valid(new)
    elif new != (valid := f"{paths.respell(new) or 'untitled'}/"):
        raise InvalidInput(f"{new!r} is not a valid directory. Try {valid}")
    elif paths.is_directory(old) and paths.is_in(new, old):
        raise InvalidInput(f"{old} cannot move into itself. Choose a directory outside it.")
    return old, new


def _plan(session: Session, old: str, new: str) -> dict[Page, str]:
    """Each page as it is before the move, and its new path."""
    tree = session.tree
    if paths.is_directory(old):
        depth = paths.respell(old).count("/") + 1
        moves = {page: new + _below(page, depth) for page in tree.files_in(old)}
    else:
        page = tree.for_writing(old)
        if paths.is_directory(new):
            new += paths.name_of(paths.respell(page.path if page else old))
        moves = {page: new} if page else {}
    moves = all_moves(tree, moves)
    moves |= _moved_before(tree, old, new, moves)
    if not moves:
        raise tree.missing(old)
    return moves


def _require_free_paths(tree: Tree, moves: dict[Page, str]) -> None:
    arriving: dict[str, Page] = {}
    for page, path in moves.items():
        paths.require_valid(path)
        tree.require_in_reach(path)
        for other in tree.matches(path):
            # A page that is titled against the rules may move to its own valid spelling.
            if other.id != page.id or page.title == path:
                raise Conflict(f"{path} is taken by {other.url}. Choose another path.")
        if path in arriving:
            raise Conflict(
                f"Both {arriving[path].url} and {page.url} would become {path}. "
                "Move one of them by its link first."
            )
        arriving[path] = page


def _pending(tree: Tree, moves: dict[Page, str]) -> dict[Page, str]:
    """The moves that no earlier try has made."""
    present = set(tree.files)
    return {page: path for page, path in moves.items() if page in present}


def _below(page: Page, depth: int) -> str:
    """A file's path without its first `depth` segments."""
    return paths.respell(page.path).split("/", depth)[-1]


def _moved_before(tree: Tree, old: str, new: str, moves: dict[Page, str]) -> dict[Page, str]:
    """Pages that a stopped try may have moved. Links to their old paths are still to be mended."""
    if paths.is_directory(old):
        depth = new.count("/")
        arrived = {
            page: f"{paths.respell(old)}/{_below(page, depth)}" for page in tree.files_in(new)
        }
    else:
        arrived = {} if moves else dict.fromkeys(tree.matches(new), paths.respell(old))
    return {
        replace(page, title=path, path=path): page.path
        for page, path in arrived.items()
        if page not in moves and not tree.matches(path)
    }


def _index_shows_old_place(session: Session, moves: dict[Page, str]) -> bool:
    """Whether a moved file's row has its old heading or topic, as a stopped run leaves it."""
    entries = session.survey.index.by_page(list(moves))
    return any(
        entry.heading != paths.valid_directory(path) or entry.row.topic == paths.name_of(page.path)
        for page, path in moves.items()
        for entry in entries.get(page.id, ())
        if entry.heading == paths.valid_directory(page.path)
    )


def _with_followers(tree: Tree, moves: dict[Page, str]) -> dict[Page, str]:
    """With each journal's parts and digest ahead of it, since a repeat finds them through it."""
    following = {}
    for journal, path in moves.items():
        for page in tree.followers(journal):
            if not paths.is_under(page.path, paths.DIGESTS):
                following[page] = f"{path}/{paths.name_of(paths.respell(page.path))}"
            elif digest := paths.digest_of(path):
                following[page] = digest
    return following | moves


def _settle_journals(session: Session, moves: dict[Page, str]) -> None:
    """Halfway through a move a journal's pages are apart, so each must be private by itself."""
    journals = {paths.journal_of(page.path) for page in moves}
    for journal in filter(None, journals):
        pages = session.tree.journal_pages(journal)
        openings = session.workspace.read_all(pages, session.workspace.read_opening)
        require_all(openings.unread)
        for page, opening in openings.contents.items():
            if opening.private:
                session.make_private(private_with(session.tree, page.path))
                break
    moving = {page.id for page in moves}
    for page, path in moves.items():
        left = [one for one in session.tree.followers(page) if one.id not in moving]
        for digest in left:
            session.warn(f"{path} is no journal, so {digest.path} is forgotten.")
        placing.put_away(session, left)


def _result(session: Session, moves: dict[Page, str], relinked: list[str]) -> Moved:
    files = [MovedFile(old_path=page.path, path=path, url=page.url) for page, path in moves.items()]
    return Moved(files=files, headers_updated=relinked, warning=session.warning)
