import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from napsac.format.header import Header, split_frontmatter
from napsac.format.header_quotes import read_quotes, read_tags_paragraph


def header(text):
    return Header(tuple(text.split("\n")))


@pytest.mark.parametrize(
    "typed",
    [
        "tags: tea, green tea",
        "tags: tea,green tea,",
        "tags: [tea, 'green tea'] # drinks",
        'tags: "tea, green tea"',
        "tags: 'tea', \"green\\x20tea\"",
        "tags: [tea, green tea] #drinks",
        "tags: tea，green tea、tea",
        "Tags:\n  - tea\n  - green tea",
        "tags:\n- tea\n# more\n- green tea\nttl: 9d",
        "  tags: tea, green tea\n  ttl: 9d",
    ],
)
def test_tags_in_every_spelling(typed):
    assert header(typed).items("tags") == ["tea", "green tea"]


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("Plan: phase two", "Plan: phase two"),
        ("https://example.com/#a", "https://example.com/#a"),
        ("@ana *and* {braces", "@ana *and* {braces"),
        ("007", "007"),
        ('"Quoted: once"', "Quoted: once"),
        ('"a" or "b"', '"a" or "b"'),
        (">-\n  folded\n  text", "folded text"),
        ("null", ""),
    ],
)
def test_values_need_not_be_yaml(typed, value):
    found, body = split_frontmatter(f"---\ntopic: {typed}\ntags: a\n---\nBody")
    assert (found.text("topic"), found.items("tags"), body) == (value, ["a"], "Body")


@pytest.mark.parametrize(
    "typed",
    ["sync: false", "Sync: No", "sync:'off' # mine", "sync: false\nsync: true", "sync:\n  false"],
)
def test_any_false_sync_is_private(typed):
    assert header(typed).private_line


def test_other_syncs_are_not_private():
    assert not header("sync: true").private_line
    assert header("tags: a").sync_is_readable
    assert not header("sync: sometimes").sync_is_readable


@pytest.mark.parametrize(
    "text", ["---\nProse between rules\n---\n", "---\ntags: a\n", "Intro\n---\ntags: a\n---\n", ""]
)
def test_what_is_not_frontmatter(text):
    assert split_frontmatter(text) == (None, text)


@pytest.mark.parametrize(
    ("quotes", "lines", "taken"),
    [
        (["tags: a\nowner: Ana", "ttl: 9d"], ("tags: a", "owner: Ana"), 1),
        (["tags: a<br>ttl: 9d"], ("tags: a", "ttl: 9d"), 1),
        (["owner: Ana", "TTL: 9d", "Less is more."], ("owner: Ana", "TTL: 9d"), 2),
        (["tags: a", "Note: call first"], ("tags: a",), 1),
        (["owner: Ana tags: a ttl: 9d"], ("owner: Ana", "tags: a", "ttl: 9d"), 1),
    ],
)
def test_header_quotes(quotes, lines, taken):
    assert read_quotes(quotes) == (Header(lines), taken)


@pytest.mark.parametrize(
    "quote", ["Less is more.", "Ana: ship it", "Ana: mind the tags: all", "tags: a\nand prose", ""]
)
def test_a_quotation_is_no_header(quote):
    assert read_quotes([quote]) == (None, 0)


@pytest.mark.parametrize(
    ("typed", "items"),
    [
        ("[\"a, b\", 007, 'Ada''s']", ["a, b", "007", "Ada's"]),
        ("Ada's, Bob's", ["Ada's", "Bob's"]),
        ("[Ada's, b: c, *d]", ["Ada's", "b: c", "*d"]),
    ],
)
def test_a_list_is_read_as_yaml_where_it_is_yaml(typed, items):
    assert header(f"related: {typed}").items("related") == items


def test_tags_paragraph():
    assert read_tags_paragraph("TAGS: a, b").items("tags") == ["a", "b"]
    assert read_tags_paragraph("Tags are useful: a") is None


def test_edits_leave_other_lines_as_typed():
    typed = header("Tags:\n  - a\nowner:  Ana\nttl: 1d\nttl: 2d")
    assert typed.setting("tags", "b").lines[:2] == ("Tags: b", "owner:  Ana")
    assert typed.setting("topic", "c").lines == (*typed.lines, "topic: c")
    assert typed.without("ttl").lines == typed.lines[:3]


def test_merging_replaces_in_place_and_keeps_nested_values():
    merged = header("tags: a\nowner: Ana").merged_with(header("links:\n  wiki: b\ntags: c"))
    assert merged == header("tags: c\nowner: Ana\nlinks:\n  wiki: b")


FRAGMENTS = [
    "tags:",
    "sync: false",
    "ttl: ",
    "x:",
    "a",
    " ",
    "  ",
    "\n",
    "- ",
    "#",
    "[",
    '"',
    "<br>",
]


@pytest.mark.slow
@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=12).map("".join))
def test_any_header_can_be_edited_and_merged(typed):
    one = header(typed)
    assert one.setting("ttl", "9d").fields == one.fields | {"ttl": "9d"}
    assert "tags" not in one.without("tags").fields
    merged = header("topic: z").merged_with(one)
    assert merged.fields == {"topic": "z"} | one.fields
    assert merged.private_line == one.private_line


def test_an_indented_sync_false_is_private_as_it_is_to_pack():
    assert Header(("topic: health", "metadata:", "  sync: false")).private_line
    assert not Header(("topic: health", "metadata:", "  sync: true", "async: false")).private_line
