"""What `remember`, `change` and `facts` return."""

import datetime
from collections.abc import Iterable
from itertools import groupby

from pydantic import Field

from napsac.results import Result


class FactSaved(Result):
    path: str
    line: str
    page_id: str | None
    sha: str
    sha_before: str | None = Field(exclude=True)
    index_updated: bool
    warning: str | None = None
    diff: str | None = None


class EarlierValue(Result):
    value: str
    since: datetime.date | None


class Fact(Result):
    path: str
    text: str
    date: datetime.date | None
    source: str | None
    earlier: list[EarlierValue]
    """Newest first."""
    line: str
    """As `get` spells it."""
    ticked: bool | None = None
    done: datetime.date | None = None

    def __str__(self) -> str:
        return self.line


class FactAsOf(Fact):
    as_of: datetime.date = Field(exclude=True)
    then: str | None
    """The earlier value that held on that day, or None if the text did."""
    start_unknown: bool
    """Whether what held has no known start, and so may have begun after that day."""

    def __str__(self) -> str:
        remarks = [self.then] if self.then else []
        if self.start_unknown:
            remarks.append("start unknown, so it may be later")
        if self.done and self.done > self.as_of:
            remarks.append("not done yet")
        return f"{self.line}\n  On {self.as_of}: {'; '.join(remarks)}" if remarks else self.line


class Facts(list[Fact]):
    """A plain list, with a `warning` if a page was left out."""

    def __init__(
        self, facts: Iterable[Fact], warning: str | None, file_shas: dict[str, str]
    ) -> None:
        super().__init__(facts)
        self.warning, self.file_shas = warning, file_shas

    @property
    def content(self) -> str:
        """Each file's path, then its facts."""
        files = groupby(self, key=lambda fact: fact.path)
        parts = ("\n".join([path, *map(str, facts)]) for path, facts in files)
        return "\n\n".join(parts) or "No fact matches."
