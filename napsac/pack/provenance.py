"""How an import or a restore knows its own pages. Pure.

An import adds lines to a page's header, which come off again on the way out.
"""

import re
from datetime import date

from napsac.format import dates
from napsac.format.header import ORIGINAL_NAME, Header
from napsac.format.held_dates import without_held_date
from napsac.markdown.blocks import rich_texts, walk
from napsac.markdown.document import Document
from napsac.markdown.runs import Block, plain_text

IMPORTED = "imported"
# In place of the date while a page takes several requests, so that a rerun knows its own work.
UNFINISHED = "unfinished"
_FROM_ITS_NAME = "# from its name"
_DAILY_NOTES = [
    # `2026-02-03.md`, `2026_02_03 Tuesday.md`, `2026/02/03.md`, Dendron's `journal.2026.02.03.md`
    re.compile(r"(?:^|/|journal\.)(?P<y>\d{4})[-_./](?P<m>\d\d)[-_./](?P<d>\d\d)(?!\d)[^/]*$"),
    # `20260203.md`, `notes-2026-02-03.md`, but not `due-2026-02-03.md`
    re.compile(
        r"(?:^|/)(?:(?:daily|diary|journal|log|memory|notes?)[ _-])?"
        r"(?P<y>(?:19|20)\d\d)[-_]?(?P<m>\d\d)[-_]?(?P<d>\d\d)\.\w+$",
        re.IGNORECASE,
    ),
    # `Feb 3rd, 2026.md`, also with the id that Notion's export adds
    re.compile(
        r"(?:^|/)(?P<m>[A-Z][a-z]{2})[a-z]* (?P<d>\d\d?)(?:st|nd|rd|th)?,? (?P<y>\d{4})"
        r"(?: [0-9a-f]{32})?\.\w+$"
    ),
]
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def stamped(header: Header | None, original_name: str, imported: str) -> Header:
    """A daily note is dated by its name, unless it says when it was `updated`."""
    header = header or Header()
    named, today = _day_in_name(original_name), dates.read_day(imported) or date.max
    if named and named <= today and not dates.read_day(header.word("updated")):
        header = header.adding("updated", f"{named} {_FROM_ITS_NAME}")
    return header.adding(ORIGINAL_NAME, original_name).adding(IMPORTED, imported)


def _day_in_name(name: str) -> date | None:
    found = next(filter(None, (form.search(name) for form in _DAILY_NOTES)), None)
    if found is None:
        return None
    month = str(_MONTHS.index(found["m"]) + 1) if found["m"] in _MONTHS else found["m"]
    return dates.read_day(f"{found['y']}-{month:0>2}-{found['d']:0>2}")


def unstamped(header: Header | None) -> Header | None:
    header = without_held_date(header)
    value = header.word(IMPORTED) if header else ""
    if header is None or not (value == UNFINISHED or dates.read_day(value)):
        return header
    # Only the last of each is ours: the file may have come with keys of the same names.
    ours = {*header.span_of(IMPORTED)[:1], *header.span_of(ORIGINAL_NAME)[:1]}
    ours |= {at for at in header.span_of("updated") if header.lines[at].endswith(_FROM_ITS_NAME)}
    lines = tuple(line for at, line in enumerate(header.lines) if at not in ours)
    return Header(lines) if lines else None


def holds_only(page: Document, written: list[Document]) -> bool:
    """Whether a run that stopped while writing these can have left all of the page's body."""
    return _texts(page.body_blocks) <= _texts([block for one in written for block in one.blocks])


def _texts(blocks: list[Block]) -> set[str]:
    texts = (plain_text(text) for block in walk(blocks) for text in rich_texts(block))
    return {"".join(text.split()) for text in texts} - {""}
