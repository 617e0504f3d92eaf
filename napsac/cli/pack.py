"""`napsac migrate`, `napsac backup` and `napsac export`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from napsac.cli.options import (
    DryRun,
    Encoding,
    Format,
    OutputFormat,
    Yes,
    opened,
)
from napsac.cli.output import CONFLICT, ERROR, confirm, say, show, show_json, table, warn
from napsac.errors import InvalidInput
from napsac.text.plain import plural

if TYPE_CHECKING:
    from napsac.pack import Item, MigrationPlan, MigrationReport


def migrate(
    context: typer.Context,
    source: Annotated[
        str, typer.Argument(help="A folder, a file or a zip. Its format is recognised.")
    ],
    into: Annotated[
        str | None,
        typer.Option(metavar="DIR", help="Put everything under this directory of the memory."),
    ] = None,
    include_private: Annotated[
        bool, typer.Option("--include-private", help="Move `sync: false` files too.")
    ] = False,
    include_keys: Annotated[
        bool, typer.Option("--include-keys", help="Move files that hold a key or password too.")
    ] = False,
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH", help="Bring back just this file, or DIR/, from a backup."),
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Make over 1,000 blocks with an integration's token.")
    ] = False,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace pages that differ, keeping a version.")
    ] = False,
    encoding: Encoding = None,
    yes: Yes = False,
    dry_run: DryRun = False,
    format: OutputFormat = Format.text,
) -> None:
    """Move a memory in, or restore a backup, and verify it.

    It reads Markdown (Obsidian, Logseq, Claude Code, PACK), Claude's export, a list pasted from
    an assistant, the MCP memory server's graph, Mem0's export and Notion's Markdown export.
    """
    from napsac import pack

    if not source:
        # As from an unset shell variable. As a path it would mean the current folder.
        raise InvalidInput("SOURCE is empty. Give a folder or a file.")
    as_json = format is Format.json
    # With JSON on stdout, the text for people goes to stderr.
    tell = say if as_json else show
    with opened(context) as memory:
        plan = pack.plan_migration(
            memory,
            source,
            include_private=include_private,
            include_keys=include_keys,
            overwrite=overwrite,
            encoding=encoding,
            into=into,
            only=only or (),
        )
        say(f"{source} is {plan.source_format}.")
        tell(_table(plan.items))
        warn(plan.warning)
        if plan.creates:
            say(f"It will also create {', '.join(plan.creates)}.")
        elif plan.writes and not plan.count("create", "finish", "overwrite"):
            say("It will bring _index up to date.")
        summary = _summary(plan, "to write")
        if plan.blocks:
            summary += f" (about {plural(plan.blocks, 'block')})"
        if dry_run:
            say(f"Dry run: {summary}.")
            _finish(plan, as_json)
        if plan.writes and not yes and not confirm(f"{summary}. Go ahead?"):
            say("Nothing was written.")
            raise typer.Exit(ERROR)
        # Whoever was asked has read the warning, but --yes was given before there was one.
        report = pack.migrate(memory, plan, force=force or not yes)
    planned = set(plan.items)
    if surprises := [item for item in report.items if item not in planned]:
        say(_table(surprises))
    warn(report.warning)
    tell(f"{_summary(report, 'written')}; {report.verified} verified.")
    _finish(report, as_json)


def _table(items: Sequence["Item"]) -> str:
    return table([(i.action, i.source, f"-> {i.path}" if i.path else "", i.reason) for i in items])


def _summary(result: "MigrationPlan | MigrationReport", written: str) -> str:
    counts = {
        "unchanged": result.count("unchanged"),
        "held": result.count("hold"),
        "skipped": result.count("skip"),
        "in conflict": result.count("conflict"),
        "failed": result.count("fail"),
    }
    pages = plural(result.count("create", "finish", "overwrite"), "page")
    return ", ".join([f"{pages} {written}", *(f"{n} {what}" for what, n in counts.items() if n)])


def _finish(result: "MigrationPlan | MigrationReport", as_json: bool) -> NoReturn:
    if as_json:
        show_json(result.as_json())
    if result.count("fail"):
        raise typer.Exit(ERROR)
    raise typer.Exit(CONFLICT if result.count("conflict") else 0)


def backup(
    context: typer.Context,
    file: Annotated[
        str, typer.Argument(metavar="FILE.zip", help="Where to write. A backup there is replaced.")
    ],
    force: Annotated[
        bool,
        typer.Option("--force", help="Replace any file, even a backup of files that are now lost."),
    ] = False,
    dry_run: DryRun = False,
    format: OutputFormat = Format.text,
) -> None:
    """Write the whole memory to one zip, which `napsac migrate` restores."""
    from napsac import pack

    if not file:
        raise InvalidInput("FILE is empty. Give a name such as memory.zip.")
    with opened(context) as memory:
        result = pack.backup(memory, file, force=force, dry_run=dry_run)
    warn(result.warning)
    if format is Format.json:
        return show_json(result.as_json())
    verb = "Would back up" if dry_run else "Backed up"
    files, pages = plural(len(result.files), "file"), plural(result.pages, "page")
    return say(f"{verb} {files} ({pages} in all) to {result.destination}.")


def export(
    context: typer.Context,
    folder: Annotated[str | None, typer.Argument(metavar="DIR", help="Where to write.")] = None,
    single: Annotated[
        str | None, typer.Option(metavar="FILE", help="Write one joined document instead.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Overwrite existing files.")] = False,
    dry_run: DryRun = False,
    format: OutputFormat = Format.text,
) -> None:
    """Write the memory out as a PACK v2 repository, or as one document."""
    from napsac import pack

    destination = single or folder
    if not destination or (single and folder):
        raise InvalidInput("Give either a folder or --single FILE.")
    with opened(context) as memory:
        write = pack.export_single if single else pack.export
        result = write(memory, destination, force=force, dry_run=dry_run)
    warn(result.warning)
    if format is Format.json:
        return show_json(result.as_json())
    verb = "Would export" if dry_run else "Exported"
    summary = f"{verb} {plural(len(result.files), 'file')} to {result.destination}."
    if result.left_out:
        summary += f" Left out as `sync: false`: {', '.join(result.left_out)}."
    return say(summary)
