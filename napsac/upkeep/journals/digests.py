"""Keeping `digests/PROJECT` up with its journal."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from napsac.errors import InvalidInput, NapsacError, NotionError, NotSaved, SetupError, WriteFailed
from napsac.format import paths
from napsac.format.budget import count_tokens
from napsac.format.header import Header
from napsac.format.notes import Note, read_notes
from napsac.format.rules import DIGEST_DESCRIPTION, DIGEST_SECTION_TOKENS
from napsac.markdown.document import Document, join
from napsac.memory.api import Memory
from napsac.results import Result
from napsac.store.change import Change
from napsac.store.journals.parts import journal_path, journals_in, read_whole
from napsac.store.session import Session, writing
from napsac.upkeep.journals.corrections import may_be_outdated
from napsac.upkeep.journals.mergers import Merger, MergeRequest
from napsac.upkeep.journals.sections import (
    Section,
    select,
    split_sections,
    unwrapped,
    watermark,
    within_budget,
)

# A long backlog goes to the merger in pieces that any model can read.
_BATCH_TOKENS = 8000
_SMALLEST_BUDGET = 50


class Digested(Result):
    path: str
    notes_folded: int
    rebuilt: list[str]
    changed: bool
    tokens: int
    warning: str | None = None


def digest(
    memory: Memory,
    project: str | None = None,
    *,
    merger: Merger | None = None,
    section_tokens: int = DIGEST_SECTION_TOKENS,
    rebuild: bool = False,
    dry_run: bool = False,
) -> list[Digested]:
    """Fold new notes into the digest of one journal, or of each. Journals are never changed.

    With no merger, a section is a selection of the newest notes. A dry run calls no merger.
    """
    if section_tokens < _SMALLEST_BUDGET:
        raise InvalidInput(f"A section's budget is at least {_SMALLEST_BUDGET} tokens.")
    named = [] if project is None else [journal_path(project)]
    with writing(memory.workspace, "The digest", dry_run=dry_run) as session:
        results: list[Digested] = []
        failures: list[NapsacError] = []
        for path in named or journals_in(session.tree):
            try:
                run = _Run(session, path, merger, section_tokens)
                results.append(run.fold_all(rebuild=rebuild))
            except NapsacError as error:
                if not _concerns_one_journal(error):
                    raise
                failures.append(error)
                session.warn(f"{path} was not digested. {error}")
        session.mend_index()
        # A merger that fails needs the user's attention, however many digests were made.
        for failure in failures:
            if not results or isinstance(failure, NotSaved):
                raise failure
    return [result.model_copy(update={"warning": session.warning}) for result in results]


def _concerns_one_journal(error: NapsacError) -> bool:
    """As opposed to an outage, which every other journal would run into as well."""
    cause = error.__cause__ if isinstance(error, WriteFailed) else error
    return cause.is_refusal if isinstance(cause, NotionError) else not isinstance(cause, SetupError)


class _Run:
    def __init__(self, session: Session, journal: str, merger: Merger | None, tokens: int) -> None:
        self.session, self.tokens = session, tokens
        self.merger = None if session.dry_run else merger
        self.name = journal.removeprefix(paths.JOURNAL)
        self.path = paths.DIGESTS + self.name
        self.page = session.tree.for_writing(self.path)
        self.parts = read_whole(session, journal)
        self.notes: dict[str, list[Note]] = {}
        for part in self.parts:
            for note in read_notes(part.body):
                self.notes.setdefault(note.type, []).append(note)
        header = Header((f"description: {DIGEST_DESCRIPTION.format(journal=journal)}",))
        self.document = session.read(self.page) if self.page else Document(header, [], [])
        self.header = self.document.frontmatter
        if any(part.private for part in self.parts) and not self.document.private:
            self.header = self.document.header.setting("sync", "false")
        self.preface, self.sections = split_sections(self.document)
        self.saved_sections = list(self.sections)
        # The types whose sections have begun again from the first note since the last save.
        self.restarted: set[str] = set()
        self.changed = False

    def fold_all(self, *, rebuild: bool) -> Digested:
        folded, rebuilt = 0, []
        # Before any is saved: `may_be_outdated` compares edit times, which a save changes.
        starts = {kind: 0 if rebuild else self.already_folded(kind) for kind in self.notes}
        for kind, done in starts.items():
            old = _section_for(kind, self.sections)
            if old and not done:
                rebuilt.append(kind)
                self.restarted.add(kind)
            folded += len(self.notes[kind]) - done
            self.fold(old if old and done else Section(kind), kind, self.notes[kind], done)
        # A section whose notes have all left the journal has nothing to stand on.
        self.sections = [
            section
            for section in self.sections
            if not section.watermark or paths.slug(section.type) in self.notes
        ]
        is_newly_private = self.page and self.header != self.document.frontmatter
        if self.sections != self.saved_sections or is_newly_private:
            self.save()
        tokens = count_tokens(self.text(self.sections))
        return Digested(
            path=self.path,
            notes_folded=folded,
            rebuilt=rebuilt,
            changed=self.changed,
            tokens=tokens,
        )

    def already_folded(self, kind: str) -> int:
        section, notes = _section_for(kind, self.sections), self.notes[kind]
        count = section.folded(notes) if section else 0
        if section and count and not section.has_checksum:
            return 0 if may_be_outdated(section, self.document, self.parts, count) else count
        return count

    def fold(self, section: Section, kind: str, notes: list[Note], done: int) -> None:
        if done == len(notes) and count_tokens(section.markdown) > self.tokens:
            section = replace(section, watermark=watermark(notes, self.tokens))
            if section.is_selection:
                self.put(kind, select(section, (), notes, self.tokens))
            else:
                self.put(kind, within_budget(section, self.tokens))
        for batch in self.batches(notes[done:]):
            done += len(batch)
            section = replace(section, watermark=watermark(notes[:done], self.tokens))
            if self.merger:
                section = self.merged(self.merger, section, batch)
            else:
                section = select(section, batch, notes, self.tokens)
            self.put(kind, section)
            if self.merger:
                # A model's answer is too dear to lose to a later failure.
                self.save()

    def batches(self, notes: list[Note]) -> Iterator[list[Note]]:
        start = size = 0
        for at, note in enumerate(notes):
            size += count_tokens(note.text)
            if self.merger and size > _BATCH_TOKENS and at > start:
                yield notes[start:at]
                start, size = at, count_tokens(note.text)
        if notes:
            yield notes[start:]

    def merged(self, merger: Merger, section: Section, batch: Sequence[Note]) -> Section:
        room = self.tokens - count_tokens(replace(section, text="").markdown) - 1
        lines = tuple(note.dated for note in batch)
        left = f'The "{section.type}" section of {self.path} is as it was.'
        try:
            answer = merger(MergeRequest(self.name, section.type, section.content, lines, room))
        except NapsacError as error:
            raise NotSaved(f"{left} {error}") from error
        except Exception as error:
            raise NotSaved(f"{left} The merger raised {error!r}.") from error
        text = unwrapped(answer, paths.slug(section.type)) if isinstance(answer, str) else ""
        merged = within_budget(replace(section, text=text), self.tokens)
        if not merged.text:
            raise NotSaved(f"{left} The merger's answer was empty, or no sentence of it fits.")
        return merged

    def put(self, kind: str, section: Section) -> None:
        old = _section_for(kind, self.sections)
        at = self.sections.index(old) if old else len(self.sections)
        self.sections[at : at + 1] = [section]

    def text(self, sections: list[Section]) -> str:
        parts = (self.preface, *(section.markdown for section in sections))
        return join(self.header, "\n\n".join(filter(None, parts)) + "\n")

    def save(self) -> None:
        """Watermarks are written after their text, so that a stop cannot skip a note."""
        text = self.text(self.sections)
        if self.page is None:
            self.write(Change.creating(self.path, text))
        else:
            whole = Change.rewriting(self.page, self.document, text)
            if whole.loss.lines:
                self.session.keep(whole)
            # An old watermark must not vouch for a text that starts again from the first note.
            before = [
                replace(one, watermark="") if paths.slug(one.type) in self.restarted else one
                for one in self.saved_sections
            ]
            marks = {paths.slug(one.type): one.watermark for one in before}
            between = [
                one
                if one in before
                else replace(one, watermark=marks.get(paths.slug(one.type), ""))
                for one in self.sections
            ]
            for sections in (before, between, self.sections) if whole.writes else ():
                self.write(Change.rewriting(self.page, self.document, self.text(sections)))
        self.saved_sections, self.restarted = list(self.sections), set()

    def write(self, change: Change) -> None:
        self.changed = self.changed or change.writes
        if change.writes and not self.session.dry_run:
            self.page = self.session.save(change, keep=False)
            self.document = self.session.read(self.page)


def _section_for(kind: str, sections: list[Section]) -> Section | None:
    return next((section for section in sections if paths.slug(section.type) == kind), None)
