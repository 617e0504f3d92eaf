"""Reading pages and blocks."""

from typing import NamedTuple

from napsac.errors import NotionError
from napsac.markdown.blocks import PAGE_SIZE, SUBPAGES, body_of, kind_of
from napsac.markdown.runs import Block
from napsac.notion.connection import Connection, Json
from napsac.notion.failures import unless_refused
from napsac.notion.parallel import in_parallel

_MAX_READ_DEPTH = 120


class Identity(NamedTuple):
    """Whom a token acts as. Notion describes every token as a bot, and a personal one has an owner.

    `ids` holds both of theirs, since either may be what a page gives in `created_by`.
    """

    ids: frozenset[str]
    is_personal: bool
    names: frozenset[str]


class Reader:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection

    def identity(self) -> Identity:
        """It has no ids if Notion will not say, since no work on pages depends on it."""
        user = unless_refused(self.connection.read, "users/me") or {}
        bot = user.get("bot", {})
        owner = bot.get("owner", {}).get("user", {})
        names = (user.get("name"), owner.get("name"), bot.get("workspace_name"))
        return Identity(
            ids=frozenset(filter(None, (user.get("id"), owner.get("id")))),
            is_personal=bool(owner) or user.get("type") == "person",
            names=frozenset(filter(None, names)),
        )

    def page(self, page_id: str) -> Json:
        return self.connection.read(f"pages/{page_id}")

    def block(self, block_id: str) -> Block:
        return self.connection.read(f"blocks/{block_id}")

    def search(self, title: str) -> list[Json]:
        """The pages that best match a title. It lags behind edits, so it may miss a new one."""
        body = {"query": title, "filter": {"property": "object", "value": "page"}}
        return list(self.connection.query("search", body)["results"])

    def children(self, parent_id: str, *, first_batch: bool = False) -> list[Block]:
        blocks: list[Block] = []
        query: Json = {"page_size": PAGE_SIZE}
        while True:
            reply = self.connection.read(f"blocks/{parent_id}/children", query)
            blocks += reply["results"]
            if first_batch or not reply["has_more"]:
                return blocks
            query = {**query, "start_cursor": reply["next_cursor"]}

    def tree(self, page_id: str) -> list[Block]:
        """A page's blocks with all their children, but not those of its subpages."""
        blocks = self.children(page_id)
        self.read_below(blocks)
        return blocks

    def read_below(self, blocks: list[Block]) -> None:
        """Add to each block its children, a level at a time."""
        for _ in range(_MAX_READ_DEPTH):
            parents = [b for b in blocks if b.get("has_children") and kind_of(b) not in SUBPAGES]
            if not parents:
                return
            blocks = []
            for parent, children in zip(parents, in_parallel(self._below, parents), strict=True):
                parent[kind_of(parent)] = {**body_of(parent), "children": children}
                blocks += children

    def _below(self, block: Block) -> list[Block]:
        try:
            return self.children(block["id"])
        except NotionError as error:
            # A synced block's original may be unshared, and a newer type may not be listable.
            has_own_text = "rich_text" in body_of(block) or kind_of(block) == "table"
            if error.is_refusal and not has_own_text:
                return []
            raise

    def markdown(self, page_id: str) -> str | None:
        """The page in Notion's own Markdown, in one request. None if it came back cut short."""
        reply = self.connection.read(f"pages/{page_id}/markdown", {"markdown_version": "v2"})
        return None if reply.get("truncated") else str(reply["markdown"])
