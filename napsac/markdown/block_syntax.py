"""What a line of Markdown opens, continues or closes."""

import re
import threading

from mistletoe import block_token
from mistletoe.block_tokenizer import FileWrapper

BLANK = " \t\n"
HEADING = re.compile(r" {0,3}(#{1,6})(?![^ \t\n])")
FENCE = re.compile(r"( {0,3})(`{3,}+(?=[^`]*+\Z)|~{3,}+)(.*)")
# Not a comparison (`>= 5`, `>$10`), a redirection (`>/dev/null`) or Python's prompt.
QUOTE = re.compile(r" {0,3}>(?![=0-9$€£&/]|>> \S)")
# A line of a crontab, such as `* */2 * * MON backup` or `* * * * *`, is no list and no rule.
_FIELD = r"(?:[*?0-9,/-]++|[A-Za-z]{3}(?:[,-][A-Za-z]{3})*+)(?:[ \t]++|$)"
_SCHEDULE = rf"\*[ \t]++(?=[0-9,/ \t-]{{0,40}}\*)(?:{_FIELD}){{4}}"
# Four or five stars in a row are a rating.
_RATING = r"\*{4,5}[ \t]*+$"
MARKER = re.compile(rf"( {{0,3}}(?!{_SCHEDULE})([-+*]|[0-9]{{1,9}}[.)]))([ \t]++|$)")
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_MAY_INTERRUPT = re.compile(r" {0,3}[-+*_#`~><0-9]")
RULE = re.compile(rf" {{0,3}}(?!{_SCHEDULE}|{_RATING})([-_*])(?:[ \t]*+\1){{2,}}+[ \t]*+$")
UNDERLINE = re.compile(r" {0,3}(=++|-++)[ \t]*+$")
DELIMITER_ROW = re.compile(
    r" {0,3}(?:\|[ \t]*+)?:?-++:?[ \t]*+(?:\|[ \t]*+:?-++:?[ \t]*+)*+\|?[ \t]*+$"
)
# The last two of CommonMark's seven kinds of HTML block, which end at a blank line.
BLOCK_TAG, _LONE_TAG = 6, 7
# mistletoe's HTML reader keeps state on its class between `start` and `read`.
_HTML_LOCK = threading.Lock()


class Lazy(str):
    """A line that continues a paragraph without the indent or `>` of its container."""


def interrupts_paragraph(line: str) -> bool:
    if isinstance(line, Lazy) or not _MAY_INTERRUPT.match(line):
        return False
    if marker := MARKER.match(line):
        may_start = not marker[2][0].isdigit() or int(marker[2][:-1]) == 1
        if may_start and line[marker.end() :].strip(BLANK):
            return True
    return 0 < html_rule(line) < _LONE_TAG or any(
        pattern.match(line) for pattern in (HEADING, FENCE, RULE, QUOTE)
    )


def opens_block(line: str) -> bool:
    """Whether a line that follows a blank one is anything but a paragraph."""
    return interrupts_paragraph(line) or bool(MARKER.match(line) or html_rule(line))


class _HtmlBlock(block_token.HtmlBlock):  # type: ignore[misc]
    """A subclass, so that its state cannot disturb a program that uses mistletoe itself."""


def html_rule(line: str) -> int:
    """Which of CommonMark's seven kinds of HTML block this line opens, or 0."""
    if not line.lstrip(" ").startswith("<"):
        return 0
    with _HTML_LOCK:
        rule = int(_HtmlBlock.start(line if line.endswith("\n") else f"{line}\n"))
    # To mistletoe a tag is still alone on its line when a no-break space follows it.
    return 0 if rule == _LONE_TAG and not line.rstrip(BLANK).endswith(">") else rule


def read_html(lines: FileWrapper) -> str:
    with _HTML_LOCK:
        _HtmlBlock.start(lines.peek())
        return "".join(_HtmlBlock.read(lines)).strip(BLANK)


def indent_of(line: str) -> int:
    """In columns."""
    return len(line[: len(line) - len(line.lstrip(" \t"))].expandtabs(4))


def without_indent(line: str, columns: int) -> str | None:
    """The line less that many columns of indent, or None if it has fewer."""
    if line.startswith(" " * columns):
        return line[columns:]
    column = 0
    for at, char in enumerate(line):
        if char not in " \t":
            break
        column += 4 - column % 4 if char == "\t" else 1
        if column >= columns:
            return " " * (column - columns) + line[at + 1 :]
    return None


def closes(fence: str, line: str) -> bool:
    bare = line.strip(BLANK)
    return bare.startswith(fence) and not bare.strip(fence[0])


def only_closes(hashes: str, level: int) -> bool:
    """Whether a heading's last hashes are decoration, as in `## A ##` but not `## Order #`."""
    return len(hashes) == level > 1


def split_row(line: str) -> list[str]:
    cells = _CELL_BORDER.split(line.strip(BLANK).removeprefix("|"))
    if len(cells) > 1 and not cells[-1]:
        cells.pop()
    return [cell.strip(BLANK).replace("\\|", "|") for cell in cells]


def opens_table(header: str, delimiter: str) -> bool:
    return (
        not isinstance(delimiter, Lazy)
        and DELIMITER_ROW.match(delimiter) is not None
        and not UNDERLINE.match(delimiter)
        and not interrupts_paragraph(delimiter)
        and len(split_row(header)) == len(split_row(delimiter))
    )
