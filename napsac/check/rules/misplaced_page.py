"""A file is not under the directory that its title names.

Assistants fetch that directory, do not see the file, and create it again. `--fix` moves it.
The original plugin put `context/general` on the root, so that is only a warning.
"""

from collections.abc import Iterator

from napsac.check.findings import Problem
from napsac.check.repairs import Archive, MoveHome
from napsac.check.snapshot import Snapshot
from napsac.format import paths

SEVERITY = "error"


def check(snapshot: Snapshot) -> Iterator[Problem]:
    tree, conventions = snapshot.tree, snapshot.conventions
    names = {page.id: paths.lawful_directory(page.title) for page in tree.directories}
    for page in tree.files:
        home = paths.lawful_directory(page.path)
        if home in (page.directory, names.get(page.parent_id)):
            continue
        allowed = conventions.settings["other directories"] == "allowed"
        yield Problem(
            page,
            f"It is under {page.directory or 'the root'}, not under {home}.",
            f"Move it into {home}.",
            MoveHome(page) if allowed or home in conventions.directories else None,
            "warning" if page.path == paths.GENERAL and not page.directory else None,
        )
    for page in tree.half_archived:
        message = f"It was forgotten but is still under {page.directory}."
        yield Problem(page, message, f"Move it into {paths.ARCHIVE}.", Archive(page))
