"""Moving lines into a journal: a twin's notes, and the closed lines of a list under `now/`."""

from napsac.format.housekeeping import DONE_JOURNAL
from napsac.markdown.document import Document, join
from napsac.markdown.nodes import Node
from napsac.store import placing
from napsac.store.change import Change
from napsac.store.journals.parts import next_header, present_pages
from napsac.store.merging import COPYING, as_one, marked_for_copying, with_notes
from napsac.store.session import Session
from napsac.store.tree import Page


def can_be_copied(nodes: list[Node]) -> bool:
    """A subpage or an upload cannot be made again from its text."""
    return not any(below.is_fixed for node in nodes for below in node.descendants())


def merge_twin(session: Session, twin: Page, into: Page) -> None:
    journal = session.read(into)
    marked = _mark(session, twin, session.read(twin), journal)
    _rewrite(session, into, journal, as_one([journal, marked]).text)
    placing.put_away(session, [twin])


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
    change = Change.rewriting(page, old, text)
    session.save(change, keep=False, renews=False, remedy="the same repair finishes it")
    return session.read(page)
