"""The lines that a small edit changed, as a diff, and taking that edit back. Pure."""

import re
from dataclasses import dataclass, field

from napsac.markdown.link_syntax import with_comparable_links
from napsac.rewrite.alignment import common

PLACE = re.compile(r"@@ line (\d{1,9})")


@dataclass
class _Hunk:
    start: int  # among the lines of the text after the edit
    removed: list[str] = field(default_factory=list)
    added: list[str] = field(default_factory=list)


def patch_between(old_text: str, new_text: str) -> str:
    old, new = _lines(old_text), _lines(new_text)
    lines = []
    old_start = new_start = 0
    for old_end, new_end in [*common(old, new), (len(old), len(new))]:
        if old_start < old_end or new_start < new_end:
            lines.append(f"@@ line {new_start + 1}")
            lines += [f"-{line}" for line in old[old_start:old_end]]
            lines += [f"+{line}" for line in new[new_start:new_end]]
        old_start, new_start = old_end + 1, new_end + 1
    return "\n".join(lines)


def reverted(text: str, patch: str) -> str:
    """The text without the patch's edit. Lines that were added or changed since then stay."""
    lines = _lines(text)
    # From the bottom up, so that the places above still hold.
    for hunk in reversed(_hunks(patch)):
        start = _nearest_place(lines, hunk)
        if start is None:
            lines[hunk.start : hunk.start] = hunk.removed
        else:
            lines[start : start + len(hunk.added)] = hunk.removed
    return "\n".join(lines) + "\n"


def _lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n")


def _hunks(patch: str) -> list[_Hunk]:
    hunks = [_Hunk(0)]
    for line in patch.split("\n"):
        if place := PLACE.fullmatch(line):
            hunks.append(_Hunk(int(place[1]) - 1))
        elif line.startswith("-"):
            hunks[-1].removed.append(line[1:])
        elif line.startswith("+"):
            hunks[-1].added.append(line[1:])
    return hunks


def _nearest_place(lines: list[str], hunk: _Hunk) -> int | None:
    """Where the added lines stand now. Notion may have respelled their links."""
    present = list(map(with_comparable_links, lines))
    added = list(map(with_comparable_links, hunk.added))
    places = (at for at in range(len(lines) + 1) if present[at : at + len(added)] == added)
    return min(places, key=lambda at: abs(at - hunk.start), default=None)
