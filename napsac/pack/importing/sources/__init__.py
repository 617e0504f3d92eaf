"""Recognising a source by its content. Each module here turns one format into files."""

import re
from typing import NamedTuple

from napsac.errors import InvalidInput
from napsac.format import paths
from napsac.pack.disk.entries import Entry
from napsac.pack.disk.source import Source
from napsac.pack.importing.found import Found, LeftOut, SourceFile, checked, with_distinct_paths
from napsac.pack.importing.sources import claude, markdown, mcp_graph, mem0, notion_export, pasted
from napsac.pack.importing.sources.json_files import json_files
from napsac.store.privacy import withheld_among

_JSON_FORMATS = (claude, mcp_graph, mem0)
# A document that Claude wrote in a conversation.
_ARTIFACT = re.compile(r"(?:^|/)(?:artifacts|frames(?:-\d+)?)/|/page\.md$")
_KNOWN_FORMATS = (
    "NAPSAC reads Markdown, PACK, Claude's export, a pasted list of memories, the MCP memory "
    "server's graph, Mem0's export, Notion's Markdown export and its own backups."
)


class Recognised(NamedTuple):
    format_name: str
    # Something for every file in the source.
    found: list[Found]


def read_source(source: Source) -> Recognised:
    name, found = _from_json(source) or _from_text(source)
    if all(isinstance(one, LeftOut) and one.action == "skip" for one in found):
        raise InvalidInput(
            f"{source.path} holds no Markdown memory and no export with one. {_KNOWN_FORMATS}"
        )
    found = _with_private_journals(found, source.into)
    return Recognised(name, [checked(one) for one in with_distinct_paths(found)])


def _with_private_journals(found: list[Found], into: str) -> list[Found]:
    files = {one: one.path.removeprefix(into) for one in found if isinstance(one, SourceFile)}
    withheld = withheld_among(files.values(), (files[one] for one in files if one.private_mark))
    marked = {
        file: file.as_private("it belongs to a private journal")
        for file, path in files.items()
        if path in withheld and paths.journal_of(path)
    }
    return [marked.get(one, one) if isinstance(one, SourceFile) else one for one in found]


def _from_text(source: Source) -> Recognised:
    for module in (notion_export, pasted):
        if module.recognises(source):
            return Recognised(module.NAME, module.read(source))
    return Recognised(markdown.name_of(source), markdown.read(source))


def _from_json(source: Source) -> Recognised | None:
    names: list[str] = []
    found: list[Found] = []
    used: set[str] = set()
    files, unreadable = json_files(source)
    for file in files:
        module = next((one for one in _JSON_FORMATS if one.recognises(file.value)), None)
        if module:
            names.append(module.NAME)
            used.add(file.name)
            found += module.read(file, source)
    if not names and source.has_markdown and not source.lone_file:
        return None
    if not names and unreadable:
        raise InvalidInput(f"{unreadable[0].reason} {_KNOWN_FORMATS}")
    if not names and files:
        raise InvalidInput(f"{files[0].name} is JSON in no format that is known. {_KNOWN_FORMATS}")
    used |= {one.name for one in unreadable}
    others = [_beside(source, entry) for entry in source.entries.values() if entry.name not in used]
    everything = [*found, *unreadable, *others]
    return Recognised(" and ".join(dict.fromkeys(names)), everything) if names else None


def _beside(source: Source, entry: Entry) -> Found:
    """What becomes of a file that lies beside an exported memory."""
    if entry.is_markdown and not _ARTIFACT.search(entry.name):
        return markdown.read_entry(source, entry)
    return LeftOut(entry.name, "skip", entry.skip or "not a memory itself")
