"""Which rows stay on `_index`, and which subpage takes each of the others. Pure."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date, datetime
from enum import IntEnum
from functools import cached_property
from itertools import count

from napsac.format import housekeeping, paths
from napsac.format.budget import characters_in
from napsac.format.rows import Row, read_row
from napsac.store.index import sizes
from napsac.store.index.page import Entry
from napsac.store.index.pages import Index
from napsac.store.tree import Page

_MOST_CHARACTERS = characters_in(housekeeping.START_TOKENS)
# Folding leaves some room, so that the next few writes need not fold again.
_CHARACTERS_LEFT = _MOST_CHARACTERS * 9 // 10
_LONGEST_ROW = _MOST_CHARACTERS // 4
# The share of `_index` that its subpages may take, with their lines and headings.
_CHARACTERS_FOR_SUBPAGES = _MOST_CHARACTERS * 9 // 20
# People's notes push rows out only this far. Beyond it, `check` asks them to move the notes.
_CHARACTERS_FOR_NOTES = _MOST_CHARACTERS // 3
# A subpage is left room for a model to add rows, and for the connector's own wrapping.
_FULL_SUBPAGE = housekeeping.LARGEST_PAGE_CHARACTERS * 9 // 10


class Rank(IntEnum):
    """The lowest leave first. From `PROFILE` up, a row leaves only to keep within the tokens."""

    ENDED = 0
    DRAFT = 1
    ORDINARY = 2
    PROFILE = 3
    OPEN = 4
    OPEN_LIST = 5
    JUST_WRITTEN = 6
    ALWAYS_LOADED = 7


@dataclass(frozen=True, eq=False)
class Listed:
    """A file, what its row should say, and the rows that it has."""

    file: Page
    details: str
    entries: list[Entry]
    # Whether it has a quiet row that no edit of the file has outdated.
    is_quiet: bool
    is_just_written: bool
    today: date

    @cached_property
    def directory(self) -> str:
        return paths.valid_directory(self.file.path)

    @cached_property
    def row(self) -> Row:
        return read_row(self.file.path, self.details)

    @cached_property
    def length(self) -> int:
        return sizes.row_length(self.file.title, self.details)

    @cached_property
    def rank(self) -> Rank:
        if self.length > _LONGEST_ROW:
            return Rank.ENDED
        if is_always_loaded(self.file):
            return Rank.ALWAYS_LOADED
        if self.is_just_written and self.row.updated == self.today:
            return Rank.JUST_WRITTEN
        # What a person nested under a row would be left behind if the row moved.
        if any(entry.block.get("has_children") and not entry.subpage for entry in self.entries):
            return Rank.OPEN
        if self.row.expired(self.today):
            return Rank.ENDED
        if self.file.path in (*housekeeping.OPEN_LISTS, housekeeping.DATES):
            return Rank.OPEN_LIST
        ranks = {
            paths.NOW: Rank.OPEN,
            paths.PROFILES: Rank.PROFILE,
            housekeeping.DRAFTS: Rank.DRAFT,
        }
        return ranks.get(self.directory, Rank.ORDINARY)

    @property
    def claim(self) -> tuple[Rank, date, datetime, str]:
        """Its claim to a place on `_index`."""
        return self.rank, self.row.updated or date.min, self.file.edited, self.file.path


def is_always_loaded(file: Page) -> bool:
    return paths.respell(file.path) in (paths.PREFERENCES, paths.SHARED_MEMORIES)


@dataclass(eq=False)
class Subpage:
    """A page of quiet rows, as it will be."""

    title: str
    directory: str
    # None if it is yet to be made.
    page: Page | None
    is_on_index: bool = False
    is_read: bool = True
    has_notes: bool = False
    length: int = 0
    kept: list[tuple[Listed, Entry]] = field(default_factory=list)
    added: list[Listed] = field(default_factory=list)

    @property
    def has_rows(self) -> bool:
        return not self.is_read or bool(self.kept or self.added)

    @property
    def is_empty(self) -> bool:
        return not (self.has_rows or self.has_notes)

    def has_room_for(self, one: Listed) -> bool:
        rows = len(self.kept) + len(self.added)
        fits = rows < housekeeping.ROWS_ON_A_PAGE and self.length + one.length <= _FULL_SUBPAGE
        return fits or self.is_empty


@dataclass
class Arrangement:
    on_index: list[Listed]
    subpages: list[Subpage]
    # Subpages that would take rows, and must be read before this arrangement can be made.
    to_read: list[Page] = field(default_factory=list)


def places_in_directories(files: list[Page]) -> dict[str, int]:
    """Each file's number within its directory, by id, oldest first.

    A quiet row goes to the subpage that this number points to. The number hardly ever changes,
    so a later write can find the row without reading all the subpages.
    """
    places: dict[str, int] = {}
    counts: Counter[str] = Counter()
    for file in sorted(files, key=lambda file: (file.created, file.path)):
        directory = paths.valid_directory(file.path)
        places[file.id] = counts[directory]
        counts[directory] += 1
    return places


def arrange(index: Index, files: list[Listed], places: dict[str, int], fixed: int) -> Arrangement:
    """`fixed` is the length of what `_index` holds besides rows, subpages and people's notes."""
    fixed += min(sizes.characters_of(index.top.peoples_blocks), _CHARACTERS_FOR_NOTES)
    subpages = [_subpage(index, page) for page in index.subpages]
    for_subpages = _length_on_index(subpages)
    while True:
        # The lines that lead to new subpages take room too, which may push out more rows.
        led = {subpage.directory for subpage in subpages if subpage.is_on_index}
        staying = _staying(files, fixed + for_subpages, led)
        arrangement = _place_the_rest(index, files, staying, places)
        subpages = [subpage for subpage in arrangement.subpages if not subpage.is_empty]
        if arrangement.to_read or _length_on_index(subpages) <= for_subpages:
            return arrangement
        for_subpages = _length_on_index(subpages)


