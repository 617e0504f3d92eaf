"""Make a page hold the blocks that were read from Markdown, keeping those that did not change."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from evals.connector.parsing.inline_reader import Reading
from napsac.sandbox.content import stored_body
from napsac.sandbox.markdown import render
from napsac.sandbox.markdown_inline import inline
from napsac.sandbox.refusals import Json, invalid
from napsac.sandbox.responses import Presenter, page_url
from napsac.sandbox.store import Node
from napsac.sandbox.workspace import Workspace

# A mention's label, a file's signature and a list's numbers change without anyone editing them.
_INCIDENTAL = re.compile(r'(?<=[0-9a-f]">)[^<]*(?=</mention>)|\?X-Amz-Signature=\w+|^\d+(?=\. )')


def with_updates(content: str, updates: list[Json], reading: Reading) -> str:
    """Apply the updates that match. Misses are only warnings, unless all of them miss."""
    misses = []
    for update in updates:
        old = update["old_str"]
        matches = content.count(old)
        if matches > 1 and not update.get("replace_all_matches"):
            raise invalid(
                f'Multiple matches found for "{old}". Found {matches} matches. '
                "Make old_str unique, or set replace_all_matches to true."
            )
        if not matches:
            misses.append(old)
            only_indentation = _unindented(old) in _unindented(content)
            code = "indentation_mismatch" if only_indentation else "no_match"
            reading.warn(code, f'No matches found for "{old}". This update was skipped.')
        content = content.replace(old, update["new_str"])
    if len(misses) == len(updates):
        raise invalid(f'No matches found for "{misses[0]}".')
    return content


def _unindented(text: str) -> str:
    return "\n".join(line.lstrip() for line in text.split("\n"))


def insert_blocks(workspace: Workspace, page: Node, blocks: list[Json], place: str) -> None:
    editor = _Editor(workspace, _named_ids(blocks))
    for block in blocks:
        place = editor.place(page, block, place)


def replace_blocks(
    workspace: Workspace, page: Node, blocks: list[Json], *, may_delete_pages: bool
) -> None:
    named = _named_ids(blocks)
    lost = [
        block
        for block in _walk(Presenter(workspace).tree(page))
        if block["type"] in ("child_page", "child_database") and block["id"] not in named
    ]
    if lost and not may_delete_pages:
        names = "".join(f"\n- {b[b['type']]['title']} ({page_url(b['id'])})" for b in lost)
        raise invalid(
            f"This operation would delete {len(lost)} child page(s) or database(s):{names}\n"
            'To keep them, include their <page url="..."> tags in the new content. '
            "To delete them, set allow_deleting_content to true."
        )
    editor = _Editor(workspace, named)
    editor.fill(page, blocks)
    # Removal comes last, because a subpage may first have to be moved out of a removed block.
    for block_id in [*(block["id"] for block in lost), *editor.dropped]:
        workspace.set_trashed(workspace.block(block_id), True)


@dataclass
class _Editor:
    workspace: Workspace
    named: set[str]
    dropped: list[str] = field(default_factory=list)

    def fill(self, parent: Node, blocks: list[Json]) -> None:
        parent = self.workspace.block(self.workspace.content_id(parent))
        old = Presenter(self.workspace).blocks(self.workspace.store.children(parent.id))
        old_keys = [b["id"] if b["id"] in self.named else _fingerprint(b) for b in old]
        new_keys = [_new_fingerprint(block) for block in blocks]
        place = "start"
        changes = SequenceMatcher(None, old_keys, new_keys, autojunk=False).get_opcodes()
        for change, old_start, old_end, new_start, new_end in changes:
            spare = old[old_start:old_end]
            for block in blocks[new_start:new_end]:
                if change == "equal" or (spare and _can_become(spare[0], block)):
                    place = self._keep(spare.pop(0)["id"], block, edited=change != "equal")
                else:
                    place = self.place(parent, block, place)
            self.dropped += [block["id"] for block in spare if block["id"] not in self.named]

    def place(self, parent: Node, block: Json, place: str) -> str:
        """Create the block, or move it here if it exists. Returns its id."""
        if block["type"] == "existing":
            node = self.workspace.block(block["existing"]["id"])
            self.workspace.require_editable(node)
            self.workspace.move(node, parent, place)
        else:
            [node] = self.workspace.add(parent, [block | {"children": []}], place)
            self.fill(node, block["children"])
        return node.id

    def _keep(self, block_id: str, block: Json, *, edited: bool) -> str:
        if block["type"] != "existing":
            node = self.workspace.block(block_id)
            if edited:
                self.workspace.edit(node, stored_body(node.kind, block[node.kind]))
            self.fill(node, block["children"])
        return block_id


def _walk(blocks: list[Json]) -> Iterator[Json]:
    for block in blocks:
        yield block
        yield from _walk(block["children"])


def _named_ids(blocks: list[Json]) -> set[str]:
    ids = [block["existing"]["id"] for block in _walk(blocks) if block["type"] == "existing"]
    if len(ids) != len(set(ids)):
        raise invalid("The same page or block cannot appear twice in the content.")
    return set(ids)


def _can_become(old: Json, new: Json) -> bool:
    kind = old["type"]
    if kind != new["type"]:
        return False
    same_folding = old[kind].get("is_toggleable", False) == new[kind].get("is_toggleable", False)
    return kind == "table_row" or ("rich_text" in old[kind] and same_folding)


def _new_fingerprint(block: Json) -> str:
    kind = block["type"]
    if kind in ("existing", "child_page"):
        return str(block[kind].get("id", "new page"))
    return _fingerprint({"type": kind, kind: stored_body(kind, block[kind])})


def _fingerprint(block: Json) -> str:
    """The block's own Markdown. What Markdown cannot show survives as long as that is the same."""
    if block["type"] == "table":
        return repr(sorted(block["table"].items()))
    if block["type"] == "table_row":
        text = repr([inline(cell, v2=True).strip() for cell in block["table_row"]["cells"]])
    else:
        text = render([block | {"children": []}], v2=True).strip()
    return _INCIDENTAL.sub("", text)
