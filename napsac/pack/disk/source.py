"""A source as the formats see it: named files, whether it is a folder, a zip or one file."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from napsac.errors import InvalidInput
from napsac.format import paths
from napsac.format.rules import DIRECTORIES
from napsac.pack.disk.entries import (
    CLAUDES_MEMORY,
    MARKDOWN_SUFFIXES,
    Entry,
    file_entry,
    folder_entries,
)
from napsac.pack.disk.zips import Zips
from napsac.text.decoding import MAX_RAW_BYTES, decode, known_encoding
from napsac.text.plain import clean

# Their markup would be stored as if it were the memory.
_NOT_PLAIN_TEXT = (".rtf", ".pdf", ".html", ".htm", ".xml", ".csv", ".tsv")
_NOTION_WRAPPER = re.compile(r"Export(?:Block)?-[0-9a-f-]{36}(?:-Part-\d+)?", re.IGNORECASE)


@dataclass(frozen=True)
class Source:
    path: Path
    entries: dict[str, Entry]
    encoding: str | None
    # The directory that everything goes under, with its slash, or empty.
    into: str
    # The file that was given, or the only text file in a zip or a folder.
    lone_file: Entry | None
    # Names that several zips in a folder have.
    repeated_names: frozenset[str]

    def text(self, entry: Entry, most_bytes: int = MAX_RAW_BYTES) -> str:
        """A folder may mix UTF-8 with one code page, so `encoding` reads only what is not UTF-8."""
        data = entry.read(most_bytes)
        try:
            return decode(data, entry.name)
        except InvalidInput:
            return decode(data, entry.name, self.encoding)

    def place(self, path: str) -> str:
        return paths.valid_spelling(self.into + path)

    @property
    def has_markdown(self) -> bool:
        return _has_markdown(list(self.entries.values()))


@contextmanager
def open_source(path: Path, encoding: str | None, into: str | None) -> Iterator[Source]:
    directory = _directory(into)
    known_encoding(encoding or "utf-8")
    with ExitStack() as stack:
        try:
            entries, lone_file = _entries(path, Zips(stack, encoding))
        except OSError as error:
            reason = f"{error.filename or path}: {error.strerror}"
            raise InvalidInput(f"Cannot read {reason}. Check the path.") from None
        counts = Counter(entry.name for entry in entries if not entry.skip)
        repeated = frozenset(name for name, count in counts.items() if count > 1)
        if repeated and not path.is_dir():
            raise InvalidInput(f"{path} holds {min(repeated)} twice. Unzip it and give the folder.")
        yield Source(path, _by_name(entries), encoding, directory, lone_file, repeated)


def _by_name(entries: list[Entry]) -> dict[str, Entry]:
    """A file whose name is taken is kept too, under that name and a space."""
    by_name: dict[str, Entry] = {}
    for entry in entries:
        name = entry.name
        while name in by_name and not entry.skip:
            name += " "
        by_name[name] = entry
    return by_name


def _directory(into: str | None) -> str:
    if into is None:
        return ""
    name = paths.normal(clean(into)).removesuffix("/")
    paths.refuse_system_page(name)
    if not paths.is_valid(f"{name}/name") or len(name) > paths.MAX_PATH_LENGTH // 2:
        suggestion = paths.respell(name)[: paths.MAX_PATH_LENGTH // 2] or "projects/ledger"
        raise InvalidInput(f"{name[:200]!r} is not a valid directory. Try {suggestion}.")
    return f"{name}/"


def _entries(path: Path, zips: Zips) -> tuple[list[Entry], Entry | None]:
    """Everything in the source, and the file to judge by its content if there is only one."""
    if path.is_dir():
        entries = _opening_zips(list(folder_entries(path)), zips, depth=1)
        return entries, _only_file(entries, ".txt")
    if not path.is_file():
        raise InvalidInput(f"There is no file or folder {path}. Check the path.")
    given = file_entry(clean(path.name), path)
    with given.open() as stream:
        is_zip = stream.read(4) == b"PK\x03\x04" or given.is_zip
    if not is_zip:
        if path.suffix.lower() in _NOT_PLAIN_TEXT:
            raise InvalidInput(
                f"{given.name} is a {path.suffix} file, which NAPSAC does not read. "
                "Save its text as plain text or Markdown."
            )
        return [given], given
    entries = _unzipped(given, zips, depth=1)
    # A Markdown file in a folder has a path of its own, and is not split at its headings.
    note = _only_file(entries, *MARKDOWN_SUFFIXES)
    return entries, note if note and "/" not in note.name else _only_file(entries, ".txt")


def _only_file(entries: list[Entry], *suffixes: str) -> Entry | None:
    files = [entry for entry in entries if not entry.skip]
    return files[0] if len(files) == 1 and files[0].name.lower().endswith(suffixes) else None


def _has_markdown(entries: list[Entry]) -> bool:
    return any(entry.is_markdown and not entry.is_readme for entry in entries)


def _opening_zips(entries: list[Entry], zips: Zips, depth: int) -> list[Entry]:
    """Exports come as zips of zips. Beside notes, a zip is only an attachment."""
    if _has_markdown(entries) and not any(CLAUDES_MEMORY.search(one.name) for one in entries):
        return entries
    opened: list[Entry] = []
    for entry in entries:
        opened += _unzipped(entry, zips, depth) if entry.is_zip else [entry]
    return opened


def _unzipped(zipped: Entry, zips: Zips, depth: int) -> list[Entry]:
    entries = sorted(zips.entries(zipped, depth), key=lambda entry: entry.name.split("/"))
    wrapper = _wrapper(zipped.name, [entry.name for entry in entries if not entry.skip])
    entries = [replace(entry, name=entry.name.removeprefix(wrapper)) for entry in entries]
    return _opening_zips(entries, zips, depth + 1)


def _wrapper(zip_name: str, names: list[str]) -> str:
    """The folder that was zipped, which is no more a part of the paths than a folder given is."""
    top = paths.directory_of(names[0]) if names else ""
    if top in DIRECTORIES or not all(name.startswith(top) for name in names):
        return ""
    inside = [name.removeprefix(top) for name in names]
    is_namesake = f"{Path(zip_name).stem}/" == top
    holds_a_tree = any("/" in name or name == "MEMORY.md" for name in inside)
    return top if is_namesake or holds_a_tree or _NOTION_WRAPPER.fullmatch(top[:-1]) else ""
