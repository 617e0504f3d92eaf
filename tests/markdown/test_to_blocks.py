"""Markdown in: native blocks where Notion has them, and the text as typed where it has not."""

import pytest

from napsac import to_blocks
from tests.markdown.helpers import body, everything, html, round_trip, shown


@pytest.mark.parametrize(
    ("markdown", "kinds"),
    [
        ("# a\n\n## b\n\n### c\n\n#### d\n", "heading_1 heading_2 heading_3 heading_4"),
        ("###### a\n", "heading_4"),
        ("- a\n  1. b\n", "bulleted_list_item numbered_list_item"),
        ("3. a\n4. b\n", "paragraph paragraph"),
        ("a\n\n---\n", "paragraph divider"),
        ("| a |\n|---|\n| b |\n", "table table_row table_row"),
        ("![a *b*](https://example.com/a.png)\n", "image"),
        ("$$\nx^2\n$$\n", "equation"),
        ("> a\n>\n> ```\n> b\n> ```\n", "quote code"),
    ],
)
def test_blocks_are_native_and_come_back_as_typed(markdown, kinds):
    assert [one["type"] for one in everything(to_blocks(markdown))] == kinds.split()
    assert round_trip(markdown) == markdown


def test_inline_styles_become_annotations():
    items = body(to_blocks("**`a`** *b* ~~c~~ [d](https://example.com/d)")[0])["rich_text"]
    styles = [set(item.get("annotations", ())) for item in items[::2]]
    assert styles == [{"bold", "code"}, {"italic"}, {"strikethrough"}, set()]
    assert items[-1]["text"] == {"content": "d", "link": {"url": "https://example.com/d"}}


@pytest.mark.parametrize(
    "source",
    [
        "[rota](../rota.md)",
        "[frost](#frost)",
        "[nowhere]()",
        "[Ana](mailto:ana@example.com)",
        "[port](http://localhost:PORT/x)",
        "[spaced](<my notes.md>)",
        '[titled](https://example.com "A title")',
        "![diagram](img/a.png)",
        "[![badge](https://example.com/b.svg)](https://example.com)",
        '[<img src="a.png">](https://example.com)',
        "<ana@example.com>",
        "<!-- a remark -->",
        "<details>\n<summary>More</summary>\n</details>",
        f"[long](https://example.com/{'x' * 2000})",
    ],
    ids=lambda source: source[:20],
)
@pytest.mark.parametrize("marker", ["", "- ", "> "])
def test_what_notion_cannot_hold_stays_readable(marker, source):
    markdown = marker + source.replace("\n", "\n" + marker.replace("-", " ")) + "\n"
    assert round_trip(markdown) == markdown
    [only] = to_blocks(markdown)
    assert shown(only) and shown(only) in source


@pytest.mark.parametrize(
    "line",
    [
        r"snake_case_name in C:\Users\ana",
        "$5 or $10, a * b, 2 < 3 > 1, R&D, 100%",
        "~5 ms, 3~5 or 7~9, a ~ b",
        "[INFO] started [[wiki link]] array[0]",
        "#hashtag, 1.5 litres, -5 degrees, a | b",
        "https://example.com/__init__.py and www.example.com/a_b_c",
        "Wow! [link](https://example.com/a)",
        "--",
        "- [ ] 1. First step",
        "- [ ] # of users > 5",
        "1. [x] a numbered box",
        r"\*stars\* beside snake__case and a ** b",
    ],
)
def test_no_needless_backslashes(line):
    assert round_trip(line) == f"{line}\n"


@pytest.mark.parametrize("depth", [4, 9, 50])
def test_mixed_lists_nest_as_deep_as_typed(depth):
    markers = [("- ", "1. ")[level % 2] for level in range(depth)]
    markdown = "".join(
        f"{' ' * len(''.join(markers[:level]))}{marker}level {level}\n"
        for level, marker in enumerate(markers)
    )
    blocks = to_blocks(markdown)
    assert len(blocks) == 1 and len(list(everything(blocks))) == depth
    assert round_trip(markdown) == markdown


@pytest.mark.parametrize(
    ("label", "language"),
    [
        ("python", "python"),
        ("ts", "typescript"),
        ("YML", "yaml"),
        ("cpp", "c++"),
        ('js title="a.js"', "javascript"),
        ("ledgerconf", "plain text"),
        ("text", "plain text"),
        ("", "plain text"),
    ],
)
def test_fence_labels_pick_a_language_and_come_back(label, language):
    markdown = f"```{label}\nx\n```\n"
    assert body(to_blocks(markdown)[0])["language"] == language
    assert round_trip(markdown) == markdown


@pytest.mark.parametrize("marker", "-*+")
def test_task_items_become_to_dos(marker):
    blocks = to_blocks(f"{marker} [X] done\n  {marker} [ ] open\n- [link] no box\n")
    assert [body(one).get("checked") for one in everything(blocks)] == [True, False, None]
    assert [shown(one) for one in everything(blocks)] == ["done", "open", "[link] no box"]


@pytest.mark.parametrize("markdown", ["> one\n>\n> two", ">\n> one\n>\n> two", "- one\n\n  two"])
def test_a_container_shows_its_first_paragraph_itself(markdown):
    assert [shown(one) for one in everything(to_blocks(markdown))] == ["one", "two"]


@pytest.mark.parametrize("name", ["deploy.sh", "os.path", "acme.io/v2", "`https://example.com`"])
def test_dotted_names_are_not_links(name):
    items = body(to_blocks(f"Use {name} here")[0])["rich_text"]
    assert not any("link" in item["text"] for item in items)


@pytest.mark.parametrize(
    "markdown",
    [
        "| a | b | c |\n|---|---|---|\n|1||3|",
        "| a | b |\n|---|---|\n| short |",
        "| a | b |\n|---|\n| not | a table |",
        "a | b\n-|-\n# h | x",
        "a | b\n-|-\n- x | y",
        "a | b\n-|-\n    code",
        "| `a \\| b` |\n|---|",
        ". a\n) b\n.",
        "a\u2028b\x0cc\x85d",
        "\u3000indented\xa0",
        "- ```\n  a\n     \n  b\n  ```",
        "&notit; &copy; &amp;amp;",
        "[a]\n\n[a]: https://example.com/?a=1&copy=2",
        "~~ c ~~ and ~~`a~~b`~~",
        "> Title\n> ===",
        "[a]: /url\nTitle\n===",
        "**a****b*",
        "**注意：**这是",
        "**~ 5**",
        "- <kbd>\nafter",
        "- 1.\nafter",
        '<img src="a.png">&nbsp;\n*styled*',
        "Wow\\![not an image](https://example.com/a)",
        "a\n\\#",
    ],
)
def test_parser_traps_render_as_on_github(markdown):
    assert html(round_trip(markdown)) == html(markdown)


def test_cells_beyond_the_header_are_kept():
    markdown = "| a |\n|---|\n| b | extra |\n"
    assert round_trip(markdown) == markdown


@pytest.mark.parametrize("note", ["- [decision]: postgres", "[^1]: note", "> [owner]: ana"])
def test_notes_shaped_like_link_definitions_stay_on_the_page(note):
    assert shown(to_blocks(note)[0]) == note.lstrip("-> ")
    assert round_trip(note) == f"{note}\n"


def test_line_ends_marks_and_unsendable_characters_are_normalised():
    assert round_trip("\ufeff# a\r\n\r\nb\rc\0\ud800") == "# a\n\nb\nc\ufffd\ufffd\n"
