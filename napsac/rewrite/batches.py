"""Cutting a tree of blocks into what one request may carry."""

import json
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from napsac.markdown.blocks import as_request, children_of, kind_of, walk, with_children
from napsac.markdown.runs import MAX_ITEMS, Block, RequestBlock

_MAX_LEVELS = 3
_MAX_BLOCKS = 1000
_MAX_BYTES = 480_000


class Part(NamedTuple):
    """A block as it is sent, and the children that follow once its id is known."""

    block: RequestBlock
    later: list[Block]


def batches(blocks: list[Block]) -> Iterator[list[Part]]:
    batch: list[Part] = []
    count = size = 0
    for block in blocks:
        part = _split(block)
        part_count, part_size = _measure(part.block)
        full = count + part_count > _MAX_BLOCKS or size + part_size > _MAX_BYTES
        if batch and (full or len(batch) == MAX_ITEMS):
            yield batch
            batch, count, size = [], 0, 0
        batch.append(part)
        count, size = count + part_count, size + part_size
    if batch:
        yield batch


def requests_to_add(blocks: list[Block]) -> int:
    return sum(1 + sum(requests_to_add(part.later) for part in batch) for batch in batches(blocks))


def whole_prefix(blocks: list[Block]) -> list[RequestBlock]:
    """The leading blocks that one request carries with all their children."""
    first = next(batches(blocks), [])
    return [part.block for part in takewhile(lambda part: not part.later, first)]


def _split(block: Block) -> Part:
    children = children_of(block)
    count, size = _measure(with_children(block, []))
    taken = 0
    for child in children[:MAX_ITEMS]:
        if not _nests_within(child, _MAX_LEVELS - 1):
            break
        child_count, child_size = _measure(child)
        count, size = count + child_count, size + child_size
        if count > _MAX_BLOCKS or size > _MAX_BYTES:
            break
        taken += 1
    return Part(as_request(with_children(block, children[:taken])), children[taken:])


def _nests_within(block: Block, levels: int) -> bool:
    children = children_of(block)
    if levels == 1:
        return not children and kind_of(block) != "table"
    return len(children) <= MAX_ITEMS and all(
        _nests_within(child, levels - 1) for child in children
    )


def _measure(block: Block) -> tuple[int, int]:
    return sum(1 for _ in walk([block])), len(json.dumps(block)) + len(", ")
