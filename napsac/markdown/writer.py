"""Nodes to Markdown text."""

import re

from napsac.markdown.nodes import LIST_KINDS, NUMBERED, Kind, Node


def write_nodes(nodes: list[Node]) -> str:
    parts = []
    previous: Node | None = None
    position = 0
    for node in nodes:
        continues = previous is not None and same_list(previous, node)
        position = position + 1 if continues else 1
        if previous:
            parts.append("\n" if continues else "\n\n")
        parts.append(_item(node, position) if node.kind in LIST_KINDS else _block(node))
        previous = node
    return "".join(parts)


def same_list(one: Node, other: Node) -> bool:
    both_items = one.kind in LIST_KINDS and other.kind in LIST_KINDS
    return both_items and (one.kind in NUMBERED) == (other.kind in NUMBERED)


def _block(node: Node) -> str:
    match node.kind:
        case Kind.HEADING:
            return f"{'#' * node.level} {node.text}".rstrip(" ")
        case Kind.DIVIDER:
            return "---"
        case Kind.CODE:
            return _fenced(node)
        case Kind.QUOTE:
            inner = "\n\n".join(filter(None, (node.text, write_nodes(node.children))))
            return "\n".join(f"> {line}" if line else ">" for line in inner.split("\n"))
        case Kind.TABLE:
            header, *rows = (row.text for row in node.children)
            return "\n".join((header, "|" + "---|" * node.columns[0], *rows))
    return node.text


def _fenced(node: Node) -> str:
    char = "~" if "`" in node.label else "`"
    longest = max(map(len, re.findall(f"{char}+", node.text)), default=0)
    fence = char * max(3, longest + 1)
    opening = f"{fence} {node.label}" if node.label.startswith(char) else fence + node.label
    return "\n".join(filter(None, (opening, node.text, fence)))


def checkbox(node: Node) -> str:
    if node.kind != Kind.TO_DO:
        return ""
    return "[x] " if node.checked else "[ ] "


def _item(node: Node, position: int) -> str:
    marker = f"{node.ordinal or position}." if node.kind in NUMBERED else node.label or "-"
    text = checkbox(node) + node.text
    if node.children:
        first = node.children[0]
        # Only a list that starts at 1, with text in its first item, may follow a line of text.
        may_follow = first.kind in LIST_KINDS and first.text and first.ordinal is None
        # HTML, or text with indents of its own, would take the next line in.
        runs_on = node.is_source or re.search(r"\n[ \t]", text)
        tight = not text or ((may_follow or first.kind == Kind.TO_DO) and not runs_on)
        # `- 17. Mai` and `- + 3` are an item inside an empty one, typed on one line.
        shares_its_line = not text and first.kind in LIST_KINDS and first.text
        gap = "" if shares_its_line else "\n" if tight else "\n\n"
        text += gap + write_nodes(node.children)
    opening, *rest = text.split("\n")
    indent = " " * (len(marker) + 1)
    head = f"{marker} {opening}" if opening else marker
    return "\n".join((head, *(indent + line if line else "" for line in rest)))
