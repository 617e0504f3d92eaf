"""Planning the fewest writes that make a page read as a new text. Pure."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from napsac.markdown.blocks import (
    SUBPAGES,
    body_of,
    children_of,
    is_blank,
    kind_of,
    own_text,
    walk,
    with_children,
)
from napsac.markdown.document import Document
from napsac.markdown.limits import fit
from napsac.markdown.nodes import NUMBERED, Kind, Node
from napsac.markdown.runs import Block, plain, plain_text
from napsac.markdown.writer import checkbox, same_list
from napsac.rewrite import edits
from napsac.rewrite.alignment import align
from napsac.rewrite.numbering import keep_native_lists
from napsac.rewrite.restyle import restyle
from napsac.rewrite.steps import Steps, home_of, is_synced_copy

# These hold only columns or tabs, so nothing can be added directly inside them.
_RIGID = ("column_list", "tab")
_MARKERS = re.compile(r"(?:(?:[-+>]|#+|\d+\.) +)*")


class Plan(NamedTuple):
    steps: Steps
    # Placeholders whose blocks stay where they are, though the new text says otherwise.
    left_in_place: list[str]
    # The page as the steps leave it.
    outcome: Document


class _Addition(NamedTuple):
    parent_id: str
    after: str | None
    node: Node


def plan_rewrite(page_id: str, old: Document, new: Document) -> Plan:
    plan = _plan(page_id, old, keep_native_lists(old, new), _Matching())
    if _ordinals(plan.outcome) == _ordinals(new):
        return plan
    # No request can say where a list starts, so one that lost its start needs typed numbers.
    retyped = _plan(page_id, old, new, _Matching(exact_numbers=True))
    return retyped if _ordinals(retyped.outcome) == _ordinals(new) else plan


def _ordinals(page: Document) -> list[str]:
    return [below.ordinal for node in page.nodes for below in node.descendants() if below.ordinal]


def _plan(page_id: str, old: Document, new: Document, matching: "_Matching") -> Plan:
    steps = Steps({block["id"] for block in walk(old.blocks)})
    if old.sha == new.sha:
        return Plan(steps, [], old)
    _plan_header(steps, page_id, old, new)
    start = old.header_blocks[-1]["id"] if old.header_blocks else None
    matching.match(page_id, start, old.nodes, new.nodes)
    while unsafe := matching.unsafe_edits():
        matching = _Matching(matching.exact_numbers, matching.unedited | unsafe)
        matching.match(page_id, start, old.nodes, new.nodes)
    left_in_place = _Planner(steps, matching).plan()
    outcome = Document.from_blocks(steps.preview(page_id, old.blocks))
    if old.private or outcome.private:
        _order_for_privacy(steps, page_id, old)
    return Plan(steps, left_in_place, outcome)


def _order_for_privacy(steps: Steps, page_id: str, old: Document) -> None:
    """Make a file private first and public last, so that no failure exposes private text."""
    before = {block["id"]: block for block in walk(old.blocks)}
    touched: list[Mapping[Any, object]] = [before, steps.inserts, steps.updates]
    for target in steps.targets:
        if "sync" not in repr([blocks.get(target) for blocks in touched]).lower():
            continue
        step = steps.only({target})
        is_private = Document.from_blocks(step.preview(page_id, old.blocks)).private
        if is_private and not old.private:
            steps.first.add(target)
        elif old.private and not is_private and not step.inserts:
            steps.last.add(target)


def _plan_header(steps: Steps, page_id: str, old: Document, new: Document) -> None:
    def reads_as_new(blocks: list[Block]) -> bool:
        page = Document.from_blocks(blocks + new.body_blocks)
        return page.frontmatter == new.frontmatter and len(page.header_blocks) == len(blocks)

    if reads_as_new(old.header_blocks):
        return
    stale = [block for block in old.header_blocks if not is_blank(block)]
    # Other writers leave a block per line.
    texts = [body_of(block)["rich_text"] for block in new.header_blocks]
    texts = texts if len(stale) == 1 else list(map(plain, new.header.lines))
    in_place = Steps(steps.known_ids)
    for block, text in zip(stale, texts, strict=False):
        if own_text(block) != plain_text(text):
            dressed = restyle(body_of(block)["rich_text"], text)
            in_place.update(block["id"], kind_of(block), rich_text=dressed)
    # Edit in place only if one request does it and no line moves to the body. Otherwise a
    # failure between two requests could leave a line in neither place.
    leaving = {*old.header.lines} - {*new.header.lines}
    is_safe = len(in_place) == 1 and not any(line and line in new.body for line in leaving)
    if is_safe and reads_as_new(in_place.preview(page_id, old.header_blocks)):
        steps.updates |= in_place.updates
    else:
        # The upper of two headers counts, so a private one stays on top until it is deleted.
        after = old.header_blocks[-1]["id"] if old.header.private_line else None
        steps.insert(page_id, after, new.header_blocks)
        steps.deletes += [block["id"] for block in stale]


@dataclass
class _Matching:
    exact_numbers: bool = False
    unedited: frozenset[Node] = frozenset()
    pairs: list[tuple[Node, Node]] = field(default_factory=list)
    added: list[_Addition] = field(default_factory=list)
    removed: list[Node] = field(default_factory=list)

    def can_edit(self, old: Node, new: Node) -> bool:
        return old not in self.unedited and edits.can_edit(old, new)

    def match(self, parent_id: str, start: str | None, old: list[Node], new: list[Node]) -> None:
        aligned = align(old, new, self.can_edit)
        if self.exact_numbers:
            aligned = [(i, j) for i, j in aligned if _numbering(old[i]) == _numbering(new[j])]
        # Nothing can come between a block and its caption.
        found = set(aligned)
        aligned = [(i, j) for i, j in aligned if not old[i].is_caption or (i - 1, j - 1) in found]
        i = j = 0
        for old_at, new_at in [*aligned, (len(old), len(new))]:
            self.removed += old[i:old_at]
            if j < new_at:
                following = old[old_at] if old_at < len(old) else None
                place = (
                    _place(parent_id, old[i - 1], following, new[j]) if i else (parent_id, start)
                )
                self.added += [_Addition(*place, node) for node in new[j:new_at]]
            if old_at < len(old):
                node = old[old_at]
                self.pairs.append((node, new[new_at]))
                if node.children or new[new_at].children:
                    first = _outermost(node, node.holder) if node.holder else None
                    self.match(node.block["id"], first, node.children, new[new_at].children)
            i, j = old_at + 1, new_at + 1

    def unsafe_edits(self) -> frozenset[Node]:
        """Edits that take away a line that another edit brings back: it would be gone a while."""
        changes = [(old, _lines(old), _lines(new)) for old, new in self.pairs if old.key != new.key]
        brought = {line for _, before, after in changes for line in after - before}
        return frozenset(old for old, before, after in changes if (before - after) & brought)


def _numbering(node: Node) -> tuple[Kind, str | None] | None:
    return (node.kind, node.number) if node.kind in NUMBERED else None


def _lines(node: Node) -> set[str]:
    """Each line with and without a leading `- ` or `# `, as it may move into or out of code."""
    lines = {line.strip() for line in (checkbox(node) + node.text).split("\n")}
    return {*lines, *(_MARKERS.sub("", line, count=1) for line in lines)} - {""}


def _outermost(node: Node, holder: Block) -> str:
    """The child of the node's block that is, or contains, the block holding its text."""
    holds = (child for child in children_of(node.block) if any(b is holder for b in walk([child])))
    return str(next(holds)["id"])


