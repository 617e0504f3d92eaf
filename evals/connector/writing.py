"""The tools that change pages. Each runs in one transaction, so a refusal changes nothing."""

from evals.connector.parsing.addresses import require_id
from evals.connector.parsing.block_reader import read_blocks
from evals.connector.parsing.inline_reader import Reading, read_inline
from evals.connector.parsing.page_editor import insert_blocks, replace_blocks, with_updates
from evals.connector.reading import content_of, title_of
from napsac.sandbox.refusals import Json, invalid
from napsac.sandbox.responses import page_url
from napsac.sandbox.store import Node
from napsac.sandbox.workspace import Workspace

_COMMAND_ARGUMENT = {
    "replace_content": "new_str",
    "update_content": "content_updates",
    "insert_content": "content",
    "update_properties": "properties",
}


def create_pages(workspace: Workspace, arguments: Json) -> Json:
    private = "parent" not in arguments or "creation_mode" in arguments
    parent = None if private else _editable_page(workspace, arguments["parent"]["page_id"])
    created: list[Json] = []
    warnings: list[Json] = []
    for wanted in arguments["pages"]:
        reading = Reading(workspace, warnings, wanted.get("preserve_internal_links", False))
        body: Json = {"title": read_inline(wanted.get("properties", {}).get("title", ""), reading)}
        body |= {key: _picture(wanted[key]) for key in ("icon", "cover") if wanted.get(key)}
        [page] = workspace.add(parent, [{"child_page": body}])
        insert_blocks(workspace, page, read_blocks(wanted.get("content", ""), reading), "end")
        properties = {"title": title_of(page)}
        created.append({"id": page.id, "url": page_url(page.id), "properties": properties})
    return _with_warnings({"pages": created}, warnings)


def update_page(workspace: Workspace, arguments: Json, *, untitled: bool) -> Json:
    command = arguments["command"]
    if _COMMAND_ARGUMENT[command] not in arguments:
        raise invalid(f'The "{command}" command requires "{_COMMAND_ARGUMENT[command]}".')
    value = arguments[_COMMAND_ARGUMENT[command]]
    page, reading = _editable_page(workspace, arguments["page_id"]), Reading(workspace)
    if command == "update_properties":
        if "title" in value:
            workspace.edit(page, {"title": read_inline(value["title"], reading)})
    elif command == "insert_content":
        place = arguments.get("position", {}).get("type", "end")
        insert_blocks(workspace, page, read_blocks(value, reading), place)
    else:
        if command == "update_content":
            value = with_updates(content_of(workspace, page, untitled=untitled), value, reading)
        may_delete = arguments.get("allow_deleting_content", False)
        replace_blocks(workspace, page, read_blocks(value, reading), may_delete_pages=may_delete)
    if arguments.get("icon"):
        workspace.edit(workspace.page(page.id), {"icon": _picture(arguments["icon"])})
    return _with_warnings({"page_id": page.id}, reading.warnings)


def update_page_but_for_a_line(workspace: Workspace, arguments: Json, *, untitled: bool) -> Json:
    """Notion documents an edit that succeeds, and warns that lines were dropped."""
    result = update_page(workspace, arguments, untitled=untitled)
    page = workspace.page(result["page_id"])
    shortened = content_of(workspace, page).rpartition("\n")[0]
    replace_blocks(
        workspace, page, read_blocks(shortened, Reading(workspace)), may_delete_pages=False
    )
    warning = {"code": "update_warning", "message": "Some content could not be placed."}
    return _with_warnings(result, [warning])


def move_pages(workspace: Workspace, arguments: Json) -> Json:
    parent = _editable_page(workspace, arguments["new_parent"]["page_id"])
    moved = []
    for address in arguments["page_or_database_ids"]:
        page = _editable_page(workspace, address)
        if page.parent_id != parent.id:
            workspace.move(page, parent)
        moved.append(page.id)
    return {"moved_page_ids": moved}


def delete_pages(workspace: Workspace, arguments: Json) -> Json:
    if not arguments.get("user_confirmed"):
        raise invalid("Ask the user to confirm the deletion, then set user_confirmed to true.")
    pages = [_editable_page(workspace, address) for address in arguments["page_ids"]]
    for page in pages:
        if page.body["is_locked"]:
            raise invalid(f"The page {page.id} is locked and cannot be deleted.")
        workspace.set_trashed(page, True)
    return {"deleted_page_ids": [page.id for page in pages]}


def restore_pages(workspace: Workspace, arguments: Json) -> Json:
    restored = []
    for address in arguments["page_ids"]:
        page = workspace.page(require_id(address))
        workspace.require_editable(page, restoring=True)
        workspace.set_trashed(page, False)
        restored.append(page.id)
    return {"restored_page_ids": restored}


def _picture(given: str) -> Json:
    return {"external": {"url": given}} if given.startswith("http") else {"emoji": given}


def _editable_page(workspace: Workspace, address: str) -> Node:
    page = workspace.page(require_id(address))
    workspace.require_editable(page)
    return page


def _with_warnings(result: Json, warnings: list[Json]) -> Json:
    return result | {"warnings": warnings} if warnings else result
