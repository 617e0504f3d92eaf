"""Everything in a source folder, and why some of it is no memory."""

import os
import re
from collections.abc import Container, Iterator
from contextlib import suppress
from pathlib import Path

from napsac.errors import InvalidInput
from napsac.format.files import read_file
from napsac.format.text import clean

MARKDOWN_SUFFIXES = (".md", ".markdown")
PACK_INDEX = "index.md"
LEGACY = "legacy/"
V1_COPY = "legacy/MEMORY.md"
_INDEX_MARK = re.compile(r"^(?:version:|file_count:|sync_order:|#.*\bindex\b)", re.I | re.MULTILINE)
_SENTENCE = re.compile(r"^(?![#|])(?:\S+ ){3}\S", re.MULTILINE)
_TOOL_FOLDERS = frozenset(
    {".git", ".github", ".hg", ".svn", ".obsidian", ".trash", ".venv", "node_modules", "__MACOSX"}
)


def walk(folder: Path, prefix: str = "") -> Iterator[tuple[str, Path]]:
    """Files and links by name, and with a closing slash the folders that are not entered."""
    for path in sorted(folder.iterdir()):
        name = prefix + clean(path.name)
        if path.is_symlink() or not path.is_dir():
            yield name, path
        elif path.name in _TOOL_FOLDERS or not os.access(path, os.R_OK | os.X_OK):
            yield f"{name}/", path
        else:
            yield from walk(path, f"{name}/")


def packs_own_names(entries: dict[str, Path]) -> set[str]:
    """Outside a PACK repository, `index.md` and `legacy/` are somebody's notes like any other."""
    index, text = entries.get(PACK_INDEX), ""
    with suppress(InvalidInput):
        text = read_file(index) if index and not index.is_symlink() and index.is_file() else ""
    if index and (_INDEX_MARK.search(text) or not _SENTENCE.search(text)):
        return {PACK_INDEX, LEGACY}
    return {LEGACY} if V1_COPY in entries else set()


def reason_to_skip(name: str, path: Path, packs_own: Container[str]) -> str | None:
    if path.is_symlink():
        return "a link, which is not followed"
    reasons = {
        "a tool's own folder": path.name in _TOOL_FOLDERS,
        "PACK's generated index": name == PACK_INDEX and PACK_INDEX in packs_own,
        "PACK's copy from before v2": name.startswith(LEGACY) and LEGACY in packs_own,
        "the repository's README": name.lower() in ("readme", "readme.md", "readme.markdown"),
        "macOS metadata": path.name.startswith("._"),
        # A folder that cannot be entered is left to fail, since it may hold memories.
        "not Markdown": not name.lower().endswith((*MARKDOWN_SUFFIXES, "/")),
        "not a regular file": not (path.is_file() or path.is_dir()),
    }
    return next((reason for reason, applies in reasons.items() if applies), None)
