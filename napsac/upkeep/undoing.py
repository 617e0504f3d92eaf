"""A file's earlier versions, and taking back its last write."""

import re
from collections.abc import Iterator
from datetime import timedelta

from napsac.errors import Conflict, InvalidInput, NotFound, Remedy
from napsac.format import paths
from napsac.memory.api import Memory
from napsac.results import Result
from napsac.store import versions as kept
from napsac.store.archive import forgotten, forgotten_as, is_version, newest_first
from napsac.store.archiving import Archive
from napsac.store.change import Change, unified_diff
from napsac.store.failure import REWRITE
from napsac.store.session import Session, writing
from napsac.store.tree import Page, Tree
from napsac.text.plain import plural, shorten
from napsac.text.secrets import REDACTION
from napsac.upkeep.restoring import bring_back, finish_restoring

# The last write's version, and above it those of a few tries at an undo that failed.
_ENOUGH_FOR_AN_UNDO = 4
# An assistant keeps a version and then rewrites the file, in two calls.
_BETWEEN_TWO_CALLS = timedelta(minutes=2)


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


class Undone(Result):
    path: str
    url: str | None
    came_from: str
    changed: bool
    diff: str | None = None
    warning: str | None = None


def history(memory: Memory, path: str) -> History:
    """The file's text before each write that removed or changed something, newest first.

    A small edit keeps only its own lines, so its version also has what was added later.
    """
    workspace, path = memory.workspace, paths.as_given(path)
    tree = workspace.tree()
    archive = Archive(workspace, tree)
    file = _gone(tree, archive, path) or tree.for_reading(path)[0]
    later_name = file.path
    later = kept.own_words(workspace.read(file).text) if file.id else ""
    versions = []
    for number, (version, text) in enumerate(_walk_back(later, archive.history.versions(file)), 1):
        if version.text is not None:
            diff = unified_diff(text, later, version.title, later_name)
            title, url = version.title, version.url
            versions.append(Version(number=number, title=title, url=url, content=text, diff=diff))
            later_name, later = title, text
    return History(path=file.path, versions=versions)


def undo(
    memory: Memory, path: str, *, version: int | str | None = None, dry_run: bool = False
) -> Undone:
    """Take back the last write to a file, or go back to the version with this number or link.

    The text that it replaces is kept, so an undo can be undone. A forgotten file is restored.
    """
    path = paths.as_given(path)
    with writing(memory.workspace, f"The undo of {path}", dry_run=dry_run) as session:
        gone = _gone(session.tree, session.archive, path)
        file = gone or session.tree.existing(path)
        if version is not None:
            undone = _revert(session, file, str(version).strip(), is_gone=gone is not None)
        elif gone and gone.id:
            bring_back(session, gone)
            undone = Undone(path=gone.path, url=gone.url, came_from=gone.title, changed=True)
        elif gone:
            raise NotFound(f"{path} is gone. Restore it from Notion's trash.", _listing(path))
        elif finish_restoring(session, file):
            undone = Undone(path=file.path, url=file.url, came_from=paths.ARCHIVE, changed=True)
        else:
            undone = _revert(session, file, None, is_gone=False)
    return undone.model_copy(update={"warning": session.warning})


def _gone(tree: Tree, archive: Archive, path: str) -> Page | None:
    """The forgotten file that had this path. It has no id if only its versions are left."""
    if tree.matches(path):
        return None
    if paths.is_directory(path):
        gone = {page.path for page in forgotten(archive.pages) if paths.is_in(page.path, path)}
        if gone:
            names = shorten(", ".join(sorted(gone)), 1000)
            raise InvalidInput(f"Give the path of one file at a time: {names}.")
    for page in forgotten_as(path, archive.pages):
        return page
    for page in newest_first(path, list(filter(is_version, archive.pages))):
        return Page("", page.path, page.edited, "", path=page.path)
    return None


def _walk_back(text: str, versions: list[kept.Version]) -> Iterator[tuple[kept.Version, str]]:
    by_mark: dict[str, str] = {}
    for version in versions:
        by_mark[kept.mark_of(text)] = text
        # A write that was stopped and repeated led to its goal, not to the text that it left.
        led_to = by_mark.get(version.label.after, text) if version.label else text
        text = version.text_before(led_to)
        yield version, text


