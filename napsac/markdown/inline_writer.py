"""Runs to inline Markdown and back, so that each is the other's inverse.

Writing tries spellings from plainest to safest, and takes the first that reads back as the runs.
Reading takes an escape for markup only if writing would put it back, and else keeps it as typed.
"""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import partial
from itertools import groupby

from napsac.format.addresses import comparable_url
from napsac.markdown import link_syntax as links
from napsac.markdown.block_syntax import UNDERLINE, interrupts_paragraph, opens_block, opens_table
from napsac.markdown.inline_parser import Reading, parse_image, parse_inline
from napsac.markdown.link_syntax import Definitions
from napsac.markdown.literal_marks import PLACEHOLDER_IN_A_PATH
from napsac.markdown.runs import CODE, EMPHASIS, PLAIN, SOURCE, VERBATIM, Run, merge, text_of
from napsac.markdown.spelling import (
    KEPT,
    SPELLINGS,
    Spelling,
    encode_spaces,
    is_space,
    spell,
    write_url,
)


class Place(Enum):
    """Where inline text stands, which decides what else it could be mistaken for."""

    PARAGRAPH = auto()
    BULLET = auto()
    TO_DO = auto()
    HEADING = auto()
    CELL = auto()
    BRACKETS = auto()


_ONE_LINE = (Place.HEADING, Place.CELL)
_MAX_REWRITES = 5
_SIMPLE = re.compile(r"[^\W\d_][^\\`*_~\[<&\x00-\x1f\x7f-\x9f\ufeff]*(?<! )")
_LINE_END = re.compile(r"(?<![ \t])[ \t]*+\n")
_WHITESPACE = re.compile(r"\s+")
_ESCAPED = re.compile(r"\\([\\`*_~<&\[])")
_MAY_BE_RESPELLED = re.compile(rf"\\[{links.PUNCTUATION}\n]|<(?!br>)|``|&#?\w+;")
# What differs between two spellings of the same runs, emphasis marks and white space aside.
_SPELLING_MARKS = re.compile(r"\\[\\`*_~<&\[\]]?|<(?:/?\w+>)?|`+|&#?\w+;|#(?=\\)")
_LINE_BREAK = re.compile(r"<br ?/>")
# After a bullet's own dash, brackets make a to-do and two more dashes a rule.
CHANGES_A_BULLET = re.compile(r"\[[ xX]\](?![^ \t\n])|--(?![^\n])")
_CLOSING_HASHES = re.compile(r"(?<![^ \t])#++$")


def read_inline(text: str, definitions: Definitions, place: Place = Place.PARAGRAPH) -> list[Run]:
    """Runs that `write_inline` gives back with the text's own characters."""
    parse = partial(parse_inline, text, definitions, one_line=place in _ONE_LINE)
    parsed = parse()
    if not _MAY_BE_RESPELLED.search(text):
        return parsed
    as_typed = parse(reading=Reading.AS_TYPED)
    if as_typed == parsed or _comes_back(text, parsed, definitions, place):
        return parsed
    return as_typed


def _comes_back(text: str, runs: list[Run], definitions: Definitions, place: Place) -> bool:
    if PLACEHOLDER_IN_A_PATH.search(text):
        return False
    written = write_inline(runs, definitions, place)
    marks, marks_written = (
        _SPELLING_MARKS.findall(_LINE_BREAK.sub("<br>", one)) for one in (text, written)
    )
    return marks == marks_written


def write_inline(runs: list[Run], definitions: Definitions, place: Place = Place.PARAGRAPH) -> str:
    """Text that gives the same text again once it is parsed and written."""
    unstyled = len(runs) == 1 and not runs[0].styles and not runs[0].link
    if unstyled and place != Place.BRACKETS and _SIMPLE.fullmatch(runs[0].text):
        return _lay_out(runs[0].text, place) if place == Place.HEADING else runs[0].text
    pieces = _pieces(runs, definitions, place)
    # Parsing can tell more than the runs did, such as that a URL is a link, and that may call
    # for another spelling. Stopping early would make the next read look like an edit.
    for _ in range(_MAX_REWRITES):
        text, parsed = _plainest(pieces, definitions, place)
        written, pieces = pieces, _pieces(parsed, definitions, place)
        if pieces == written:
            break
    return text


