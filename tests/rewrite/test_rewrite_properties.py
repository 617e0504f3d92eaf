"""Any text over any page, with the page watched after every write."""

import pytest
from hypothesis import HealthCheck, Phase, assume, given, settings
from hypothesis import strategies as st

from napsac import to_blocks, to_markdown
from napsac.markdown.blocks import SUBPAGES
from tests.rewrite import people
from tests.world import World

pytestmark = pytest.mark.slow

PATH = "context/page"
quick = settings(
    max_examples=20,
    derandomize=True,
    database=None,
    phases=[Phase.generate],
    deadline=None,
    suppress_health_check=list(HealthCheck),
)

# Few words, so that old and new share lines, repeat them and hold them in another order.
words = st.sampled_from(["ant", "bee", "cat", "ant bee", "**dog** eel", "[fox](https://x.test/a)"])
FORMS = [
    *(
        "{}",
        "{}\n",
        "- {}",
        "  - {}",
        "    - {}",
        "  {}",
        "+ {}",
        "1. {}",
        "2. {}",
        "   1. {}",
        "\n7. {}",
    ),
    *("- [ ] {}", "- [x] {}", "# {}", "##### {}", "> {}", "> - {}", ">", "-", "", "***"),
    *("```\n{}\n```", "```jsx\n{}\n```", "\n$$\n{}\n$$\n", "\n<div>{}</div>\n"),
    *("\n| {} | b |\n|---|---|", "| {} | d |", "\n![{}](https://x.test/a.png)\n", "> tags: {}"),
]
lines = st.builds(str.format, st.sampled_from(FORMS), words)
headers = st.sampled_from(
    ["", "", "---\ntags: a\n---\n", "---\ntags: a\nttl: 9d\n---\n", "---\nx:\n  y: 1\n---\n"]
)
texts = st.builds(lambda top, rest: top + "\n".join(rest), headers, st.lists(lines, max_size=10))

plain_words = st.sampled_from(["ant", "bee", "cat", "ant bee", "dog\neel", "fox", ""])
leaves = st.one_of(
    *(st.builds(make, plain_words) for make in (people.paragraph, people.bullet, people.numbered)),
    st.builds(people.subpage, st.sampled_from(["One", "Two"])),
    st.builds(people.upload, st.just("image"), plain_words),
    st.sampled_from(
        [
            people.database("Tasks"),
            people.numbered("gnu", list_start_index=4),
            people.table(["ant", "bee"], ["cat", "dog"]),
            people.block("code", "ant", language="c", caption=[people.text("bee")]),
        ]
    ),
)


def containers(inner):
    some = st.lists(inner, min_size=1, max_size=3)
    holders = [people.toggle, people.callout, people.paragraph, people.bullet, people.numbered]
    return st.one_of(
        st.builds(lambda make, w, c: make(w, *c), st.sampled_from(holders), plain_words, some),
        st.builds(
            lambda w, c: people.block("heading_1", w, *c, is_toggleable=True), plain_words, some
        ),
        st.builds(people.columns, some, some),
        st.builds(lambda c: people.bare("synced_block", *c, synced_from=None), some),
        st.builds(lambda w, c: people.bare("tab", people.paragraph(w, *c)), plain_words, some),
    )


pages = st.lists(st.recursive(leaves, containers, max_leaves=5), max_size=4)


def edited(draw, text):
    result = text.split("\n")
    for _ in range(draw(st.integers(1, 3))):
        at, to = (draw(st.integers(0, len(result))) for _ in range(2))
        taken = result[at : at + draw(st.integers(0, 2))]
        del result[at : at + len(taken)]
        result[to:to] = draw(st.sampled_from([[], taken, [draw(lines)], ["", draw(lines), ""]]))
    return "\n".join(result)


def bare_lines(text):
    """A line's number and nesting depend on its neighbours, which come and go."""
    return {line.lstrip(" >+-0123456789.") for line in text.split("\n")} - {"", "***"}


def check_rewrite(blocks, make_text):
    world = World()
    page_id = world.add_page(world.add_page(world.root, "context/"), PATH, blocks)
    old = world.memory.get(PATH).content
    text = make_text(old)
    wanted = to_markdown(to_blocks(text))
    assume(bare_lines(wanted))
    before = people.snapshot(world, page_id)
    moments = []
    world.wire.after_write = lambda: moments.append(to_markdown(world.notion.tree(page_id)))

    result = world.memory.update(PATH, text)

    page = world.memory.get(PATH)
    assert result.sha == page.sha
    for moment in moments:
        assert bare_lines(old) & bare_lines(wanted) <= bare_lines(moment)
    after = people.snapshot(world, page_id)
    assert {key for key, (_, kind, _) in before.items() if kind in SUBPAGES} <= set(after)
    if not result.warning:
        assert page.content == wanted
    world.wire.requests.clear()
    assert not world.memory.update(PATH, text).changed
    assert not world.wire.writes


@quick
@given(texts, texts)
def test_any_text_becomes_any_other(old, new):
    check_rewrite(to_blocks(old), lambda _: new)


@quick
@given(texts, st.data())
def test_any_small_edit_of_a_text(old, data):
    check_rewrite(to_blocks(old), lambda text: edited(data.draw, text))


@quick
@given(pages, st.data())
def test_any_small_edit_of_a_persons_page(blocks, data):
    check_rewrite(blocks, lambda text: edited(data.draw, text))


@quick
@given(pages, texts)
def test_any_text_over_a_persons_page(blocks, new):
    check_rewrite(blocks, lambda _: new)


@quick
@given(pages)
def test_an_append_leaves_every_block_of_a_persons_page(blocks):
    world = World()
    page_id = world.add_page(world.add_page(world.root, "context/"), PATH, blocks)
    before = people.snapshot(world, page_id)
    result = world.memory.update(PATH, "- new fact", append=True)
    page = world.memory.get(PATH)
    assert page.content.endswith("- new fact\n")
    assert page.sha == result.sha
    after = people.snapshot(world, page_id)
    assert {key: after.get(key) for key in before} == before
