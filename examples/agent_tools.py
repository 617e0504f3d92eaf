"""Hand the five tools to an agent framework: `python examples/agent_tools.py`."""

import json
from typing import Any

from napsac import TOOL_SCHEMAS, Memory, NapsacError
from napsac.sandbox import Sandbox

# What a model API wants to be told about its tools.
TOOLS = [
    {"name": name, "description": schema["description"], "input_schema": schema}
    for name, schema in TOOL_SCHEMAS.items()
]


def answer(memory: Memory, tool: str, arguments: dict[str, Any]) -> str:
    """An error's message names the next step, so the model gets it as the result."""
    try:
        return json.dumps(memory.call(tool, arguments), ensure_ascii=False)
    except NapsacError as error:
        return json.dumps({"error": str(error)})


sandbox = Sandbox()
with Memory("sandbox", transport=sandbox) as memory:
    print("Tools:", ", ".join(tool["name"] for tool in TOOLS))
    print(answer(memory, "memory_init", {"page": sandbox.root_id}))
    print(answer(memory, "memory_update", {"path": "Contacts/Åsa L", "content": "Prefers calls"}))
    print(answer(memory, "memory_update", {"path": "contacts/åsa-l", "content": "Prefers calls"}))
    print(answer(memory, "memory_search", {"query": "asa"}))
