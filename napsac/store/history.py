"""Finding a file's earlier versions. They belong to its page, whatever its path is or was."""

from collections.abc import Iterator

from napsac.format import paths
from napsac.store.archive import day_and_path, forgotten, is_edit_log, is_version, newest_first
from napsac.store.readings import require_all
from napsac.store.tree import Page, Tree
from napsac.store.versions import Version, small_edits_on, version_on, versions_on
from napsac.store.workspace import Workspace


class History:
    """`archived` is the whole archive, also for a confined tree: its logs serve every file."""

    def __init__(self, workspace: Workspace, tree: Tree, archived: list[Page]) -> None:
        self._workspace, self._archived = workspace, archived
        self._files = [*tree.unconfined().files, *forgotten(archived)]

    def versions(self, file: Page, newest: int | None = None) -> list[Version]:
        """Newest first. With `newest`, only enough is read to find that many of each kind."""
        small_edits: list[Version] = []
        for log in self._logs_since(file):
            edits = small_edits_on(log, self._workspace.notion.children(log.id))
            small_edits += [one for one in edits if one.label and one.label.file_id == file.id]
            if newest and len(small_edits) >= newest:
                break
        timed = [(_time_of(edit), edit) for edit in small_edits]
        time = ("", 0)
        for rewrite in reversed(self.rewrites(file, newest)):
            # Their order in the archive is surer than a time to the minute.
            time = max(_time_of(rewrite), (time[0], time[1] + 1))
            timed.append((time, rewrite))
        return [version for _, version in sorted(timed, key=lambda pair: pair[0], reverse=True)]

    def rewrites(self, file: Page, newest: int | None = None) -> list[Version]:
        """The versions that have a page of their own, newest first."""
        pages = [page for page in self._archived if is_version(page)]
        known_paths = {paths.respell(page.path) for page in self._files}
        # A person who retitles a file in Notion leaves its versions under a path that none has.
        strays = [page for page in pages if paths.respell(page.path) not in known_paths]
        candidates = {*newest_first(file.path, pages)[:newest], *strays[::-1][:newest]}
        in_order = sorted(filter(candidates.__contains__, pages), key=_day)[::-1]
        readings = self._workspace.read_all(
            in_order, lambda page: version_on(page, self._workspace.notion.children(page.id))
        )
        require_all(readings.unread)
        return [one for page, one in readings.contents.items() if self._is_of(file, page, one)]

    def of_every_file(self, newest: int | None = None) -> list[Version]:
        """In no order. With `newest`, only that many of the archive's pages are read."""

        def read(page: Page) -> list[Version]:
            return versions_on(page, self._workspace.notion.children(page.id))

        pages = [page for page in self._archived if is_version(page) or is_edit_log(page)]
        latest = sorted(pages, key=lambda page: page.edited, reverse=True)[:newest]
        readings = self._workspace.read_all(latest, read)
        return [version for versions in readings.contents.values() for version in versions]

    def _is_of(self, file: Page, page: Page, version: Version) -> bool:
        if not file.id:
            # The file has gone to Notion's trash, so its path is all that is known of it.
            return paths.means(file.path, page.path)
        if version.label:
            return version.label.file_id == file.id
        # A version with no label was kept for whichever file had the path at that time.
        later = forgotten(self._archived[self._archived.index(page) :])
        holder = next((one for one in later if one.path == page.path), file)
        existed = file.created.date() <= page.created.date()
        return paths.means(file.path, page.path) and holder.id == file.id and existed

    def _logs_since(self, file: Page) -> Iterator[Page]:
        """Newest first. Each new log stands above the others."""
        logs = sorted(filter(is_edit_log, self._archived), key=_day, reverse=True)
        return (log for log in logs if log.edited.date() >= file.created.date())


def _day(page: Page) -> str:
    return day_and_path(page.title)[0]


def _time_of(version: Version) -> tuple[str, int]:
    if version.label:
        return version.label.time, version.label.tick
    assert version.page is not None
    # The time in a title may be an assistant's guess, and a restored page was made on another day.
    made = f"{version.page.created:%Y-%m-%d %H:%M:%S}"
    return made if made.startswith(_day(version.page)) else _day(version.page), 0
