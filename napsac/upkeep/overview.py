"""`napsac status`."""

from collections import Counter
from datetime import UTC, date, datetime, time

from napsac.format import paths
from napsac.format.addresses import page_url
from napsac.memory.api import Memory
from napsac.notion.pages import title_of
from napsac.results import Result
from napsac.store.index.survey import Survey
from napsac.store.tree import Page

_RECENT = 10


class Edit(Result):
    path: str
    edited: datetime


class Status(Result):
    connection: str
    root_title: str
    root_url: str
    files: dict[str, int]
    index_tokens: int
    index_current: bool
    expired: list[str]
    recent: list[Edit]


def status(memory: Memory) -> Status:
    """An overview that reads only the pages whose rows may be out of date."""
    workspace = memory.workspace
    survey = Survey.take(workspace)
    tree, rows = survey.tree, survey.true_rows()
    counts = Counter(paths.valid_directory(page.path) for page in tree.files)
    names = sorted({*counts, *(page.top_directory for page in tree.directories)})
    days = {row.path: row.updated for row in rows}
    edits = [Edit(path=page.path, edited=_dated(page, days[page.path])) for page in tree.files]
    return Status(
        connection=workspace.notion.connection.description,
        root_title=title_of(workspace.notion.page(tree.root_id)),
        root_url=page_url(tree.root_id),
        files={name: counts[name] for name in names},
        index_tokens=survey.index.tokens,
        index_current=not survey.index_is_behind(),
        expired=[row.path for row in rows if row.expired(workspace.today())],
        recent=sorted(edits, key=lambda edit: edit.edited, reverse=True)[:_RECENT],
    )


def _dated(page: Page, day: date | None) -> datetime:
    """The time of the last edit, or the start of the day for a page with a date of its own."""
    return page.edited if day in (None, page.edited.date()) else datetime.combine(day, time(), UTC)
