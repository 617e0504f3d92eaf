"""The endpoints: check a request, change the workspace, shape the reply."""

import base64
import re
from collections.abc import Callable
from typing import Any

from napsac.sandbox import markdown, search, validation
from napsac.sandbox.call import MARKDOWN_V2_SINCE, Call
from napsac.sandbox.fields import (
    MAX_ITEMS,
    Check,
    anything,
    boolean,
    dashed,
    identifier,
    integer,
    nullable,
    one_of,
    record,
    shape,
    string,
    union,
    variant,
)
from napsac.sandbox.refusals import Json, Refusal, bad_field, invalid, not_found
from napsac.sandbox.responses import Presenter, listing
from napsac.sandbox.store import Node
from napsac.sandbox.workspace import BOT_ID, PERSON_ID


def _position(*ends: str) -> Check:
    def check(value: Any, path: str) -> None:
        fields: dict[str, Check] = {"type": anything}
        if variant(value, path, ("after_block", *ends)) == "after_block":
            fields["after_block"] = shape({"id": identifier}, "id")
        record(value, path, fields, fields)

    return check


def _place(body: Json) -> str:
    if "after" in body:
        return dashed(body["after"])
    position = body.get("position", {"type": "end"})
    if position["type"] == "after_block":
        return dashed(position["after_block"]["id"])
    return str(position["type"]).removeprefix("page_")


def _title(value: Any, path: str) -> None:
    if isinstance(value, dict):
        fields = {"id": anything, "type": one_of("title"), "title": validation.rich_text}
        record(value, path, fields, ["title"])
    else:
        validation.rich_text(value, path)


def _true(value: Any, path: str) -> None:
    if value is not True:
        raise bad_field(path, "`true`", value)


_PARENT = union({"page_id": identifier})
_PAGE_FIELDS = {
    "properties": shape({"title": _title}),
    "icon": nullable(validation.icon),
    "cover": nullable(validation.cover),
}


def _page_changes(body: Json) -> Json:
    changes: Json = {key: body[key] for key in ("icon", "cover", "is_locked") if key in body}
    title = body.get("properties", {}).get("title")
    if title is not None:
        changes["title"] = title["title"] if isinstance(title, dict) else title
    return changes


def _cursor(node: Node) -> str:
    return base64.urlsafe_b64encode(node.id.encode()).decode()


def _cursor_id(cursor: str) -> str:
    try:
        return dashed(base64.urlsafe_b64decode(cursor).decode())
    except ValueError:
        raise _bad_cursor(cursor) from None


def _bad_cursor(cursor: str) -> Refusal:
    return invalid(f"The start_cursor provided is invalid: {cursor}")


def _block_list(call: Call, nodes: list[Node], size: int) -> Json:
    next_cursor = _cursor(nodes[size]) if len(nodes) > size else None
    return listing("block", call.present.blocks(nodes[:size]), next_cursor)


def _apply_update(call: Call, node: Node, changes: Json | None) -> None:
    trashed = call.body.get("in_trash", call.body.get("archived"))
    call.workspace.require_editable(node, restoring=trashed is False)
    if changes:
        call.workspace.require_targets(changes)
        call.workspace.edit(node, changes)
    if trashed is not None:
        call.workspace.set_trashed(node, trashed)


def _parent_of_new_page(call: Call) -> Node | None:
    """None stands for the top level of the workspace."""
    if parent_id := call.body.get("parent", {}).get("page_id"):
        parent = call.workspace.page(dashed(parent_id))
        call.workspace.require_editable(parent)
        return parent
    if not call.settings.personal_token:
        raise invalid(
            "Provide a `parent.page_id` or `parent.database_id` parameter to create a page, or "
            "use a public integration with `insert_content` capability. Internal integrations "
            "aren't owned by a single user, so creating workspace-level private pages is not "
            "supported."
        )
    if "position" in call.body:
        raise bad_field("body.position", "not present", call.body["position"])
    return None


def create_page(call: Call) -> Json:
    fields = {
        **_PAGE_FIELDS,
        "parent": union({"page_id": identifier, "workspace": _true}),
        "children": validation.new_blocks,
        "position": _position("page_start", "page_end"),
    }
    body = record(call.body, "body", fields)
    parent = _parent_of_new_page(call)
    content = _page_changes(body) | {"children": body.get("children", [])}
    call.workspace.require_targets(content)
    call.spend_blocks(1 + validation.count_blocks(content["children"]))
    [page] = call.workspace.add(parent, [{"child_page": content}], _place(body))
    return call.present.page(page)


def retrieve_page(call: Call) -> Json:
    return call.present.page(call.workspace.page(call.target_id))


def retrieve_markdown(call: Call) -> Json:
    # The first is the default.
    dialects = ("v1", "v2") if call.version < MARKDOWN_V2_SINCE else ("v2",)
    fields = {"markdown_version": one_of(*dialects), "include_transcript": one_of("true", "false")}
    record(call.query, "query", fields)
    page = call.workspace.page(call.target_id)
    if page.trashed:
        raise not_found("page", page.id, BOT_ID)
    tree = Presenter(call.workspace, mention_titles=call.settings.mention_titles).tree(page)
    text = markdown.render(tree, v2=call.query.get("markdown_version", dialects[0]) == "v2")
    whole = {"truncated": False, "unknown_block_ids": []}
    return {"object": "page_markdown", "id": page.id, "markdown": text, **whole}


def update_page(call: Call) -> Json:
    flags = {"is_locked": boolean, "erase_content": boolean, **call.trash_fields}
    record(call.body, "body", _PAGE_FIELDS | flags)
    page = call.workspace.page(call.target_id)
    _apply_update(call, page, _page_changes(call.body))
    if call.body.get("erase_content"):
        for child in call.workspace.store.children(page.id):
            call.workspace.set_trashed(child, True)
    return retrieve_page(call)


