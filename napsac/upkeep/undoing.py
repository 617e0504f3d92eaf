"""A file's earlier versions, and bringing one back."""

from napsac.errors import InvalidInput, NotFound, Remedy
from napsac.format import paths
from napsac.markdown.document import Document
from napsac.memory.api import Memory
from napsac.results import Result
from napsac.store.archive import archived_pages, forgotten, forgotten_as, versions_of
from napsac.store.change import Change, unified_diff
from napsac.store.session import Session, writing
from napsac.store.tree import Page, Tree
from napsac.store.versions import text_of_version
from napsac.store.workspace import Workspace
from napsac.text.plain import plural, shorten
from napsac.text.secrets import REDACTION, redacted
from napsac.upkeep.restoring import bring_back, is_being_restored


class Version(Result):
    """Number 1 is the newest. `diff` leads to the next version, or to the file as it is."""

    number: int
    title: str
    url: str
    content: str
    diff: str


class History(Result):
    path: str
    versions: list[Version]
    warning: str | None = None


class Undone(Result):
    path: str
    url: str | None
    came_from: str
    changed: bool
    diff: str | None = None
    warning: str | None = None


def history(memory: Memory, path: str) -> History:
    """The versions that were kept of a file, newest first. Small edits keep none."""
    workspace, path = memory.workspace, paths.as_given(path)
    tree = workspace.tree()
    archived = archived_pages(workspace, tree)
    is_gone = not tree.matches(path) and _has_a_past(path, archived)
    page = None if is_gone else tree.for_reading(path)[0]
    path = page.path if page else path
    kept = versions_of(path, archived)
    texts = workspace.read_all(kept, lambda version: _read(workspace, version))
    later_name, later_text = path, workspace.read(page).text if page else ""
    versions = []
    for number, version in enumerate(kept, 1):
        if text := texts.contents.get(version):
            diff = unified_diff(text, later_text, version.title, later_name)
            versions.append(
                Version(
                    number=number, title=version.title, url=version.url, content=text, diff=diff
                )
            )
            later_name, later_text = version.title, text
    return History(path=path, versions=versions, warning=texts.warning)


def undo(
    memory: Memory, path: str, *, version: int | str | None = None, dry_run: bool = False
) -> Undone:
    """Bring back a file's newest earlier version, or the one with this number or link.

    The text that it replaces is kept, so an undo can be undone. A forgotten file is restored.
    """
    path = paths.as_given(path)
    with writing(memory.workspace, f"The undo of {path}", dry_run=dry_run) as session:
        page = _file_at(session.tree, path, session.archive.pages)
        path = page.path if page else path
        archived = [] if page else forgotten_as(path, session.archive.pages)
        if page and version is None and is_being_restored(session, page):
            undone = Undone(path=path, url=page.url, came_from=paths.ARCHIVE, changed=True)
        elif archived and version is None:
            gone = bring_back(session, archived[0])
            undone = Undone(path=gone.path, url=gone.url, came_from=gone.title, changed=True)
        else:
            undone = _revert(session, path, page, version)
    return undone.model_copy(update={"warning": session.warning})


def _has_a_past(path: str, archived: list[Page]) -> bool:
    return bool(versions_of(path, archived) or forgotten_as(path, archived))


def _file_at(tree: Tree, path: str, archived: list[Page]) -> Page | None:
    """None if the file is gone, but has left something in the archive."""
    if not tree.matches(path) and _has_a_past(path, archived):
        return None
    if paths.is_directory(path):
        gone = {page.path for page in forgotten(archived) if paths.is_in(page.path, path)}
        if gone:
            names = shorten(", ".join(sorted(gone)), 1000)
            raise InvalidInput(f"Give the path of one file at a time: {names}.")
    return tree.existing(path)


def _read(workspace: Workspace, version: Page) -> str | None:
    return text_of_version(workspace.notion.children(version.id))


def _revert(session: Session, path: str, page: Page | None, wanted: int | str | None) -> Undone:
    present = session.read(page) if page else None
    version, text = _choose(session, path, wanted, present)
    if page and present:
        text = _with_keys_of(present, text)
        change = Change.rewriting(page, present, text)
    else:
        change = Change.creating(paths.valid_spelling(version.path), text)
    if REDACTION in text:
        session.warn(f"Where that version had a key, it now has {REDACTION}.")
    is_kept = change.writes and session.keep_version(change)
    if change.writes and (not is_kept or change.loss.is_large(whole_file=False)):
        # The lines that go include any small edits made since that version.
        session.report_loss(change, is_kept=is_kept)
    # A plain repeat would take the version that this try has just kept.
    remedy = Remedy("finishes it", "undo", (path, version.url))
    saved = session.write(change, remedy=remedy, is_kept=is_kept)
    session.warn(change.warning)
    if present and present.private and not change.new.private:
        session.warn("That version has no `sync: false`, so joined documents now include the file.")
    return Undone(
        path=change.path,
        url=saved.url if saved.id else None,
        came_from=version.title,
        changed=change.writes,
        diff=change.diff if session.dry_run else None,
    )


def _with_keys_of(present: Document, text: str) -> str:
    """No version holds a key, so a line that the file still has must not lose its own."""
    lines_with_keys = {redacted(line): line for line in present.text.split("\n")}
    return "\n".join(lines_with_keys.get(line, line) for line in text.split("\n"))


def _choose(
    session: Session, path: str, wanted: int | str | None, present: Document | None
) -> tuple[Page, str]:
    versions = versions_of(path, session.archive.pages)
    if wanted is not None:
        version = _named(versions, path, str(wanted).strip())
        if text := _read(session.workspace, version):
            return version, text
        raise InvalidInput(f"{version.url} holds no whole text. Choose another version.")
    for version in versions:
        # A write that kept a version and then failed left one that is the same as the file.
        text = _read(session.workspace, version)
        if text and not (present and Document.from_text(text).sha == present.sha):
            return version, text
    raise NotFound(
        f"No earlier version of {path} is kept. A small edit keeps none: change the line back, "
        "or look in the page's history in Notion."
    )


def _named(versions: list[Page], path: str, name: str) -> Page:
    for number, version in enumerate(versions, 1):
        if name in (str(number), version.title) or paths.page_named_by(name) == version.id:
            return version
    raise NotFound(
        f"{path} has {plural(len(versions), 'earlier version')}, and {name[:80]} is not among "
        "them.",
        Remedy("lists them", "history", (path,)),
    )
