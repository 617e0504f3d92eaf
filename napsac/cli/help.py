"""How `--help` is laid out. The manual's command reference uses the same words."""

from itertools import groupby
from typing import Any

from typer.core import TyperCommand, TyperGroup

# Click's own classes are private in some versions of typer, so its objects are `Any` here.


def spelling(parameter: Any) -> str:
    """As it is typed: `PATH`, `[DIR]`, `-f, --file FILE`."""
    value = parameter.metavar or parameter.name.upper()
    if parameter.param_type_name == "argument":
        return value if parameter.required else f"[{value}]"
    names = (", ".join(sorted(one, key=len)) for one in (parameter.opts, parameter.secondary_opts))
    flags = " / ".join(filter(None, names))
    return flags if parameter.is_flag else f"{flags} {value}"


def meaning(parameter: Any) -> str:
    default = parameter.opts[0] if parameter.default is True else parameter.default
    return f"{parameter.help} Default: `{default}`." if default else str(parameter.help)


def arguments_of(command: Any) -> list[Any]:
    return [one for one in command.params if one.param_type_name == "argument"]


def summary(command: Any) -> str:
    return " ".join(command.help.partition("\n\n")[0].split())


class Command(TyperCommand):
    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return ["[OPTIONS]", *map(spelling, arguments_of(self))]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        arguments = arguments_of(self)
        options = [one for one in self.get_params(ctx) if one not in arguments]
        for title, parameters in (("Arguments", arguments), ("Options", options)):
            if parameters:
                with formatter.section(title):
                    formatter.write_dl([(spelling(one), meaning(one)) for one in parameters])


class CommandsByTask(TyperGroup):
    def by_task(self) -> list[tuple[str, list[Any]]]:
        commands: list[Any] = list(self.commands.values())
        groups = groupby(commands, key=lambda command: command.rich_help_panel)
        return [(task, list(group)) for task, group in groups]

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for task, commands in self.by_task():
            with formatter.section(task):
                formatter.write_dl([(one.name.ljust(width), summary(one)) for one in commands])
