"""Seeding faults by hand, and reading what an audit makes of them."""

import re

import httpx

from napsac import to_blocks, to_markdown
from napsac.check import audit
from napsac.markdown.blocks import make_block
from napsac.markdown.runs import plain
from napsac.store.index.layout import row_text
from napsac.text.similarity import words

TOKEN = "ghp" + "_" + "Ab1Cd2Ef3" * 4
MARKDOWN = (
    "---\ndescription: The offsite\ntags: travel, q2\n---\n## Venue\n\n"
    "**Lisbon**, see [the map](https://example.com/map)\n\n- Flights\n  - Early\n- [x] Hotel\n\n"
    "| Day | Plan |\n|---|---|\n| 14 | Talks |\n\n```python\nif late:\n    call()\n```\n"
)


def block(kind, text, *children):
    return make_block(kind, list(children), rich_text=plain(text))


def pasted(*paragraphs):
    return [block("paragraph", text) for text in paragraphs]


def mention(page_id, kind="paragraph", before="See "):
    item = {"type": "mention", "mention": {"type": "page", "page": {"id": page_id}}}
    return make_block(kind, rich_text=[*plain(before), item])


def add_file(world, title, content="A fact.", under="context/"):
    return world.add_page(world.id_of(under), title, content)


def set_conventions(world, content):
    world.notion.trash(world.id_of("_conventions"))
    return world.add_page(world.root, "_conventions", content)


def set_settings(world, *lines):
    return set_conventions(world, to_blocks("## Settings\n" + "".join(f"- {x}\n" for x in lines)))


def drop_topics(world):
    """Make the rows as an earlier release wrote them, without a default topic."""
    for row in world.notion.children(world.id_of("_index")):
        if row["type"] == "bulleted_list_item":
            first, details = row["bulleted_list_item"]["rich_text"]
            text = re.sub("topic: [^·]*· ", "", details["plain_text"])
            rich_text = row_text(first["mention"]["page"]["id"], text)
            world.notion.update(row["id"], {"bulleted_list_item": {"rich_text": rich_text}})


def text_of(world, page_id):
    return to_markdown(world.notion.tree(page_id))


def all_words(world, page_id):
    below = (all_words(world, inner) for _, inner in world.subpages(page_id))
    return set(words(text_of(world, page_id))).union(*below)


def found(world, rule):
    report = audit(world.cold(), select=[rule])
    return [(one.path, one.severity, one.message) for one in report.findings]


def repair(world):
    return audit(world.memory, fix=True)


def fix(world):
    """Repair, and hold the repair to leaving nothing for a second run."""
    report = audit(world.cold(), fix=True)
    again = audit(world.cold(), fix=True)
    assert not world.wire.writes
    assert again.findings == report.findings
    assert not any(one.fixable for one in again.findings)
    return report


def refuse(world, part, status=404):
    """Fail every request whose address has this in it."""
    answer = world.wire.handle_request

    def handle(request):
        if part not in request.url.path:
            return answer(request)
        body = {"object": "error", "status": status, "code": "object_not_found", "message": "No."}
        return httpx.Response(status, json=body)

    world.wire.handle_request = handle
