"""The empty `context/general` that init makes, which holds nobody's words. Pure."""

from napsac.format.held_dates import without_held_date
from napsac.format.rules import STARTER_HEADER
from napsac.markdown.document import Document

STARTER = STARTER_HEADER.frontmatter + "\n"


def has_starter_header(document: Document) -> bool:
    return without_held_date(document.frontmatter) == STARTER_HEADER


def is_starter(document: Document) -> bool:
    return has_starter_header(document) and not document.body
