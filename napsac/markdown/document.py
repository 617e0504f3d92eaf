"""A whole memory file: its header and its body, as text and as blocks."""

import hashlib
import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from napsac.errors import InvalidInput
from napsac.format.addresses import linked_page_id
from napsac.format.header import Header, split_frontmatter
from napsac.format.header_quotes import read_quotes, read_tags_paragraph
from napsac.format.opening import with_labels
from napsac.markdown.blocks import (
    PAGE_SIZE,
    body_of,
    children_of,
    is_blank,
    kind_of,
    make_block,
    own_text,
)
from napsac.markdown.builder import build_blocks, code_block
from napsac.markdown.limits import fit, fits
from napsac.markdown.link_syntax import with_comparable_links
from napsac.markdown.nodes import Node, project
from napsac.markdown.outline import verbatim_lines
from napsac.markdown.privacy import private_mark
from napsac.markdown.runs import (
    CODE,
    SOURCE,
    Block,
    Run,
    from_rich_text,
    merge,
    plain,
    text_of,
    to_rich_text,
)
from napsac.markdown.writer import write_nodes
from napsac.text.plain import clean

_FIELD = re.compile(r"[^:`\n]*:")
# How a body says that its opening `key: value` is prose.
_ESCAPED_FIELD = re.compile(r"[^:\n]*\\:")


def to_blocks(markdown: str) -> list[Block]:
    """Convert Markdown, with or without frontmatter, to Notion blocks.

    Children nest under `block[type]["children"]`, as deep as the text nests them.
    """
    return Document.from_text(markdown).blocks


def to_markdown(blocks: list[Block]) -> str:
    """Convert Notion blocks, with or without the fields of a response, to Markdown."""
    return Document.from_blocks(blocks).text


@dataclass(frozen=True)
class Document:
    frontmatter: Header | None
    header_blocks: list[Block]
    body_blocks: list[Block]

    @classmethod
    def from_blocks(cls, blocks: list[Block]) -> "Document":
        start = sum(1 for _ in takewhile(is_blank, blocks))
        header, taken = _read_header(blocks[start:])
        end = start + taken if header else 0
        return cls(header, blocks[:end], blocks[end:])

    @classmethod
    def from_text(cls, markdown: str, *, leave_whole: Container[str] = ()) -> "Document":
        header, body = split_frontmatter(clean(markdown))
        if header is None and _ESCAPED_FIELD.match(body):
            prose = cls(None, [], fit(build_blocks(body.replace("\\:", ":", 1)), leave_whole))
            if _passes_for_header(prose.nodes):
                return prose
        blocks = fit(build_blocks(body), leave_whole)
        if header is not None:
            return cls(header, [header_block(header, blocks)], blocks)
        if blocks and kind_of(blocks[0]) == "code" and _read_header(blocks)[0] is not None:
            # A fence that only shows frontmatter: its label in the caption tells the two apart.
            blocks[0]["code"]["caption"] = to_rich_text([Run("yaml", SOURCE)])
        return cls.from_blocks(blocks)

    @property
    def header(self) -> Header:
        return self.frontmatter or Header()

    @cached_property
    def labels(self) -> Header:
        """The header as readers take it, with labels such as `tags:: a` that open the body."""
        return self.header if self.private else with_labels(self.header, self.opening_lines())

    @cached_property
    def private(self) -> bool:
        return private_mark(self.frontmatter, self.body) is not None

    @property
    def blocks(self) -> list[Block]:
        return self.header_blocks + self.body_blocks

    @cached_property
    def nodes(self) -> list[Node]:
        return project(self.body_blocks)

    @cached_property
    def body(self) -> str:
        text = write_nodes(self.nodes)
        # Dashes on the first line would open frontmatter.
        if self.nodes and self.nodes[0].kind == "divider":
            text = f"***{text[3:]}"
        elif self.frontmatter is None and _passes_for_header(self.nodes):
            text = text.replace(":", "\\:", 1)
        return text and f"{text}\n"

    @cached_property
    def text(self) -> str:
        return join(self.frontmatter, self.body)

    @cached_property
    def sha(self) -> str:
        """A content hash that does not depend on how Notion respells links."""
        body = self.body
        if "](" in body:
            code = verbatim_lines(body)
            body = "\n".join(
                line if number in code else with_comparable_links(line)
                for number, line in enumerate(body.split("\n"))
            )
        return hashlib.sha256(join(self.frontmatter, body).encode()).hexdigest()[:40]

    def opening_lines(self) -> Iterator[str]:
        """Prose among the blocks that one request returns, so that a short read gives the same."""
        for block in self.blocks[len(self.header_blocks) : PAGE_SIZE]:
            runs = from_rich_text(body_of(block).get("rich_text"))
            if kind_of(block) != "code" and any(not run.styles & SOURCE for run in runs):
                yield from text_of(runs).split("\n")


def join(header: Header | None, body: str) -> str:
    return body if header is None else f"{header.frontmatter}\n{body}"


def header_block(header: Header, body: list[Block]) -> Block:
    """A quote if that reads back as typed in front of this body, and else a code block."""
    block = make_block("quote", rich_text=plain("\n".join(header.lines)))
    if not header.is_flat or _read_header([block, *body]) != (header, 1):
        block = code_block(header.frontmatter, "yaml")
    if not fits(block):
        raise InvalidInput("The frontmatter is too long for one block. Move text to the body.")
    return block


def _passes_for_header(nodes: list[Node]) -> bool:
    """A callout that says `tags: a` is no header, but its Markdown would be read as one."""
    if not nodes or nodes[0].kind not in ("paragraph", "quote") or not _FIELD.match(nodes[0].text):
        return False
    opening = [nodes[0], *takewhile(lambda node: node.kind == "quote", nodes[1:])]
    return _read_header(build_blocks(write_nodes(opening)))[0] is not None


def _is_lone(kind: str, block: Block) -> bool:
    return kind_of(block) == kind and not block.get("has_children") and not children_of(block)


def _read_header(blocks: list[Block]) -> tuple[Header | None, int]:
    if not blocks:
        return None, 0
    first, body = blocks[0], body_of(blocks[0])
    if kind_of(first) == "code" and body.get("language") == "yaml" and not body.get("caption"):
        header, rest = split_frontmatter(own_text(first))
        return (None, 0) if rest.strip() else (header, 1)
    if _is_lone("paragraph", first):
        runs = from_rich_text(body.get("rich_text"))
        is_prose = not runs or runs[0].styles & CODE or any(run.link for run in runs)
        return None if is_prose else read_tags_paragraph(text_of(runs)), 1
    quotes = takewhile(lambda block: _is_lone("quote", block), blocks)
    return read_quotes([_header_text(quote) for quote in quotes])


def _header_text(quote: Block) -> str:
    """Values are plain text, so a link is spelled out unless its text already names the target."""
    runs = from_rich_text(body_of(quote).get("rich_text"))
    parts = []
    for text, _, link in merge(Run(run.text, link=run.link) for run in runs):
        hidden = (
            link and not linked_page_id(link) and link.partition("//")[2].strip("/") not in text
        )
        parts.append(f"[{text}]({link})" if hidden else text)
    return "".join(parts)
