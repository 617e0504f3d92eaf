"""The files as the page may show them. Every section draws on these, so privacy is settled here."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import NamedTuple

from napsac.check.findings import Finding
from napsac.check.snapshot import Snapshot
from napsac.format import paths
from napsac.format.facts import FactLine
from napsac.format.rows import Row
from napsac.markdown.document import Document
from napsac.memory.fact_lines import facts_in
from napsac.store.index.survey import row_for
from napsac.store.tree import Page

STALE_DAYS = 365
STALE_DAYS_IN_NOW = 30


@dataclass(frozen=True)
class File:
    """A file whose text may be shown."""

    page: Page
    document: Document
    row: Row
    today: date

    @property
    def day(self) -> date:
        return self.row.updated or self.page.edited.date()

    @cached_property
    def facts(self) -> list[FactLine]:
        if paths.journal_of(self.page.path):
            return []
        return [placed.fact for placed in facts_in(self.document.body)]

    @property
    def state(self) -> str:
        """A file with a `ttl` says itself when it is old, and a journal is meant to be."""
        if self.row.expired(self.today):
            return "expired"
        if self.row.runs_out or paths.journal_of(self.page.path):
            return ""
        limit = STALE_DAYS_IN_NOW if paths.is_under(self.page.path, paths.NOW) else STALE_DAYS
        return "stale" if (self.today - self.day).days > limit else ""


class Fault(NamedTuple):
    """A finding of `check`, without its details if those could tell of a private file."""

    name: str
    url: str
    details: Finding | None


def shown_files(snapshot: Snapshot) -> dict[Page, File]:
    return {
        page: File(page, document, row_for(page, document), snapshot.today)
        for page, document in snapshot.files.items()
        if page.path not in snapshot.private_paths
    }


def faults(findings: list[Finding]) -> Iterator[Fault]:
    """Errors first. Expired files have a list of their own."""
    for finding in sorted(findings, key=lambda finding: finding.severity):
        if finding.withheld_as:
            yield Fault(finding.withheld_as, finding.url, None)
        elif finding.rule != "expired":
            yield Fault(finding.path, finding.url, finding)
