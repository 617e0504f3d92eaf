"""The scratch page, and what the probes share while they work on it."""

import re
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field

from napsac.errors import NotionError
from napsac.markdown.blocks import body_of, make_block
from napsac.markdown.runs import Block, plain
from napsac.notion.pages import END, Notion
from napsac.store.workspace import Workspace
from napsac.text.plain import one_line, shorten

# Notion quotes names in its messages, and an id leads to a page.
_IDENTIFYING = re.compile(
    r'"[^"]*"|(?:https://\S*)?[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}', re.IGNORECASE
)


class Broken(Exception):
    """Notion does not behave as assumed. The message says what it did."""


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise Broken(otherwise)


def refusal_of(request: Callable[[], object]) -> NotionError | None:
    try:
        request()
    except NotionError as error:
        if not error.is_refusal:
            raise
        return error
    return None


def paragraph(text: str) -> Block:
    return make_block("paragraph", rich_text=plain(text))


@dataclass
class Scratch:
    workspace: Workspace
    may_wait: bool
    # Unlike any other page's, so that the page can be found again if a reply is lost.
    title: str = field(default_factory=lambda: f"NAPSAC doctor {secrets.token_hex(4)}")
    root_id: str = ""
    page_id: str = ""
    was_requested: bool = False
    private_names: set[str] = field(default_factory=set)

    @property
    def notion(self) -> Notion:
        return self.workspace.notion

    def subpage(self, title: str, *blocks: Block, first: bool = False) -> str:
        """Each probe has its own, so that what goes wrong in one does not fail the next."""
        return str(self.notion.create_page(self.page_id, title, [*blocks], first=first)["id"])

    def add(self, parent_id: str, blocks: list[Block], after: str | None = END) -> list[Block]:
        known = {block["id"] for block in self.notion.children(parent_id)}

        def unseen(children: list[Block]) -> list[Block]:
            return [block for block in children if block["id"] not in known]

        return [*self.notion.insert(parent_id, blocks, after, unseen)]

    def ids_under(self, parent_id: str) -> list[str]:
        return [block["id"] for block in self.notion.children(parent_id)]

    def find(self) -> str:
        """The scratch page's id, or nothing if it was never made."""
        if self.was_requested and not self.page_id:
            for block in self.notion.children(self.root_id):
                if body_of(block).get("title") == self.title:
                    self.page_id = block["id"]
        return self.page_id

    def anonymous(self, message: str) -> str:
        for name in filter(None, self.private_names):
            message = re.sub(rf"(?<!\w){re.escape(name)}(?!\w)", "…", message)
        return shorten(one_line(_IDENTIFYING.sub("…", message)), 400)
