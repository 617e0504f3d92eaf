"""Seeded random documents and pages."""

import re
from html import unescape

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from napsac import to_blocks
from napsac.markdown.respelling import altered_lines
from tests.markdown.helpers import (
    PAGE_ID,
    bare,
    body,
    bullet,
    grey,
    html,
    mention,
    paragraph,
    read,
    round_trip,
    shown,
    text,
)

pytestmark = pytest.mark.slow
seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=150,
    suppress_health_check=list(HealthCheck),
)

MARKS = [*"*_~`[]()<>\\&:!#|=", "**", "~~", "![", "--", "$$", "&amp;"]
MARKS += ["<b>", "<em>", "</em>", "<br>", "<!--", "-->"]
LINKS = ["https://example.com/a_b", "https://example.com/(a) b", "mailto:a@example.com"]
OPENERS = [
    "- ",
    "1. ",
    "3. ",
    "> ",
    "# ",
    "- [ ] ",
    "```",
    "---",
    "    ",
    "[x]: /u",
    "-|-",
    "tags: ",
]
WORDS = ["word", "snake_case", "注意：", "😀", "www.example.com", "[a](a.md)", LINKS[0]]
SPACES = [" ", " ", "\n", "\n\n", "\t", "\xa0", "\u2028", "\ufeff"]


def joined(parts, most, between=""):
    return st.lists(parts, min_size=1, max_size=most).map(between.join)


fragments = st.sampled_from(MARKS + OPENERS + WORDS + SPACES)
styles = st.sets(st.sampled_from(["bold", "italic", "strikethrough", "code"]), max_size=2)
items = st.builds(
    lambda content, chosen, link, color: text(content, *chosen, link=link, color=color),
    joined(fragments, 4),
    styles,
    st.sampled_from([None] * 6 + LINKS),
    st.sampled_from(["default", "default", "gray"]),
) | st.builds(mention, st.just("page"), st.just({"id": PAGE_ID}), joined(fragments, 2))
rich_texts = st.lists(items, max_size=3)
rows = st.builds(bare, st.just("table_row"), cells=st.lists(rich_texts, min_size=2, max_size=2))
PARENTS = ["paragraph", "bulleted_list_item", "numbered_list_item", "to_do", "quote", "callout"]
leaves = st.one_of(
    st.builds(bare, st.sampled_from([*PARENTS, "heading_1", "heading_4"]), rich_text=rich_texts),
    st.builds(bare, st.just("code"), rich_text=rich_texts, caption=rich_texts),
    st.builds(bare, st.just("image"), external=st.just({"url": LINKS[0]}), caption=rich_texts),
    st.builds(bare, st.just("table"), children=st.lists(rows, min_size=1, max_size=2)),
    st.builds(bare, st.just("equation"), expression=joined(fragments, 3)),
    st.builds(bare, st.just("child_page"), title=joined(fragments, 2)),
    st.just(bare("divider")),
)
blocks = st.recursive(
    leaves,
    lambda children: st.builds(
        bare,
        st.sampled_from([*PARENTS, "column"]),
        rich_text=rich_texts,
        children=st.lists(children, max_size=2),
    ),
    max_leaves=4,
)


def nested(marker, markdown):
    return marker + markdown.replace("\n", "\n" + (marker if marker == "> " else " " * len(marker)))


phrases = st.builds(
    str.format,
    st.sampled_from(
        ["{}", "**{}**", "*{}*", "~~{}~~", "`{}`", "[{}](b.md)", "[{}](http://a.io/b)"]
    ),
    st.sampled_from(["word", "two words", "snake_case", "a * b", "$5", "C:\\Users", "注意", "R&D"]),
)
sections = st.recursive(
    st.builds(
        str.format,
        st.sampled_from(["{}", "## {}", "##### {}", "```sh\n{}\n```", "| h |\n|---|\n| {} |"]),
        joined(phrases, 4, " "),
    ),
    lambda inner: st.builds(nested, st.sampled_from(["- ", "1. ", "> "]), joined(inner, 3, "\n\n")),
    max_leaves=5,
)


@seeded
@given(joined(sections, 3, "\n\n"))
def test_well_formed_markdown_renders_the_same_after_a_round_trip(markdown):
    assert html(round_trip(markdown)) == html(markdown)


@seeded
@given(joined(fragments, 25))
def test_any_text_keeps_its_words_and_settles_in_one_trip(markdown):
    back = round_trip(markdown)
    assert read(*to_blocks(markdown)) == back
    assert back.count("word") >= markdown.count("word")


@seeded
@given(st.lists(blocks, max_size=3))
def test_writing_a_pages_own_text_changes_no_block(page):
    assert read(*page) == read(*page, paragraph())


typed_runs = st.lists(
    st.tuples(joined(st.sampled_from([*MARKS, "word", " "]), 3), styles), max_size=4
)


@seeded
@given(typed_runs)
def test_every_character_of_a_persons_styled_text_is_saved_again(runs):
    page = paragraph("See ", *(text(content, *chosen) for content, chosen in runs), ".")
    [saved] = to_blocks(read(page))
    # Emphasis on bare symbols reads like `*(*`, and in new text those stars are characters.
    pattern = "".join(
        rf"\**{re.escape(char)}\**" if chosen & {"bold", "italic"} else re.escape(char)
        for content, chosen in runs
        for char in content
    )
    assert re.fullmatch(rf"See {pattern}\.", shown(saved))


@seeded
@given(typed_runs)
def test_github_adds_nothing_to_a_persons_text_and_hides_only_unescaped_marks(runs):
    """It takes some marks for markup that are text to us, as in `\\(a*b*c\\)` or `>= 5`."""
    markdown = read(paragraph(*(text(content, *chosen) for content, chosen in runs)))
    visible = unescape(re.sub("<[^>]*>", "", html(markdown)))
    typed = "".join(content for content, _ in runs)
    may_be_hidden = set(re.sub(r"\\[*_~>]", "", markdown)) & set("\\*_~>") | set("\\ ")
    pattern = "".join(re.escape(char) + "?" * (char in may_be_hidden) for char in typed)
    assert re.fullmatch(pattern, visible.replace("\n", ""))


@seeded
@given(joined(st.sampled_from([*MARKS, "word", " ", "\\", ".", "/"]), 10))
def test_what_a_person_typed_is_saved_again_as_it_was(typed):
    [saved] = to_blocks(read(paragraph(f"See {typed}.")))
    assert shown(saved) == f"See {typed}."


@seeded
@given(joined(st.sampled_from([*MARKS, "word", " ", "\\", ".", "/"]), 10))
def test_any_line_comes_back_with_its_own_characters(typed):
    line = f"See {typed}."
    back = round_trip(line)
    [saved] = to_blocks(line)
    has_markup = any(item.keys() > {"type", "text"} for item in body(saved)["rich_text"])
    assert back == f"{line}\n" or has_markup
    assert shown(to_blocks(back)[0]) == shown(saved)
    assert altered_lines(line, back) == []


indented_lines = st.builds(
    str.__add__,
    st.sampled_from(["", "", "  ", "    ", "\t"]),
    st.sampled_from(["a:", "k: v", "- x", "+ 5", "1. a", "7. c", "# c", "def f():", "", "> q"]),
)


@seeded
@given(joined(indented_lines, 6, "\n"))
def test_any_indents_settle_in_one_trip_and_can_be_typed_in_notion(markdown):
    assert read(*to_blocks(markdown)) == round_trip(markdown)
    for typed in (text(markdown), grey(markdown)):
        assert read(paragraph(typed), bullet(typed, children=[bullet("x")])).endswith("- x\n")
