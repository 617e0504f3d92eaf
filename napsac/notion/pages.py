"""Writing pages and blocks. Each write knows how to find out if it was saved."""

from collections.abc import Callable, Collection
from datetime import datetime

from napsac.errors import NotionError, Remedy, SetupError
from napsac.markdown.blocks import body_of, kind_of, rich_texts
from napsac.markdown.runs import Block, RequestBlock, ResponseBlock, plain, plain_text
from napsac.notion.connection import Json
from napsac.notion.failures import TOKENS_URL, InDoubt
from napsac.notion.reader import Reader
from napsac.notion.recognition import has_change, position_of
from napsac.rewrite.batches import batches, whole_prefix
from napsac.rewrite.steps import Steps

END = "end"
# Picks, from a parent's children, those that were not there before a write.
_Unseen = Callable[[list[Block]], list[Block]]


def edited_at(block_or_page: Json) -> datetime:
    return datetime.fromisoformat(block_or_page["last_edited_time"])


def title_of(page: Json) -> str:
    titles = (prop.get("title") for prop in page.get("properties", {}).values())
    return plain_text(next(filter(None, titles), []))


class Notion(Reader):
    def create_page(
        self,
        parent_id: str | None,
        title: str,
        blocks: list[Block],
        *,
        siblings: Collection[str] = (),
        first: bool = False,
        icon: str | None = None,
    ) -> Json:
        """With no parent, the page is private and at the top level. `icon` is an emoji.

        `siblings` are pages already there, which a read-back must not take for the new one.
        """
        opening = whole_prefix(blocks)
        body: Json = {"properties": _title(title)}
        if opening:
            body["children"] = opening
        if icon:
            body["icon"] = {"type": "emoji", "emoji": icon}
        if parent_id is None:
            page = self._create_private_page(title, body)
        else:
            if first:
                body["position"] = {"type": "page_start"}
            page = self._create_subpage(parent_id, title, body, siblings)
        rest = self.insert(page["id"], blocks[len(opening) :], END, _past(len(opening)))
        return {**page, "last_edited_time": (rest[-1] if rest else page)["last_edited_time"]}

    def _create_subpage(
        self, parent_id: str, title: str, body: Json, siblings: Collection[str]
    ) -> Json:
        def read_back() -> Json | None:
            for block in self.children(parent_id):
                is_twin = kind_of(block) == "child_page" and body_of(block)["title"] == title
                if is_twin and block["id"] not in siblings:
                    return block
            return None

        body = {"parent": {"page_id": parent_id}, **body}
        return self.connection.write("POST", "pages", body, read_back)

    def _create_private_page(self, title: str, body: Json) -> Json:
        """The top level cannot be listed and search lags, so a lost reply cannot be read back."""
        try:
            body = {"parent": {"workspace": True}, **body}
            return self.connection.write_once("POST", "pages", body)
        except InDoubt as doubt:
            if doubt.saved_id:
                return self.page(doubt.saved_id)
            raise NotionError(
                f'{doubt.cause} Look for a new page "{title}" under Private in Notion\'s sidebar, '
                "and try again only if it is not there.",
                doubt.status,
                Remedy("sets it up, given its link", "init", ("LINK",)),
                *doubt.remedies,
            ) from None
        except NotionError as error:
            if not error.is_refusal:
                raise
            raise self._no_private_page(error) from None

    def _no_private_page(self, refusal: NotionError) -> SetupError:
        remedies = [
            *refusal.remedies,
            Remedy("sets up a page that you have made in Notion", "init", ("LINK",)),
        ]
        identity = self.identity()
        if identity.ids and not identity.is_personal:
            remedies.append(
                Remedy(
                    "An integration's token cannot make a page of its own, so connect the "
                    f"integration to that page, or use a personal access token from {TOKENS_URL}"
                )
            )
        return SetupError(f"No private page could be made. {refusal.cause}", *remedies)

    def apply(
        self, steps: Steps, remove: Callable[[str], Json | None] | None = None
    ) -> datetime | None:
        """Add first and remove last, so that a failure leaves too much and never too little.

        `remove` stands in for `delete`, and may spare a block. Returns the time of the last edit.
        """
        known = set(steps.known_ids)
        replies: list[Json] = []

        def unseen(children: list[Block]) -> list[Block]:
            return [block for block in children if block["id"] not in known]

        for part in steps.rounds():
            for (parent_id, after), blocks in part.inserts.items():
                created = self.insert(parent_id, blocks, after, unseen)
                known.update(block["id"] for block in created)
                replies += created
            replies += [self.update(block_id, change) for block_id, change in part.updates.items()]
            replies += filter(None, map(remove or self.delete, part.deletes))
        return max(map(edited_at, replies), default=None)

    def insert(
        self, parent_id: str, blocks: list[Block], after: str | None, unseen: _Unseen
    ) -> list[ResponseBlock]:
        """Add blocks after a sibling, at the start (None) or at the `END`, and return them."""
        created: list[ResponseBlock] = []

        def still_unseen(children: list[Block]) -> list[Block]:
            made = {block["id"] for block in created}
            return [block for block in unseen(children) if block["id"] not in made]

        for batch in batches(blocks):
            reply = self._append(parent_id, [part.block for part in batch], after, still_unseen)
            made = reply[: len(batch)]
            created += made
            after = END if after == END else made[-1]["id"]
            for part, block in zip(batch, made, strict=True):
                sent = len(body_of(part.block).get("children", ()))
                self.insert(block["id"], part.later, END, _past(sent))
        return created

    def put_on_top(self, parent_id: str, block: RequestBlock) -> list[ResponseBlock]:
        """Add a block whose text is like no other. Returns it, and any below that Notion lists."""

        def texts(one: Block) -> list[str]:
            return list(map(plain_text, rich_texts(one)))

        def its_copies(children: list[Block]) -> list[Block]:
            return [child for child in children if texts(child) == texts(block)]

        return self._append(parent_id, [block], None, its_copies)

    def _append(
        self, parent_id: str, blocks: list[RequestBlock], after: str | None, unseen: _Unseen
    ) -> list[ResponseBlock]:
        """A positioned append also returns every later sibling."""

        def read_back() -> Json | None:
            fresh = unseen(self.children(parent_id))
            start = position_of(blocks, fresh)
            return None if start is None else {"results": fresh[start:]}

        body: Json = {"children": blocks}
        if after is None:
            body["position"] = {"type": "start"}
        elif after != END:
            body["position"] = {"type": "after_block", "after_block": {"id": after}}
        reply = self.connection.write("PATCH", f"blocks/{parent_id}/children", body, read_back)
        return list(reply["results"])

    def update(self, block_id: str, change: Block) -> Json:
        def read_back() -> Json | None:
            block = self.block(block_id)
            return block if has_change(block, change) else None

        return self.connection.write("PATCH", f"blocks/{block_id}", change, read_back)

    def delete(self, block_id: str) -> Json:
        def read_back() -> Json | None:
            block = self.block(block_id)
            return block if block.get("in_trash") else None

        try:
            return self.connection.write("DELETE", f"blocks/{block_id}", None, read_back)
        except NotionError as error:
            # Another writer may have removed it first.
            if error.status == 400 and (gone := read_back()):
                return gone
            raise

    def put_back(self, block_id: str) -> Json:
        def read_back() -> Json | None:
            block = self.block(block_id)
            return None if block.get("in_trash") else block

        return self.connection.write("PATCH", f"blocks/{block_id}", {"in_trash": False}, read_back)

    def retitle(self, page_id: str, title: str) -> Json:
        body = {"properties": _title(title)}
        return self._change_page("PATCH", page_id, "", body, lambda page: title_of(page) == title)

    def trash(self, page_id: str) -> Json:
        body = {"in_trash": True}
        return self._change_page("PATCH", page_id, "", body, lambda page: page["in_trash"])

    def move(self, page_id: str, parent_id: str) -> Json:
        body = {"parent": {"page_id": parent_id}}
        return self._change_page(
            "POST", page_id, "/move", body, lambda page: page["parent"].get("page_id") == parent_id
        )

    def _change_page(
        self, method: str, page_id: str, action: str, body: Json, is_done: Callable[[Json], bool]
    ) -> Json:
        def read_back() -> Json | None:
            page = self.page(page_id)
            return page if is_done(page) else None

        return self.connection.write(method, f"pages/{page_id}{action}", body, read_back)


def _title(title: str) -> Json:
    return {"title": {"title": plain(title)}}


def _past(count: int) -> _Unseen:
    """For a parent that was just made, with this many children."""
    return lambda children: children[count:]
