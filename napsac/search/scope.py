"""Which files a search or a grep looks at."""

from dataclasses import dataclass

from napsac.format import paths
from napsac.store.tree import Page, Tree, twin_warning
from napsac.store.workspace import Workspace
from napsac.text.plain import shorten


@dataclass(frozen=True)
class Scope:
    tree: Tree
    # Such as `projects/` or `projects/ledger/`. None means every file.
    prefix: str | None

    @classmethod
    def listed(cls, workspace: Workspace, directory: str | None) -> "Scope":
        """With a directory, no other one is opened."""
        if not directory:
            return cls(workspace.tree(), None)
        paths.refuse_system_page(directory.strip())
        scope = cls(workspace.top(), f"{paths.respell(directory)}/")
        tree = scope.tree
        homes = [page for page in tree.directories if page.top_directory == scope.top_directory]
        workspace.open(tree, homes)
        return scope

    @property
    def top_directory(self) -> str | None:
        return paths.directory_of(self.prefix) if self.prefix else None

    def holds(self, path: str) -> bool:
        return paths.is_under(path, self.prefix or "")

    @property
    def files(self) -> list[Page]:
        """By path; of two with one path, the one that `get` reads."""
        return [page for page in self.tree.distinct_files() if self.holds(page.path)]

    def twin_warnings(self) -> dict[str, str]:
        """By path."""
        older_twins = set(self.tree.files) - set(self.tree.distinct_files())
        return {page.path: twin_warning(self.tree.matches(page.path)) or "" for page in older_twins}

    @property
    def warning(self) -> str | None:
        """A mistyped directory must not pass for a search that found nothing."""
        if self.prefix is None or self.files or self.tree.unlisted:
            return None
        tops = sorted({page.top_directory for page in self.tree.directories})
        # A confined memory does not name what is out of its reach.
        choices = self.tree.under or shorten(", ".join(tops), 200)
        return f"There is no file in {shorten(self.prefix, 80)}. The memory has {choices}."
