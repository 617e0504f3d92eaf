"""One page's notes among another's: for twin journals, and for lines that move to a journal. Pure.

Two notes that read alike are two notes. But copying can be stopped, and the next try must tell
its own copies from those. So before the first copy, the source's header lists under `COPYING`
the alike notes that the target had of its own.
"""

import heapq
from collections import defaultdict
from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from napsac.format.header import Header
from napsac.format.notes import read_note
from napsac.markdown.blocks import is_blank, own_text
from napsac.markdown.document import Document, to_markdown
from napsac.markdown.link_syntax import with_comparable_links
from napsac.markdown.runs import Block

COPYING = "copying"


class _Entry(NamedTuple):
    day: str
    block: Block
    lines: list[str]

    @property
    def short_id(self) -> str:
        return str(self.block["id"][-12:])


def as_one(twins: Sequence[Document]) -> Document:
    """Pages with one journal's title, in the order in which their directory has them."""
    # A twin that is partly copied goes first, while the others' notes cannot pass for its copies.
    others = sorted(twins[1:], key=lambda twin: COPYING not in twin.header.fields)
    return reduce(_with_twin, others, twins[0])


def marked_for_copying(source: Document, target: Document) -> Header:
    """The source's header from just before its first note is copied."""
    if COPYING in source.header.fields:
        return source.header
    first_lines = {entry.lines[0] for entry in _entries(source.body_blocks)}
    alike = [one.short_id for one in _entries(target.body_blocks) if one.lines[0] in first_lines]
    return source.header.adding(COPYING, " ".join(["begun", *alike]))


def with_notes(target: Document, source: Header, notes: list[Block]) -> list[Block]:
    """The target's blocks and the notes not yet copied: by day, and each page's in their order."""
    ours, missing = _entries(target.body_blocks), []
    copies: defaultdict[str, list[int]] = defaultdict(list)
    if COPYING in source.fields:
        own = set(source.fields[COPYING].split())
        for at, entry in enumerate(ours):
            if entry.short_id not in own:
                copies[entry.lines[0]].append(at)
    for entry in _entries(notes, first_day=ours[-1].day if ours else ""):
        alike = copies[entry.lines[0]]
        same = [at for at in alike if ours[at].lines == entry.lines]
        # A note with many details takes several requests, so its copy may lack the last ones.
        begun = [at for at in alike if _is_part_of(ours[at].lines, entry.lines)]
        if matches := same or begun:
            alike.remove(matches[0])
            if not same:
                ours[matches[0]] = entry._replace(day=ours[matches[0]].day)
        else:
            missing.append(entry)
    return [entry.block for entry in heapq.merge(ours, missing, key=lambda entry: entry.day)]


def _with_twin(journal: Document, twin: Document) -> Document:
    """Where the headers differ the journal's value stays, but a private twin makes it private."""
    extra = twin.header
    for key in (*journal.header.fields, "ttl", COPYING):
        extra = extra.without(key)
    header = journal.header.merged_with(extra)
    if twin.private and not journal.private:
        header = header.setting("sync", "false")
    blocks = with_notes(journal, twin.header, twin.body_blocks)
    return Document(header if header.lines else journal.frontmatter, [], blocks)


def _entries(blocks: list[Block], first_day: str = "") -> list[_Entry]:
    """An undated or backdated note counts as written on the day of the note above it."""
    entries, day = [], ""
    for block in blocks:
        day = max(day, read_note(own_text(block)).day)
        if not is_blank(block):
            lines = with_comparable_links(to_markdown([block])).strip().split("\n")
            entries.append(_Entry(day or first_day, block, lines))
    return entries


def _is_part_of(lines: list[str], whole: list[str]) -> bool:
    """Whether `whole` has these lines in this order. Each search goes on where the last ended."""
    remaining = iter(whole)
    return all(line in remaining for line in lines)
