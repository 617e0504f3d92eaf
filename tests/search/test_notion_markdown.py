import pytest

from napsac.markdown.notion_markdown import hides_something, read_page_markdown, with_titles

HEADER = ("description: Ledger *move*", "tags: billing, q3")


@pytest.mark.parametrize(
    "markdown",
    [
        "> description: Ledger \\*move\\*<br>tags: billing, q3\nBody",
        "> description: Ledger \\*move\\*<br />tags: billing, q3\n\nBody",
        "> description: Ledger \\*move\\*\\\n> tags: billing, q3\n\nBody",
        "> description: Ledger \\*move\\*\n> tags: billing, q3\nBody",
        "> description: Ledger \\*move\\*\n\n> tags: billing, q3\n\nBody",
        "> description: Ledger \\*move\\* tags: billing, q3\n\nBody",
        "> **description:** Ledger \\*move\\*<br>tags: `billing`, q3\nBody",
        "> <b>description:</b> Ledger &#42;move&#42;<br/>tags: <code>billing</code>, q3\n\nBody",
        '> description: Ledger \\*move\\*<br>tags: billing, q3 {color="gray"}\nBody',
        '<quote color="red">\ndescription: Ledger \\*move\\*<br>tags: billing, q3\n</quote>\nBody',
        "<empty-block/>\n> description: Ledger \\*move\\*<br>tags: billing, q3\nBody",
        "<p />\n\n> description: Ledger \\*move\\*<br />tags: billing, q3\n\nBody",
        "```yaml\n---\ndescription: Ledger *move*\ntags: billing, q3\n---\n```\nBody",
        "```yml\n---\ndescription: Ledger *move*\ntags: billing, q3\n---\n```\n\nBody",
    ],
)
def test_header_forms(markdown):
    header, readable, _ = read_page_markdown(markdown)
    assert (header.lines, readable) == (HEADER, "Body")


@pytest.mark.parametrize(
    "markdown", ["Tags: a, b\nBody", "<b>Tags:</b> a, b\n\nBody", "> tags: \\[a, b\\]\nBody"]
)
def test_tags(markdown):
    assert read_page_markdown(markdown).header.items("tags") == ["a", "b"]


def test_an_address_in_a_header_reads_as_typed():
    markdown = "> topic: [FILE.md](http://FILE.md)<br>related: [plan](https://example.com/p)"
    assert read_page_markdown(markdown).header.lines == (
        "topic: FILE.md",
        "related: [plan](https://example.com/p)",
    )


@pytest.mark.parametrize(
    "markdown",
    [
        "> Luck favours the prepared: tags",
        "<callout>\n\ttags: a\n</callout>",
        "<callout>\ntags: a\n</callout>",
        "<details>\n<summary>tags: a</summary>\n</details>",
        "`tags:` a",
        "<code>tags:</code> a",
        "> tags: a\n\tA child",
        "<quote>\ntags: a\n\nA child\n\n</quote>",
        "```md\n---\ntags: a\n---\n```",
        "Intro\n> tags: a",
    ],
)
def test_what_only_looks_like_a_header_stays_in_the_body(markdown):
    header, readable, _ = read_page_markdown(markdown)
    assert header.lines == ()
    assert "tags" in readable


