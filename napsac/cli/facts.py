"""Commands that save and list facts."""

from typing import TYPE_CHECKING, Annotated

import typer

from napsac.cli.options import DryRun, Encoding, FilePath, Format, OutputFormat, opened
from napsac.cli.output import say, show, show_json, warn
from napsac.text.decoding import read_argument

if TYPE_CHECKING:
    from napsac.memory.fact_results import FactSaved

Source = Annotated[
    str | None,
    typer.Option("--from", metavar="SOURCE", help="Where it came from, or who said it."),
]
Day = Annotated[
    str | None, typer.Option("--date", metavar="DATE", help="The day it was said, if not today.")
]


def remember(
    context: typer.Context,
    path: FilePath,
    text: Annotated[str, typer.Argument(help="One fact, in a line. `[ ] ` opens a to-do.")],
    source: Source = None,
    day: Day = None,
    encoding: Encoding = None,
    dry_run: DryRun = False,
    format: OutputFormat = Format.text,
) -> None:
    """Add a dated fact to a file, which is made if need be."""
    text, source = read_argument(text, encoding), read_argument(source or "", encoding)
    with opened(context) as memory:
        result = memory.remember(path, text, source, day, dry_run=dry_run)
    _report(result, format)


def change(
    context: typer.Context,
    path: FilePath,
    old: Annotated[str, typer.Argument(help="The value that one fact holds now.")],
    new: Annotated[str, typer.Argument(help="The value that takes its place.")],
    source: Source = None,
    day: Day = None,
    encoding: Encoding = None,
    dry_run: DryRun = False,
    format: OutputFormat = Format.text,
) -> None:
    """Change a value in a fact, which keeps the old one with its date."""
    old, new, source = (read_argument(text, encoding) for text in (old, new, source or ""))
    with opened(context) as memory:
        result = memory.change(path, old, new, source, day, dry_run=dry_run)
    _report(result, format)


def _report(result: "FactSaved", format: Format) -> None:
    warn(result.warning)
    if format is Format.json:
        show_json(result.as_json())
    elif result.diff is not None:
        show(result.diff)
    else:
        say(f"Saved in {result.path}: {result.line.removeprefix('- ')}")


def facts(
    context: typer.Context,
    path: Annotated[
        str | None,
        typer.Argument(help="A file or a directory/. Leave it out for all that are not private."),
    ] = None,
    since: Annotated[
        str | None, typer.Option(metavar="7d|DATE", help="Only what was said or changed since.")
    ] = None,
    as_of: Annotated[
        str | None, typer.Option(metavar="7d|DATE", help="Show what held on that day.")
    ] = None,
    format: OutputFormat = Format.text,
) -> None:
    """List facts, with their dates, sources and earlier values."""
    with opened(context) as memory:
        found = memory.facts(path, since, as_of)
    warn(found.warning)
    if format is Format.json:
        show_json([fact.as_json() for fact in found])
    elif found:
        show(found.content)
    else:
        say(found.content)
