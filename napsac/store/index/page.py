"""The blocks of `_index`: reading them, and planning the edits that make them true. Pure."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from napsac.format import paths
from napsac.format.addresses import linked_page_id
from napsac.format.budget import count_tokens
from napsac.format.rows import INTRO, Row, read_row
from napsac.format.rules import DIRECTORIES
from napsac.markdown.blocks import SUBPAGES, body_of, children_of, kind_of, make_block, own_text
from napsac.markdown.document import to_markdown
from napsac.markdown.runs import Block, RichText, mentioned_page, plain, plain_text, run_of
from napsac.rewrite.alignment import common
from napsac.rewrite.steps import Steps
from napsac.store.tree import Page
from napsac.text.plain import one_line

_SEPARATOR = re.compile(r"\s*(?:[—–:·]|--? )")
_TYPED_ROW = re.compile(rf"([^\s/]+/[^\s:—]+)({_SEPARATOR.pattern}.*)?", re.DOTALL)
# What the original plugin puts around its tables.
_OLD_FURNITURE = re.compile(
    r"memory index|last (updated|synced|rebuilt)|generated|total files|files: *\d|\d+ files?\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Entry:
    block: Block
    row: Row
    details: str
    heading: str
    page_id: str | None
    is_mention: bool

    def stale_parts(self, true: Row) -> list[str]:
        """What is wrong with this row. One that only lacks its default topic is not stale."""
        topics = [true.topic_or_name]
        if true.topic_or_name == paths.name_of(true.path):
            # A page retitled `Team` still has the default topic `team`.
            topics.append(paths.slug(true.topic_or_name))
        agrees = {
            "mention": self.is_mention,
            "description": self.row.description == true.description,
            "tags": self.row.tags == true.tags,
            "topic": self.row.topic_or_name in topics,
            "ttl": self.row.ttl == true.ttl,
            "date": self.row.updated == true.updated,
        }
        return [part for part, same in agrees.items() if not same]

    @property
    def lacks_topic(self) -> bool:
        return not self.row.topic

    def says(self, details: str) -> bool:
        return not self.stale_parts(read_row(self.row.path, details))


class IndexPage:
    def __init__(self, blocks: list[Block]) -> None:
        self.blocks = blocks
        self.has_tables = any(map(_lists_files, blocks))
        self.headings = {block["id"]: name for block in blocks if (name := _directory(block))}
        known = {*DIRECTORIES, *self.headings.values()}
        self.entries: list[Entry] = []
        heading = ""
        for block in blocks:
            heading = self.headings.get(block["id"], heading)
            if kind_of(block) == "bulleted_list_item" and (entry := _entry(block, heading, known)):
                self.entries.append(entry)

    @property
    def tokens(self) -> int:
        return count_tokens(to_markdown(self.blocks))

    def by_page(self, files: list[Page]) -> dict[str | None, list[Entry]]:
        """Entries by the id of their file. Those that lead to no file are under None."""
        ids = {page.id for page in files}
        by_path = {paths.respell(page.path): page.id for page in files}
        found: dict[str | None, list[Entry]] = {}
        for entry in self.entries:
            page_id = entry.page_id or by_path.get(paths.respell(entry.row.path))
            found.setdefault(page_id if page_id in ids else None, []).append(entry)
        return found

    def plan(
        self,
        index_id: str,
        files: list[Page],
        details: dict[str, str],
        directories: Collection[str],
    ) -> Steps:
        """Steps to one row per file, in order, with these details. People's own notes stay."""
        steps = Steps({block["id"] for block in self.blocks})
        spare_headings = set(self.headings.values()) & set(directories)
        wanted = _layout(files, details, spare_headings)
        entries = {
            entry.block["id"]: (page_id, entry)
            for page_id, group in self.by_page(files).items()
            for entry in group
        }
        ours = [b for b in self.blocks if b["id"] in entries or b["id"] in self.headings]
        keys = [self.headings.get(block["id"]) or entries[block["id"]][0] for block in ours]
        kept = {new: ours[old] for old, new in common(keys, list(wanted))}

        stale = [block for block in self.blocks if self.has_tables and _is_old_furniture(block)]
        opening = self.blocks[: self.blocks.index(ours[0])] if ours else self.blocks
        intro = [b["id"] for b in opening if b not in stale and kind_of(b) not in SUBPAGES]
        after = intro[-1] if intro else None
        steps.insert(index_id, None, [] if intro else [_intro()])
        for at, (key, block) in enumerate(wanted.items()):
            if at not in kept:
                steps.insert(index_id, after, [block])
                continue
            after = kept[at]["id"]
            entry = entries[after][1] if after in entries else None
            if entry and not entry.says(details[key]):
                steps.update(entry.block["id"], "bulleted_list_item", **body_of(block))

        kept_ids = {block["id"] for block in kept.values()}
        # Tables go last: while one is left, the next write knows to finish converting.
        stale.sort(key=lambda block: kind_of(block) == "table")
        for block in [*(block for block in ours if block["id"] not in kept_ids), *stale]:
            remove(steps, block)
        return steps


