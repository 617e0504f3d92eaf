"""A change to a page as a value: what to add, edit and remove, in that order."""

from dataclasses import dataclass, field

from napsac.markdown.blocks import as_request, body_of, children_of, kind_of, walk, with_children
from napsac.markdown.runs import Block
from napsac.rewrite.batches import requests_to_add

# What a step acts on: a block, or a place given by its parent and the sibling to follow.
Target = str | tuple[str, str | None]


def home_of(container: Block) -> str:
    """The id to add children under. A synced copy's children belong to its original."""
    return str((body_of(container).get("synced_from") or {}).get("block_id") or container["id"])


def is_synced_copy(block: Block) -> bool:
    return bool(body_of(block).get("synced_from"))


def without_synced_copies(blocks: list[Block]) -> list[Block]:
    """The blocks that belong to their page, and not to another."""
    own = (block for block in blocks if not is_synced_copy(block))
    return [with_children(block, without_synced_copies(children_of(block))) for block in own]


@dataclass
class Steps:
    # Every block on the page, so that a read-back can tell which are new.
    known_ids: set[str]
    # By parent and the sibling to follow; None is the start.
    inserts: dict[tuple[str, str | None], list[Block]] = field(default_factory=dict)
    updates: dict[str, Block] = field(default_factory=dict)
    deletes: list[str] = field(default_factory=list)
    # Steps that go out of turn.
    first: set[Target] = field(default_factory=set)
    last: set[Target] = field(default_factory=set)

    def __len__(self) -> int:
        return len(self.inserts) + len(self.updates) + len(self.deletes)

    @property
    def requests(self) -> int:
        """How many requests these steps take if none has to be sent again."""
        additions = sum(map(requests_to_add, self.inserts.values()))
        return additions + len(self.updates) + len(self.deletes)

    @property
    def targets(self) -> set[Target]:
        return {*self.inserts, *self.updates, *self.deletes}

    def only(self, targets: set[Target]) -> "Steps":
        return Steps(
            self.known_ids,
            {place: blocks for place, blocks in self.inserts.items() if place in targets},
            {block_id: body for block_id, body in self.updates.items() if block_id in targets},
            [block_id for block_id in self.deletes if block_id in targets],
        )

    def rounds(self) -> list["Steps"]:
        rest = self.targets - self.first - self.last
        return [self.only(self.first), self.only(rest), self.only(self.last)]

    def insert(self, parent_id: str, after: str | None, blocks: list[Block]) -> None:
        if blocks:
            self.inserts.setdefault((parent_id, after), []).extend(map(as_request, blocks))

    def update(self, block_id: str, kind: str, **body: object) -> None:
        self.updates.setdefault(block_id, {kind: {}})[kind].update(body)

    def reach_other_pages(self, blocks: list[Block]) -> bool:
        """Whether they change what a synced copy among these blocks shows."""
        copies = list(filter(is_synced_copy, walk(blocks)))
        inside = {block["id"] for copy in copies for block in walk(children_of(copy))}
        touched = {*self.updates, *self.deletes, *(parent_id for parent_id, _ in self.inserts)}
        return not touched.isdisjoint({*inside, *map(home_of, copies)})

    def preview(self, parent_id: str, children: list[Block]) -> list[Block]:
        """A parent's blocks as these steps leave them."""
        deleted = set(self.deletes)

        def changed(block: Block) -> Block:
            below = among(home_of(block), children_of(block))
            if below or children_of(block):
                block = with_children(block, below) | {"has_children": bool(below)}
            if change := self.updates.get(block["id"]):
                block = block | {kind_of(block): body_of(block) | body_of(change)}
            return block

        def among(parent_id: str, siblings: list[Block]) -> list[Block]:
            result = list(self.inserts.get((parent_id, None), ()))
            for block in siblings:
                result += [] if block["id"] in deleted else [changed(block)]
                result += self.inserts.get((parent_id, block["id"]), ())
            return result

        return among(parent_id, children)
