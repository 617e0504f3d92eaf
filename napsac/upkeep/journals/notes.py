"""The notes on a journal's page."""

from napsac.format import notes
from napsac.format.notes import UNTYPED, Note
from napsac.markdown.document import Document

__all__ = ["UNTYPED", "Note", "read_notes"]


def read_notes(journal: Document) -> list[Note]:
    return notes.read_notes(journal.body)
