"""Everything in a source folder, and why some of it is no memory."""

import os
from collections.abc import Iterator
from pathlib import Path

from napsac.format.text import clean

MARKDOWN_SUFFIXES = (".md", ".markdown")
PACK_INDEX = "index.md"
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


def reason_to_skip(name: str, path: Path) -> str | None:
    if path.is_symlink():
        return "a link, which is not followed"
    reasons = {
        "a tool's own folder": path.name in _TOOL_FOLDERS,
        "PACK's generated index": name == PACK_INDEX,
        "PACK's copy from before v2": name.startswith("legacy/"),
        "the repository's README": name.lower() in ("readme", "readme.md", "readme.markdown"),
        "macOS metadata": path.name.startswith("._"),
        # A folder that cannot be entered is left to fail, since it may hold memories.
        "not Markdown": not name.lower().endswith((*MARKDOWN_SUFFIXES, "/")),
        "not a regular file": not (path.is_file() or path.is_dir()),
    }
    return next((reason for reason, applies in reasons.items() if applies), None)
