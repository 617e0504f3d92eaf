"""Claude's data export: its summary of conversations, a memory for each project, and files."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

from napsac.format.header import Header, split_frontmatter
from napsac.markdown.builder import code_block
from napsac.markdown.document import to_markdown
from napsac.markdown.languages import label_for, language_for
from napsac.markdown.outline import verbatim_lines
from napsac.pack.disk.entries import MARKDOWN_SUFFIXES
from napsac.pack.disk.file_names import valid_path
from napsac.pack.disk.source import Source
from napsac.pack.importing.found import Found, LeftOut, SourceFile
from napsac.pack.importing.sources.facts import header_of, path_for
from napsac.pack.importing.sources.json_files import (
    JsonFile,
    as_list,
    as_text,
    day_of,
    unread_entry,
    unread_keys,
    values_in,
)
from napsac.text.plain import one_line

NAME = "Claude's export"
_MEMORY_KEYS = ("conversations_memory", "project_memories", "memory_files")
_OTHER_KEYS = ("account_uuid", "uuid", "created_at", "updated_at")
_PROJECT_FILES = re.compile(r"(?:^|/)projects(?:-\d+|/[^/]+)?\.json$")
_BOLD_LABEL = re.compile(r"\*\*([^*]{1,60}?):?\*\*:?\s*")


def _is_memory(record: Any) -> bool:
    return isinstance(record, dict) and any(key in record for key in _MEMORY_KEYS)


def recognises(value: Any) -> bool:
    return any(map(_is_memory, as_list(value)))


def read(file: JsonFile, source: Source) -> list[Found]:
    reader = _Reader(file, source)
    found: list[Found] = []
    for number, record in enumerate(as_list(file.value), 1):
        if not _is_memory(record):
            found.append(unread_entry(file.name, number, record, "a memory of Claude's"))
            continue
        found += reader.summary(as_text(record.get("conversations_memory")))
        found += reader.projects(record.get("project_memories") or {})
        found += reader.files(as_list(record.get("memory_files")))
        found += unread_keys(file.name, record, (*_MEMORY_KEYS, *_OTHER_KEYS))
    return found or [LeftOut(file.name, "skip", "empty")]


class _Reader:
    def __init__(self, file: JsonFile, source: Source) -> None:
        self.file, self.source = file, source

    def summary(self, text: str) -> Iterator[Found]:
        """A file for each bold label that has text below it."""
        code = verbatim_lines(text)
        sections: list[tuple[str, list[str]]] = [("", [])]
        # A label right below another is a subheading, and stays in that one's section.
        has_text = True
        for at, line in enumerate(text.split("\n")):
            label = None if at in code else _BOLD_LABEL.fullmatch(line)
            if label and has_text:
                sections.append((label[1], []))
                has_text = False
            elif line.strip():
                has_text = True
            sections[-1][1].append(line)
        for name, lines in sections:
            if body := "\n".join(lines).strip("\n"):
                path = path_for("context/", name or "claude")
                yield self._found(name or "conversations", path, header_of(topic=name), body)

    def projects(self, memories: Any) -> Iterator[Found]:
        if not isinstance(memories, dict):
            yield LeftOut(f"{self.file.name}: project_memories", "fail", "not a map of projects")
            return
        projects = values_in(self.source, _PROJECT_FILES) if memories else ()
        names = {
            as_text(one.get("uuid")): one.get("name") for one in projects if isinstance(one, dict)
        }
        for uuid, memory in memories.items():
            name = as_text(names.get(uuid))
            path = path_for("projects/", name or as_text(uuid))
            note = "" if name else "; give the whole export to have the project's name"
            label = f"project {as_text(uuid)}"
            if text := as_text(memory):
                yield self._found(label, path, header_of(topic=name), text, note)
            else:
                yield LeftOut(f"{self.file.name}: {label}", "skip", "empty")

    def files(self, records: list[Any]) -> Iterator[Found]:
        for number, record in enumerate(records, 1):
            if not isinstance(record, dict):
                yield unread_entry(f"{self.file.name}: memory_files", number, record, "a file")
                continue
            name = as_text(record.get("path")) or f"file {number}"
            inner = name.lstrip("/").removeprefix("memories/")
            text = as_text(record.get("content"))
            if not text:
                yield LeftOut(f"{self.file.name}: {name}", "skip", "empty")
                continue
            if not inner.lower().endswith((*MARKDOWN_SUFFIXES, ".txt")):
                # Such as `deploy.yaml`, but not `notes` or `release-1.2`.
                if language := label_for(language_for(PurePosixPath(inner).suffix[1:])):
                    text = to_markdown([code_block(text.rstrip("\n"), language)])
                inner += ".md"
            header, body = split_frontmatter(f"{text}\n")
            day = day_of(record)
            if day and not (header and header.word("updated")):
                header = (header or Header()).setting("updated", day)
            yield self._found(name, valid_path(inner), header, body)

    def _found(
        self, label: str, path: str, header: Header | None, body: str, note: str = ""
    ) -> SourceFile:
        return SourceFile(
            name=f"{self.file.name}: {label}",
            path=self.source.place(path),
            header=header,
            body=body.rstrip("\n") + "\n",
            original_name=one_line(f"{self.source.into}Claude, {label}"),
            reason=f"from {NAME}{note}",
        )
