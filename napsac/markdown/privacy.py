"""The one definition of a private file. It withholds when unsure, since a leak is for good."""

import re

from napsac.format.header import Header
from napsac.markdown.outline import verbatim_lines

# Outside a header `Sync: Mondays` is ordinary prose, so there only a plain no counts.
_SAYS_NO = re.compile(
    r"""
    [\s>#*\\{]*+ (?: [\w-]++ \\?: .* [\s>;,] )?  # marks, and other keys on the same line
    ["']? sync ["'*]* \s* \\? [:=：] [:\s"'*]*
    (?: false\b | (?:no|off|0|never|private) ["'*.\s\\]* (?:\#|<br|$) )
    | (?:>\ )? (?:-|<!--) \ *sync::?\ *false\b  # in a bullet or a comment
    """,
    re.IGNORECASE | re.VERBOSE,
)
# The very spelling of a header's line, which is no prose wherever it stands. Frontmatter below a
# sentence is saved as a heading, with its lines joined by <br>.
_HEADER_LINE = re.compile(
    r"""
      (?: ^[^\w`]*+ | <br> ) sync\**:\**\ false [^\w`<]*+ (?: <br> | $ )  # in a bullet, in bold
    | (?: ^(?:\#\#\ )? | <br> ) sync:\ (?:no|off) (?: <br> | $ )
    """,
    re.VERBOSE,
)
_QUOTED_SYNC = re.compile(r"(?:^> |<br ?/?>)(sync: [^<]*)")
_HEADING_OR_RULE = re.compile(r"#{1,6}(?: .*)?|[-*_+\s\\]*")


def private_mark(header: Header | None, body: str) -> str | None:
    """The line that makes a file private, if it has one."""
    return (header.private_line if header else None) or _misplaced_mark(body)


def _misplaced_mark(body: str) -> str | None:
    """A `sync: false` that was meant for the header, but stands in the body.

    A person may have typed above the header, left frontmatter unclosed, or appended it. In code
    it is only an example, unless that code is a header which has slipped below a heading.
    """
    if "sync" not in body.lower():
        return None
    lines, code = body.split("\n"), verbatim_lines(body)
    opening = _first_paragraph(lines)
    if opening.start > 0 and lines[opening.start : opening.start + 2] == ["```yaml", "---"]:
        code -= set(opening)
    for number, line in enumerate(lines):
        may_be_header = number < opening.stop or line.startswith(">")
        is_mark = _HEADER_LINE.search(line) or (may_be_header and _withholds(line))
        if is_mark and number not in code:
            return line.strip("># \\")
    return None


def _first_paragraph(lines: list[str]) -> range:
    """The first lines that are no heading or rule, up to a blank one."""
    start = next((at for at, line in enumerate(lines) if not _HEADING_OR_RULE.fullmatch(line)), 0)
    end = next((at for at in range(start, len(lines)) if not lines[at].strip()), len(lines))
    return range(start, end)


def _withholds(line: str) -> bool:
    """A quote may be a header that has slipped, so there any value counts but a plain yes."""
    quoted = Header(tuple(_QUOTED_SYNC.findall(line)))
    return bool(_SAYS_NO.match(line) or quoted.private_line)
