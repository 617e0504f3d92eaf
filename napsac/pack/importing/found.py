"""What a format finds in a source: files to be, and what is left out. Pure."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from napsac.errors import InvalidInput
from napsac.format import paths
from napsac.format.header import Header
from napsac.markdown.document import Document, join
from napsac.markdown.privacy import private_mark
from napsac.pack import provenance
from napsac.text.plain import check_size


@dataclass(frozen=True)
class SourceFile:
    """A file, or a part of one, that will be a memory."""

    name: str
    path: str
    header: Header | None
    body: str
    # What its page records, and a later run knows the page by. It includes any `--into` directory.
    original_name: str
    reason: str = ""

    def text(self, imported: str) -> str:
        """What its page is to hold."""
        return join(provenance.stamped(self.header, self.original_name, imported), self.body)

    @cached_property
    def document(self) -> Document:
        return Document.from_text(self.text(provenance.UNFINISHED))

    @property
    def private_mark(self) -> str | None:
        return private_mark(self.header, self.body)

    def as_private(self, reason: str) -> "SourceFile":
        if self.private_mark:
            return self
        return replace(
            self, header=(self.header or Header()).setting("sync", "false"), reason=reason
        )

    def meant_for(self, page: Document | None) -> "SourceFile":
        """An import never ends a page's privacy, whatever the file says."""
        return self.as_private("it stays private") if page and page.private else self

    def is_held_by(self, page: Document) -> bool:
        """Whether a page says the same, apart from the lines that an import adds."""
        return _unstamped_sha(page) == _unstamped_sha(self.document)


def _unstamped_sha(document: Document) -> str:
    header = provenance.unstamped(document.frontmatter) or Header()
    lines = tuple(filter(str.strip, header.lines))
    return Document(Header(lines), [], document.body_blocks).sha


@dataclass(frozen=True)
class LeftOut:
    name: str
    action: Literal["skip", "fail"]
    reason: str
    # The path that it would have. No other file takes it, so that paths stay once it is mended.
    path: str | None = None


Found = SourceFile | LeftOut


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
        check_size(file.text(provenance.UNFINISHED))
        as_page = Document.from_blocks(file.document.body_blocks)
    except InvalidInput as error:
        return LeftOut(file.name, "fail", str(error), file.path)
    if file.header is None and as_page.header.private_line:
        # A header in the page's own form, as a file saved out of Notion has.
        return replace(file, header=as_page.header, body=as_page.body)
    return file
