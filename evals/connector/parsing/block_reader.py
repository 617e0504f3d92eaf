"""Markdown v2 to blocks, each `{"type": kind, kind: {...}, "children": [...]}`.

A tag that stands for a block that already exists, such as a subpage, has the type `existing`.
"""

import re
import textwrap

from markdown_it.tree import SyntaxTreeNode

from evals.connector.parsing.addresses import require_id
from evals.connector.parsing.inline_reader import Reading, inline_tokens, read_color, read_inline
from evals.connector.parsing.syntax import PARSER, unparsable
from napsac.sandbox.content import text_runs
from napsac.sandbox.markdown import CONTAINER_TAGS, SHORT_LANGUAGES
from napsac.sandbox.refusals import Json
from napsac.sandbox.validation import LANGUAGES, MEDIA

_LANGUAGE_OF_LABEL = {
    **{name: name for name in LANGUAGES},
    **{short: name for name, short in SHORT_LANGUAGES.items()},
    "sh": "shell",
    "yml": "yaml",
    "md": "markdown",
    "rs": "rust",
    "cpp": "c++",
}
_KIND_OF_CONTAINER = {tag: kind for kind, tag in CONTAINER_TAGS.items()}
_KIND_OF_TEXT_TAG = {
    "p": "paragraph",
    "quote": "quote",
    "callout": "callout",
    "toggle": "toggle",
    **{f"h{level}": f"heading_{level}" for level in range(1, 5)},
}
_CHECKBOX = re.compile(r"\[([ xX])\](?:\s+|$)")


def read_blocks(markdown: str, reading: Reading) -> list[Json]:
    return _blocks(
        SyntaxTreeNode(PARSER.parse(markdown, reading.link_definitions)).children, reading
    )


def _block(kind: str, body: Json, children: list[Json] | None = None) -> Json:
    return {"type": kind, kind: body, "children": children or []}


def _blocks(nodes: list[SyntaxTreeNode], reading: Reading) -> list[Json]:
    blocks = []
    for node in nodes:
        if node.type in ("bullet_list", "ordered_list"):
            blocks += [_list_item(item, node.type, reading) for item in node.children]
        elif node.type == "notion_block":
            blocks.append(_tagged(node.tag, node.meta["attributes"], node.content, reading))
            blocks += read_blocks(node.meta["rest"].strip(), reading)
        else:
            blocks.append(_plain(node, reading))
    return blocks


def _plain(node: SyntaxTreeNode, reading: Reading) -> Json:
    if node.type == "paragraph":
        return _paragraph(node.children[0].content, reading)
    if node.type == "heading":
        text = read_inline(node.children[0].content, reading)
        return _block(f"heading_{min(int(node.tag[1]), 4)}", {"rich_text": text})
    if node.type == "blockquote":
        return _led_by_text("quote", {}, _blocks(node.children, reading))
    if node.type in ("fence", "code_block"):
        language = _LANGUAGE_OF_LABEL.get(node.info.strip().lower(), "plain text")
        code = text_runs(node.content.removesuffix("\n"))
        return _block("code", {"rich_text": code, "language": language})
    if node.type == "table":
        rows = [row for section in node.children for row in section.children]
        cells = [[cell.children[0].content for cell in row.children] for row in rows]
        return _table(cells, {"header-row": "true"}, reading)
    if node.type == "maths":
        return _block("equation", {"expression": node.content})
    return _block("divider", {})


def _paragraph(text: str, reading: Reading) -> Json:
    tokens = inline_tokens(text, reading)
    if [token.type for token in tokens] == ["image"]:
        source = {"url": tokens[0].attrs["src"]}
        caption = read_inline(tokens[0].content, reading)
        return _block("image", {"external": source, "caption": caption})
    return _block("paragraph", {"rich_text": read_inline(text, reading)})


