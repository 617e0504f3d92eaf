"""The text in a reply of the page Markdown endpoint, in either of Notion's dialects.

A reply does not say which dialect it is in, so one reader takes the forms of both.
"""

import html
import re
from collections.abc import Iterator, Mapping
from itertools import pairwise, zip_longest
from typing import NamedTuple

from napsac.format.addresses import linked_page_id, page_url
from napsac.format.header import Header
from napsac.markdown import languages
from napsac.markdown.blocks import make_block
from napsac.markdown.builder import code_block
from napsac.markdown.document import Document
from napsac.markdown.inline_writer import Place, read_inline
from napsac.markdown.runs import CODE, PLAIN, Block, Run, text_of, to_rich_text

# Named one by one, because v2 keeps a tag that it does not know as text.
_TAGS = (
    "b|i|s|u|p|strong|em|del|span|quote|callout|toggle|details|summary|columns?|"
    "table|thead|tbody|tr|td|th|col|colgroup|page|database|mention(?:-[a-z-]+)?|date|bookmark|"
    "embed|unknown|empty-block|h[1-4]|li|ul|ol|synced[_-]block(?:[_-]reference)?|file|image|"
    "video|audio|pdf|tabs?|caption|equation|table[_-]of[_-]contents|breadcrumb|"
    "meeting-notes(?:-section-[a-z-]+)?|todo|folder|mail|custom-block"
)
_PLAIN_LABELS = (languages.PLAIN, "plaintext", "text", "txt")
_STYLE_MARKS = {"b": "**", "strong": "**", "i": "*", "em": "*", "s": "~~", "del": "~~"}
# No branch may fail after a long scan more than a few times a line, or reading turns quadratic.
_MARKUP = re.compile(
    r"\\(?P<escaped>[!-/:-@\[-`{-~])"
    r"|<code>(?P<tagged>.+?)(?:</code>|(?!.))"
    r"|(?P<ticks>`{1,8}+)(?P<code>.+?)(?P=ticks)"
    r"|(?P<break><br ?/?>|\\?\n)"
    rf"""|</?(?P<tag>{_TAGS})(?P<attributes>(?: ++[\w-]++(?:="[^"<]*+"|='[^'<]*+')?)*+) *+/?>"""
    r'|(?P<colour> ?\{(?:color|toggle)="[^{}]*+\}$)'
    r"|(?P<emphasis>\*++|~~)"
    r"|(?P<entity>&(?:lt|gt|amp|quot|apos|nbsp|#\d{1,7}|#[xX][0-9a-fA-F]{1,6});)"
    r"|(?P<link_start>!?\[)"
    r"|\]\((?P<target>(?:\\.|[^\s()\\]|\([^\s()]*+\))*+)\)"
)
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
_SHOWN_ATTRIBUTE = re.compile(r' (?:source|src|start|end|icon)="([^"]*)"')
_URL_ATTRIBUTE = re.compile(r' url="([^"]*)"')
_FENCE = re.compile(r"([\s>]*+(?:(?:[-*+]|\d{1,9}\.) )?)(`{3,}+|~{3,}+)([^`]*+)$")
_BULLET = re.compile(r"^(\s*+)\*(?= )")
_MARKER = re.compile(r"^(?:>|#{1,6}|-(?: \[[ x]\])?|\d{1,9}\.) ")
_EMPTY = re.compile(r"\s*+<(?:p|empty-block) ?/>\s*+")
_TABLE_RULE = re.compile(r"\s*+\|(?: *+:?-{3,}+:? *+\|)++\s*+")
_TABLE = re.compile(r"\s*+<table[ >]")
_ROW = re.compile(r"\s*+(?:<table[^<>]*+>)?<tr[ >]")
_CELL = re.compile(r"\\.|(</t[dh]>)")
# How v2 writes a coloured quote or paragraph that has no children.
_TAGGED_QUOTE = re.compile(r"(?m)^<quote[^<>]*+>\n?((?:(?!<quote).*\\\n)*+.*?)\n?</quote>$")
_TAGGED_PARAGRAPH = re.compile(r"(?m)^<p(?: [^<>/]*+)?>\n?(.*?)\n?</p>$")
_TAGGED_TO_DO = re.compile(r"([ \t]*+)<todo\b([^<>]*+)>")
_TICKED = re.compile(r""" checked(?!=["']?false)""")
_SPAN = re.compile(r"</?span\b[^<>]*+>")
_CONTAINER = re.compile(r"<(?:quote|p|callout|toggle|details|h\d)\b")
_HIDDEN_ADDRESS = re.compile(r'<unknown [^<>]*alt="(?:bookmark|embed|link.preview|link.to.page)"')
_MENTION = re.compile(
    r'(?<!\\)<mention(?:-[a-z-]+)? url="(?P<url>[^"<>]*+)" *+'
    r"(?:/>|>(?P<title>(?:\\.|[^<\\\n])*+)</mention[a-z-]*+>)"
)
_NOT_PLAIN = re.compile(
    r"```|~~~|!\[|(?<!\\)\$|<(?!/|(?:b|i|s|u|p|br|code|span|quote|table|tr|td|empty-block)\b)[a-z]"
)
_LINK = re.compile(r"(?<!\\)\[((?:\\.|[^\[\]\\])*+)\]\(([^\s()]++)\)")
# A link whose text changes style comes as several links.
_SPLIT_LINK = re.compile(r"\]\(([^\s()]++)\)([*~`]*+)\[(?=[^\[\]]*+\]\(\1\))")


