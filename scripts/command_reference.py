"""The manual's command reference, made from the commands themselves."""

from collections import Counter
from inspect import cleandoc
from typing import Any

import typer

from napsac.cli import app
from napsac.cli.help import arguments_of, meaning, spelling

_INTRO = """\
# Command reference

Generated from the commands themselves; `napsac COMMAND -h` says the same. These options go
before the command, and the first two also after it:"""
_SHARED = "These mean the same in each command that takes them:"
_COMMANDS_THAT_SHARE = 3


def command_reference() -> str:
    cli: Any = typer.main.get_command(app)
    everywhere = [_item(one) for one in cli.params]
    uses = Counter(_item(one) for command in cli.commands.values() for one in command.params)
    shared = [item for item, count in uses.items() if count >= _COMMANDS_THAT_SHARE]
    parts = [_INTRO, "\n".join(everywhere)]
    parts += [_SHARED, "\n".join(item for item in shared if item not in everywhere)]
    for task, commands in cli.by_task():
        parts.append(f"## {task}")
        for command in commands:
            own = [one for one in command.params if _item(one) not in everywhere]
            parts += _section(command, own, shared)
    return "\n\n".join(filter(None, parts)) + "\n"


def _section(command: Any, parameters: list[Any], shared: list[str]) -> list[str]:
    arguments = arguments_of(command)
    usage = " ".join([command.name, *map(spelling, arguments)])
    items = [item for item in map(_item, parameters) if item not in shared]
    options = [one for one in parameters if one not in arguments]
    if flags := [f"`{one.opts[0]}`" for one in options if _item(one) in shared]:
        items.append(f"- {', '.join(flags)}")
    return [f"### `{usage}`", cleandoc(command.help), "\n".join(items)]


def _item(parameter: Any) -> str:
    return f"- `{spelling(parameter)}`: {meaning(parameter)}"
