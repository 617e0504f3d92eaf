"""A page has invisible or direction-changing characters, so a model reads what you do not see.

They can hide an instruction, disguise a word, or show text in another order. Those that writing
needs pass: joiners in Persian, Indic scripts and emoji, word breaks in Thai and Khmer, and
direction marks on a page with Arabic or Hebrew. So does a lone stray at the edge of a word.
`--fix` never removes them.
"""

import re
import unicodedata
from collections.abc import Iterator

from napsac.check.findings import Problem
from napsac.check.invisible import suspect_characters
from napsac.check.snapshot import Snapshot
from napsac.markdown.link_syntax import decode_entity
from napsac.text.plain import plural

SEVERITY = "warning"
# How our Markdown spells the control characters and the byte-order mark that are on a page.
_SPELLED = re.compile(r"(?<!\\)&#(?:[1-8]|1[4-9]|2\d|3[01]|127|65279);")
_MOST_LINES = 5


def check(snapshot: Snapshot) -> Iterator[Problem]:
    for page in (*snapshot.tree.files, *snapshot.tree.directories):
        for characters in suspect_characters(page.title).values():
            yield Problem(page, f"The title has {_described(characters)}.", "Type it again.")
    for page, text in snapshot.texts.items():
        lines = suspect_characters(_SPELLED.sub(lambda found: decode_entity(found[0]) or "", text))
        if lines:
            numbers = ", ".join(map(str, list(lines)[:_MOST_LINES]))
            more = f" and {len(lines) - _MOST_LINES} more" if len(lines) > _MOST_LINES else ""
            place = f"lines {numbers}{more}" if len(lines) > 1 else f"line {numbers}"
            message = f"It has {_described(''.join(lines.values()))}, on {place}."
            yield Problem(page, message, "Find out who wrote that text, then type it again.")


def _described(characters: str) -> str:
    first = f"U+{ord(characters[0]):04X} {unicodedata.name(characters[0], '')}".strip()
    example = first if len(characters) == 1 else f"the first is {first}"
    return f"{plural(len(characters), 'hidden character')} ({example})"
