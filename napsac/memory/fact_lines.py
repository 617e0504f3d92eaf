"""The facts among a file's lines, and the text once one of them is changed. Pure."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from napsac.errors import InvalidInput
from napsac.format.facts import FactLine, new_fact, read_fact, without_bracket
from napsac.markdown.block_parser import Element, ElementKind, first_element, parse_blocks
from napsac.markdown.inline_writer import CHANGES_A_BULLET, read_inline, write_inline
from napsac.markdown.runs import Run, merge, text_of
from napsac.text.folding import fold
from napsac.text.plain import one_line, shorten
from napsac.text.secrets import redacted
from napsac.text.words import is_unspaced, splits_a_word

_TYPED_MARKER = re.compile(r"(?:- +)?(\[[ xX]\] +)?")
_MOST_SHOWN = 8
# Phones and Notion put these in for the plain ones.
_AS_ON_A_KEYBOARD = str.maketrans("\u00a0\u202f‘’“”", "  ''\"\"")


class Placed(NamedTuple):
    """A fact, and the lines of the body that it takes."""

    fact: FactLine
    lines: slice


def facts_in(body: str) -> list[Placed]:
    """Every list item at any depth, and other prose if it is dated. Code and tables hold none."""
    return [line for line, is_fact in _prose_in(body) if is_fact]


def _prose_in(body: str) -> Iterator[tuple[Placed, bool]]:
    """Each list item and paragraph, and whether it counts as a fact."""
    lines = body.split("\n")

    def among(elements: list[Element], *, in_item: bool) -> Iterator[tuple[Placed, bool]]:
        for position, element in enumerate(elements):
            if element.kind == ElementKind.PARAGRAPH:
                is_item = in_item and position == 0
                for one in _split(element, lines):
                    yield one, is_item or bool(one.fact.bracket)
            yield from among(element.children, in_item=element.kind == ElementKind.ITEM)

    return among(parse_blocks(body)[0], in_item=False)


def _split(paragraph: Element, lines: list[str]) -> Iterator[Placed]:
    """A fact may take several lines, and ends at its bracket."""
    start, end = paragraph.first_line, paragraph.first_line + paragraph.text.count("\n") + 1
    for stop in range(start + 1, end + 1):
        if stop == end or read_fact(lines[stop - 1]).bracket:
            yield Placed(read_fact("\n".join(lines[start:stop])), slice(start, stop))
            start = stop


def first_line(text: str, day: date, source: str | None) -> str:
    """The bullet for a new fact. It is a to-do if the text opens with a box."""
    typed = _TYPED_MARKER.match(text)
    box, words = (typed[1] or "", text[typed.end() :]) if typed else ("", text)
    return new_fact(_as_words(words), day, source, marker=f"- {box}").line


def _as_words(text: str) -> str:
    """Escaped if a bullet would take its start for a mark, as in `# of seats` or `17. Mai`."""
    is_prose = first_element(f"{text} (x)").kind == ElementKind.PARAGRAPH
    if is_prose and not CHANGES_A_BULLET.match(text):
        return text
    digits = len(text) - len(text.lstrip("0123456789"))
    return f"{text[:digits]}\\{text[digits:]}"


def words_of(fact: FactLine) -> str:
    """Its text without what only the bullet needs: that escape, and the indent of later lines."""
    words = without_bracket(fact.line).removeprefix(fact.marker)
    text = "\n".join(line.strip() for line in words.split("\n"))
    unescaped = text.replace("\\", "", 1)
    return unescaped if _as_words(unescaped) == text else text


def the_fact_with(old: str, body: str, path: str) -> Placed:
    """The one whose current text holds `old`, as it is spelled or as it reads in Notion.

    If no fact does, a plain paragraph may. Its bracket will make it a fact.
    """
    prose = list(_prose_in(body))
    facts = [line for line, is_fact in prose if is_fact]
    holders = _holding(old, facts) or _holding(old, [line for line, _ in prose])
    if len(holders) == 1:
        return holders[0]
    quoted = repr(shorten(old, 60))
    if holders:
        raise InvalidInput(
            f"{len(holders)} facts in {path} hold {quoted}: {_shown(holders)}. "
            "Include more of the text around it."
        )
    near = [one for one in facts if fold(old) in fold(one.fact.line)]
    others = f"Nearest: {_shown(near)}" if near else f"It has: {_shown(facts) or 'no facts'}"
    raise InvalidInput(f"No fact in {path} holds {quoted} now. {others}.")


def _holding(value: str, lines: Sequence[Placed]) -> list[Placed]:
    return [one for one in lines if _starts(value, one.fact.text) or _seen(value, one.fact.text)]


def _shown(facts: Sequence[Placed]) -> str:
    lines = [_quotable(one.fact.text + one.fact.bracket) for one in facts]
    more = f" and {len(lines) - _MOST_SHOWN} more" if len(lines) > _MOST_SHOWN else ""
    return ", ".join(f"“{line}”" for line in lines[:_MOST_SHOWN]) + more


def _quotable(text: str) -> str:
    return shorten(one_line(redacted(text)), 160)


def _starts(value: str, text: str) -> list[int]:
    """Where the value stands whole: 7% is not in 17%, nor Ann in Annual, nor 4 in B4."""
    value, text = value.translate(_AS_ON_A_KEYBOARD), text.translate(_AS_ON_A_KEYBOARD)
    # A lookahead finds overlapping places too.
    starts = (found.start() for found in re.finditer(f"(?={re.escape(value)})", text))
    return [
        start
        for start in starts
        if not _is_inside(text, start) and not _is_inside(text, start + len(value))
    ]


def _is_inside(text: str, position: int) -> bool:
    """A unit may follow its number directly, as in 50mg, but a number is part of a code."""
    before, after = text[:position][-1:], text[position:][:1]
    is_in_a_code = before.isalpha() and after.isdigit() and not is_unspaced(before)
    is_a_version = re.search(r"\bv\Z", text[:position][-2:])
    return (is_in_a_code and not is_a_version) or splits_a_word(text, position)


def _seen(value: str, text: str) -> list[int]:
    """The same in the text as Notion shows it, without marks, escapes and links' addresses."""
    shown = text_of(read_inline(value, {}))
    return _starts(shown, text_of(read_inline(text, {}))) if shown else []