def _plainest(pieces: list[Run], definitions: Definitions, place: Place) -> tuple[str, list[Run]]:
    """The first spelling that says what the pieces do, and how it reads."""

    def spelled(wanted: list[Run], spelling: Spelling) -> str:
        enclosed = place == Place.BRACKETS
        text = spell(wanted, spelling, has_references=bool(definitions), enclosed=enclosed)
        return _lay_out(text, place)

    for wanted in _with_ever_less_source(pieces):
        tried = set()
        for spelling in SPELLINGS:
            text = spelled(wanted, spelling)
            if text in tried:
                continue
            tried.add(text)
            parsed = _reading_as(wanted, text, definitions, place)
            if parsed is None:
                continue
            # Of the characters that were escaped, often only one kind needed it.
            escaped = sorted(set(_ESCAPED.findall(text))) if spelling.escapes != "none" else []
            for char in escaped if len(escaped) > 1 else ():
                sparing = spelling._replace(spared=spelling.spared + char)
                plainer = spelled(wanted, sparing)
                if reread := _reading_as(wanted, plainer, definitions, place):
                    spelling, text, parsed = sparing, plainer, reread
            return text, parsed
    return text, pieces


def _with_ever_less_source(pieces: list[Run]) -> Iterator[list[Run]]:
    """Source that no longer reads as such where it stands is written as ordinary text."""
    yield pieces
    if any(piece.styles & SOURCE for piece in pieces):
        yield _tidy([_as_text(piece) for piece in pieces])


def _as_text(run: Run) -> Run:
    return run._replace(styles=run.styles - SOURCE)


def _pieces(runs: list[Run], definitions: Definitions, place: Place) -> list[Run]:
    if place == Place.BRACKETS:
        runs = [run._replace(text=run.text.replace("\n", " ")) for run in runs]
    return _tidy([piece for run in runs for piece in _writable(run, definitions)])


def _writable(run: Run, definitions: Definitions) -> Iterator[Run]:
    if run.link:
        run = run._replace(link=encode_spaces(run.link))
    if run.link and not links.notion_accepts(run.link):
        # A link such as mailto: is read back as kept source, so it is written as such.
        label = write_inline([Run(run.text, run.styles & CODE)], {}, Place.BRACKETS)
        yield Run(f"[{label}]({write_url(run.link)})", run.styles & EMPHASIS | SOURCE)
    elif run.styles & SOURCE:
        yield from _source_and_text(run, definitions)
    elif run.styles & CODE and "\n" in run.text:
        for part in re.split("(\n)", run.text):
            yield Run(part, run.styles - CODE if part == "\n" else run.styles, run.link)
    else:
        yield run


def _source_and_text(grey: Run, definitions: Definitions) -> Iterator[Run]:
    """Grey is source only where it reads as source: people type on in grey, and choose it too."""
    at = 0
    for text, styles, link in parse_inline(grey.text, definitions, reading=Reading.AS_TYPED):
        if styles & SOURCE and (start := grey.text.find(text, at)) >= 0:
            yield _as_text(grey._replace(text=grey.text[at:start]))
            # A kept link carries its own URL only so that it can be clicked in Notion.
            yield Run(text, grey.styles, None if link else grey.link)
            at = start + len(text)
    yield _as_text(grey._replace(text=grey.text[at:]))


def _tidy(runs: list[Run]) -> list[Run]:
    """Set white space apart, where emphasis cannot start or end, and trim it at line ends."""
    pieces: list[Run] = []
    for run in merge(runs):
        if run.styles & VERBATIM:
            pieces.append(run)
            continue
        text = _LINE_END.sub("\n", run.text)
        core = text.strip()
        start = len(text) - len(text.lstrip())
        parts = (text[:start], core, text[start + len(core) :])
        pieces += [Run(part, run.styles, run.link) for part in parts if part]
    groups = [list(group) for _, group in groupby(pieces, key=is_space)]
    tidied: list[Run] = []
    for at, group in enumerate(groups):
        if not is_space(group[0]):
            tidied += group
            continue
        before = groups[at - 1][-1] if at else None
        after = groups[at + 1][0] if at + 1 < len(groups) else None
        text = _LINE_END.sub("\n", text_of(group))
        text = text if before else text.lstrip(" \t\n")
        text = text if after else text.rstrip(" \t\n")
        styles = before.styles & after.styles & group[0].styles if before and after else PLAIN
        beside = (before and before.link, after and after.link)
        link = group[0].link if group[0].link in beside else None
        tidied += [Run(text, styles, link)] if text else []
    return tidied


