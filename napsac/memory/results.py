"""What the five tools return. Fields marked `exclude` are for Python callers only."""

from datetime import date, datetime
from typing import Literal

from pydantic import Field

from napsac.format.header import split_frontmatter
from napsac.results import Result
from napsac.search.results import GrepLine, GrepResult, SearchHit, SearchResult

__all__ = [
    "FileRow",
    "GetResult",
    "GrepLine",
    "GrepResult",
    "InitResult",
    "ListResult",
    "SearchHit",
    "SearchResult",
    "UpdateResult",
]


class InitResult(Result):
    root_page_id: str
    status: Literal["created", "repaired", "unchanged"]
    created: list[str]


class FileRow(Result):
    path: str
    description: str
    tags: list[str]
    topic: str
    updated: date | None
    expired: bool


class ListResult(Result):
    content: str
    rows: list[FileRow] = Field(exclude=True)


class GetResult(Result):
    content: str
    sha: str
    updated_at: datetime | None
    page_id: str
    path: str | None = None
    warning: str | None = None
    file_shas: dict[str, str] = Field(default_factory=dict, exclude=True)
    """Of each file in a joined document, by path."""

    @property
    def body(self) -> str:
        """The content without its frontmatter."""
        return split_frontmatter(self.content)[1]


class UpdateResult(Result):
    path: str
    page_id: str | None
    sha: str
    index_updated: bool
    warning: str | None = None
    diff: str | None = None
    sha_before: str | None = Field(exclude=True)
    changed: bool = Field(exclude=True)
    created: bool = Field(exclude=True)
    kept: bool = Field(exclude=True)
    lines_added: int = Field(exclude=True)
    lines_removed: int = Field(exclude=True)
