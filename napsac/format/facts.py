"""A fact's line: its text, closed by a bracket with its day, its source and its earlier values.

    - The rise is 6.5% (2028-03-08, from Rewe; was 7% from 2028-03-07; was 7.5%)
    - [x] Send the model (2028-02-21; done 2028-03-09)

Any line can be read, and `read_fact(line).line == line`, so no text is ever dropped.
"""

import re
from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise
from typing import NamedTuple

from napsac.format.dates import read_day

_DAY = r"[0-9]{4}-[0-9]{2}-[0-9]{2}"
_MARKER = re.compile(r"[ \t>]*(?:(?:[-*+]|[0-9]{1,9}[.)]) +(?:\[[ xX]\] +)?)?")
# What may stand after the bracket: a full stop, or the end of a person's bold or italics.
_CLOSING_MARKS = " \t\n.。*_~"
_OPENING = re.compile(rf"(?:(?P<day>{_DAY})(?=[,;]|\Z)|(?=done {_DAY}))")
# A value that could be taken for the bracket's own punctuation stands in quotes, with `"` doubled.
_QUOTED = r'"(?:[^"]|"")*+"'
_QUOTED_IN_BRACKET = re.compile(rf"(?:(?<=; was )|(?<=, from )){_QUOTED}(?= from {_DAY}|[;)])")
_CLAUSE_START = re.compile(rf"[();]|,(?= (?:done {_DAY}|was ))")
_WAS = re.compile(r"[;,] ?was:? (.+)", re.DOTALL)
_VALUE_AND_START = re.compile(rf"(.+) from ({_DAY})(?:,.*)?", re.DOTALL)
_DONE = re.compile(rf"(?:[;,] ?)?done ({_DAY})")
# Chinese and Japanese keyboards type these.
_NARROW = str.maketrans("（），；", "(),;")


class Earlier(NamedTuple):
    """A former value, and the day on which it began if that is known."""

    value: str
    since: date | None


@dataclass(frozen=True)
class FactLine:
    """A line in parts. The text and the values are Markdown, spelled as on the line.

    `clauses` is what the bracket holds after its day and source, each as typed, with its `;`.
    """

    marker: str
    text: str
    day: date | None = None
    typed_source: str = ""
    clauses: tuple[str, ...] = ()
    opening: str = " ("
    closing: str = ")"

    @property
    def bracket(self) -> str:
        """All of the line after its text, or "" if it has no bracket."""
        inside = f"{self.day or ''}{self.typed_source}{''.join(self.clauses)}"
        return f"{self.opening}{inside}{self.closing}" if inside else ""

    @property
    def line(self) -> str:
        return f"{self.marker}{self.text}{self.bracket}"

    @property
    def source(self) -> str | None:
        """Where it came from, or who said it: `, from ChatGPT` and `, Noor` are both sources."""
        return _unquoted(self.typed_source[1:].strip().removeprefix("from ")) or None

    @property
    def ticked(self) -> bool | None:
        """Whether a to-do is ticked. None for any other line."""
        return "[ ]" not in self.marker if "[" in self.marker else None

    @property
    def done(self) -> date | None:
        found = next(filter(None, map(_DONE.match, self.clauses)), None)
        return read_day(found[1]) if found else None

    @property
    def earlier(self) -> list[Earlier]:
        """The chain of former values, newest first."""
        return [earlier for clause in self.clauses if (earlier := _earlier(clause))]

    def changed(self, text: str, was: str, day: date, source: str | None = None) -> "FactLine":
        """With a new text as of `day`, and the value that it replaces at the head of the chain."""
        start = f" from {self.day}" if self.day else ""
        clauses = [clause if clause[0] != "d" else f"; {clause}" for clause in self.clauses]
        head = next((at for at, clause in enumerate(clauses) if _earlier(clause)), len(clauses))
        # Further back in the chain, a comma would read as part of a value.
        clauses[head:] = [f";{clause[1:]}" for clause in clauses[head:]]
        clauses.insert(head, f"; was {_quoted(was)}{start}")
        return replace(
            self, text=text, day=day, typed_source=_typed(source), clauses=tuple(clauses)
        )

    def said_after(self, day: date) -> bool:
        """Whether it is known to have been first said after that day."""
        starts = [self.day, *(earlier.since for earlier in self.earlier)]
        return all(start is not None and start > day for start in starts)

    def held_on(self, day: date) -> Earlier | None:
        """The former value that held at the end of that day. None if the text did, or nothing."""
        if self.day is None or self.day <= day:
            return None
        return next((one for one in self.earlier if one.since is None or one.since <= day), None)


def new_fact(
    text: str, day: date | None, source: str | None = None, marker: str = "- "
) -> FactLine:
    """A fact that has no past yet. Only a dated one can have a source."""
    return FactLine(marker, text, day, _typed(source) if day else "")