class PageText(NamedTuple):
    header: Header
    readable: str
    """The body as a person reads it: no tags, escapes, emphasis marks or link targets."""
    written: str
    """The body with its marks and link targets, close to how `get` spells it."""


class _Line(NamedTuple):
    readable: str
    written: str


def read_page_markdown(markdown: str) -> PageText:
    prose, fence, rest = markdown.replace("\r\n", "\n").partition("```")
    prose = _TAGGED_PARAGRAPH.sub(r"\1", _TAGGED_QUOTE.sub(r"> \1", prose))
    blocks = list(_blocks(prose + fence + rest))
    opening = Document.from_blocks(list(_opening(blocks)))
    return _page_text(opening.header, blocks[len(opening.header_blocks) :])


def without_colours(markdown: str) -> str:
    """Grey source, such as a relative link, comes inside tags that would hide what it is."""
    return _SPAN.sub("", markdown)


def readable_text(body: str) -> str:
    """A body that `get` spelled, as a person reads it."""
    lines = []
    for block in _blocks(body):
        if isinstance(block, _Code):
            lines.append(block.text)
        elif not _TABLE_RULE.fullmatch(block):
            place = Place.CELL if block.lstrip().startswith("|") else Place.PARAGRAPH
            lines.append(text_of(read_inline(block, {}, place)))
    return "\n".join(lines)


def prose_lines(body: str) -> Iterator[str]:
    """The text of the outermost blocks without their markers, leaving out code and tables."""
    for block in _blocks(body):
        if isinstance(block, str) and not block.startswith((" ", "\t", "|")):
            yield from _inline(_MARKER.sub("", block)).readable.split("\n")


def with_titles(markdown: str, titles: Mapping[str, str]) -> str:
    """Page mentions as the links that `get` shows. Their own titles may be missing, or old."""

    def as_link(mention: re.Match[str]) -> str:
        page_id = linked_page_id(mention["url"]) or ""
        title = _PUNCTUATION.sub(r"\\\g<0>", titles.get(page_id, "")) or mention["title"]
        return f"[{title}]({page_url(page_id)})" if page_id and title else mention[0]

    return _MENTION.sub(as_link, markdown)


def hides_something(markdown: str) -> bool:
    """Whether the reply has a bookmark without its address, or a mention without its title."""
    untitled = (not mention["title"] for mention in _MENTION.finditer(markdown))
    return bool(_HIDDEN_ADDRESS.search(markdown)) or any(untitled)


