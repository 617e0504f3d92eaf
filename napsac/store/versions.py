"""An earlier version as it is kept: a code block, and a caption that says whose it is. Pure.

A rewrite keeps the whole old text, and a small edit a patch. Neither holds a key.
"""

import hashlib
import re
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from napsac.format.addresses import linked_page_id, page_url
from napsac.format.header import split_frontmatter
from napsac.format.held_dates import without_held_date
from napsac.markdown.blocks import body_of, kind_of, make_block, own_text
from napsac.markdown.document import join
from napsac.markdown.limits import fit
from napsac.markdown.link_syntax import with_comparable_links
from napsac.markdown.runs import Block, Run, from_rich_text, plain, text_of, to_rich_text
from napsac.store.archive import is_edit_log, is_version
from napsac.store.patches import reverted
from napsac.store.tree import Page
from napsac.text.secrets import REDACTION, redacted, secrets_in

CONTINUES = "Continues below"
_PAGE_LINK = re.compile(r"https://[\w.]*notion\.(?:so|com)/[\w/%-]*[0-9a-f]{32}")
_CAPTION = re.compile(
    r"(?P<path>.*) before (?P<time>[\d-]{10} [\d:]{8}) UTC · "
    r"(?P<before>[0-9a-f]{8})-(?P<after>[0-9a-f]{8})-(?P<tick>[0-9a-f]{1,20})"
)


class Label(NamedTuple):
    """What a caption says. `before` and `after` are marks of the file's text."""

    file_id: str
    path: str
    time: str
    # From the writer's own clock, to order the writes of one second.
    tick: int
    before: str
    after: str


@dataclass(frozen=True)
class Version:
    title: str
    url: str
    # None if a stopped write left only its beginning.
    text: str | None
    # None in a version that an assistant or NAPSAC 0.2 kept.
    label: Label | None
    # Of a rewrite, which has a page of its own.
    page: Page | None = None

    def text_before(self, later: str) -> str:
        """The file before this version's write, given its text at some time after."""
        if self.text is None or (
            self.label and self.label.after != self.label.before == mark_of(later)
        ):
            # The write was stopped before it changed anything.
            return later
        earlier = self.text if self.page else reverted(redacted(later), self.text)
        return self._with_keys_of(later, earlier) if REDACTION in earlier else earlier

    def _with_keys_of(self, later: str, earlier: str) -> str:
        """A write is refused if it removes a key, so the later text still has them all."""
        keys = secrets_in(later)
        filled = earlier
        for key in keys:
            filled = filled.replace(REDACTION, key, 1)
        if self.label and mark_of(filled) == self.label.before:
            return filled
        # The keys have moved or changed, so only a line that is otherwise the same tells which.
        lines = {redacted(line): line for line in later.split("\n")}
        return "\n".join(lines.get(line, line) for line in earlier.split("\n"))


def own_words(text: str) -> str:
    """A file's text without the lines that only hold its date."""
    header, body = split_frontmatter(text)
    return join(without_held_date(header), body)


def mark_of(text: str) -> str:
    """A short hash. It survives Notion respelling links, and a restore giving pages new ids."""
    comparable = "\n".join(map(with_comparable_links, text.split("\n")))
    return hashlib.sha256(_PAGE_LINK.sub("", comparable).encode()).hexdigest()[:8]


def label_for(file: Page, old: str, new: str, now: datetime, tick: int) -> Label:
    time = f"{now:%Y-%m-%d %H:%M:%S}"
    return Label(file.id, redacted(file.path), time, tick, mark_of(old), mark_of(new))


def version_blocks(text: str, language: str, label: Label) -> list[Block]:
    """One code block, or several if the text is very long."""
    blocks = fit([make_block("code", rich_text=plain(text.removesuffix("\n")), language=language)])
    for block in blocks:
        body_of(block)["caption"] = plain(CONTINUES)
    details = f" before {label.time} UTC · {label.before}-{label.after}-{label.tick:x}"
    caption = [Run(label.path, link=page_url(label.file_id)), Run(details)]
    body_of(blocks[-1])["caption"] = to_rich_text(caption)
    return blocks


def version_on(page: Page, blocks: list[Block]) -> Version:
    """The version that a rewrite's own page holds."""
    pieces = _captioned_code(blocks)
    text = "\n".join(own_text(block) for block, _ in pieces)
    caption = pieces[-1][1] if pieces else []
    is_whole = text.strip() and text_of(caption) != CONTINUES
    return Version(page.title, page.url, f"{text}\n" if is_whole else None, label_in(caption), page)


def versions_on(page: Page, blocks: list[Block]) -> list[Version]:
    """On any archived page. A forgotten file has none."""
    if is_edit_log(page):
        return small_edits_on(page, blocks)
    return [version_on(page, blocks)] if is_version(page) else []


def small_edits_on(log: Page, blocks: list[Block]) -> list[Version]:
    edits = []
    for block, caption in _captioned_code(blocks):
        if label := label_in(caption):
            title = f"{log.title}: {label.path} (before {label.time})"
            url = f"{log.url}#{block['id'].replace('-', '')}"
            edits.append(Version(title, url, own_text(block), label))
    return edits


def _captioned_code(blocks: list[Block]) -> list[tuple[Block, list[Run]]]:
    """After a restore from a backup, a caption is a paragraph below its block."""
    pieces = []
    for block, below in zip(blocks, [*blocks[1:], None], strict=False):
        if kind_of(block) == "code":
            is_restored = below is not None and kind_of(below) == "paragraph"
            paragraph = body_of(below)["rich_text"] if below and is_restored else []
            caption = from_rich_text(body_of(block).get("caption") or paragraph)
            pieces.append((block, caption))
    return pieces


def label_in(caption: list[Run]) -> Label | None:
    found = _CAPTION.fullmatch(text_of(caption))
    if found is None:
        return None
    file_id = linked_page_id(caption[0].link or "") or ""
    tick = int(found["tick"], 16)
    return Label(file_id, found["path"], found["time"], tick, found["before"], found["after"])
