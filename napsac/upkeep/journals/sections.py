"""A digest's sections: their watermarks, their budget, and the selection. Pure."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from napsac.format import paths
from napsac.format.budget import characters_in, count_tokens
from napsac.format.notes import Note, read_note
from napsac.format.rules import DIGEST_SECTION_TOKENS, WATERMARK
from napsac.markdown.document import Document
from napsac.markdown.nodes import Kind, Node
from napsac.markdown.writer import write_nodes
from napsac.text.plain import one_line, plural

# Wider than what is written, since models vary the wording.
_WATERMARK = re.compile(
    r"[\W_]*folded\W{1,4}(\d{1,3}(?:,\d{3})+|\d{1,9})\b.{0,30}?\blast\b[^:\"“]{0,20}[:\"“]"
    r"(.*?)(?: \(check ([0-9a-f]{8})\)[\W_]*)?\Z",
    re.IGNORECASE | re.DOTALL,
)
_SELECTION = "A selection, newest first."
_SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!\b[^\W\d]\.)(?<!\b[A-Z][a-z]\.)(?=\s+[^\sa-z\d]|\\?\n| \d{4}-)"
    r"|(?<=[。！？])|(?<!\\)(?=\\?\n\d{4}-\d\d-\d\d )"
)
_MARKUP = re.compile(r"\]\([^)]*\)|<[^>]*>")
_WORD = re.compile(r"[^\W_]{1,20}")
_FEWEST_WORDS, _MOST_WORDS = 6, 30
_GAP = "\n\n"


@dataclass(frozen=True)
class Section:
    type: str
    text: str = ""
    watermark: str = ""

    @property
    def markdown(self) -> str:
        return "\n\n".join(filter(None, (f"## {self.type}", self.text, self.watermark)))

    @property
    def is_selection(self) -> bool:
        return _SELECTION in self.text

    @property
    def content(self) -> str:
        """The text without a selection's closing line."""
        return write_nodes(_content(self.text))

    def folded(self, notes: Sequence[Note]) -> int:
        """How many of these notes the section holds: none, if the journal no longer matches."""
        found = _WATERMARK.match(self.watermark)
        count = int(found[1].replace(",", "")) if found else 0
        if not found or not 0 < count <= len(notes):
            return 0
        said, last = _letters(found[2]), notes[count - 1]
        forms = (last.text, last.dated, f"{last.day} {last.type} {last.text}")
        matches = said and any(_letters(form).startswith(said) for form in forms)
        is_unchanged = found[3] in (None, _checksum(notes[:count]))
        return count if is_unchanged and (matches or said == _letters(last.text)) else 0

    @property
    def has_checksum(self) -> bool:
        """An assistant writes a watermark by eye, and so without one."""
        found = _WATERMARK.match(self.watermark)
        return bool(found and found[3])

    def strange_lines(self, notes: Sequence[Note]) -> list[Note]:
        """Its lines that are not one of these notes, word for word."""
        known = {form for note in notes for form in (note.text, note.dated)}
        lines = (one_line(node.text) for node in _content(self.text))
        return [read_note(line) for line in lines if line not in known]


def _checksum(notes: Sequence[Note]) -> str:
    return hashlib.sha256("\n".join(note.dated for note in notes).encode()).hexdigest()[:8]


def _words(text: str) -> list[str]:
    return _WORD.findall(_MARKUP.sub(" ", text[:2000]))


def _letters(text: str) -> str:
    return "".join(_words(text)).casefold()


def watermark(notes: Sequence[Note], tokens: int = DIGEST_SECTION_TOKENS) -> str:
    """An assistant checks it by the last note's opening, and the library by its checksum."""
    opening = _words(notes[-1].text)
    others = {_letters(note.text) for note in notes[:-1]} - {_letters(notes[-1].text)}
    length = _FEWEST_WORDS
    while length < min(len(opening), _MOST_WORDS) and any(
        other.startswith("".join(opening[:length]).casefold()) for other in others
    ):
        length += 1
    # It counts against the section's budget, of which it may take a quarter.
    while length > 1 and count_tokens(" ".join(opening[:length])) > tokens // 4:
        length -= 1
    line = WATERMARK.format(count=len(notes), opening=" ".join(opening[:length]))
    return f"{line} (check {_checksum(notes)})"


def quotes(line: str, text: str) -> bool:
    """Whether a line is a watermark that gives a text away in its own spelling.

    A watermark has a note's words without their punctuation, and may stop in the middle of them.
    """
    found, wanted = _WATERMARK.match(line), _words(text.casefold())
    if not found or len(wanted) < 2:
        return False
    quoted = _words(found[2].casefold())
    ends_within = any(quoted[-count:] == wanted[:count] for count in range(1, len(wanted)))
    is_cut_short = len(quoted) >= _FEWEST_WORDS
    return "".join(wanted) in "".join(quoted) or (is_cut_short and ends_within)


