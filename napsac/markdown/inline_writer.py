"""Runs to inline Markdown, with no more escapes than it needs.

Spellings are tried from plainest to safest, and the first that parses back to the runs wins.
"""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Literal, NamedTuple

from napsac.format.links import comparable_url
from napsac.markdown import link_syntax as links
from napsac.markdown.block_parser import UNDERLINE, interrupts_paragraph, opens_block, opens_table
from napsac.markdown.inline_parser import STYLE_TAGS, parse_inline
from napsac.markdown.link_syntax import Definitions
from napsac.markdown.runs import BOLD, CODE, EMPHASIS, ITALIC, SOURCE, STRIKE, Run, merge, text_of

Escapes = Literal["none", "likely", "all"]
_Marks = dict[int, tuple[str, str]]


class _Spelling(NamedTuple):
    escapes: Escapes
    marks: _Marks
    bare_urls: bool = True


_STARS = {BOLD: ("**", "**"), ITALIC: ("*", "*"), STRIKE: ("~~", "~~")}
_UNDERSCORES = _STARS | {ITALIC: ("_", "_")}
_TAGS = {style: (f"<{name}>", f"</{name}>") for style, name in STYLE_TAGS.items()}
_SPELLINGS = (
    _Spelling("none", _STARS),
    _Spelling("none", _STARS, bare_urls=False),
    _Spelling("likely", _STARS),
    _Spelling("likely", _STARS, bare_urls=False),
    _Spelling("likely", _UNDERSCORES, bare_urls=False),
    _Spelling("likely", _TAGS, bare_urls=False),
    _Spelling("all", _STARS, bare_urls=False),
    _Spelling("all", _TAGS, bare_urls=False),
)
_LINK = 32
# Marks where kept source begins a line, until the line has been made safe. Never in real text.
_KEPT = "\0"

_SIMPLE = re.compile(r"[^\W\d_][^\\`*_~\[<&\x00-\x1f\x7f-\x9f]*(?<! )")
_LIKELY = re.compile(
    rf"(?P<url>(?:{links.BARE_URL_START})[^\s<]*[^\s<*_~\\])"
    rf"|\\(?=[{links.PUNCTUATION}\n]|\Z)|`|(?<! )[*~]|[*~](?! )|(?<![^\W_])_|_(?![^\W_])"
    rf"|<(?=[A-Za-z/!?]|[^\s<>@]{{1,64}}@)|&(?=#?\w{{1,32}};)|!\Z"
)
_ALL = re.compile(r"[\\`*_~<&!]|:(?=//)|(?<=www)\.")
_CONTROL = re.compile("[\x01-\x08\x0b-\x1f\x7f-\x9f]")
_LINE_EDGES = re.compile(r"(?<![ \t])[ \t]*+\n[ \t]*+")
_WHITESPACE = re.compile(r"\s+")


def write_inline(
    runs: list[Run], definitions: Definitions, *, one_line: bool = False, enclosed: bool = False
) -> str:
    """`one_line` is for cells and headings; `enclosed` for text that goes between brackets."""
    unstyled = len(runs) == 1 and runs[0][1:] == (0, None)
    if unstyled and not enclosed and _SIMPLE.fullmatch(runs[0].text):
        return runs[0].text
    kept = [piece for run in runs for piece in _checked(run, definitions)]
    unkept = [run._replace(styles=run.styles & ~SOURCE) for run in kept]
    text = ""
    for candidate in (kept, unkept):
        pieces = _tidy(candidate)
        for spelling in _SPELLINGS:
            text = _spell(pieces, spelling, definitions, enclosed)
            text = text if one_line or enclosed else _guard_lines(text)
            text = _join_lines(text, one_line)
            if _says(parse_inline(text, definitions, one_line=one_line), pieces):
                return text
    return text


