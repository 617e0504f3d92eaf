"""The pages under a root, and which of them a path means."""

import copy
import difflib
from dataclasses import dataclass, field, replace
from datetime import datetime

from napsac.errors import Conflict, InvalidInput, NotFound, NotionError, Remedy
from napsac.format import paths
from napsac.format.addresses import page_url
from napsac.format.rules import DIRECTORIES
from napsac.markdown.blocks import body_of
from napsac.markdown.runs import Block
from napsac.notion.pages import edited_at
from napsac.text.plain import one_line

_LIST = Remedy("shows the files", "list")


@dataclass(frozen=True)
class Page:
    id: str
    title: str
    edited: datetime
    parent_id: str  # the page it is on, whatever toggle or column lies between
    directory: str = ""  # the top directory it is under, in its valid spelling; empty on the root
    path: str = ""  # of a file
    made: datetime | None = field(default=None, compare=False)  # None if it was made just now

    @classmethod
    def from_block(cls, block: Block, parent_id: str, directory: str = "") -> "Page":
        title = paths.normal(one_line(body_of(block)["title"]))
        made = datetime.fromisoformat(block["created_time"])
        return cls(block["id"], title, edited_at(block), parent_id, directory, made=made)

    @property
    def created(self) -> datetime:
        return self.made or self.edited

    @property
    def url(self) -> str:
        return page_url(self.id)

    @property
    def name(self) -> str:
        """What a message calls it."""
        return self.path or self.title or "Untitled"

    @property
    def is_directory(self) -> bool:
        return self.title.endswith("/") and not self.title.startswith("_")

    @property
    def top_directory(self) -> str:
        """For a directory: the name that the pages inside it are under."""
        return self.directory or paths.valid_directory(self.title)


