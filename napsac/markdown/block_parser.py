"""Markdown to a tree of elements whose inline text is still source.

mistletoe drives the parse, and reads indented code and HTML. Each reader of our own says
what mistletoe's would get wrong.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from mistletoe import block_token
from mistletoe.block_tokenizer import FileWrapper, tokenize_block

from napsac.errors import InvalidInput
from napsac.markdown.block_syntax import (
    BLANK,
    BLOCK_TAG,
    FENCE,
    HEADING,
    MARKER,
    QUOTE,
    RULE,
    UNDERLINE,
    Lazy,
    closes,
    html_rule,
    indent_of,
    interrupts_paragraph,
    only_closes,
    opens_block,
    opens_table,
    read_html,
    split_row,
    without_indent,
)
from napsac.markdown.link_syntax import Target, match_definitions
from napsac.markdown.listings import listing_end, parts_two_documents

MAX_DEPTH = 50
_MARKERS = re.compile(r"(?:[ \t>]++|(?:[-+*]|[0-9]{1,9}[.)])[ \t])*+")
_ENDS = {"$$": "$$", "\\[": "\\]", "/*": "*/", "/**": "*/"}


class ElementKind(Enum):
    PARAGRAPH = auto()
    HEADING = auto()
    CODE = auto()
    RULE = auto()
    SOURCE = auto()  # HTML, link definitions, TeX or a listing, kept as typed
    TABLE = auto()
    QUOTE = auto()
    ITEM = auto()


@dataclass(slots=True)
class Element:
    kind: ElementKind
    text: str = ""
    level: int = 0  # of a heading
    closing: str = ""  # hashes that end a heading and may mean something
    label: str = ""  # of a fence
    marker: str = ""  # of an item
    rows: list[list[str]] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)
    children: list["Element"] = field(default_factory=list)
    first_line: int = 0  # counted from 0, in the whole text
    fenced_lines: int = 0  # how many lines fenced code takes, its fences included


def parse_blocks(text: str) -> tuple[list[Element], dict[str, Target]]:
    """The document's elements and its link definitions."""
    definitions: dict[str, Target] = {}
    return _parse(_lines_of(text), definitions, depth=0, first_line=0), definitions


def first_element(text: str, *, is_nested: bool = False) -> Element:
    """What a text that is not blank starts with, without its children."""
    return next(_elements(_lines_of(text), {}, is_nested=is_nested))


def _lines_of(text: str) -> list[str]:
    return [f"{line}\n" for line in text.removesuffix("\n").split("\n")]


def _parse(
    lines: list[str], definitions: dict[str, Target], depth: int, first_line: int
) -> list[Element]:
    elements = []
    for element in _elements(lines, definitions, first_line, is_nested=depth > 0):
        if element.kind in (ElementKind.QUOTE, ElementKind.ITEM):
            if depth == MAX_DEPTH:
                raise InvalidInput(
                    f"Lists and quotes nest more than {MAX_DEPTH} levels deep. Flatten them."
                )
            element.children = _parse(element.lines, definitions, depth + 1, element.first_line)
            element.lines = []
        elements.append(element)
    return elements


def _elements(
    lines: list[str],
    definitions: dict[str, Target],
    first_line: int = 0,
    *,
    is_nested: bool = False,
) -> Iterator[Element]:
    readers = (*_READERS, _Paragraph(lines, is_nested))
    for _, element, line in tokenize_block(lines, readers, first_line):
        element.first_line = line
        if element.kind == ElementKind.PARAGRAPH and element.text.startswith("["):
            # Definitions stay on the page: "[decision]: postgres" is one, and is also a note.
            found, end = match_definitions(element.text)
            for label, target in found.items():
                definitions.setdefault(label, target)
            if found:
                yield Element(ElementKind.SOURCE, element.text[:end].rstrip(BLANK), first_line=line)
                element.first_line += element.text.count("\n", 0, end)
                element.text = element.text[end:].lstrip(" \t")
        if element.text or element.kind != ElementKind.PARAGRAPH:
            yield element


