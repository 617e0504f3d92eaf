"""A journal's note, `- 2026-12-25 taxi: €18 to the airport`, however it was typed. Pure."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from napsac.format import paths
from napsac.format.dates import read_day
from napsac.format.figures import read_figure
from napsac.format.rules import NOTE_TYPES
from napsac.text.plain import one_line

UNTYPED = "note"

_DAY = re.compile(
    r"""[*`\[\\]* (\d{4}-\d\d-\d\d) (?!\d)
    (?: [ T]\d\d?:\d\d (?=[ ][\w-]+:[ ]) )?  # a time, if a type follows it
    [*`\]\\]*
    (?: [\s:·,] | [—–-]+ (?=\s|$|[^\W\d]{4}) )*  # a dash that touches an amount is its sign
    """,
    re.VERBOSE,
)
_TYPE = re.compile(
    r"""[*`]* (?:
        \\?\[ ([^\W\d][\w-]{0,39}) \\?\] (?!\() [*`:]* \s+  # [fix]
      | ([^\s*`:：]{1,40} (?:[ ][^\W\d]{1,20}){0,2}) [*`]*
        (?: :[*`]*\s+ | :(?=[€$£¥]) | ：\s* )  # fix:
    )""",
    re.VERBOSE,
)
_LINE = re.compile(
    r"""(?P<margin>[ \t]*) (?:>[ ]?)*
    (?P<marker> (?: [-*+] | \d{1,9}[.)] | \#{1,6} ) (?:[ ]|$) (?: \[(?P<tick>[ xX])\](?:[ ]|$) )? )?
    (?P<fence> (?:`{3,}|~{3,}) (?=[^`]*$) )?
    (?P<text>.*)""",
    re.VERBOSE,
)
_HARD_BREAK = re.compile(r"(?<!\\)\\(?=\n *[^\s-])")
_BREAK_BEFORE_A_DAY = re.compile(r"<br ?/?>(?=\d{4}-\d\d-\d\d )")
_RULE = re.compile(r"[-*_]{3,}|\|(?: *:?-+:? *\|)+")


class Note(NamedTuple):
    day: str  # empty if it has none
    type: str
    text: str

    @property
    def line(self) -> str:
        """As it is written in a journal, without the bullet."""
        return f"{self.day} {self.type}: {self.text}".lstrip()

    @property
    def dated(self) -> str:
        return f"{self.day} {self.text}".strip()


def read_note(line: str) -> Note:
    """One note, without its bullet. What is neither its day nor its type stays in its text."""
    dated = _DAY.match(line)
    day, text = (dated[1], line[dated.end() :]) if dated and read_day(dated[1]) else ("", line)
    if typed := _TYPE.match(text):
        label, rest = typed[1] or typed[2], text[typed.end() :]
        # "Kwame: we cannot" opens with a speaker, but "Taxi: €18" with a type.
        is_type = paths.slug(label) == label or label.lower() in NOTE_TYPES
        if is_type or (day and label[0].isalpha() and read_figure(rest).amount is not None):
            return Note(day, paths.slug(label), rest or text)
    return Note(day, UNTYPED, text or line)


def read_notes(body: str) -> list[Note]:
    """The notes in a journal's Markdown: every block but a heading, with the details under it."""
    found, heading = [], ""
    for item in _outline(body):
        if item.is_heading:
            heading = item.text
        else:
            found += [(note, heading) for note in _notes_in(item, _day_alone(heading))]
    # The same words under two headings are about two people or things.
    headings = Counter(note for note, _ in set(found))
    return [
        note._replace(text=f"{note.text} ({heading})") if heading and headings[note] > 1 else note
        for note, heading in found
    ]


@dataclass
class _Item:
    text: str
    margin: int
    is_heading: bool = False
    is_ticked: bool = False
    children: list["_Item"] = field(default_factory=list)

    @property
    def words(self) -> str:
        own = f"{self.text} (done)" if self.is_ticked else self.text
        return " ".join([own, *(child.words for child in self.children)])


def _day_alone(text: str) -> str:
    dated = _DAY.fullmatch(text)
    return dated[1] if dated and read_day(dated[1]) else ""


def _notes_in(item: _Item, day: str) -> Iterator[Note]:
    """A note with no date takes the `day` of the heading or the bullet that it stands under."""
    own_day = _day_alone(item.text)
    # A toggle for a month or a bullet for a day holds notes, not the details of one.
    holds_notes = own_day or any(_DAY.match(child.text) for child in item.children)
    if not own_day and (line := one_line(item.text if holds_notes else item.words)):
        note = read_note(line)
        yield note if note.day else note._replace(day=day)
    for child in item.children if holds_notes else ():
        yield from _notes_in(child, own_day or day)


def _outline(body: str) -> list[_Item]:
    """The blocks, nested by their indents. A full parser is too slow for years of notes."""
    page = _Item("", margin=-1)
    open_items, fence, is_within_block = [page], "", False
    lines = _BREAK_BEFORE_A_DAY.sub("\n", _HARD_BREAK.sub("", body)).split("\n")
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        parts = _LINE.match(line)
        assert parts is not None
        text, last = parts["text"].strip(), open_items[-1]
        if fence:
            is_closing = not text and (parts["fence"] or "").startswith(fence)
            fence = "" if is_closing else fence
            if last.margin == 0 and last.text and _DAY.match(line):
                # Notes that were pasted as code. Below a note, dated code is a log of its own.
                open_items[-1] = _Item(line, margin=0)
                open_items[-2].children.append(open_items[-1])
            elif not is_closing:
                last.text += f" {line}"
            continue
        is_row = text.startswith("|") and not parts["marker"]
        is_table_head = is_row and bool(_RULE.fullmatch(following.strip()))
        if (
            not (text or parts["marker"] or parts["fence"])
            or is_table_head
            or _RULE.fullmatch(text)
        ):
            is_within_block = False
            continue
        if is_within_block and not (parts["marker"] or parts["fence"] or _DAY.match(text)):
            last.text += f" {text}"
            continue
        fence, margin = parts["fence"] or "", len(parts["margin"])
        if is_within_block and not (parts["marker"] or fence):
            # A dated line within a block is the next note, not a detail of this one.
            margin = last.margin
        if is_row:
            text = text.strip("| ").replace(" | ", " ")
        is_heading = (parts["marker"] or "").startswith("#")
        item = _Item("" if fence else text, margin, is_heading, parts["tick"] in ("x", "X"))
        while open_items[-1].margin >= margin or open_items[-1].is_heading:
            open_items.pop()
        open_items[-1].children.append(item)
        open_items.append(item)
        is_within_block = not (is_row or is_heading or fence)
    return page.children
