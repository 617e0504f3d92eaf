"""Blocks as people make them, and checks that share no logic with the converter."""

import json
import re
from pathlib import Path

import cmarkgfm
import pytest

from napsac import to_blocks, to_markdown
from napsac.markdown.document import Document

SHARED = Path(__file__).resolve().parents[3] / "shared"
needs_shared = pytest.mark.skipif(
    not SHARED.is_dir(), reason="the corpora in ../shared are not part of the repository"
)
PAGE_ID = "1f2e3d4c5b6a79880716253443526170"
PAGE_URL = f"https://www.notion.so/{PAGE_ID}"


def text(content, *styles, link=None, color="default"):
    return {
        "type": "text",
        "text": {"content": content, "link": link and {"url": link}},
        "annotations": dict.fromkeys(styles, True) | {"color": color},
    }


def grey(content, *styles, link=None):
    return text(content, *styles, link=link, color="gray")


def mention(kind, target, shown):
    return {"type": "mention", "mention": {"type": kind, kind: target}, "plain_text": shown}


def rich(*parts):
    return [text(part) if isinstance(part, str) else part for part in parts]


def bare(kind, **body):
    return {"type": kind, kind: body}


def block(kind, *parts, **body):
    return bare(kind, rich_text=rich(*parts), **body)


def paragraph(*parts, **body):
    return block("paragraph", *parts, **body)


def bullet(*parts, **body):
    return block("bulleted_list_item", *parts, **body)


def table(*rows):
    children = [bare("table_row", cells=[rich(cell) for cell in row]) for row in rows]
    return bare("table", table_width=len(rows[0]), children=children)


def body(one):
    return one[one["type"]]


def shown(one):
    return "".join(item["text"]["content"] for item in body(one)["rich_text"])


def everything(blocks):
    for one in blocks:
        yield one
        yield from everything(body(one).get("children", []))


def github_html(markdown):
    return cmarkgfm.markdown_to_html_with_extensions(
        markdown,
        cmarkgfm.Options.CMARK_OPT_UNSAFE,
        ["table", "tasklist", "strikethrough", "autolink"],
    )


def html(markdown):
    """GitHub's rendering without paragraph tags, so that loose and tight lists look alike."""
    rendered = re.sub("</?p>", "", github_html(markdown))
    return re.sub(r"\n*(</?(?:li|ul|ol)\b[^>]*>)\n*", r"\1", rendered).strip("\n")


def assert_notion_accepts(blocks):
    for one in everything(blocks):
        content = body(one)
        lists = [
            content.get("rich_text", []),
            content.get("caption", []),
            *content.get("cells", []),
        ]
        assert len(json.dumps(lists)) < 500_000
        for items in lists:
            assert len(items) <= 100
            for item in items:
                assert 0 < len(item["text"]["content"].encode("utf-16-le")) <= 4000
                if link := item["text"].get("link"):
                    assert re.fullmatch(r"(?i)https?://\S{1,1992}", link["url"])
        if one["type"] == "table":
            widths = {len(body(row)["cells"]) for row in content["children"]}
            assert widths == {content["table_width"]}


def round_trip(markdown):
    """The text read back, once Notion would take it and a second trip leaves it alone."""
    blocks = to_blocks(markdown)
    assert_notion_accepts(blocks)
    back = to_markdown(blocks)
    assert to_markdown(to_blocks(back)) == back
    return back


def read(*blocks):
    """The page's text, once writing that text back would change no block."""
    page = Document.from_blocks(list(blocks))
    again = Document.from_text(page.text)
    assert again.frontmatter == page.frontmatter
    assert [node.deep_key for node in again.nodes] == [node.deep_key for node in page.nodes]
    assert again.text == page.text
    return page.text
