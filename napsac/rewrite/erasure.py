"""Taking some lines out of a page's blocks, and nothing else."""

from collections.abc import Callable
from typing import Any

from napsac.format.addresses import linked_page_id
from napsac.markdown.blocks import body_of, children_of, kind_of, make_block, own_text, walk
from napsac.markdown.document import Document, to_markdown
from napsac.markdown.runs import (
    Block,
    RichText,
    Run,
    from_rich_text,
    merge,
    plain_text,
    text_of,
    to_rich_text,
)
from napsac.rewrite.restyle import restyle
from napsac.rewrite.steps import Steps

Line = list[Run]
# Takes the lines of one text and, if there is only one, its block as `get` spells it. Gives, by
# position, what is left of each line that has to go: nothing, or a harmless stand-in.
Judge = Callable[[list[Line], str], dict[int, Line]]


def shown(line: Line) -> str:
    """The text, and after it any outside address that its links hide."""
    text = text_of(line)
    links = dict.fromkeys(run.link for run in line if run.link and not linked_page_id(run.link))
    return " ".join([text, *(f"({link})" for link in links if link not in text)]).strip()


class Erasure:
    """The lines among some blocks that a judge picks, and the steps that remove them."""

    def __init__(self, blocks: list[Block], judge: Judge) -> None:
        self.lines: list[str] = []
        self.steps = Steps({block["id"] for block in walk(blocks)})
        self._judge = judge
        self._document = Document.from_blocks(blocks)
        # Two synced copies on a page show the same blocks.
        for block in {block["id"]: block for block in walk(blocks)}.values():
            self._visit(block)
        for siblings in (blocks, *map(children_of, walk(blocks))):
            self._hold_numbers(siblings)

    def _hold_numbers(self, siblings: list[Block]) -> None:
        """Notion does the counting, so an empty item stays where `3. Mai` would become `2.`."""
        is_followed = False
        for block in reversed(siblings):
            goes = block["id"] in self.steps.deletes
            if kind_of(block) != "numbered_list_item":
                is_followed = is_followed and goes
            elif goes and is_followed:
                self.steps.deletes.remove(block["id"])
                self.steps.update(block["id"], kind_of(block), rich_text=[])
            elif not goes:
                is_followed = True

    def _visit(self, block: Block) -> None:
        body = body_of(block)
        address = body.get("url") or (body.get("external") or {}).get("url")
        if kind_of(block) == "table":
            self._visit_table(block)
        elif "rich_text" in body:
            self._visit_text(block)
        elif "file" in body:
            # An upload cannot be had again, so it goes only if its own name holds the text.
            if self._goes([Run(body.get("name", ""))]):
                self.steps.deletes.append(block["id"])
            elif changes := self._caption_changes(block):
                self.steps.update(block["id"], kind_of(block), **changes)
        elif own := address or body.get("expression"):
            # A bookmark, an equation or a linked image is one line, with its caption.
            line = [Run(f"{own} "), *from_rich_text(body.get("caption"))]
            if self._goes(line):
                self.steps.deletes.append(block["id"])

    def _picks(self, lines: list[Line], source: str = "") -> dict[int, Line]:
        picked = self._judge(lines, source)
        self.lines += [shown(lines[at]) for at in sorted(picked)]
        return picked

    def _goes(self, line: Line, source: str = "") -> bool:
        return bool(self._picks([line], source))

    def _visit_table(self, table: Block) -> None:
        rows = children_of(table)
        going = [row["id"] for row in rows if self._goes(_row_line(row), _row_source(row))]
        if rows and len(going) == len(rows):
            # Notion refuses to leave a table with no row.
            going = [table["id"]]
        elif going and going[0] == rows[0]["id"] and body_of(table).get("has_column_header"):
            # Emptied, since the next row would otherwise become the header.
            self.steps.update(
                going.pop(0), "table_row", cells=[[] for _ in body_of(rows[0])["cells"]]
            )
        self.steps.deletes += going

    def _visit_text(self, block: Block) -> None:
        body, lines = body_of(block), self._lines_of(block)
        changes = self._changes(
            block, "rich_text", lines, _source(block) if len(lines) == 1 else ""
        )
        changes |= self._caption_changes(block)
        if not changes:
            return
        rest = body | changes
        is_empty = not plain_text([*rest["rich_text"], *rest.get("caption", [])]).strip()
        # What is nested under a line is not that line, so it stays under an empty block.
        if is_empty and not block.get("has_children"):
            self.steps.deletes.append(block["id"])
        else:
            self.steps.update(block["id"], kind_of(block), **changes)

    def _caption_changes(self, block: Block) -> dict[str, Any]:
        caption = body_of(block).get("caption")
        return self._changes(block, "caption", _split(caption)) if caption else {}

    def _changes(
        self, block: Block, field: str, lines: list[Line], source: str = ""
    ) -> dict[str, Any]:
        picked = self._picks(lines, source)
        kept = [picked.get(at, line) for at, line in enumerate(lines) if picked.get(at) != []]
        return {field: restyle(body_of(block)[field], _joined(kept))} if picked else {}

    def _lines_of(self, block: Block) -> list[Line]:
        """A header's keys can be joined on one line, and `sync: false` must not go with another."""
        lines, header = _split(body_of(block)["rich_text"]), self._document.header
        is_whole_header = self._document.header_blocks[-1:] == [block]
        is_joined = len(lines) == 1 and all(line in own_text(block) for line in header.lines)
        if is_whole_header and is_joined and len(header.lines) > 1:
            return [[Run(line)] for line in header.lines]
        return lines


def _source(block: Block) -> str:
    if kind_of(block) == "code":
        return ""
    return to_markdown([make_block(kind_of(block), **body_of(block) | {"children": None})]).strip()


def _row_source(row: Block) -> str:
    width = len(body_of(row)["cells"])
    table = make_block("table", [row], table_width=width, has_column_header=True)
    return to_markdown([table]).partition("\n")[0]


def _row_line(row: Block) -> Line:
    cells = body_of(row)["cells"]
    return [run for cell in cells for run in (Run(" | "), *from_rich_text(cell))][1:]


def _split(items: RichText) -> list[Line]:
    lines: list[Line] = [[]]
    for run in from_rich_text(items):
        first, *others = (run._replace(text=text) for text in run.text.split("\n"))
        lines[-1].append(first)
        lines += [[other] for other in others]
    return lines


def _joined(lines: list[Line]) -> RichText:
    runs = [run for line in lines for run in (Run("\n"), *line)]
    return to_rich_text(merge(runs[1:]))
