"""Inline Markdown v2 to rich text."""

import re
from dataclasses import dataclass, field
from datetime import datetime

from markdown_it.token import Token

from evals.connector.parsing.addresses import find_id
from evals.connector.parsing.syntax import PARSER, unparsable
from napsac.sandbox.fields import COLORS
from napsac.sandbox.refusals import Json
from napsac.sandbox.workspace import Workspace

_STYLE_OF_TAG = {
    **dict.fromkeys(("b", "strong"), "bold"),
    **dict.fromkeys(("i", "em"), "italic"),
    "s": "strikethrough",
    "u": "underline",
}
_PAGE_KINDS = {"child_page": "page", "child_database": "database"}


@dataclass
class Reading:
    """What reading one piece of Markdown needs, and the warnings it leaves."""

    workspace: Workspace
    warnings: list[Json] = field(default_factory=list)
    preserve_internal_links: bool = False
    link_definitions: Json = field(default_factory=dict)

    def warn(self, code: str, message: str) -> None:
        warning = {"code": code, "message": message}
        if warning not in self.warnings:
            self.warnings.append(warning)

    def deprecated(self, tag: str) -> None:
        self.warn("deprecated_tag", f"<{tag}> is deprecated and was converted.")

    def page_kind(self, page_id: str | None) -> str | None:
        node = self.workspace.store.get(page_id)
        return _PAGE_KINDS.get(node.kind) if node else None


def read_color(attributes: Json) -> Json:
    color = attributes.get("color", "").replace("_bg", "_background")
    return {"color": color} if color in COLORS else {}


def inline_tokens(text: str, reading: Reading) -> list[Token]:
    return PARSER.parseInline(text.strip(" \t\n"), reading.link_definitions)[0].children or []


def read_inline(text: str, reading: Reading) -> list[Json]:
    runs: list[Json] = []
    open_styles: list[tuple[str, Json]] = []
    link, link_start = "", 0
    for token in inline_tokens(text, reading):
        style = {key: value for _, styles in open_styles for key, value in styles.items()}
        if token.type == "link_open":
            link, link_start = str(token.attrs["href"]), len(runs)
        elif token.type == "link_close":
            runs[link_start:] = _linked(runs[link_start:], link, reading)
        elif token.type.endswith("_close"):
            opened = [index for index, (tag, _) in enumerate(open_styles) if tag == token.tag]
            if opened:
                del open_styles[opened[-1]]
        elif token.tag in _STYLE_OF_TAG:
            open_styles.append((token.tag, {_STYLE_OF_TAG[token.tag]: True}))
        elif token.tag == "span":
            underline = {"underline": True} if token.meta.get("underline") == "true" else {}
            open_styles.append(("span", read_color(token.meta) | underline))
        else:
            code = {"code": True} if token.tag == "code" else {}
            runs.append(_run(token, reading) | {"annotations": style | code})
    return runs


def _run(token: Token, reading: Reading) -> Json:
    if token.type == "image" or token.tag == "page":
        name = "An image" if token.type == "image" else "A <page> tag"
        raise unparsable(f"{name} cannot be inside a line of text.")
    if token.type == "maths":
        return {"type": "equation", "equation": {"expression": token.content}}
    if token.tag == "date" or token.tag.startswith("mention"):
        if "-" in token.tag:
            reading.deprecated(token.tag)
        return _mention(token, reading)
    if token.type == "softbreak":
        content = " "
    elif token.tag == "br":
        content = "\n"
    elif token.type == "notion_tag":
        content = token.content.replace("<br />", "\n")
    else:
        content = token.content
    return {"type": "text", "text": {"content": content}}


def _mention(token: Token, reading: Reading) -> Json:
    if token.tag.endswith("date"):
        span = {key: token.meta.get(key) for key in ("start", "end")}
        try:
            for moment in (span["start"] or "", span["end"] or span["start"] or ""):
                datetime.fromisoformat(moment)
        except ValueError:
            raise unparsable("A date needs an ISO 8601 start.") from None
        return {"type": "mention", "mention": {"date": span}}
    address = token.meta.get("url", "")
    target_id = find_id(address.removeprefix("user://"))
    if target_id is None:
        raise unparsable(f'A mention needs the URL of a page or user, not "{address}".')
    if address.startswith("user://"):
        mention = {"user": {"id": target_id}}
        return {"type": "mention", "mention": mention, "plain_text": token.content}
    kind = reading.page_kind(target_id) or "page"
    return {"type": "mention", "mention": {kind: {"id": target_id}}}


def _linked(runs: list[Json], address: str, reading: Reading) -> list[Json]:
    if not re.match(r"https?://|mailto:|tel:", address, re.IGNORECASE):
        reading.warn("invalid_link", f'The link to "{address}" was dropped; its text was kept.')
        return runs
    page_id = find_id(address)
    kind = reading.page_kind(page_id)
    if kind and not reading.preserve_internal_links:
        return [{"type": "mention", "mention": {kind: {"id": page_id}}}]
    for run in runs:
        if run["type"] == "text":
            run["text"]["link"] = {"url": address}
    return runs
