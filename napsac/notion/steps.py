"""A change to a page as a value: what to add, edit and remove, in that order."""

from dataclasses import dataclass, field
from datetime import datetime

from napsac.markdown.blocks import body_of, kind_of
from napsac.markdown.runs import Block
from napsac.notion.pages import Notion, edited_at


@dataclass
class Steps:
    # Every block on the page, so that a read-back can tell which are new.
    known_ids: set[str]
    # By parent and the sibling to follow; None is the start.
    inserts: dict[tuple[str, str | None], list[Block]] = field(default_factory=dict)
    updates: dict[str, Block] = field(default_factory=dict)
    deletes: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.inserts) + len(self.updates) + len(self.deletes)

    def insert(self, parent_id: str, after: str | None, blocks: list[Block]) -> None:
        if blocks:
            self.inserts.setdefault((parent_id, after), []).extend(blocks)

    def update(self, block_id: str, kind: str, **body: object) -> None:
        self.updates.setdefault(block_id, {kind: {}})[kind].update(body)

    def preview(self, parent_id: str, children: list[Block]) -> list[Block]:
        """A parent's own children as these steps leave them."""
        deleted = set(self.deletes)
        result = list(self.inserts.get((parent_id, None), ()))
        for block in children:
            if block["id"] not in deleted:
                change = body_of(self.updates.get(block["id"], {}))
                result.append({**block, kind_of(block): body_of(block) | change})
            result += self.inserts.get((parent_id, block["id"]), ())
        return result

    def apply(self, notion: Notion) -> datetime | None:
        """Add first and remove last, so that a failure leaves too much and never too little.

        Returns the time of the last edit.
        """
        known = set(self.known_ids)
        replies: list[Block] = []

        def unseen(children: list[Block]) -> list[Block]:
            return [block for block in children if block["id"] not in known]

        for (parent_id, after), blocks in self.inserts.items():
            created = notion.insert(parent_id, blocks, after, unseen)
            known.update(block["id"] for block in created)
            replies += created
        replies += [notion.update(block_id, change) for block_id, change in self.updates.items()]
        replies += [notion.delete(block_id) for block_id in self.deletes]
        return max(map(edited_at, replies), default=None)
