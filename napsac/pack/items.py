"""A migration's plan and its report: an item for everything in the source."""

from typing import Literal

from pydantic import PrivateAttr

from napsac.markdown.document import Document
from napsac.pack.backups.layout import Backup
from napsac.pack.found import SourceFile
from napsac.results import Result
from napsac.store.tree import Page

Action = Literal["create", "finish", "overwrite", "unchanged", "conflict", "hold", "skip", "fail"]
WRITING: tuple[Action, ...] = ("create", "finish", "overwrite")


class Item(Result):
    """What becomes of one file, or one part of a file, and why."""

    source: str
    path: str | None
    action: Action
    reason: str


class Items(Result):
    items: list[Item]

    def count(self, *actions: Action) -> int:
        return sum(item.action in actions for item in self.items)


class MigrationPlan(Items):
    """What will become of every file in the source. `creates` names missing set-up pages."""

    creates: list[str]
    # Whether anything would be written, if only `_index`.
    writes: bool
    # What the source was recognised as, such as "Claude's export".
    source_format: str = ""
    warning: str | None = None
    # The file behind each item. By value, so that callers may sort, filter or copy the items.
    _files: dict[Item, SourceFile | None] = PrivateAttr(default_factory=dict)
    _overwrite: bool = False
    _read: dict[Page, Document] = PrivateAttr(default_factory=dict)
    _backup: Backup | None = None


class MigrationReport(Items):
    """What became of every file. `verified` pages were read from Notion and match their file."""

    verified: int
    index_updated: bool
    warning: str | None = None
