"""Notion's Markdown export: `Title 32HEX.md`, with subpages in a folder of that name."""

import re
from dataclasses import replace
from urllib.parse import quote

from napsac.format import paths
from napsac.format.header import Header
from napsac.format.header_quotes import read_quotes
from napsac.format.opening import first_prose
from napsac.links.relinking import relative_address
from napsac.links.written import links_in_body, with_names
from napsac.markdown.document import Document
from napsac.markdown.privacy import private_mark
from napsac.pack.disk.source import Source
from napsac.pack.importing.found import Found, LeftOut, SourceFile, with_distinct_paths
from napsac.pack.importing.sources.facts import header_of
from napsac.pack.importing.sources.markdown import read_entry
from napsac.text.plain import one_line, shorten

NAME = "Notion's Markdown export"
_PAGE = re.compile(r"(?:^|/)(?:[^/]* )?[0-9a-f]{32}\.md$")
_ID = re.compile(r" ?[0-9a-f]{32}$")
_WRAPPER = re.compile(r"Export(?:Block)?-[0-9a-f-]{36}.*|Private & Shared", re.IGNORECASE)
_TITLE_LINE = re.compile(r"# (.*)\n*")
_LINK_TARGET = re.compile(r"(?<=\]\()[^\s:\]]{0,2000}?[0-9a-f]{32}\.md(?=[)#])")
_LAST_ID = re.compile(r"([0-9a-f]{32})\.md$")
_ROW = re.compile(
    r"""
    (?P<heading> \#\ (?P<title>.*) \n++ )
    (?P<properties> (?![-*+>|`!\[\d<\s\#]) [^:\n]{1,60} :\  .*+ (?: \n.++ )*+ )
    (?P<text> (?s:.*) )
    """,
    re.VERBOSE,
)
_RELATION = re.compile(
    r"(?P<before>^[^:\n]{1,60}: |(?<=\.md\)), )(?P<title>.{1,500}?) "
    r"\((?P<address>\S{0,2000}?[0-9a-f]{32}\.md)\)",
    re.MULTILINE,
)
_LONGEST_DESCRIPTION = 60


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
    pages = [one for one in placed if isinstance(one, SourceFile) and _PAGE.search(one.name)]
    path_of = {_id_in(page.name): page.path for page in pages}
    mended = {page.name: _relinked(_as_row(page, path_of), path_of) for page in pages}
    return [mended.get(one.name, one) for one in placed]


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


def _id_in(address: str) -> str:
    found = _LAST_ID.search(address)
    return found[1] if found else ""


def _as_row(file: SourceFile, path_of: dict[str, str]) -> SourceFile:
    """A database's row opens with its properties, of which a relation is `Title (address)`."""
    row = _ROW.fullmatch(file.body)
    if row is None or "/" not in file.name:
        return file

    def as_link(relation: re.Match[str]) -> str:
        if _id_in(relation["address"]) not in path_of:
            return relation[0]
        title = re.sub(r"[\[\]]", r"\\\g<0>", relation["title"])
        address = re.sub("[()]", lambda bracket: quote(bracket[0]), relation["address"])
        return f"{relation['before']}[{title}]({address})"

    body = row["heading"] + _RELATION.sub(as_link, row["properties"]) + row["text"]
    if file.header or private_mark(None, body):
        return replace(file, body=body)
    # Every row has much the same properties, so they do not tell one from another.
    prose = first_prose(file.path, Document.from_text(row["text"]).opening_lines())
    description = shorten(one_line(prose or row["title"]), _LONGEST_DESCRIPTION)
    return replace(file, header=header_of(description=description), body=body)


def _relinked(file: SourceFile, path_of: dict[str, str]) -> SourceFile:
    """Links between pages hold the ids that the paths have lost."""
    new_names = {
        link: relative_address(f"{path}.md", file.path)
        for link in links_in_body(file.body, Header())
        if link.kind == "relative" and (path := path_of.get(_id_in(link.name)))
    }
    return replace(file, body=with_names(file.body, new_names))
