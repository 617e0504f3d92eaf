"""The five tools as commands."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from napsac.cli.options import (
    DryRun,
    Encoding,
    FilePath,
    Format,
    OutputFormat,
    opened,
)
from napsac.cli.output import say, show, show_file, show_json, warn
from napsac.cli.unsaved import keeping_unsaved
from napsac.errors import InvalidInput, Remedy
from napsac.format.addresses import page_url
from napsac.format.rules import ROOT_TITLE
from napsac.text.decoding import read_argument, read_file, read_stream
from napsac.text.plain import plural


def init(
    context: typer.Context,
    page: Annotated[
        str | None, typer.Argument(help="A page's link. With none, a private page is made.")
    ] = None,
    dry_run: DryRun = False,
    format: OutputFormat = Format.text,
) -> None:
    """Set up a memory under a Notion page. Safe to repeat."""
    with opened(context, page) as memory:
        result = memory.init(dry_run=dry_run)
    if format is Format.json:
        return show_json(result.as_json())
    if result.created:
        say(f"{'Would create' if dry_run else 'Created'} {', '.join(result.created)}.")
    elif result.status == "repaired":
        say(f"{'Would mend' if dry_run else 'Mended'} _index.")
    else:
        say("Nothing is missing.")
    if ROOT_TITLE in result.created and not dry_run:
        say(f"Your memory is at {page_url(result.root_page_id)}. Keep this line:")
    return show(f"NAPSAC_ROOT={result.root_page_id}" if result.root_page_id else "")


def list_(
    context: typer.Context,
    tag: Annotated[str | None, typer.Option(help="Only files with this tag.")] = None,
    topic: Annotated[str | None, typer.Option(help="Only files with this topic.")] = None,
    dir: Annotated[str | None, typer.Option(help="Only files in this directory.")] = None,
    since: Annotated[
        str | None, typer.Option(metavar="7d|DATE", help="Only files edited since then.")
    ] = None,
    format: OutputFormat = Format.text,
) -> None:
    """List the files."""
    with opened(context) as memory:
        result = memory.list(tag=tag, topic=topic, dir=dir, since=since)
    if format is Format.json:
        show_json([row.as_json() for row in result.rows])
    elif result.rows:
        show(result.content)
    else:
        say(result.content)


def get(
    context: typer.Context,
    path: Annotated[
        str | None, typer.Argument(help="Leave it out for all that are not private.")
    ] = None,
    no_frontmatter: Annotated[
        bool, typer.Option("--no-frontmatter", help="The body alone.")
    ] = False,
    format: OutputFormat = Format.text,
) -> None:
    """Print a file."""
    with opened(context) as memory:
        result = memory.get(path)
    warn(result.warning)
    text = result.body if no_frontmatter else result.content
    if format is Format.json:
        show_json(result.as_json() | {"content": text})
    else:
        show_file(text)


def update(
    context: typer.Context,
    path: FilePath,
    file: Annotated[Path | None, typer.Option("--file", "-f", help="Read this, not stdin.")] = None,
    append: Annotated[bool, typer.Option("--append", help="Add to the end.")] = False,
    replace: Annotated[
        tuple[str, str] | None,
        typer.Option(metavar="OLD NEW", help="Replace a passage that occurs exactly once."),
    ] = None,
    sha: Annotated[str | None, typer.Option(help="Refuse if the file has changed since.")] = None,
    message: Annotated[str | None, typer.Option("--message", "-m", help="Ignored.")] = None,
    encoding: Encoding = None,
    no_keep: Annotated[
        bool, typer.Option("--no-keep", help="Keep no copy of the lines that go.")
    ] = False,
    dry_run: DryRun = False,
    format: OutputFormat = Format.text,
) -> None:
    """Replace a whole file with stdin or --file; or add to it, or change one passage."""
    if replace and file:
        raise InvalidInput("--replace brings its own text. Leave out --file.")
    from_stdin = not replace and (file is None or str(file) == "-")
    passage = None
    if replace:
        passage, content = (read_argument(text, encoding) for text in replace)
    elif file and not from_stdin:
        content = read_file(file, encoding)
    else:
        content = _read_stdin(encoding)
    with keeping_unsaved(content, from_stdin and not dry_run), opened(context) as memory:
        result = memory.update(
            path,
            content,
            sha=sha,
            message=message,
            append=append,
            replace=passage,
            keep=not no_keep,
            dry_run=dry_run,
        )
    warn(result.warning)
    if format is Format.json:
        show_json(result.as_json())
    elif not result.changed:
        say(f"{result.path} is unchanged.")
    elif dry_run:
        show(result.diff or "")
    else:
        counts = f"{plural(result.lines_added, 'line')} added, {result.lines_removed:,} removed"
        undo = f" {Remedy('takes it back', 'undo', (result.path,))}" if result.kept else ""
        say(f"Saved {result.path}: {'a new file' if result.created else counts}.{undo}")


def _read_stdin(encoding: str | None) -> str:
    if sys.stdin is None:
        raise InvalidInput("There is no stdin to read. Pass --file.")
    if sys.stdin.isatty():
        say("Type the content, then press Ctrl-D on an empty line.")
    return read_stream(sys.stdin.buffer, "stdin", encoding)
