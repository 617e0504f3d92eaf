"""The blocks that `_index` should have, and the steps that get it there. Pure."""

from collections.abc import Collection

from napsac.format import paths
from napsac.format.housekeeping import QUIET_LINE
from napsac.format.rows import DIRECTORY_LINKS, INTRO
from napsac.format.rules import DIRECTORIES
from napsac.markdown.blocks import SUBPAGES, body_of, kind_of, make_block
from napsac.markdown.runs import Block, RichText, Run, plain, to_rich_text
from napsac.rewrite.alignment import common
from napsac.rewrite.steps import Steps
from napsac.store.index.folding import Listed
from napsac.store.index.page import Entry, IndexPage, is_old_furniture, linked_pages
from napsac.store.tree import Page

# The first line links to no more directories than this, as every conversation loads it.
_MOST_LINKS = 10
_MOST_MENTIONS = 40


def row_text(page_id: str, details: str) -> RichText:
    return [_mention(page_id), *plain(details)]


def row_block(one: Listed) -> Block:
    return make_block("bulleted_list_item", rich_text=row_text(one.file.id, one.details))


def write_row(steps: Steps, entry: Entry, one: Listed) -> None:
    steps.update(entry.block["id"], "bulleted_list_item", **body_of(row_block(one)))


def remove(steps: Steps, block: Block) -> None:
    if block.get("has_children") and kind_of(block) != "table":
        # Whatever a person put under it, a subpage perhaps, is not ours to delete.
        steps.update(block["id"], kind_of(block), rich_text=[])
    else:
        steps.deletes.append(block["id"])


def intro_block(directories: list[Page]) -> Block:
    by_name = {page.title: page for page in reversed(directories) if not page.directory}
    names = sorted(by_name, key=lambda name: (name not in DIRECTORIES, name))[:_MOST_LINKS]
    runs = [Run(INTRO)]
    for name in names:
        runs += [
            Run(DIRECTORY_LINKS if len(runs) == 1 else ", "),
            Run(name, link=by_name[name].url),
        ]
    return make_block("paragraph", rich_text=to_rich_text(runs))


def wanted_blocks(
    rows: list[Listed], leads: dict[str, list[str]], spare_headings: Collection[str]
) -> dict[str, Block]:
    """Headings by directory, their lines by `_line_key`, and rows by file id, in order.

    `leads` has the ids of the subpages that need a line, by the heading that it goes under.
    """
    groups: dict[str, list[Listed]] = {name: [] for name in (*spare_headings, *leads)}
    for one in sorted(rows, key=lambda one: (one.file.path, one.file.id)):
        groups.setdefault(paths.valid_directory(one.file.path), []).append(one)
    wanted = {}
    for name in sorted(groups):
        if name:
            wanted[name] = make_block("heading_2", rich_text=plain(name))
        if leads.get(name):
            wanted[_line_key(name)] = _quiet_line(leads[name])
        wanted |= {one.file.id: row_block(one) for one in groups[name]}
    return wanted


def plan_index(
    steps: Steps,
    index_id: str,
    page: IndexPage,
    wanted: dict[str, Block],
    intro: Block,
    file_ids: dict[str, str | None],
) -> dict[str, str]:
    """Add the steps that leave these blocks, in order. People's own notes stay.

    `file_ids` has the file of each row, by block id. Returns the same for the rows that stay.
    """
    keys: dict[str, str | None] = {**file_ids, **page.headings}
    keys |= {block_id: _line_key(name) for block_id, name in page.quiet_lines.items()}
    ours = [block for block in page.blocks if block["id"] in keys]
    pairs = common([keys[block["id"]] for block in ours], list(wanted))
    kept = {new: ours[old] for old, new in pairs}

    stale = [block for block in page.blocks if page.has_tables and is_old_furniture(block)]
    opening = page.blocks[: page.blocks.index(ours[0])] if ours else page.blocks
    above = [one["id"] for one in opening if one not in stale and kind_of(one) not in SUBPAGES]
    after = above[-1] if above else None
    steps.insert(index_id, None, [] if above else [intro])
    staying = {}
    for at, (key, block) in enumerate(wanted.items()):
        if at not in kept:
            steps.insert(index_id, after, [block])
            continue
        after = kept[at]["id"]
        if after in file_ids:
            staying[after] = key
        elif after in page.quiet_lines and {*linked_pages(kept[at])} != {*linked_pages(block)}:
            steps.update(after, kind_of(kept[at]), **body_of(block))

    kept_ids = {block["id"] for block in kept.values()}
    # Tables go last: while one is left, the next write knows to finish converting.
    stale.sort(key=lambda block: kind_of(block) == "table")
    for block in [*(block for block in ours if block["id"] not in kept_ids), *stale]:
        remove(steps, block)
    return staying


def _line_key(directory: str) -> str:
    return f"the line under {directory}"


def _quiet_line(page_ids: list[str]) -> Block:
    text: RichText = []
    for page_id in page_ids[:_MOST_MENTIONS]:
        text += [*plain(", " if text else f"{QUIET_LINE} "), _mention(page_id)]
    return make_block("paragraph", rich_text=text)


def _mention(page_id: str) -> dict[str, object]:
    return {"type": "mention", "mention": {"page": {"id": page_id}}}