def _checked(run: Run, definitions: Definitions) -> Iterator[Run]:
    """Grey text is source only if it reads as source: people colour their own words too."""
    if run.link and not links.notion_accepts(run.link) and not run.styles & SOURCE:
        # A link such as mailto: is read back as kept source, so it is written as such.
        label = write_inline([run._replace(styles=run.styles & CODE, link=None)], {}, enclosed=True)
        yield Run(f"[{label}]({write_url(run.link)})", run.styles & EMPHASIS | SOURCE)
        return
    if run.styles & SOURCE:
        parsed = parse_inline(run.text, definitions)
        if run.text == "~" or all(piece.styles == SOURCE for piece in parsed):
            # A kept link carries its own URL only so that it can be clicked in Notion.
            yield run._replace(link=None) if any(piece.link for piece in parsed) else run
            return
        run = run._replace(styles=run.styles & ~SOURCE)
    if run.styles & CODE and "\n" in run.text:
        for part in re.split("(\n)", run.text):
            yield Run(part, run.styles & ~CODE if part == "\n" else run.styles, run.link)
    else:
        yield run


def _is_space(run: Run) -> bool:
    return run.styles < CODE and run.text.isspace()


def _tidy(runs: list[Run]) -> list[Run]:
    """Set white space apart, where emphasis cannot start or end, and trim it at line ends."""
    pieces: list[Run] = []
    for run in merge(runs):
        if run.styles >= CODE:
            pieces.append(run)
            continue
        text = _LINE_EDGES.sub("\n", run.text)
        core = text.strip()
        start = text.index(core) if core else len(text)
        parts = (text[:start], core, text[start + len(core) :])
        pieces += [run._replace(text=part) for part in parts if part]
    groups = [list(group) for _, group in groupby(pieces, key=_is_space)]
    tidied: list[Run] = []
    for at, group in enumerate(groups):
        if not _is_space(group[0]):
            tidied += group
            continue
        before = groups[at - 1][-1] if at else None
        after = groups[at + 1][0] if at + 1 < len(groups) else None
        text = _LINE_EDGES.sub("\n", text_of(group))
        text = text if before else text.lstrip(" \t\n")
        text = text if after else text.rstrip(" \t\n")
        styles = before.styles & after.styles & group[0].styles if before and after else 0
        beside = (before and before.link, after and after.link)
        link = group[0].link if group[0].link in beside else None
        tidied += [Run(text, styles, link)] if text else []
    return tidied


def _spell(pieces: list[Run], spelling: _Spelling, definitions: Definitions, enclosed: bool) -> str:
    reach = _reaches(pieces)
    whole = text_of(pieces)
    brackets = spelling.escapes == "all" or (
        spelling.escapes == "likely" and bool(definitions or "](" in whole or whole.endswith("]"))
    )
    out: list[str] = []
    opened: list[tuple[int, str | None]] = []

    def close(keep: int) -> None:
        while len(opened) > keep:
            style, url = opened.pop()
            out.append(f"]({write_url(url)})" if url else spelling.marks[style][1])

    for at, piece in enumerate(pieces):
        wanted = _layers(piece)
        close(next((i for i, layer in enumerate(opened) if layer not in wanted), len(opened)))
        missing = [layer for layer in wanted if layer not in opened]
        missing.sort(key=lambda layer: -reach[at][layer])
        autolink = None
        if (_LINK, piece.link) in missing and reach[at][_LINK, piece.link] == 1:
            autolink = _autolink(piece, spelling)
        for style, url in missing:
            if not (autolink if url else _is_space(piece)):
                opened.append((style, url))
                out.append("[" if url else spelling.marks[style][0])
        linked = enclosed or piece.link is not None
        out.append(autolink or _text(piece, spelling.escapes, brackets, linked))
    close(0)
    return "".join(out)


def _layers(piece: Run) -> list[tuple[int, str | None]]:
    layers: list[tuple[int, str | None]] = [
        (style, None) for style in (STRIKE, BOLD, ITALIC) if piece.styles & style
    ]
    return [*layers, (_LINK, piece.link)] if piece.link else layers


def _reaches(pieces: list[Run]) -> list[dict[tuple[int, str | None], int]]:
    """For each piece, over how many pieces each of its layers goes on. The longest opens first."""
    reaches: list[dict[tuple[int, str | None], int]] = [{}]
    for piece in reversed(pieces):
        reaches.append({layer: reaches[-1].get(layer, 0) + 1 for layer in _layers(piece)})
    return reaches[:0:-1]


