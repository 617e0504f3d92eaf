"""Adding up the figures in a journal."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from decimal import MAX_PREC, Decimal, localcontext

from napsac.errors import InvalidInput
from napsac.format import dates, paths
from napsac.format.figures import read_figures, unit_named, write_figure
from napsac.format.notes import UNTYPED, Note
from napsac.memory.api import Memory
from napsac.results import Result
from napsac.store.journals.parts import journal_path, read_quickly
from napsac.store.readings import require_all
from napsac.text.plain import plural, shorten

GROUPINGS = ("month", "week", "type")


class Sum(Result):
    """The figures of one unit. `group` is a month, an ISO week or a type, if one was asked for."""

    group: str | None = None
    amount: Decimal
    unit: str
    notes: int

    @property
    def figure(self) -> str:
        return write_figure(self.amount, self.unit)


class Uncounted(Result):
    note: str
    reason: str


class Total(Result):
    path: str
    since: date | None
    until: date | None
    sums: list[Sum]
    groups: list[Sum]
    uncounted: list[Uncounted]

    @property
    def content(self) -> str:
        """All of it in words."""
        lines = [f"{one.group}: {one.figure} ({plural(one.notes, 'note')})" for one in self.groups]
        lines += [f"Total: {one.figure} ({plural(one.notes, 'note')})" for one in self.sums]
        lines = lines or ["No figure was counted."]
        if self.uncounted:
            lines.append(f"Not counted: {plural(len(self.uncounted), 'note')}")
            lines += [f"- {shorten(one.note, 120)} ({one.reason})" for one in self.uncounted]
        return "\n".join(lines)


def total(
    memory: Memory,
    journal: str,
    since: str | date | None = None,
    until: str | date | None = None,
    type: str | None = None,
    by: str | None = None,
) -> Total:
    """Add up the amounts that open a journal's notes, by unit, and name the notes that have none.

    `since` and `until` are days, months such as `2026-12`, or days back such as `30d`. Both count.
    """
    workspace, path = memory.workspace, journal_path(journal)
    today = workspace.local_day()
    first = None if since is None else dates.start_of(since, today)
    last = None if until is None else dates.end_of(until, today)
    if first and last and first > last:
        raise InvalidInput(f"The period ends on {last}, before it begins on {first}.")
    if by not in (None, *GROUPINGS):
        raise InvalidInput(f"Totals are grouped by month, week or type, not by {str(by)[:40]!r}.")
    if type is not None and not paths.slug(type):
        raise InvalidInput("The type is a short word, such as taxi.")
    tree = workspace.tree()
    require_all(tree.unlisted, "Nothing was added up.")
    # No part is passed over for its title's date: a note can be given any day, then or later.
    notes = read_quickly(workspace, tree, path)
    return add_up(path, notes, first, last, type, by)


def add_up(
    path: str,
    notes: Sequence[Note],
    since: date | None = None,
    until: date | None = None,
    type: str | None = None,
    by: str | None = None,
) -> Total:
    """The total of notes that are already read. Pure."""
    wanted = None if type is None else paths.slug(type)
    needs_day = since or until or by in ("month", "week")
    first, last = str(since or date.min), str(until or date.max)
    counted: list[tuple[Note, Decimal, str]] = []
    uncounted = []
    for note, figure in zip(notes, read_figures([note.text for note in notes]), strict=True):
        if note.day and not first <= note.day <= last:
            continue
        if wanted and note.type != wanted:
            if note.type == UNTYPED and wanted.replace("-", " ") in note.text.lower():
                uncounted.append(Uncounted(note=_as_typed(note), reason="it has no type"))
            continue
        amount, unit, doubt = figure
        if amount is None or (needs_day and not note.day):
            uncounted.append(Uncounted(note=_as_typed(note), reason=doubt or "it has no date"))
        else:
            counted.append((note, amount, unit))
    sums, groups = _sums(counted, None), _sums(counted, by) if by else []
    return Total(path=path, since=since, until=until, sums=sums, groups=groups, uncounted=uncounted)


def _as_typed(note: Note) -> str:
    return note.dated if note.type == UNTYPED else note.line


def _sums(counted: list[tuple[Note, Decimal, str]], by: str | None) -> list[Sum]:
    units = {unit for _, _, unit in counted}
    amounts: defaultdict[tuple[str, str], list[Decimal]] = defaultdict(list)
    for note, amount, unit in counted:
        # `steps: 9,000` goes with `steps: 800 steps`, and `1 coffee` with `2 coffees`.
        name = unit or unit_named(note.type)
        spellings = (f"{name}s", f"{name}es", name) if len(name) > 2 else (name,)
        shared = next(filter(units.__contains__, spellings), unit)
        amounts[_group(note, by), shared].append(amount)
    with localcontext(prec=MAX_PREC):
        return [
            Sum(group=group or None, amount=sum(figures, Decimal()), unit=unit, notes=len(figures))
            for (group, unit), figures in sorted(amounts.items())
        ]


def _group(note: Note, by: str | None) -> str:
    if by == "week":
        year, week, _ = date.fromisoformat(note.day).isocalendar()
        return f"{year}-W{week:02}"
    return {"month": note.day[:7], "type": note.type}.get(by or "", "")
