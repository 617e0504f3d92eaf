"""Parsed Markdown to Notion blocks."""

import re
from itertools import chain, groupby

from napsac.errors import InvalidInput
from napsac.markdown import languages
from napsac.markdown.block_parser import Element, ElementKind, parse_blocks
from napsac.markdown.blocks import make_block
from napsac.markdown.inline_parser import count_marks, parse_image
from napsac.markdown.inline_writer import Place, read_inline
from napsac.markdown.limits import fits
from napsac.markdown.link_syntax import Definitions
from napsac.markdown.runs import (
    MAX_EQUATION_UNITS,
    MAX_ITEMS,
    SOURCE,
    Block,
    RichText,
    Run,
    merge,
    plain,
    to_rich_text,
    utf16_length,
)

# Heads a column that only some rows have. GitHub hides such cells; a memory must not.
UNHEADED = Run("…", SOURCE)
CHECKBOX = re.compile(r"\[([ xX])\](?:[ \t\n]+|$)")
_EQUATION = re.compile(r"\$\$\n(.+)\n\$\$", re.DOTALL)
_MAX_LABEL_LENGTH = 1000
# A star before a bare figure multiplies, or marks a birth.
_FIGURE = re.compile(r"[0-9][0-9.,]*+%?(?![^\n])")
MAX_MARKS = 150_000
# Notion wants every cell of every row, so short rows under a wide header multiply a text's size.
_MAX_PADDING = 5
_SMALL_TABLE_CELLS = 500


def build_blocks(markdown: str) -> list[Block]:
    """Blocks for a body. Long text is not yet spread over several: see `limits.fit`."""
    elements, definitions = parse_blocks(markdown)
    if len(markdown) > MAX_MARKS and _marks_in(elements) > MAX_MARKS:
        raise InvalidInput(
            f"The text has over {MAX_MARKS:,} brackets, stars and other marks of Markdown. "
            "Put it between ``` lines as code, or spread it over several files."
        )
    return _Builder(definitions).blocks(elements)


def _marks_in(elements: list[Element]) -> int:
    total = 0
    for element in elements:
        if element.kind != ElementKind.CODE:
            for text in (element.text, *chain(*element.rows)):
                total += count_marks(text, most=MAX_MARKS + 1)
        total += _marks_in(element.children)
    return total


def code_block(code: str, label: str) -> Block:
    language = languages.language_for(label)
    if len(label) > _MAX_LABEL_LENGTH:
        label, code = "", f"{label}\n{code}"
    block = make_block("code", rich_text=plain(code), language=language)
    if label != languages.label_for(language):
        block["code"]["caption"] = to_rich_text([Run(label, SOURCE)])
    return block


def expression_of(paragraph: Element) -> str | None:
    """The TeX between two `$$` lines, if Notion can hold it."""
    found = _EQUATION.fullmatch(paragraph.text)
    return found[1].strip() if found and utf16_length(found[1]) <= MAX_EQUATION_UNITS else None


def keeps_marker(marker: str, text: str) -> bool:
    """Whether a bullet's marker says something that `-` would not, as in `+ 500` or `* 1.19`."""
    return marker == "+" or (marker == "*" and bool(_FIGURE.match(text)))