def is_plain(markdown: str) -> bool:
    """Whether it is only text. For code, media and the like, `get` may show more words."""
    return not _NOT_PLAIN.search(markdown)


class _Code(NamedTuple):
    label: str
    text: str


def _blocks(markdown: str) -> Iterator[str | _Code]:
    """Each fenced block, and each other block's Markdown. A table's rows come one by one."""
    lines = iter(markdown.split("\n"))
    needs_rule = False
    for line in lines:
        needs_rule = needs_rule or bool(_TABLE.match(line))
        if fence := _FENCE.match(line):
            yield _code(fence, lines)
        elif _ROW.match(line):
            row, width = _pipe_row(line, lines)
            yield row
            if needs_rule and width:
                yield "|" + "---|" * width
            needs_rule = False
        elif _EMPTY.fullmatch(line):
            yield ""
        elif line.strip():
            parts = [_BULLET.sub(r"\1-", _with_checkbox(line, lines))]
            while _ends_in_break(parts[-1]) and (following := next(lines, "")):
                parts.append(following.lstrip(" \t>"))
            yield "\n".join(parts)


def _with_checkbox(line: str, lines: Iterator[str]) -> str:
    """v2 writes a coloured to-do as a tag, with its text on that line or the next."""
    tag = _TAGGED_TO_DO.match(line)
    if not tag:
        return line
    text = line[tag.end() :].strip()
    if not text and not tag[0].endswith("/>"):
        text = next(lines, "").strip()
    return f"{tag[1]}- [{'x' if _TICKED.search(tag[2]) else ' '}] {text}"


def _ends_in_break(line: str) -> bool:
    """A backslash ends the line, and is not itself escaped."""
    backslashes = len(line) - len(line.rstrip("\\"))
    return backslashes % 2 == 1


def _code(fence: re.Match[str], lines: Iterator[str]) -> _Code:
    """The CommonMark parser cannot do this: v1 nests with tabs, and both put fences in tags."""
    margin, marks = re.sub(r"[^\s>]", " ", fence[1]), fence[2]
    inside = []
    for line in lines:
        # A fence further in than the opening one belongs to the code.
        text = line.removeprefix(margin)
        if text.startswith(marks) and not text.rstrip().strip(marks[0]):
            break
        inside.append(text)
    # One dialect says `py` and `txt`, the other `python` and `plain text`.
    label = fence[3].strip()
    if (language := languages.language_for(label)) != languages.PLAIN or label in _PLAIN_LABELS:
        label = languages.label_for(language)
    return _Code(label, "\n".join(inside))


def _pipe_row(opening: str, lines: Iterator[str]) -> tuple[str, int]:
    """A row of tags as `get` writes it, and its number of cells."""
    parts = [opening.strip()]
    while "</tr>" not in parts[-1] and (line := next(lines, None)) is not None:
        parts.append(line.strip())
    tagged = "".join(parts)
    row = "| " + _CELL.sub(lambda found: " | " if found[1] else found[0], tagged)
    return row, sum(map(bool, _CELL.findall(tagged)))


def _page_text(header: Header, blocks: list[str | _Code]) -> PageText:
    lines = []
    for block in blocks:
        if isinstance(block, _Code):
            lines.append(_Line(block.text, f"```{block.label}\n{block.text}\n```"))
        elif _TABLE_RULE.fullmatch(block):
            lines.append(_Line("", "|" + "---|" * (block.count("|") - 1)))
        elif block.lstrip().startswith("|"):
            # In a row, a pipe is escaped even inside code.
            lines.append(_Line(*(text.replace("\\|", "|") for text in _inline(block))))
        else:
            lines.append(_inline(block))
    readable = "\n".join(line.readable.rstrip() for line in lines if line.readable.strip())
    written = "\n".join(line.written.rstrip() for line in lines if line.written.strip())
    return PageText(header, readable, written)


