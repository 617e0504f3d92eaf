"""`napsac status`."""

from collections import Counter
from datetime import datetime

from napsac.format import paths
from napsac.format.addresses import page_url
from napsac.memory.api import Memory
from napsac.notion.pages import title_of
from napsac.results import Result
from napsac.store.index.survey import Survey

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
    latest = sorted(tree.files, key=lambda page: page.edited, reverse=True)[:_RECENT]
    return Status(
        connection=workspace.notion.connection.description,
        root_title=title_of(workspace.notion.page(tree.root_id)),
        root_url=page_url(tree.root_id),
        files={name: counts[name] for name in names},
        index_tokens=survey.index.tokens,
        index_current=not survey.index_is_behind(),
        expired=[row.path for row in rows if row.expired(workspace.today())],
        recent=[Edit(path=page.path, edited=page.edited) for page in latest],
    )