def remove(steps: Steps, block: Block) -> None:
    if block.get("has_children") and kind_of(block) != "table":
        # Whatever a person put under it, a subpage perhaps, is not ours to delete.
        steps.update(block["id"], kind_of(block), rich_text=[])
    else:
        steps.deletes.append(block["id"])


def new_index(files: list[Page], details: dict[str, str]) -> list[Block]:
    return [_intro(), *_layout(files, details, ()).values()]


def row_text(page_id: str, details: str) -> RichText:
    return [{"type": "mention", "mention": {"page": {"id": page_id}}}, *plain(details)]


def _intro() -> Block:
    return make_block("paragraph", rich_text=plain(INTRO))


def _layout(files: list[Page], details: dict[str, str], empty: Collection[str]) -> dict[str, Block]:
    """Headings by directory name and rows by page id, in the order of the page."""
    groups: dict[str, list[Page]] = {name: [] for name in empty}
    for page in sorted(files, key=lambda page: (page.path, page.id)):
        groups.setdefault(paths.valid_directory(page.path), []).append(page)
    layout = {}
    for name in sorted(groups):
        layout[name] = make_block("heading_2", rich_text=plain(name))
        for page in groups[name]:
            text = row_text(page.id, details[page.id])
            layout[page.id] = make_block("bulleted_list_item", rich_text=text)
    return layout


def _directory(block: Block) -> str | None:
    text = own_text(block).strip() if kind_of(block).startswith("heading") else ""
    return paths.valid_directory(text) if text.endswith("/") or f"{text}/" in DIRECTORIES else None


def _lists_files(block: Block) -> bool:
    """A table of the original plugin's, not one that a person added. Its rows must be read."""
    rows = children_of(block) if kind_of(block) == "table" else []
    firsts = [plain_text(body_of(row)["cells"][0]).strip() for row in rows]
    return bool(firsts) and (
        firsts[0].lower() in ("file", "files", "path", "page") or paths.is_valid(firsts[-1])
    )


def _is_old_furniture(block: Block) -> bool:
    is_prose = kind_of(block) != "bulleted_list_item" and not _directory(block)
    return (
        _lists_files(block)
        or kind_of(block) == "divider"
        or (is_prose and bool(_OLD_FURNITURE.search(own_text(block))))
    )


def _entry(block: Block, heading: str, directories: Collection[str]) -> Entry | None:
    items = list(body_of(block)["rich_text"])
    while items and not plain_text(items[:1]).strip():
        del items[0]
    if not items:
        return None
    first = run_of(items[0])
    page_id = linked_page_id(first.link or "")
    if page_id:
        title, details = paths.normal(one_line(first.text)), plain_text(items[1:])
        if "/" not in title and not _SEPARATOR.match(details):
            # Somebody's sentence that happens to open with a page.
            return None
    elif typed := _TYPED_ROW.fullmatch(plain_text(items).strip()):
        title, details = paths.without_suffix(typed[1]), typed[2] or ""
        if not paths.is_valid(title) and not paths.names_directory(title, directories):
            return None
    else:
        return None
    archived = paths.is_archived(title)
    path = title if archived else paths.path_for(title, heading, directories)
    is_mention = mentioned_page(items[0]) is not None
    return Entry(block, read_row(path, details), details, heading, page_id, is_mention)