def _autolink(piece: Run, spelling: _Spelling) -> str | None:
    url = links.bare_url_link(piece.text)
    if piece.styles >= CODE or comparable_url(url) != comparable_url(piece.link or ""):
        return None
    if spelling.bare_urls:
        return piece.text
    fits_angles = url == piece.text and not re.search(r"[\s<>]", url)
    return f"<{url}>" if fits_angles and not links.ENTITY.search(url) else None


def write_url(url: str) -> str:
    url = re.sub(r"[\x00-\x20<]", lambda found: f"%{ord(found[0]):02X}", url)
    found = links.match_inline_target(f"({url})", 0)
    if found and found == (links.Target(url, False), len(url) + 2):
        return url
    return re.sub(r"[\\()]|&(?=#?\w+;)", r"\\\g<0>", url)


def _text(piece: Run, escapes: Escapes, brackets: bool, linked: bool) -> str:
    text = piece.text
    if piece.styles & SOURCE:
        return _KEPT + text.replace("\n", f"\n{_KEPT}")
    if piece.styles & CODE:
        lengths = {len(ticks) for ticks in re.findall("`+", text)}
        ticks = "`" * next(length for length in range(1, len(text) + 2) if length not in lengths)
        padded = "`" in (text[0], text[-1]) or (text[0] == text[-1] == " " and text.strip(" "))
        return f"{ticks} {text} {ticks}" if padded else f"{ticks}{text}{ticks}"
    if escapes == "none" and linked and not _balanced(text):
        escapes = "likely"
    if escapes == "all" or (escapes == "likely" and linked and "://" in text):
        text = _ALL.sub(r"\\\g<0>", text)
    elif escapes == "likely":
        text = _LIKELY.sub(lambda found: found["url"] or f"\\{found[0]}", text)
    if brackets or (linked and escapes != "none"):
        text = text.replace("[", "\\[")
        text = text.replace("]", "\\]") if linked else text
    return _CONTROL.sub(lambda found: f"&#{ord(found[0])};", text)


def _balanced(text: str) -> bool:
    return re.fullmatch(r"(?:[^\[\]]++|\[[^\[\]]*+\])*+(?<!\\)", text) is not None


def _guard_lines(text: str) -> str:
    """Keep each line from being read as the start of some other block."""
    lines: list[str] = []
    for line in text.split("\n"):
        kept = line.startswith(_KEPT)
        line = line.replace(_KEPT, "")
        if lines:
            risky = interrupts_paragraph(line) or UNDERLINE.match(line)
            risky = risky or opens_table(lines[-1], line)
        else:
            # After a bullet's own dash, two more make a rule.
            risky = opens_block(line) or line == "--" or (line == "$$" and text.endswith("\n$$"))
            risky = risky or (line[:1] == "[" and links.match_definitions(text)[1] > 0)
        if risky and kept:
            line = f"    {line}" if lines else line
        elif risky:
            digits = len(line) - len(line.lstrip("0123456789"))
            line = f"{line[:digits]}\\{line[digits:]}"
        lines.append(line)
    return "\n".join(lines)


def _join_lines(text: str, one_line: bool) -> str:
    text = text.replace(_KEPT, "")
    if one_line:
        return text.replace("\n", "<br>")
    # A blank line would end the paragraph; a lone backslash is a line break.
    return re.sub(r"(?<=\n)(?=\n)", r"\\", text)


def _says(parsed: list[Run], pieces: list[Run]) -> bool:
    """Whether the parse has the pieces' text, styles and links. A bare URL may gain a link."""
    return _styled(parsed) == _styled(pieces) and _links(pieces) <= _links(parsed)


def _styled(runs: list[Run]) -> tuple[str, list[Run]]:
    visible = (
        Run(text if styles & CODE else _WHITESPACE.sub("", text), styles)
        for text, styles, _ in runs
    )
    return _LINE_EDGES.sub("\n", text_of(runs)), merge(visible)


def _links(runs: list[Run]) -> set[tuple[int, str]]:
    """Each link at the places where it starts and stops covering visible text."""
    covered = merge(
        Run(_WHITESPACE.sub("", run.text), 0, run.link and comparable_url(run.link)) for run in runs
    )
    edges, at = set(), 0
    for run in covered:
        if run.link:
            edges |= {(at, run.link), (at + len(run.text), run.link)}
        at += len(run.text)
    return edges
