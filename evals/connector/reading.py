"""notion-fetch and notion-search."""

import json
import re
from collections.abc import Iterator

from evals.connector.catalog import SPEC, SPEC_URI
from evals.connector.parsing.addresses import require_id
from napsac.sandbox.content import plain_text
from napsac.sandbox.markdown import render
from napsac.sandbox.markdown_inline import attributes
from napsac.sandbox.refusals import Json
from napsac.sandbox.responses import Presenter, page_url, timestamp
from napsac.sandbox.store import Node
from napsac.sandbox.workspace import Workspace

_PAGE_MENTION = re.compile(r'(<mention url="https://[^"]*")>.*?</mention>')


def title_of(page: Node) -> str:
    return plain_text(page.body["title"])


def content_of(workspace: Workspace, page: Node, *, untitled: bool = False) -> str:
    """With `untitled`, page mentions lose their titles, as they do in some real workspaces."""
    content = render(Presenter(workspace).tree(page), v2=True)
    return _PAGE_MENTION.sub(r"\1 />", content) if untitled else content


def fetch(workspace: Workspace, arguments: Json, *, untitled: bool, cut_after: int | None) -> Json:
    if arguments["id"] == SPEC_URI:
        return {"metadata": {"type": "resource"}, "url": SPEC_URI, "text": SPEC}
    page = workspace.page(require_id(arguments["id"]))
    lineage = [node for node in workspace.lineage(page) if node.is_page]
    url, content = page_url(page.id), content_of(workspace, page, untitled=untitled)
    shown = content.split("\n")[:cut_after]
    left_out = content.count("\n") + 1 - len(shown)
    content = "\n".join(shown)
    deleted = " deleted" if any(node.trashed for node in workspace.lineage(page)) else ""
    ancestors = "".join(
        f"\n<{'parent' if depth == 1 else f'ancestor-{depth}'}-page"
        f"{attributes(url=page_url(above.id), title=title_of(above))}/>"
        for depth, above in enumerate(lineage[1:], start=1)
    )
    lines = [
        f'Here is the result of "fetch" for the Page with URL {url} '
        f"as of {timestamp(page.edited)}:",
        f'<page url="{url}"{deleted}>',
        f"<ancestor-path>{ancestors}\n</ancestor-path>"
        if ancestors
        else "<ancestor-path></ancestor-path>",
        f"<properties>\n{_compact({'title': title_of(page)})}\n</properties>",
        f"<iconMetadata>{_compact(page.body['icon'])}</iconMetadata>",
        f"<content>\n{content}\n</content>"
        if content
        else "<blank-page>This page is blank and has no content.</blank-page>",
        "</page>",
    ]
    return {
        "metadata": {"type": "page"},
        "title": title_of(page),
        "url": f"{url}?pvs=204",
        "text": "\n".join(lines),
        "icon": page.body["icon"],
        "cover": page.body["cover"],
        "path": " / ".join(title_of(above) for above in reversed(lineage[1:])),
        "page_last_edited_at": timestamp(page.edited),
        **({"truncated": True, "unknown_block_count": left_out} if left_out else {}),
    }


def search_index(workspace: Workspace) -> list[Json]:
    """Every live page as it is now. Search answers from this for the whole run."""
    index = []
    for page in workspace.store.pages():
        lineage = list(workspace.lineage(page))
        if not any(node.trashed for node in lineage):
            index.append(
                {
                    "id": page.id,
                    "title": title_of(page),
                    "lines": list(_lines(Presenter(workspace).tree(page))),
                    "within": [node.id for node in lineage],
                    "timestamp": timestamp(page.edited),
                }
            )
    return index


def search(index: list[Json], arguments: Json) -> Json:
    scope = require_id(arguments["page_url"]) if "page_url" in arguments else None
    words = set(_words(arguments["query"]))
    scored = [
        (2 * _hits(words, page["title"]) + _hits(words, " ".join(page["lines"])), page)
        for page in index
        if scope is None or scope in page["within"]
    ]
    scored.sort(key=lambda pair: (pair[0], pair[1]["timestamp"]), reverse=True)
    length = int(arguments.get("max_highlight_length", 200))
    results = [
        {
            "id": page["id"],
            "title": page["title"],
            "url": f"{page_url(page['id'])}?pvs=204",
            "type": "page",
            "highlight": _highlight(page["lines"], words, length),
            "timestamp": page["timestamp"],
        }
        for score, page in scored[: int(arguments.get("page_size", 10))]
        if score
    ]
    answer = {"results": results, "type": "workspace_search"}
    notices = [
        f"{name} was ignored: it is not available on this plan."
        for name in ("filters", "sort")
        if arguments.get(name)
    ]
    return answer | {"notices": notices} if notices else answer


def _compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _lines(blocks: list[Json]) -> Iterator[str]:
    for block in blocks:
        body = block[block["type"]]
        cells = body.get("cells", [body.get("rich_text", [])])
        yield from " ".join(map(plain_text, cells)).splitlines()
        yield from _lines(block["children"])


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


def _hits(words: set[str], text: str) -> int:
    """How many of the words occur. Longer ones also match as the start of a word."""
    present = set(_words(text))
    return sum(
        word in present or (len(word) > 3 and any(other.startswith(word) for other in present))
        for word in words
    )


def _highlight(lines: list[str], words: set[str], length: int) -> str:
    line = max(lines, key=lambda line: _hits(words, line), default="")
    found = [line.casefold().find(word) for word in words]
    first = min((offset for offset in found if offset >= 0), default=0)
    start = max(0, min(first - length // 4, len(line) - length))
    return line[start : start + length]