def _led_by_text(kind: str, body: Json, blocks: list[Json]) -> Json:
    """A block whose text is the first of these blocks, and whose children are the others."""
    if not blocks or blocks[0]["type"] != "paragraph":
        return _block(kind, body | {"rich_text": []}, blocks)
    first, *others = blocks
    return _block(kind, body | first["paragraph"], first["children"] + others)


def _list_item(item: SyntaxTreeNode, list_type: str, reading: Reading) -> Json:
    if list_type == "ordered_list":
        return _led_by_text("numbered_list_item", {}, _blocks(item.children, reading))
    starts_with_text = item.children and item.children[0].type == "paragraph"
    text = item.children[0].children[0].content if starts_with_text else ""
    checkbox = _CHECKBOX.match(text)
    if not checkbox:
        return _led_by_text("bulleted_list_item", {}, _blocks(item.children, reading))
    body = {"rich_text": read_inline(text[checkbox.end() :], reading)}
    children = _blocks(item.children[1:], reading)
    return _block("to_do", body | {"checked": checkbox[1] != " "}, children)


def _table(cells: list[list[str]], attributes: Json, reading: Reading) -> Json:
    width = max(map(len, cells), default=0)
    if not width:
        raise unparsable("A table needs at least one cell.")
    body = {
        "table_width": width,
        "has_column_header": attributes.get("header-row") == "true",
        "has_row_header": attributes.get("header-column") == "true",
    }
    padded = [row + [""] * (width - len(row)) for row in cells]
    rows = [{"cells": [read_inline(cell, reading) for cell in row]} for row in padded]
    return _block("table", body, [_block("table_row", row) for row in rows])


def _tagged(tag: str, attributes: Json, content: str, reading: Reading) -> Json:
    if tag == "page" and "url" not in attributes:
        title, _, rest = content.strip().partition("\n")
        children = read_blocks(textwrap.dedent(rest), reading)
        return _block("child_page", {"title": read_inline(title, reading)}, children)
    if tag in ("page", "database", "unknown"):
        return _block("existing", {"id": require_id(attributes.get("url", ""))})
    if tag == "table":
        rows = re.findall(r"<tr[^>]*>(.*?)</tr>", content, re.DOTALL)
        cells = [re.findall(r"<t[dh][^>]*>(.*?)</t[dh]>", row, re.DOTALL) for row in rows]
        return _table(cells, attributes, reading)
    if tag in _KIND_OF_CONTAINER:
        return _block(_KIND_OF_CONTAINER[tag], {}, read_blocks(textwrap.dedent(content), reading))
    if tag in ("bookmark", "embed", *MEDIA):
        source = {"url": attributes.get("source") or attributes.get("src", "")}
        body: Json = {"external": source} if tag in MEDIA else source
        return _block(tag, body | {"caption": read_inline(content, reading)})
    if tag == "table_of_contents":
        return _block(tag, read_color(attributes))
    if tag in ("empty-block", "details"):
        reading.deprecated(tag)
        tag = "toggle" if tag == "details" else "p"
        content = re.sub(r"\s*<summary>(.*?)</summary>", r"\1\n", content, count=1)
    return _text_tag(tag, attributes, content, reading)


def _text_tag(tag: str, attributes: Json, content: str, reading: Reading) -> Json:
    kind, body = _KIND_OF_TEXT_TAG[tag], read_color(attributes)
    if tag == "toggle" and re.fullmatch("h[1-4]", attributes.get("heading", "")):
        kind, body["is_toggleable"] = _KIND_OF_TEXT_TAG[attributes["heading"]], True
    if tag == "callout" and attributes.get("icon"):
        body["icon"] = {"emoji": attributes["icon"]}
    first_line, _, rest = content.removeprefix("\n").partition("\n")
    if tag == "toggle" or not first_line.strip():
        body["rich_text"] = read_inline(first_line, reading)
        return _block(kind, body, read_blocks(textwrap.dedent(rest), reading))
    return _led_by_text(kind, body, read_blocks(textwrap.dedent(content), reading))
