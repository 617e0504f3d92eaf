"""Turning one block into another in place, and making a moved block again as it was."""

from typing import Any

from napsac.markdown.blocks import body_of, children_of, kind_of, make_block, own_text
from napsac.markdown.limits import fits
from napsac.markdown.nodes import Kind, Node, fence_label, icon_prefix, split_marker
from napsac.markdown.runs import (
    MAX_EQUATION_UNITS,
    Block,
    RichText,
    Run,
    from_rich_text,
    plain_text,
    to_rich_text,
    utf16_length,
)
from napsac.rewrite.restyle import restyle
from napsac.rewrite.steps import Steps, is_synced_copy
from napsac.text.similarity import words

_TEXT_KINDS = (Kind.PARAGRAPH, Kind.HEADING, Kind.BULLET, Kind.NUMBER, Kind.TO_DO, Kind.QUOTE)


def can_edit(old: Node, new: Node) -> bool:
    """Whether an update can make the old block read as the new node. Types cannot change."""
    if old.kind != new.kind or old.is_fixed or not fits(new.block):
        return False
    if any(map(is_synced_copy, old.within)) and not _is_recognisable(old, new):
        # Reusing the block would put unrelated text on the page that it is synced from.
        return False
    if old.kind == Kind.HEADING:
        return kind_of(old.block) == kind_of(new.block)
    if old.kind in (Kind.TABLE, Kind.NUMBER):
        # A table's width and the start of a list are fixed too.
        return old.columns == new.columns and old.number == new.number
    if old.holder and (split_marker(old.block)[0] or split_marker(new.block)[0]):
        # The marker and the text would have to change in two blocks.
        return False
    if old.kind == Kind.CODE and kind_of(old.block) == "equation":
        return new.label == old.label and 0 < utf16_length(new.text) <= MAX_EQUATION_UNITS
    if old.kind == Kind.CODE:
        return not (_has_own_caption(old.block) and body_of(new.block).get("caption"))
    return own_text(new.block).startswith(icon_prefix(old.block))


def _is_recognisable(old: Node, new: Node) -> bool:
    before, after = (frozenset(words(node.text)) for node in (old, new))
    return 2 * len(before & after) >= len(before) > 0


def _has_own_caption(code: Block) -> bool:
    return bool(body_of(code).get("caption")) and fence_label(code) is None


def edit(steps: Steps, old: Node, new: Node) -> None:
    block = old.holder or old.block
    kind, before, after = kind_of(block), body_of(block), body_of(new.block)
    change: dict[str, Any]
    if old.is_caption:
        change = {"caption": restyle(before["caption"], after["rich_text"])}
    elif kind == "table_row":
        change = {"cells": list(map(restyle, before["cells"], after["cells"]))}
    elif kind == "equation":
        change = {"expression": after.get("expression", new.text)}
    elif kind == "image":
        caption = restyle(before.get("caption", []), after.get("caption", []))
        change = {"external": after["external"], "caption": caption}
    else:
        change = {"rich_text": _text_for(block, new)}
        change |= {key: after[key] for key in ("checked", "language") if key in after}
        if kind == "code" and old.label != new.label and not _has_own_caption(block):
            change["caption"] = after.get("caption", [])
    steps.update(block["id"], kind, **change)


def _text_for(block: Block, new: Node) -> RichText:
    items = body_of(new.block)["rich_text"]
    if icon := icon_prefix(block):
        first, *rest = from_rich_text(items)
        items = to_rich_text([Run(first.text.removeprefix(icon), *first[1:]), *rest])
    old_items = body_of(block).get("rich_text", [])
    if split_marker(block)[0] and len(plain_text(old_items[:1]).split()) == 1:
        # The marker's grey is ours, and must not spread to the words put after it.
        old_items = old_items[1:]
    return restyle(old_items, items)


def revive(old: Node, new: Node) -> Block | None:
    """A moved block with its old kind, colour and mentions. Notion cannot move the block."""
    plain_text_block = old.kind in _TEXT_KINDS and not (old.holder or old.is_caption)
    if not plain_text_block or not can_edit(old, new) or kind_of(old.block) == "template":
        return None
    before = body_of(old.block)
    body: dict[str, Any] = {key: before[key] for key in ("color", "checked") if key in before}
    if icon := icon_prefix(old.block):
        body["icon"] = {"type": "emoji", "emoji": icon.strip()}
    text = _text_for(old.block, new)
    return make_block(kind_of(old.block), children_of(new.block), rich_text=text, **body)
