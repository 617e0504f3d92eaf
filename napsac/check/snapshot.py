"""Everything the rules look at, read once."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import date

from napsac.check.conventions import Conventions, read_conventions
from napsac.errors import NotionError
from napsac.format import paths
from napsac.markdown.blocks import rich_texts, walk
from napsac.markdown.document import Document
from napsac.markdown.runs import mentioned_page, run_of
from napsac.memory.index import Survey
from napsac.memory.index_page import IndexPage
from napsac.memory.tree import Page, Tree
from napsac.memory.workspace import Workspace
from napsac.notion.pages import title_of
from napsac.notion.parallel import in_parallel


@dataclass(frozen=True)
class Snapshot:
    tree: Tree
    index: IndexPage
    conventions: Conventions
    # The files that could be read, in path order, and why the other pages could not.
    files: dict[Page, Document]
    unreadable: dict[Page, str]
    # Mentioned pages that are trashed, forgotten or out of the token's sight, by id.
    gone: dict[str, str]
    today: date

    def may_change(self, page: Page) -> bool:
        """On the root, what does not begin with a known directory is the user's own."""
        return bool(page.directory) or paths.lawful_directory(page.title) in {
            *self.conventions.directories,
            *(directory.title for directory in self.tree.directories),
        }


def mentions(document: Document) -> Iterator[tuple[str, str]]:
    """The id and the text of each page mention."""
    for block in walk(document.blocks):
        for item in (item for text in rich_texts(block) for item in text):
            if page_id := mentioned_page(item):
                yield page_id, run_of(item).text


def take_snapshot(
    survey: Survey, rule_ids: Collection[str], read: Mapping[str, Document]
) -> Snapshot:
    """`read` has pages whose content is known already, by id."""
    workspace, tree = survey.workspace, survey.tree
    unreadable: dict[Page, str] = {}

    def attempt(page: Page) -> Document | None:
        try:
            return read.get(page.id) or workspace.read(page)
        except NotionError as error:
            unreadable[page] = str(error)
            return None

    page = tree.system_page(paths.CONVENTIONS)
    document = attempt(page) if page else None
    conventions = read_conventions(document.blocks if document else [], rule_ids)
    tree.files += [
        replace(page, path=page.title)
        for page in tree.on_root
        if paths.names_directory(page.title, set(conventions.directories) - tree.directory_names)
    ]
    pages = sorted(tree.files, key=lambda page: page.path)
    documents = workspace.read_each(attempt, pages)
    files = {page: one for page, one in zip(pages, documents, strict=True) if one}
    gone = _gone(workspace, tree, files.values())
    return Snapshot(tree, survey.index, conventions, files, unreadable, gone, workspace.today())


def _gone(workspace: Workspace, tree: Tree, documents: Collection[Document]) -> dict[str, str]:
    def fate(page_id: str) -> str | None:
        try:
            page = workspace.notion.page(page_id)
        except NotionError as error:
            return "is deleted or not shared with the integration" if error.is_refusal else None
        if page.get("in_trash"):
            return "is in the trash"
        return "was forgotten" if title_of(page).startswith(f"{paths.ARCHIVE}/") else None

    mentioned = {page_id for document in documents for page_id, _ in mentions(document)}
    outside = sorted(mentioned - tree.page_ids - {tree.root_id})
    fates = zip(outside, in_parallel(fate, outside), strict=True)
    return {page_id: fate for page_id, fate in fates if fate}
