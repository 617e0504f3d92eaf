"""Notion's search: titles only, loosely matched, and behind the latest changes."""

import re

from napsac.sandbox.fields import MAX_ITEMS, boolean, integer, one_of, shape, string
from napsac.sandbox.refusals import Json
from napsac.sandbox.store import Node
from napsac.sandbox.workspace import Workspace

check_request = shape(
    {
        "query": string(),
        "filter": shape(
            {
                "property": one_of("object"),
                "value": one_of("page", "data_source"),
                "in_trash": boolean,
            }
        ),
        "sort": shape(
            {
                "timestamp": one_of("last_edited_time"),
                "direction": one_of("ascending", "descending"),
                "property": one_of("relevance"),
            }
        ),
        "start_cursor": string(),
        "page_size": integer(1, MAX_ITEMS),
    }
)


def find_pages(workspace: Workspace, request: Json) -> list[Node]:
    wanted, order = request.get("filter", {}), request.get("sort", {})
    if wanted.get("value") == "data_source":
        return []
    words = re.findall(r"\w+", request.get("query", "").casefold())
    pages, matched_words = [], {}
    for page in workspace.store.pages():
        known = workspace.indexed(page)
        if known["title"] is None or known["trashed"] != wanted.get("in_trash", False):
            continue
        matched_words[page.id] = sum(word in known["title"].casefold() for word in words)
        if matched_words[page.id] or not words:
            pages.append(page)
    pages.sort(key=lambda page: page.edited, reverse=order.get("direction") != "ascending")
    if "timestamp" not in order:
        pages.sort(key=lambda page: -matched_words[page.id])
    return pages
