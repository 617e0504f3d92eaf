"""Options that several commands take, and the memory they select."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from functools import wraps
from inspect import signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from napsac.cli.output import reporting_interrupt, showing_progress

if TYPE_CHECKING:
    from napsac import Memory


class Format(StrEnum):
    text = "text"
    json = "json"


def _remember(context: typer.Context, option: typer.CallbackParam, value: object) -> object:
    """`meta` is shared along the command line, so these work before or after the command."""
    if value is not None:
        context.meta[f"napsac.{option.name}"] = value
    return value


Root = Annotated[
    str | None,
    typer.Option(
        "--root", metavar="PAGE", callback=_remember, help="The root page, instead of NAPSAC_ROOT."
    ),
]
SandboxFile = Annotated[
    Path | None,
    typer.Option(
        "--sandbox",
        metavar="FILE",
        callback=_remember,
        help="Use this local workspace instead of Notion, as NAPSAC_SANDBOX does.",
    ),
]
OutputFormat = Annotated[
    Format, typer.Option("--format", metavar="text|json", help="How to print the result.")
]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show what would be done; write nothing.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]
Encoding = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="How to read text that is not UTF-8, such as cp1250."),
]
FilePath = Annotated[str, typer.Argument(metavar="PATH", help="A file, such as projects/ledger.")]


def with_memory_options(command: Callable[..., None]) -> Callable[..., None]:
    """Let a command take --root and --sandbox, which `opened` reads from its context."""
    own = signature(command)
    if "context" not in own.parameters:
        return command

    def run(*, root: Root = None, sandbox: SandboxFile = None, **arguments: object) -> None:
        command(**arguments)

    root, sandbox, _ = signature(run).parameters.values()
    parameters = [*own.parameters.values(), root, sandbox]
    # Typer reads a command's options from its signature.
    run.__dict__["__signature__"] = own.replace(parameters=parameters)
    return wraps(command)(run)


@contextmanager
def opened(context: typer.Context, root: str | None = None) -> Iterator["Memory"]:
    from napsac import Memory

    with (
        reporting_interrupt(),
        showing_progress() as progress,
        Memory.from_env(
            root=root or context.meta.get("napsac.root"),
            sandbox=context.meta.get("napsac.sandbox"),
            response_tokens=None,
            progress=progress,
        ) as memory,
    ):
        yield memory
