"""Commands that keep journals."""

from typing import Annotated

import typer

from napsac.cli.options import (
    DryRun,
    Encoding,
    Format,
    OutputFormat,
    opened,
)
from napsac.cli.output import say, show, show_json, warn
from napsac.format.rules import DIGEST_SECTION_TOKENS, NOTE_TYPES
from napsac.text.decoding import read_argument
from napsac.text.plain import plural


def note(
    context: typer.Context,
    project: Annotated[str, typer.Argument(help="The journal's name, such as ledger.")],
    text: Annotated[str, typer.Argument(help="What happened, in a line.")],
    type: Annotated[str, typer.Option(help=f"Any word, such as {', '.join(NOTE_TYPES)}.")] = "note",
    day: Annotated[
        str | None, typer.Option("--date", metavar="DATE", help="When, if not today.")
    ] = None,
    encoding: Encoding = None,
    dry_run: DryRun = False,
    format: OutputFormat = Format.text,
) -> None:
    """Add a dated bullet to journal/PROJECT."""
    from napsac import upkeep

    text = read_argument(text, encoding)
    with opened(context) as memory:
        result = upkeep.note(memory, project, text, type=type, day=day, dry_run=dry_run)
    warn(result.warning)
    if format is Format.json:
        return show_json(result.as_json())
    if result.earlier_part:
        say(f"{'Would roll' if dry_run else 'Rolled'} over to {result.earlier_part}.")
    verb = "Would add" if dry_run else "Added"
    return say(f"{verb} to {result.path}: {result.line.removeprefix('- ')}")


def total(
    context: typer.Context,
    journal: Annotated[str, typer.Argument(help="The journal's name, such as spending.")],
    since: Annotated[
        str | None, typer.Option(metavar="DATE", help="From this day or month, or 30d ago.")
    ] = None,
    until: Annotated[
        str | None, typer.Option(metavar="DATE", help="Up to and including this day or month.")
    ] = None,
    type: Annotated[str | None, typer.Option(help="Only the notes of this type.")] = None,
    by: Annotated[
        str | None, typer.Option(metavar="month|week|type", help="Also give a total for each.")
    ] = None,
    format: OutputFormat = Format.text,
) -> None:
    """Add up the figures in a journal, by unit, and name the notes that have none."""
    from napsac import upkeep

    with opened(context) as memory:
        result = upkeep.total(memory, journal, since, until, type, by)
    if format is Format.json:
        show_json(result.as_json())
    else:
        show(result.content)


def digest(
    context: typer.Context,
    project: Annotated[str | None, typer.Argument(help="Leave it out for every journal.")] = None,
    command: Annotated[
        str | None,
        typer.Option("--with", metavar="COMMAND", help="A model command that reads stdin."),
    ] = None,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", help="How long the command may take.")
    ] = 120,
    budget: Annotated[
        int, typer.Option(metavar="TOKENS", help="The size of a section.")
    ] = DIGEST_SECTION_TOKENS,
    rebuild: Annotated[bool, typer.Option("--rebuild", help="Start from the first note.")] = False,
    dry_run: DryRun = False,
    format: OutputFormat = Format.text,
) -> None:
    """Fold new journal notes into digests/PROJECT: merged by --with, or else a selection."""
    from napsac import upkeep

    merger = None if command is None else upkeep.command_merger(command, timeout_seconds=timeout)
    with opened(context) as memory:
        results = upkeep.digest(
            memory, project, merger=merger, section_tokens=budget, rebuild=rebuild, dry_run=dry_run
        )
    warn(results[0].warning if results else "There is no journal. `napsac note` starts one.")
    if format is Format.json:
        show_json([result.as_json() for result in results])
        return
    for result in results:
        verb, how = "would fold" if dry_run else "folded", "merged" if merger else "a selection"
        rebuilt = f"; rebuilt {', '.join(result.rebuilt)}" if result.rebuilt else ""
        work = f"{verb} {plural(result.notes_folded, 'note')} ({how}{rebuilt})"
        say(f"{result.path}: {work if result.changed else 'up to date'}, {result.tokens:,} tokens.")
