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
# `2026-02-03.md`, `2026_02_03 Tuesday.md`, `2026/02/03.md`, or Dendron's `journal.2026.02.03.md`.
_DAILY_NOTE = re.compile(r"(?:^|/|journal\.)(\d{4})[-_./](\d\d)[-_./](\d\d)(?!\d)[^/]*$")


def stamped(header: Header | None, original_name: str, imported: str) -> Header:
    """A daily note is dated by its name, unless it says when it was `updated`."""
    header = header or Header()
    named, today = _day_in_name(original_name), dates.read_day(imported) or date.max
    if named and named <= today and not dates.read_day(header.word("updated")):
        header = header.adding("updated", f"{named} {_FROM_ITS_NAME}")
    return header.adding(ORIGINAL_NAME, original_name).adding(IMPORTED, imported)


def _day_in_name(name: str) -> date | None:
    found = _DAILY_NOTE.search(name)
    return dates.read_day("-".join(found.groups())) if found else None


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
