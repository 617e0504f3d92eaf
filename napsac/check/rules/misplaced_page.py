"""A file is not under the directory that its title names.

Assistants fetch that directory, do not see the file, and create it again. `--fix` moves it.
The original plugin put `context/general` on the root, so that is only a warning.
"""

from collections.abc import Iterator

from napsac.check.findings import Problem
from napsac.check.repairs import Archive, MoveHome
from napsac.check.snapshot import Snapshot
from napsac.format import paths
from napsac.store.archive import half_archived

SEVERITY = "error"


def check(snapshot: Snapshot) -> Iterator[Problem]:
    tree, conventions = snapshot.tree, snapshot.conventions
    names = {page.id: paths.valid_directory(page.title) for page in tree.directories}
    for page in (*tree.files, *snapshot.awaiting_directory):
        home = paths.valid_directory(page.path)
        if home in (page.directory, names.get(page.parent_id)):
            continue
        may_move = snapshot.may_change(page) and conventions.allows(home)
        yield Problem(
            page,
            f"It is under {page.directory or 'the root'}, not under {home}.",
            f"Move it into {home}.",
            MoveHome(page) if may_move else None,
            "warning" if page.path == paths.GENERAL and not page.directory else None,
        )
    for page in half_archived(tree):
        message = f"It was forgotten but is still under {page.directory or 'the root'}."
        yield Problem(page, message, f"Move it into {paths.ARCHIVE}.", Archive(page))
