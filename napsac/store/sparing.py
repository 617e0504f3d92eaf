"""Sparing a block that someone edited after we read it, since no copy of that edit is kept."""

from napsac.markdown.blocks import children_of, walk
from napsac.markdown.runs import Block
from napsac.notion.failures import unless_refused
from napsac.notion.pages import Notion
from napsac.notion.recognition import was_edited


def remove_unless_edited(notion: Notion, as_read: Block) -> Block | None:
    """Returns the block as it went, or None if it stays."""
    if _was_edited_below(notion, as_read):
        return None
    gone = notion.delete(as_read["id"])
    if was_edited(as_read, gone):
        notion.put_back(gone["id"])
        return None
    return gone


def _was_edited_below(notion: Notion, as_read: Block) -> bool:
    """A block takes its children along, and the reply to its removal does not show them."""
    before = {child["id"]: child for child in walk(children_of(as_read))}
    if not before:
        return False
    # Notion may refuse to list them if another writer has removed the block already.
    children = unless_refused(notion.tree, as_read["id"]) or []
    return any(
        child["id"] not in before or was_edited(before[child["id"]], child)
        for child in walk(children)
    )