def with_value(text: str, old: str, new: str) -> str:
    """A fact's text with `new` in place of `old`, which must stand in it once."""
    spelled, seen = _starts(old, text), _seen(old, text)
    link = re.search(rf"\[{re.escape(old)}\]\(([^()\s]*){re.escape(old)}([^()\s]*)\)", text)
    if link and len(spelled) == 2:
        # The value is the link's address too, as in `[a.com](https://a.com)`.
        linked = new if re.search(r"[\s()]", new) else f"[{new}]({link[1]}{new}{link[2]})"
        return text[: link.start()] + linked + text[link.end() :]
    cuts_an_escape = bool(spelled and seen) and text.endswith("\\", 0, spelled[0])
    if len(spelled) == 1 and len(seen) <= 1 and not cuts_an_escape:
        start = spelled[0]
        return _as_words(text[:start] + new + text[start + len(old) :])
    if len(seen) == 1:
        return _as_words(_with_value_as_seen(text, seen[0], old, new))
    raise InvalidInput(
        f"{shorten(old, 60)!r} stands more than once in “{_quotable(text)}”. "
        "Include more of the text around it."
    )


def _with_value_as_seen(text: str, start: int, old: str, new: str) -> str:
    """For a value with marks inside it. The new one takes the look of its first character."""
    letters = [run._replace(text=char) for run in read_inline(text, {}) for char in run.text]
    end, look = start + len(text_of(read_inline(old, {}))), letters[start]
    value = [
        Run(run.text, run.styles | look.styles, run.link or look.link)
        for run in read_inline(new, {})
    ]
    return write_inline(merge([*letters[:start], *value, *letters[end:]]), {})
