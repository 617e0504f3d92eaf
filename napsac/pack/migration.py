"""`migrate` takes another tool's memory or a backup, and hands each to its own program."""

import os
from collections.abc import Sequence
from pathlib import Path

from napsac.errors import InvalidInput
from napsac.memory.api import Memory
from napsac.pack.backups.chosen_files import plan_chosen_files
from napsac.pack.backups.layout import read_backup
from napsac.pack.backups.restoring import plan_restore
from napsac.pack.disk.source import open_source
from napsac.pack.importing.planning import plan_import
from napsac.pack.plans import WRITING, Item, MigrationPlan, MigrationReport
from napsac.results import joined_warnings
from napsac.store.session import writing

FREE_BLOCKS = 1000
_REMEDY = "running it again finishes it"


def plan_migration(
    memory: Memory,
    source: str | os.PathLike[str],
    *,
    include_private: bool = False,
    include_keys: bool = False,
    overwrite: bool = False,
    encoding: str | None = None,
    into: str | None = None,
    only: Sequence[str] = (),
) -> MigrationPlan:
    """Read a folder, a file or a zip in any format that is known, or a backup. Writes nothing.

    `into` is a directory to put everything under. `encoding` reads whatever is not UTF-8.
    `only` names the files to take from a backup, into a memory that is in use.
    """
    workspace = memory.workspace
    with open_source(Path(source), encoding, into) as opened:
        backup = read_backup(opened)
        if backup is None and only:
            raise InvalidInput(f"--only takes files from a backup, and {source} is none.")
        if backup is None:
            plan = plan_import(
                workspace,
                opened,
                include_private=include_private,
                include_keys=include_keys,
                overwrite=overwrite,
            )
        elif into:
            raise InvalidInput("A backup's files keep their paths, so leave --into out.")
        elif only:
            plan = plan_chosen_files(workspace, backup, only, overwrite=overwrite)
        else:
            plan = plan_restore(workspace, backup)
    if plan.blocks <= FREE_BLOCKS or workspace.notion.identity().is_personal:
        return plan
    warning = joined_warnings(plan.warning, _allowance_warning(plan))
    return plan.model_copy(update={"needs_force": True, "warning": warning})


def _allowance_warning(plan: MigrationPlan) -> str:
    return (
        f"This makes about {plan.blocks:,} blocks. A free workspace with several members allows an "
        f"integration {FREE_BLOCKS:,} for life, and deleting gives none back."
    )


def migrate(memory: Memory, plan: MigrationPlan, *, force: bool = False) -> MigrationReport:
    """Write and verify each page, then `_index` once. One bad file does not stop the rest.

    `force` goes ahead with a plan that makes more blocks than a free workspace may allow.
    """
    if plan.needs_force and not force:
        raise InvalidInput(
            f"Nothing was written. {_allowance_warning(plan)} Use a personal access token, or pass "
            "--force if yours is a paid workspace or has one member."
        )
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
