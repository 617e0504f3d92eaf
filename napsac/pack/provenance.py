"""The two header keys that a migration adds, and an export takes off again. Pure."""

from napsac.format import dates
from napsac.format.header import Header

IMPORTED = "imported"
ORIGINAL_NAME = "imported_from"
# In place of the date while a page takes several requests, so that a rerun knows its own work.
UNFINISHED = "unfinished"


def stamped(header: Header | None, original_name: str | None, imported: str) -> Header:
    header = header or Header()
    if original_name:
        header = header.adding(ORIGINAL_NAME, original_name)
    return header.adding(IMPORTED, imported)


def unstamped(header: Header | None) -> Header | None:
    value = header.word(IMPORTED) if header else ""
    if header is None or not (value == UNFINISHED or dates.read_day(value)):
        return header
    # Only the last of each is ours: the file may have come with keys of the same names.
    ours = {*header.span_of(IMPORTED)[:1], *header.span_of(ORIGINAL_NAME)[:1]}
    lines = tuple(line for at, line in enumerate(header.lines) if at not in ours)
    return Header(lines) if lines else None
