"""Persistent AI memory whose only storage is your own Notion."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from napsac.errors import NapsacError
    from napsac.markdown.document import to_blocks, to_markdown
    from napsac.memory.api import Memory
    from napsac.memory.results import (
        FileRow,
        GetResult,
        GrepLine,
        GrepResult,
        InitResult,
        ListResult,
        SearchHit,
        SearchResult,
        UpdateResult,
    )
    from napsac.memory.tools import TOOL_SCHEMAS

__version__ = "0.3.0"
__all__ = [
    "TOOL_SCHEMAS",
    "FileRow",
    "GetResult",
    "GrepLine",
    "GrepResult",
    "InitResult",
    "ListResult",
    "Memory",
    "NapsacError",
    "SearchHit",
    "SearchResult",
    "UpdateResult",
    "to_blocks",
    "to_markdown",
]

# Loaded on first use, so that `napsac --help` does not pay for pydantic and httpx.
_HOMES = {
    "Memory": "napsac.memory.api",
    "NapsacError": "napsac.errors",
    "TOOL_SCHEMAS": "napsac.memory.tools",
    "to_blocks": "napsac.markdown.document",
    "to_markdown": "napsac.markdown.document",
}
_HOMES |= {name: "napsac.memory.results" for name in __all__ if name not in _HOMES}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'napsac' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
