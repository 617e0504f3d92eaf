"""A file of a source, and the files in a folder, listed without following a link."""

import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from napsac.errors import InvalidInput
from napsac.text.plain import clean

MEGABYTE = 1_048_576
MARKDOWN_SUFFIXES = (".md", ".markdown")
# Claude's whole export has documents in Markdown beside the files that hold its memory.
CLAUDES_MEMORY = re.compile(r"(?:^|/)memories(?:-\d+)?(?:/[^/]+\.json|\.json|\.zip)$")

_TOOL_FOLDERS = (
    *(".git", ".github", ".hg", ".svn", ".obsidian", ".trash", ".venv", "node_modules"),
    *("__MACOSX", "logseq/bak", "logseq/.recycle", "logseq/version-files"),
)
TOOL_FOLDER = "a tool's own folder"
LINK = "a link, which is not followed"
# What `zipfile` raises for a damaged or unusual archive.
ZIP_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError)


@dataclass(frozen=True)
class Entry:
    """A file, or with a closing slash a folder that was not entered."""

    name: str
    open: Callable[[], IO[bytes]]
    # Why it is no memory, whatever it holds.
    skip: str = ""
    # What it unpacks to, if it is in a zip.
    unpacked_bytes: int = 0

    @property
    def is_markdown(self) -> bool:
        return not self.skip and self.name.lower().endswith(MARKDOWN_SUFFIXES)

    @property
    def is_zip(self) -> bool:
        return not self.skip and self.name.lower().endswith(".zip")

    @property
    def is_readme(self) -> bool:
        return self.name.lower() in ("readme", "readme.md", "readme.markdown")

    def read(self, most_bytes: int) -> bytes:
        try:
            with self.open() as stream:
                data = stream.read(most_bytes + 1) if self.unpacked_bytes <= most_bytes else None
        except OSError as error:
            raise InvalidInput(f"Cannot read {self.name}: {error.strerror or error}.") from None
        except ZIP_DAMAGE as error:
            raise InvalidInput(f"{self.name} is damaged in its zip: {error}.") from None
        if data is None or len(data) > most_bytes:
            limit = f"{most_bytes // MEGABYTE} MB"
            raise InvalidInput(f"{self.name} is over the {limit} that can be read. Split it up.")
        return data


def file_entry(name: str, path: Path, skip: str = "") -> Entry:
    return Entry(name, lambda: path.open("rb"), skip)


def folder_entries(folder: Path, prefix: str = "") -> Iterator[Entry]:
    for path in sorted(folder.iterdir()):
        name = prefix + clean(path.name)
        if path.is_symlink():
            yield file_entry(name, path, LINK)
        elif path.is_file():
            yield file_entry(name, path, metadata_kind(name))
        elif not path.is_dir():
            yield file_entry(name, path, "not a regular file")
        elif tool_folder(f"{name}/"):
            yield file_entry(f"{name}/", path, TOOL_FOLDER)
        elif os.access(path, os.R_OK | os.X_OK):
            yield from folder_entries(path, f"{name}/")
        else:
            # Not skipped, but left to fail, since it may hold memories.
            yield file_entry(f"{name}/", path)


def tool_folder(name: str) -> str:
    """The start of a name, up to a folder that some tool keeps for itself."""
    for folder in _TOOL_FOLDERS:
        before, found, _ = f"/{name}".partition(f"/{folder}/")
        if found:
            return (before + found)[1:]
    return ""


def metadata_kind(name: str) -> str:
    base = name.rpartition("/")[2]
    return "macOS metadata" if base.startswith("._") or base == ".DS_Store" else ""
