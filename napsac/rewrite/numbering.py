"""Keeping native a numbered list that a person started at another number than 1."""

from napsac.markdown.blocks import body_of, children_of, make_block, walk, with_children
from napsac.markdown.document import Document
from napsac.markdown.nodes import split_marker
from napsac.markdown.runs import Block, to_rich_text


def keep_native_lists(old: Document, new: Document) -> Document:
    """No request can start such a list, so the new text has it as paragraphs with typed numbers.

    Left that way, any edit would replace the person's list with those paragraphs.
    """
    starts = {body_of(block).get("list_start_index") for block in walk(old.blocks)} - {None}
    if not starts:
        return new

    def converted(blocks: list[Block]) -> list[Block]:
        result = []
        expected: int | None = None
        for block in blocks:
            marker, runs = split_marker(block)
            number = int(marker) if marker.isdigit() else None
            children = converted(children_of(block))
            if number is not None and (number == expected or number in starts):
                block = make_block("numbered_list_item", rich_text=to_rich_text(runs))
                if number != expected:
                    block["numbered_list_item"]["list_start_index"] = number
                expected = number + 1
            else:
                expected = None
            result.append(with_children(block, children))
        return result

    return Document(new.frontmatter, new.header_blocks, converted(new.body_blocks))
