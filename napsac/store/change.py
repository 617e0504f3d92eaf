"""What a write will do to one file. Pure."""

import difflib
from dataclasses import dataclass
from functools import cached_property

from napsac.format import paths
from napsac.markdown.blocks import own_text, walk
from napsac.markdown.document import Document
from napsac.markdown.limits import fits
from napsac.rewrite.batches import whole_prefix
from napsac.rewrite.diff import Plan, plan_rewrite
from napsac.store.tree import Page
from napsac.store.versions import Loss
from napsac.text.plain import check_size

_READS_OTHERWISE = "Notion shows the text a little differently, as when a list is renumbered."


@dataclass(frozen=True)
class Change:
    """What a write will do, worked out before the first request that changes anything."""

    path: str
    text: str
    new: Document  # the page once it is saved
    page: Page | None = None
    old: Document | None = None
    plan: Plan | None = None
    reads_otherwise: bool = False

    @classmethod
    def creating(cls, path: str, text: str) -> "Change":
        paths.require_valid(path)
        check_size(text)
        return cls(path, text, Document.from_text(text))

    @classmethod
    def rewriting(cls, page: Page, old: Document, text: str) -> "Change":
        if text == old.text:
            return cls(page.path, text, old, page, old, plan_rewrite(page.id, old, old))
        check_size(text)
        # A person can type a block bigger than a request may be. Unchanged, it is left whole.
        oversized = {own_text(block) for block in walk(old.blocks) if not fits(block)}
        wanted = Document.from_text(text, leave_whole=oversized)
        plan = plan_rewrite(page.id, old, wanted)
        return cls(page.path, text, plan.outcome, page, old, plan, plan.outcome.sha != wanted.sha)

    @property
    def writes(self) -> bool:
        return self.plan is None or bool(self.plan.steps)

    @cached_property
    def loss(self) -> Loss:
        return Loss.between(self.old, self.new) if self.old and self.writes else Loss([], [], False)

    @property
    def adds_at_once(self) -> bool:
        """Whether one request carries all the new blocks, and no old one has to go after it."""
        if self.plan and self.plan.steps.deletes:
            return False
        additions = list(self.plan.steps.inserts.values()) if self.plan else [self.new.blocks]
        return len(additions) < 2 and all(whole_prefix(blocks) == blocks for blocks in additions)

    @property
    def warning(self) -> str | None:
        if self.plan and self.plan.left_in_place:
            blocks = ", ".join(self.plan.left_in_place)
            return f"Left in place, to be moved or removed in Notion: {blocks}."
        if self.plan and self.old and self.plan.steps.reach_other_pages(self.old.blocks):
            return "This changes a synced block, and so every page that shows it."
        return _READS_OTHERWISE if self.reads_otherwise else None

    @property
    def diff(self) -> str:
        return unified_diff(self.old.text if self.old else "", self.new.text, self.path, self.path)


def unified_diff(old: str, new: str, old_name: str, new_name: str) -> str:
    old_lines, new_lines = old.split("\n")[:-1], new.split("\n")[:-1]
    lines = difflib.unified_diff(old_lines, new_lines, old_name, new_name, lineterm="")
    return "".join(f"{line}\n" for line in lines)