def _place(
    parent_id: str, previous: Node, following: Node | None, new: Node
) -> tuple[str, str | None]:
    """Where to add after a node, which may sit in a column or under a toggle heading."""
    ahead = following.within if following else ()
    if any(block is previous.block for block in ahead):
        return previous.block["id"], None
    path = (*previous.within, previous.block)
    shared = 0
    while shared < min(len(path), len(ahead)) and path[shared] is ahead[shared]:
        shared += 1
    # Leave containers that end here, except to continue their list. A synced block is always
    # left, since what is added there also shows on other pages.
    synced = (at for at in range(shared, len(path)) if kind_of(path[at]) == "synced_block")
    depth = next(synced, len(path) - 1) if same_list(previous, new) else shared
    if depth and kind_of(path[depth - 1]) in _RIGID:
        if depth == len(path) - 1:
            return previous.block["id"], None
        depth = len(path) - 1
    return home_of(path[depth - 1]) if depth else parent_id, path[depth]["id"]


def _is_irreplaceable(block: Block) -> bool:
    """No kept version can hold a subpage, a database, an upload, or what the API does not show."""
    return kind_of(block) in (*SUBPAGES, "unsupported") or "file" in body_of(block)


class _Planner:
    def __init__(self, steps: Steps, matching: _Matching) -> None:
        self.steps = steps
        self.matching = matching
        self.leaving = [below for node in matching.removed for below in node.descendants()]
        self.staying: set[str] = set()
        for old, _ in matching.pairs:
            self.keep(old)
        # Through a synced block, one block can be behind both a kept node and a removed one.
        self.shown = {old.block["id"] for old, _ in matching.pairs if not old.is_caption}
        self.deleted: set[str] = set()

    def keep(self, node: Node) -> None:
        blocks = (*filter(is_synced_copy, node.within), node.block, node.holder or node.block)
        self.staying.update(block["id"] for block in blocks)

    def holds_more(self, block: Block) -> bool:
        """A synced copy only shows its children, which outlive it."""
        below = () if is_synced_copy(block) else children_of(block)
        return block["id"] in self.staying or any(map(self.holds_more, below))

    def plan(self) -> list[str]:
        left_in_place = self.add()
        for old, new in self.matching.pairs:
            if old.key != new.key:
                edits.edit(self.steps, old, new)
        for node in self.matching.removed:
            self.remove(node)
        return left_in_place

    def keep_fixed(self, arriving: list[Node]) -> list[Node]:
        """Leaving nodes whose blocks stay, as the new text cannot make them again."""
        moved = Counter(node.text for node in arriving if not node.children)
        kept = []
        for node in (node for node in self.leaving if node.is_fixed):
            block = node.holder or node.block
            if moved[node.text] > 0 or _is_irreplaceable(block):
                moved[node.text] -= 1
                self.staying.update(one["id"] for one in (*node.within, block))
                kept.append(node)
        return kept

    def add(self) -> list[str]:
        arriving = [below for added in self.matching.added for below in added.node.descendants()]
        left_in_place = [node.text for node in self.keep_fixed(arriving)]
        unmoved = Counter(left_in_place)
        origins = {node.key: node for node in self.leaving}
        replacements: dict[int, Block | None] = {}
        for node in arriving:
            if unmoved[node.text] and not node.children:
                unmoved[node.text] -= 1
                replacements[id(node.block)] = None
            elif node.key in origins and (revived := edits.revive(origins[node.key], node)):
                replacements[id(node.block)] = revived

        def rebuilt(blocks: list[Block]) -> list[Block]:
            chosen = (replacements.get(id(block), block) for block in blocks)
            return [with_children(one, rebuilt(children_of(one))) for one in chosen if one]

        for parent_id, after, node in self.matching.added:
            self.steps.insert(parent_id, after, fit(rebuilt([node.block])))
        return left_in_place

    def remove(self, node: Node) -> None:
        """Delete the outermost block that holds nothing that stays, or else empty this one."""
        if self.delete_any((*node.within, node.block)):
            return
        block = node.block
        if node.is_caption:
            self.steps.update(block["id"], kind_of(block), caption=[])
        elif not node.is_fixed and own_text(block) and block["id"] not in self.shown:
            self.steps.update(block["id"], kind_of(block), rich_text=[])
        if node.holder:
            self.delete_any((node.holder,))
        for child in node.children:
            self.remove(child)

    def delete_any(self, nested: tuple[Block, ...]) -> bool:
        for block in nested:
            if block["id"] in self.deleted:
                return True
            if not self.holds_more(block) and kind_of(block) != "column":
                self.deleted.add(block["id"])
                self.steps.deletes.append(block["id"])
                return True
        return False