class _Contents:
    """The lines of a quote or an item, with enough state to judge the next one."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.in_paragraph = False
        self._nested = False
        self._in_html = False
        self._fence = ""
        self._fence_column = 0

    def spaced(self, line: str, stripped_columns: int) -> str:
        """Turn indenting tabs to spaces while their columns are known. Tabs in code stay."""
        if "\t" not in line:
            return line
        if self._fence:
            columns = stripped_columns + self._fence_column
            rest = without_indent(line, columns)
            return line if rest is None else " " * columns + rest
        prefix = _MARKERS.match(line)
        assert prefix is not None
        return prefix[0].expandtabs(4) + line[prefix.end() :]

    def add(self, line: str) -> None:
        self.lines.append(line)
        prefix = _MARKERS.match(line)
        assert prefix is not None
        bare = line[prefix.end() :]
        self._nested = self._nested or bool(prefix[0].strip())
        if self._fence:
            self._fence = "" if closes(self._fence, bare) else self._fence
        elif self._in_html:
            self._in_html = bare != "\n"
        elif fence := FENCE.match(bare):
            self._fence, self._fence_column, self.in_paragraph = fence[2], prefix.end(), False
        elif bare == "\n" or (interrupts_paragraph if self.in_paragraph else opens_block)(bare):
            self.in_paragraph = False
            self._in_html = html_rule(bare) >= BLOCK_TAG
        else:
            self.in_paragraph = self.in_paragraph or self._nested or prefix.end() < 4

    def add_if_lazy(self, line: str) -> bool:
        lazy = isinstance(line, Lazy) or bool(line.strip(BLANK) and not opens_block(line))
        if lazy and self.in_paragraph:
            # An indent too small to reach the container is a slip, and no part of the text.
            self.lines.append(Lazy(line if indent_of(line) >= 4 else line.lstrip(" ")))
        return lazy and self.in_paragraph


class _Quote:
    """mistletoe's turns `>` and a tab into spaces mid-line, and misses underlined headings."""

    start = QUOTE.match

    @staticmethod
    def read(lines: FileWrapper) -> Element:
        contents = _Contents()
        while (line := lines.peek()) is not None:
            if QUOTE.match(line):
                contents.add(contents.spaced(line, 0).partition(">")[2].removeprefix(" "))
            elif not contents.add_if_lazy(line):
                break
            next(lines)
        return Element(ElementKind.QUOTE, lines=contents.lines)


class _Item:
    """mistletoe's takes a lone `.` for a marker, and alters tabs and blank lines in code."""

    start = MARKER.match

    @staticmethod
    def read(lines: FileWrapper) -> Element:
        contents = _Contents()
        first = contents.spaced(next(lines), 0)
        marker = MARKER.match(first)
        assert marker is not None
        empty = not first[marker.end() :].strip(BLANK)
        indent = marker.end(1) + (1 if empty or len(marker[3]) > 4 else len(marker[3]))
        contents.add("\n" if empty else first[indent:])
        while (line := lines.peek()) is not None:
            inner = None
            if not isinstance(line, Lazy):
                inner = without_indent(contents.spaced(line, indent), indent)
            if not line.strip(BLANK):
                if contents.lines == ["\n"]:
                    break
                contents.add(inner or "\n")
            elif inner is not None:
                contents.add(inner)
            elif not contents.add_if_lazy(line):
                break
            next(lines)
        return Element(ElementKind.ITEM, marker=marker[2], lines=contents.lines)


class _Heading:
    """mistletoe's is quadratic in a run of spaces."""

    start = HEADING.match

    @staticmethod
    def read(lines: FileWrapper) -> Element:
        line = next(lines).strip(BLANK)
        text = line.lstrip("#")
        level = len(line) - len(text)
        hashes = ""
        if text.rstrip("#").endswith((" ", "\t")):
            hashes = text[len(text.rstrip("#")) :]
        text = text.removesuffix(hashes).strip(BLANK)
        closing = "" if only_closes(hashes, level) else hashes
        return Element(ElementKind.HEADING, text, level=level, closing=closing)


class _Rule:
    """mistletoe's takes a crontab's `* * * * *` for one."""

    start = RULE.match

    @staticmethod
    def read(lines: FileWrapper) -> Element:
        next(lines)
        return Element(ElementKind.RULE)


class _Fence:
    """mistletoe's takes a labelled fence inside the code for the closing one, and drops it."""

    start = FENCE.match

    @staticmethod
    def read(lines: FileWrapper) -> Element:
        start = lines.get_pos()
        opening = FENCE.match(next(lines))
        assert opening is not None
        indent, fence, label = opening.groups()
        code = []
        while (line := lines.peek()) is not None:
            next(lines)
            if closes(fence, line) and without_indent(line, 4) is None:
                break
            code.append(without_indent(line, len(indent)) or line.lstrip(" "))
        text = "".join(code).removesuffix("\n")
        taken = lines.get_pos() - start
        return Element(ElementKind.CODE, text, label=label.strip(BLANK), fenced_lines=taken)


