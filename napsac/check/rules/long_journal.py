"""A journal's page is too long for an assistant to read, or was left halfway to being shorter.

`--fix` rolls the journal over, also when that is merely due. It splits a part of over 45,000
characters into several, word for word, and archives the old page with its comments and colours.
"""

from collections.abc import Iterator

from napsac.check.findings import Problem
from napsac.check.journals import RollOver, SplitPart
from napsac.check.repairs import MergeDirectory
from napsac.check.snapshot import Snapshot
from napsac.format import paths
from napsac.format.housekeeping import LARGEST_PAGE_CHARACTERS
from napsac.format.notes import read_notes
from napsac.markdown.document import Document
from napsac.store.journals.parts import earlier_parts, journals_in, present_pages
from napsac.store.journals.rolling import is_due, last_day, length_in_notion, pieces_of
from napsac.store.tree import Page

SEVERITY = "warning"
_TOO_LONG = f"It has over {LARGEST_PAGE_CHARACTERS:,} characters, which is more than hosts show."


def check(snapshot: Snapshot) -> Iterator[Problem]:
    tree, home = snapshot.tree, snapshot.tree.directory(paths.JOURNAL)
    for directory in tree.directories:
        if home and directory.directory and paths.is_earlier_part(directory.title):
            remedy = f"Move its pages to {paths.JOURNAL}, then archive it."
            yield Problem(directory, "It was split.", remedy, MergeDirectory(directory, home))
    for journal in journals_in(tree):
        parts, present = earlier_parts(tree, journal), present_pages(tree, journal)
        if not present and snapshot.sees_every_file:
            message, remedy = f"No {journal} follows this part.", "Add a note."
            yield Problem(parts[-1], message, remedy, RollOver(journal, None))
        # Twins are merged first.
        if len(present) == 1 and present[0] in snapshot.files:
            yield from _roll_over(snapshot, journal, present[0])
        for part in parts:
            if part in snapshot.files:
                yield from _split(part, snapshot.files[part])


def _roll_over(snapshot: Snapshot, journal: str, page: Page) -> Iterator[Problem]:
    document = snapshot.files[page]
    notes, length = read_notes(document.body), length_in_notion(document.text)
    last = last_day(notes, snapshot.today) or page.edited.date()
    if is_due(journal, len(notes), length, last, snapshot.today):
        fits = length <= LARGEST_PAGE_CHARACTERS
        message = "It is due to roll over." if fits else _TOO_LONG
        yield Problem(page, message, "Roll it over.", RollOver(journal, last), is_optional=fits)


def _split(part: Page, document: Document) -> Iterator[Problem]:
    if length_in_notion(document.text) <= LARGEST_PAGE_CHARACTERS:
        return
    if len(pieces_of(part, document)) > 1:
        yield Problem(part, _TOO_LONG, "Split it.", SplitPart(part))
    else:
        remedy = "In Notion, move its first notes to a new part, titled after the last of them."
        yield Problem(part, _TOO_LONG, remedy)
