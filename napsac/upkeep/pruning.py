"""Proposing files to forget, and forgetting those the user agrees to."""

from datetime import date, timedelta

from pydantic import Field

from napsac.errors import Conflict, InvalidInput
from napsac.format import paths
from napsac.format.dates import page_date
from napsac.links.targets import Names
from napsac.markdown.document import Document
from napsac.memory.api import Memory
from napsac.notion.pages import edited_at
from napsac.results import Result
from napsac.store import placing
from napsac.store.archive import (
    archived_pages,
    day_and_path,
    forgotten,
    half_archived,
    is_edit_log,
    is_version,
)
from napsac.store.index.survey import row_for
from napsac.store.lookalikes import lookalikes
from napsac.store.session import writing
from napsac.store.tree import Page
from napsac.upkeep.forgetting import with_followers

VERSION_DAYS = 30


class Proposal(Result):
    path: str
    page_id: str
    reason: str
    sha: str


class Lookalike(Result):
    path: str
    resembles: str
    overlap: float


class OldVersion(Result):
    title: str
    page_id: str


class PrunePlan(Result):
    proposals: list[Proposal]
    near_duplicates: list[Lookalike]
    # Titles of pages that a stopped run has forgotten but not yet moved.
    unfinished: list[str] = Field(default_factory=list)
    old_versions: list[OldVersion] = Field(default_factory=list)
    warning: str | None = None


class Pruned(Result):
    forgotten: list[str]
    trashed_versions: list[str] = Field(default_factory=list)
    warning: str | None = None


def plan_prune(memory: Memory, *, keep: int | None = None) -> PrunePlan:
    """Files past their `ttl`, superseded, or beyond the `keep` most recent; and old versions."""
    if keep is not None and keep < 0:
        raise InvalidInput("The number of files to keep cannot be negative.")
    workspace = memory.workspace
    tree = workspace.tree()
    readings = workspace.read_files(tree)
    files = readings.contents
    archived = archived_pages(workspace, tree)
    reasons = _superseded(files, forgotten(archived)) | _expired(files, workspace.today())
    reasons = {page: reason for page, reason in reasons.items() if not _is_protected(page)}
    if keep is not None:
        others = {page: document for page, document in files.items() if page not in reasons}
        reasons |= _least_recent(others, keep)
    return PrunePlan(
        proposals=[
            Proposal(path=page.path, page_id=page.id, reason=reasons[page], sha=files[page].sha)
            for page in files
            if page in reasons
        ],
        near_duplicates=[
            Lookalike(path=page.path, resembles=other.path, overlap=round(overlap, 2))
            for page, other, overlap in lookalikes(files)
        ],
        unfinished=[page.title for page in half_archived(tree)],
        old_versions=[
            OldVersion(title=page.title, page_id=page.id)
            for page in _old_versions(archived, workspace.today())
        ],
        warning=readings.warning,
    )


def prune(memory: Memory, plan: PrunePlan) -> Pruned:
    """Move a plan's proposals under `_archive`, and its old versions to Notion's trash.

    A file that was edited since the plan is a `Conflict`.
    """
    shas = {proposal.page_id: proposal.sha for proposal in plan.proposals}
    with writing(memory.workspace, "The pruning") as session:
        pages = [page for page in session.tree.distinct_files() if page.id in shas]
        files = session.workspace.read_all(pages, session.read)
        for page, document in files.contents.items():
            if document.sha != shas[page.id]:
                raise Conflict(f"{page.path} has changed since the plan was made. Prune again.")
        session.warn(files.warning)
        placing.put_away(session, half_archived(session.tree))
        going = with_followers(session.tree, _superseded_first(files.contents))
        placing.put_away(session, going)
        agreed = {version.page_id for version in plan.old_versions}
        archived = session.archive.pages if agreed else []
        still_old = _old_versions(archived, session.workspace.today())
        versions = [page for page in still_old if page.id in agreed]
        placing.put_away(session, versions, trash=True)
    return Pruned(
        forgotten=[page.path for page in going],
        trashed_versions=[page.title for page in versions],
        warning=session.warning,
    )


def _old_versions(archived: list[Page], today: date) -> list[Page]:
    oldest_kept = (today - timedelta(days=VERSION_DAYS)).isoformat()
    return [
        page
        for page in archived
        if (is_version(page) and day_and_path(page.title)[0] < oldest_kept)
        or (is_edit_log(page) and page.edited.date().isoformat() < oldest_kept)
    ]


def _superseded_first(files: dict[Page, Document]) -> list[Page]:
    """A file is superseded only while its successor is there, so successors go last."""
    successors = _successors(files)
    return sorted(files, key=lambda page: len(_line_of_succession(page, successors)), reverse=True)


def _is_protected(page: Page) -> bool:
    path = paths.respell(page.path)
    # A journal's earlier parts go only with the journal, or its totals would be wrong.
    return (
        path == paths.PREFERENCES or path.startswith(paths.PROFILES) or paths.is_earlier_part(path)
    )


def _expired(files: dict[Page, Document], today: date) -> dict[Page, str]:
    rows = {page: row_for(page, document) for page, document in files.items()}
    return {
        page: f"its ttl ran out on {row.runs_out}"
        for page, row in rows.items()
        if row.expired(today)
    }


def _successors(files: dict[Page, Document]) -> dict[Page, Page]:
    names = Names(list(files))
    return {
        target: page
        for page, document in files.items()
        for key, _, target in names.in_header(document.header)
        if key == "supersedes" and target
    }


def _line_of_succession(page: Page, successors: dict[Page, Page]) -> list[Page]:
    """A file, the one that supersedes it, and so on, until the line ends or comes round."""
    line = {page: None}
    while page in successors and successors[page] not in line:
        page = successors[page]
        line[page] = None
    return list(line)


def _superseded(files: dict[Page, Document], forgotten_files: list[Page]) -> dict[Page, str]:
    """Files that supersede each other in a ring would all go, so none of those is proposed."""
    successors = _successors(files)
    return {
        old: f"superseded by {new.path}"
        for old, new in successors.items()
        if _line_of_succession(old, successors)[-1] not in successors
        and not _is_later_namesake(old, files[old], files[new], forgotten_files)
    }


def _is_later_namesake(
    page: Page, document: Document, successor: Document, forgotten_files: list[Page]
) -> bool:
    """Whether the file may have taken its path after the `supersedes` line was written."""
    claimed = max(map(edited_at, successor.header_blocks))
    if any(gone.path == page.path for gone in forgotten_files):
        return page.edited >= claimed
    # An import or a restore makes pages in any order.
    return page.created > claimed and not document.header.word("imported")


def _least_recent(files: dict[Page, Document], keep: int) -> dict[Page, str]:
    days = {page: page_date(one.header, page.edited.date()) for page, one in files.items()}
    # Within one minute the name is all there is to go by, and numbered names count upwards.
    recent_first = sorted(
        files, key=lambda page: (days[page], page.edited, page.path), reverse=True
    )
    return {
        page: f"last edited {days[page]}, not among the {keep} most recent"
        for page in recent_first[keep:]
        if not _is_protected(page)
    }
