"""Offering a page's new text as a repair, but only if that loses no word. Pure."""

import re
from collections import Counter

from napsac.check.drafts import Draft, draft_block
from napsac.check.findings import Problem
from napsac.check.repairs import Rewrite
from napsac.markdown.document import Document
from napsac.markdown.limits import fits
from napsac.store.tree import Page
from napsac.text.similarity import words

_SPELLED_CHARACTER = re.compile(r"<br ?/?>|&(?:#\d+|nbsp|amp|lt|gt|quot);")
_LIST_NUMBER = re.compile(r"^[ >]*(?:(?:[-*+]|\d{1,9}[.)]) +)+", re.MULTILINE)


def safe_rewrite(rule: str, page: Page, document: Document, text: str) -> Rewrite | None:
    had, has = Counter(_words(document.text)), Counter(_words(text))
    if had - has or not fits(draft_block(rule, text)):
        return None
    return Rewrite(page, document.sha, text, rule)


def unfinished(page: Page, document: Document, draft: Draft) -> Problem:
    """A stopped repair can be finished unless the page has since gained text that it lacks."""
    message = "A repair stopped halfway, so some lines may be there twice."
    held = f" {' '.join(_words(draft.text))} "
    lines = (" ".join(_words(line)) for line in _as_shown(draft.above.text).split("\n"))
    if all(f" {line} " in held for line in lines if line):
        return Problem(
            page, message, "Finish it.", Rewrite(page, document.sha, draft.text, draft.rule)
        )
    remedy = "The page was edited since. Tidy it by the draft at its end, then delete the draft."
    return Problem(page, message, remedy)


def _as_shown(text: str) -> str:
    return _SPELLED_CHARACTER.sub("\n", text.replace("\\", ""))


def _words(text: str) -> list[str]:
    """List numbers and entities aside, which Notion shows by itself."""
    return words(_LIST_NUMBER.sub("", _as_shown(text)))
