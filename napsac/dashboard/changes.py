"""What changed lately, and from what: by the facts' own dates, and by what writes have kept."""

from collections.abc import Iterator
from datetime import date, timedelta
from typing import Literal, NamedTuple

from napsac.check.snapshot import Snapshot
from napsac.dashboard.files import File
from napsac.format import paths
from napsac.format.facts import Earlier, FactLine, read_fact
from napsac.format.notes import read_notes
from napsac.markdown.document import Document
from napsac.store.archive import is_edit_log, is_version
from napsac.store.versions import Version, own_words, small_edits_on, version_on

LATELY_DAYS = 30


class Change(NamedTuple):
    day: date
    file: File
    kind: Literal["changed", "done", "new", "noted", "edited"]
    text: str
    earlier: list[Earlier]


def recent_changes(snapshot: Snapshot, files: list[File]) -> list[Change]:
    """Newest first, and within a day those that replaced something first."""
    first = snapshot.today - timedelta(days=LATELY_DAYS)
    versions = _last_versions(snapshot, first)
    changes: list[Change] = []
    for file in files:
        found = [change for change in _dated_changes(file) if change.day >= first]
        if version := versions.get(file.page.id):
            found += _kept_changes(file, version)
        changes += found or ([_plain_edit(file)] if file.day >= first else [])
    return sorted(changes, key=lambda c: (c.day, bool(c.earlier), c.file.page.edited), reverse=True)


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


def _last_versions(snapshot: Snapshot, first: date) -> dict[str, Version]:
    """What each file's last write since that day kept, by the file's id."""
    versions: list[Version] = []
    for page, document in snapshot.non_files.items():
        if page.edited.date() >= first and is_edit_log(page):
            versions += small_edits_on(page, document.blocks)
        elif page.edited.date() >= first and is_version(page):
            versions.append(version_on(page, document.blocks))
    labelled = [(one.label, one) for one in versions if one.label and one.label.time >= str(first)]
    labelled.sort(key=lambda pair: (pair[0].time, pair[0].tick))
    return {label.file_id: version for label, version in labelled}


def _kept_changes(file: File, version: Version) -> list[Change]:
    """The lines that a write removed or replaced, unless a fact's own bracket tells of that."""
    before = Document.from_text(version.text_before(own_words(file.document.text)))
    if before.private or version.label is None:
        return []
    old, new = before.body.split("\n"), file.document.body.split("\n")
    gone = [line for line in _only_in(old, new) if not any(_follows(f, line) for f in file.facts)]
    come = [line for line in _only_in(new, old) if not line.earlier]
    day, text = date.fromisoformat(version.label.time[:10]), " · ".join(one.text for one in come)
    earlier = [Earlier(line.text, line.day) for line in gone]
    return [Change(day, file, "changed", text, earlier)] if gone else []


def _only_in(lines: list[str], others: list[str]) -> list[FactLine]:
    known = {"", *others}
    return [read_fact(line) for line in lines if line not in known]


def _follows(fact: FactLine, old: FactLine) -> bool:
    """Whether a fact is an old line, since changed or ticked."""
    if fact.text == old.text:
        return True
    return any(one.since == old.day and one.value in old.text for one in fact.earlier)
