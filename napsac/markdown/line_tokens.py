"""Telling a line's own characters from the marks that a page may spell another way.

A page keeps what such a mark stands for, and not the mark: `*` or `-` as a bullet, `)` or `.`
after a number, padding, `_` or `*` for emphasis, and the style of a heading, a rule or a fence.
Lines are read one by one, because a passage may be any fragment of a file.
"""

import re
from collections.abc import Container, Iterator
from enum import StrEnum
from typing import NamedTuple

from napsac.format.addresses import comparable_url
from napsac.markdown.block_syntax import (
    DELIMITER_ROW,
    FENCE,
    MARKER,
    QUOTE,
    RULE,
    UNDERLINE,
    only_closes,
)
from napsac.markdown.builder import CHECKBOX, keeps_marker
from napsac.markdown.inline_parser import emphases_in
from napsac.markdown.link_syntax import bare_url_link
from napsac.markdown.runs import Style


class Mark(StrEnum):
    """Each stands for all its spellings. The values are lone surrogates, which no text holds."""

    QUOTE = "\ud800"
    BULLET = "\ud801"
    HEADING = "\ud803"
    RULE = "\ud804"
    FENCE = "\ud805"
    ITALIC = "\ud806"
    BOLD = "\ud807"
    STRIKE = "\ud808"


class Token(NamedTuple):
    says: str  # the characters from `start` to `end`, or the one form of a mark
    start: int
    end: int


STYLE_MARKS = {Style.ITALIC: Mark.ITALIC, Style.BOLD: Mark.BOLD, Style.STRIKE: Mark.STRIKE}
_OPENING_HASHES = re.compile(r"#{1,6}(?:[ \t]++|$)")
_CLOSING_HASHES = re.compile(r"(?:(?<![ \t])[ \t]++|^)#++$")
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_RESPELLED = re.compile(
    r"(?P<border>(?<![ \t\\])[ \t]*+\|[ \t]*+|(?<=\\)[ \t]++\|[ \t]*+|\|(?<!\\\|)[ \t]*+)"
    r"|<br ?/?>"
    r"|\[(?P<own_url>(?:https?://|www\.)[^\s\[\]]++)\]\((?P<target>(?:[^\s()]|\([^\s()]*+\))++)\)"
    r"|<(?P<url>https?://[^\s<>]++)>"
)


class _Line(NamedTuple):
    marks: list[Token]
    # Where its own text is.
    start: int
    end: int


def tokens_by_line(text: str, code: Container[int]) -> list[list[Token]]:
    """The tokens of each line. In the `code` lines only the indent and the fences are marks."""
    result: list[list[Token]] = []
    paragraph: list[_Line] = []

    def end_paragraph() -> None:
        result.extend(_paragraph_tokens(text, paragraph))
        paragraph.clear()

    offset = 0
    for number, typed in enumerate(text.split("\n")):
        line = _split(text, offset, offset + len(typed.rstrip(" \t")), is_code=number in code)
        offset += len(typed) + 1
        says = {mark.says for mark in line.marks}
        stands_alone = line.start == line.end or Mark.HEADING in says or text[line.start] == "|"
        if number in code or stands_alone or says - {Mark.QUOTE}:
            end_paragraph()
        if number in code:
            result.append([*line.marks, *_as_typed(text, line.start, line.end)])
            continue
        paragraph.append(line)
        if stands_alone:
            end_paragraph()
    end_paragraph()
    return result


def _split(text: str, at: int, end: int, *, is_code: bool) -> _Line:
    marks = []
    while True:
        at = end - len(text[at:end].lstrip(" \t"))
        rest = text[at:end]
        item = MARKER.match(rest)
        if QUOTE.match(rest):
            marks.append(Token(Mark.QUOTE, at, at + 1))
        elif fence := FENCE.match(rest):
            marks.append(Token(Mark.FENCE, at, at + fence.end(2)))
            return _Line(marks, end - len(fence[3].lstrip(" \t")), end)
        elif is_code and not (item and FENCE.match(rest, item.end())):
            return _Line(marks, at, end)
        elif RULE.match(rest) or UNDERLINE.match(rest) or DELIMITER_ROW.match(rest):
            return _Line([*marks, Token(Mark.RULE, at, end)], end, end)
        elif item:
            marks.append(Token(_marker_says(item[2], rest[item.end() :]), at, at + item.end()))
        elif hashes := _OPENING_HASHES.match(rest):
            marks.append(Token(Mark.HEADING, at, at + 1))
            marks += [Token(Mark.HEADING, at, at + hashes.end())] * (hashes[0].count("#") - 1)
            return _Line(marks, at + hashes.end(), end)
        else:
            return _Line(marks, at, end)
        at = marks[-1].end


def _marker_says(marker: str, text: str) -> str:
    if marker[0].isdigit():
        return f"{marker[:-1]}. "
    return f"{marker} " if keeps_marker(marker, text) and not CHECKBOX.match(text) else Mark.BULLET


def _as_typed(text: str, start: int, end: int) -> list[Token]:
    return [Token(text[start:end], start, end)] if start < end else []


def _paragraph_tokens(text: str, lines: list[_Line]) -> Iterator[list[Token]]:
    emphasis = _emphasis_marks(text, lines)
    for line in lines:
        marks = []
        while emphasis and emphasis[-1].start < line.end:
            marks.append(emphasis.pop())
        marks += _other_marks(text, line)
        tokens, at = list(line.marks), line.start
        for mark in sorted(marks, key=lambda mark: mark.start):
            if mark.start >= at:
                tokens += [*_as_typed(text, at, mark.start), mark]
                at = mark.end
        yield tokens + _as_typed(text, at, line.end)


def _emphasis_marks(text: str, lines: list[_Line]) -> list[Token]:
    """From the last to the first."""
    if not lines:
        return []
    # With its markers and cell borders blanked out, each character keeps its place.
    base = at = lines[0].start
    parts = []
    for line in lines:
        parts += [" " * (line.start - at), _CELL_BORDER.sub(" ", text[line.start : line.end])]
        at = line.end
    marks = []
    used: dict[int, int] = {}
    for emphasis in emphases_in("".join(parts)):
        for run in (emphasis.opener, emphasis.closer):
            start = base + run.start + used.get(run.start, 0)
            used[run.start] = used.get(run.start, 0) + emphasis.width
            marks.append(Token(STYLE_MARKS[emphasis.style], start, start + emphasis.width))
    return sorted(marks, key=lambda mark: mark.start, reverse=True)


def _other_marks(text: str, line: _Line) -> Iterator[Token]:
    own = text[line.start : line.end]
    last = line.marks[-1].says if line.marks else None
    if last == Mark.BULLET and own.startswith("[X]"):
        yield Token("[x]", line.start, line.start + len("[X]"))
    level = sum(mark.says == Mark.HEADING for mark in line.marks)
    closing = _CLOSING_HASHES.search(own) if level else None
    if closing and only_closes(closing[0].strip(), level):
        yield Token("", line.start + closing.start(), line.end)
    for found in _RESPELLED.finditer(own):
        if found["own_url"] and not _is_own_address(found["own_url"], found["target"]):
            continue
        says = found["own_url"] or found["url"] or ("|" if found["border"] else "<br>")
        yield Token(says, line.start + found.start(), line.start + found.end())


def _is_own_address(label: str, target: str) -> bool:
    return label == target or comparable_url(bare_url_link(label)) == comparable_url(target)
