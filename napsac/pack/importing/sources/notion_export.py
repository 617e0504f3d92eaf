"""Notion's Markdown export: `Title 32HEX.md`, with subpages in a folder of that name."""

import posixpath
import re
from dataclasses import replace

from napsac.format import paths
from napsac.format.header import Header
from napsac.format.header_quotes import read_quotes
from napsac.links.relinking import relative_address
from napsac.links.written import links_in_body, with_names
from napsac.pack.disk.source import Source
from napsac.pack.importing.found import Found, LeftOut, SourceFile, with_distinct_paths
from napsac.pack.importing.sources.markdown import read_entry
from napsac.text.plain import one_line

NAME = "Notion's Markdown export"
_PAGE = re.compile(r"(?:^|/)(?:[^/]* )?[0-9a-f]{32}\.md$")
_ID = re.compile(r" ?[0-9a-f]{32}$")
_WRAPPER = re.compile(r"Export(?:Block)?-[0-9a-f-]{36}.*|Private & Shared", re.IGNORECASE)
_TITLE_LINE = re.compile(r"# (.*)\n*")
_LINK_TARGET = re.compile(r"(?<=\]\()[^\s:\]]{0,2000}?[0-9a-f]{32}\.md(?=[)#])")


def recognises(source: Source) -> bool:
    names = [one.name for one in source.entries.values() if one.is_markdown and not one.is_readme]
    pages = [name for name in names if _PAGE.search(name)]
    return bool(pages) and len(pages) >= len(names) / 2


def read(source: Source) -> list[Found]:
    found = [read_entry(source, entry) for entry in source.entries.values()]
    titles: dict[str, str] = {}
    for file in found:
        if isinstance(file, SourceFile) and _PAGE.search(file.name):
            stem = file.name.removesuffix(".md")
            opening = _TITLE_LINE.match(file.body)
            title = one_line(opening[1]) if opening else _ID.sub("", paths.name_of(stem))
            # Newer exports leave the id off a folder's name.
            titles[stem] = title.replace("\\_", "_")
            titles.setdefault(_ID.sub("", stem), titles[stem])
    placed = with_distinct_paths([_placed(source, one, titles) for one in found])
    path_of = {one.name: one.path for one in placed if isinstance(one, SourceFile)}
    return [_relinked(one, path_of) if isinstance(one, SourceFile) else one for one in placed]


def _placed(source: Source, file: Found, titles: dict[str, str]) -> Found:
    if isinstance(file, LeftOut) or not _PAGE.search(file.name):
        return file
    parts = file.name.removesuffix(".md").split("/")
    lineage = [
        titles.get("/".join(parts[: at + 1]), _ID.sub("", part))
        for at, part in enumerate(parts)
        if not _WRAPPER.fullmatch(part)
    ]
    title = lineage[-1]
    opening = _TITLE_LINE.match(file.body)
    body = file.body[opening.end() :] if opening else file.body
    # The export may be of a memory, whose titles are paths.
    if any(one in paths.SYSTEM_PAGES or paths.is_archived(one) for one in lineage):
        return LeftOut(file.name, "skip", "a system page of a memory, or in its archive")
    if title.endswith("/") and not _has_own_text(body):
        return LeftOut(file.name, "skip", "a directory, which only lists its pages")
    file = replace(file, reason=f"from {NAME}")
    if paths.is_valid(title):
        # The title line only repeats the path, and a header below it would not be read.
        header, body = _header_and_body(body)
        file = replace(file, header=header, body=body)
    # A title that is a path already says where the page belongs, whatever page it was on.
    start = max((at for at, one in enumerate(lineage) if _is_path(one)), default=0)
    segments = [one.rstrip("/") if _is_path(one) else paths.slug(one) for one in lineage[start:]]
    return replace(file, path=source.place("/".join(one or "untitled" for one in segments)))


def _header_and_body(text: str) -> tuple[Header | None, str]:
    """A page's header is a quote in the export, and frontmatter in a file."""
    quote, _, rest = text.partition("\n\n")
    lines = [line.removeprefix(">").strip() for line in quote.split("\n")]
    header = read_quotes(["\n".join(lines)])[0] if quote.startswith(">") else None
    return (header, rest) if header else (None, text)


def _is_path(title: str) -> bool:
    return paths.is_valid(f"{title}name" if title.endswith("/") else title)


def _has_own_text(body: str) -> bool:
    return any(line.strip() and not _LINK_TARGET.search(line) for line in body.split("\n"))


def _relinked(file: SourceFile, path_of: dict[str, str]) -> SourceFile:
    """Links between pages hold the ids that the paths have lost."""
    new_names = {}
    for link in links_in_body(file.body, Header()):
        name = posixpath.normpath(posixpath.join(posixpath.dirname(file.name), link.name))
        if link.kind == "relative" and name in path_of:
            new_names[link] = relative_address(f"{path_of[name]}.md", file.path)
    return replace(file, body=with_names(file.body, new_names))
