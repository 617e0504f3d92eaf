"""Comparing texts by their own characters, whatever marks a page has spelled another way."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import groupby
from typing import NamedTuple

from napsac.format.addresses import comparable_url
from napsac.format.header import split_frontmatter
from napsac.markdown.line_tokens import STYLE_MARKS, Mark, Token, tokens_by_line
from napsac.markdown.link_syntax import with_comparable_links
from napsac.markdown.outline import verbatim_lines
from napsac.text.plain import clean

Span = tuple[int, int]

_STYLES = frozenset(STYLE_MARKS.values())
_MARKS = frozenset(Mark)
_MARGIN = re.compile(r"^(?:[ \t]|> )*")
_LINK_TARGET = re.compile(r"(?<=\]\()https?://(?:[^\s()]|\([^\s()]*+\))++(?=\))")
_UNDERLINED = re.compile(r"^(?P<title>.+)\n(?P<line>=+|--+) *$", re.MULTILINE)
_MAY_BE_PADDED = re.compile(r"[`()]")


class _Line(NamedTuple):
    typed: str
    words: str
    styles: frozenset[str]


def altered_lines(source: str, saved: str) -> list[str]:
    """The source's lines whose own characters did not come back in the saved text, in order."""
    missing, spare = _lines(clean(source)), _lines(clean(saved))
    # Identical lines pair up first, since indented code and fenced code read differently.
    for key in (lambda line: _MARGIN.sub("", line.typed), lambda line: (line.words, line.styles)):
        missing, spare = _unpaired(missing, spare, key), _unpaired(spare, missing, key)
    # Lines are joined in a heading or a code span, and cut where a block would be too long.
    rest = _flowed(" ".join(line.words for line in spare))
    styles = frozenset(style for line in spare for style in line.styles)
    return [
        line.typed
        for line in missing
        if _flowed(line.words) not in rest or not line.styles <= styles
    ]


def _lines(text: str) -> list[_Line]:
    lines = []
    for typed, tokens in zip(text.split("\n"), _file_tokens(text), strict=True):
        words = "".join(token.says for token in tokens if not isinstance(token.says, Mark))
        styles = frozenset(token.says for token in tokens) & _STYLES
        if words := with_comparable_links(words).strip("|"):
            lines.append(_Line(typed, words, styles))
    return lines


def _unpaired(
    lines: list[_Line], others: list[_Line], key: Callable[[_Line], object]
) -> list[_Line]:
    available = Counter(map(key, others))
    unpaired = []
    for line in lines:
        available[key(line)] -= 1
        if available[key(line)] < 0:
            unpaired.append(line)
    return unpaired


def _flowed(words: str) -> str:
    """One space around each word, and around the marks of a code span or a link."""
    padded = _MAY_BE_PADDED.sub(r" \g<0> ", words.replace("<br>", " "))
    return f" {' '.join(padded.split())} "


def _file_tokens(text: str) -> list[list[Token]]:
    body = split_frontmatter(text)[1]
    skipped = text.count("\n") - body.count("\n")
    return tokens_by_line(text, {skipped + line for line in verbatim_lines(body)})


def find_passage(text: str, passage: str) -> list[Span]:
    """Every `(start, end)` at which the text says what the passage does, however it is spelled."""
    passage = _with_links_as_in(text, passage)
    return _spans(text, passage) or _spans(text, _UNDERLINED.sub(_with_hashes, passage))


def _with_links_as_in(text: str, passage: str) -> str:
    """Notion respells links, as `https://a.example/` for `https://a.example`."""
    spellings = {comparable_url(url): url for url in _LINK_TARGET.findall(text)}
    return _LINK_TARGET.sub(lambda url: spellings.get(comparable_url(url[0]), url[0]), passage)


def _with_hashes(heading: re.Match[str]) -> str:
    hashes = "#" if heading["line"].startswith("=") else "##"
    return f"{hashes} {heading['title']}"


