"""Unfenced YAML, Python and the like, whose indents Markdown would take for structure.

A listing is kept whole and as typed. So a wrong call here costs a style, and never a character.
"""

import re
from itertools import pairwise

from napsac.markdown.block_syntax import (
    BLANK,
    FENCE,
    Lazy,
    indent_of,
    interrupts_paragraph,
)

_KEY_ALONE = re.compile(r"\s*+([\w.-]++):\s*+$")
_KEY = re.compile(r"\s*+[\w.-]++:(?!\S)")
_KEY_OR_COMMENT = re.compile(rf"{_KEY.pattern}|\s*+#")
_ITEM = re.compile(r"\s*+- ")
_TO_DO = re.compile(r"\s*+- \[[ xX]\] ")
_STATEMENT = re.compile(
    r"\s*+(?:class|def|async|if|elif|else|for|while|with|try|except|finally|match|case)\b.*:$"
)
# A to-do's box and a link definition only count at the start of a paragraph.
_MUST_STAY_A_PARAGRAPH = re.compile(r"\s*+\[(?:[ xX]\]|.*\]:)")


def listing_end(lines: list[str], start: int, end: int, *, is_nested: bool) -> int:
    """The end of the listing that the paragraph `lines[start:end]` opens, or else `end` itself."""
    following = next((lines[at] for at in range(end, len(lines)) if lines[at].strip(BLANK)), None)
    if following is None or _MUST_STAY_A_PARAGRAPH.match(lines[start]):
        return end
    paragraph, margin = lines[start:end], indent_of(lines[start])
    if parts_two_documents(lines, start, end):
        return next((at for at in range(end, len(lines)) if _ends_yaml(lines[at])), len(lines))
    key = _KEY_ALONE.match(paragraph[-1])
    is_deeper = indent_of(following) > margin
    opens_a_body = _STATEMENT.match(paragraph[-1]) or (key and _KEY_OR_COMMENT.match(following))
    if (opens_a_body and is_deeper) or _has_indents(paragraph, margin, is_nested):
        return _end_of_indents(lines, end, margin)
    if not key or not _ITEM.match(lines[end]) or _TO_DO.match(lines[end]):
        return end
    # A label above a list is YAML if it has two of these three signs.
    is_lower_case = key[1].islower()
    # Inside an item, this is only how some people indent a nested list.
    indents_its_items = is_deeper and not is_nested
    if not is_lower_case and not indents_its_items:
        return end
    stop = _end_of_indents(lines, end, margin)
    has_next_key = any(_KEY.match(line) and indent_of(line) <= margin for line in lines[end:stop])
    return stop if has_next_key or (is_lower_case and indents_its_items) else end


def parts_two_documents(lines: list[str], start: int, at: int) -> bool:
    """Whether `lines[at]` is YAML's `---` between keys, and so underlines no heading."""
    is_between_keys = at + 1 < len(lines) and _KEY.match(lines[start]) and _KEY.match(lines[at + 1])
    return bool(is_between_keys) and lines[at].rstrip(BLANK) == "---"


def _ends_yaml(line: str) -> bool:
    return isinstance(line, Lazy) or not line.strip(BLANK) or bool(FENCE.match(line.lstrip(" \t")))


def _has_indents(paragraph: list[str], margin: int, is_nested: bool) -> bool:
    """An item's own lines are often indented only to line up, so there a colon must lead in."""
    return any(
        indent_of(line) > margin and (not is_nested or above.rstrip().endswith(":"))
        for above, line in pairwise(paragraph)
    )


def _end_of_indents(lines: list[str], end: int, margin: int) -> int:
    """Where prose or markup resumes at the margin."""
    is_yaml = False
    for at in range(end, len(lines)):
        line, above = lines[at], lines[at - 1]
        if isinstance(line, Lazy) or FENCE.match(line.lstrip(" \t")):
            break
        is_yaml = is_yaml or bool(_KEY_ALONE.match(above))
        may_be_a_comment = line.startswith("#") and above.strip(BLANK)
        if not line.strip(BLANK) or may_be_a_comment:
            continue
        is_more = not interrupts_paragraph(line) or (is_yaml and _ITEM.match(line))
        if indent_of(line) <= margin and not (at == end and is_more):
            break
        end = at + 1
    return end
