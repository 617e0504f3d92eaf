"""A tree of blocks in Notion's two Markdown dialects.

v1 has a block on each line and nests with tabs. v2 is CommonMark with tags.
"""

import re

from napsac.sandbox.content import plain_text
from napsac.sandbox.markdown_inline import attributes, color_name, escape, inline
from napsac.sandbox.refusals import Json
from napsac.sandbox.responses import page_url
from napsac.sandbox.validation import HEADINGS, MEDIA

SHORT_LANGUAGES = {"python": "py", "typescript": "ts", "javascript": "js", "plain text": "txt"}
LIST_ITEMS = ("bulleted_list_item", "numbered_list_item", "to_do")
CONTAINER_TAGS = {
    "column_list": "columns",
    "column": "column",
    "synced_block": "synced_block",
    "tab": "tabs",
}
_BLOCK_MARKER = re.compile(r"^(\d+(?=[.)](?: |$))|(?=#+(?: |$)|[-+](?: |$)|-[- ]+$|>))")


def render(blocks: list[Json], *, v2: bool) -> str:
    """Render what `Presenter.tree` returns."""
    parts: list[str] = []
    previous, number = "", 0
    for block in blocks:
        kind = block["type"]
        number = number + 1 if kind == previous else 1
        if kind == "numbered_list_item":
            number = block[kind].get("list_start_index", number)
        if parts:
            same_list = kind == previous and kind in LIST_ITEMS
            parts.append("\n\n" if v2 and not same_list else "\n")
        parts.append(_v2_block(block, number) if v2 else _v1_block(block, number))
        previous = kind
    return "".join(parts)


def _indent(text: str, prefix: str) -> str:
    return "\n".join(prefix + line if line else line for line in text.split("\n"))


def _text(body: Json, v2: bool) -> str:
    text = inline(body.get("rich_text", []), v2)
    if v2:
        # CommonMark would drop space at either end, and a heading's closing hashes.
        text = re.sub(r"^\s|\s$|(?<= )#(?=#*$)", lambda edge: f"&#x{ord(edge[0]):X};", text)
    # Text that starts like a heading, a list item or a quote must not read back as one.
    return _BLOCK_MARKER.sub(r"\1\\", text)


def _marker(kind: str, body: Json, number: int) -> str:
    if kind in HEADINGS:
        return "#" * int(kind[-1]) + " "
    if kind == "to_do":
        return "- [x] " if body["checked"] else "- [ ] "
    markers = {"bulleted_list_item": "- ", "numbered_list_item": f"{number}. ", "quote": "> "}
    return markers.get(kind, "")


def _emoji(body: Json) -> str:
    return str((body.get("icon") or {}).get("emoji", ""))


def _v1_block(block: Json, number: int) -> str:
    kind = block["type"]
    body = block[kind]
    text, color = _text(body, v2=False), color_name(body)
    if kind == "table":
        return _tagged_table(block, v2=False)
    nested = _indent(render(block["children"], v2=False), "\t")
    if kind == "toggle":
        lines = [f"<details{attributes(color=color)}>", f"<summary>{text}</summary>"]
        lines += [nested, "</details>"]
    elif kind == "callout":
        lines = [f"<callout{attributes(icon=_emoji(body), color=color)}>", _indent(text, "\t")]
        lines += [nested, "</callout>"]
    elif kind in CONTAINER_TAGS:
        lines = [f"<{CONTAINER_TAGS[kind]}>", nested, f"</{CONTAINER_TAGS[kind]}>"]
    elif kind in ("paragraph", "quote", *HEADINGS, *LIST_ITEMS):
        extras = attributes(toggle=body.get("is_toggleable") and "true", color=color).strip()
        line = _marker(kind, body, number) + text or "<empty-block/>"
        lines = [f"{line} {{{extras}}}" if extras else line, nested]
    else:
        return _leaf(block, v2=False)
    return "\n".join(filter(None, lines))