def split_sections(digest: Document) -> tuple[str, list[Section]]:
    """What stands above the first section, and the sections."""
    groups: list[list[Node]] = [[]]
    for node in digest.nodes:
        if node.kind == Kind.HEADING and node.level == 2:
            groups.append([])
        groups[-1].append(node)
    sections = []
    for heading, *nodes in groups[1:]:
        marks = [node for node in nodes if _WATERMARK.match(node.text)]
        rest = write_nodes([node for node in nodes if node not in marks])
        sections.append(Section(heading.text, rest, marks[-1].text if marks else ""))
    return write_nodes(groups[0]), sections


def _content(markdown: str) -> list[Node]:
    """Nodes that can stand in a section: no heading that would open another, no closing lines.

    Each comes once, because a resumed run may hand a merger notes that the section has.
    """
    nodes = Document.from_text(f"***\n\n{markdown}").nodes[1:]
    return [
        replace(node, level=3) if node.kind == Kind.HEADING and node.level < 3 else node
        for node in {node.deep_key: node for node in nodes}.values()
        if not _WATERMARK.match(node.text) and not node.text.startswith(_SELECTION)
    ]


def unwrapped(answer: str, note_type: str) -> str:
    """A model's answer without the fence or the title that models like to put around it."""
    nodes = _content(answer)
    if len(nodes) == 1 and nodes[0].kind == Kind.CODE:
        nodes = _content(nodes[0].text)
    if nodes and nodes[0].kind == Kind.HEADING and paths.slug(nodes[0].text) == note_type:
        del nodes[0]
    return write_nodes(nodes)


def within_budget(section: Section, tokens: int) -> Section:
    """Whole blocks from the top, then whole items or sentences of the next, as far as they fit."""
    kept: list[Node] = []

    def fits(node: Node) -> bool:
        return count_tokens(replace(section, text=write_nodes([*kept, node])).markdown) <= tokens

    for node in _content(section.text):
        if fits(node):
            kept.append(node)
            continue
        if part := next(filter(fits, _shorter(node, tokens)), None):
            kept.append(part)
        if kept and kept[-1].kind != Kind.HEADING:
            break
    while kept and kept[-1].kind == Kind.HEADING:
        kept.pop()
    return replace(section, text=write_nodes(kept))


def _shorter(node: Node, tokens: int) -> Iterator[Node]:
    """The node cut at each place that splits no sentence, longest first."""
    # An item needs its own text or a child, and a table a row below its header.
    fewest = 0 if node.text else 1
    if node.kind == Kind.TABLE:
        fewest = 2
    for count in reversed(range(fewest, min(len(node.children), tokens))):
        yield replace(node, children=node.children[:count])
    if node.kind != Kind.CODE:
        for end in reversed(list(_SENTENCE_END.finditer(node.text[: characters_in(tokens) + 20]))):
            yield replace(node, text=node.text[: end.start()], children=[])


def select(section: Section, new: Sequence[Note], every: Sequence[Note], tokens: int) -> Section:
    """The newest notes that fit, then what the section had, without exact repeats."""
    earlier = [write_nodes([node]) for node in _content(section.text)]
    candidates = [*(f"- {note.dated}" for note in _newest_first(new)), *earlier]
    frame = replace(section, text=_left_out(len(every))).markdown
    room = characters_in(tokens) - len(frame) - len(_GAP)
    lines: list[str] = []
    for candidate in dict.fromkeys(candidates):
        if len(candidate + _GAP) <= room:
            lines.append(candidate)
            room -= len(candidate + _GAP)
        # One very long note must not keep out all the older ones.
        elif lines and len(candidate) < tokens:
            break
    notes = Counter(map(_letters, {note.dated for note in every}))
    while True:
        closing = _left_out(len(every) - (notes & Counter(map(_letters, lines))).total())
        text = write_nodes(_content("\n\n".join(lines)))
        selected = replace(section, text="\n\n".join(filter(None, (text, closing))))
        # Escapes can make a line longer on the page than it was measured.
        if not lines or count_tokens(selected.markdown) <= tokens:
            return selected
        lines.pop()


def _newest_first(notes: Sequence[Note]) -> list[Note]:
    """By date, as some people type at the top. An undated note goes with the one before it."""
    day, places = "", []
    for position, note in enumerate(notes):
        day = note.day or day
        places.append((day, position))
    return [notes[position] for _, position in sorted(places, reverse=True)]


def _left_out(count: int) -> str:
    return f"{_SELECTION} Only in the journal: {plural(count, 'note')}."