def _inline(markdown: str) -> _Line:
    markdown = _SPLIT_LINK.sub(r"\2", markdown)
    marks = list(_MARKUP.finditer(markdown))
    emphasis = _emphasis_among(marks)
    pieces: list[_Line] = []
    link_start: int | None = None
    end = 0
    for mark in marks:
        between, end = markdown[end : mark.start()], mark.end()
        pieces.append(_Line(between, between))
        if mark["target"] is not None and link_start is not None:
            pieces[link_start:] = [_link(pieces[link_start:], mark["target"])]
            link_start = None
        else:
            if mark["link_start"]:
                link_start = len(pieces)
            pieces.append(_Line("", mark[0]) if mark in emphasis else _piece(mark))
    return _joined([*pieces, _Line(markdown[end:], markdown[end:])])


def _emphasis_among(marks: list[re.Match[str]]) -> set[re.Match[str]]:
    """v2 need not escape stars that cannot pair up, as in `2*3`, `a * b` or `*.py, *.js`."""

    def touches_text(mark: re.Match[str]) -> bool:
        return bool(mark.string[max(mark.start() - 1, 0) : mark.end() + 1].strip(" \t*~"))

    def may_close(mark: re.Match[str]) -> bool:
        return len(mark[0]) > 1 or not mark.string[mark.start() - 1].isspace()

    found = [
        mark for mark in marks if mark["emphasis"] and (len(mark[0]) > 1 or touches_text(mark))
    ]
    return set(found) if any(map(may_close, found[1:])) else set()


def _piece(mark: re.Match[str]) -> _Line:
    if code := mark["tagged"] or mark["code"]:
        return _Line(code, f"`{code}`")
    if mark["entity"]:
        # In v1 it is literal text, so the written form keeps it.
        return _Line(html.unescape(mark[0]), mark[0])
    if mark["tag"] in _STYLE_MARKS:
        return _Line("", _STYLE_MARKS[mark["tag"]])
    if mark["tag"]:
        text = _shown_by(mark["tag"], mark["attributes"])
    elif mark["break"]:
        text = "\n"
    elif mark["colour"]:
        text = ""
    else:
        text = mark["escaped"] or mark[0]
    return _Line(text, text)


def _shown_by(tag: str, attributes: str) -> str:
    # A page's own address is noise; a bookmark's is its text.
    urls = _URL_ATTRIBUTE.findall(attributes) if tag in ("bookmark", "embed") else []
    shown = html.unescape(" ".join(urls + _SHOWN_ATTRIBUTE.findall(attributes)))
    return f"{shown} " if shown and not tag.endswith("date") else shown


def _link(pieces: list[_Line], target: str) -> _Line:
    opening, text = pieces[0].written, _joined(pieces[1:])
    address = _ESCAPE.sub(r"\1", target)
    # Notion turns a bare address into a link to itself, sometimes with a slash added.
    if opening == "[" and text.written.rstrip("/") == address.rstrip("/"):
        return text
    return _Line(text.readable, f"{opening}{text.written}]({address})")


def _joined(pieces: list[_Line]) -> _Line:
    return _Line("".join(one.readable for one in pieces), "".join(one.written for one in pieces))


def _opening(blocks: list[str | _Code]) -> Iterator[Block]:
    """The page's first blocks as Notion would list them, for as long as they may be a header."""
    for block, following in pairwise([*blocks, ""]):
        if isinstance(block, _Code):
            yield code_block(block.text, block.label)
        # A block with children is never a header. v1 indents them, and v2 puts them in a tag.
        elif _CONTAINER.match(block) or str(following).startswith("\t"):
            return
        else:
            kind = "quote" if block.startswith(">") else "paragraph"
            yield make_block(kind, rich_text=to_rich_text(_runs(block.removeprefix(">"))))
        if block and not str(block).startswith(">"):
            return


def _runs(markdown: str) -> Iterator[Run]:
    """With the two styles that matter to a header: links and code."""
    parts = _LINK.split(markdown)
    for text, label, target in zip_longest(parts[::3], parts[1::3], parts[2::3]):
        readable, written = _inline(text)
        yield Run(readable, CODE if written.startswith("`") else PLAIN)
        if target:
            yield Run(_inline(label).readable, PLAIN, _ESCAPE.sub(r"\1", target))
