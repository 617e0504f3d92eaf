"""A file's new text, from its old text and what the caller sent. Pure."""

import re
from collections.abc import Iterable
from dataclasses import replace

from napsac.errors import InvalidInput
from napsac.format.header import split_frontmatter
from napsac.format.text import one_line, shorten
from napsac.markdown.document import Document, join
from napsac.markdown.nodes import Node
from napsac.markdown.writer import write_nodes
from napsac.notion.batches import whole_prefix


def appended(old: Document, content: str) -> str:
    """Text that the file already ends with is not added again, so an append is safe to repeat."""
    header, addition = split_frontmatter(content)
    if header is not None and old.frontmatter is not None:
        header = old.frontmatter.merged_with(header)
    header = old.frontmatter if header is None else header
    addition = addition.strip("\n")
    body = old.body.rstrip("\n")
    if addition.strip():
        body = _without_earlier_try(body, addition)
        continues_table = body.endswith("|") and addition.startswith("|") and "---" not in addition
        body = ("\n" if continues_table else "\n\n").join(filter(None, (body, addition)))
    return join(header, f"{body}\n")


def _without_earlier_try(body: str, addition: str) -> str:
    added = Document.from_text(addition)
    wanted, lines = added.text.rstrip("\n").split("\n"), body.split("\n")
    if lines[-len(wanted) :] == wanted:
        return "\n".join(lines[: -len(wanted)]).rstrip("\n")
    if len(whole_prefix(added.blocks)) < len(added.blocks):
        # It takes several requests, so a failed try may have left a part of it.
        for start in range(max(0, len(lines) - len(wanted)), len(lines)):
            rest = iter(wanted)
            if lines[start] == wanted[0] and all(line in rest for line in lines[start:] if line):
                return "\n".join(lines[:start]).rstrip("\n")
    return body


def replaced(path: str, text: str, passage: str, content: str) -> str:
    count = len(re.findall(f"(?={re.escape(passage)})", text))
    if count == 1:
        start = text.index(passage)
        end = start + len(passage)
        whole_lines = text[start - 1 : start] in ("", "\n") and text[end : end + 1] == "\n"
        return text[:start] + content + text[end + (whole_lines and not content) :]
    quoted = repr(shorten(one_line(passage), 60))
    if count:
        raise InvalidInput(
            f"{quoted} occurs {count} times in {path}. Include more of the text around it."
        )
    done = " The new text is there already." if content.strip() and content in text else ""
    raise InvalidInput(
        f"{quoted} does not occur in {path}.{done} Read the file and copy it exactly."
    )


def not_yet_held(content: Document, held: Iterable[Document]) -> str:
    """The part of the content that none of these documents has."""
    known = {_fact(below) for file in held for node in file.nodes for below in node.descendants()}

    def new_part(node: Node) -> Node | None:
        children = list(filter(None, map(new_part, node.children)))
        if node.kind == "table" and children and children[0].block is not node.children[0].block:
            children.insert(0, node.children[0])
        is_new = bool(node.text) and _fact(node) not in known
        return replace(node, children=children) if is_new or children else None

    return write_nodes(list(filter(None, map(new_part, content.nodes))))


def _fact(node: Node) -> tuple[str, bool]:
    return node.key[2], node.kind == "to_do" and node.mark == "x"
