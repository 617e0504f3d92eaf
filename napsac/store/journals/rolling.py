"""Keeping a journal's pages small: rolling over, and splitting a part that is too long already."""

from collections.abc import Collection, Sequence
from datetime import date

from napsac.format import paths
from napsac.format.housekeeping import FULL_JOURNAL_CHARACTERS, NOTES_TO_ROLL_OVER, part_path
from napsac.format.notes import Note, read_notes
from napsac.markdown.blocks import body_of, kind_of
from napsac.markdown.document import Document, join
from napsac.markdown.nodes import Kind, Node
from napsac.markdown.writer import write_nodes
from napsac.store import placing
from napsac.store.journals.gathering import can_be_copied, merge_twin
from napsac.store.journals.parts import day_of_part, earlier_parts, present_pages
from napsac.store.merging import COPYING
from napsac.store.session import Session
from napsac.store.tree import Page


def last_day(notes: Sequence[Note], today: date) -> date | None:
    """The day of the latest note. One that is dated ahead does not count."""
    days = [note.day for note in notes if "" < note.day <= str(today)]
    return date.fromisoformat(max(days)) if days else None


def length_in_notion(text: str) -> int:
    """Notion's Markdown puts a backslash before each dollar sign."""
    return len(text) + text.count("$")


def is_due(journal: str, notes: int, characters: int, last: date, day: date) -> bool:
    """Whether a page is closed before a note of that `day` would bring it to this length."""
    is_months_end = notes >= NOTES_TO_ROLL_OVER and day.replace(day=1) > last
    is_full = notes > 0 and characters > FULL_JOURNAL_CHARACTERS
    # The very longest paths leave no room for a part's ending.
    return (is_months_end or is_full) and paths.is_valid(f"{part_path(journal, last)}-999")


def roll_over(session: Session, journal: str, last: date) -> str:
    """Retitle the present page as a part, whose path is returned. No note is retyped."""
    pages = present_pages(session.tree, journal)
    if len(pages) > 1 and not session.dry_run:
        pages = _settle_twins(session, pages)
    # Parts sort by their titles, also when the last notes were backdated.
    day = max([last, *map(day_of_part, earlier_parts(session.tree, journal))])
    for page in pages:
        path = _free_path(journal, day, {paths.respell(file.path) for file in session.tree.files})
        placing.move_with_versions(session, page, path)
    return path


def _settle_twins(session: Session, twins: list[Page]) -> list[Page]:
    """Twins become a part each, once no note is on two of them and all are equally private."""
    openings = {page: session.read_opening(page) for page in twins}
    half_merged = [page for page in twins[1:] if COPYING in openings[page].header.fields]
    for page in half_merged:
        merge_twin(session, page, twins[0])
    left = [page for page in twins if page not in half_merged]
    if any(opening.private for opening in openings.values()):
        session.make_private(left)
    return left


def _free_path(journal: str, day: date, taken: Collection[str]) -> str:
    return next(path for path in paths.with_numbers(part_path(journal, day)) if path not in taken)


def pieces_of(part: Page, document: Document) -> list[tuple[date, str]]:
    """The parts that it would have become by rolling over: each one's last day, and its text.

    It stays in one piece if something on it cannot be copied.
    """
    nodes = [node for node in document.nodes if not _is_unfinished_piece(node)]
    journal, end = paths.journal_of(part.path) or "", day_of_part(part)
    if not can_be_copied(nodes):
        return [(end, document.text)]
    pieces: list[tuple[date, list[Node]]] = []
    heading: list[Node] = []
    piece: list[Node] = []
    last, size = date.min, 0
    for node in nodes:
        text = write_nodes([node])
        day = last_day(read_notes(text), end) or last
        length = length_in_notion(f"{text}\n\n")
        if is_due(journal, len(piece), size + length, last, day):
            pieces.append((last if last > date.min else end, piece))
            # A heading may give the notes below it their day.
            piece, size = [] if node.kind == Kind.HEADING else [*heading], 0
        heading = [node] if node.kind == Kind.HEADING else heading
        piece.append(node)
        last, size = max(last, day), size + length
    pieces.append((end, piece))
    return [(day, join(document.frontmatter, write_nodes(piece))) for day, piece in pieces]


def split(session: Session, part: Page) -> None:
    """Make its pieces as its own subpages, and then retitle it as a directory.

    That one request turns the pieces into files and the old page into none, so wherever this
    stops, each note is in exactly one file. The directory is then emptied and archived.
    """
    document, journal = session.read(part), paths.journal_of(part.path) or ""
    left_over = filter(_is_unfinished_piece, document.nodes)
    placing.put_away(
        session, [Page.from_block(node.block, part.id) for node in left_over], trash=True
    )
    taken = {paths.respell(file.path) for file in session.tree.files if file.id != part.id}
    for day, text in pieces_of(part, document):
        path = _free_path(journal, day, taken)
        taken.add(path)
        placing.create_page(session, part.id, path, Document.from_text(text).blocks)
    placing.retitle(session, part, f"{part.path}/")


def _is_unfinished_piece(node: Node) -> bool:
    is_page = kind_of(node.block) == "child_page"
    return is_page and paths.is_earlier_part(body_of(node.block)["title"])
