"""The memory as it is now, seen as the folder `/memories`."""

from dataclasses import replace

from napsac.agents import names
from napsac.agents.advice import Refusal
from napsac.agents.contents import Contents
from napsac.format import paths
from napsac.format.header import Header
from napsac.format.rows import read_row
from napsac.links.following import Links
from napsac.markdown.document import Document
from napsac.store.archive import half_archived
from napsac.store.change import Change
from napsac.store.session import Session
from napsac.store.tree import Page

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

    def delete(self, name: str) -> None:
        # A delete that was stopped halfway has left a page that no name leads to any more.
        self._session.put_away(half_archived(self._session.tree))
        self._session.put_away([self._only_page(one) for one in self._files_meant_by(name)])
        self._drop_directory(name)

    def rename(self, old: str, new: str) -> None:
        files = self._files_meant_by(old)
        self._require_free(new)
        if names.is_inside(new, old):
            raise Refusal(f"{old} cannot be moved into itself.")
        renames = {name: new + name.removeprefix(old) for name in files}
        for name, new_name in renames.items():
            # Refuse now what would otherwise stop the work halfway.
            self._only_page(name)
            names.topic_for(new_name)
        new_paths = {self.files[name]: self._rename_file(name, renames[name]) for name in files}
        self._mend_links({page: path for page, path in new_paths.items() if page.path != path})
        self._drop_directory(old)

    def _mend_links(self, moves: dict[Page, str]) -> None:
        if moves:
            links = Links(self._session, dict.fromkeys(moves, Header()), fresh=False)
            for change in links.changes_for(moves):
                self._session.save(change, renews=False)

    def _drop_directory(self, name: str) -> None:
        if name != names.ROOT and name not in self.files:
            self._session.drop_if_empty(name.removeprefix(f"{names.ROOT}/"))

    def _rename_file(self, old: str, new: str) -> str:
        """Returns the file's new path. Wherever this stops, the file has one of the two names."""
        page, document, contents = self.files[old], self.document(old), self.contents(old)
        path = self._free_path(new, moving=page)
        if document.private and names.is_markdown(old) and not names.is_markdown(new):
            contents = contents.made_private()
        change = Change.rewriting(page, document, contents.page_text(new, path))
        if new == names.ordinary_name(path):
            # The page records no name afterwards, so its path must be right first.
            page = self._move(page, path)
            self._save(new, replace(change, page=page, path=path))
        else:
            self._save(new, change)
            self._session.note_change(self._move(self.files[new], path), change.new)
        return path

    def _move(self, page: Page, path: str) -> Page:
        if page.path != path:
            self._session.archive.retitle_versions(page, path)
            self._session.move(page, path)
        return self._session.tree.existing(path)

    def _save(self, name: str, change: Change) -> None:
        self.files[name] = self._session.save(change, remedy=REMEDY)
        self._documents[name] = change.new
        self._session.warn(change.warning)

    def _files_meant_by(self, name: str) -> list[str]:
        if name in self.files:
            return [name]
        if not self.is_directory(name):
            raise self._missing(name)
        return self.names_inside(name)

    def _only_page(self, name: str) -> Page:
        """Refused where two pages share the title, like any other write."""
        return self._session.tree.existing(self.files[name].path)

    def _require_free(self, name: str) -> None:
        if name in self.files:
            raise Refusal(f"File {name} already exists. Edit it with `str_replace` or `insert`.")
        if self.is_directory(name):
            raise Refusal(f"{name} already exists as a directory. Choose another path.")
        for file in self.files:
            if names.is_inside(name, file):
                raise Refusal(f"{file} is a file, not a directory. Choose another path.")

    def _free_path(self, name: str, moving: Page | None = None) -> str:
        """Different names can have one valid spelling, so later ones are numbered."""

        def is_free(path: str) -> bool:
            holders = self._session.tree.matches(path)
            return all(moving is not None and page.id == moving.id for page in holders)

        path = names.preferred_path(name)
        if self._session.makes_refused_directory(path):
            path = paths.valid_spelling(f"context/{path}")
        return next(filter(is_free, paths.with_numbers(path)))

    def _missing(self, name: str) -> Refusal:
        hint = f" Did you mean {name}.md?" if f"{name}.md" in self.files else ""
        return Refusal(f"The path {name} does not exist. Please provide a valid path.{hint}")


def _pages_by_name(session: Session) -> dict[str, Page]:
    details = session.survey.true_details()
    recorded = {
        page: names.name_in(read_row(page.path, details[page.id]).topic)
        for page in session.tree.distinct_files()
    }
    files = {names.ordinary_name(page.path): page for page, name in recorded.items() if not name}
    for page, name in recorded.items():
        if name:
            # A page that was duplicated in Notion records a name that is taken.
            files[names.ordinary_name(page.path) if name in files else name] = page
    return files