class _IndentedCode:
    @staticmethod
    def start(line: str) -> bool:
        return bool(block_token.BlockCode.start(line) and line.strip())

    @staticmethod
    def read(lines: FileWrapper) -> Element:
        code = block_token.BlockCode.read(lines)
        while code and not code[-1].strip(BLANK):
            code.pop()
        return Element(ElementKind.CODE, "".join(code).removesuffix("\n"))


class _Html:
    start = staticmethod(html_rule)

    @staticmethod
    def read(lines: FileWrapper) -> Element:
        return Element(ElementKind.SOURCE, read_html(lines))


@dataclass
class _Paragraph:
    """Also tables and underlined headings. mistletoe's drops empty cells and link definitions."""

    all_lines: list[str]
    is_nested: bool

    @staticmethod
    def start(line: str) -> bool:
        return bool(line.strip(BLANK))

    def read(self, lines: FileWrapper) -> Element:
        start = lines.get_pos()
        if enclosed := _enclosed_ahead(lines):
            lines.set_pos(start + len(enclosed))
            return Element(ElementKind.SOURCE, _paragraph_text(enclosed))
        source = [next(lines)]
        while (line := lines.peek()) is not None and line.strip(BLANK):
            if parts_two_documents(self.all_lines, start + 1, start + 1 + len(source)):
                break
            if not isinstance(line, Lazy) and (underline := UNDERLINE.match(line)):
                text = _paragraph_text(source)
                if defined := text[: match_definitions(text)[1]].rstrip(BLANK):
                    # Definitions are no part of a heading. What follows them is read anew.
                    lines.set_pos(start + defined.count("\n") + 1)
                    return Element(ElementKind.PARAGRAPH, defined)
                next(lines)
                text = "\n".join(part.lstrip(" \t") for part in text.split("\n"))
                return Element(ElementKind.HEADING, text, level=1 if "=" in underline[1] else 2)
            if opens_table(source[-1], line):
                if len(source) == 1:
                    return _read_table(source[0], lines)
                source.pop()
                lines.set_pos(lines.get_pos() - 1)
                break
            if interrupts_paragraph(line) or _enclosed_ahead(lines):
                break
            source.append(next(lines))
        first, end = start + 1, start + 1 + len(source)
        stop = listing_end(self.all_lines, first, end, is_nested=self.is_nested)
        lines.set_pos(stop - 1)
        text = _paragraph_text(self.all_lines[first:stop])
        # Without its margin, an indented snippet may have lines that would open a list.
        breaks_up = indent_of(source[0]) and any(map(interrupts_paragraph, text.split("\n")[1:]))
        return Element(
            ElementKind.SOURCE if stop > end or breaks_up else ElementKind.PARAGRAPH, text
        )


def _enclosed_ahead(lines: FileWrapper) -> list[str]:
    """The lines of a formula or a C comment that starts here, if Markdown would break it up.

    Its `+ b` would come back as the bullet `- b`, and a lone `=` would underline a heading.
    """
    end = _ENDS.get(lines.peek().strip(BLANK))
    if end is None:
        return []
    start = lines.get_pos()
    enclosed = [next(lines)]
    for line in lines:
        enclosed.append(line)
        if line.strip(BLANK) in ("", end, *_ENDS) or FENCE.match(line):
            break
    lines.set_pos(start)
    breaks_up = any(interrupts_paragraph(line) or UNDERLINE.match(line) for line in enclosed)
    return enclosed if breaks_up and enclosed[-1].strip(BLANK) == end else []


def _paragraph_text(lines: list[str]) -> str:
    """Each line keeps the indent that it has beyond the first line's."""
    margin = indent_of(lines[0])
    kept = [without_indent(line, margin) or line.lstrip(" \t") for line in lines]
    return "".join(kept).strip(BLANK)


def _read_table(header: str, lines: FileWrapper) -> Element:
    next(lines)
    rows = [split_row(header)]
    while (line := lines.peek()) is not None and line.strip(BLANK):
        if isinstance(line, Lazy) or opens_block(line) or _IndentedCode.start(line):
            break
        rows.append(split_row(next(lines)))
    return Element(ElementKind.TABLE, rows=rows)


_READERS = (_IndentedCode, _Heading, _Quote, _Fence, _Rule, _Item, _Html)
