"""Facts over time: `remember`, `change` and `facts`."""

from datetime import UTC, date, datetime, time, timedelta

from napsac.errors import InvalidInput, Remedy
from napsac.format import dates, paths
from napsac.format.facts import FactLine
from napsac.format.housekeeping import DONE_JOURNAL
from napsac.markdown.document import Document, join
from napsac.memory import appending, fact_lines
from napsac.memory.fact_results import EarlierValue, Fact, FactAsOf, Facts, FactSaved
from napsac.memory.update import require_free_path
from napsac.results import joined_warnings
from napsac.store.change import Change
from napsac.store.privacy import shareable
from napsac.store.readings import Readings
from napsac.store.session import Session, writing
from napsac.store.tree import Page, twin_warning
from napsac.store.workspace import Workspace
from napsac.text.plain import clean, shorten

Day = date | str | None
_MAX_LENGTH = 20_000
_IF_STOPPED = "read it before you repeat this"


def remember(
    workspace: Workspace, path: str, text: str, source: str | None, day: Day, *, dry_run: bool
) -> FactSaved:
    path, text, source = paths.as_given(path), _checked(text, "fact"), _checked_source(source)
    with writing(workspace, path, dry_run=dry_run) as session:
        page = session.tree.for_writing(path)
        _refuse_notes(page.path if page else path, Remedy("adds a note", "note"))
        line = fact_lines.first_line(text, workspace.local_day(day), source)
        if page is None:
            require_free_path(session.tree, path)
            change = Change.creating(path, line)
        else:
            old = session.read(page)
            change = Change.rewriting(page, old, appending.appended(old, line))
        change = change.renewing(workspace.today())
        saved = session.save(change, remedy=_IF_STOPPED)
    return _result(session, change, saved, line)


def change(
    workspace: Workspace,
    path: str,
    old: str,
    new: str,
    source: str | None,
    day: Day,
    *,
    dry_run: bool,
) -> FactSaved:
    path, source = paths.as_given(path), _checked_source(source)
    old, new = _checked(old, "old value"), _checked(new, "new value")
    if old == new:
        raise InvalidInput("The old value and the new one are the same.")
    with writing(workspace, path, dry_run=dry_run) as session:
        page = session.tree.existing(path)
        _refuse_notes(page.path, Remedy("corrects a note", "update"))
        document = session.read(page)
        fact, place = fact_lines.the_fact_with(old, document.body, page.path)
        changed_on = workspace.local_day(day)
        if not day and fact.day == changed_on + timedelta(days=1):
            # It is tomorrow already where the line was written.
            changed_on = fact.day
        if fact.day and changed_on < fact.day:
            raise InvalidInput(
                f"{shorten(old, 60)!r} dates from {fact.day}, so it cannot have changed on "
                f"{changed_on}. Give that day or a later one."
            )
        text = fact_lines.with_value(fact.text, old, new)
        line = fact.changed(text, old, changed_on, source).line
        lines = document.body.split("\n")
        lines[place] = [line]
        edit = Change.rewriting(page, document, join(document.frontmatter, "\n".join(lines)))
        edit = edit.renewing(workspace.today())
        saved = session.save(edit, remedy=_IF_STOPPED)
        if old in document.header.text("description"):
            session.warn(f"The description of {page.path} still says {shorten(old, 60)!r}.")
    return _result(session, edit, saved, line.strip())


def _checked(text: str, name: str) -> str:
    text = clean(text).strip()
    if not 0 < len(text) <= _MAX_LENGTH or "\n" in text:
        raise InvalidInput(f"Give the {name} as one line, of 1 to {_MAX_LENGTH:,} characters.")
    return text


def _checked_source(source: str | None) -> str | None:
    return _checked(source, "source") if source else None


def _holds_notes(path: str) -> bool:
    """Whether it is a journal or a digest. The lines of `journal/done` are facts."""
    if paths.is_under(path, paths.JOURNAL):
        return paths.journal_of(path) != DONE_JOURNAL
    return paths.is_under(path, paths.DIGESTS)


def _refuse_notes(path: str, remedy: Remedy) -> None:
    if _holds_notes(path):
        raise InvalidInput(f"{path} is for a journal's notes, not for facts.", remedy)


def _result(session: Session, change: Change, page: Page, line: str) -> FactSaved:
    return FactSaved(
        path=change.path,
        line=line,
        page_id=page.id or None,
        sha=change.new.sha,
        sha_before=change.old.sha if change.old else None,
        index_updated=session.index_updated,
        warning=joined_warnings(change.warning, session.warning),
        diff=change.diff if session.dry_run else None,
    )


def list_facts(workspace: Workspace, path: str | None, since: Day, as_of: Day) -> Facts:
    if path is None or paths.is_directory(path):
        files, warning = _read_many(workspace, path, since)
    else:
        pages = workspace.find(paths.as_given(path))
        files, warning = {pages[0]: workspace.read(pages[0])}, twin_warning(pages)
    first = dates.start_of(since, workspace.local_day()) if since else None
    last = dates.end_of(as_of, workspace.local_day()) if as_of else None
    found = [
        _described(page.path, fact, last)
        for page, document in files.items()
        for fact, _ in fact_lines.facts_in(document.body)
        if not (last and fact.said_after(last)) and (not first or _has_news(fact, first, last))
    ]
    return Facts(found, warning, {page.path: document.sha for page, document in files.items()})


def _read_many(
    workspace: Workspace, directory: str | None, since: Day
) -> tuple[dict[Page, Document], str | None]:
    """As in the joined `get`, a private file is only shown to whoever names it."""
    tree = workspace.tree()
    pages = [page for page in tree.distinct_files() if not _holds_notes(page.path)]
    if directory:
        if not tree.files_in(directory):
            raise tree.missing(directory)
        pages = [page for page in pages if paths.is_in(page.path, directory)]
    if since:
        start = _earliest_start(dates.start_of(since, workspace.local_day()))
        pages = [page for page in pages if page.edited >= start]
    files = workspace.read_all(pages, workspace.read)
    twins = (
        twin_warning(tree.matches(page.path))
        for page in set(tree.files) - set(tree.distinct_files())
    )
    unread = Readings({}, tree.unlisted | files.unread).warning
    return shareable(files.contents), joined_warnings(unread, *twins)


def _earliest_start(day: date) -> datetime:
    """Midnight here or in UTC, whichever comes first, as writers date their lines by either."""
    here = datetime.now().astimezone().tzinfo
    return min(datetime.combine(day, time.min, zone) for zone in (here, UTC))


def _has_news(fact: FactLine, first: date, last: date | None) -> bool:
    days = (fact.day, fact.done, *(earlier.since for earlier in fact.earlier))
    return any(first <= day <= (last or date.max) for day in days if day)


def _described(path: str, fact: FactLine, as_of: date | None) -> Fact:
    now = Fact(
        path=path,
        text=fact_lines.words_of(fact),
        date=fact.day,
        source=fact.source,
        earlier=[EarlierValue(value=value, since=since) for value, since in fact.earlier],
        ticked=fact.ticked,
        done=fact.done,
        line=fact.line.strip(),
    )
    if as_of is None:
        return now
    held = fact.held_on(as_of)
    return FactAsOf(
        **dict(now),
        as_of=as_of,
        then=held.value if held else None,
        start_unknown=(held.since if held else fact.day) is None,
    )
