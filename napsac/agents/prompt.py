"""The system prompt of an agent that has the toolbox, from the skill's own rules. Pure."""

import re
from collections.abc import Container
from datetime import date

from napsac.format import paths
from napsac.hosts.rendering import render_agent_rules

# A tool, or a path in backticks.
_NAMED = re.compile(r"\bmemory_[a-z]+|(?<=`)[a-z]+/[^`\s]*(?=`)")
_SENTENCE_END = re.compile(r"(?:(?<=\.)|(?<=\.\*\*)) (?=[A-Z`])")


def system_prompt(tools: Container[str], under: str, today: date) -> str:
    """Without the rules that name a tool which the agent lacks, or a file out of its reach."""
    rules = render_agent_rules(read_only="memory_update" not in tools)

    def is_in_reach(text: str) -> bool:
        return all(
            paths.is_under(f"{name}file", under) if "/" in name else name in tools
            for name in _NAMED.findall(text)
        )

    lines = []
    for line in rules.split("\n"):
        # A bullet is one rule. In a paragraph, each sentence is.
        parts = [line] if line.startswith("- ") else _SENTENCE_END.split(line)
        if kept := list(filter(is_in_reach, parts)):
            lines.append(" ".join(kept))
    kept_rules = "\n".join(lines).replace("\n\n\n", "\n\n")
    reach = f"\nYou can reach only the files under `{under}`.\n" if under else ""
    return f"Today is {today:%A}, {today}. {kept_rules}{reach}"
