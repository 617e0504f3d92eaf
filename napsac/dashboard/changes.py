"""What changed lately, and from what: by the facts' own dates, and by what writes have kept."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from typing import Literal, NamedTuple

from napsac.check.snapshot import Snapshot
from napsac.dashboard.files import File
from napsac.format import paths
from napsac.format.facts import Earlier, FactLine, read_fact
from napsac.format.notes import read_notes
from napsac.markdown.document import Document
from napsac.store.versions import (
    Label,
    Version,
    mark_of,
    own_words,
    versions_on,
)
from napsac.text.plain import plural

LATELY_DAYS = 30
_MOST_APPENDED_LINES = 50
_HEADING_MARK = re.compile("^#+ ")
_Write = tuple[Label, Version]


class Change(NamedTuple):
    day: date
    file: File
    kind: Literal["changed", "done", "new", "noted", "edited"]
    text: str
    earlier: list[Earlier]


def recent_changes(snapshot: Snapshot, files: list[File]) -> list[Change]:
    """Newest first, and within a day those that replaced something first."""
    first = snapshot.today - timedelta(days=LATELY_DAYS)
    writes = _writes_since(first, snapshot)
    changes: list[Change] = []
    for file in files:
        found = [change for change in _dated_changes(file) if change.day >= first]
        found += _kept_changes(file, writes[file.page.id])
        changes += found or ([_plain_edit(file)] if file.day >= first else [])
    return sorted(changes, key=_prominence, reverse=True)


def _prominence(change: Change) -> tuple[date, int, bool, datetime]:
    rank = {"changed": 2, "edited": 0}.get(change.kind, 1)
    return change.day, rank, bool(change.earlier), change.file.page.edited


def _dated_changes(file: File) -> Iterator[Change]:
    for fact in file.facts:
        if fact.done:
            yield Change(fact.done, file, "done", fact.text, fact.earlier)
        elif fact.day:
            kind: Literal["changed", "new"] = "changed" if fact.earlier else "new"
            yield Change(fact.day, file, kind, fact.text, fact.earlier)


def _plain_edit(file: File) -> Change:
    is_journal = paths.is_under(file.page.path, paths.JOURNAL)
    if is_journal and (notes := read_notes(file.document.body)):
        return Change(file.day, file, "noted", notes[-1].text, [])
    return Change(file.day, file, "edited", file.row.description, [])


def _writes_since(first: date, snapshot: Snapshot) -> defaultdict[str, list[_Write]]:
    """What the archive kept, by the file's id, newest first."""
    pages = snapshot.non_files.items()
    versions = [one for page, document in pages for one in versions_on(page, document.blocks)]
    recent = [(one.label, one) for one in versions if one.label and one.label.time >= str(first)]
    writes = defaultdict(list)
    for label, version in sorted(recent, key=lambda one: (one[0].time, one[0].tick), reverse=True):
        writes[label.file_id].append((label, version))
    return writes


def _kept_changes(file: File, writes: list[_Write]) -> Iterator[Change]:
    """The lines that each write removed or replaced, unless a fact's own bracket tells of that.

    It goes back only while the file's text is known for sure, and known not to have been private.
    """
    text = own_words(file.document.text) if writes else ""
    for label, version in writes:
        written = _as_written(text, label)
        if written is None:
            return
        text = version.text_before(written)
        before = Document.from_text(text)
        if before.private:
            return
        old, new = before.body.split("\n"), Document.from_text(written).body.split("\n")
        gone = [
            line
            for line in _only_in(old, new + file.document.body.split("\n"))
            if not any(_follows(fact, line) for fact in file.facts)
        ]
        if gone:
            day, earlier = (
                date.fromisoformat(label.time[:10]),
                [Earlier(g.text, g.day) for g in gone],
            )
            yield Change(day, file, "edited", _in_short(_only_in(new, old)), earlier)


def _as_written(later: str, label: Label) -> str | None:
    """The text that a write left, if lines were only appended since, which keeps no version."""
    lines = later.splitlines(keepends=True)
    ends = range(len(lines), -1, -1)[: _MOST_APPENDED_LINES + 1]
    beginnings = ("".join(lines[:end]) for end in ends)
    return next((text for text in beginnings if mark_of(text) == label.after), None)


def _in_short(lines: list[FactLine]) -> str:
    if len(lines) > 1:
        return f"{lines[0].text} … and {plural(len(lines) - 1, 'more line')}"
    return lines[0].text if lines else ""


def _only_in(lines: list[str], others: list[str]) -> list[FactLine]:
    """A line that differs only in its styling is the same line."""
    known = {"", *map(_unstyled, others)}
    return [
        read_fact(_HEADING_MARK.sub("", line)) for line in lines if _unstyled(line) not in known
    ]


def _unstyled(line: str) -> str:
    return _HEADING_MARK.sub("", line.replace("\\", "").replace("*", ""))


def _follows(fact: FactLine, old: FactLine) -> bool:
    """Whether a fact is an old line, since changed or ticked."""
    if fact.text == old.text:
        return True
    return any(one.since == old.day and one.value in old.text for one in fact.earlier)
