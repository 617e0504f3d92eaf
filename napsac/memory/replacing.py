"""A file's text once one passage is replaced. Pure."""

import re

from napsac.errors import InvalidInput
from napsac.markdown.respelling import Span, find_passage, respelled
from napsac.text.plain import one_line, shorten


def replaced(path: str, text: str, passage: str, content: str) -> str:
    """The passage must occur once: exactly, or else as the page spells it (`- a` for `* a`)."""
    # A lookahead finds overlapping places too.
    starts = [found.start() for found in re.finditer(f"(?={re.escape(passage)})", text)]
    if len(starts) == 1:
        if _is_already_extended(text, passage, content):
            return text
        return _spliced(text, starts[0], starts[0] + len(passage), content)
    spans = [] if starts else find_passage(text, passage)
    if len(spans) == 1:
        return _respelled_replaced(text, spans[0], passage, content)
    raise _refusal(path, text, passage, content, count=len(starts or spans))


def _refusal(path: str, text: str, passage: str, content: str, count: int) -> InvalidInput:
    quoted = repr(shorten(one_line(passage), 60))
    may_be_a_repeat = content.strip() and content in text and (not count or passage in content)
    done = " The new text is there already." if may_be_a_repeat else ""
    if count:
        return InvalidInput(
            f"{quoted} occurs {count} times in {path}.{done} Include more of the text around it."
        )
    return InvalidInput(
        f"{quoted} does not occur in {path}.{done} Read the file and copy it exactly."
    )


def _spliced(text: str, start: int, end: int, content: str) -> str:
    before, after = text[:start], text[end:]
    starts_a_line = not before or before.endswith("\n")
    if starts_a_line and not content:
        after = after.removeprefix("\n")
    return before + content + after


def _extends(content: str, passage: str) -> bool:
    """Whether the content keeps the passage and adds words, which a repeat would add again."""
    return passage in content and bool(re.search(r"\w", content.replace(passage, "", 1)))


def _respelled_replaced(text: str, span: Span, passage: str, content: str) -> str:
    start, end = span
    if _extends(content, passage):
        whole_lines = "\n" + content.strip("\n") + "\n"
        if any(first <= start and end <= last for first, last in find_passage(text, whole_lines)):
            return text
    return _spliced(text, start, end, respelled(content, passage, text[start:end]))


def _is_already_extended(text: str, passage: str, content: str) -> bool:
    """Whether the added words stand around the passage already, out to the ends of its line."""
    before, _, after = content.partition(passage)
    start = text.index(passage) - len(before)
    if not _extends(content, passage) or start < 0 or not text.startswith(content, start):
        return False
    end = start + len(content.rstrip("\n"))
    starts_the_line = not text[:start].rpartition("\n")[2].strip(" ->")
    ends_the_line = not text[end:].partition("\n")[0]
    return (starts_the_line or not before) and (ends_the_line or not after.strip())