def _lay_out(text: str, place: Place) -> str:
    """Keep each line from ending the paragraph, or from being read as some other block."""
    if place in (*_ONE_LINE, Place.BRACKETS):
        line = text.replace(KEPT, "").replace("\n", "<br>")
        return _CLOSING_HASHES.sub(r"\\\g<0>", line) if place == Place.HEADING else line
    if place == Place.BULLET and CHANGES_A_BULLET.match(text):
        text = f"\\{text}"
    box = "[ ] " if place == Place.TO_DO else ""
    lines: list[str] = []
    for marked in (box + text).split("\n"):
        line = marked.replace(KEPT, "")
        if not (_breaks_off(lines[-1], line) if lines else _opens_otherwise(box + text)):
            # A blank line would end the paragraph; a lone backslash is a line break.
            lines.append("\\" if lines and not line else line)
        elif marked.lstrip(" ").startswith(KEPT):
            # Indented, a tag starts no HTML block; nor does it when a line break follows it.
            lines.append(f"    {line}" if lines else f"{line}\\")
        else:
            mark = len(line) - len(line.lstrip(" ").lstrip("0123456789"))
            lines.append(f"{line[:mark]}\\{line[mark:]}")
    return "\n".join(lines).removeprefix(box)


def _breaks_off(previous: str, line: str) -> bool:
    return bool(interrupts_paragraph(line) or UNDERLINE.match(line) or opens_table(previous, line))


def _opens_otherwise(text: str) -> bool:
    """Whether the text would start as another block, an equation or a link definition."""
    text = text.replace(KEPT, "")
    return (
        opens_block(text.partition("\n")[0])
        or links.match_definitions(text)[1] > 0
        or re.fullmatch(r"\$\$\n.+\n\$\$", text, re.DOTALL) is not None
    )


def _reading_as(
    wanted: list[Run], text: str, definitions: Definitions, place: Place
) -> list[Run] | None:
    """The runs that the text gives in its place, provided that they say what is wanted."""
    if place == Place.BRACKETS:
        image = parse_image(f"![{text}](https://example.com)", definitions)
        if not image or image[0] != text:
            return None
    may_be_a_block = place in (Place.PARAGRAPH, Place.BULLET)
    if may_be_a_block and (_opens_otherwise(text) or parse_image(text, definitions)):
        return None
    parse = partial(parse_inline, text, definitions, one_line=place in _ONE_LINE)
    parsed = parse()
    if _says(parsed, wanted):
        return parsed
    as_typed = parse(reading=Reading.AS_TYPED) if _MAY_BE_RESPELLED.search(text) else parsed
    if as_typed != parsed:
        is_kept = _says(as_typed, wanted) and not _comes_back(text, parsed, definitions, place)
        return as_typed if is_kept else None
    # Earlier releases stored `2*3*4` with an italic 3. Asterisks give that back as it was typed.
    has_emphasis = any(run.styles & EMPHASIS for run in wanted)
    if has_emphasis and _says(parse(reading=Reading.ANY_ASTERISKS), wanted):
        return parsed
    return None


def _says(parsed: list[Run], pieces: list[Run]) -> bool:
    """Whether the parse has the pieces' text, styles and links. A bare URL may gain a link."""
    return _styled(parsed) == _styled(pieces) and _links(pieces) <= _links(parsed)


def _styled(runs: list[Run]) -> tuple[str, list[Run]]:
    visible = (
        Run(text if styles & CODE else _WHITESPACE.sub("", text), styles)
        for text, styles, _ in runs
    )
    return _LINE_END.sub("\n", text_of(runs)), merge(visible)


def _links(runs: list[Run]) -> set[tuple[int, str]]:
    """Each link at the places where it starts and stops covering visible text."""
    covered = merge(
        Run(_WHITESPACE.sub("", run.text), PLAIN, run.link and comparable_url(run.link))
        for run in runs
    )
    edges, at = set(), 0
    for run in covered:
        if run.link:
            edges |= {(at, run.link), (at + len(run.text), run.link)}
        at += len(run.text)
    return edges
