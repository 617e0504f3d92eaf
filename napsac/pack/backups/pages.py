"""Reading every page of a memory, down to the subpages of files and of the archive."""

from dataclasses import dataclass, replace

from napsac.format import paths
from napsac.markdown.blocks import children_of, kind_of, walk, with_children
from napsac.markdown.document import Document
from napsac.markdown.runs import Block
from napsac.store.archive import half_archived
from napsac.store.index.page import is_index_page, peoples_blocks, without_rows
from napsac.store.readings import require_all
from napsac.store.tree import Page, Tree
from napsac.store.workspace import Workspace

DIRECTORY = "directory"


@dataclass(frozen=True)
class ReadPage:
    page: Page
    # `DIRECTORY`, the name of a system page, or empty.
    role: str
    document: Document


def read_every_page(workspace: Workspace, tree: Tree, consequence: str) -> list[ReadPage]:
    """Each after its parent. A page that cannot be read ends it, with `consequence` said first."""
    require_all(tree.unlisted, consequence)
    files = {page.id: page for page in tree.files}
    roles = {page.id: DIRECTORY for page in tree.directories}
    roles |= {page.id: name for name in paths.SYSTEM_PAGES for page in tree.system_pages(name)}
    ours = {*files, *roles, *(page.id for page in half_archived(tree))}
    top = [page for page in tree.on_root if page.id in ours]
    readings = workspace.read_with_subpages(top, workspace.read)
    require_all(readings.unread, consequence)
    contents = _with_one_index(readings.contents, tree.system_page(paths.INDEX))
    pages = []
    for page, blocks in contents.items():
        role = roles.get(page.id, "")
        pages.append(ReadPage(files.get(page.id, page), role, own_text(blocks, role)))
    return pages


def _with_one_index(documents: dict[Page, Document], index: Page | None) -> dict[Page, list[Block]]:
    """A restore makes the subpages of `_index` anew, so what people put there joins `_index`."""
    contents: dict[Page, list[Block]] = {}
    generated = {index.id} if index else set()
    for page, document in documents.items():
        if not index or page.parent_id not in generated:
            contents[page] = list(document.blocks)
        elif is_index_page(page.title):
            generated.add(page.id)
            contents[index] += peoples_blocks(document.blocks)
        else:
            contents[replace(page, parent_id=index.id)] = document.blocks
    return contents


def own_text(blocks: list[Block], role: str) -> Document:
    """It leaves out the pages that a directory lists, and the rows of `_index`."""
    blocks = _with_subpages_on_top(blocks)
    if role:
        blocks = [block for block in blocks if not _is_page(block)]
    return Document.from_blocks(without_rows(blocks) if role == paths.INDEX else blocks)


def _is_page(block: Block) -> bool:
    return kind_of(block) == "child_page"


def _with_subpages_on_top(blocks: list[Block]) -> list[Block]:
    """A restore can put a subpage only on a page itself, so one in a toggle follows the toggle."""
    arranged: list[Block] = []
    for block in blocks:
        inner = list(filter(_is_page, walk(children_of(block))))
        arranged += [_without_subpages(block), *inner] if inner else [block]
    return arranged


def _without_subpages(block: Block) -> Block:
    if not children_of(block):
        return block
    children = [_without_subpages(child) for child in children_of(block) if not _is_page(child)]
    return with_children(block, children) | {"has_children": bool(children)}
