"""Everything the rules look at, read once."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property

from napsac.errors import NotionError
from napsac.format import paths
from napsac.format.rules import FORMAT
from napsac.links.relinking import mentions
from napsac.markdown.document import Document, to_markdown
from napsac.notion.pages import title_of
from napsac.notion.parallel import in_parallel
from napsac.store.archive import half_archived
from napsac.store.conventions import Conventions, read_conventions
from napsac.store.index.mending import Mending
from napsac.store.index.pages import Index
from napsac.store.index.survey import Survey
from napsac.store.privacy import withheld_among
from napsac.store.readings import read_pages
from napsac.store.tree import Page, Tree
from napsac.store.workspace import Workspace, pages_among

# Failures in a row. Beyond this Notion is down, and retrying every other page would take hours.
PATIENCE = 10


@dataclass(frozen=True)
class Snapshot:
    tree: Tree
    index: Index
    # What a thorough mending of the index would do.
    mending: Mending
    conventions: Conventions
    conventions_text: str
    # The files that could be read, in path order, and why the other pages could not.
    files: dict[Page, Document]
    unreadable: dict[Page, str]
    # Mentioned pages that are trashed, forgotten or out of the token's sight, by id.
    gone: dict[str, str]
    today: date
    # Subpages and archived pages, and those that could not be read. `with_non_files` fills them.
    non_files: dict[Page, Document] = field(default_factory=dict)
    unreadable_non_files: dict[Page, str] = field(default_factory=dict)

    @property
    def texts(self) -> dict[Page, str]:
        """All that an assistant may load. Rows only repeat their files, so they are left out."""
        texts = {page: document.text for page, document in self.files.items()}
        if conventions := self.tree.system_page(paths.CONVENTIONS):
            texts[conventions] = self.conventions_text
        for page, read in self.index.pages.items():
            texts[page] = to_markdown(read.peoples_blocks)
        return texts

    @cached_property
    def private_paths(self) -> set[str]:
        """A file that could not be read may be private, so it counts as one."""
        pages = self.tree.files
        marked = [page.path for page in pages if page not in self.files or self.files[page].private]
        return withheld_among((page.path for page in pages), marked)

    @property
    def sees_every_file(self) -> bool:
        return not any(page.is_directory for page in self.unreadable)

    @property
    def may_fix(self) -> bool:
        """Not without knowing the whole tree, the index and the rules, nor in a newer format."""
        only_files_unread = all(page.path for page in self.unreadable)
        return only_files_unread and (self.conventions.format or FORMAT) <= FORMAT

    @property
    def awaiting_directory(self) -> list[Page]:
        """Pages on the root that are no files yet, as only `_conventions` has their directory."""
        unmade = set(self.conventions.directories) - self.tree.directory_names
        return [
            replace(page, path=page.title)
            for page in self.tree.on_root
            if page.title.startswith(tuple(unmade)) and not page.is_directory
        ]

    def may_change(self, page: Page) -> bool:
        """On the root, what does not begin with a known directory is the user's own."""
        return bool(page.directory) or paths.valid_directory(page.title) in {
            *self.conventions.directories,
            *(directory.title for directory in self.tree.directories),
        }


def take_snapshot(
    survey: Survey, rule_ids: Collection[str], read: Mapping[str, Document]
) -> Snapshot:
    """`read` has pages whose content is known already, by id."""
    workspace, tree = survey.workspace, survey.tree

    def read_once(page: Page) -> Document:
        return read.get(page.id) or workspace.read(page)

    rules = read_pages(tree.system_pages(paths.CONVENTIONS)[:1], read_once, PATIENCE)
    document = next(iter(rules.contents.values()), None)
    conventions = read_conventions(document.blocks if document else [], rule_ids)
    pages = sorted(tree.files, key=lambda page: page.path)
    readings = workspace.read_all(pages, read_once, PATIENCE)
    files, unread = readings.contents, tree.unlisted | rules.unread | readings.unread
    unreadable = {page: str(error) for page, error in unread.items()}
    gone = _gone(workspace, tree, files.values())
    text, today = document.text if document else "", workspace.today()
    # With a row for every file, the survey trusts no edit time.
    entries = survey.index.by_page(tree.files)
    for page in tree.files:
        if page in files:
            survey.saw(page, files[page])
        else:
            survey.keep_row(page, entries)
    mending = survey.plan(thorough=True)
    return Snapshot(tree, survey.index, mending, conventions, text, files, unreadable, gone, today)


def with_non_files(
    snapshot: Snapshot, workspace: Workspace, read: Mapping[str, Document]
) -> Snapshot:
    """Read `_archive`, pages on their way to a place, and every page below those or a file."""
    tree = snapshot.tree
    archives = tree.system_pages(paths.ARCHIVE)
    # A repair may have added to the archive, so its own page is never taken from `read`.
    known = {key: one for key, one in read.items() if key not in {page.id for page in archives}}
    pages = [*archives, *half_archived(tree), *snapshot.awaiting_directory]
    for file, document in snapshot.files.items():
        pages += pages_among(document.blocks, file.id)
    found = workspace.read_with_subpages(
        pages, lambda page: known.get(page.id) or workspace.read(page), PATIENCE
    )
    unread = {page: str(error) for page, error in found.unread.items()}
    return replace(snapshot, non_files=found.contents, unreadable_non_files=unread)


def _gone(workspace: Workspace, tree: Tree, documents: Collection[Document]) -> dict[str, str]:
    def fate(page_id: str) -> str | None:
        try:
            page = workspace.notion.page(page_id)
        except NotionError as error:
            return "is deleted or not shared with the integration" if error.is_refusal else None
        if page.get("in_trash"):
            return "is in the trash"
        return "was forgotten" if paths.is_archived(title_of(page)) else None

    mentioned = {page_id for document in documents for page_id, _ in mentions(document.blocks)}
    outside = sorted(mentioned - tree.page_ids - {tree.root_id})
    fates = zip(outside, in_parallel(fate, outside), strict=True)
    return {page_id: fate for page_id, fate in fates if fate}
