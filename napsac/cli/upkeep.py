"""Commands that keep a memory small and true."""

from typing import Annotated, Any

import typer

from napsac.cli.options import (
    DryRun,
    FilePath,
    Format,
    OutputFormat,
    Yes,
    opened,
)
from napsac.cli.output import confirm, say, show, show_json, table, warn
from napsac.cli.search import Fresh
from napsac.format.paths import is_directory
from napsac.text.plain import plural


def forget(
    context: typer.Context,
    wanted: Annotated[
        list[str],
        typer.Argument(metavar="PATH...", help="Files, pages' links, or directories such as old/."),
    ],
    trash: Annotated[bool, typer.Option("--trash", help="Use Notion's trash instead.")] = False,
    yes: Yes = False,
    fresh: Fresh = False,
    dry_run: DryRun = False,
    format: OutputFormat = Format.text,
) -> None:
    """Move files under _archive, out of the index, search and export."""
    from napsac import upkeep

    is_several = len(wanted) > 1 or is_directory(wanted[0])
    with opened(context) as memory:
        if is_several and not (yes or dry_run):
            plan = upkeep.plan_forget(memory, wanted, trash=trash).files
            if not _agrees("Forget", [(one.path, one.went_to) for one in plan]):
                return
        result = upkeep.forget(memory, wanted, trash=trash, fresh=fresh, dry_run=dry_run)
    warn(result.warning)
    if format is Format.json:
        _show_files(result.as_json(), is_several)
        return
    for one in result.files:
        show(f"{'Would move' if dry_run else 'Moved'} {one.path} to {one.went_to}: {one.url}")
        if one.still_named_by:
            show(f"Still named or linked in: {', '.join(one.still_named_by)}")


def _show_files(result: dict[str, Any], is_several: bool) -> None:
    """An object for each file, which also has what was said of them all."""
    files = [one | result for one in result.pop("files")]
    show_json(files if is_several else files[0])


def _agrees(verb: str, plan: list[tuple[str, str]]) -> bool:
    say(table([(path, "->", place) for path, place in plan]))
    return confirm(f"{verb} {plural(len(plan), 'file')}?")


def restore(
    context: typer.Context,
    path: FilePath,
    dry_run: DryRun = False,
    format: OutputFormat = Format.text,
) -> None:
    """Bring back the file last forgotten under this path."""
    from napsac import upkeep

    with opened(context) as memory:
        result = upkeep.restore(memory, path, dry_run=dry_run)
    warn(result.warning)
    if format is Format.json:
        return show_json(result.as_json())
    verb = "Would restore" if dry_run else "Restored"
    return show(f"{verb} {result.path} from {result.came_from}: {result.url}")


def move(
    context: typer.Context,
    old: Annotated[str, typer.Argument(help="A file, a page's link, or a directory such as old/.")],
    new: Annotated[str, typer.Argument(help="The new path, or a directory to move into.")],
    yes: Yes = False,
    fresh: Fresh = False,
    dry_run: DryRun = False,
    format: OutputFormat = Format.text,
) -> None:
    """Give a file or a directory another path. Ids, comments, versions and links follow."""
    from napsac import upkeep

    is_several = is_directory(old)
    with opened(context) as memory:
        if is_several and not (yes or dry_run):
            plan = upkeep.plan_move(memory, old, new).files
            if plan and not _agrees("Move", [(one.old_path, one.path) for one in plan]):
                return
        result = upkeep.move(memory, old, new, fresh=fresh, dry_run=dry_run)
    warn(result.warning)
    if format is Format.json:
        _show_files(result.as_json(), is_several)
        return
    for one in result.files:
        show(f"{'Would move' if dry_run else 'Moved'} {one.old_path} to {one.path}: {one.url}")
    if relinked := ", ".join(result.headers_updated):
        show(f"{'Would update' if dry_run else 'Updated'} the links in: {relinked}")


def prune(
    context: typer.Context,
    keep: Annotated[
        int | None, typer.Option(metavar="N", help="Also propose all but the N most recent.")
    ] = None,
    yes: Yes = False,
    dry_run: DryRun = False,
    format: OutputFormat = Format.text,
) -> None:
    """Propose expired and superseded files and old versions, and remove them if you agree."""
    from napsac import upkeep

    with opened(context) as memory:
        plan = upkeep.plan_prune(memory, keep=keep)
        warn(plan.warning)
        if format is Format.json:
            show_json(plan.as_json())
        else:
            rows = [("forget", one.path, one.reason) for one in plan.proposals]
            rows += [("finish", title, "not yet under _archive") for title in plan.unfinished]
            rows += [
                ("compare", one.path, f"near-duplicate of {one.resembles} ({one.overlap}); kept")
                for one in plan.near_duplicates
            ]
            rows += [("trash", one.title, "an old version") for one in plan.old_versions]
            show(table(rows))
        files, versions = len(plan.proposals) + len(plan.unfinished), len(plan.old_versions)
        parts = [f"{plural(files, 'file')} to _archive"] if files else []
        if versions:
            parts.append(f"{plural(versions, 'old version')} to Notion's trash")
        if not parts:
            say("Nothing to forget.")
        elif not dry_run and (yes or confirm(f"Move {' and '.join(parts)}?")):
            warn(upkeep.prune(memory, plan).warning)
            way_back = " `napsac restore PATH` brings one back." if files else ""
            say(f"Moved {' and '.join(parts)}.{way_back}")
