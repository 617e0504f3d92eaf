"""Whether a note was corrected behind a watermark that has no checksum. Pure.

An assistant writes such a watermark, and so did NAPSAC 0.2. What is left to go by is the
section's own words, and the minute in which each block was last edited.
"""

import re
from collections.abc import Callable
from datetime import datetime

from napsac.format import paths
from napsac.format.notes import Note, read_notes
from napsac.markdown.blocks import walk
from napsac.markdown.document import Document
from napsac.markdown.nodes import Kind
from napsac.markdown.runs import Block
from napsac.markdown.writer import write_nodes
from napsac.notion.pages import edited_at
from napsac.text.folding import fold
from napsac.upkeep.journals.sections import Section

# Numbers, and names: capitalised words that begin no sentence.
_PARTICULAR = re.compile(r"[1-9]\d*|(?<=[\w,] )[A-ZÀ-ÞА-Я][^\W\d_]+")
_WORD = re.compile(r"[1-9]\d*|[^\W\d_]+")


def may_be_outdated(section: Section, digest: Document, parts: list[Document], count: int) -> bool:
    """`count` is how many notes the watermark says are folded."""

    def notes_where(holds: Callable[[Block], bool]) -> list[Note]:
        notes = []
        for part in parts:
            nodes = [
                node
                for node in part.nodes
                if node.kind == Kind.HEADING or all(map(holds, walk([node.block])))
            ]
            notes += read_notes(write_nodes(nodes))
        return [note for note in notes if note.type == paths.slug(section.type)]

    every = notes_where(lambda block: True)
    strange = section.strange_lines(every)
    if not strange:
        return False
    # A selection only copies notes. An undated line among dated ones is a person's own.
    has_undated = any(not note.day for note in every)
    if section.is_selection and (has_undated or any(line.day for line in strange)):
        return True
    written = max(edited_at(node.block) for node in digest.nodes if node.text == section.watermark)
    if notes_where(lambda block: edited_at(block) <= written)[:count] != every[:count]:
        return True

    def is_untouched(block: Block) -> bool:
        return edited_at(block) == datetime.fromisoformat(block["created_time"]) < written

    if notes_where(is_untouched)[:count] == every[:count]:
        return False
    # A note was edited in the watermark's own minute, or before it but perhaps unnoticed.
    known = set(_WORD.findall(fold(" ".join(note.dated for note in every))))
    said = _PARTICULAR.findall("\n".join(line.text for line in strange))
    return any(fold(word) not in known for word in said)