def _spans(text: str, passage: str) -> list[Span]:
    page = _characters(_file_tokens(text))
    said = "".join(token.says for token in page)
    core = passage.strip("\n")
    before, after = passage.split(core) if core.strip() else ("", "")
    # The passage does not tell whether it lies inside code, where a `*` is no bullet.
    readings = (verbatim_lines(_dedented(core)), range(core.count("\n") + 1))
    spans = set()
    for code in readings:
        wanted = "".join(token.says for token in _characters(tokens_by_line(core, code)))
        if all(char == "\n" or char in _MARKS for char in wanted):
            continue
        wanted = wanted.strip("\n")
        for found in re.finditer(f"(?={re.escape(wanted)})", said):
            first, last = found.start(), found.start() + len(wanted)
            starts_line, ends_line = said[first - 1] == "\n", said[last] == "\n"
            splits_hashes = said[first - 1] == wanted[0] == Mark.HEADING
            if splits_hashes or (before and not starts_line) or (after and not ends_line):
                continue
            start = min(token.start for token in page[first:last])
            end = max(token.end for token in page[first:last])
            if starts_line:
                start = text.rfind("\n", 0, start) + 1
            spans.add(_with_line_ends(text, start, end, len(before), len(after)))
    return sorted(spans)


def _dedented(passage: str) -> str:
    return "\n".join(line.lstrip(" \t") for line in passage.split("\n"))


def _characters(lines: list[list[Token]]) -> list[Token]:
    """A token for each character, and one line end around each line that is not blank."""
    line_end = Token("\n", 0, 0)
    characters = [line_end]
    for tokens in lines:
        if all(token.says == Mark.QUOTE for token in tokens):
            continue
        # `**_a_**` and `***a***` open the same styles in another order.
        for is_style, group in groupby(tokens, key=lambda token: token.says in _STYLES):
            for says, start, end in sorted(group) if is_style else group:
                if len(says) == end - start:
                    characters += [Token(char, at, at + 1) for at, char in enumerate(says, start)]
                else:
                    characters += [Token(char, start, end) for char in says]
        characters.append(Token("\n", tokens[-1].end, tokens[-1].end))
    return characters


def _with_line_ends(text: str, start: int, end: int, before: int, after: int) -> Span:
    """Take in as many of the line ends around the span as the passage has."""
    for _ in range(before):
        if text.endswith("\n", 0, start):
            start -= 1
    for _ in range(after):
        if text.startswith("\n", end):
            end += 1
    return start, end


def respelled(content: str, passage: str, found: str) -> str:
    """Content written to take the passage's place, made to fit that of the text that was found."""
    return _reindented(_refenced(content, passage, found), passage, found)


def _reindented(content: str, passage: str, found: str) -> str:
    indents: dict[str, str] = {}
    for typed, actual in zip(_indents(passage), _indents(found), strict=False):
        indents.setdefault(typed, actual)
    lines = []
    for line in content.split("\n"):
        known = [indent for indent in indents if line.startswith(indent)]
        if line and known:
            nearest = max(known, key=len)
            line = indents[nearest] + line.removeprefix(nearest)
        lines.append(line)
    return "\n".join(lines)


def _refenced(content: str, passage: str, found: str) -> str:
    """A passage with one end of a code block must keep the fence that pairs with the other end."""
    typed, actual = (
        [text[fence.start : fence.end] for fence in _fences(text)] for text in (passage, found)
    )
    if len(typed) % 2 == 0:
        return content
    spellings = dict(zip(typed, actual, strict=False))
    for _, start, end in reversed(_fences(content)):
        marks = content[start:end]
        content = content[:start] + spellings.get(marks, marks) + content[end:]
    return content


def _fences(text: str) -> list[Token]:
    return [
        token for line in tokens_by_line(text, ()) for token in line if token.says == Mark.FENCE
    ]


def _indents(text: str) -> list[str]:
    lines = (line for line in text.split("\n") if line.strip(" \t>"))
    return [line[: len(line) - len(line.lstrip(" \t"))] for line in lines]
