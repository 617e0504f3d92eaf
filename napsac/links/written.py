"""Where a file's text names another file, and how that name is spelled. Pure.

Markdown has no wikilinks and the parser keeps no columns, so links are found by pattern, in a
copy of the text whose code is blanked out.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple
from urllib.parse import unquote

from napsac.format.header import ORIGINAL_NAME, Header
from napsac.markdown.outline import verbatim_lines

LINK_KEYS = ("supersedes", "related")
MARKDOWN_SUFFIX = re.compile(r"\.(?:md|markdown)$", re.IGNORECASE)

_BLANK = "\ufffc"
# An escaped character is matched too, so that an escaped backtick opens no code.
_CODE_OR_FORMULA = re.compile(r"(\\.)|(?<!`)(`++).+?(?<!`)\2(?!`)|\$\$(?:.|\n(?!\n))+?\$\$")
# Brackets may be escaped: on the page they look the same. So is the bar, in a table.
_OPEN, _CLOSE = r"\\?\[\\?\[", r"\\?\]\\?\](?!\()"
# A `#` with no heading after it is part of the name, as in [[C#]].
_NAME = r"(?P<name>(?:[^\[\]|#^\\\n]|\\[^\[\]|#\n]){1,300}+(?:#(?=\\?[\]|]))?)"
_HEADING_OR_LABEL = r"(?:\\?[#^|][^\[\]\n]{0,500}+)?"
_WIKILINK = re.compile(_OPEN + _NAME + _HEADING_OR_LABEL + _CLOSE)
# Dendron puts the label first, and may name a vault: [[label|dendron://vault/name]].
_LABEL_AND_VAULT = r"(?:[^\[\]|\n]{0,500}+\|)?(?:dendron://[^/\[\]\n]{1,100}+/)?"
_DENDRON_WIKILINK = re.compile(_OPEN + _LABEL_AND_VAULT + _NAME + _HEADING_OR_LABEL + _CLOSE)
_ADDRESS = (
    r"(?:<(?P<bracketed>[^<>#\n]{1,500}+)[^<>\n]{0,500}+>"
    r"|(?P<bare>(?:[^\s()<>#?]|\([^\s()]{0,200}+\)){1,500}+)(?:[#?][^\s()]{0,500}+)?)"
)
_TITLE = r"""(?: +(?:"[^"\n]{0,500}+"|'[^'\n]{0,500}+'))?"""
_INLINE_LINK = re.compile(
    rf"\[(?:[^\[\]\n]|\n(?!\n)|\[[^\[\]\n]{{0,500}}+\]){{0,500}}+\]\({_ADDRESS}{_TITLE}\)"
)
_DEFINITION = re.compile(
    rf"^[ \t>]*+\\?\[(?!\^)[^\[\]\n]++\]: *{_ADDRESS}{_TITLE} *$", re.MULTILINE
)
_ABSOLUTE = re.compile(r"[a-z][a-z0-9+.-]*:|//|www\.|~", re.IGNORECASE)
_EXTENSION = re.compile(r"\.(?=\d?[a-z])\w{1,10}$", re.IGNORECASE)
_BEFORE_ITEM = r"""(?:^ *-?|[:,，、])[ "'\[]*"""
_AFTER_ITEM = r"""[ "'\]]*(?:[,，、#]|$)"""


class WrittenLink(NamedTuple):
    """`start` and `end` enclose the name alone, without brackets, heading or alias."""

    kind: Literal["name", "wikilink", "relative"]
    name: str
    start: int
    end: int
    key: str = ""  # of the header's entry, if it is `supersedes` or `related`

    def shifted(self, offset: int) -> "WrittenLink":
        return self._replace(start=self.start + offset, end=self.end + offset)

    @property
    def means_a_file(self) -> bool:
        """Not an attachment, source code, a folder, or brackets such as `[[ -f x ]]`."""
        if self.kind == "name" or MARKDOWN_SUFFIX.search(self.name):
            return True
        if _EXTENSION.search(self.name) or self.name.endswith("/"):
            return False
        if self.kind == "relative":
            return "/" in self.name and self.name[0] != "/" and self.name[-1] != "."
        is_numbers = re.fullmatch(r"\d{1,3}|[-\d. ]*,[-\d., ]*", self.name)
        return not is_numbers and self.name[0] not in " \"':"


def links_in_file(header: Header | None, body: str) -> list[WrittenLink]:
    """Positions count from the start of the file's text."""
    if header is None:
        return links_in_body(body, Header())
    header_start, body_start = len("---\n"), len(f"{header.frontmatter}\n")
    return [
        *(link.shifted(header_start) for link in links_in_header(header)),
        *(link.shifted(body_start) for link in links_in_body(body, header)),
    ]


def links_in_body(body: str, header: Header) -> list[WrittenLink]:
    """The header shows whether the file is one of Dendron's, whose wikilinks differ."""
    if "[[" not in body and not any(mark in body for mark in ("](", "]:", "[\\[")):
        return []
    code = verbatim_lines(body)
    lines = (_BLANK * len(line) if at in code else line for at, line in enumerate(body.split("\n")))
    prose = _CODE_OR_FORMULA.sub(_blanked, "\n".join(lines))
    is_dendron = "id" in header.fields and "desc" in header.fields
    return _links(prose, _DENDRON_WIKILINK if is_dendron else _WIKILINK)


def links_in_header(header: Header) -> list[WrittenLink]:
    """Positions count from the start of the header's lines, joined by line breaks."""
    keys = {at: key for key in (*LINK_KEYS, ORIGINAL_NAME) for at in header.span_of(key)}
    lines = [_CODE_OR_FORMULA.sub(_blanked, line) for line in header.lines]
    # A comma inside a link does not end an item, so items are read with the links blanked out.
    rest = Header(tuple(without_links(line, _links(line)) for line in lines))
    names = {key: rest.items(key) for key in LINK_KEYS}
    found, offset = [], 0
    for at, line in enumerate(lines):
        key = keys.get(at, "")
        if key != ORIGINAL_NAME:
            for link in (*_links(line), *_names(rest.lines[at], names.get(key, []))):
                found.append(link.shifted(offset)._replace(key=key))
        offset += len(line) + 1
    return sorted(found, key=lambda link: link.start)


def without_links(text: str, links: list[WrittenLink]) -> str:
    """The text at its old length, with each name blanked out, and a wikilink's alias too."""
    characters = list(text)
    for link in links:
        end = text.find("]", link.end) if link.kind == "wikilink" else link.end
        characters[link.start : end] = _BLANK * (end - link.start)
    return "".join(characters)


def with_names(text: str, names: Mapping[WrittenLink, str]) -> str:
    """The text with another name in each of these links, which come in their order."""
    parts, done = [], 0
    for link, name in names.items():
        if link.start >= done:
            parts += [text[done : link.start], name]
            done = link.end
    return "".join([*parts, text[done:]])


def _blanked(found: re.Match[str]) -> str:
    return found[1] or _BLANK * len(found[0])


def _links(text: str, wikilink: re.Pattern[str] = _WIKILINK) -> list[WrittenLink]:
    links = [
        WrittenLink("wikilink", _unescaped(found["name"]).rstrip(), *found.span("name"))
        for found in wikilink.finditer(text)
    ]
    for pattern in (_INLINE_LINK, _DEFINITION):
        for found in pattern.finditer(text):
            group = "bare" if found["bare"] else "bracketed"
            name = unquote(_unescaped(found[group]))
            # "[decision]: postgres" has the form of a definition, and is a note.
            is_link = pattern is _INLINE_LINK or MARKDOWN_SUFFIX.search(name)
            if is_link and not _ABSOLUTE.match(name):
                links.append(WrittenLink("relative", name, *found.span(group)))
    named = [link for link in links if link.name and _BLANK not in link.name]
    return sorted(named, key=lambda link: link.start)


def _unescaped(text: str) -> str:
    return re.sub(r"\\([^\w\s]|_)", r"\1", text)


def _names(line: str, items: list[str]) -> Iterator[WrittenLink]:
    for name in items:
        if name in line and _BLANK not in name and name.lower() != "none":
            for found in re.finditer(f"{_BEFORE_ITEM}({re.escape(name)})(?={_AFTER_ITEM})", line):
                yield WrittenLink("name", name, *found.span(1))