class _Builder:
    def __init__(self, definitions: Definitions) -> None:
        self.definitions = definitions

    def blocks(self, elements: list[Element]) -> list[Block]:
        blocks = []
        for is_numbered, group in groupby(elements, key=lambda one: one.marker[:1].isdigit()):
            if is_numbered:
                blocks += self.numbered(list(group))
            else:
                blocks += filter(None, (_BUILD[element.kind](self, element) for element in group))
        return blocks

    def runs(self, element: Element, place: Place = Place.PARAGRAPH) -> list[Run]:
        if element.kind == ElementKind.SOURCE:
            return [Run(element.text, SOURCE)]
        return self.inline(element.text, place)

    def inline(self, text: str, place: Place) -> list[Run]:
        return _trimmed(read_inline(text, self.definitions, place))

    def paragraph(self, element: Element) -> Block | None:
        if block := self.standalone(element):
            return block
        runs = self.runs(element)
        return make_block("paragraph", rich_text=to_rich_text(runs)) if runs else None

    def standalone(self, element: Element) -> Block | None:
        """An image or an equation, which are paragraphs to Markdown and blocks to Notion."""
        if image := parse_image(element.text, self.definitions):
            block = make_block("image", type="external", external={"url": image[1]})
            block["image"]["caption"] = to_rich_text(self.inline(image[0], Place.BRACKETS))
            return block if fits(block) else None
        expression = expression_of(element)
        return make_block("equation", expression=expression) if expression else None

    def heading(self, element: Element) -> Block:
        runs = self.inline(element.text, Place.HEADING)
        if element.closing:
            runs = merge([*runs, Run(f" {element.closing}", SOURCE)])
        if element.level > 4:
            runs = merge([Run(f"{'#' * element.level} ", SOURCE), *runs])
        return make_block(f"heading_{min(element.level, 4)}", rich_text=to_rich_text(runs))

    def code(self, element: Element) -> Block:
        return code_block(element.text, element.label)

    def rule(self, element: Element) -> Block:
        return make_block("divider")

    def container(self, kind: str, element: Element, prefix: str = "") -> Block:
        """The first paragraph is the block's own text, and the rest are its children."""
        runs: list[Run] = []
        rest = element.children
        place = Place.BULLET if kind == "bulleted_list_item" else Place.PARAGRAPH
        while not runs and rest and rest[0].kind in (ElementKind.PARAGRAPH, ElementKind.SOURCE):
            if self.standalone(rest[0]):
                break
            runs, rest = self.runs(rest[0], place), rest[1:]
        runs = merge([Run(prefix, SOURCE), *runs]) if prefix else runs
        return make_block(kind, self.blocks(rest), rich_text=to_rich_text(runs))

    def quote(self, element: Element) -> Block:
        return self.container("quote", element)

    def bullet(self, element: Element) -> Block:
        first = element.children[0] if element.children else None
        text = first.text if first and first.kind == ElementKind.PARAGRAPH else ""
        box = CHECKBOX.match(text)
        if not first or not box:
            is_sign = keeps_marker(element.marker, text)
            sign = f"{element.marker} " if is_sign else ""
            return self.container("bulleted_list_item", element, prefix=sign)
        first.text = first.text[box.end() :]
        return make_block(
            "to_do",
            self.blocks(element.children[1:]),
            rich_text=to_rich_text(self.runs(first, Place.TO_DO)),
            checked=box[1] != " ",
        )

    def numbered(self, items: list[Element]) -> list[Block]:
        """Notion can only count 1, 2, 3. From the first other number on, numbers are text."""
        blocks = []
        is_counting = True
        for position, item in enumerate(items, 1):
            number = item.marker[:-1]
            is_counting = is_counting and number == str(position)
            if is_counting:
                blocks.append(self.container("numbered_list_item", item))
            else:
                blocks.append(self.container("paragraph", item, prefix=f"{number}. "))
        return blocks

    def table(self, element: Element) -> Block:
        rows = [
            [to_rich_text(self.inline(cell, Place.CELL)) for cell in row] for row in element.rows
        ]
        headed = len(rows[0])
        width = max([headed, *(at + 1 for row in rows for at, cell in enumerate(row) if cell)])
        typed = sum(map(len, rows))
        is_mostly_padding = width * len(rows) > max(_MAX_PADDING * typed, _SMALL_TABLE_CELLS)
        if width <= MAX_ITEMS and not is_mostly_padding:
            rows[0] += [to_rich_text([UNHEADED]) for _ in range(width - headed)]
            blocks = [make_block("table_row", cells=_padded(row, width)) for row in rows]
            if all(map(fits, blocks)):
                return make_block(
                    "table", blocks, table_width=width, has_column_header=True, has_row_header=False
                )
        source = [[cell.replace("|", "\\|") for cell in row] for row in element.rows]
        source.insert(1, ["---"] * headed)
        return code_block("\n".join(f"| {' | '.join(row)} |" for row in source), "markdown")


def _padded(row: list[RichText], width: int) -> list[RichText]:
    return row[:width] + [[] for _ in range(width - len(row))]


def _trimmed(runs: list[Run]) -> list[Run]:
    """No runs at all for text that entities or breaks left with nothing to show."""
    return runs if any(run.styles or run.text.strip(" \t\n") for run in runs) else []


_BUILD = {
    ElementKind.PARAGRAPH: _Builder.paragraph,
    ElementKind.SOURCE: _Builder.paragraph,
    ElementKind.HEADING: _Builder.heading,
    ElementKind.CODE: _Builder.code,
    ElementKind.RULE: _Builder.rule,
    ElementKind.QUOTE: _Builder.quote,
    ElementKind.ITEM: _Builder.bullet,
    ElementKind.TABLE: _Builder.table,
}
