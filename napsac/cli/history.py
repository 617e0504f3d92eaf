"""Commands that look back, take back and remove for good."""

from typing import Annotated

import typer

from napsac.cli.options import DryRun, FilePath, Format, OutputFormat, Yes, opened
from napsac.cli.output import ERROR, confirm, say, show, show_json, table, warn
from napsac.cli.unsaved import keeping_unsaved
from napsac.text.plain import plural


def history(
    context: typer.Context,
    path: FilePath,
    diff: Annotated[bool, typer.Option("--diff", help="Show what changed after each.")] = False,
    format: OutputFormat = Format.text,
) -> None:
    """List a file's earlier versions, newest first."""
    from napsac import upkeep

    with opened(context) as memory:
        result = upkeep.history(memory, path)
    if format is Format.json:
        show_json(result.as_json())
    elif not result.versions:
        say(f"No earlier version of {result.path} is kept.")
    else:
        for version in result.versions:
            show(table([(str(version.number), version.title, version.url)]))
            if diff:
                show(f"{version.diff}\n")


def undo(
    context: typer.Context,
    path: FilePath,
    version: Annotated[
        str | None, typer.Argument(help="An earlier version: its number or link from `history`.")
    ] = None,
    dry_run: DryRun = False,
    format: OutputFormat = Format.text,
) -> None:
    """Take back the last write to a file, or bring back a forgotten file. It can be undone."""
    from napsac import upkeep

    with keeping_unsaved(), opened(context) as memory:
        result = upkeep.undo(memory, path, version=version, dry_run=dry_run)
    warn(result.warning)
    if format is Format.json:
        show_json(result.as_json())
    elif not result.changed:
        say(f"{result.path} already has that text.")
    else:
        show(result.diff or "")
        say(
            f"{'Would bring' if dry_run else 'Brought'} back {result.path} from {result.came_from}."
        )


def erase(
    context: typer.Context,
    text: Annotated[str, typer.Argument(help="Whole words, in any letter case.")],
    inside_words: Annotated[
        bool, typer.Option("--inside-words", help="Match inside longer words too.")
    ] = False,
    yes: Yes = False,
    dry_run: DryRun = False,
    format: OutputFormat = Format.text,
) -> None:
    """Remove every line that holds a text, from the archive too. No copy is kept."""
    from napsac import upkeep

    with opened(context) as memory:
        plan = upkeep.plan_erase(memory, text, inside_words=inside_words)
        warn(plan.warning)
        if format is Format.json:
            show_json(plan.as_json())
        else:
            for found in plan.lines:
                show(f"{found.page}: {found.line}")
            for page in plan.titles:
                show(f"In a title, to be changed in Notion: {page.title}  {page.url}")
            for found in plan.synced:
                show(f"Synced into {found.page}, to be changed in Notion: {found.line}")
        count = plural(len(plan.lines), "line")
        if plan.synced and not plan.lines:
            raise typer.Exit(0 if dry_run else ERROR)
        if not plan.lines:
            say("No line holds that text.")
        elif not dry_run and (yes or confirm(f"Remove {count} for good?")):
            result = upkeep.erase(memory, plan)
            say(f"Removed {plural(result.removed, 'line')}.")
            for found in result.remaining:
                say(f"Still there, in {found.page}: {found.line}")
            warn(result.warning)
            if result.remaining:
                raise typer.Exit(ERROR)
