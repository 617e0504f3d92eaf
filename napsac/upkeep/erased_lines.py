"""Which lines of one page an erasure takes, and which it spares. Pure."""

import re
from collections.abc import Container
from functools import cache

from napsac.format import paths
from napsac.format.rules import CONVENTIONS_PAGE, earlier_conventions
from napsac.markdown.blocks import make_block, own_text, walk
from napsac.markdown.document import Document
from napsac.markdown.runs import Block, Run, plain, text_of
from napsac.rewrite.erasure import Erasure, Line, shown
from napsac.rewrite.finding import Sought
from napsac.store.archive import is_edit_log, is_version
from napsac.store.patches import PLACE
from napsac.store.privacy import asks_to_publish
from napsac.store.tree import Page, is_titled
from napsac.store.versions import CONTINUES, label_in
from napsac.upkeep.journals.sections import quotes

_PRIVATE = "sync: false"
_ONLY_SAYS_PRIVATE = re.compile(r"\W*sync\W*[:=]\W*(?:false|no|off|0|never|private)\W*", re.I)
_ERASED_PATH = "…"


class PageErasure:
    """With `agreed`, a line that is not among those stays."""

    def __init__(
        self, page: Page, blocks: list[Block], sought: Sought, agreed: Container[str] | None = None
    ) -> None:
        self._page, self._sought, self._agreed = page, sought, agreed
        self._document = Document.from_blocks(blocks)
        self._may_publish = asks_to_publish("", sought.text)
        erasure = Erasure(blocks, self._judge)
        self.lines, self.steps = erasure.lines, erasure.steps
        self.ends_privacy = self._would_end_privacy()
        if self.ends_privacy and not self._may_publish:
            self._mark_private_again()
            self.ends_privacy = False

    def _judge(self, lines: list[Line], source: str) -> dict[int, Line]:
        own = [self._own_words(line) for line in lines]
        found = self._sought.among(list(map(text_of, own)))
        if any(run.link for line in own for run in line):
            found |= self._sought.among(list(map(shown, own)))
        found |= {at for at, line in enumerate(own) if quotes(text_of(line), self._sought.text)}
        if is_edit_log(self._page):
            # A small edit keeps only the lines that it changed, so the rest may be missing.
            changed = (at for at, line in enumerate(lines) if text_of(line).startswith(("-", "+")))
            found |= {at for at in changed if self._sought.may_run_past(text_of(own[at]))}
        # People copy a line as `get` spells it. A plain word must not match those marks: `[x]`.
        has_marks = re.search(r"[^\w\s]", self._sought.text)
        if has_marks and own == lines and self._sought.is_in(source):
            found.add(0)
        return {
            at: self._stand_in(lines[at])
            for at in found
            if self._agreed is None or shown(lines[at]) in self._agreed
        }

    def _own_words(self, line: Line) -> Line:
        """A line without what NAPSAC wrote for its own purposes, which is about nobody."""
        text = text_of(line)
        if _ONLY_SAYS_PRIVATE.fullmatch(text) and not self._may_publish:
            return []
        if is_titled(self._page.title, paths.CONVENTIONS):
            return [] if text in _stock_conventions() else line
        if not self._holds_versions:
            return line
        if label := label_in(line):
            return [] if label.path == _ERASED_PATH else [Run(label.path)]
        if text == CONTINUES or PLACE.fullmatch(text):
            return []
        is_in_a_diff = is_edit_log(self._page) and text.startswith(("-", "+"))
        return [Run(text[1:])] if is_in_a_diff else line

    @property
    def _holds_versions(self) -> bool:
        return is_version(self._page) or is_edit_log(self._page)

    def _stand_in(self, line: Line) -> Line:
        if self._holds_versions and (label := label_in(line)):
            # The link and the times still tie the version to its file.
            details = text_of(line).removeprefix(label.path)
            return [Run(_ERASED_PATH, link=line[0].link), Run(details)]
        text = text_of(line)
        if text.strip() == self._document.header.private_line and not self._may_publish:
            return [Run(text[: len(text) - len(text.lstrip())] + _PRIVATE)]
        return []

    def _would_end_privacy(self) -> bool:
        if not self.steps or not self._document.private:
            return False
        rest = self.steps.preview(self._page.id, self._document.blocks)
        return not Document.from_blocks(rest).private

    def _mark_private_again(self) -> None:
        """The mark stood outside the header. Steps add before they remove, so there is no gap."""
        header = self._document.header_blocks
        mark = make_block("quote", rich_text=plain(_PRIVATE))
        self.steps.insert(self._page.id, header[-1]["id"] if header else None, [mark])


@cache
def _stock_conventions() -> frozenset[str]:
    pages = map(Document.from_text, (CONVENTIONS_PAGE, *earlier_conventions().values()))
    texts = (own_text(block) for page in pages for block in walk(page.blocks))
    return frozenset(line for text in texts for line in text.split("\n"))
