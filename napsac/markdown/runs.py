"""Styled text, and its form in Notion's `rich_text`."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import groupby
from typing import Any, NamedTuple, NewType

from napsac.format.addresses import page_url
from napsac.text.plain import clean

# Code that only reads a block takes either shape.
Block = dict[str, Any]
# Has no field that Notion refuses in a request.
RequestBlock = NewType("RequestBlock", Block)
# Has an id and times.
ResponseBlock = NewType("ResponseBlock", Block)
RichText = list[dict[str, Any]]


class Style(StrEnum):
    """The values are the names of Notion's annotations."""

    BOLD = "bold"
    ITALIC = "italic"
    STRIKE = "strikethrough"
    CODE = "code"
    # Markdown that Notion has no field for stays on the page as typed, and shows in grey.
    SOURCE = "source"


Styles = frozenset[Style]
PLAIN: Styles = frozenset()
CODE, SOURCE = frozenset({Style.CODE}), frozenset({Style.SOURCE})
EMPHASIS = frozenset({Style.BOLD, Style.ITALIC, Style.STRIKE})
VERBATIM = CODE | SOURCE
SOURCE_COLOR = "gray"

MAX_TEXT_UNITS = 2000
MAX_EQUATION_UNITS = 1000
MAX_ITEMS = 100
_ANNOTATIONS = (Style.BOLD, Style.ITALIC, Style.STRIKE, Style.CODE)


class Run(NamedTuple):
    text: str
    styles: Styles = PLAIN
    link: str | None = None


def merge(runs: Iterable[Run]) -> list[Run]:
    """Join neighbours of one style, as Notion does."""
    groups = groupby((run for run in runs if run.text), key=lambda run: (run.styles, run.link))
    return [Run("".join([run.text for run in group]), *look) for look, group in groups]


def text_of(runs: Iterable[Run]) -> str:
    return "".join(run.text for run in runs)


def utf16_length(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-16-le")) // 2


def chunks(text: str) -> Iterator[str]:
    """Pieces within Notion's limit, which counts an emoji as two."""
    start = 0
    while start < len(text):
        piece = text[start : start + MAX_TEXT_UNITS]
        while (excess := utf16_length(piece) - MAX_TEXT_UNITS) > 0:
            piece = piece[: -((excess + 1) // 2)]
        yield piece
        start += len(piece)


def to_rich_text(runs: Iterable[Run]) -> RichText:
    items: RichText = []
    for text, styles, link in runs:
        for content in chunks(text):
            item: dict[str, Any] = {"type": "text", "text": {"content": content}}
            if link:
                item["text"]["link"] = {"url": link}
            if styles:
                item["annotations"] = {
                    style.value: True for style in _ANNOTATIONS if style in styles
                }
                if styles & SOURCE:
                    item["annotations"]["color"] = SOURCE_COLOR
            items.append(item)
    return items


def plain(text: str) -> RichText:
    return to_rich_text([Run(text)])


def from_rich_text(items: RichText | None) -> list[Run]:
    return merge(map(run_of, items or ()))


def plain_text(items: RichText | None) -> str:
    return "".join(run_of(item).text for item in items or ())


def run_of(item: dict[str, Any]) -> Run:
    """One rich-text item, from a request or from a response."""
    styles = PLAIN
    if annotations := item.get("annotations"):
        styles = frozenset(style for style in _ANNOTATIONS if annotations.get(style))
        if annotations.get("color") == SOURCE_COLOR and not styles & CODE:
            styles |= SOURCE
    if "text" in item:
        text, link = item["text"].get("content", ""), (item["text"].get("link") or {}).get("url")
    elif "equation" in item:
        text, link = f"${item['equation'].get('expression', '')}$", None
    else:
        text, link = _mention(item)
    if link and link.startswith("/"):
        link = f"https://www.notion.so{link}"
    return Run(cleaned(text), styles, link or None)


def cleaned(text: str) -> str:
    """Text from a page as it would be if it had come through a file."""
    if text.isascii() and "\r" not in text and "\0" not in text:
        return text
    # `clean` drops a leading byte-order mark, but here it is text. The dot shields it.
    return clean(f".{text}")[1:]


def _mention(item: dict[str, Any]) -> tuple[str, str | None]:
    mention = item.get("mention") or {}
    kind = mention.get("type") or next(iter(mention), "mention")
    target = mention.get(kind) or {}
    shown = item.get("plain_text")
    if kind in ("page", "database") and "id" in target:
        return shown or f"Untitled {kind}", page_url(target["id"])
    if kind == "date" and "start" in target:
        return " → ".join(filter(None, (target["start"], target.get("end")))), None
    if kind == "user":
        return shown or f"@{target.get('name') or 'someone'}", None
    link = item.get("href") or target.get("href") or target.get("url")
    if kind == "custom_emoji":
        return shown or f":{target.get('name', 'emoji')}:", None
    return shown or link or f"@{kind}", link


def mentioned_page(item: dict[str, Any]) -> str | None:
    identifier: str | None = ((item.get("mention") or {}).get("page") or {}).get("id")
    return identifier
