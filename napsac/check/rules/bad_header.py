"""A header has a `ttl`, a date or a `sync` that cannot be read, or is not at the top of its page.

Good: `ttl: 90d`, `ttl: 2027-06-30`, `updated: 2026-12-25`, `sync: false`. Bad: `ttl: 3 months`,
which would never expire.

When someone types above a header, NAPSAC still honours its `sync: false`, but other tools may
not. That is an error; a displaced header without it is a warning. `--fix` moves the header back
to the top, unless the page has another there.
"""

from collections.abc import Iterator
from datetime import date

from napsac.check.drafts import find_draft
from napsac.check.findings import Problem
from napsac.check.pasted import converted
from napsac.check.rewriting import safe_rewrite, unfinished
from napsac.check.snapshot import Snapshot
from napsac.format import dates
from napsac.format.header import Header
from napsac.links.relinking import mentions
from napsac.markdown.blocks import is_blank, kind_of
from napsac.markdown.document import Document, join
from napsac.store.tree import Page
from napsac.text.plain import shorten
from napsac.text.secrets import redacted

SEVERITY = "error"
_ID = "bad-header"
# `Updated: 3 May` under a title is an ordinary remark. These, in lower case, are a header's.
_TELLING_KEYS = ("description:", "tags:", "topic:", "ttl:")


def check(snapshot: Snapshot) -> Iterator[Problem]:
    for page, document in snapshot.files.items():
        for key, form in _unreadable(document.header, snapshot.today).items():
            value = shorten(redacted(document.header.fields[key]), 60)
            yield Problem(page, f"`{key}: {value}` cannot be read.", f"Write {form}.")
        if draft := find_draft(document):
            if draft.rule == _ID:
                yield unfinished(page, document, draft)
        elif problem := _displaced(page, document):
            yield problem


def _unreadable(header: Header, today: date) -> dict[str, str]:
    """Each key whose value cannot be read, and the form that it should have."""
    expected = {
        key: "a date such as 2026-12-25"
        for key in ("created", "updated", "imported")
        if header.word(key) and not dates.read_day(header.word(key))
    }
    if header.word("ttl") and not dates.runs_out(header.word("ttl"), today):
        expected["ttl"] = "days such as 90d, a date such as 2027-06-30, or null"
    if not header.sync_is_readable:
        expected["sync"] = "true or false"
    return expected


def _displaced(page: Page, document: Document) -> Problem | None:
    text = _with_header_on_top(document)
    repair = safe_rewrite(_ID, page, document, text) if text else None
    if document.private and not document.header.private_line:
        pasted = converted(document)
        if pasted and Document.from_text(pasted).header.private_line:
            return None  # Pasted frontmatter, which raw-markdown reports and mends.
        message = "Its `sync: false` is not in a header at the top of the page."
        return Problem(page, message, "Move it there.", repair)
    if text:
        message = "Its header is below a heading, where it is not read."
        return Problem(page, message, "Move it to the top of the page.", repair, "warning")
    return None


def _with_header_on_top(document: Document) -> str | None:
    """None unless the page has no header, and one that is plainly its own stands further down."""
    if document.frontmatter is not None:
        return None
    blocks = document.blocks
    for at, block in enumerate(blocks):
        if kind_of(block) in ("quote", "code"):
            below = Document.from_blocks(blocks[at:])
            # A mention would come back as plain text.
            if _is_its_header(below, document) and not any(mentions(below.header_blocks)):
                return join(below.header, Document(None, [], blocks[:at] + below.body_blocks).body)
        is_title = kind_of(block).startswith("heading_") or is_blank(block)
        if not is_title and not document.private:
            break
    return None


def _is_its_header(below: Document, page: Document) -> bool:
    if page.private:
        return below.header.sync_is_readable and bool(below.header.private_line)
    is_quote = any(kind_of(block) == "quote" for block in below.header_blocks)
    return is_quote and any(line.startswith(_TELLING_KEYS) for line in below.header.lines)