def _v2_block(block: Json, number: int) -> str:
    kind = block["type"]
    body = block[kind]
    text, color = _text(body, v2=True), color_name(body)
    if kind == "table":
        plain = body["has_column_header"] and not body["has_row_header"] and block["children"]
        return _pipe_table(block) if plain else _tagged_table(block, v2=True)
    nested = render(block["children"], v2=True)
    marker = _marker(kind, body, number)
    if kind in LIST_ITEMS:
        line = marker + (f'<span color="{color}">{text}</span>' if color else text)
        if not nested:
            return line
        # In CommonMark only some list items can follow a line of text directly.
        gap = "\n" if re.match(r"(-|1\.) \S", nested) else "\n\n"
        line += "" if text or kind == "to_do" else "<p />"
        return line + gap + _indent(nested, " " * (2 if kind == "to_do" else len(marker)))
    if kind == "toggle" or body.get("is_toggleable"):
        heading = f"h{kind[-1]}" if kind in HEADINGS else ""
        return _v2_tag("toggle", attributes(heading=heading, color=color), text, nested)
    if kind == "callout":
        return _v2_tag("callout", attributes(icon=_emoji(body), color=color), text, nested)
    if kind in CONTAINER_TAGS:
        return _v2_tag(CONTAINER_TAGS[kind], "", "", nested)
    if kind not in ("paragraph", "quote", *HEADINGS):
        return _leaf(block, v2=True)
    if nested or color:
        tag = {"paragraph": "p", "quote": "quote"}.get(kind, f"h{kind[-1]}")
        return _v2_tag(tag, attributes(color=color), text, nested)
    return marker + text or "<p />"


def _v2_tag(tag: str, attrs: str, text: str, nested: str) -> str:
    opening = f"<{tag}{attrs}>\n{text}" if text else f"<{tag}{attrs}>"
    return f"{opening}\n\n{nested}\n\n</{tag}>" if nested else f"{opening}\n</{tag}>"


def _leaf(block: Json, v2: bool) -> str:
    kind = block["type"]
    body = block[kind]
    end = " />" if v2 else "/>"
    if kind == "code":
        code, language = plain_text(body["rich_text"]), body["language"]
        fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", code))])
        label = SHORT_LANGUAGES.get(language, language) if v2 else language
        return f"{fence}{label}\n{code}\n{fence}"
    if kind == "divider":
        return "---"
    if kind == "equation":
        return f"$$\n{body['expression']}\n$$"
    if kind in ("child_page", "child_database"):
        tag, gap = kind.removeprefix("child_"), "\n" if v2 else ""
        return f'<{tag} url="{page_url(block["id"])}">{gap}{escape(body["title"], v2)}{gap}</{tag}>'
    if kind in MEDIA:
        source, caption = body[body["type"]]["url"], inline(body["caption"], v2)
        if kind == "image":
            return f"![{caption}]({source})"
        return f"<{kind}{attributes(**{'source' if v2 else 'src': source})}>{caption}</{kind}>"
    if kind == "table_of_contents":
        return f"<table_of_contents{end}"
    if kind in ("bookmark", "embed") and v2:
        return f"<{kind}{attributes(source=body['url'])}{end}"
    name = body.get("block_type", kind)
    return f"<unknown{attributes(url=page_url(block['id']), alt=name)}{end}"


def _cells(table: Json, v2: bool) -> list[list[str]]:
    return [[inline(cell, v2) for cell in row["table_row"]["cells"]] for row in table["children"]]


def _pipe_table(table: Json) -> str:
    header, *rows = [[cell.replace("|", "\\|") for cell in row] for row in _cells(table, v2=True)]
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def _tagged_table(table: Json, v2: bool) -> str:
    flags = {"header-row": "has_column_header", "header-column": "has_row_header"}
    headers = attributes(**{name: table["table"][key] and "true" for name, key in flags.items()})
    lines = [f"<table{headers}>"]
    for row in _cells(table, v2):
        lines += ["<tr>", *(f"<td>{cell}</td>" for cell in row), "</tr>"]
    return "\n".join([*lines, "</table>"])
