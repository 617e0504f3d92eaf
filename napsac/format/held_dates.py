"""Header lines that hold a page's date through a restore, a move or a repair.

Notion counts those as edits. As for an import, `updated` then gives the page's real date.
"""

import re
from datetime import date

from napsac.format import dates
from napsac.format.header import Header

_HELD_LINE = re.compile(r" *(?:updated|imported): [\d-]{10} # (?:restored|not an edit|edited)")


def with_held_date(
    header: Header | None, day: date, today: date, remark: str = "not an edit"
) -> Header:
    header = without_held_date(header) or Header()
    if dates.read_day(header.word("updated")) != day:
        header = header.adding("updated", f"{day} # {remark}")
    return header.adding("imported", f"{today} # {remark}")


def renewed(header: Header, today: date) -> Header | None:
    """A header that dates its file today, for an edit on the day of an import, restore or move."""
    own = without_held_date(header)
    if own is None or dates.page_date(own, today) == today:
        return own
    return own.adding("updated", f"{today} # edited")


def without_held_date(header: Header | None) -> Header | None:
    if header is None or not any(map(_HELD_LINE.fullmatch, header.lines)):
        return header
    lines = tuple(line for line in header.lines if not _HELD_LINE.fullmatch(line))
    return Header(lines) if lines else None
