"""Names for exported files: inside the folder, distinct, and valid on Windows. Pure."""

import re
from collections.abc import Iterator

from napsac.format import paths
from napsac.pack.entries import MARKDOWN_SUFFIXES
from napsac.pack.formats.markdown import PACK_INDEX
from napsac.pack.found import path_without_symbols, valid_path
from napsac.text.plain import printable

_FORBIDDEN = re.compile(r'[<>:"\\|?*\x00-\x1f\x7f]|[. ]$|^ |~\d')
_DEVICE = re.compile(
    r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\..*)?", re.IGNORECASE
)
# PACK takes none of these for a memory, and git would act on what is put in its own folder.
_RESERVED = re.compile(r"(index|readme)\.md$|legacy/|(.*/)?\.git[^/]*/", re.IGNORECASE)
_MAX_SEGMENT_BYTES = 200
_MAX_NAME_LENGTH = 200


def _is_safe(name: str) -> bool:
    return (
        name.lower().endswith(MARKDOWN_SUFFIXES)
        and len(name) <= _MAX_NAME_LENGTH
        and printable(name) == name
        and not _RESERVED.match(name)
        and all(
            0 < len(part.encode()) <= _MAX_SEGMENT_BYTES
            and not (_FORBIDDEN.search(part) or _DEVICE.fullmatch(part))
            for part in name.split("/")
        )
    )


def safe_stem(path: str) -> str:
    parts = [
        part.encode()[: _MAX_SEGMENT_BYTES - 20].decode(errors="ignore")
        for part in paths.valid_spelling(path).split("/")
    ]
    # A trailing underscore is dropped again by a migration.
    parts = [f"{part}_" if _DEVICE.fullmatch(part) else part for part in parts]
    return re.sub("^legacy/", "legacy_/", "/".join(parts))


def markdown_names(stem: str) -> Iterator[str]:
    """`stem.md`, then `stem-2.md` and so on without end."""
    return (f"{name}.md" for name in paths.with_numbers(stem))


class FileNames:
    def __init__(self) -> None:
        self._files = {PACK_INDEX}
        self._folders: set[str] = set()

    def claim(self, path: str, original: str) -> str:
        """The original name, if it is safe and the page has not been moved since."""
        given = {valid_path(original), path_without_symbols(original)} if original else set()
        belongs = path in given or re.sub(r"-\d+$", "", path) in given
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
