"""Plain blocks in Notion's own Markdown (v2), for its page Markdown endpoint.

A block is plain if its text says all there is to know about it. Whatever the endpoint makes of
such a block, the diff writer can put it right.
"""

import re

from napsac.format.addresses import linked_page_id
from napsac.markdown.blocks import body_of, children_of, is_blank, kind_of, own_text
from napsac.markdown.limits import fits
from napsac.markdown.link_syntax import notion_accepts
from napsac.markdown.nodes import fence_label
from napsac.markdown.runs import SOURCE_COLOR, Block, RichText, Run, Style, from_rich_text

_LIST_MARKERS = {"bulleted_list_item": "- ", "numbered_list_item": "1. ", "to_do": "- "}
_MARKERS = {
    "paragraph": "",
    "quote": "> ",
    **{f"heading_{level}": "#" * level + " " for level in range(1, 5)},
    **_LIST_MARKERS,
}
# Any other field has to be unset or at its default.
_WRITTEN_FIELDS = {
    *("rich_text", "children", "checked", "language"),
    *("cells", "table_width", "has_column_header"),
}
_TAGS = {
    Style.STRIKE: ("<s>", "</s>"),
    Style.ITALIC: ("<i>", "</i>"),
    Style.BOLD: ("<b>", "</b>"),
    Style.SOURCE: (f'<span color="{SOURCE_COLOR}">', "</span>"),
}
_SPECIAL = re.compile(r"[\\*~`$\[\]<|]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")
# Notion may make a link of anything like an address, even `README.md`.
_PART_OF_AN_ADDRESS = re.compile(r"(?<=\w)(?:@(?=\w)|\.(?=[a-z]{2})|:(?=//))")
_OPENS_A_BLOCK = re.compile(r"^(\d+(?=[.)](?:\s|$))|(?=[-+#>]))")
# Markdown drops white space at either end of a line, and a heading's closing hashes.
_DROPPED = re.compile(r"^\s|\s$|#$")


class NotPlain(Exception):
    """A block holds more than its text says, or cannot be written safely."""


def write_page(blocks: list[Block]) -> str:
    parts, previous_kind = [], ""
    for block in blocks:
        kind = kind_of(block)
        continues_list = kind == previous_kind and kind in _LIST_MARKERS
        parts += ["\n" if continues_list else "\n\n", _block(block)]
        previous_kind = kind
    return "".join(parts[1:])


def _block(block: Block) -> str:
    kind, body, children = kind_of(block), body_of(block), children_of(block)
    may_nest = kind == "table" or kind in _LIST_MARKERS
    if _has_unwritten_field(block) or not fits(block) or (children and not may_nest):
        raise NotPlain
    if is_blank(block):
        return "<p />"
    if kind == "divider":
        return "---"
    if kind == "code":
        return _code(block)
    if kind == "table":
        return _table(block)
    if kind not in _MARKERS or not own_text(block).strip():
        raise NotPlain
    text = _OPENS_A_BLOCK.sub(r"\1\\", _inline(body["rich_text"]))
    if kind == "to_do":
        text = f"[{'x' if body.get('checked') else ' '}] {text}"
    return _MARKERS[kind] + text + _nested(children, len(_MARKERS[kind]))


def _has_unwritten_field(block: Block) -> bool:
    """A caption that only keeps a fence's label, such as `sh`, is put back by the diff writer."""
    body = body_of(block)
    unwritten = body.keys() - _WRITTEN_FIELDS
    if fence_label(block):
        unwritten.remove("caption")
    return any(body[key] and body[key] != "default" for key in unwritten)


def _nested(children: list[Block], indent: int) -> str:
    if not children:
        return ""
    gap = "\n" if kind_of(children[0]) in _LIST_MARKERS else "\n\n"
    return gap + re.sub(r"(?m)^(?=.)", " " * indent, write_page(children))


def _code(block: Block) -> str:
    body = body_of(block)
    if any(run.styles or run.link for run in _runs(body["rich_text"])):
        raise NotPlain
    code = own_text(block)
    fence = "`" * max(3, _longest_backticks(code) + 1)
    return f"{fence}{body['language']}\n{code}\n{fence}"


def _table(block: Block) -> str:
    rows = [body_of(row)["cells"] for row in children_of(block)]
    texts = [[_inline(cell) for cell in row] for row in rows]
    # An escaped pipe is reported to break its row.
    has_pipe = any("|" in text for row in texts for text in row)
    if has_pipe or not rows or not body_of(block).get("has_column_header"):
        raise NotPlain
    texts.insert(1, ["---"] * len(rows[0]))
    return "\n".join(f"| {' | '.join(row)} |" for row in texts)


def _runs(items: RichText) -> list[Run]:
    for item in items:
        look = item.get("annotations") or {}
        colors = ("default",) if look.get("code") else ("default", SOURCE_COLOR)
        if (
            "text" not in item
            or look.get("underline")
            or look.get("color", "default") not in colors
        ):
            raise NotPlain
    return from_rich_text(items)


def _inline(items: RichText) -> str:
    text = ""
    for run in _runs(items):
        if run.link and text.endswith("!"):
            text = text[:-1] + "\\!"  # Or the link would be an image.
        text += _linked(_styled(run), run.link)
    return _DROPPED.sub(lambda found: f"&#{ord(found[0])};", text)


def _styled(run: Run) -> str:
    spell = _code_span if Style.CODE in run.styles else _escaped
    text = "<br />".join(line and spell(line) for line in run.text.split("\n"))
    for style, (opening, closing) in _TAGS.items():
        if style in run.styles:
            text = opening + text + closing
    return text


def _linked(text: str, url: str | None) -> str:
    if url is None:
        return text
    # Notion turns a link to one of its pages into a mention, whose text is the page's title.
    if linked_page_id(url) or not notion_accepts(url):
        raise NotPlain
    target = re.sub(r"[\\()]|&(?=#?\w+;)", r"\\\g<0>", url)
    return f"[{text}]({target})"


def _escaped(text: str) -> str:
    return _PART_OF_AN_ADDRESS.sub(r"\\\g<0>", _SPECIAL.sub(r"\\\g<0>", text))


def _code_span(code: str) -> str:
    ticks = "`" * (_longest_backticks(code) + 1)
    needs_padding = code.strip(" ") and (code[0] in "` " or code[-1] == "`")
    return f"{ticks} {code} {ticks}" if needs_padding else f"{ticks}{code}{ticks}"


def _longest_backticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)
