"""Changes to the tree, and the rules that hold whoever makes them."""

import secrets
from collections.abc import Iterator
from dataclasses import dataclass

from napsac.sandbox.content import kind_of, plain_text, stored_body
from napsac.sandbox.fields import dashed
from napsac.sandbox.refusals import Json, bad_content, invalid, not_found
from napsac.sandbox.store import Node, Store
from napsac.sandbox.validation import CONTAINERS, HEADINGS

# Like real siblings, all ids start alike, which catches code that shortens them.
_ID_PREFIX = "5a4db0c5-10ca-81"
ROOT_ID = _ID_PREFIX + "00-8000-000000000001"
BOT_ID = "00000000-0000-4000-8000-0000000000b0"
PERSON_ID = "00000000-0000-4000-8000-0000000000a0"
SEARCH_LAG_SECONDS = 60

_ONLY_CHILD = {"table": "table_row", "column_list": "column", "tab": "paragraph"}
_ONLY_PARENT = {"table_row": "table", "column": "column_list"}


@dataclass
class Workspace:
    """The store as one user sees it during one transaction."""

    store: Store
    now: float
    user_id: str = BOT_ID

    def create_root(self) -> None:
        body = stored_body("child_page", {"title": "Memory"})
        self.store.save(self._new_node(ROOT_ID, None, 0, "child_page", body))

    def block(self, block_id: str) -> Node:
        node = self.store.get(block_id)
        if node is None:
            raise not_found("block", block_id, BOT_ID)
        return node

    def page(self, page_id: str) -> Node:
        node = self.store.get(page_id)
        if node is None:
            raise not_found("page", page_id, BOT_ID)
        if not node.is_page:
            kind = "database" if node.kind == "child_database" else "block"
            raise invalid(
                f"Provided ID {page_id} is a {kind}, not a page. "
                f"Use the retrieve {kind} API instead."
            )
        return node

    def lineage(self, node: Node) -> Iterator[Node]:
        """The node, then each of its ancestors."""
        current: Node | None = node
        while current:
            yield current
            current = self.store.get(current.parent_id)

    def content_id(self, node: Node) -> str:
        """Whose children the node shows: a synced copy shows its original's."""
        original = node.body.get("synced_from") if node.kind == "synced_block" else None
        return str(original["block_id"]) if original else node.id

    def require_editable(self, node: Node, *, restoring: bool = False) -> None:
        if node.trashed and not restoring:
            raise invalid(
                "Can't edit block that is archived. You must unarchive the block before editing."
            )
        if any(above.trashed for above in self.lineage(node) if above is not node):
            raise invalid(
                "Can't edit page on block with an archived ancestor. "
                "You must unarchive the ancestor before editing page."
            )

    def add(
        self, parent: Node | None, blocks: list[Json], place: str = "end", *, checked: bool = True
    ) -> list[Node]:
        """Insert blocks with all their descendants. `place` is "start", "end" or a sibling's id."""
        if place not in ("start", "end"):
            sibling = self.store.get(place)
            if not (parent and sibling and sibling.parent_id == parent.id) or sibling.trashed:
                raise invalid(f"Block ID ({place}) to append children after is not parented here.")
        nodes = self._insert(parent, blocks, place, checked)
        if parent and nodes:
            self._touch(parent)
        return nodes

    def edit(self, node: Node, changes: Json) -> None:
        self._lag_search(node)
        merged = changes if node.kind == "link_to_page" else node.body | changes
        node.body = stored_body(node.kind, merged)
        if node.kind == "table_row":
            _require_fit(self.block(str(node.parent_id)), node)
        if not _holds_children(node) and self.store.has_children(node.id):
            raise invalid(f"A {node.kind} block with children must stay able to hold them.")
        self.store.save(node)
        self._touch(node)

    def set_trashed(self, node: Node, trashed: bool) -> None:
        if node.trashed == trashed:
            return
        self._lag_search(node)
        if not trashed:
            # Its old position may have been given away.
            before = [n for n in self.store.children(str(node.parent_id)) if _precedes(n, node)]
            place = before[-1].id if before else "start"
            [node.position] = self.store.free_positions(node.parent_id, 1, place)
        node.trashed = trashed
        self.store.save(node)
        self._touch(node)
        self._touch(self.store.get(node.parent_id))

    def move(self, node: Node, parent: Node | None, place: str = "end") -> None:
        """As in Notion, this changes no edit time."""
        if parent and any(above.id == node.id for above in self.lineage(parent)):
            raise invalid("A page cannot be moved into itself or one of its subpages.")
        node.parent_id = parent.id if parent else None
        [node.position] = self.store.free_positions(node.parent_id, 1, place)
        self.store.save(node)

    def require_targets(self, value: object) -> None:
        """Refuse content that mentions, links to or syncs from something that is not there."""
        if isinstance(value, list):
            for item in value:
                self.require_targets(item)
        elif isinstance(value, dict):
            for key, item in value.items():
                if key in ("page", "database"):
                    self._require_kind(item["id"], key, f"child_{key}")
                elif key in ("page_id", "database_id"):
                    self._require_kind(item, key[:-3], f"child_{key[:-3]}")
                elif key == "block_id":
                    self._require_kind(item, "block", "synced_block")
                elif key not in ("text", "annotations", "plain_text", "href", "user"):
                    self.require_targets(item)

    def _require_kind(self, node_id: str, noun: str, kind: str) -> None:
        node = self.store.get(dashed(node_id))
        if node is None or node.kind != kind:
            raise not_found(noun, dashed(node_id), BOT_ID)

    def _insert(
        self, parent: Node | None, blocks: list[Json], place: str, checked: bool
    ) -> list[Node]:
        if not blocks:
            return []
        parent_id = parent.id if parent else None
        nodes = []
        positions = self.store.free_positions(parent_id, len(blocks), place)
        for block, position in zip(blocks, positions, strict=True):
            kind = kind_of(block)
            sent = block.get(kind, {})
            node = self._new_node(_new_id(), parent_id, position, kind, stored_body(kind, sent))
            if node.is_page:
                node.body["indexed"] = {"until": self.now + SEARCH_LAG_SECONDS, "title": None}
            if checked and parent:
                _require_fit(parent, node)
            self.store.save(node)
            self._insert(node, sent.get("children") or block.get("children", []), "end", checked)
            nodes.append(node)
        return nodes

    def _new_node(
        self, node_id: str, parent_id: str | None, position: float, kind: str, body: Json
    ) -> Node:
        now, user = self.now, self.user_id
        return Node(node_id, parent_id, position, kind, now, now, user, user, False, body)

    def _touch(self, node: Node | None) -> None:
        """Mark the node as edited, and the page it is on."""
        if node is None:
            return
        page = next(above for above in self.lineage(node) if above.is_page)
        for edited in (node,) if page is node else (node, page):
            edited.edited, edited.editor = self.now, self.user_id
            self.store.mark_edited(edited.id, self.now, self.user_id)

    def _lag_search(self, node: Node) -> None:
        """Before a page changes, note what search will go on believing for a while."""
        if node.is_page:
            node.body["indexed"] = self.indexed(node) | {"until": self.now + SEARCH_LAG_SECONDS}

    def indexed(self, page: Node) -> Json:
        """The page's `title` and `trashed` as search knows them. A new page has no title yet."""
        stale: Json | None = page.body.get("indexed")
        if stale and self.now < stale["until"]:
            return stale
        return {"title": plain_text(page.body["title"]), "trashed": page.trashed}


def _new_id() -> str:
    digits = secrets.token_hex(9)
    return f"{_ID_PREFIX}{digits[:2]}-9{digits[2:5]}-{digits[5:17]}"


def _precedes(sibling: Node, node: Node) -> bool:
    return sibling.position <= node.position


def _holds_children(node: Node) -> bool:
    if node.kind in HEADINGS:
        return bool(node.body["is_toggleable"])
    return node.is_page or (node.kind in CONTAINERS and not node.body.get("synced_from"))


def _require_fit(parent: Node, child: Node) -> None:
    if not _holds_children(parent):
        raise invalid("Block does not support children.")
    if (
        _ONLY_CHILD.get(parent.kind, child.kind) != child.kind
        or _ONLY_PARENT.get(child.kind, parent.kind) != parent.kind
    ):
        raise invalid(f"A {child.kind} block cannot be a child of a {parent.kind} block.")
    if child.kind == "table_row" and len(child.body["cells"]) != parent.body["table_width"]:
        raise bad_content(
            "Number of cells in table row must match the table width of the parent table"
        )