def read_fact(line: str) -> FactLine:
    """Read a bullet, a to-do or bare text. Without a bracket of ours, all of it is the text."""
    found = _MARKER.match(line)
    marker = found[0] if found else ""
    rest = line[len(marker) :]
    return _with_bracket(marker, rest) or FactLine(marker, rest)


def without_bracket(line: str) -> str:
    """What the line says now: its marker and its text, without its date, source and past."""
    fact = read_fact(line)
    marks_left_open = fact.opening.strip() in ("(", "（")
    return fact.marker + fact.text + (fact.closing[1:] if marks_left_open else "")


def _with_bracket(marker: str, rest: str) -> FactLine | None:
    end = len(rest.rstrip(_CLOSING_MARKS)) - 1
    if not rest.endswith((")", "）"), 0, end + 1):
        return None
    # The same length as the text, but with only the punctuation that counts.
    shape = _QUOTED_IN_BRACKET.sub(lambda quoted: "x" * len(quoted[0]), rest).translate(_NARROW)
    start = _opening_bracket(shape, end)
    is_link = start is not None and shape.endswith("]", 0, start)
    opening = None if start is None or is_link else _OPENING.match(shape, start + 1, end)
    if start is None or opening is None:
        return None
    day = read_day(opening["day"] or "")
    if opening["day"] and day is None:
        return None
    clauses = _clauses(rest[opening.end() : end], shape[opening.end() : end])
    has_source = bool(clauses) and clauses[0].translate(_NARROW)[0] == ","
    source = clauses.pop(0) if has_source and not _is_known(clauses[0]) else ""
    text = _before_bracket(rest[:start])
    return FactLine(
        marker, text, day, source, tuple(clauses), rest[len(text) : start + 1], rest[end:]
    )


def _opening_bracket(shape: str, end: int) -> int | None:
    depth = 0
    for at in range(end, -1, -1):
        depth += {")": 1, "(": -1}.get(shape[at], 0)
        if depth == 0:
            return at
    return None


def _before_bracket(text: str) -> str:
    """Without the space before the bracket, and any bold or italics that open after that space."""
    unmarked = text.rstrip("*_~")
    return unmarked.rstrip() if unmarked[-1:].isspace() else text


def _clauses(inside: str, shape: str) -> list[str]:
    marks, depth = [0], 0
    for mark in _CLAUSE_START.finditer(shape):
        depth += {"(": 1, ")": -1}.get(mark[0], 0)
        # People type `, was` for `; was`. After the first clause that may be part of a value.
        if depth == 0 and (mark[0] == ";" or (mark[0] == "," and len(marks) == 1)):
            marks.append(mark.start())
    starts, in_a_value = [], False
    for start, end in pairwise([*marks, len(inside)]):
        piece = inside[start:end]
        # A value that nobody put in quotes runs on past a `;`, up to its `from`.
        if piece and (_is_known(piece) or not in_a_value):
            starts.append(start)
            in_a_value = _earlier(piece) is not None
        in_a_value = in_a_value and not _VALUE_AND_START.fullmatch(shape[start:end])
    return [inside[start:end] for start, end in pairwise([*starts, len(inside)])]


def _is_known(clause: str) -> bool:
    return bool(_earlier(clause) or _DONE.match(clause))


def _earlier(clause: str) -> Earlier | None:
    was = _WAS.fullmatch(clause[:1].translate(_NARROW) + clause[1:])
    if was is None:
        return None
    value = was[1].strip()
    dated = None if re.fullmatch(_QUOTED, value) else _VALUE_AND_START.fullmatch(value)
    since = read_day(dated[2]) if dated else None
    return Earlier(_unquoted(dated[1] if dated and since else value), since)


def _typed(source: str | None) -> str:
    return f", from {_quoted(source)}" if source else ""


def _needs_quotes(value: str) -> bool:
    shape = value.translate(_NARROW)
    has_stray_bracket = _opening_bracket(f"({shape})", len(shape) + 1) != 0
    has_stray_quote = value.startswith('"') and (value.count('"') % 2 == 1 or "(" in shape)
    looks_like_a_clause = re.search(rf';| from {_DAY}|, (?:was|done|from ")', shape) is not None
    return has_stray_bracket or has_stray_quote or looks_like_a_clause or _unquoted(value) != value


def _quoted(value: str) -> str:
    return '"' + value.replace('"', '""') + '"' if _needs_quotes(value) else value


def _unquoted(value: str) -> str:
    """Quotes that the value did not need are the writer's own, and stay."""
    inside = value[1:-1].replace('""', '"')
    return inside if re.fullmatch(_QUOTED, value) and _needs_quotes(inside) else value
