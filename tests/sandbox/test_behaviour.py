import pytest

from napsac.errors import NotFound
from napsac.sandbox import Sandbox
from tests.sandbox.conftest import (
    ABSENT,
    ROOT,
    append,
    block,
    children,
    connect,
    mention,
    new_page,
    paragraph,
    row,
    run,
    table,
    texts,
)


def after(block_id):
    return {"type": "after_block", "after_block": {"id": block_id}}


def markdown(notion, **query):
    return notion.request(f"pages/{ROOT}/markdown", "GET", query=query)["markdown"]


def test_a_bare_host_gains_a_slash(notion):
    urls = ["https://a.example", "https://a.example?q=1", "https://a.example/path"]
    append(notion, ROOT, paragraph(*(run("x", url) for url in urls)))
    links = [item["href"] for item in children(notion)[0]["paragraph"]["rich_text"]]
    assert links == ["https://a.example/", "https://a.example/?q=1", "https://a.example/path"]


def test_a_mention_follows_the_title(notion):
    page = new_page(notion, "Old")
    append(notion, ROOT, paragraph(mention(page)))
    notion.pages.update(page, properties={"title": [run("New")]})
    assert texts(notion) == ["New", "New"]


def test_positions(notion):
    middle = new_page(notion, "c")
    new_page(notion, "b", position={"type": "page_start"})
    new_page(notion, "e", position={"type": "page_end"})
    new_page(notion, "d", position=after(middle))
    assert len(append(notion, ROOT, paragraph("a"), position={"type": "start"})) == 5
    assert texts(notion) == list("abcde")


@pytest.mark.slow
def test_order_survives_many_inserts_at_one_place(notion):
    first, _ = append(notion, ROOT, paragraph("first"), paragraph("last"))
    for number in reversed(range(90)):
        append(notion, ROOT, paragraph(str(number)), position=after(first))
    assert texts(notion) == ["first", *map(str, range(90)), "last"]


def test_a_restored_block_returns_to_its_place(notion):
    _, middle, _ = append(notion, ROOT, *map(paragraph, "abc"))
    notion.blocks.delete(middle)
    notion.blocks.update(middle, in_trash=False)
    assert texts(notion) == list("abc")


def test_a_moved_page_lands_last(notion):
    page, target = new_page(notion, "Page"), new_page(notion, "Target", children=[paragraph("a")])
    notion.pages.move(page, parent={"page_id": target})
    assert (texts(notion), texts(notion, target)) == (["Target"], ["a", "Page"])


def test_a_move_changes_no_edit_time(notion, clock):
    page, target = new_page(notion, "Page"), new_page(notion, "Target")
    clock.now += 125
    notion.pages.move(page, parent={"page_id": target})
    times = {notion.pages.retrieve(each)["last_edited_time"] for each in (page, target, ROOT)}
    assert times == {"2026-12-25T10:00:00.000Z"}


def test_a_positioned_append_answers_with_the_new_blocks_and_every_later_sibling(notion):
    b, d = append(notion, ROOT, *map(paragraph, "bd"))
    c, *later = append(notion, ROOT, paragraph("c"), position=after(b))
    assert later == [d]
    assert append(notion, ROOT, *map(paragraph, "_a"), position={"type": "start"})[2:] == [b, c, d]
    assert len(append(notion, ROOT, paragraph("e"), position={"type": "end"})) == 1
    assert texts(notion) == list("_abcde")


def test_erasing_a_page_takes_its_subpages(notion):
    page = new_page(notion, "Page")
    notion.pages.update(ROOT, erase_content=True)
    assert notion.pages.retrieve(page)["in_trash"]


@pytest.mark.parametrize(
    "edit",
    [
        lambda notion, inner: notion.blocks.update(inner, **paragraph("b")),
        lambda notion, inner: notion.blocks.delete(inner),
        lambda notion, inner: append(notion, inner, paragraph("b")),
    ],
)
def test_a_nested_edit_moves_the_time_of_its_own_page_only(notion, clock, edit):
    page = new_page(notion, "Page")
    [inner] = append(notion, append(notion, page, paragraph())[0], paragraph("a"))
    clock.now += 125
    edit(notion, inner)
    assert notion.pages.retrieve(page)["last_edited_time"] == "2026-12-25T10:02:00.000Z"
    assert children(notion)[0]["last_edited_time"] == "2026-12-25T10:02:00.000Z"
    assert notion.pages.retrieve(ROOT)["last_edited_time"] == "2026-12-25T10:00:00.000Z"


