"""Inline Markdown to runs, in one pass.

mistletoe's span parser is not used: it shares state between threads, is quadratic in a
paragraph's length, and forgets where a construct stood in the source, which is needed to keep
as typed what Notion cannot hold.
"""

import re
from bisect import bisect_right
from dataclasses import dataclass
from enum import Enum, auto
from itertools import count, islice

from napsac.markdown import link_syntax as links
from napsac.markdown.emphasis import Delimiter, Emphasis, delimiter_at, pair_up
from napsac.markdown.link_syntax import Definitions, Target
from napsac.markdown.literal_marks import PLAIN_BACKSLASHES
from napsac.markdown.runs import CODE, EMPHASIS, PLAIN, SOURCE, Run, Style, Styles, merge

_SPECIAL = re.compile(
    r"(?=[\\`*_~\[\]<&\n!hfw])"
    rf"(?:`+|\*+|_+|~+|[\\\[\]<&]|(?<=[ \t])\n|!\[|{links.BARE_URL_START})"
)
_ESCAPABLE = re.compile(f"[{links.PUNCTUATION}]")
_PLAIN_BACKSLASHES = re.compile(PLAIN_BACKSLASHES)
# In `**D:\backups\**` the backslash ends the path, and escapes nothing.
_ENDS_A_BOLD_PATH = re.compile(r"(?<=[\w:])\\(?=\*\*(?![\w*/\\]))")
_LINE_END = re.compile(r"\n[ \t]*+")
_BACKTICKS = re.compile("`+")
_AUTOLINK = re.compile(
    r"<([A-Za-z][A-Za-z0-9+.-]{1,31}:[^\x00-\x20<>]*+"
    r"|[\w.!#$%&'*+/=?^`{|}~-]++@[A-Za-z0-9][A-Za-z0-9.-]*+)>",
    re.ASCII,
)
_TAG = re.compile(
    r"""<[A-Za-z][A-Za-z0-9-]*+"""
    r"""(?:\s++[A-Za-z_:][\w.:-]*+(?:\s*+=\s*+(?:[^\s"'=<>`]++|'[^']*+'|"[^"]*+"))?)*+\s*+/?>"""
    r"""|</[A-Za-z][A-Za-z0-9-]*+\s*+>""",
    re.ASCII,
)
_OTHER_HTML = re.compile(r"<(?:!--|\?|!\[CDATA\[|![A-Z])")
_HTML_ENDS = {"<!--": "-->", "<?": "?>", "<![CDATA[": "]]>"}
_LINE_BREAK = re.compile(r"<br ?/?>")
# The writer's way to say emphasis where asterisks would not be read as such.
STYLE_TAGS = {Style.BOLD: "strong", Style.ITALIC: "em", Style.STRIKE: "del"}
_TAG_STYLES = {name: style for style, name in STYLE_TAGS.items()}


class Reading(Enum):
    """How much of the text is taken for markup."""

    # What CommonMark takes, less the marks that belong to a path, a name or a formula.
    MARKUP = auto()
    # More: every pair of asterisks.
    ANY_ASTERISKS = auto()
    # Less: nothing that has several spellings, such as an escape, an entity, `<url>` or `<em>`.
    AS_TYPED = auto()


@dataclass(slots=True)
class _Piece:
    text: str
    styles: Styles = PLAIN
    link: str | None = None
    opens: tuple[Style, ...] = ()
    closes: tuple[Style, ...] = ()


@dataclass(slots=True)
class _Bracket:
    start: int
    is_image: bool
    pieces_before: int
    delimiters_before: int


def parse_inline(
    text: str,
    definitions: Definitions,
    *,
    one_line: bool = False,
    reading: Reading = Reading.MARKUP,
) -> list[Run]:
    """In `one_line` text (a cell or a heading), `<br>` is the only way to break a line."""
    if not _SPECIAL.search(text):
        return [Run(text)] if text else []
    return _Parser(text, definitions, one_line, reading).parse()


def parse_image(text: str, definitions: Definitions) -> tuple[str, str] | None:
    """The alt text and URL of a paragraph that is nothing but an image Notion can show."""
    if not text.startswith("!["):
        return None
    parser = _Parser(text, definitions, one_line=False, reading=Reading.MARKUP)
    parser.parse()
    return parser.whole_image


def emphases_in(text: str) -> list[Emphasis]:
    """The pairs of marks that stand for a style."""
    parser = _Parser(text, {}, one_line=False, reading=Reading.AS_TYPED)
    parser.parse()
    return parser.emphases


def count_marks(text: str, most: int) -> int:
    """How many places could be markup, up to a limit. Parsing spends its time on these."""
    return sum(1 for _ in islice(_SPECIAL.finditer(text), most))


