"""A page as Markdown sees it.

Notion has more kinds of block than Markdown. A callout reads as a quote, a toggle as a bullet,
and columns as their contents. Each node remembers the block behind it, so that comparing the
nodes of two pages tells which blocks to change and leaves all else as people made it.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from napsac.format.links import comparable_url, page_url
from napsac.markdown import languages
from napsac.markdown.block_parser import parse_blocks
from napsac.markdown.blocks import body_of, children_of, is_blank, kind_of, own_text, walk
from napsac.markdown.builder import UNHEADED, build_blocks
from napsac.markdown.inline_writer import write_inline, write_url
from napsac.markdown.link_syntax import Target, match_definitions, notion_accepts
from napsac.markdown.runs import SOURCE, Block, Run, from_rich_text, merge, plain_text, text_of

LIST_KINDS = ("bullet", "to_do", "number", "typed_number")
LAYOUT = ("column_list", "column", "synced_block", "tab")
_CONTAINERS = {
    "bulleted_list_item": "bullet",
    "toggle": "bullet",
    "numbered_list_item": "number",
    "to_do": "to_do",
    "quote": "quote",
    "callout": "quote",
}
_TYPED_NUMBER = re.compile(r"([0-9]{1,9})\. ")
_DEEP_HEADING = re.compile(r"(#{5,6}) ")
_LINK_TARGET = re.compile(r"(?<=\]\()https?://[^\s)]+")


@dataclass(eq=False)
class Node:
    kind: str
    block: Block
    text: str = ""  # Markdown, without the marker that `kind` and `mark` stand for
    mark: str = ""  # a heading's hashes, a fence's label, a tick, a number or a table's width
    children: list["Node"] = field(default_factory=list)
    # Blocks between the parent node's block and this one that have no nesting in Markdown.
    within: tuple[Block, ...] = ()
    # Where the text lives when not in the block's own `rich_text`.
    holder: Block | None = None
    is_caption: bool = False
    # The text only stands for the block, which cannot be edited or made again from it.
    is_fixed: bool = False
    is_source: bool = False

    @cached_property
    def key(self) -> tuple[str, str, str]:
        """Equal for nodes that say the same, children aside."""
        text = self.text if self.kind == "code" else with_comparable_links(self.text)
        return self.kind, "" if self.kind == "number" else self.mark, text

    @cached_property
    def deep_key(self) -> tuple[object, ...]:
        return self.key, *(child.deep_key for child in self.children)

    def descendants(self) -> Iterator["Node"]:
        """This node and all below it."""
        yield self
        for child in self.children:
            yield from child.descendants()


def with_comparable_links(markdown: str) -> str:
    return _LINK_TARGET.sub(lambda url: comparable_url(url[0]), markdown)


def project(blocks: list[Block]) -> list[Node]:
    return _Projector(blocks).nodes(blocks)


def icon_prefix(block: Block) -> str:
    emoji = (body_of(block).get("icon") or {}).get("emoji")
    return f"{emoji} " if emoji and kind_of(block) == "callout" else ""


def fence_label(block: Block) -> str | None:
    """The label kept in a code block's caption, unless its language was changed since."""
    body = body_of(block)
    caption = from_rich_text(body.get("caption"))
    if len(caption) != 1 or caption[0].styles != SOURCE or "\n" in caption[0].text:
        return None
    label = caption[0].text.strip()
    return label if languages.language_for(label) == body.get("language") else None


def split_mark(runs: list[Run], pattern: re.Pattern[str]) -> tuple[str, list[Run]]:
    """Take a marker that was kept as source off the front of a block's text."""
    found = pattern.match(runs[0].text) if runs and runs[0].styles & SOURCE else None
    if not found:
        return "", runs
    return found[1], merge([runs[0]._replace(text=runs[0].text[found.end() :]), *runs[1:]])


def split_typed_number(block: Block) -> tuple[str, list[Run]]:
    runs = from_rich_text(body_of(block).get("rich_text"))
    return split_mark(runs, _TYPED_NUMBER) if kind_of(block) == "paragraph" else ("", runs)


def _source_of(runs: list[Run]) -> str:
    return runs[0].text if len(runs) == 1 and runs[0].styles == SOURCE else ""


