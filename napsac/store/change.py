"""What a write will do to one file. Pure."""

import difflib
import re
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import NamedTuple

from napsac.format import dates, paths
from napsac.format.header import Header
from napsac.format.held_dates import renewed, with_held_date, without_held_date
from napsac.markdown.blocks import own_text, walk
from napsac.markdown.document import Document, join
from napsac.markdown.limits import fits
from napsac.rewrite.alignment import common
from napsac.rewrite.diff import Plan, plan_rewrite
from napsac.store.privacy import as_private
from napsac.store.starter import is_starter
from napsac.store.tree import Page
from napsac.text.plain import check_size
from napsac.text.secrets import redacted

_STAYS_PRIVATE = "The file stays private. To end that, write `sync: true` in its header."
_LINES_IN_A_REWRITE = 3


class Loss(NamedTuple):
    """The lines that a write removes or changes."""

    in_header: list[str]
    in_body: list[str]

    @classmethod
    def between(cls, old: Document, new: Document) -> "Loss":
        if is_starter(old):
            return cls([], [])
        header = without_held_date(old.frontmatter)
        in_header = _lost("\n".join(header.lines) if header else "", "\n".join(new.header.lines))
        return cls(in_header, _lost(old.body, new.body))

    @property
    def lines(self) -> list[str]:
        return self.in_header + self.in_body

    @property
    def is_large(self) -> bool:
        return len(self.lines) >= _LINES_IN_A_REWRITE


def _lost(old_text: str, new_text: str) -> list[str]:
    old, new = (
        [line for line in text.split("\n") if line.strip()] for text in (old_text, new_text)
    )
    kept = {at for at, _ in common(_unnumbered(old), _unnumbered(new))}
    return [line for at, line in enumerate(old) if at not in kept]


def _unnumbered(lines: list[str]) -> list[str]:
    """Notion numbers lists itself, so a line is not changed by getting another number."""
    return [re.sub(r"^( *)\d+\. ", r"\g<1>1. ", line) for line in lines]


@dataclass(frozen=True)
class Change:
    """What a write will do, worked out before the first request that changes anything."""

    path: str
    text: str
    new: Document  # the page once it is saved
    page: Page | None = None
    old: Document | None = None
    plan: Plan | None = None
    warning: str | None = None

    @classmethod
    def creating(cls, path: str, text: str) -> "Change":
        paths.require_valid(path)
        check_size(text)
        return cls(path, text, Document.from_text(text))

    @classmethod
    def rewriting(
        cls, page: Page, old: Document, text: str, *, may_publish: bool = False
    ) -> "Change":
        """A private file stays private, unless the caller was told in so many words to end that."""
        if text == old.text:
            return cls(page.path, text, old, page, old, plan_rewrite(page.id, old, old))
        check_size(text)
        # A person can type a block bigger than a request may be. Unchanged, it is left whole.
        oversized = {own_text(block) for block in walk(old.blocks) if not fits(block)}
        wanted, warning = Document.from_text(text, leave_whole=oversized), None
        if old.private and not wanted.private and not may_publish:
            text, warning = as_private(wanted), _STAYS_PRIVATE
            wanted = Document.from_text(text, leave_whole=oversized)
        plan = plan_rewrite(page.id, old, wanted)
        if plan.left_in_place:
            blocks = ", ".join(plan.left_in_place)
            warning = f"Left in place, to be moved or removed in Notion: {blocks}."
        return cls(page.path, text, plan.outcome, page, old, plan, warning)

    def holding_date(self, today: date) -> "Change":
        """The same change, with header lines that keep it from renewing the file's `ttl`."""
        page, old = self.page, self.old
        if page is None or old is None or not edit_would_renew(page, old, today):
            return self
        day = dates.page_date(old.header, page.edited.date())
        return self._with_header(with_held_date(self.new.frontmatter, day, today))

    def renewing(self, today: date) -> "Change":
        """The same change, dated today even if the file was imported, restored or moved today."""
        if self.old is None or not self.writes or not is_dated_back(self.new, today):
            return self
        if self.new.header.word("updated") != self.old.header.word("updated"):
            # The writer has given the date.
            return self
        return self._with_header(renewed(self.new.header, today))

    def _with_header(self, header: Header | None) -> "Change":
        assert self.page and self.old and self.plan
        text = join(header, self.new.body)
        # Whether it may end the file's privacy is settled already.
        change = Change.rewriting(self.page, self.old, text, may_publish=True)
        assert change.plan is not None
        change.plan.steps.known_ids |= self.plan.steps.known_ids
        return replace(change, path=self.path, warning=self.warning)

    @property
    def name(self) -> str:
        """What a message calls the file, whose title may hold a secret."""
        return redacted(self.path)

    @property
    def writes(self) -> bool:
        return self.plan is None or bool(self.plan.steps)

    @cached_property
    def loss(self) -> Loss:
        return Loss.between(self.old, self.new) if self.old and self.writes else Loss([], [])

    @cached_property
    def reaches_other_pages(self) -> bool:
        return bool(self.plan and self.old and self.plan.steps.reach_other_pages(self.old.blocks))

    @property
    def diff(self) -> str:
        return unified_diff(self.old.text if self.old else "", self.new.text, self.path, self.path)


def is_dated_back(opening: Document, today: date) -> bool:
    """Whether its header would give it an earlier date even after an edit today."""
    return dates.page_date(opening.header, today) < today


def edit_would_renew(page: Page, opening: Document, today: date) -> bool:
    return page.edited.date() < today and dates.counts_days(opening.labels.word("ttl"))


def unified_diff(old: str, new: str, old_name: str, new_name: str) -> str:
    old_lines, new_lines = old.split("\n")[:-1], new.split("\n")[:-1]
    lines = difflib.unified_diff(old_lines, new_lines, old_name, new_name, lineterm="")
    return "".join(f"{line}\n" for line in lines)
