"""Taking the lines that hold a text out of a page's blocks, and nothing else."""

from collections.abc import Callable
from urllib.parse import unquote

from napsac.format.addresses import linked_page_id
from napsac.format.header_values import list_items
from napsac.markdown.blocks import (
    SUBPAGES,
    body_of,
    children_of,
    kind_of,
    make_block,
    own_text,
    walk,
)
from napsac.markdown.document import Document, to_markdown
from napsac.markdown.inline_parser import parse_inline
from napsac.markdown.placeholders import placeholder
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
from napsac.text.folding import caseless

Line = list[Run]
# Two apostrophes that look alike, and characters that do not show.
_LOOKALIKES = str.maketrans("’", "'", "\u00ad\u200b\u2060\ufeff")


def holds(line: str, text: str) -> bool:
    """In any case and spacing, as the line is typed or as it would show.

    A kept version is Markdown, where marks can stand between words. A URL spells a space %20,
    and a header's value may have YAML's escapes.
    """
    wanted = _comparable(text)
    value = ", ".join(list_items(line.partition(": ")[2]))
    spellings = {line, text_of(parse_inline(line, {})), unquote(line), value}
    return bool(wanted) and any(wanted in _comparable(spelling) for spelling in spellings)


def _comparable(text: str) -> str:
    return " ".join(caseless(text.translate(_LOOKALIKES)).split())


class Erasure:
    """The lines among some blocks that `is_unwanted` picks, and the steps that remove them."""

    def __init__(self, blocks: list[Block], is_unwanted: Callable[[str], bool]) -> None:
        self.lines: list[str] = []
        self.steps = Steps(set())
        self._is_unwanted = is_unwanted
        self._document = Document.from_blocks(blocks)
        # Two synced copies on a page show the same blocks.
        for block in {block["id"]: block for block in walk(blocks)}.values():
            self._visit(block)

    def _visit(self, block: Block) -> None:
        kind = kind_of(block)
        if kind == "table":
            self._visit_table(block)
        elif "rich_text" in body_of(block):
            self._visit_text(block)
        elif kind not in (*SUBPAGES, "table_row") and not children_of(block):
            self._visit_other(block)

    def _picks(self, *spellings: str) -> bool:
        """Note the first of a line's spellings that is unwanted."""
        line = next((one for one in spellings if one and self._is_unwanted(one)), None)
        if line is not None:
            self.lines.append(line)
        return line is not None

    def _visit_table(self, table: Block) -> None:
        rows = children_of(table)
        going = [row["id"] for row in rows if self._picks(_row_shown(row), _row_source(row))]
        if rows and len(going) == len(rows):
            # Notion refuses to leave a table with no row.
            going = [table["id"]]
        elif going and going[0] == rows[0]["id"] and body_of(table).get("has_column_header"):
            # Emptied, since the next row would otherwise become the header.
            self.steps.update(
                going.pop(0), "table_row", cells=[[] for _ in body_of(rows[0])["cells"]]
            )
        self.steps.deletes += going

    def _visit_other(self, block: Block) -> None:
        """A bookmark, an equation or an image is one line. A divider or a column is none."""
        body = body_of(block)
        if any(body.get(key) for key in ("url", "external", "file", "expression")):
            own = Run(body["expression"]) if "expression" in body else placeholder(block)
            if self._picks(" ".join(map(_shown, [[own], *_caption(block)])).strip()):
                self.steps.deletes.append(block["id"])

    def _visit_text(self, block: Block) -> None:
        body, changes = body_of(block), {}
        for key, lines in (("rich_text", self._lines_of(block)), ("caption", _caption(block))):
            is_whole_block = key == "rich_text" and len(lines) == 1
            source = _source(block) if is_whole_block else ""
            kept = [line for line in lines if not self._picks(_shown(line), source)]
            if len(kept) < len(lines):
                changes[key] = restyle(body[key], _joined(kept))
        if not changes:
            return
        rest = body | changes
        is_empty = not plain_text([*rest["rich_text"], *rest.get("caption", [])]).strip()
        # What is nested under a line is not that line, so it stays under an empty block.
        if is_empty and not block.get("has_children"):
            self.steps.deletes.append(block["id"])
        else:
            self.steps.update(block["id"], kind_of(block), **changes)

    def _lines_of(self, block: Block) -> list[Line]:
        """A header's keys can be joined on one line, and `sync: false` must not go with another."""
        lines, header = _split(body_of(block)["rich_text"]), self._document.header
        is_whole_header = self._document.header_blocks[-1:] == [block]
        is_joined = len(lines) == 1 and all(line in own_text(block) for line in header.lines)
        if is_whole_header and is_joined and len(header.lines) > 1:
            return [[Run(line)] for line in header.lines]
        return lines


def _source(block: Block) -> str:
    """The line as `get` spells it, since that is what people copy."""
    if kind_of(block) == "code":
        return ""
    return to_markdown([make_block(kind_of(block), **body_of(block) | {"children": None})]).strip()


def _row_source(row: Block) -> str:
    width = len(body_of(row)["cells"])
    table = make_block("table", [row], table_width=width, has_column_header=True)
    return to_markdown([table]).partition("\n")[0]


def _row_shown(row: Block) -> str:
    return " | ".join(_shown(from_rich_text(cell)) for cell in body_of(row)["cells"])


def _caption(block: Block) -> list[Line]:
    return _split(body_of(block).get("caption", []))


def _shown(line: Line) -> str:
    """The text, and after it any outside address that its links hide."""
    text = text_of(line)
    links = dict.fromkeys(run.link for run in line if run.link and not linked_page_id(run.link))
    return " ".join([text, *(f"({link})" for link in links if link not in text)])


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
