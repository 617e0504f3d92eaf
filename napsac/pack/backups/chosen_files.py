"""Bringing chosen files back from a backup into a memory that is in use."""

from collections.abc import Sequence
from dataclasses import dataclass

from napsac.errors import NotFound
from napsac.format import paths
from napsac.pack.backups.layout import NAME, Backup, SavedPage, undated_sha
from napsac.pack.disk.file_names import valid_path
from napsac.pack.plans import DIFFERS, WRITING, Action, Item, Job, MigrationPlan, count_blocks
from napsac.store.change import Change
from napsac.store.session import Session
from napsac.store.tree import Tree
from napsac.store.workspace import Workspace


def plan_chosen_files(
    workspace: Workspace, backup: Backup, names: Sequence[str], *, overwrite: bool
) -> MigrationPlan:
    """Each of `names` is a file's path, or a directory with its slash."""
    # Of two files with one path, the later is the one that was read.
    files = {_path_of(saved): saved for saved in backup.files}
    chosen: dict[str, SavedPage] = {}
    for name in names:
        meant = {path: saved for path, saved in files.items() if _is_meant(name, path)}
        if not meant:
            raise NotFound(f"The backup has no file {name}. Give its whole path, or a directory/.")
        chosen |= meant
    work, tree = _Work(backup, files, overwrite), workspace.tree()
    judged = [work.judge(workspace, tree, path) for path in chosen]
    written = [change.new for item, change in judged if item.action in WRITING]
    plan = MigrationPlan(
        items=[item for item, _ in judged],
        creates=[],
        writes=bool(written),
        blocks=count_blocks(written),
        source_format=NAME,
    )
    return plan.done_by(Job(work.run))


def _is_meant(name: str, path: str) -> bool:
    return paths.is_in(path, name) if paths.is_directory(name) else paths.means(name, path)


def _path_of(saved: SavedPage) -> str:
    """A title that a person typed may be no path, but the page's name in the zip gives one."""
    return saved.title if paths.is_valid(saved.title) else valid_path(saved.file)


@dataclass(frozen=True)
class _Work:
    backup: Backup
    files: dict[str, SavedPage]
    overwrite: bool

    def judge(self, workspace: Workspace, tree: Tree, path: str) -> tuple[Item, Change]:
        saved, page = self.files[path], tree.for_writing(path)
        text = self.backup.document(saved, self._live_ids(tree), workspace.today()).text
        if page is None:
            change = Change.creating(path, text)
            has_subpages = any(one.parent == saved.file for one in self.backup.manifest.pages)
            reason = (
                "without its subpages, which only a whole restore makes" if has_subpages else ""
            )
            return Item(source=saved.file, path=path, action="create", reason=reason), change
        there = workspace.read(page)
        change = Change.rewriting(page, there, text)
        action: Action = "overwrite" if self.overwrite else "conflict"
        reason = f"{page.url} has other content"
        if undated_sha(change.new) == undated_sha(there):
            action, reason = "unchanged", ""
        elif not self.overwrite:
            reason += "; --overwrite replaces it, and keeps a version"
        return Item(source=saved.file, path=path, action=action, reason=reason), change

    def _live_ids(self, tree: Tree) -> dict[str, str]:
        """Links lead to whichever page has their file's path now."""
        id_by_path = {paths.respell(page.path): page.id for page in tree.distinct_files()}
        return {
            one.file: id_by_path[path] for path, one in self.files.items() if path in id_by_path
        }

    def run(self, session: Session, items: list[Item]) -> dict[Item, Item]:
        """Missing files come first, and are then written again if they link to one another."""
        pending = {item: item.path for item in items if item.path and item.action in WRITING}
        missing = [path for path in pending.values() if not session.tree.matches(path)]
        for path in missing:
            session.save(self.judge(session.workspace, session.tree, path)[1])
        outcomes = {}
        for item, path in pending.items():
            outcome, change = self.judge(session.workspace, session.tree, path)
            if path in missing or outcome.action in WRITING:
                page = session.save(change, keep=path not in missing)
                failed = Item(source=item.source, path=path, action="fail", reason=DIFFERS)
                outcome = item if session.read(page).sha == change.new.sha else failed
            outcomes[item] = outcome
        return outcomes
