"""A file's name for a path, and back. Names are distinct and valid on every system. Pure."""

import re
from collections.abc import Iterator

from pathvalidate import is_valid_filename, sanitize_filename

from napsac.format import paths
from napsac.pack.disk.entries import MARKDOWN_SUFFIXES
from napsac.text.plain import printable

PACK_INDEX = "index.md"
_HIDING_DOT = re.compile(r"(?<![^/])\.(?![A-Z])")
# PACK takes none of the first three for a memory, git acts on what is put in its own folder, and
# on Windows `GIT~1` is another name for that folder.
_RESERVED = re.compile(r"(index|readme)\.md$|legacy/|(.*/)?\.git[^/]*/|.*~\d", re.IGNORECASE)
_MAX_NAME_LENGTH = 200
# It leaves room for a number and a suffix.
_MAX_STEM_BYTES = 180


def valid_path(name: str) -> str:
    # The dot that hides a file is no part of its name, though the one in `.NET` is.
    segments = _HIDING_DOT.sub("", name.rpartition(".")[0]).split("/")
    return paths.valid_spelling("/".join(paths.slug(part) or "untitled" for part in segments))


def _is_safe(name: str) -> bool:
    return (
        name.lower().endswith(MARKDOWN_SUFFIXES)
        and len(name) <= _MAX_NAME_LENGTH
        and printable(name) == name
        and not _RESERVED.match(name)
        and all(part.strip(".") and is_valid_filename(part) for part in name.split("/"))
    )


def safe_stem(path: str) -> str:
    """A reserved name such as `con` gains an underscore, which a migration drops again."""
    parts = paths.valid_spelling(path).split("/")
    stem = "/".join(sanitize_filename(part, max_len=_MAX_STEM_BYTES) for part in parts)
    return re.sub("^legacy/", "legacy_/", stem)


def markdown_names(stem: str) -> Iterator[str]:
    """`stem.md`, then `stem-2.md` and so on without end."""
    return (f"{name}.md" for name in paths.with_numbers(stem))


class FileNames:
    def __init__(self) -> None:
        self._files = {PACK_INDEX}
        self._folders: set[str] = set()

    def claim(self, path: str, original: str) -> str:
        """The original name, if it is safe and the page has not been moved since."""
        belongs = valid_path(original) in (path, re.sub(r"-\d+$", "", path))
        if belongs and _is_safe(original) and self._take(original):
            return original
        return next(name for name in markdown_names(safe_stem(path)) if self._take(name))

    def _take(self, name: str) -> bool:
        """Windows and macOS take names that differ only in case or accent form for one."""
        key = paths.normal(name).casefold()
        folders = {key[: slash.start()] for slash in re.finditer("/", key)}
        if key in self._files or key in self._folders or folders & self._files:
            return False
        self._files.add(key)
        self._folders |= folders
        return True
