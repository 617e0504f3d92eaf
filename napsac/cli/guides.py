"""Commands that need no Notion: prompts, the skill's zip and the demo."""

import io
import os
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr
from pathlib import Path
from typing import Annotated

import typer

from napsac.cli.output import ERROR, say, show
from napsac.hosts import HOSTS


def prompt(
    context: typer.Context,
    host: Annotated[str, typer.Argument(help=f"One of {', '.join(HOSTS)}.")],
) -> None:
    """Print the instructions for a host that has no skills, with the root filled in."""
    from napsac.hosts.rendering import render_prompt

    link = context.meta.get("napsac.root") or os.environ.get("NAPSAC_ROOT")
    show(render_prompt(host, link))
    if not link:
        say("Put your root page's link in place of ROOT_LINK, or pass --root.")


def skill_zip(
    file: Annotated[Path, typer.Argument(help="Where to write it.")] = Path("napsac.zip"),
    force: Annotated[bool, typer.Option("--force", help="Overwrite the file.")] = False,
) -> None:
    """Build the skill as the zip that claude.ai accepts."""
    from napsac.hosts.packaging import write_skill_zip

    write_skill_zip(file, force=force)
    say(f"Wrote {file}. Upload it in Claude's settings, under Skills.")


def demo(context: typer.Context) -> None:
    """Take a tour in a local sandbox. Needs no token and no network."""
    from napsac.cli import run
    from napsac.demo import Tour

    tour = Tour(context.meta.get("napsac.sandbox"))
    for step in tour.steps():
        pipe = f"echo {shlex.quote(step.stdin)} | " if step.stdin else ""
        show(f"\n# {step.remark}\n$ {pipe}napsac {shlex.join(step.arguments)}")
        with redirect_stderr(sys.stdout), _as_stdin(step.stdin):
            code = run(["--sandbox", str(tour.file), "--root", tour.root_id, *step.arguments])
        if code != step.exit_code:
            raise typer.Exit(ERROR)
    show("\n# Carry on in the same sandbox:")
    for arguments in tour.NEXT:
        show(f"{_own_command()} {shlex.join(['--sandbox', str(tour.file), *arguments])}")
    show(f"\n# Open this page in a browser:\n{tour.page.resolve()}")


@contextmanager
def _as_stdin(text: str) -> Iterator[None]:
    usual, sys.stdin = sys.stdin, io.TextIOWrapper(io.BytesIO(text.encode()))
    try:
        yield
    finally:
        sys.stdin = usual


def _own_command() -> str:
    """As it was typed, since the README runs it from a virtual environment that is not active."""
    import shutil

    if shutil.which("napsac"):
        return "napsac"
    started_as = Path(sys.argv[0])
    if started_as.stem == "napsac":
        return shlex.quote(str(started_as))
    return f"{shlex.quote(sys.executable)} -m napsac"
