"""One function for each thing that NAPSAC assumes of Notion. Its docstring is the assumption.

A probe raises `Broken`, or returns a note where Notion may go more than one way.
"""

import uuid
from datetime import timedelta

from napsac.doctor.scratch import Broken, Scratch, paragraph, refusal_of, require
from napsac.errors import NotionError
from napsac.format import paths
from napsac.format.addresses import comparable_url
from napsac.markdown.blocks import PAGE_SIZE, body_of, make_block, own_text
from napsac.markdown.document import Document
from napsac.markdown.notion_markdown import read_page_markdown
from napsac.markdown.runs import (
    MAX_ITEMS,
    MAX_TEXT_UNITS,
    PLAIN,
    Run,
    from_rich_text,
    mentioned_page,
    plain,
    to_rich_text,
)
from napsac.notion.pages import edited_at, title_of

_EVERY_KIND = """\
---
description: A trial
tags: one, two
---
#### Heading

**Bold**, *italic*, ~~struck~~, `code`, [a relative link](b.md), 日本語 and 🙂

1. One
   - Two
     - [x] Three

***

| A | B |
|---|---|
| 1 | 2 |

```py
print("a < b")
```
"""
_LINKS = (
    "https://example.com",
    "https://example.com/find?q=rye+bread&raw",
    "https://bücher.example/ä?a=1&b=2&a=3#é",
)
_CLOCK_SLACK = timedelta(seconds=2)
_FOR_SEARCH = """\
---
description: A trial
sync: false
---
- **Fees** of $5 or $6 in FEES.md, [as set](b.md)
"""


def token(scratch: Scratch) -> str:
    """Notion accepts the token."""
    identity = scratch.notion.identity()
    if not identity.ids:
        return "Notion would not say whose token it is"
    scratch.private_names |= identity.names
    return "a personal access token" if identity.is_personal else "an integration's token"


def read(scratch: Scratch) -> None:
    """The token can read the root page."""
    root_id = scratch.workspace.top(enough=paths.INDEX, initialised=False).root_id
    scratch.private_names.add(title_of(scratch.notion.page(root_id)))
    scratch.root_id = root_id


def insert(scratch: Scratch) -> None:
    """The token can add a page, with an icon."""
    scratch.was_requested = True
    page = scratch.notion.create_page(scratch.root_id, scratch.title, [], icon="🩺")
    scratch.page_id = page["id"]
    require(scratch.notion.page(scratch.page_id).get("icon"), "The page has no icon.")


def update(scratch: Scratch) -> None:
    """The token can edit a title or a block in place."""
    notion, page_id = scratch.notion, scratch.subpage("update", paragraph("Old"))
    [block_id] = scratch.ids_under(page_id)
    notion.retitle(page_id, "updated")
    notion.update(block_id, {"paragraph": {"rich_text": plain("New")}})
    require(title_of(notion.page(page_id)) == "updated", "The title did not change.")
    found = [(block["id"], own_text(block)) for block in notion.children(page_id)]
    require(found == [(block_id, "New")], "The block did not change in place.")


def delete(scratch: Scratch) -> None:
    """A deleted block leaves its page, and reads as in the trash."""
    notion, page_id = scratch.notion, scratch.subpage("delete", paragraph("Gone"))
    [block_id] = scratch.ids_under(page_id)
    notion.delete(block_id)
    require(not scratch.ids_under(page_id), "The block is still listed.")
    require(notion.block(block_id).get("in_trash"), "The block is not marked as in the trash.")


def blocks(scratch: Scratch) -> None:
    """Blocks come back as they were sent."""
    sent = Document.from_text(_EVERY_KIND)
    _require_same(sent, scratch, scratch.subpage("blocks", *sent.blocks))


def paging(scratch: Scratch) -> None:
    """A long listing continues from its cursor."""
    page_id = scratch.subpage("paging", paragraph("One"), paragraph("Two"))
    ask, path = scratch.notion.connection.read, f"blocks/{page_id}/children"
    first = ask(path, {"page_size": 1})
    require(first["has_more"], "The first part does not say that more follows.")
    second = ask(path, {"page_size": 1, "start_cursor": first["next_cursor"]})
    texts = [own_text(block) for block in first["results"] + second["results"]]
    require(texts == ["One", "Two"] and not second["has_more"], "The parts do not add up.")


