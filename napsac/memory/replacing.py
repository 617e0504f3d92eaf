"""A file's text once one passage is replaced. Pure."""

import re

from napsac.errors import InvalidInput
from napsac.markdown.respelling import find_passage, respelled
from napsac.text.plain import one_line, shorten


def replaced(path: str, text: str, passage: str, content: str, *, if_missing: str = "") -> str:
    """The passage must occur once: exactly, or else as the page spells it (`- a` for `* a`)."""
    # A lookahead finds overlapping places too.
    starts = [found.start() for found in re.finditer(f"(?={re.escape(passage)})", text)]
    if len(starts) == 1:
        return _spliced(text, starts[0], starts[0] + len(passage), content)
    spans = [] if starts else find_passage(text, passage)
    if len(spans) == 1:
        start, end = spans[0]
        return _spliced(text, start, end, respelled(content, passage, text[start:end]))
    quoted = repr(shorten(one_line(passage), 60))
    if count := len(starts or spans):
        raise InvalidInput(
            f"{quoted} occurs {count} times in {path}. Include more of the text around it."
        )
    raise InvalidInput(
        f"{quoted} does not occur in {path}. Read the file and copy it exactly.{if_missing}"
    )


def _spliced(text: str, start: int, end: int, content: str) -> str:
    before, after = text[:start], text[end:]
    starts_a_line = not before or before.endswith("\n")
    if starts_a_line and not content:
        after = after.removeprefix("\n")
    return before + content + after
