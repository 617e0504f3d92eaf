"""Moving lines into a journal: a twin's notes, and the closed lines of a list under `now/`."""

import re
from dataclasses import replace
from datetime import date

from napsac.format.facts import read_fact
from napsac.format.housekeeping import DONE_JOURNAL
from napsac.markdown.blocks import own_text
from napsac.markdown.document import Document, join
from napsac.markdown.nodes import Kind, Node
from napsac.markdown.runs import Block
from napsac.search.dates import take_dates
from napsac.store.change import Change
from napsac.store.merging import COPYING, as_one, marked_for_copying, with_notes
from napsac.store.session import Session
from napsac.store.tree import Page
from napsac.text.folding import fold
from napsac.text.secrets import redacted
from napsac.upkeep.journals.parts import next_header, present_pages

# A line that has these goes on after its dates.
_LASTING = re.compile(r"\b(?:since|after|every|start\w*|from(?!.*\b(?:to|until)\b)|20\d\d)\b")


def can_be_copied(nodes: list[Node]) -> bool:
    """A subpage or an upload cannot be made again from its text."""
    return not any(below.is_fixed for node in nodes for below in node.descendants())


def merge_twin(session: Session, twin: Page, into: Page) -> None:
    journal = session.read(into)
    marked = _mark(session, twin, session.read(twin), journal)
    _rewrite(session, into, journal, as_one([journal, marked]).text)
    session.put_away([twin])


def closed_lines(document: Document, today: date, *, past_is_closed: bool) -> list[Block]:
    """Ticked or finished lines with nothing open below them, and plans whose days have passed."""

    def is_closed(node: Node) -> bool:
        fact = read_fact(own_text(node.block))
        if node.kind != Kind.BULLET:
            return node.checked
        return bool(fact.done) or (past_is_closed and _is_past(fact.text, today))

    def has_open_task(node: Node) -> bool:
        return any(one.kind == Kind.TO_DO and not one.checked for one in node.descendants())

    return [
        node.block
        for node in document.nodes
        if is_closed(node) and can_be_copied([node]) and not (has_open_task(node) or node.within)
    ]


def _is_past(text: str, today: date) -> bool:
    """Only if it names a date, and each has a year and is over."""
    days, rest = take_dates(fold(text))
    now = (today.year, today.month, today.day)
    are_over = all(day.year and (day.year, day.month, day.day or 31) < now for day in days)
    return bool(days) and are_over and not _LASTING.search(rest)


def move_to_done(session: Session, page: Page, block_ids: frozenset[str]) -> None:
    """Lines are added there before they are removed here, so a stop loses none."""
    into = next(iter(present_pages(session.tree, DONE_JOURNAL)), None)
    done = session.read(into) if into else Document(next_header(session, DONE_JOURNAL), [], [])
    source = _mark(session, page, session.read(page), done)
    closed = [block for block in source.body_blocks if block["id"] in block_ids]
    header = done.header.setting("sync", "false") if source.private else done.frontmatter
    text = Document(header, [], with_notes(done, source.header, closed)).text
    if into:
        _rewrite(session, into, done, text)
    else:
        session.save(Change.creating(DONE_JOURNAL, text))
    rest = [block for block in source.body_blocks if block["id"] not in block_ids]
    source = _rewrite(session, page, source, Document(source.frontmatter, [], rest).text)
    unmarked = source.header.without(COPYING)
    _rewrite(session, page, source, join(unmarked if unmarked.lines else None, source.body))


def _mark(session: Session, page: Page, source: Document, target: Document) -> Document:
    return _rewrite(session, page, source, join(marked_for_copying(source, target), source.body))


def _rewrite(session: Session, page: Page, old: Document, text: str) -> Document:
    """No version is kept, since every line that leaves one page is on the other."""
    # An error names the file, whose title may hold a secret.
    change = replace(Change.rewriting(page, old, text), path=redacted(page.path))
    session.save(change, keep=False, renews=False, remedy="the same repair finishes it")
    return session.read(page)