@pytest.mark.parametrize(
    ("v1", "v2", "readable"),
    [
        ("un**break**able ~~x~~ *y*", "un<b>break</b>able <s>x</s> <i>y</i>", "unbreakable x y"),
        ("`a<b>\\*c`", "<code>a<b>\\*c</code>", "a<b>\\*c"),
        ("`<code>`", "<code><code></code>", "<code>"),
        ("C:\\\\dir \\<b\\> \\$5", "C:\\\\dir \\<b> $5", "C:\\dir <b> $5"),
        ("R&D \\< 5", "R&amp;D &lt; 5", "R&D < 5"),
        ("2\\*3 and a \\* b", "2*3 and a * b", "2*3 and a * b"),
        ("\\*.py, \\*.js", "*.py, *.js", "*.py, *.js"),
        ("List\\<T\\>", "List<T>", "List<T>"),
        ("one<br>two", "one\\\ntwo", "one\ntwo"),
        ('<span underline="true">u</span> {color="red"}', '<p color="red">\n<u>u</u>\n</p>', "u"),
        ("$`x^2`$", "$x^2$", "$x^2$"),
        ("see [it](https://e.com/a_(b)).", "see [it](https://e.com/a_\\(b\\)).", "see it."),
        ("- \\[a\\](b)", "* \\[a\\](b)", "- [a](b)"),
        ('<mention-page url="u">Plan</mention-page>', '<mention url="u">Plan</mention>', "Plan"),
        ('<mention-date start="2027-01-02"/>.', '<date start="2027-01-02" />.', "2027-01-02."),
        ('<page url="u">Notes</page>', '<page url="u">\nNotes\n</page>', "Notes"),
        ("<details>\n<summary>T</summary>\n</details>", "<toggle>\nT\n</toggle>", "T"),
        ("- a\n\t```python\n\t<b>\\*\n\t```", "- a\n\n  ```py\n  <b>\\*\n  ```", "- a\n<b>\\*"),
        ("```markdown\n  ```\n\\*\n```\n\\*", "````md\n  ```\n\\*\n````\n\n\\*", "  ```\n\\*\n*"),
        (
            "<table>\n\t<tr>\n\t\t<td>a</td>\n\t\t<td>`b|c`</td>\n\t</tr>\n</table>",
            "| a | <code>b\\|c</code> |\n| --- | --- |",
            "| a | b|c |",
        ),
    ],
)
def test_both_dialects_read_the_same(v1, v2, readable):
    assert read_page_markdown(v1).readable == readable
    assert read_page_markdown(v2).readable == readable


@pytest.mark.parametrize(
    ("markdown", "written"),
    [
        ("<b>a</b> <i>b</i> <code>c</code>", "**a** *b* `c`"),
        ("[a](https://e.com)[<b>b</b>](https://e.com)", "[a**b**](https://e.com)"),
        ("[https://e.com](https://e.com/)", "https://e.com"),
        ("```py\nx\n```", "```python\nx\n```"),
        ("```plain text\nx\n```", "```\nx\n```"),
        ("a&nbsp;b", "a&nbsp;b"),
        ('<bookmark source="https://e.com/?a=1&amp;b=2" />', "https://e.com/?a=1&b=2"),
        ("<table><tr><td>a</td><td>b</td></tr>\n</table>", "| a | b |\n|---|---|"),
    ],
)
def test_the_written_form_is_spelled_as_get_spells_it(markdown, written):
    assert read_page_markdown(markdown).written == written


@pytest.mark.parametrize("opening", ["```\n", "<code>", "<tr>\n<td>", "[", "`", '<b a="', "\\\n"])
def test_unclosed_markup_loses_no_text(opening):
    assert "needle" in read_page_markdown(opening * 3 + "needle").written


def test_an_empty_page():
    header, readable, written = read_page_markdown("")
    assert (header.lines, readable, written) == ((), "", "")


@pytest.mark.parametrize(
    "mention",
    [
        '<mention url="{url}" />',
        '<mention-page url="{url}"/>',
        '<mention url="{url}">Its old title</mention>',
    ],
)
def test_a_mention_takes_its_pages_title_in_header_and_body(mention):
    page_id = "5a4db0c5-10ca-8100-8000-000000000002"
    url = f"https://www.notion.so/{page_id.replace('-', '')}"
    markdown = f"> related: {mention}\n\nSee {mention}.".format(url=url)
    assert hides_something(with_titles(markdown, {})) == ("old" not in mention)
    header, readable, written = read_page_markdown(with_titles(markdown, {page_id: "a/[b]*"}))
    assert (header.lines, readable) == (("related: a/[b]*",), "See a/[b]*.")
    assert url in written


def test_a_bookmark_without_its_address_is_noticed():
    assert hides_something('<unknown url="https://notion.so/abc" alt="bookmark"/>')
    assert not hides_something('<unknown url="https://notion.so/abc" alt="button"/>')


@pytest.mark.parametrize(
    ("markdown", "readable"),
    [
        ('<todo color="red">Call Jo</todo>', "- [ ] Call Jo"),
        ('<todo checked="true" color="red">\nCall <b>Jo</b>\n</todo>', "- [x] Call Jo"),
        ('<todo checked="false">\nCall Jo\n\nUnder it\n</todo>', "- [ ] Call Jo\nUnder it"),
        ('<folder url="https://a.example/">Scans</folder>', "Scans"),
        ("<mail>Dear Jo</mail>\n\n<custom-block />", "Dear Jo"),
        ("<meeting-notes-section-summary>\nAgreed\n</meeting-notes-section-summary>", "Agreed"),
    ],
)
def test_the_rarer_tags_of_v2_do_not_show(markdown, readable):
    assert read_page_markdown(markdown).readable == readable
