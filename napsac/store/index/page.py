"""Reading the blocks of `_index`, or of one of its subpages. Pure."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from napsac.format import paths
from napsac.format.addresses import linked_page_id
from napsac.format.housekeeping import QUIET_LINE
from napsac.format.rows import DIRECTORY_LINKS, INTRO, Row, read_row
from napsac.format.rules import DIRECTORIES
from napsac.markdown.blocks import body_of, children_of, kind_of, own_text
from napsac.markdown.runs import Block, mentioned_page, plain, plain_text, run_of
from napsac.notion.pages import edited_at
from napsac.store.tree import Page, is_titled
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
    # The directory that it stands under: by the heading above it, or by its subpage's title.
    heading: str
    page_id: str | None
    is_mention: bool
    # The subpage that a quiet row is on. None for a row on `_index` itself.
    subpage: Page | None

    @property
    def written(self) -> datetime:
        return edited_at(self.block)

    @property
    def added(self) -> datetime:
        return datetime.fromisoformat(self.block["created_time"])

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

    def is_true(self, true: Row) -> bool:
        spellings = filter(None, (true, true.as_first_written))
        return any(not self.stale_parts(row) for row in spellings)

    def says(self, details: str) -> bool:
        return not self.stale_parts(read_row(self.row.path, details))


class IndexPage:
    def __init__(self, blocks: list[Block], subpage: Page | None = None) -> None:
        self.blocks = blocks
        self.has_tables = any(map(_lists_files, blocks))
        self.headings = {block["id"]: name for block in blocks if (name := _directory(block))}
        self.intro = next(filter(_is_intro, blocks), None)
        self.entries: list[Entry] = []
        # The lines that lead to subpages, by block id, with the heading that each is under.
        self.quiet_lines: dict[str, str] = {}
        heading = subpage.directory if subpage else ""
        known = {*DIRECTORIES, *self.headings.values(), heading}
        for block in blocks:
            if subpage is None:
                heading = self.headings.get(block["id"], heading)
            if own_text(block).startswith(QUIET_LINE):
                self.quiet_lines[block["id"]] = heading
            elif kind_of(block) == "bulleted_list_item" and (
                entry := _entry(block, heading, known, subpage)
            ):
                self.entries.append(entry)

    @property
    def peoples_blocks(self) -> list[Block]:
        """What people added, also under a generated block. The rest is made from the files."""
        generated = {*self.headings, *self.quiet_lines, *(one.block["id"] for one in self.entries)}
        blocks = []
        for block in self.blocks:
            if block["id"] in generated or block is self.intro:
                blocks += children_of(block)
            elif not is_index_subpage(block):
                blocks.append(block)
        return blocks


def peoples_blocks(blocks: list[Block]) -> list[Block]:
    return IndexPage(blocks).peoples_blocks


def without_rows(blocks: list[Block]) -> list[Block]:
    """`_index` as it would be in a memory with no files: its first line, and people's notes."""
    page = IndexPage(blocks)
    intro = [page.intro | {"paragraph": {"rich_text": plain(INTRO)}}] if page.intro else []
    notes = page.peoples_blocks
    return intro + [one for one in notes if not (page.has_tables and is_old_furniture(one))]


def is_index_page(title: str) -> bool:
    """Whether a title is that of `_index`, or of one of its generated subpages."""
    return is_titled(title.partition("/")[0], paths.INDEX)


def is_index_subpage(block: Block) -> bool:
    title = body_of(block)["title"] if kind_of(block) == "child_page" else ""
    return "/" in title and is_index_page(title)


def linked_pages(block: Block) -> list[str]:
    """The ids of the pages that a block mentions or links to."""
    links = (run_of(item).link or "" for item in body_of(block).get("rich_text", ()))
    return list(dict.fromkeys(filter(None, map(linked_page_id, links))))


def _is_intro(block: Block) -> bool:
    text = own_text(block).strip() if kind_of(block) == "paragraph" else ""
    return text == INTRO or text.startswith(INTRO + DIRECTORY_LINKS)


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


def is_old_furniture(block: Block) -> bool:
    is_prose = kind_of(block) != "bulleted_list_item" and not _directory(block)
    return (
        _lists_files(block)
        or kind_of(block) == "divider"
        or (is_prose and bool(_OLD_FURNITURE.search(own_text(block))))
    )


def _entry(
    block: Block, heading: str, directories: Collection[str], subpage: Page | None
) -> Entry | None:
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
    if is_index_page(title):
        return None
    archived = paths.is_archived(title)
    path = title if archived else paths.path_for(title, heading, directories)
    is_mention = mentioned_page(items[0]) is not None
    return Entry(block, read_row(path, details), details, heading, page_id, is_mention, subpage)
