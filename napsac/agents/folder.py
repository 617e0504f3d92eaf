"""The memory as it is now, seen as the folder `/memories`."""

from collections.abc import Container
from dataclasses import replace

from napsac.agents import names
from napsac.agents.advice import Refusal
from napsac.agents.contents import Contents
from napsac.format import paths
from napsac.format.rows import read_row
from napsac.links.following import relink
from napsac.markdown.document import Document
from napsac.store import placing
from napsac.store.archive import half_archived
from napsac.store.change import Change
from napsac.store.session import Session
from napsac.store.tree import Page
from napsac.upkeep.forgetting import with_followers
from napsac.upkeep.moving import all_moves, move_pages

REMEDY = "view it to see what is left to do"


class Folder:
    """Directories are not stored: one exists while a file's name is inside it."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.files = _pages_by_name(session)
        self._documents: dict[str, Document] = {}

    def names_inside(self, directory: str) -> list[str]:
        return [name for name in self.files if names.is_inside(name, directory)]

    def is_directory(self, name: str) -> bool:
        return name == names.ROOT or bool(self.names_inside(name))

    def document(self, name: str) -> Document:
        if name not in self.files:
            raise self._missing(name)
        if name not in self._documents:
            self._documents[name] = self._session.read(self.files[name])
        return self._documents[name]

    def contents(self, name: str) -> Contents:
        return Contents.of_page(self.document(name), name)

    def create(self, name: str, text: str) -> None:
        self._require_free(name)
        path = self._free_path(name)
        self._save(name, Change.creating(path, Contents(text).page_text(name, path)))

    def rewrite(self, name: str, text: str) -> None:
        contents, page = replace(self.contents(name), text=text), self._only_page(name)
        page_text = contents.page_text(name, page.path)
        self._save(name, Change.rewriting(page, self.document(name), page_text))

    def finish_deleting(self) -> None:
        """A delete that stopped halfway left a page with no name here."""
        placing.put_away(self._session, half_archived(self._session.tree))

    def delete(self, name: str) -> None:
        tree = self._session.tree
        pages = [self._only_page(one) for one in self.files_meant_by(name)]
        placing.put_away(self._session, with_followers(tree, pages))
        self._drop_directory(name)

    def rename(self, old: str, new: str) -> None:
        """A file's name is the one that its page records, or else its path. Both may change.

        A name is recorded before the page moves, and a record is removed after it has moved. So
        wherever this stops, each file has either its old name or its new one.
        """
        files = self.files_meant_by(old)
        self._require_free(new)
        if names.is_inside(new, old):
            raise Refusal(f"{old} cannot be moved into itself.")
        renames = {name: new + name.removeprefix(old) for name in files}
        new_paths = self._paths_for(renames)
        pages = {self.files[name]: path for name, path in new_paths.items()}
        moves = all_moves(
            self._session.tree, {one: to for one, to in pages.items() if one.path != to}
        )
        named_by_path = [
            one for one in files if renames[one] == names.ordinary_name(new_paths[one])
        ]
        for name in files:
            if name not in named_by_path:
                self._write_name(name, renames[name], new_paths[name])
        move_pages(self._session, moves)
        for name in named_by_path:
            self.files[name] = self._session.tree.existing(new_paths[name])
            self._write_name(name, renames[name], new_paths[name])
        if moves:
            relink(self._session, moves)
        self._drop_directory(old)

    def _paths_for(self, renames: dict[str, str]) -> dict[str, str]:
        """By old name. It refuses now whatever would otherwise stop the work halfway."""
        new_paths: dict[str, str] = {}
        for old, new in renames.items():
            names.topic_for(new)
            new_paths[old] = self._free_path(new, self._only_page(old), set(new_paths.values()))
        return new_paths

    def _write_name(self, old: str, new: str, path: str) -> None:
        """Make the page say what a file of the new name says, when it is stored at that path."""
        page = self.files[old]
        document = self._session.read(page)
        contents = Contents.of_page(document, old)
        if document.private and names.is_markdown(old) and not names.is_markdown(new):
            # The old header becomes part of a code block, where it marks nothing.
            contents = contents.made_private()
        change = Change.rewriting(page, document, contents.page_text(new, path))
        self._save(new, change, renews=False)

    def _drop_directory(self, name: str) -> None:
        if name != names.ROOT and name not in self.files:
            placing.drop_if_empty(self._session, name.removeprefix(f"{names.ROOT}/"))

    def _save(self, name: str, change: Change, *, renews: bool = True) -> None:
        if renews:
            change = change.renewing(self._session.workspace.today())
        self.files[name] = self._session.save(change, renews=renews, remedy=REMEDY)
        self._documents[name] = change.new
        self._session.warn(change.warning)

    def files_meant_by(self, name: str) -> list[str]:
        if name in self.files:
            return [name]
        if not self.is_directory(name):
            raise self._missing(name)
        return self.names_inside(name)

    def _only_page(self, name: str) -> Page:
        """The file's page. If two pages have its title, this refuses, as any write does."""
        return self._session.tree.existing(self.files[name].path)

    def _require_free(self, name: str) -> None:
        if name in self.files:
            raise Refusal(f"File {name} already exists. Edit it with `str_replace` or `insert`.")
        if self.is_directory(name):
            raise Refusal(f"{name} already exists as a directory. Choose another path.")
        for file in self.files:
            if names.is_inside(name, file):
                raise Refusal(f"{file} is a file, not a directory. Choose another path.")

    def _free_path(self, name: str, moving: Page | None = None, taken: Container[str] = ()) -> str:
        """`My Notes.md` and `my notes.md` would get one path, so the later page is numbered."""

        def is_free(path: str) -> bool:
            holders = self._session.tree.matches(path)
            return path not in taken and all(moving and page.id == moving.id for page in holders)

        path = names.preferred_path(name)
        if self._session.makes_refused_directory(path):
            path = paths.valid_spelling(f"context/{path}")
        return next(filter(is_free, paths.with_numbers(path)))

    def _missing(self, name: str) -> Refusal:
        hint = f" Did you mean {name}.md?" if f"{name}.md" in self.files else ""
        return Refusal(f"The path {name} does not exist. Please provide a valid path.{hint}")


def _pages_by_name(session: Session) -> dict[str, Page]:
    """Each file's name: the one that its row records as a topic, or else the one its path gives."""
    details = session.survey.true_details()
    recorded = {
        page: names.name_in(read_row(page.path, details[page.id]).topic)
        for page in session.tree.distinct_files()
    }
    files = {names.ordinary_name(page.path): page for page, name in recorded.items() if not name}
    for page, name in recorded.items():
        if name:
            # Duplicating a page in Notion copies its topic, so the copy goes by its path.
            files[names.ordinary_name(page.path) if name in files else name] = page
    return files