def as_they_are(index: Index, files: list[Listed]) -> Arrangement:
    """Every row stays on its page, for a workspace that takes no more blocks."""
    subpages = {page: _subpage(index, page) for page in index.subpages}
    on_index = []
    for one in files:
        if one.entries and (page := one.entries[0].subpage):
            subpages[page].kept.append((one, one.entries[0]))
        else:
            on_index.append(one)
    return Arrangement(on_index, list(subpages.values()))


def _staying(files: list[Listed], fixed: int, headed: set[str]) -> list[Listed]:
    """`fixed` includes the headings of the directories in `headed`."""

    def length(rows: list[Listed]) -> int:
        headings = {one.directory for one in rows} - headed
        return fixed + sum(one.length for one in rows) + sum(map(_heading_length, headings))

    by_claim = sorted(files, key=lambda one: one.claim, reverse=True)
    needed = [one for one in by_claim if one.rank > Rank.ORDINARY]
    # The lowest rank whose rows come back from a subpage though their files were not edited.
    returning = Rank.PROFILE if length(needed) <= _CHARACTERS_LEFT else Rank.ALWAYS_LOADED
    rows = [one for one in by_claim if not one.is_quiet or one.rank >= returning]
    if len(rows) > housekeeping.MOST_ROWS or length(rows) > _MOST_CHARACTERS:
        needed = [one for one in rows if one.rank > Rank.ORDINARY]
        staying = len(needed) if length(needed) <= _MOST_CHARACTERS else 0
        del rows[max(housekeeping.ROWS_LEFT, staying) :]
        while len(rows) > staying and length(rows) > _CHARACTERS_LEFT:
            rows.pop()
    return rows


