"""People's pages out. `read` also checks that writing the text back would change no block."""

import pytest

from napsac.markdown.document import Document
from tests.markdown.helpers import (
    PAGE_ID,
    PAGE_URL,
    bare,
    block,
    bullet,
    grey,
    html,
    mention,
    paragraph,
    read,
    rich,
    table,
    text,
)

URL = "https://example.com/a"
INSIDE = [paragraph("inside")]


def upload(kind, signature="1", **body):
    return bare(kind, type="file", file={"url": f"https://files.example/a?sig={signature}"}, **body)


@pytest.mark.parametrize(
    ("made", "expected"),
    [
        (block("callout", "Mind", icon={"emoji": "💡"}, children=INSIDE), "> 💡 Mind\n>\n> inside"),
        (block("toggle", "More", children=INSIDE), "- More\n\n  inside"),
        (block("toggle", children=INSIDE), "- inside"),
        (block("heading_2", "Open", is_toggleable=True, children=INSIDE), "## Open\n\ninside"),
        (block("template", "New day", children=INSIDE), "New day\n\ninside"),
        (bare("column_list", children=[bare("column", children=INSIDE)] * 2), "inside\n\ninside"),
        (bare("synced_block", synced_from=None, children=INSIDE), "inside"),
        (bare("tab", children=[paragraph("Tab", children=INSIDE)]), "Tab\n\ninside"),
        (bare("equation", expression="a^2"), "$$\na^2\n$$"),
        (bare("equation", expression="a\n\n- b"), "```math\na\n\n- b\n```"),
        (block("code", "```", language="c++", caption=rich("Why")), "````c++\n```\n````\n\nWhy"),
        (bare("image", external={"url": URL}, caption=rich("A [b\nc")), f"![A \\[b c]({URL})"),
        (upload("image", caption=rich("Whiteboard")), "[Image]\n\nWhiteboard"),
        (upload("file", name="plan.pdf"), "[File: plan.pdf]"),
        (bare("video", external={"url": URL}), f"[Video]({URL})"),
        (bare("bookmark", url=URL, caption=rich("Read")), f"{URL}\n\nRead"),
        (bare("child_page", title="Notes"), "[Subpage: Notes]"),
        (bare("child_database", title=""), "[Database]"),
        (bare("link_to_page", page_id=PAGE_ID), f"[Linked page]({PAGE_URL})"),
        (bare("table_of_contents"), "[Table of contents]"),
        (bare("unsupported", block_type="button"), "[Button]"),
        (block("hologram", "Hello", children=INSIDE), "[Hologram: Hello]\n\ninside"),
        (bare("divider"), "***"),
    ],
)
def test_every_kind_of_block_reads_with_all_its_text(made, expected):
    assert read(made) == f"{expected}\n"


@pytest.mark.parametrize(
    ("item", "expected"),
    [
        (mention("page", {"id": PAGE_ID}, "Plan"), f"[Plan]({PAGE_URL})"),
        (mention("database", {"id": PAGE_ID}, "Tasks"), f"[Tasks]({PAGE_URL})"),
        (mention("user", {"id": PAGE_ID}, "@Ana"), "@Ana"),
        (
            mention("date", {"start": "2027-01-02", "end": "2027-01-03"}, ""),
            "2027-01-02 → 2027-01-03",
        ),
        (mention("link_preview", {"url": URL}, URL), URL),
        (mention("custom_emoji", {"name": "yay"}, ""), ":yay:"),
        ({"type": "equation", "equation": {"expression": "E=mc^2"}}, "$E=mc^2$"),
        (text("Plan", link=f"/{PAGE_ID}"), f"[Plan]({PAGE_URL})"),
        (text("Ana", link="mailto:ana@example.com"), "[Ana](mailto:ana@example.com)"),
        (text("doc", link=f"{URL} b"), f"[doc]({URL}%20b)"),
        (text("red", "underline", color="red"), "red"),
        (grey("an *aside*"), r"an \*aside\*"),
        (grey("[rota](rota.md) typed on in grey"), "[rota](rota.md) typed on in grey"),
    ],
)
def test_inline_items(item, expected):
    assert read(paragraph("See ", item)) == f"See {expected}\n"


