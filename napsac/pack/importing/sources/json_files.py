"""Finding and parsing the JSON in a source, whose keys are all optional."""

import json
import re
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from napsac.errors import InvalidInput
from napsac.format import paths
from napsac.format.dates import read_day
from napsac.pack.disk.entries import CLAUDES_MEMORY, MEGABYTE, Entry
from napsac.pack.disk.source import Source
from napsac.pack.disk.zips import MAX_ZIP_BYTES
from napsac.pack.importing.found import LeftOut
from napsac.text.plain import clean, one_line

MAX_JSON_BYTES = 50 * MEGABYTE
_SUFFIXES = (".json", ".jsonl", ".ndjson")
_OPENS_AS_JSON = re.compile(r'\s*(?:\{\s*["}]|\[\s*[\[{"\]])')
# As copied from an assistant's answer.
_IN_A_FENCE = re.compile(r"```jsonl?(\n.*)```", re.DOTALL)
# What an assistant's export holds beside its memory, and is often far larger.
_NOT_MEMORY = re.compile(r"(?:^|/)(?:conversations|projects|users)(?:-\d+)?(?:/|\.json)")


class BrokenLine(NamedTuple):
    number: int


class JsonFile(NamedTuple):
    name: str
    # For JSON Lines, a list with a value or a `BrokenLine` for each line.
    value: Any


def json_files(source: Source) -> tuple[list[JsonFile], list[LeftOut]]:
    """Those that parse and those that do not. Beside notes, other JSON is only an attachment."""
    entries = list(source.entries.values())
    if source.has_markdown:
        entries = [one for one in entries if CLAUDES_MEMORY.search(one.name)]
    entries = [one for one in entries if not one.skip and one.name.lower().endswith(_SUFFIXES)]
    entries = [one for one in entries if not _NOT_MEMORY.search(one.name)]
    files: list[JsonFile] = []
    unreadable: list[LeftOut] = []
    for entry in [source.lone_file] if source.lone_file else _within_limit(entries):
        try:
            if file := _read(source, entry):
                files.append(file)
        except InvalidInput as error:
            unreadable.append(LeftOut(entry.name, "fail", str(error)))
    return files, unreadable


def _within_limit(entries: list[Entry]) -> list[Entry]:
    if sum(entry.unpacked_bytes for entry in entries) > MAX_ZIP_BYTES:
        limit = f"{MAX_ZIP_BYTES // MEGABYTE} MB"
        raise InvalidInput(f"The zip unpacks to over {limit}. Give the file that has the memory.")
    return entries


def values_in(source: Source, name_pattern: re.Pattern[str]) -> Iterator[Any]:
    """What the files with such names hold, where they can be read."""
    entries = [one for one in source.entries.values() if name_pattern.search(one.name)]
    for entry in _within_limit([one for one in entries if not one.skip]):
        try:
            file = _read(source, entry)
        except InvalidInput:
            continue
        yield from as_list(file.value if file else None)


def _read(source: Source, entry: Entry) -> JsonFile | None:
    """None for text that is not meant as JSON."""
    text = source.text(entry, MAX_JSON_BYTES)
    if not entry.is_markdown and (fenced := _IN_A_FENCE.fullmatch(text.strip())):
        text = fenced[1]
    is_named_json = entry.name.lower().endswith(_SUFFIXES)
    if not is_named_json and not _OPENS_AS_JSON.match(text):
        return None
    try:
        return JsonFile(entry.name, json.loads(text))
    except json.JSONDecodeError as error:
        problem = f"{error.msg.removesuffix(' at')} at line {error.lineno}"
    except (RecursionError, ValueError):
        problem = "It nests too deep, or has too long a number"
    lines = [_line(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    records = [line for line in lines if isinstance(line, dict)]
    if records and len(records) >= len(lines) / 2:
        return JsonFile(entry.name, lines)
    if entry.is_markdown or (text.lstrip().startswith("[[") and not is_named_json):
        return None
    raise InvalidInput(f"{entry.name} is not valid JSON: {problem}.")


def _line(number: int, line: str) -> Any:
    try:
        return json.loads(line)
    except (RecursionError, ValueError):
        return BrokenLine(number)


def as_list(value: Any) -> list[Any]:
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def as_text(value: Any) -> str:
    """A value that should have been text is kept as JSON, so that no word is lost."""
    if value is None:
        return ""
    return clean(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)).strip()


def as_name(value: Any) -> str:
    """One spelling for a name, however its spaces and accents were typed."""
    return paths.normal(one_line(as_text(value)))


def day_of(record: dict[str, Any]) -> str:
    """When a record was last changed, in its own time zone. Empty if it does not say."""
    for key in ("updated_at", "updatedAt", "created_at", "createdAt"):
        if day := read_day(as_text(record.get(key))):
            return day.isoformat()
    return ""


def unread_keys(name: str, record: dict[str, Any], known: Collection[str]) -> list[LeftOut]:
    """Exports gain keys over time, and the plan must not pass over one in silence."""
    keys = [key for key, value in record.items() if value and key not in known]
    return [LeftOut(f"{name}: {as_text(key)}", "skip", "a key that is not known") for key in keys]


def unread_entry(name: str, number: int, entry: Any, expected: str) -> LeftOut:
    if isinstance(entry, BrokenLine):
        return LeftOut(f"{name}: line {entry.number}", "fail", "not valid JSON")
    return LeftOut(f"{name}: entry {number}", "fail", f"not {expected}")