def _place_the_rest(
    index: Index, files: list[Listed], staying: list[Listed], places: dict[str, int]
) -> Arrangement:
    existing = {page: _subpage(index, page) for page in index.subpages}
    stay = set(staying)
    homeless = []
    for one in (one for one in files if one not in stay):
        at_home = (entry for entry in one.entries if entry.heading == one.directory)
        entry = next((entry for entry in at_home if entry.subpage), None)
        if entry and entry.subpage:
            existing[entry.subpage].kept.append((one, entry))
            existing[entry.subpage].length += one.length
        else:
            homeless.append(one)
    for subpage in existing.values():
        if subpage.length > housekeeping.LARGEST_PAGE_CHARACTERS:
            while subpage.length > _FULL_SUBPAGE and subpage.kept:
                homeless.append(subpage.kept.pop()[0])
                subpage.length -= homeless[-1].length

    arrangement = Arrangement(staying, list(existing.values()))
    shelves: dict[str, list[Subpage]] = {}
    for one in sorted(homeless, key=lambda one: places[one.file.id]):
        if one.directory not in shelves:
            shelves[one.directory] = [existing[page] for page in index.subpages_of(one.directory)]
        _shelve(one, shelves[one.directory], places[one.file.id], arrangement)
    _show_on_index(arrangement.subpages)
    return arrangement


def _shelve(one: Listed, shelf: list[Subpage], place: int, arrangement: Arrangement) -> None:
    """Put a row on the first of its directory's subpages that has room, from its own onwards."""
    for subpage in shelf[place // housekeeping.ROWS_ON_A_PAGE :]:
        if subpage.page and not subpage.is_read:
            arrangement.to_read.append(subpage.page)
            return
        if subpage.has_room_for(one):
            break
    else:
        taken = {subpage.title for subpage in shelf}
        titles = (housekeeping.quiet_title(one.directory, number) for number in count(1))
        subpage = Subpage(
            next(title for title in titles if title not in taken), one.directory, None
        )
        shelf.append(subpage)
        arrangement.subpages.append(subpage)
    subpage.added.append(one)
    subpage.length += one.length


def _show_on_index(subpages: list[Subpage]) -> None:
    """Choose the new subpages that `_index` has room to show: first pages first, then by size."""
    new = [subpage for subpage in subpages if subpage.page is None]
    shown = [subpage for subpage in subpages if subpage.is_on_index]
    for subpage in sorted(new, key=lambda one: (one.title.count("/"), -one.length)):
        subpage.is_on_index = True
        if _length_on_index([*shown, subpage]) <= _CHARACTERS_FOR_SUBPAGES:
            shown.append(subpage)
        else:
            subpage.is_on_index = False


def _subpage(index: Index, page: Page) -> Subpage:
    read = index.opened.get(page)
    rows = {entry.block["id"] for entry in read.entries} if read else set()
    others = [block for block in read.blocks if block["id"] not in rows] if read else []
    has_nested_notes = bool(read and any(block.get("has_children") for block in read.blocks))
    return Subpage(
        page.title,
        page.directory,
        page,
        is_on_index=bool(index.page and page.parent_id == index.page.id),
        is_read=read is not None,
        has_notes=bool(others) or has_nested_notes,
        length=sizes.characters_of(others),
    )


def _length_on_index(subpages: list[Subpage]) -> int:
    """What these subpages add to `_index`: their own blocks, their lines, and the headings."""
    titles = [subpage.title for subpage in subpages if subpage.is_on_index]
    directories = {subpage.directory for subpage in subpages if subpage.is_on_index}
    lines = len(directories)
    if len(titles) < len(subpages):
        titles.append(housekeeping.MORE_PAGES)
        lines += 1
    each_page = sizes.SUBPAGE + sizes.MENTION + len(", ")
    return (
        sum(each_page + 2 * sizes.text_length(title) for title in titles)
        + lines * (sizes.LINE + len(housekeeping.QUIET_LINE))
        + sum(map(_heading_length, directories))
    )


def _heading_length(directory: str) -> int:
    return sizes.LINE + len(directory)
