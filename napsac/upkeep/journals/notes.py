"""The notes on a journal's page, however they were typed. Pure."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from napsac.format import paths
from napsac.format.rules import NOTE_TYPES
from napsac.markdown.document import Document
from napsac.markdown.nodes import Kind, Node
from napsac.text.plain import one_line

UNTYPED = "note"
_DAY = re.compile(r"[*\[\\]*(\d{4}-\d\d-\d\d)(?:[ T]\d\d?:\d\d(?= [\w-]+: ))?[*\]\\]*[\s:·—–-]*")
_TYPE = re.compile(
    r"[*`]*(?:\\?\[([^\W\d][\w-]{0,39})\\?\](?!\()[*`:]*\s+"
    r"|([^\s*`:：]{1,40})[*`]*(?::[*`]*\s+|：\s*))"
)
_BEFORE_DATED_LINE = re.compile(r"\\?\n(?=\d{4}-\d\d-\d\d )")


class Note(NamedTuple):
    day: str
    type: str
    text: str

    @property
    def dated(self) -> str:
        return f"{self.day} {self.text}".strip()


def read_notes(journal: Document) -> list[Note]:
    """Every block but headings is a note, together with the details nested under it."""
    found, heading = [], ""
    for node in journal.nodes:
        heading = one_line(node.text) if node.kind == Kind.HEADING else heading
        found += [(_read(line), heading) for line in map(one_line, _entries([node])) if line]
    places = Counter(note for note, _ in set(found))
    return [_under(heading, note) if places[note] > 1 else note for note, heading in found]


def _under(heading: str, note: Note) -> Note:
    """The same words under another heading are about another day or person, and no repeat."""
    if not note.day and (day := _DAY.fullmatch(heading)):
        return note._replace(day=day[1])
    return note._replace(text=f"{note.text} ({heading})") if heading else note


def _entries(nodes: list[Node]) -> Iterator[str]:
    for node in nodes:
        if node.kind == Kind.TABLE:
            yield from (row.text.strip("| ").replace(" | ", " ") for row in node.children[1:])
        elif any(_DAY.match(child.text) for child in node.children) or _DAY.fullmatch(node.text):
            # A toggle for a month or a bullet for a day holds notes, not the details of one.
            yield "" if _DAY.fullmatch(node.text) else node.text
            yield from _entries(node.children)
        elif node.kind != Kind.HEADING:
            yield from _BEFORE_DATED_LINE.split(" ".join(map(_words, node.descendants())))


def _words(node: Node) -> str:
    return f"{node.text} (done)" if node.checked else node.text


def _read(line: str) -> Note:
    dated = _DAY.match(line)
    day, text = (dated[1], line[dated.end() :]) if dated else ("", line)
    if typed := _TYPE.match(text):
        word = typed[1] or typed[2]
        # "Kwame: we cannot" opens with a speaker, not with a type.
        if paths.slug(word) == word or word.lower() in NOTE_TYPES:
            return Note(day, word.lower(), text[typed.end() :] or text)
    return Note(day, UNTYPED, text or line)