class _Projector:
    def __init__(self, blocks: list[Block]) -> None:
        self.definitions: dict[str, Target] = {}
        for block in walk(blocks):
            if "]:" in own_text(block):
                found, _ = match_definitions(_source_of(split_typed_number(block)[1]))
                self.definitions = found | self.definitions

    def nodes(self, blocks: list[Block], within: tuple[Block, ...] = ()) -> list[Node]:
        nodes = []
        for block in blocks:
            own = list(self.own_nodes(block, is_last=block is blocks[-1] and not within))
            for node in own:
                node.within = within
            nodes += own
            if not (own and own[0].kind in (*LIST_KINDS, "quote", "table")):
                nodes += self.nodes(children_of(block), (*within, block))
        return nodes

    def own_nodes(self, block: Block, *, is_last: bool) -> Iterator[Node]:
        kind, body = kind_of(block), body_of(block)
        number, runs = split_typed_number(block)
        if number or kind in _CONTAINERS:
            yield self.container(block, "typed_number" if number else _CONTAINERS[kind], runs, number)
        elif kind in ("paragraph", "template"):
            node = self.prose(Node("paragraph", block), runs, is_last and not children_of(block))
            yield from [node] if node.text else []
        elif re.fullmatch("heading_[1-6]", kind):
            hashes, runs = split_mark(runs, _DEEP_HEADING) if kind == "heading_4" else ("", runs)
            text = re.sub(r"(?<![^ \t])#+$", r"\\\g<0>", self.inline(runs, one_line=True))
            if text or not body.get("is_toggleable"):
                yield Node("heading", block, text, hashes or "#" * int(kind[-1]))
        elif kind == "code":
            label = fence_label(block)
            default = languages.label_for(body.get("language", languages.PLAIN))
            yield Node("code", block, text_of(runs), label or default)
            yield from [] if label else self.caption(block)
        elif kind == "table":
            yield from self.table(block)
        elif kind == "divider":
            yield Node("divider", block)
        elif kind == "equation":
            yield from _equation(block, body.get("expression", "").strip())
        elif kind == "image" and notion_accepts(url := body.get("external", {}).get("url", "")):
            alt = self.inline(from_rich_text(body.get("caption")), one_line=False, enclosed=True)
            yield Node("image", block, f"![{_flowed(alt)}]({write_url(url)})")
        elif kind not in LAYOUT or (block.get("has_children") and not children_of(block)):
            yield Node("paragraph", block, self.inline(_placeholder(block)), is_fixed=True)
            yield from self.caption(block)

    def inline(self, runs: list[Run], *, one_line: bool = False, enclosed: bool = False) -> str:
        return write_inline(runs, self.definitions, one_line=one_line, enclosed=enclosed)

    def prose(self, node: Node, runs: list[Run], is_last: bool) -> Node:
        if source := _source_of(runs).strip(" \t\n"):
            # Unclosed HTML would swallow whatever follows it.
            elements, _ = parse_blocks(source if is_last else f"{source}\n\n.")
            node.is_source = bool(elements) and (elements[0].kind, elements[0].text) == (
                "source",
                source,
            )
        node.text = source if node.is_source else self.inline(runs)
        return node

    def container(self, block: Block, kind: str, runs: list[Run], number: str) -> Node:
        body, children = body_of(block), children_of(block)
        node = Node(kind, block, mark=number or str(body.get("list_start_index") or ""))
        runs = merge([Run(icon_prefix(block)), *runs])
        node.children = self.nodes(children)
        if kind == "to_do":
            node.mark, node.text = "x" if body.get("checked") else " ", self.inline(runs)
            return node
        self.prose(node, runs, is_last=all(map(is_blank, children)))
        first = node.children[0] if node.children else None
        if not node.text and first and first.kind == "paragraph":
            # Markdown cannot tell an item's first paragraph from its own text.
            node.text, node.is_source, node.is_fixed = first.text, first.is_source, first.is_fixed
            node.holder = node.children.pop(0).block
        if kind == "bullet" and re.match(r"\[[ xX]\](?:\s|$)", node.text):
            node.text = f"\\{node.text}"
        return node

    def caption(self, block: Block) -> Iterator[Node]:
        if text := self.inline(from_rich_text(body_of(block).get("caption"))):
            yield Node("paragraph", block, text, is_caption=True)

    def table(self, block: Block) -> Iterator[Node]:
        rows = [(row, body_of(row).get("cells") or [[]]) for row in children_of(block)]
        if not rows:
            return
        width = headed = len(rows[0][1])
        while headed > 1 and from_rich_text(rows[0][1][headed - 1]) == [UNHEADED]:
            headed -= 1
        table = Node("table", block, mark=f"{headed}/{width}")
        for row, cells in rows:
            texts = [self.inline(from_rich_text(cell), one_line=True) for cell in cells]
            while len(texts) > headed and (not texts[-1] or not table.children):
                texts.pop()
            line = " | ".join(text.replace("|", "\\|") for text in texts)
            table.children.append(Node("row", row, f"| {line} |"))
        yield table


def _flowed(text: str) -> str:
    return re.sub(r"\n(?:\\\n)*", " ", text)


def _equation(block: Block, expression: str) -> Iterator[Node]:
    text = f"$$\n{expression}\n$$"
    if [body_of(parsed).get("expression") for parsed in build_blocks(text)] == [expression]:
        yield Node("equation", block, text)
    elif expression:
        yield Node("code", block, expression, "math")


def _placeholder(block: Block) -> list[Run]:
    """A short stand-in. It never holds an uploaded file's URL, which changes on every read."""
    kind, body = kind_of(block), body_of(block)
    url = body.get("url") or (body.get("external") or {}).get("url")
    if kind == "link_to_page":
        target = body.get("page_id") or body.get("database_id")
        return [Run("Linked page", 0, page_url(target) if target else None)]
    if kind in ("bookmark", "embed", "link_preview") and url:
        return [Run(url, 0, url if notion_accepts(url) else None)]
    noun = {"child_page": "subpage", "child_database": "database"}.get(kind, kind)
    noun = str(body.get("block_type") or noun).replace("_", " ").capitalize()
    title = body.get("title") or body.get("name") or body.get("rich_text") or ""
    title = " ".join((plain_text(title) if isinstance(title, list) else str(title)).split())
    label = f"{noun}: {title}" if title else noun
    return [Run(label, 0, url)] if isinstance(url, str) and url else [Run(f"[{label}]")]