def test_an_uploaded_file_is_signed_anew_on_each_read(sandbox, notion):
    sandbox.plant(ROOT, [{"image": {"type": "file", "file": {"url": "https://a.example/a.png"}}}])
    first, second = (children(notion)[0]["image"]["file"]["url"] for _ in range(2))
    assert first != second
    assert first.partition("?")[0] == second.partition("?")[0] == "https://a.example/a.png"


def test_search_sees_titles_only_and_late(notion, clock):
    def found(query):
        return [page["id"] for page in notion.search(query=query)["results"]]

    page = new_page(notion, "Ledger", children=[paragraph("cutover")])
    assert found("ledger") == []
    clock.now += 60
    assert (found("ledger"), found("cutover")) == ([page], [])
    notion.pages.update(page, in_trash=True)
    assert found("ledger") == [page]
    clock.now += 60
    assert found("ledger") == []


def test_search_pages_its_results(notion, clock):
    pages = {new_page(notion, "Note") for _ in range(3)}
    clock.now += 60
    first = notion.search(query="note", page_size=2)
    second = notion.search(query="note", start_cursor=first["next_cursor"])
    assert sorted(page["id"] for page in first["results"] + second["results"]) == sorted(pages)


def test_planting_ignores_request_limits(sandbox, notion):
    planted = [{"type": "hologram", "hologram": {"depth": 3}}, paragraph("a" * 5000)]
    ids = sandbox.plant(ROOT, planted + [paragraph()] * 150)
    listed = children(notion)
    assert (len(ids), [item["id"] for item in listed]) == (152, ids[:100])
    assert listed[0]["hologram"] == {"depth": 3}
    with pytest.raises(NotFound):
        sandbox.plant(ABSENT, planted)


STYLED = paragraph(run("b", bold=True), run("a*b", code=True), run("g", color="gray"))
NESTED = block("bulleted_list_item", "a", children=[block("to_do", "b", checked=True)])


@pytest.mark.parametrize(
    ("blocks", "v1", "v2"),
    [
        ([block("heading_2", "T"), paragraph()], "## T\n<empty-block/>", "## T\n\n<p />"),
        ([block("quote", "a\nb")], "> a<br>b", "> a<br />b"),
        ([paragraph("$5 <b> a|b > c_d")], r"\$5 \<b\> a\|b \> c_d", r"\$5 \<b> a|b > c_d"),
        ([paragraph("1. a"), paragraph("# b")], "1\\. a\n\\# b", "1\\. a\n\n\\# b"),
        ([NESTED, NESTED], "- a\n\t- [x] b\n- a\n\t- [x] b", "- a\n  - [x] b\n- a\n  - [x] b"),
        ([block("code", "a*", language="python")], "```python\na*\n```", "```py\na*\n```"),
        (
            [STYLED],
            '**b**`a*b`<span color="gray">g</span>',
            '<b>b</b><code>a*b</code><span color="gray">g</span>',
        ),
        (
            [block("toggle", "T", children=[paragraph("a")])],
            "<details>\n<summary>T</summary>\n\ta\n</details>",
            "<toggle>\nT\n\na\n\n</toggle>",
        ),
        (
            [table(row("a|b", "c"), has_column_header=True)],
            '<table header-row="true">\n<tr>\n<td>a\\|b</td>\n<td>c</td>\n</tr>\n</table>',
            "| a\\|b | c |\n| --- | --- |",
        ),
        (
            [paragraph(mention(ROOT))],
            '<mention-page url="URL">Memory</mention-page>',
            '<mention url="URL">Memory</mention>',
        ),
    ],
)
def test_markdown_dialects(notion, blocks, v1, v2):
    append(notion, ROOT, *blocks)
    url = "https://app.notion.com/p/" + ROOT.replace("-", "")
    assert markdown(notion) == v1.replace("URL", url)
    assert markdown(notion, markdown_version="v2") == v2.replace("URL", url)


@pytest.mark.parametrize(
    ("dialect", "tag"), [("v1", '<mention-page url="{}"/>'), ("v2", '<mention url="{}" />')]
)
def test_markdown_can_leave_out_the_titles_of_mentions(dialect, tag):
    notion = connect(Sandbox(mention_titles=False))
    page = new_page(notion, "Notes", children=[paragraph(mention(ROOT))])
    reply = notion.request(f"pages/{page}/markdown", "GET", query={"markdown_version": dialect})
    assert reply["markdown"] == tag.format(f"https://app.notion.com/p/{ROOT.replace('-', '')}")
    assert texts(notion, page) == ["Memory"]
