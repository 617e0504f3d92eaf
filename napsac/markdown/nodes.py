"""A page as Markdown sees it.

Notion has more kinds of block than Markdown. A callout reads as a quote, a toggle as a bullet,
and columns as their contents. Each node remembers the block behind it, so that comparing the
nodes of two pages tells which blocks to change and leaves all else as people made it.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum, auto
from functools import cached_property
from itertools import groupby

from napsac.markdown import languages
from napsac.markdown.block_parser import MAX_DEPTH, ElementKind, first_element
from napsac.markdown.block_syntax import only_closes
from napsac.markdown.blocks import body_of, children_of, kind_of, own_text, walk
from napsac.markdown.builder import UNHEADED, expression_of, keeps_marker
from napsac.markdown.inline_writer import CHANGES_A_BULLET, Place, write_inline
from napsac.markdown.link_syntax import (
    Target,
    match_definitions,
    notion_accepts,
    with_comparable_links,
)
from napsac.markdown.placeholders import placeholder
from napsac.markdown.runs import SOURCE, Block, Run, cleaned, from_rich_text, merge, text_of
from napsac.markdown.spelling import encode_spaces, write_url


class Kind(StrEnum):
    PARAGRAPH = auto()
    HEADING = auto()
    BULLET = auto()
    TO_DO = auto()
    NUMBER = auto()
    TYPED_NUMBER = auto()  # a paragraph led by its number, where a list does not count 1, 2, 3
    QUOTE = auto()
    CODE = auto()
    TABLE = auto()
    ROW = auto()
    DIVIDER = auto()
    EQUATION = auto()
    IMAGE = auto()


NUMBERED = (Kind.NUMBER, Kind.TYPED_NUMBER)
LIST_KINDS = (Kind.BULLET, Kind.TO_DO, *NUMBERED)
_INDENTING = (*LIST_KINDS, Kind.QUOTE)
LAYOUT = ("column_list", "column", "synced_block", "tab")
_CONTAINERS = {
    "bulleted_list_item": Kind.BULLET,
    "toggle": Kind.BULLET,
    "numbered_list_item": Kind.NUMBER,
    "to_do": Kind.TO_DO,
    "quote": Kind.QUOTE,
    "callout": Kind.QUOTE,
}
_MAY_HOLD_SOURCE = {*_CONTAINERS, "paragraph", "template"} - {"to_do"}
_TYPED_NUMBER = re.compile(r"([0-9]{1,9})\. ")
_SIGN = re.compile(r"([+*]) ")
_INDENT = re.compile(r"\n[ \t]++")
_KEPT_HASHES = re.compile(r" (#++)\Z")
_DEEP_HEADING = re.compile(r"(#{5,6}) ")


@dataclass(eq=False)
class Node:
    kind: Kind
    block: Block
    text: str = ""  # Markdown, without the marker that leads it
    level: int = 0  # of a heading
    label: str = ""  # of a fence, or the `+` or `*` that a bullet keeps
    checked: bool = False
    columns: tuple[int, int] = (0, 0)  # of a table: those with a heading, and all
    number: str | None = None  # that the block itself holds
    ordinal: str | None = None  # that is written, where a list does not count 1, 2, 3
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
    def comparable_text(self) -> str:
        """The same however Notion respells a link."""
        return self.text if self.kind == Kind.CODE else with_comparable_links(self.text)

    @cached_property
    def key(self) -> tuple[Kind, object, str]:
        """Equal for nodes that say the same, children aside."""
        if self.kind in NUMBERED:
            kind = Kind.NUMBER if self.ordinal is None else Kind.TYPED_NUMBER
            return kind, self.ordinal, self.comparable_text
        details = (self.level, self.label, self.checked, self.columns)
        return self.kind, details, self.comparable_text

    @cached_property
    def deep_key(self) -> tuple[object, ...]:
        return self.key, *(child.deep_key for child in self.children)

    def descendants(self) -> Iterator["Node"]:
        """This node and all below it."""
        yield self
        for child in self.children:
            yield from child.descendants()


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


def split_marker(block: Block, runs: list[Run] | None = None) -> tuple[str, list[Run]]:
    """The typed number that leads a paragraph, or the sign that leads a bullet, and the rest."""
    runs = runs or from_rich_text(body_of(block).get("rich_text"))
    if kind_of(block) == "paragraph":
        return split_mark(runs, _TYPED_NUMBER)
    if kind_of(block) == "bulleted_list_item":
        sign, rest = split_mark(runs, _SIGN)
        if keeps_marker(sign, text_of(rest)):
            return sign, rest
    return "", runs


def _source_of(runs: list[Run], *, is_last: bool, is_nested: bool = False) -> str:
    """The text of a block that is all HTML, link definitions, TeX or a listing, as typed."""
    if len(runs) != 1 or runs[0].styles != SOURCE or runs[0].link:
        return ""
    source = runs[0].text.strip(" \t\n")
    if not source:
        return ""
    # Unclosed HTML would swallow whatever follows it.
    first = first_element(source if is_last else f"{source}\n\n.", is_nested=is_nested)
    return source if (first.kind, first.text) == (ElementKind.SOURCE, source) else ""


def _definitions_in(blocks: list[Block]) -> dict[str, Target]:
    definitions: dict[str, Target] = {}
    for block in walk(blocks):
        if kind_of(block) in _MAY_HOLD_SOURCE and "]:" in own_text(block):
            runs = merge([Run(icon_prefix(block)), *split_marker(block)[1]])
            for label, target in match_definitions(_source_of(runs, is_last=True))[0].items():
                definitions.setdefault(label, target)
    return definitions


def _number(nodes: list[Node]) -> None:
    """Give an ordinal to each item of a list from the first that does not count 1, 2, 3."""
    for is_numbered, group in groupby(nodes, key=lambda node: node.kind in NUMBERED):
        is_counting = True
        number = "0"
        for position, item in enumerate(group if is_numbered else (), 1):
            number = item.number or str(int(number) + 1)
            is_counting = is_counting and number == str(position)
            if not is_counting:
                item.ordinal = number


class _Projector:
    def __init__(self, blocks: list[Block]) -> None:
        self.definitions = _definitions_in(blocks)

    def nodes(self, blocks: list[Block], depth: int = 0) -> list[Node]:
        nodes = []
        pending: list[tuple[Block, tuple[Block, ...]]] = [(block, ()) for block in blocks[::-1]]
        while pending:
            block, within = pending.pop()
            own = list(self.own_nodes(block, depth, is_last=not pending))
            for node in own:
                node.within = within
                if node.kind != Kind.CODE and (depth or node.kind in _INDENTING):
                    # Behind the indent of an item or a quote, a tab would have another width.
                    node.text = _INDENT.sub(lambda found: found[0].expandtabs(4), node.text)
            nodes += own
            if not (own and own[0].kind in (*_INDENTING, Kind.TABLE)):
                inside = (*within, block)
                pending += [(child, inside) for child in reversed(children_of(block))]
        _number(nodes)
        return nodes

    def own_nodes(self, block: Block, depth: int, *, is_last: bool) -> Iterator[Node]:
        kind, body = kind_of(block), body_of(block)
        runs = from_rich_text(body.get("rich_text"))
        marker, after_marker = split_marker(block, runs)
        if (marker or kind in _CONTAINERS) and depth < MAX_DEPTH:
            yield self.container(block, after_marker, marker, depth)
        elif kind in (*_CONTAINERS, "paragraph", "template"):
            # Items deeper than Markdown may nest read as paragraphs, so the page stays writable.
            is_last = is_last and not children_of(block)
            node = self.prose(Node(Kind.PARAGRAPH, block), runs, is_last, is_nested=depth > 0)
            if node.text:
                yield node
        elif re.fullmatch("heading_[1-6]", kind):
            node = self.heading(block, runs, level=int(kind[-1]))
            if node.text or not body.get("is_toggleable"):
                yield node
        elif kind == "code":
            label = fence_label(block)
            default = languages.label_for(body.get("language", languages.PLAIN))
            yield Node(Kind.CODE, block, text_of(runs), label=label or default)
            if not label:
                yield from self.caption(block)
        elif kind == "table":
            yield from self.table(block)
        elif kind == "divider":
            yield Node(Kind.DIVIDER, block)
        elif kind == "equation":
            yield from _equation(block, cleaned(body.get("expression", "")).strip())
        elif kind == "image" and notion_accepts(url := _external_url(body)):
            alt = self.inline(from_rich_text(body.get("caption")), Place.BRACKETS)
            yield Node(Kind.IMAGE, block, f"![{alt}]({write_url(url)})")
        elif kind not in LAYOUT or (block.get("has_children") and not children_of(block)):
            yield Node(Kind.PARAGRAPH, block, self.inline([placeholder(block)]), is_fixed=True)
            yield from self.caption(block)

    def inline(self, runs: list[Run], place: Place = Place.PARAGRAPH) -> str:
        return write_inline(runs, self.definitions, place)

    def prose(self, node: Node, runs: list[Run], is_last: bool, *, is_nested: bool) -> Node:
        source = _source_of(runs, is_last=is_last, is_nested=is_nested)
        place = Place.BULLET if node.kind == Kind.BULLET else Place.PARAGRAPH
        node.text, node.is_source = source or self.inline(runs, place), bool(source)
        return node

    def heading(self, block: Block, runs: list[Run], level: int) -> Node:
        if level == 4:
            hashes, runs = split_mark(runs, _DEEP_HEADING)
            level = len(hashes) or level
        closing = _KEPT_HASHES.search(runs[-1].text) if runs and runs[-1].styles == SOURCE else None
        if closing is None or only_closes(closing[1], level):
            return Node(Kind.HEADING, block, self.inline(runs, Place.HEADING), level=level)
        runs = merge([*runs[:-1], runs[-1]._replace(text=runs[-1].text[: closing.start()])])
        text = f"{self.inline(runs, Place.HEADING)} {closing[1]}".lstrip(" ")
        return Node(Kind.HEADING, block, text, level=level)

    def container(self, block: Block, runs: list[Run], marker: str, depth: int) -> Node:
        kind, body = _CONTAINERS.get(kind_of(block), Kind.TYPED_NUMBER), body_of(block)
        node = Node(kind, block)
        if kind == Kind.TYPED_NUMBER:
            node.number = marker
        elif kind == Kind.BULLET:
            node.label = marker
        elif body.get("list_start_index") is not None:
            node.number = str(body["list_start_index"])
        runs = merge([Run(icon_prefix(block)), *runs])
        node.children = self.nodes(children_of(block), depth + 1)
        if kind == Kind.TO_DO:
            node.checked, node.text = bool(body.get("checked")), self.inline(runs, Place.TO_DO)
            return node
        self.prose(node, runs, is_last=not node.children, is_nested=True)
        first = node.children[0] if node.children else None
        if not node.text and first and first.kind == Kind.PARAGRAPH:
            # Markdown cannot tell an item's first paragraph from its own text.
            node.text, node.is_source, node.is_fixed = first.text, first.is_source, first.is_fixed
            node.holder = node.children.pop(0).block
        if kind == Kind.BULLET and CHANGES_A_BULLET.match(node.text):
            node.text = f"\\{node.text}"
        return node

    def caption(self, block: Block) -> Iterator[Node]:
        if text := self.inline(from_rich_text(body_of(block).get("caption"))):
            yield Node(Kind.PARAGRAPH, block, text, is_caption=True)

    def table(self, block: Block) -> Iterator[Node]:
        rows = [(row, body_of(row).get("cells") or [[]]) for row in children_of(block)]
        if not rows:
            return
        width = headed = len(rows[0][1])
        while headed > 1 and from_rich_text(rows[0][1][headed - 1]) == [UNHEADED]:
            headed -= 1
        table = Node(Kind.TABLE, block, columns=(headed, width))
        for row, cells in rows:
            texts = [self.inline(from_rich_text(cell), Place.CELL) for cell in cells]
            while len(texts) > headed and (not texts[-1] or not table.children):
                texts.pop()
            line = " | ".join(text.replace("|", "\\|") for text in texts)
            table.children.append(Node(Kind.ROW, row, f"| {line} |"))
        yield table


def _external_url(body: Block) -> str:
    return encode_spaces((body.get("external") or {}).get("url", ""))


def _equation(block: Block, expression: str) -> Iterator[Node]:
    text = f"$$\n{expression}\n$$"
    first = first_element(text)
    if expression_of(first) == expression:
        yield Node(Kind.EQUATION, block, text)
    elif expression:
        yield Node(Kind.CODE, block, expression, label="math")