def _revert(session: Session, file: Page, wanted: str | None, *, is_gone: bool) -> Undone:
    present = session.workspace.read(file) if file.id else None
    later = kept.own_words(present.text) if present else ""
    if wanted is None:
        versions = session.archive.history.versions(file, newest=_ENOUGH_FOR_AN_UNDO)
        version, text = _last_write(file, later, versions)
    else:
        version, text = _named(file, later, session.archive.history.versions(file), wanted)
    if present is None:
        change = Change.creating(paths.valid_spelling(file.path), text)
    else:
        page = bring_back(session, file) if is_gone else file
        change = Change.rewriting(page, present, text).renewing(session.workspace.today())
        if change.writes:
            # Even if no line goes, since an undo can be undone.
            session.keep(change)
    if REDACTION in text and REDACTION not in later:
        session.warn(f"Where that version had a key, it now has {REDACTION}.")
    # A small edit's lines have no sure place in a half-written page.
    again = Remedy("finishes it", "undo", (file.path, version.url)) if version.page else REWRITE
    saved = session.save(change, keep=False, remedy=again)
    session.warn(change.warning)
    return Undone(
        path=change.path,
        url=saved.url if saved.id else None,
        came_from=version.title,
        changed=change.writes,
        diff=change.diff if session.dry_run else None,
    )


def _last_write(file: Page, present: str, versions: list[kept.Version]) -> tuple[kept.Version, str]:
    """The newest version, if it is sure to be the text just before the file's last change."""
    versions = [version for version in versions if version.text is not None]
    mark = kept.mark_of(present)
    if not versions:
        raise NotFound(
            f"No earlier version of {file.path} is kept. Adding lines keeps none: to take those "
            "back, remove them.",
            Remedy("takes away the whole file", "forget", (file.path,)),
        )
    version = _past_failed_undos(versions, mark)
    text = version.text_before(present)
    if not _led_to(version, file, mark):
        doubt = "has changed since its newest version was kept, as when lines are added"
    elif version.label and version.label.before != kept.mark_of(text):
        doubt = "has a newest version that was itself changed, as by an erasure"
    elif _may_finish_a_stopped_write(version, versions, text, present):
        doubt = "was given this text twice, and the first write may have been stopped halfway"
    else:
        return version, text
    raise Conflict(
        f"{file.path} {doubt}. So an undo might take back more or less than the last write, and "
        "nothing was changed. Name the version to go back to: 1 is the newest.",
        _listing(file.path),
    )


def _past_failed_undos(versions: list[kept.Version], mark: str) -> kept.Version:
    """The newest version or, if failed undos kept the newest, the one that they were to restore."""
    top = versions[0].label
    for version in versions:
        label = version.label
        if not (top and label) or (label.before, label.after) == (top.after, mark):
            return version if top and top.before == mark else versions[0]
        if (label.before, label.after) != (top.before, top.after):
            break
    return versions[0]


def _led_to(version: kept.Version, file: Page, mark: str) -> bool:
    if version.label:
        return version.label.after == mark
    return version.page is not None and file.edited <= version.page.created + _BETWEEN_TWO_CALLS


def _may_finish_a_stopped_write(
    version: kept.Version, versions: list[kept.Version], before: str, after: str
) -> bool:
    """A stopped rewrite and its repeat keep a version each. The second mixes both texts."""
    for first in versions[versions.index(version) + 1 :][:1]:
        if first.page and first.label and version.label:
            is_same_goal = first.label.after == version.label.after
            is_a_mix = _words(before) <= _words(f"{first.text} {after}")
            return is_same_goal and is_a_mix and first.label.before != version.label.before
    return False


def _words(text: str) -> set[str]:
    """Without marks and numbers, which a half-written page can have in other places."""
    return set(re.findall(r"[^\W\d]+", text))


def _named(
    file: Page, present: str, versions: list[kept.Version], name: str
) -> tuple[kept.Version, str]:
    for number, (version, text) in enumerate(_walk_back(present, versions), 1):
        is_its_page = version.page is not None and paths.page_named_by(name) == version.page.id
        if is_its_page or name in (str(number), version.title, version.url):
            if version.text is None:
                raise InvalidInput(f"{version.url} holds no whole text. Choose another version.")
            return version, text
    raise NotFound(
        f"{file.path} has {plural(len(versions), 'earlier version')}, and {name[:80]} is not "
        "among them.",
        _listing(file.path),
    )


def _listing(path: str) -> Remedy:
    return Remedy("lists the versions", "history", (path,))
