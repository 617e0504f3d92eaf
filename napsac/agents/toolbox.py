"""`Toolbox`: which tools an agent gets, and the checks on each call."""

import asyncio
import json
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from napsac.agents.advice import Advice, Refusal
from napsac.agents.definitions import TOOLS, Tool
from napsac.agents.prompt import system_prompt
from napsac.agents.replies import Replies, Reply
from napsac.errors import InvalidInput, NapsacError
from napsac.format import paths
from napsac.memory.api import Memory, confined
from napsac.memory.tools import fitted_to
from napsac.store.journals.parts import journal_path
from napsac.text.plain import one_line, shorten

if TYPE_CHECKING:
    from agents import FunctionTool


class Toolbox:
    """A memory as tools for a model: their definitions, a system prompt, and a way to run calls.

    Use one for each conversation: it remembers what it has shown, so that the model cannot
    rewrite a file over somebody's later edit.

    Args:
        memory: An initialised memory.
        read_only: Offer and run no tool that writes.
        under: A directory, such as `projects/`. No tool finds, names or changes a file outside it.
    """

    def __init__(
        self, memory: Memory, *, read_only: bool = False, under: str | None = None
    ) -> None:
        self._whole_memory = memory
        self._read_only = read_only
        self._under = "" if under is None else _valid_directory(under)
        self._tools = {name: tool for name, tool in TOOLS.items() if self._may_use(tool)}
        by_command = {name.removeprefix("memory_"): name for name in self._tools}
        self._advice = Advice(by_command, listing="memory_list", reading="memory_get")

    @property
    def system_prompt(self) -> str:
        """Today's date, when to read and what to save, from the same rules as the skill."""
        today = self._whole_memory.workspace.local_day()
        return system_prompt(self._tools, self._under, today)

    def anthropic(self) -> list[Any]:
        """The `tools` of Anthropic's Messages API."""
        return [
            {"name": tool.name, "description": tool.description, "input_schema": tool.schema}
            for tool in self._tools.values()
        ]

    def openai(self, *, chat_completions: bool = False) -> list[Any]:
        """The `tools` of OpenAI's Responses API, or of Chat Completions, in strict mode."""
        functions = [
            {
                "name": tool.name,
                "description": tool.description,
                "parameters": tool.strict_schema,
                "strict": True,
            }
            for tool in self._tools.values()
        ]
        if chat_completions:
            return [{"type": "function", "function": function} for function in functions]
        return [{"type": "function", **function} for function in functions]

    def openai_agents(self) -> list[Any]:
        """The `tools` of an `Agent` in the OpenAI Agents SDK. Needs the extra `openai-agents`."""
        return [self._function_tool(tool) for tool in self._tools.values()]

    def call(self, name: str, arguments: Mapping[str, Any] | str | None = None) -> str:
        """Run a tool, with arguments as a mapping or as JSON. The result is text for the model.

        A failure is text too: it opens with `Error:`, and says what to call next.
        """
        try:
            tool = self._tool(name)
            checked = fitted_to(name, tool.schema, _parsed(arguments))
            self._require_in_reach(tool, checked)
            reply: Reply = getattr(self._replies, name)(**checked)
        except NapsacError as error:
            return f"Error: {self._advice.failure(error, name)}"
        # The warning goes first, so that it is never taken for the end of a file.
        return f"Warning: {reply.warning}\n\n{reply.text}" if reply.warning else reply.text

    @cached_property
    def _replies(self) -> Replies:
        whole = self._whole_memory
        return Replies(confined(whole, self._under) if self._under else whole)

    def _may_use(self, tool: Tool) -> bool:
        if tool.writes and self._read_only:
            return False
        reaches_journals = not self._under or self._under.startswith(paths.JOURNAL)
        return not tool.journal_argument or reaches_journals

    def _tool(self, name: str) -> Tool:
        if name in self._tools:
            return self._tools[name]
        if name not in TOOLS:
            cause = f"There is no tool {shorten(one_line(name), 60)!r}."
        elif self._read_only and TOOLS[name].writes:
            cause = "This memory is read-only, so nothing was changed."
        else:
            cause = f"Journals are out of reach. Use a file under {self._under}."
        raise Refusal(f"{cause} Call one of {', '.join(self._tools)}.")

    def _require_in_reach(self, tool: Tool, arguments: dict[str, Any]) -> None:
        """Refuse a path outside in the same words, whether or not a file is there."""
        if not self._under:
            return
        targets = [arguments[name] for name in ("path", "new_path") if name in arguments]
        if tool.journal_argument:
            targets = [journal_path(arguments[tool.journal_argument])]
        elif tool.name == "memory_update" and not targets:
            targets = [paths.GENERAL]
        if not all(self._is_in_reach(tool, target.strip()) for target in targets):
            raise Refusal(
                f"You can reach only the files under {self._under}. Call {tool.name} with a full "
                "path there; memory_list shows them."
            )

    def _is_in_reach(self, tool: Tool, path: str) -> bool:
        if path.startswith("_") or ".." in path.replace("\\", "/").split("/"):
            return False
        # Only a lookup can tell where a link or a bare name leads.
        if paths.page_named_by(path) or (not tool.writes and "/" not in path):
            return True
        return paths.is_under(f"{path}file" if path.endswith("/") else path, self._under)

    def _function_tool(self, tool: Tool) -> "FunctionTool":
        from agents import FunctionTool

        async def run(context: object, arguments: str) -> str:
            return await asyncio.to_thread(self.call, tool.name, arguments)

        return FunctionTool(tool.name, tool.description, tool.strict_schema, run)


def _valid_directory(under: str) -> str:
    """A guess here would decide what an agent may see, so only the valid spelling will do."""
    directory = under.removesuffix("/") + "/"
    if not paths.is_valid(f"{directory}file"):
        raise InvalidInput(f"under={under!r} is not a valid directory. Give one such as projects/.")
    return directory


def _parsed(arguments: Mapping[str, Any] | str | None) -> object:
    if isinstance(arguments, Mapping):
        return dict(arguments)
    if not isinstance(arguments, str):
        return arguments or {}
    try:
        return json.loads(arguments.strip() or "{}")
    except (ValueError, RecursionError) as error:
        raise InvalidInput(f"The arguments are not JSON: {error}.") from None