@pytest.mark.parametrize(
    ("style", "tag"), [("bold", "strong"), ("italic", "em"), ("strikethrough", "del")]
)
@pytest.mark.parametrize("space", [" ", "\xa0", "\u3000", "\n"])
def test_space_at_the_edge_of_a_style_moves_outside_it(style, tag, space):
    markdown = read(paragraph("a", text(f"{space}b{space}", style), "c"))
    assert html(markdown) == f"a{space}<{tag}>b</{tag}>{space}c"


@pytest.mark.parametrize(("styled", "after"), [("注意：", "这是"), ("(a)", "b")])
def test_emphasis_that_asterisks_cannot_say_still_renders(styled, after):
    rendered = html(read(paragraph(text(styled, "bold"), after)))
    assert rendered.startswith("<strong>") and rendered.endswith(f"</strong>{after}")


def test_a_bold_address_before_a_letter_still_renders():
    rendered = html(read(paragraph(text(URL, "bold"), "s")))
    assert rendered == f'<a href="{URL}"><strong>{URL}</strong></a>s'


@pytest.mark.parametrize(
    "typed",
    ["#", "# a", "- a", "1. a", "---", "--", "```", "[ ] a", "[a]: b", "a\n===", "a|b\n-|-", "*a*"],
)
def test_typed_text_is_not_taken_for_markup(typed):
    assert html(read(paragraph(typed))) == typed
    assert html(read(bullet(typed))) == f"<ul><li>{typed}</li></ul>"


@pytest.mark.parametrize(
    ("cell", "rendered"),
    [("a\nb", "a<br>b"), ("a\n\nb", "a<br><br>b"), ("a|b", "a|b"), ("a\\|b", "a|b"), ("", "")],
)
def test_nothing_in_a_cell_ends_its_row(cell, rendered):
    assert f"<td>{rendered}</td>\n<td>last</td>" in html(read(table(["h", "i"], [cell, "last"])))


@pytest.mark.parametrize(
    ("child", "rendered"),
    [
        (paragraph("child"), "parent\nchild"),
        (block("quote", "child"), "<blockquote>"),
        (block("code", "child", language="go"), "<pre>"),
        (block("heading_3", "child"), "<h3>"),
        (table(["child"]), "<table>"),
        (bare("divider"), "<hr />"),
        (block("numbered_list_item", "child", list_start_index=4), '<ol start="4">'),
    ],
)
@pytest.mark.parametrize("kind", ["bulleted_list_item", "numbered_list_item", "to_do"])
def test_any_child_stays_inside_its_item(kind, child, rendered):
    markdown = read(block(kind, "parent", children=[child]), block(kind, "next"))
    assert rendered in html(markdown).partition("</li>")[0]


def test_blocks_indented_under_paragraphs_follow_them():
    page = paragraph("a", children=[paragraph(children=[paragraph("b", children=[bullet("c")])])])
    assert read(page, paragraph("d")) == "a\n\nb\n\n- c\n\nd\n"


@pytest.mark.parametrize("level", [1, 2, 3, 4, 5])
def test_headings_keep_their_level_and_text(level):
    markdown = read(block(f"heading_{level}", "Issue #\nand #"))
    assert html(markdown) == f"<h{level}>Issue #<br>and #</h{level}>"


def test_lists_keep_their_numbers():
    item = block("numbered_list_item", "b")
    assert read(block("numbered_list_item", "a", list_start_index=7), item) == "7. a\n8. b\n"
    assert read(paragraph(grey("1. "), "a"), item) == "1. a\n2. b\n"


@pytest.mark.parametrize(
    "made",
    [
        paragraph(grey("<!-- unclosed")),
        paragraph(grey("<div>"), " and\n", text("more", "bold")),
        paragraph(grey(f"![alone]({URL})")),
        block("to_do", grey("[a]: /url")),
    ],
)
def test_source_that_a_person_broke_leaves_the_next_block_alone(made):
    assert read(made, paragraph("[a]")).endswith("\n\n[a]\n")


def test_sha_follows_the_text_and_not_notions_urls():
    def sha(*blocks):
        return Document.from_blocks(list(blocks)).sha

    assert sha(upload("pdf", "1")) == sha(upload("pdf", "2"))
    link = sha(paragraph(text("a", link="https://example.com")))
    assert link == sha(paragraph(text("a", link="https://example.com/")))
    assert link != sha(paragraph(text("a", link="https://example.org")))