@dataclass
class Tree:
    root_id: str
    on_root: list[Page]
    directories: list[Page] = field(default_factory=list)
    files: list[Page] = field(default_factory=list)
    # Every page found, files or not.
    page_ids: set[str] = field(default_factory=set)
    # Pages that a stopped `forget` has retitled but not yet moved.
    half_archived: list[Page] = field(default_factory=list)
    # Directories, or `_index`, whose content Notion would not list.
    unlisted: dict[Page, NotionError] = field(default_factory=dict)
    # In a confined tree, files outside this directory are `hidden`, where no lookup finds them.
    under: str = ""
    hidden: list[Page] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.directories = [page for page in self.on_root if page.is_directory]
        self.page_ids = {page.id for page in self.on_root}
        # Until `now/` is made, a page such as "Now/Next/Later" is the user's own.
        self.directory_names = {*DIRECTORIES} - {paths.NOW}
        self.directory_names.update(page.top_directory for page in self.directories)
        for page in self.on_root:
            if not page.is_directory and paths.names_directory(page.title, self.directory_names):
                self._add_file(replace(page, path=page.title))

    def _add_file(self, file: Page) -> None:
        (self.files if paths.is_under(file.path, self.under) else self.hidden).append(file)

    def unconfined(self) -> "Tree":
        whole = copy.copy(self)
        whole.under, whole.files, whole.hidden = "", [*self.files, *self.hidden], []
        return whole

    def require_in_reach(self, path: str) -> None:
        if not paths.is_under(path, self.under):
            raise InvalidInput(f"{path} is out of reach. Use a path under {self.under}.")

    def note_unlisted(self, page: Page, error: NotionError) -> None:
        """Messages name these pages, so a directory that is out of reach loses its name."""
        if self.under and page.is_directory and not self.under.startswith(page.title):
            page = replace(page, title="A directory")
        self.unlisted[page] = error

    def add(self, page: Page) -> None:
        """Take in a page found in a directory, or just made."""
        self.page_ids.add(page.id)
        if not page.directory:
            self.on_root.append(page)
        if page.is_directory:
            self.directories.append(page)
            self.directory_names.add(page.top_directory)
        elif paths.is_archived(page.title):
            self.half_archived.append(page)
        elif page.title not in paths.SYSTEM_PAGES:
            path = paths.path_for(page.title, self._prefix(page), self.directory_names)
            self._add_file(replace(page, path=path))

    def _prefix(self, page: Page) -> str:
        """The directories that a short title leaves out, such as `projects/ledger/`."""
        parent = next((one for one in self.directories if one.id == page.parent_id), None)
        if parent is None or not parent.directory:
            return page.directory
        name = f"{paths.respell(parent.title) or 'untitled'}/"
        is_whole = paths.directory_of(name) in self.directory_names
        return name if is_whole else self._prefix(parent) + name

    def put(self, file: Page) -> None:
        """Note that a file was changed."""
        self.remove(file)
        self.files.append(file)

    def remove(self, file: Page) -> None:
        self.files = [page for page in self.files if page.id != file.id]

    def system_pages(self, title: str) -> list[Page]:
        return [page for page in self.on_root if is_titled(page.title, title)]

    def system_page(self, title: str) -> Page | None:
        return next(iter(self.system_pages(title)), None)

    def directory(self, name: str) -> Page | None:
        """The first of that name, so that writers who each made one settle on the same."""
        named = [page for page in self.directories if paths.respell(page.title) + "/" == name]
        return min(named, key=lambda page: (bool(page.directory), page.title != name), default=None)

    @property
    def is_memory(self) -> bool:
        has_system_page = any(map(self.system_page, (paths.INDEX, paths.CONVENTIONS)))
        return has_system_page or any(page.title in DIRECTORIES for page in self.directories)

    @property
    def every_system_page(self) -> list[Page]:
        return [page for title in paths.SYSTEM_PAGES for page in self.system_pages(title)]

    def owns(self, page_id: str) -> bool:
        """Whether a page on the root is part of the memory, and not somebody's own."""
        ours = (*self.every_system_page, *self.directories, *self.files)
        return any(page.id == page_id for page in ours)

    def matches(self, path: str) -> list[Page]:
        """Files with that link, title or path, or else with its valid spelling; latest first."""
        if page_id := paths.page_named_by(path):
            return [page for page in self.files if page.id == page_id]
        found = (
            [page for page in self.files if path in (page.title, page.path)]
            or self._spelled_otherwise(path)
            # As `_index` shows a page in an inner directory: under its top directory's heading.
            or [page for page in self.files if page.directory + page.title == path]
        )
        return sorted(found, key=lambda page: page.edited)[::-1]

    def _spelled_otherwise(self, path: str) -> list[Page]:
        valid = paths.respell(path)
        alike = [page for page in self.files if "/" in valid and paths.means(path, page.path)]
        return [page for page in alike if page.path == valid] or alike

    def files_in(self, directory: str) -> list[Page]:
        inside = [page for page in self.files if paths.is_in(page.path, directory)]
        return sorted(inside, key=lambda page: page.path)

    def journal_pages(self, journal: str) -> list[Page]:
        """All of a journal, oldest first: its earlier parts, then its present page and any twin."""
        pages = [
            page
            for page in self.files
            if paths.is_under(page.path, paths.JOURNAL) and paths.journal_of(page.path) == journal
        ]
        parts = [page for page in pages if paths.is_earlier_part(page.path)]
        # The tenth part of one day comes after its second.
        parts.sort(key=lambda page: [number.zfill(4) for number in page.path.split("-")])
        return parts + [page for page in pages if page not in parts]

    def followers(self, file: Page) -> list[Page]:
        """The digest and the earlier parts that go wherever a journal's only present page goes."""
        journal = paths.respell(file.path)
        if len(self.matches(journal)) != 1 or paths.is_earlier_part(journal):
            return []
        # Its parts stay with it also where it has been moved out of `journal/`.
        parts = [page for page in self.files if paths.is_part_of(page.path, journal)]
        return [*self.matches(paths.digest_of(journal) or ""), *parts]

    def for_reading(self, path: str) -> list[Page]:
        """As `matches`, but a bare name will do when only one file has it."""
        found = self.matches(path)
        if "/" not in path:
            named = [page for page in self.files if paths.means(path, paths.name_of(page.path))]
            choices = sorted({page.path for page in found or named})
            if len(choices) > 1:
                raise NotFound(f"{path} could be {' or '.join(choices[:20])}. Give the full path.")
            found = self.matches(choices[0]) if choices else []
        if not found:
            raise self.missing(path)
        return found

    def for_writing(self, path: str) -> Page | None:
        """None if the path is free. A link can only mean a file that exists."""
        found = self.matches(path)
        if len(found) > 1:
            links = " and ".join(page.url for page in found)
            is_journal = paths.is_under(path, paths.JOURNAL)
            remedies = [Remedy("merges journals", "check", ("--fix",))] if is_journal else []
            raise Conflict(
                f"{len(found)} pages are titled {path}: {links}. Merge them in Notion, or give "
                "one's link in place of the path to read, move or forget it.",
                *remedies,
            )
        if not found and paths.page_named_by(path):
            raise self.missing(path)
        return found[0] if found else None

    def existing(self, path: str) -> Page:
        page = self.for_writing(path)
        if page is None:
            raise self.missing(path)
        return page

    def missing(self, path: str) -> NotFound:
        if paths.page_named_by(path):
            return NotFound(f"{path} is no file of this memory.", _LIST)
        if paths.is_directory(path):
            return NotFound(f"There is no file in {path[:200]}.", _LIST)
        if self.files_in(f"{path}/"):
            return NotFound(f"{path} is no file. For the whole directory, write {path}/")
        nearest = _nearest(path, sorted({page.path for page in self.files}))
        cause = f"There is no file {one_line(path)[:200]}."
        return NotFound(f"{cause} Did you mean {nearest}?") if nearest else NotFound(cause, _LIST)

    def distinct_files(self) -> list[Page]:
        """By path; of two with one path, the one edited last."""
        latest = {page.path: page for page in sorted(self.files, key=lambda page: page.edited)}
        return [latest[path] for path in sorted(latest)]


def _nearest(path: str, known: list[str]) -> str | None:
    """A path that is nearly the same, or else one with nearly that name, or else a similar one."""
    spelled = paths.respell(path)[: paths.MAX_PATH_LENGTH]
    if close := difflib.get_close_matches(spelled, known, n=1, cutoff=0.9):
        return close[0]
    by_name = {paths.name_of(paths.respell(other)): other for other in reversed(known)}
    if close := difflib.get_close_matches(paths.name_of(spelled), by_name, n=1, cutoff=0.8):
        return by_name[close[0]]
    return next(iter(difflib.get_close_matches(spelled, known, n=1, cutoff=0.5)), None)


def is_titled(title: str, system_title: str) -> bool:
    """Assistants sometimes escape the underscore."""
    return title.replace("\\", "").strip().lower() == system_title


def twin_warning(pages: list[Page]) -> str | None:
    if len(pages) < 2:
        return None
    others = ", ".join(page.url for page in pages[1:])
    return (
        f"{len(pages)} pages are titled {pages[0].path}. This is the one edited last "
        f"({pages[0].url}); merge {others} into it."
    )
