"""What `--fix` does to journals."""

from dataclasses import dataclass
from datetime import date

from napsac.markdown.document import join
from napsac.store.change import Change
from napsac.store.journals.gathering import merge_twin, move_to_done
from napsac.store.journals.parts import next_header
from napsac.store.journals.rolling import roll_over, split
from napsac.store.session import Session
from napsac.store.tree import Page


@dataclass(frozen=True)
class MergeJournal:
    page: Page
    into: Page

    def apply(self, session: Session) -> None:
        merge_twin(session, self.page, self.into)


@dataclass(frozen=True)
class MoveClosedLines:
    page: Page
    block_ids: frozenset[str]

    def apply(self, session: Session) -> None:
        move_to_done(session, self.page, self.block_ids)


@dataclass(frozen=True)
class RollOver:
    """`last_note` is None if only the new page is missing."""

    journal: str
    last_note: date | None

    def apply(self, session: Session) -> None:
        if self.last_note:
            roll_over(session, self.journal, self.last_note)
        session.save(Change.creating(self.journal, join(next_header(session, self.journal), "")))


@dataclass(frozen=True)
class SplitPart:
    page: Page

    def apply(self, session: Session) -> None:
        split(session, self.page)
