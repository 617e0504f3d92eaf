"""Writing a whole memory to a backup."""

import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from napsac.errors import Conflict, InvalidInput
from napsac.format import dates, paths, rules
from napsac.format.held_dates import without_held_date
from napsac.links.portable import to_file_links
from napsac.links.relinking import mentions
from napsac.markdown.blocks import body_of, kind_of, walk
from napsac.markdown.document import Document
from napsac.markdown.placeholders import placeholder
from napsac.markdown.runs import Block
from napsac.memory.api import Memory
from napsac.pack.backups.layout import VERSION, Backup, Manifest, SavedPage, ZipNames, read_backup
from napsac.pack.backups.pages import DIRECTORY, ReadPage, read_every_page
from napsac.pack.disk.destination import check_files, write_files
from napsac.pack.disk.source import open_source
from napsac.results import Result
from napsac.store.starter import STARTER
from napsac.store.tree import Tree
from napsac.text.plain import listing, plural

# Their words are not on the page, and the API does not hand them over.
_NOT_HELD = ("child_database", "unsupported")


class BackedUp(Result):
    """`files` are the memory's files. `pages` counts all that the zip holds."""

    destination: str
    files: list[str]
    pages: int
    # What a backup cannot hold, such as uploads, and where each is.
    left_out: list[str]
    warning: str | None = None


def backup(
    memory: Memory, file: str | os.PathLike[str], *, force: bool = False, dry_run: bool = False
) -> BackedUp:
    """Write the whole memory to a zip, or nothing.

    Without `force` it replaces only a backup, and not if most of that one's files are lost.
    """
    target, workspace = Path(file), memory.workspace
    check_files(target.parent, [target.name], force=True)
    earlier = _backup_at(target) if os.path.lexists(target) and not force else None
    tree = workspace.tree()
    pages = _twins_oldest_first(read_every_page(workspace, tree, "No backup was written, as"))
    left_out = [
        *(f"{name} in {one.page.name}" for one in pages for name in _not_held(one.document.blocks)),
        *_rest_of_root(tree, pages, workspace.notion.tree(tree.root_id)),
    ]
    contents = _contents(pages, left_out)
    if earlier:
        _refuse_if_most_is_lost(earlier, contents, target)
    name = target.name
    write_files(
        target.parent, {name: contents.as_zip()}, force=True, dry_run=dry_run, private=[name]
    )
    return BackedUp(
        destination=str(file),
        files=sorted(one.page.path for one in pages if one.page.path),
        pages=len(pages),
        left_out=left_out,
        warning=not_held_warning(left_out),
    )


def not_held_warning(left_out: list[str]) -> str | None:
    names = listing(left_out, "; ")
    return f"The backup does not hold: {names}." if left_out else None


def _backup_at(path: Path) -> Backup:
    with suppress(InvalidInput), open_source(path, None, None) as source:
        if found := read_backup(source):
            return found
    raise Conflict(f"{path} exists already and is not a whole backup. Pass --force to overwrite.")


def _refuse_if_most_is_lost(earlier: Backup, new: Backup, path: Path) -> None:
    """A file that was moved still has its text, and one that was edited still has its title."""
    now = {page.title: new.texts[page.file] for page in new.files if new.texts[page.file]}
    texts = set(now.values())
    held = [page for page in earlier.files if earlier.texts[page.file] not in ("", STARTER)]
    lost = [
        one.title for one in held if one.title not in now and earlier.texts[one.file] not in texts
    ]
    if 2 * len(lost) > len(held):
        raise Conflict(
            f"The memory has lost {len(lost):,} of the {plural(len(held), 'file')} in {path}, such "
            f"as {lost[0]}, so that backup was left as it is. Back up under another name, or pass "
            "--force to replace it."
        )


def _twins_oldest_first(pages: list[ReadPage]) -> list[ReadPage]:
    """Of two files with one path the one edited last is read, so it has to be restored last."""
    twins: defaultdict[tuple[str, str], list[ReadPage]] = defaultdict(list)

    def group(one: ReadPage) -> list[ReadPage]:
        return twins[one.page.parent_id, one.page.path or one.page.id]

    for one in sorted(pages, key=lambda one: one.page.edited):
        group(one).append(one)
    return [group(one).pop(0) for one in pages]


def _contents(pages: list[ReadPage], left_out: list[str]) -> Backup:
    names = ZipNames()
    file_of: dict[str, str] = {}
    for one in pages:
        file_of[one.page.id] = names.claim(_path_in_zip(one, file_of.get(one.page.parent_id, "")))
    saved, texts = [], {}
    for one in pages:
        page, document = one.page, one.document
        header = without_held_date(document.frontmatter)
        text = Document(header, [], document.body_blocks).text
        texts[file_of[page.id]] = to_file_links(text, file_of)
        mentioned = (file_of.get(page_id) for page_id, _ in mentions(document.header_blocks))
        saved.append(
            SavedPage(
                file=file_of[page.id],
                title=page.title,
                parent=file_of.get(page.parent_id),
                role=one.role,
                date=dates.page_date(document.header, page.edited.date()) if page.path else None,
                header_mentions=tuple(filter(None, mentioned)),
            )
        )
    return Backup(Manifest(version=VERSION, pages=saved, left_out=left_out), texts)


def _path_in_zip(one: ReadPage, parent_file: str) -> str:
    page = one.page
    if one.role in paths.SYSTEM_PAGES:
        return one.role
    if page.path:
        return page.path.lstrip("_").rstrip("/")
    if paths.is_archived(page.title):
        return page.title.rstrip("/")
    name = paths.respell(page.title) or "untitled"
    if one.role == DIRECTORY:
        folder = parent_file.rpartition("/")[0]
        return f"{folder}/{name}/".lstrip("/")
    return f"{parent_file.removesuffix('.md')}/{name}"


def _not_held(blocks: list[Block]) -> Iterator[str]:
    for block in walk(blocks):
        body = body_of(block)
        is_upload = "file" in body or "file_upload" in body
        is_unreadable = bool(block.get("has_children")) and body.get("children") == []
        if is_upload or is_unreadable or kind_of(block) in _NOT_HELD:
            yield placeholder(block).text + (" (an upload)" if is_upload else "")


def _rest_of_root(tree: Tree, pages: list[ReadPage], blocks: list[Block]) -> Iterator[str]:
    """Whatever else is on the root page is its owner's, and no part of the memory."""
    held = {one.page.id for one in pages}
    for page in tree.on_root:
        if page.id not in held:
            yield f"the page {page.name} on the root, which is no part of the memory"
    own = Document.from_blocks([block for block in blocks if kind_of(block) != "child_page"])
    if own.text and own.sha != Document.from_text(rules.WELCOME).sha:
        yield "the root page's own text"
