"""What is new in a text that was read from every file and written back with no path. Pure.

The same words can be about two people. So a line is held already only if a file has it under the
headings, labels and bullets that it stands under here.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from napsac.format import paths
from napsac.markdown.document import Document
from napsac.markdown.nodes import Kind, Node
from napsac.markdown.writer import write_nodes

# A joined document opens each file with its path as a heading, which outranks the file's own.
_FILE_LEVEL = 0
# A line such as `Mara:` holds until the next one, or the next heading.
_LABEL_LEVEL = 7


class _Line(NamedTuple):
    node: Node
    above: tuple[Node, ...]

    @property
    def fact(self) -> tuple[str, bool]:
        return self.node.comparable_text, self.node.checked

    @property
    def subjects(self) -> set[str]:
        return {node.comparable_text for node in self.above}


def not_yet_held(content: Document, files: Mapping[str, Document]) -> str:
    """`files` is by the heading that a joined document gives each."""
    places = defaultdict(list)
    for heading, file in files.items():
        for line in _lines(file.nodes, files):
            places[line.fact].append({heading, *line.subjects})
    wanted: set[int] = set()
    for line in _lines(content.nodes, files):
        is_held = any(line.subjects <= place for place in places[line.fact])
        if line.node.text and not is_held and line.node.text not in files:
            wanted.update(id(node) for node in (*line.above, line.node))
    return write_nodes(_only(wanted, content.nodes))


def _lines(
    nodes: list[Node], files: Mapping[str, Document], outer: tuple[Node, ...] = ()
) -> Iterator[_Line]:
    opened: dict[int, Node] = {}
    for node in nodes:
        level = _level(node, files)
        if level is not None:
            opened = {rank: one for rank, one in opened.items() if rank < level}
        above = (*outer, *opened.values())
        yield _Line(node, above)
        yield from _lines(node.children, files, (*above, node))
        if level is not None:
            opened[level] = node


def _level(node: Node, files: Mapping[str, Document]) -> int | None:
    """None for a line that does not say what the lines after it are about."""
    if node.kind == Kind.HEADING:
        return _FILE_LEVEL if node.text in files else node.level
    is_label = node.kind == Kind.PARAGRAPH and node.text.endswith((":", "**"))
    return _LABEL_LEVEL if is_label else None


def _only(wanted: set[int], nodes: list[Node]) -> list[Node]:
    kept = []
    for node in nodes:
        if node.kind == Kind.TABLE and id(node) in wanted:
            # New rows need their table's header row, new or not.
            wanted.add(id(node.children[0]))
        is_general = node.kind == Kind.HEADING and node.text == paths.GENERAL
        if id(node) in wanted and not is_general:
            kept.append(replace(node, children=_only(wanted, node.children)))
    return kept
