"""Keeping `digests/PROJECT` up with its journal."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from napsac.errors import InvalidInput, NapsacError, NotionError, NotSaved, SetupError, WriteFailed
from napsac.format import paths
from napsac.format.budget import count_tokens
from napsac.format.header import Header
from napsac.format.rules import DIGEST_SECTION_TOKENS
from napsac.markdown.document import Document, join
from napsac.memory.api import Memory
from napsac.results import Result
from napsac.store.change import Change
from napsac.store.session import Session, writing
from napsac.store.tree import Page
from napsac.upkeep.journals.mergers import Merger, MergeRequest
from napsac.upkeep.journals.notes import Note, read_notes
from napsac.upkeep.journals.noting import project_name
from napsac.upkeep.journals.sections import (
    Section,
    is_for,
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
    name = None if project is None else project_name(project)
    with writing(memory.workspace, "The digest", dry_run=dry_run) as session:
        files = sorted({paths.respell(page.path) for page in session.tree.files})
        journals = [path for path in files if path.startswith(paths.JOURNAL)]
        results: list[Digested] = []
        failures: list[NapsacError] = []
        for path in [paths.JOURNAL + name] if name else journals:
            try:
                run = _Run(session, session.tree.existing(path), merger, section_tokens)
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
    def __init__(self, session: Session, journal: Page, merger: Merger | None, tokens: int) -> None:
        self.session, self.tokens = session, tokens
        self.merger = None if session.dry_run else merger
        self.name = project_name(journal.path)
        self.path = paths.DIGESTS + self.name
        self.page = session.tree.for_writing(self.path)
        notes = session.read(journal)
        self.notes: dict[str, list[Note]] = {}
        for note in read_notes(notes):
            self.notes.setdefault(note.type, []).append(note)
        header = Header((f"description: Digest of {journal.path}; load this instead",))
        self.document = session.read(self.page) if self.page else Document(header, [], [])
        self.header = self.document.frontmatter
        if notes.private and not self.document.private:
            self.header = self.document.header.setting("sync", "false")
        self.preface, self.sections = split_sections(self.document)
        self.changed = False

    def fold_all(self, *, rebuild: bool) -> Digested:
        folded, rebuilt = 0, []
        if rebuild and self.page:
            # People may have edited the digest, and no note would bring that back.
            self.session.keep(Change.rewriting(self.page, self.document, join(self.header, "")))
        for kind, notes in self.notes.items():
            old = next((one for one in self.sections if is_for(one, kind)), None)
            done = 0 if rebuild or old is None else old.folded(notes)
            if old and not done:
                rebuilt.append(kind)
            folded += len(notes) - done
            self.fold(old if old and done else Section(kind), kind, notes, done)
        # A section whose notes have all left the journal has nothing to stand on.
        live = [one for one in self.sections if not one.watermark or self.has_notes_for(one)]
        if live != self.sections or (self.page and self.header != self.document.frontmatter):
            self.sections = live
            self.save()
        tokens = count_tokens(self.text)
        return Digested(
            path=self.path,
            notes_folded=folded,
            rebuilt=rebuilt,
            changed=self.changed,
            tokens=tokens,
        )

    def has_notes_for(self, section: Section) -> bool:
        return any(is_for(section, kind) for kind in self.notes)

    def fold(self, section: Section, kind: str, notes: list[Note], done: int) -> None:
        if done == len(notes) and count_tokens(section.markdown) > self.tokens:
            section = replace(section, watermark=watermark(notes, self.tokens))
            if section.is_selection:
                self.put(kind, select(section, (), notes, self.tokens), extends=True)
            else:
                self.put(kind, within_budget(section, self.tokens), extends=True)
        for batch in self.batches(notes[done:]):
            done += len(batch)
            section = replace(section, watermark=watermark(notes[:done], self.tokens))
            if self.merger:
                section = self.merged(self.merger, section, batch)
            else:
                section = select(section, batch, notes, self.tokens)
            self.put(kind, section, extends=done > len(batch))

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

    def put(self, kind: str, section: Section, *, extends: bool) -> None:
        """The watermark is written after the text, so an interruption cannot skip a note."""
        at = next(
            (i for i, one in enumerate(self.sections) if is_for(one, kind)), len(self.sections)
        )
        if not extends and at < len(self.sections):
            # The old watermark must not vouch for a text that starts again from the first note.
            self.sections[at] = replace(self.sections[at], watermark="")
            self.save()
        if self.page:
            earlier = self.sections[at].watermark if at < len(self.sections) else ""
            self.sections[at : at + 1] = [replace(section, watermark=earlier)]
            self.save()
        self.sections[at : at + 1] = [section]
        self.save()

    @property
    def text(self) -> str:
        parts = (self.preface, *(section.markdown for section in self.sections))
        return join(self.header, "\n\n".join(filter(None, parts)) + "\n")

    def save(self) -> None:
        if self.session.dry_run:
            self.changed = True
            return
        if self.page:
            change = Change.rewriting(self.page, self.document, self.text)
        else:
            change = Change.creating(self.path, self.text)
        if change.writes:
            self.page, self.changed = self.session.save(change, keep=False), True
            self.document = self.session.read(self.page)