def limits(scratch: Scratch) -> None:
    """A request can be as large as Notion documents."""
    longest = "🙂" * (MAX_TEXT_UNITS // 2)
    link = "https://example.com/".ljust(MAX_TEXT_UNITS, "a")
    items = to_rich_text([Run(longest), Run("link", PLAIN, link)])
    items += plain(".") * (MAX_ITEMS - len(items))
    largest = make_block("paragraph", rich_text=items)
    [found] = scratch.notion.children(scratch.subpage("limits", largest))
    require(own_text(found) == own_text(largest), "The longest text came back changed.")
    # Notion checks a request before it looks for the page, so this spends no blocks.
    body, nowhere = {"children": [paragraph(".")] * PAGE_SIZE}, f"blocks/{uuid.uuid4()}/children"
    refusal = refusal_of(lambda: scratch.notion.connection.write_once("PATCH", nowhere, body))
    if refusal and refusal.status != 404:
        raise Broken(f"{PAGE_SIZE} blocks at once are refused. {refusal}")


def refusals(scratch: Scratch) -> str:
    """A refused request saves nothing."""
    page_id = scratch.subpage("refusals")
    bad_link = make_block("paragraph", rich_text=to_rich_text([Run("Bad", PLAIN, "no link")]))
    if not refusal_of(lambda: scratch.add(page_id, [paragraph("Good"), bad_link])):
        return "a bad link was not refused"
    require(not scratch.ids_under(page_id), "The block before the bad one was saved.")
    return ""


def positions(scratch: Scratch) -> None:
    """Blocks and pages go where they are put."""
    page_id = scratch.subpage("positions", paragraph("B"), paragraph("D"), first=True)
    require(scratch.ids_under(scratch.page_id)[0] == page_id, "A page did not go first.")
    second_id, _ = scratch.ids_under(page_id)
    replies = scratch.add(page_id, [paragraph("C")], second_id)
    replies += scratch.add(page_id, [paragraph("A")], None)
    order = "".join(map(own_text, scratch.notion.children(page_id)))
    require(order == "ABCD", f"Blocks came in the order {order}, not ABCD.")
    require([*map(own_text, replies)] == ["C", "A"], "A reply does not start with the new block.")


def links(scratch: Scratch) -> str:
    """A link means the same when it comes back."""
    text = to_rich_text(Run(f"{number} ", PLAIN, url) for number, url in enumerate(_LINKS))
    page_id = scratch.subpage("links", make_block("paragraph", rich_text=text))
    [block] = scratch.notion.children(page_id)
    found = [run.link for run in from_rich_text(body_of(block)["rich_text"]) if run.link]
    require(len(found) == len(_LINKS), "A link was dropped.")
    for sent, kept in zip(_LINKS, found, strict=True):
        require(comparable_url(sent) == comparable_url(kept), f"{sent} came back as {kept}")
    return "links are kept as typed" if found[1:] == [*_LINKS[1:]] else "links are respelled"


def mentions(scratch: Scratch) -> str:
    """A mention leads to its page and shows its title."""
    mention = {"type": "mention", "mention": {"type": "page", "page": {"id": scratch.page_id}}}
    page_id = scratch.subpage("mentions", make_block("paragraph", rich_text=[mention]))
    [block] = scratch.notion.children(page_id)
    targets = [mentioned_page(item) for item in body_of(block)["rich_text"]]
    require(scratch.page_id in targets, "The mention does not lead to its page.")
    require(scratch.title in own_text(block), "The mention does not show its page's title.")
    try:
        is_titled = scratch.title in (scratch.notion.markdown(page_id) or "")
    except NotionError:
        return ""  # The next probe reports that.
    return f"in Markdown, mentions are {'titled' if is_titled else 'untitled'}"


def read_markdown(scratch: Scratch) -> None:
    """A page's Markdown gives its header and its text."""
    sent = Document.from_text(_FOR_SEARCH)
    markdown = scratch.notion.markdown(scratch.subpage("read-markdown", *sent.blocks))
    require(markdown, "The reply is empty or cut short.")
    page = read_page_markdown(markdown or "")
    require(page.header == sent.header, f"The header is not found in {markdown!r}")
    require("Fees of $5 or $6 in FEES.md" in page.readable, f"Text is not found in {markdown!r}")


def edit_times(scratch: Scratch) -> str:
    """Editing a block sets its page's edit time, which its parent's listing shows."""
    notion, page_id = scratch.notion, scratch.subpage("edit-times", paragraph("Old"))
    [block_id] = scratch.ids_under(page_id)
    now = notion.connection.now()
    # Edit times are cut down to the minute.
    earliest = (now - _CLOCK_SLACK).replace(second=0, microsecond=0)
    if scratch.may_wait:
        earliest = now.replace(second=0, microsecond=0) + timedelta(minutes=1)
        notion.connection.sleep((earliest - now + _CLOCK_SLACK).total_seconds())
    edited = edited_at(notion.update(block_id, {"paragraph": {"rich_text": plain("New")}}))
    now = notion.connection.now()
    is_on_time = earliest <= edited <= now + _CLOCK_SLACK
    require(is_on_time, f"An edit at {now:%Y-%m-%d %H:%M} is dated {edited:%Y-%m-%d %H:%M}.")
    require(edited_at(notion.page(page_id)) >= edited, "The page's time is behind its block's.")
    [entry] = [block for block in notion.children(scratch.page_id) if block["id"] == page_id]
    require(edited_at(entry) >= edited, "The listing's time is behind the page's.")
    return "" if scratch.may_wait else "not tried across a change of minute"


def move(scratch: Scratch) -> None:
    """A moved page keeps its id and its content."""
    page_id, home_id = scratch.subpage("move", paragraph("Kept")), scratch.subpage("destination")
    scratch.notion.move(page_id, home_id)
    require(scratch.ids_under(home_id) == [page_id], "The page is not under its new parent.")
    require(page_id not in scratch.ids_under(scratch.page_id), "The page is in both places.")
    _require_same(Document.from_text("Kept"), scratch, page_id)


def trash(scratch: Scratch) -> None:
    """The scratch page goes to the trash."""
    scratch.notion.trash(scratch.page_id)
    require(scratch.notion.page(scratch.page_id).get("in_trash"), "It is not in the trash.")


def _require_same(sent: Document, scratch: Scratch, page_id: str) -> None:
    found = Document.from_blocks(scratch.notion.tree(page_id))
    if found.sha != sent.sha:
        lost = [line for line in sent.text.split("\n") if line not in found.text.split("\n")]
        raise Broken(f"{lost[0]!r} came back changed." if lost else "Lines were added or moved.")
