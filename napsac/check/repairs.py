"""What `--fix` can do. Each repair is a value, and none loses a word."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Protocol

from napsac.check.drafts import draft_block, find_draft
from napsac.check.journals import MergeJournal, MoveClosedLines, RollOver, SplitPart
from napsac.errors import Conflict
from napsac.format import paths
from napsac.markdown.blocks import is_blank
from napsac.memory.setup import create_missing
from napsac.rewrite.steps import Steps
from napsac.store import placing
from napsac.store.change import Change
from napsac.store.session import Session
from napsac.store.tree import Page


class Repair(Protocol):
    def apply(self, session: Session) -> None: ...


@dataclass(frozen=True)
class CreateConventions:
    def apply(self, session: Session) -> None:
        create_missing(session, [paths.CONVENTIONS])


@dataclass(frozen=True)
class Rename:
    page: Page
    title: str

    def apply(self, session: Session) -> None:
        placing.retitle(session, self.page, self.title)


@dataclass(frozen=True)
class MoveHome:
    page: Page

    def apply(self, session: Session) -> None:
        placing.move_into_directory(session, self.page, self.page.path)


@dataclass(frozen=True)
class Archive:
    page: Page

    def apply(self, session: Session) -> None:
        placing.put_away(session, [self.page])


@dataclass(frozen=True)
class MergeDirectory:
    page: Page
    into: Page

    def apply(self, session: Session) -> None:
        for inner in session.workspace.subpages(self.page):
            placing.put_under(session, inner, self.into)
        # Text that someone wrote on the directory's own page is archived with it.
        is_empty = all(map(is_blank, session.workspace.notion.children(self.page.id)))
        placing.put_away(session, [self.page], trash=is_empty)


@dataclass(frozen=True)
class Rewrite:
    """Leaves a draft on the page meanwhile, so that a stopped run can be finished."""

    page: Page
    sha: str
    text: str
    rule: str

    def apply(self, session: Session) -> None:
        current = session.workspace.read(self.page)
        if current.sha != self.sha:
            raise Conflict(f"{self.page.url} changed during the audit. Run the check again.")
        draft = find_draft(current)
        change = Change.rewriting(self.page, draft.above if draft else current, self.text)
        assert change.plan is not None
        steps = change.plan.steps
        steps.known_ids.update(block["id"] for block in current.blocks)
        draft_id = draft.block_id if draft else None
        if draft_id is None and (steps.inserts or steps.deletes):
            blocks = [draft_block(self.rule, self.text)]
            (draft_id,) = session.add_at_end(self.page, current, blocks)
            steps.known_ids.add(draft_id)
        session.save(change, renews=False)
        if draft_id:
            session.edit(self.page, Steps(set(), deletes=[draft_id]))


@dataclass(frozen=True)
class RebuildIndex:
    """Needs the survey to have seen every page, so that no edit time is trusted."""

    def apply(self, session: Session) -> None:
        session.survey.mend_index(thorough=True)


# The order in which repairs are made. The rules run again after each stage.
STAGES = (
    (MergeDirectory, MergeJournal, Archive),
    (CreateConventions, Rename, MoveHome),
    (Rewrite,),
    (MoveClosedLines,),
    (RollOver, SplitPart),
    (RebuildIndex,),
)


def changed_texts(repairs: list[Repair], files: Collection[Page]) -> set[str]:
    """The ids of the pages whose text these repairs may change."""
    changed = {one.page.id for one in repairs if isinstance(one, (Rewrite, MoveClosedLines))}
    if any(isinstance(one, (MergeJournal, MoveClosedLines, RollOver)) for one in repairs):
        # Privacy can spread to any of a journal's pages, and to its digest.
        changed |= {page.id for page in files if paths.journal_of(page.path)}
    return changed
