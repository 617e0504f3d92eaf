"""`napsac status`."""

from pathlib import Path
from typing import Annotated

import typer

from napsac.cli.options import Format, OutputFormat, opened
from napsac.cli.output import say, show, show_json, table


def status(
    context: typer.Context,
    html: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Read every file, and write one page to look at."),
    ] = None,
    format: OutputFormat = Format.text,
) -> None:
    """Show the connection, the files, the index and recent changes."""
    from napsac import upkeep

    with opened(context) as memory:
        if html:
            from napsac.dashboard import write_dashboard

            write_dashboard(memory, html)
            say(f"Wrote {html}. Open it in a browser.")
            if format is Format.text:
                return None
        result = upkeep.status(memory)
    if format is Format.json:
        return show_json(result.as_json())
    counts = ", ".join(f"{name} {count}" for name, count in result.files.items())
    state = "current" if result.index_current else "behind; `napsac check --fix` mends it"
    facts = [
        ("Connection", result.connection),
        ("Root", f"{result.root_title}  {result.root_url}"),
        ("Files", f"{sum(result.files.values())} ({counts})"),
        ("Index", f"about {result.index_tokens:,} tokens, {state}"),
        ("Expired", ", ".join(result.expired) or "none"),
    ]
    recent = [(f"  {edit.edited:%Y-%m-%d %H:%M}", edit.path) for edit in result.recent]
    return show(f"{table(facts)}\n\nRecent changes (UTC)\n{table(recent)}")
