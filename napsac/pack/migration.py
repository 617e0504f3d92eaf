"""`migrate` takes another tool's memory or a backup, and hands each to its own program."""

import os
from pathlib import Path

from napsac.errors import InvalidInput
from napsac.memory.api import Memory
from napsac.pack.backups.layout import read_backup
from napsac.pack.backups.restoring import plan_restore
from napsac.pack.disk.source import open_source
from napsac.pack.importing.planning import plan_import
from napsac.pack.plans import WRITING, Item, MigrationPlan, MigrationReport
from napsac.store.session import writing

_REMEDY = "running it again finishes it"


def plan_migration(
    memory: Memory,
    source: str | os.PathLike[str],
    *,
    include_private: bool = False,
    overwrite: bool = False,
    encoding: str | None = None,
    into: str | None = None,
) -> MigrationPlan:
    """Read a folder, a file or a zip in any format that is known, or a backup. Writes nothing.

    `into` is a directory to put everything under. `encoding` reads whatever is not UTF-8.
    """
    with open_source(Path(source), encoding, into) as opened:
        backup = read_backup(opened)
        if backup is None:
            return plan_import(
                memory.workspace, opened, include_private=include_private, overwrite=overwrite
            )
    if into:
        raise InvalidInput("A backup is restored whole, so leave --into out.")
    return plan_restore(memory.workspace, backup)


def migrate(memory: Memory, plan: MigrationPlan) -> MigrationReport:
    """Write and verify each page, then `_index` once. One bad file does not stop the rest."""
    job = plan.job()
    outcomes: dict[Item, Item] = {}
    index_updated, warning = True, None
    if plan.writes:
        # The plan may have waited for an answer, so the pages are looked for again.
        with writing(
            memory.workspace, "The migration", remedy=_REMEDY, initialised=False
        ) as session:
            outcomes = job.run(session, plan.items)
        index_updated, warning = session.index_updated, session.warning
    items = [outcomes.get(item, item) for item in dict.fromkeys(plan.items)]
    verified = sum(item.action in (*WRITING, "unchanged") for item in items)
    return MigrationReport(
        items=items, verified=verified, index_updated=index_updated, warning=warning
    )
