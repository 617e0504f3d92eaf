"""The numbers behind the charts."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple

from napsac.dashboard.files import File
from napsac.format import paths
from napsac.format.notes import Note, read_notes
from napsac.store.tree import Page
from napsac.text.plain import plural
from napsac.upkeep.journals.totals import add_up

_STEPS = 100
_DAY = timedelta(days=1)
_SHORTEST_SPAN = 7 * _DAY


class Growth(NamedTuple):
    """How many of today's files there were, at even steps from `start` until today."""

    start: date
    counts: list[int]


class Bar(NamedTuple):
    month: date
    size: Decimal
    label: str


class Series(NamedTuple):
    total: str
    bars: list[Bar]  # newest first


class Journal(NamedTuple):
    page: Page
    name: str
    notes: int
    uncounted: int
    series: list[Series]  # one for each unit, the most used first


def growth(pages: list[Page], files: dict[Page, File], today: date) -> Growth:
    # An imported or restored file is older than its page.
    births = sorted(min(p.created.date(), files[p].day if p in files else today) for p in pages)
    first = min([*births, today - _SHORTEST_SPAN])
    start = max(first, date.min + _DAY) - _DAY
    days = (start + (today - start) * step / _STEPS for step in range(_STEPS + 1))
    return Growth(start, [bisect_right(births, day) for day in days])


def journals(files: list[File]) -> Iterator[Journal]:
    """The one in which a note was last made comes first."""
    parts: defaultdict[str, list[File]] = defaultdict(list)
    for file in files:
        if paths.is_under(file.page.path, paths.JOURNAL):
            parts[paths.journal_of(file.page.path) or file.page.path].append(file)
    for name, its_parts in sorted(parts.items(), key=_last_day, reverse=True):
        notes = [note for part in its_parts for note in read_notes(part.document.body)]
        total = add_up(name, notes, by="month")
        series = [
            Series(
                unit.figure,
                [
                    Bar(_month(str(one.group)), abs(one.amount), one.figure)
                    for one in reversed(total.groups)
                    if one.unit == unit.unit
                ],
            )
            for unit in sorted(total.sums, key=lambda unit: -unit.notes)
        ]
        uncounted = len(total.uncounted) if series else 0
        yield Journal(its_parts[0].page, name, len(notes), uncounted, series or [_counted(notes)])


def _last_day(journal: tuple[str, list[File]]) -> date:
    return max(part.day for part in journal[1])


def _counted(notes: list[Note]) -> Series:
    """For a journal without figures."""
    counts = sorted(Counter(_month(note.day[:7]) for note in notes if note.day).items())
    bars = [Bar(month, Decimal(count), plural(count, "note")) for month, count in reversed(counts)]
    return Series(plural(len(notes), "note"), bars)


def _month(text: str) -> date:
    return date.fromisoformat(f"{text}-01")
