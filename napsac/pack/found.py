"""What a format finds in a source: files to be, and what is left out. Pure."""

import re
import unicodedata
from dataclasses import dataclass, replace
from typing import Literal

from napsac.errors import InvalidInput
from napsac.format import paths
from napsac.format.header import Header
from napsac.markdown.document import Document, join
from napsac.pack import provenance
from napsac.text.plain import check_size

_HIDING_DOT = re.compile(r"(?<![^/])\.(?![A-Z])")


@dataclass(frozen=True)
class SourceFile:
    """A file, or a part of one, that will be a memory."""

    name: str
    path: str
    header: Header | None
    body: str
    # The file's name, where its path does not give it back.
    original_name: str | None = None
    reason: str = ""
    caution: str = ""
    # The text as it stands in the source, if `body` differs. The first release imported that.
    unconverted: str | None = None

    def text(self, imported: str) -> str:
        """What its page is to hold."""
        return join(provenance.stamped(self.header, self.original_name, imported), self.body)


@dataclass(frozen=True)
class LeftOut:
    name: str
    action: Literal["skip", "fail"]
    reason: str
    # The path that it would have. No other file takes it, so that paths stay once it is mended.
    path: str | None = None


Found = SourceFile | LeftOut


def valid_path(name: str) -> str:
    # The dot that hides a file is no part of its name, though the one in `.NET` is.
    segments = _HIDING_DOT.sub("", name.rpartition(".")[0]).split("/")
    return paths.valid_spelling("/".join(paths.slug(part) or "untitled" for part in segments))


def path_without_symbols(name: str) -> str:
    """The path that the first release gave a file: it dropped symbols, so `C#.md` became `c`."""
    stem = name.rpartition(".")[0]
    kept = (char if char in "/'’" or _is_in_a_word(char) else " " for char in stem)
    return valid_path(f"{''.join(kept)}.md")


def _is_in_a_word(char: str) -> bool:
    return char.isalpha() or char.isdecimal() or unicodedata.category(char).startswith("M")


def numbered(path: str, taken: set[str]) -> str:
    """The first of `path-2`, `path-3` and so on that is free."""
    return next(one for one in paths.with_numbers(path) if one != path and one not in taken)


def with_distinct_paths(found: list[Found]) -> list[Found]:
    """A name that is valid as it stands keeps its path; the others are numbered."""
    taken = {one.path for one in found if one.path}
    owners: dict[str, str] = {}
    distinct = list(found)
    exact_first = sorted(enumerate(found), key=lambda pair: not _is_exact(pair[1]))
    for at, one in exact_first:
        if one.path is None:
            continue
        path = one.path
        if path in owners:
            path = numbered(path, taken)
            taken.add(path)
            if isinstance(one, SourceFile):
                distinct[at] = _renumbered(one, path, owners[one.path])
        owners[path] = one.name
    return distinct


def _renumbered(file: SourceFile, path: str, owner: str) -> SourceFile:
    reason = f"numbered, as {owner} has the same path"
    if file.reason and not file.reason.startswith("renamed"):
        reason = f"{file.reason}; {reason}"
    return replace(file, path=path, reason=reason)


def _is_exact(one: Found) -> bool:
    """Whether the file's name spells its path already, apart from any `--into` directory."""
    return f"/{one.path}.md".endswith(f"/{one.name}") and "/" in one.name


def checked(file: Found) -> Found:
    """Fail in the plan what would fail in the writing."""
    if isinstance(file, LeftOut):
        return file
    try:
        text = file.text(provenance.UNFINISHED)
        check_size(text)
        as_page = Document.from_blocks(Document.from_text(text).body_blocks)
    except InvalidInput as error:
        return LeftOut(file.name, "fail", str(error), file.path)
    if file.header is None and as_page.header.private_line:
        # A header in the page's own form, as a file saved out of Notion has.
        return replace(file, header=as_page.header, body=as_page.body)
    return file
