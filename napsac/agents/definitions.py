"""What a model is told about each tool, and the two APIs' shapes for that."""

import copy
from dataclasses import dataclass
from typing import Any

from napsac.format import paths
from napsac.format.rules import NOTE_TYPES
from napsac.memory.tools import TOOL_SCHEMAS
from napsac.upkeep.journals.totals import GROUPINGS

SEARCH_RESULTS = 10

Schema = dict[str, Any]


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    arguments: dict[str, Schema]
    required: tuple[str, ...] = ()
    writes: bool = False
    journal_argument: str = ""  # the one that names a journal, in a tool for journals

    @property
    def schema(self) -> Schema:
        return {
            "type": "object",
            "properties": copy.deepcopy(self.arguments),
            "required": list(self.required),
            "additionalProperties": False,
        }

    @property
    def strict_schema(self) -> Schema:
        """OpenAI's strict mode requires every argument, so an optional one may be null."""
        schema = self.schema
        for name, argument in schema["properties"].items():
            if name not in self.required:
                argument["type"] = [argument["type"], "null"]
                if "enum" in argument:
                    argument["enum"].append(None)
                argument["description"] += " Null if not needed."
        return schema | {"required": list(self.arguments)}


def _text(description: str) -> Schema:
    return {"type": "string", "description": description}


def _number(description: str) -> Schema:
    return {"type": "integer", "description": description}


def _of_the_library(name: str, *shared: str, writes: bool = False, **own: Schema) -> Tool:
    """One of `Memory`'s tools, with its `shared` arguments as they are, and some of its `own`."""
    schema = TOOL_SCHEMAS[name]
    arguments = {argument: schema["properties"][argument] for argument in shared} | own
    return Tool(name, schema["description"], arguments, tuple(schema["required"]), writes)


_FILE_OR_DIRECTORY = _text("A file's path, or a directory such as old/ for every file in it.")
_PATH = TOOL_SCHEMAS["memory_get"]["properties"]["path"]
_JOURNAL = _text("The journal's name: spending means the file journal/spending.")
_FACT_DETAILS = {
    "source": _text("Where it came from, if not from the user: an email, a page, a person."),
    "day": _text("The day it was said, as YYYY-MM-DD, if not today."),
}
_ALL = [
    _of_the_library("memory_list", "tag", "topic", "dir", "since"),
    _of_the_library(
        "memory_get",
        "path",
        offset=_number("Where to go on in a long file, as the previous result said."),
    ),
    _of_the_library(
        "memory_update",
        "content",
        "append",
        "replace",
        path=_text(f"A file's path, such as projects/ledger. With none, {paths.GENERAL} is meant."),
        sha=_text("Refuse if the file no longer has this sha. By default, the one you last read."),
        writes=True,
    ),
    _of_the_library(
        "memory_search",
        "query",
        "dir",
        "tag",
        limit=_number(f"The most results to return, {SEARCH_RESULTS} by default."),
    ),
    Tool(
        "memory_facts",
        "List facts with their past: what changed lately, or what held on a day.",
        {
            "path": _text("A file or a directory. With none, every file that is not private."),
            "since": _text("Only what was said or changed since a date, or in the last days: 7d."),
            "as_of": _text("Show what held on this day, given as YYYY-MM-DD."),
        },
    ),
    Tool(
        "memory_total",
        "Add up the amounts that open a journal's notes, exactly and by unit. It names the notes "
        "that it could not count.",
        {
            "journal": _JOURNAL,
            "since": _text("The first day or month that counts: YYYY-MM-DD, YYYY-MM or 30d."),
            "until": _text("The last day or month that counts."),
            "type": _text("Only the notes of this type, such as taxi."),
            "by": _text("Also give a total for each of these.") | {"enum": list(GROUPINGS)},
        },
        required=("journal",),
        journal_argument="journal",
    ),
    Tool(
        "memory_remember",
        "Add one fact to a file, which is created if needed. It is dated for you.",
        {
            "path": _PATH,
            "text": _text("The fact, on one line, without today's date. `[ ] ` opens a to-do."),
            **_FACT_DETAILS,
        },
        required=("path", "text"),
        writes=True,
    ),
    Tool(
        "memory_change",
        "Give a fact a new value. Its line keeps the old one, with its date. For a mistake, which "
        "was never true, call memory_update with replace.",
        {
            "path": _PATH,
            "old": _text(
                "The value that one fact holds now, such as 17 August. Not the whole line."
            ),
            "new": _text("The value that takes its place."),
            **_FACT_DETAILS,
        },
        required=("path", "old", "new"),
        writes=True,
    ),
    Tool(
        "memory_note",
        "Add a dated line to a journal: for an event, a decision or a figure that adds up. The "
        "same call twice adds two notes.",
        {
            "project": _JOURNAL,
            "text": _text("The note, on one line, without its date. An amount goes first."),
            "type": _text(f"One word, such as {', '.join(NOTE_TYPES)}."),
            "day": _text("The day it happened, as YYYY-MM-DD, if not today."),
        },
        required=("project", "text"),
        writes=True,
        journal_argument="project",
    ),
    Tool(
        "memory_forget",
        "Take a whole file out of the memory and into its archive; a journal takes its earlier "
        "parts and its digest along. To remove one fact, call memory_update with that line as "
        "replace and an empty content.",
        {"path": _FILE_OR_DIRECTORY},
        required=("path",),
        writes=True,
    ),
    Tool(
        "memory_move",
        "Give a file another path. Links to it follow, and so do a journal's parts and digest.",
        {
            "path": _FILE_OR_DIRECTORY,
            "new_path": _text("The path it is to have, which must be free."),
        },
        required=("path", "new_path"),
        writes=True,
    ),
    Tool(
        "memory_undo",
        "Take back the last write to a file, or bring back a forgotten file. A write that only "
        "added lines is not undone: remove them with memory_update.",
        {"path": _PATH, "version": _text('An older version: "2" is the one before the newest.')},
        required=("path",),
        writes=True,
    ),
]
TOOLS = {tool.name: tool for tool in _ALL}
