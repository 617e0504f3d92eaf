"""Telling, from blocks that were read back, whether a write was saved. Pure."""

from collections.abc import Sequence

from napsac.markdown.blocks import body_of, kind_of, rich_texts
from napsac.markdown.runs import Block, from_rich_text


def position_of(sent: Sequence[Block], found: list[Block]) -> int | None:
    """Where the sent blocks stand together and in order, if they do."""
    wanted, present = list(map(_gist, sent)), list(map(_gist, found))
    for start in range(len(present)):
        if present[start : start + len(wanted)] == wanted:
            return start
    return None


def _gist(block: Block) -> tuple[str, str]:
    """Enough to know a block again, whatever Notion did to its runs, links and mentions."""
    items = (item for text in rich_texts(block) for item in text if "text" in item)
    text = "".join(item["text"]["content"] for item in items)
    return kind_of(block), "".join(text.split())


def has_change(block: Block, change: Block) -> bool:
    """Whether a change is in place. Doubt counts as no, since an update is safe to repeat."""
    body = body_of(block)
    for key, value in body_of(change).items():
        if key in ("rich_text", "caption"):
            same = from_rich_text(body.get(key)) == from_rich_text(value)
        elif key == "cells":
            same = list(map(from_rich_text, body[key])) == list(map(from_rich_text, value))
        else:
            same = body.get(key) == value
        if not same:
            return False
    return True


def was_edited(before: Block, after: Block) -> bool:
    """Whether a block has gained children, a tick or other words between two sights of it."""
    if not body_of(after):
        return False
    gained_children = after.get("has_children") and not before.get("has_children")
    is_ticked_alike = body_of(before).get("checked") == body_of(after).get("checked")
    return bool(gained_children) or not is_ticked_alike or _gist(before) != _gist(after)