def ticks_for(code: str) -> str:
    """The fewest backticks that can enclose this code."""
    lengths = {len(ticks) for ticks in _BACKTICKS.findall(code)}
    return "`" * next(length for length in count(1) if length not in lengths)


class _Parser:
    def __init__(
        self, text: str, definitions: Definitions, one_line: bool, reading: Reading
    ) -> None:
        self.text = text
        self.definitions = definitions
        self.one_line = one_line
        self.reading = reading
        self.as_typed = reading == Reading.AS_TYPED
        self.whole_image: tuple[str, str] | None = None
        self.pieces: list[_Piece] = []
        self.delimiters: list[Delimiter] = []
        self.marks: dict[int, _Piece] = {}  # each delimiter's piece, by its start
        self.emphases: list[Emphasis] = []
        self.brackets: list[_Bracket] = []
        self.open_tags: dict[str, list[tuple[int, _Piece]]] = {}
        self.last_link_start = -1
        self.last_image_start = -1
        self.backticks: dict[int, list[int]] | None = None
        self.absent: set[str] = set()

    def parse(self) -> list[Run]:
        text, at = self.text, 0
        while found := _SPECIAL.search(text, at):
            start, mark = found.start(), found[0]
            if start > at:
                before = text[at:start]
                self.pieces.append(_Piece(before.rstrip(" \t") if mark == "\n" else before))
            end = _HANDLERS.get(mark[0], _Parser._bare_url)(self, start, mark)
            if end is None:
                self.pieces.append(_Piece(mark))
            at = end or found.end()
        self.pieces.append(_Piece(text[at:]))
        self._pair_delimiters(0)
        return self._runs()

    def _runs(self) -> list[Run]:
        depth = dict.fromkeys(EMPHASIS, 0)
        active = PLAIN
        runs = []
        for piece in self.pieces:
            for style in piece.closes:
                depth[style] -= 1
                if not depth[style]:
                    active -= {style}
            if piece.text:
                runs.append(Run(piece.text, piece.styles | active, piece.link))
            for style in piece.opens:
                depth[style] += 1
                active |= {style}
        return merge(runs)

    def _backslash(self, start: int, mark: str) -> int | None:
        if found := _PLAIN_BACKSLASHES.match(self.text, start):
            self.pieces.append(_Piece(found[0]))
            return found.end()
        if self.as_typed and _ENDS_A_BOLD_PATH.match(self.text, start):
            return None
        following = self.text[start + 1 : start + 2]
        if following == "\n" and not self.as_typed:
            return start + 1
        if not _ESCAPABLE.match(following):
            return None
        self.pieces.append(_Piece(mark + following if self.as_typed else following))
        return start + 2

    def _entity(self, start: int, mark: str) -> int | None:
        found = links.ENTITY.match(self.text, start)
        if not found or not (decoded := links.decode_entity(found[0])):
            return None
        self.pieces.append(_Piece(found[0], SOURCE) if self.as_typed else _Piece(decoded))
        return found.end()

    def _code(self, start: int, mark: str) -> int | None:
        if self.backticks is None:
            self.backticks = {}
            for found in _BACKTICKS.finditer(self.text):
                self.backticks.setdefault(len(found[0]), []).append(found.start())
        closers = self.backticks.get(len(mark), [])
        nearest = bisect_right(closers, start)
        if nearest == len(closers):
            return None
        code = _LINE_END.sub(" ", self.text[start + len(mark) : closers[nearest]])
        if code[0] == code[-1] == " " and code.strip(" "):
            code = code[1:-1]
        end = closers[nearest] + len(mark)
        if self.as_typed and mark != ticks_for(code):
            self.pieces.append(_Piece(self.text[start:end], SOURCE))
        else:
            self.pieces.append(_Piece(code, CODE))
        return end

    def _bare_url(self, start: int, mark: str) -> int | None:
        end = None if self.brackets else links.bare_url_end(self.text, start)
        if end is not None:
            url = links.bare_url_link(shown := self.text[start:end])
            self.pieces.append(_Piece(shown, link=url if links.notion_accepts(url) else None))
        return end

    def _angle(self, start: int, mark: str) -> int | None:
        if found := _AUTOLINK.match(self.text, start):
            native = links.notion_accepts(found[1]) and not links.ENTITY.search(found[1])
            if native and not self.as_typed:
                self.pieces.append(_Piece(found[1], link=found[1]))
            else:
                self.pieces.append(_Piece(found[0], SOURCE, found[1] if native else None))
            return found.end()
        if found := _TAG.match(self.text, start):
            self._tag(found[0], is_at_edge=start == 0 or found.end() == len(self.text))
            return found.end()
        if found := _OTHER_HTML.match(self.text, start):
            closer = _HTML_ENDS.get(found[0], ">")
            end = -1 if closer in self.absent else self.text.find(closer, start + 2)
            if end >= 0:
                self.pieces.append(_Piece(self.text[start : end + len(closer)], SOURCE))
                return end + len(closer)
            self.absent.add(closer)
        return None

    def _tag(self, tag: str, *, is_at_edge: bool) -> None:
        # A line end at the edge of a block would be trimmed away.
        is_break = self.one_line and not is_at_edge and _LINE_BREAK.fullmatch(tag)
        piece = _Piece("\n") if is_break else _Piece(tag, SOURCE)
        name = tag.strip("</>")
        if name in _TAG_STYLES and tag == f"<{name}>" and not self.as_typed:
            self.open_tags.setdefault(name, []).append((len(self.pieces), piece))
        elif tag == f"</{name}>" and self.open_tags.get(name):
            at, opener = self.open_tags[name].pop()
            in_reach = not self.brackets or at > self.brackets[-1].pieces_before
            if in_reach and at < len(self.pieces) - 1 and self.pieces[at] is opener:
                opener.text = piece.text = ""
                opener.opens = piece.closes = (_TAG_STYLES[name],)
        self.pieces.append(piece)

    def _delimiter(self, start: int, mark: str) -> int | None:
        delimiter = delimiter_at(self.text, start, mark)
        if delimiter is None:
            return None
        self.delimiters.append(delimiter)
        self.marks[start] = _Piece(mark)
        self.pieces.append(self.marks[start])
        return delimiter.end

    def _pair_delimiters(self, first: int) -> None:
        for emphasis in pair_up(self.delimiters[first:]):
            is_taken = self.reading == Reading.ANY_ASTERISKS and "*" in emphasis.opener.marks
            if not is_taken and not emphasis.is_meant(self.text):
                continue
            self.emphases.append(emphasis)
            opener, closer = self.marks[emphasis.opener.start], self.marks[emphasis.closer.start]
            opener.text, closer.text = opener.text[emphasis.width :], closer.text[emphasis.width :]
            if emphasis.style not in opener.opens or emphasis.style not in closer.closes:
                opener.opens += (emphasis.style,)
                closer.closes += (emphasis.style,)
        del self.delimiters[first:]

    def _open_bracket(self, start: int, mark: str) -> None:
        self.brackets.append(_Bracket(start, mark == "![", len(self.pieces), len(self.delimiters)))

    def _close_bracket(self, start: int, mark: str) -> int | None:
        if not self.brackets:
            return None
        bracket = self.brackets.pop()
        if not bracket.is_image and bracket.start < self.last_link_start:
            return None
        inner_start = bracket.start + (2 if bracket.is_image else 1)
        inline = links.match_inline_target(self.text, start + 1)
        found = inline or self._reference(inner_start, start)
        if found is None:
            return None
        target, end = found
        url = target.url if links.notion_accepts(target.url) else None
        # Notion holds a link's URL, but not its title, its label or how it was spelled.
        is_native = bool(inline and not target.titled)
        if self.as_typed and self.text[start + 2 : end - 1].strip() != target.url:
            is_native = False
        if bracket.is_image:
            self.last_image_start = bracket.start
            if url and is_native and bracket.start == 0 and end == len(self.text):
                self.whole_image = (self.text[inner_start:start], url)
        else:
            self.last_link_start = bracket.start
        self._link(bracket, url, end, is_native)
        return end

    def _reference(self, inner_start: int, close: int) -> tuple[Target, int] | None:
        if not self.definitions:
            return None
        second = links.LABEL.match(self.text, close + 1)
        own = links.LABEL.fullmatch(self.text, inner_start - 1, close + 1)
        label = second[1] if second and second[1] else own[1] if own else ""
        target = self.definitions.get(links.normal_label(label))
        return (target, second.end() if second else close + 1) if target else None

    def _link(self, bracket: _Bracket, url: str | None, end: int, is_native: bool) -> None:
        inside = self.pieces[bracket.pieces_before + 1 :]
        plain_link = is_native and self.last_image_start < bracket.start
        has_text = any(piece.styles or piece.text.strip() for piece in inside)
        if url and plain_link and has_text and not any(piece.link for piece in inside):
            self._pair_delimiters(bracket.delimiters_before)
            self.pieces[bracket.pieces_before].text = ""
            for piece in inside:
                piece.link = url
        else:
            del self.pieces[bracket.pieces_before :], self.delimiters[bracket.delimiters_before :]
            self.pieces.append(_Piece(self.text[bracket.start : end], SOURCE, url))


_HANDLERS = {
    "\n": lambda parser, start, mark: None,
    "\\": _Parser._backslash,
    "&": _Parser._entity,
    "`": _Parser._code,
    "<": _Parser._angle,
    "*": _Parser._delimiter,
    "_": _Parser._delimiter,
    "~": _Parser._delimiter,
    "[": _Parser._open_bracket,
    "!": _Parser._open_bracket,
    "]": _Parser._close_bracket,
}