def move_page(call: Call) -> Json:
    record(call.body, "body", {"parent": _PARENT}, ["parent"])
    page = call.workspace.page(call.target_id)
    parent = call.workspace.page(dashed(call.body["parent"]["page_id"]))
    call.workspace.require_editable(page)
    call.workspace.require_editable(parent)
    if page.parent_id == parent.id:
        raise invalid("New parent must be different from the current parent.")
    call.workspace.move(page, parent)
    return call.present.page(page)


def retrieve_block(call: Call) -> Json:
    return call.present.block(call.workspace.block(call.target_id))


def update_block(call: Call) -> Json:
    flags = call.trash_fields
    if "archived" in call.body and "archived" not in flags:
        raise bad_field("body.archived", "not present", call.body["archived"])
    record({key: call.body[key] for key in flags if key in call.body}, "body", flags)
    block = call.workspace.block(call.target_id)
    content = {key: value for key, value in call.body.items() if key not in flags}
    _apply_update(call, block, validation.block_update(content, block.kind))
    return call.present.block(block)


def delete_block(call: Call) -> Json:
    block = call.workspace.block(call.target_id)
    call.workspace.require_editable(block)
    call.workspace.set_trashed(block, True)
    return call.present.block(block)


def list_children(call: Call) -> Json:
    record(call.query, "query", {"start_cursor": string(), "page_size": string()})
    size_text = call.query.get("page_size", str(MAX_ITEMS))
    if not re.fullmatch(r"-?[0-9]{1,9}", size_text):
        raise bad_field("query.page_size", "a number", size_text)
    size = int(size_text)
    integer(1, MAX_ITEMS)(size, "query.page_size")
    parent = call.workspace.block(call.target_id)
    if parent.trashed:
        raise not_found("block", parent.id, BOT_ID)
    parent_id, start = call.workspace.content_id(parent), float("-inf")
    if "start_cursor" in call.query:
        first = call.workspace.store.get(_cursor_id(call.query["start_cursor"]))
        if first is None or first.parent_id != parent_id:
            raise _bad_cursor(call.query["start_cursor"])
        start = first.position
    return _block_list(call, call.workspace.store.children(parent_id, start, size + 1), size)


def append_children(call: Call) -> Json:
    fields = {"children": validation.new_blocks, "position": _position("start", "end")}
    if call.is_legacy and "position" not in call.body:
        fields["after"] = identifier
    body = record(call.body, "body", fields, ["children"])
    parent = call.workspace.block(call.target_id)
    call.workspace.require_editable(parent)
    call.workspace.require_targets(body["children"])
    call.spend_blocks(validation.count_blocks(body["children"]))
    added = call.workspace.add(parent, body["children"], _place(body))
    # Notion answers with everything from the first new block on, not with the new blocks alone.
    if added and _place(body) != "end":
        added = call.workspace.store.children(parent.id, added[0].position, MAX_ITEMS + 1)
    return _block_list(call, added, MAX_ITEMS)


def search_titles(call: Call) -> Json:
    search.check_request(call.body, "body")
    pages = search.find_pages(call.workspace, call.body)
    if "start_cursor" in call.body:
        ids, first_id = [page.id for page in pages], _cursor_id(call.body["start_cursor"])
        if first_id not in ids:
            raise _bad_cursor(call.body["start_cursor"])
        pages = pages[ids.index(first_id) :]
    size = call.body.get("page_size", MAX_ITEMS)
    next_cursor = _cursor(pages[size]) if len(pages) > size else None
    return listing("page_or_data_source", [*map(call.present.page, pages[:size])], next_cursor)


def current_user(call: Call) -> Json:
    """A bot, whatever the token. A personal token's bot belongs to the person who made it."""
    owner: Json = {"type": "workspace", "workspace": True}
    if call.settings.personal_token:
        person = {"object": "user", "id": PERSON_ID, "name": "Sandbox user", "avatar_url": None}
        details = {"type": "person", "person": {"email": "user@example.com"}}
        owner = {"type": "user", "user": person | details}
    user = {"object": "user", "id": BOT_ID, "name": "Sandbox", "avatar_url": None}
    return user | {"type": "bot", "bot": {"owner": owner, "workspace_name": "Sandbox"}}


Endpoint = Callable[[Call], Json]
_ENDPOINTS: dict[str, Endpoint] = {
    "POST /v1/pages": create_page,
    "GET /v1/pages/{id}": retrieve_page,
    "PATCH /v1/pages/{id}": update_page,
    "POST /v1/pages/{id}/move": move_page,
    "GET /v1/pages/{id}/markdown": retrieve_markdown,
    "GET /v1/blocks/{id}": retrieve_block,
    "PATCH /v1/blocks/{id}": update_block,
    "DELETE /v1/blocks/{id}": delete_block,
    "GET /v1/blocks/{id}/children": list_children,
    "PATCH /v1/blocks/{id}/children": append_children,
    "POST /v1/search": search_titles,
    "GET /v1/users/me": current_user,
}


def resolve(method: str, path: str) -> tuple[Endpoint, str]:
    """The endpoint for a request, and the id in its path if it has one."""
    match = re.fullmatch(r"/v1/(page|block)s/([^/]+)(.*)", path)
    pattern = f"/v1/{match[1]}s/{{id}}{match[3]}" if match else path
    endpoint = _ENDPOINTS.get(f"{method} {pattern}")
    if endpoint is None:
        raise Refusal(400, "invalid_request_url", "Invalid request URL.")
    return endpoint, identifier(match[2], f"path.{match[1]}_id") if match else ""
