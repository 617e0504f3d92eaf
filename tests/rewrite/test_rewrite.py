"""The diff writer on people's pages and on large ones."""

import json
import re

import pytest

from napsac import to_blocks
from napsac.errors import InvalidInput
from napsac.markdown.blocks import own_text, walk
from napsac.markdown.document import Document
from napsac.rewrite.diff import plan_rewrite
from tests.rewrite import people
from tests.rewrite.people import bullet, columns, paragraph, snapshot, subpage, toggle

PATH = "context/page"
WORDS = re.findall(r"[a-z]+word\b", json.dumps(people.one_of_each("")))


def plant(world, blocks):
    return world.add_page(world.id_of("context/"), PATH, blocks)


def rewrite(world, page_id, change):
    """The ids that were added, altered and removed."""
    before = snapshot(world, page_id)
    result = world.memory.update(PATH, change(world.memory.get(PATH).content))
    assert result.sha == world.memory.get(PATH).sha
    after = snapshot(world, page_id)
    altered = {key for key in before.keys() & after.keys() if before[key] != after[key]}
    return after.keys() - before.keys(), altered, before.keys() - after.keys()


@pytest.fixture
def rich(world):
    return plant(world, people.one_of_each(world.root))


@pytest.mark.slow
@pytest.mark.parametrize("respell", [str, lambda text: f"\n{text}\n\n".replace("\n", "\r\n")])
def test_the_same_text_sends_no_write(world, rich, respell):
    world.memory.init()
    page = world.memory.get(PATH)
    world.wait(30)
    result = world.cold().update(PATH, respell(page.content), sha=page.sha)
    assert (result.sha, result.warning, world.wire.writes) == (page.sha, None, [])


@pytest.mark.slow
@pytest.mark.parametrize("word", WORDS)
def test_changing_a_word_changes_nothing_else(world, rich, word):
    before = json.dumps(snapshot(world, rich))
    rewrite(world, rich, lambda text: re.sub(rf"\b{word}", "changed", text))
    assert json.dumps(snapshot(world, rich)) == re.sub(rf"\b{word}", "changed", before)


@pytest.mark.slow
def test_adding_a_line_anywhere_leaves_every_block(world, rich):
    paragraphs = world.memory.get(PATH).content.split("\n\n")
    before = snapshot(world, rich)
    for at in range(len(paragraphs), 0, -1):
        # A caption and a nested paragraph cannot be parted from their blocks.
        if not re.match(r" |\w+captionword|bookmarkword", "".join(paragraphs[at : at + 1])):
            paragraphs.insert(at, f"Added {at}")
            assert world.memory.update(PATH, "\n\n".join(paragraphs)).warning is None
    after = snapshot(world, rich)
    assert before.items() <= after.items()
    assert len(after) - len(before) == sum(one.startswith("Added") for one in paragraphs)


@pytest.mark.slow
@pytest.mark.parametrize(
    "word",
    [
        *("mentionword", "undercalloutword", "undertoggleword", "deepword", "underheadingword"),
        *("leftword", "rightword", "syncedword", "intabword", "indentedword", "seventhword"),
        *("secondword", "undertodoword", "cellword", "endword"),
    ],
)
def test_removing_a_line_removes_one_block(world, rich, word):
    added, altered, removed = rewrite(
        world, rich, lambda text: re.sub(rf".*\b{word}.*\n", "", text)
    )
    assert (added, altered, len(removed)) == (set(), set(), 1)
    assert not re.search(rf"\b{word}", world.memory.get(PATH).content)


@pytest.mark.slow
@pytest.mark.parametrize("word", ["headingword", "parentword", "imagecaptionword", "tabword"])
def test_removing_a_line_keeps_what_its_block_holds(world, rich, word):
    added, altered, removed = rewrite(
        world, rich, lambda text: re.sub(rf".*\b{word}.*\n", "", text)
    )
    assert (added, len(altered), removed) == (set(), 1, set())


def test_a_list_that_starts_at_five_grows_natively(world, rich):
    (added,), altered, removed = rewrite(
        world, rich, lambda text: text.replace("seventhword", "seventhword\n8. eighth")
    )
    assert snapshot(world, rich)[added][1] == "numbered_list_item"
    assert not altered and not removed


@pytest.mark.slow
@pytest.mark.parametrize(
    "text",
    [
        "5. new\n6. a\n7. b\n",
        "6. b\n",
        "1. a\n2. b\n",
        "5. b\n6. a\n",
        "- c\n\n  5. a\n  6. b\n",
        "5. a\n9. b\n",
    ],
)
def test_a_list_that_starts_at_five_takes_any_numbers(world, text):
    page_id = plant(world, [people.numbered("a", list_start_index=5), people.numbered("b")])
    rewrite(world, page_id, lambda _: text)
    assert world.memory.get(PATH).content == text


@pytest.fixture
def synced_twice(world):
    page_id = plant(world, [people.bare("synced_block", paragraph("at nine"), synced_from=None)])
    source = {"type": "block_id", "block_id": world.notion.children(page_id)[0]["id"]}
    world.sandbox.plant(page_id, [people.bare("synced_block", synced_from=source)])
    return world.memory


@pytest.mark.parametrize("text", ["at nine\n\nother words\n", "at nine\n"])
def test_a_copy_of_a_block_on_the_same_page_can_go(synced_twice, text):
    result = synced_twice.update(PATH, text)
    page = synced_twice.get(PATH)
    assert (page.content, page.sha, result.warning) == (text, result.sha, None)


def test_an_edit_that_would_change_both_copies_is_refused(synced_twice):
    with pytest.raises(InvalidInput, match="synced block"):
        synced_twice.update(PATH, "at nine\n\nat ten")
    assert synced_twice.get(PATH).content == "at nine\n\nat nine\n"


@pytest.mark.parametrize("gone", ["1. a\n", "2. b\n", "1. a\n2. b\n"])
def test_the_other_items_keep_their_numbers_when_one_goes(world, gone):
    text = "1. a\n2. b\n3. c\n"
    world.memory.update(PATH, text)
    world.memory.update(PATH, "", replace=gone)
    assert world.memory.get(PATH).content == text.replace(gone, "")


def test_a_list_that_is_renumbered_by_its_text_keeps_its_blocks(world):
    page_id = plant(world, to_blocks("1. a\n2. b\n3. c"))
    added, altered, removed = rewrite(world, page_id, lambda _: "1. b\n2. c")
    assert (added, altered, len(removed)) == (set(), set(), 1)


@pytest.mark.parametrize("text", ["+ about 500", "- 500", "+ 600"])
def test_a_bullets_sign_is_edited_in_place_and_its_grey_does_not_spread(world, text):
    page_id = plant(world, to_blocks("+ 500"))
    added, altered, removed = rewrite(world, page_id, lambda _: text)
    assert (added, len(altered), removed) == (set(), 1, set())
    assert world.memory.get(PATH).content == f"{text}\n"
    [saved] = world.notion.children(page_id)
    assert saved["bulleted_list_item"]["rich_text"][-1]["annotations"]["color"] == "default"


def test_a_moved_block_keeps_its_kind_colour_and_mentions(world):
    date = people.mention("date", start="2027-01-05")
    page_id = plant(world, [people.callout(["Due ", date]), paragraph("a"), paragraph("b")])
    original = next(iter(snapshot(world, page_id).values()))
    world.memory.update(PATH, "a\n\nb\n\n> 💡 Due 2027-01-05")
    assert list(snapshot(world, page_id).values())[-1] == original


def test_nothing_is_added_inside_a_synced_copy(world):
    synced = people.bare("synced_block", bullet("a"), bullet("b"), synced_from=None)
    (original,) = world.sandbox.plant(world.add_page(world.root, "Elsewhere"), [synced])
    source = {"type": "block_id", "block_id": original}
    plant(world, [people.bare("synced_block", synced_from=source)])
    with pytest.raises(InvalidInput, match="synced block"):
        world.memory.update(PATH, "- a\n- between\n- b")
    world.memory.update(PATH, "- a\n- b\n- after")
    assert world.memory.get(PATH).content == "- a\n- b\n- after\n"
    assert [*map(own_text, world.notion.children(original))] == ["a", "b"]


@pytest.mark.parametrize(
    "header",
    [
        [people.block("quote", "tags: a"), people.block("quote", "ttl: 9d")],
        [paragraph("Tags: a")],
        [paragraph(""), people.block("quote", "tags: a ttl: 9d")],
    ],
)
def test_a_header_in_another_writers_form_is_edited_in_place(world, header):
    page_id = plant(world, [*header, paragraph("Body")])
    added, altered, removed = rewrite(world, page_id, lambda text: text.replace(": a", ": b"))
    assert (added, len(altered), removed) == (set(), 1, set())


@pytest.mark.slow
@pytest.mark.parametrize(
    "wrap",
    [
        lambda *kept: [*kept],
        lambda *kept: [toggle("Old", toggle("Older", paragraph("Oldest"), *kept))],
        lambda *kept: [toggle("", *kept)],
        lambda *kept: [columns([paragraph("Old")], [paragraph("Older"), *kept])],
        lambda *kept: [people.block("heading_1", "Old", *kept, is_toggleable=True)],
    ],
)
def test_subpages_and_databases_outlive_the_text_around_them(world, wrap):
    page_id = plant(world, [paragraph("Old"), *wrap(subpage("Notes"), people.database("Tasks"))])
    result = world.memory.update(PATH, "# New")
    kinds = [kind for _, kind, _ in snapshot(world, page_id).values()]
    assert {"child_page", "child_database"} <= set(kinds)
    assert "Notes" in result.warning and "Tasks" in result.warning
    page = world.memory.get(PATH)
    assert "New" in page.content and "Old" not in page.content
    assert page.sha == result.sha
    assert not world.memory.update(PATH, "# New").changed


def test_text_moves_around_an_uploaded_file(world):
    page_id = plant(world, [people.upload("pdf"), paragraph("a"), paragraph("b")])
    rewrite(world, page_id, lambda text: "a\n\nb\n\n" + text.split("\n")[0])
    assert [kind for _, kind, _ in snapshot(world, page_id).values()][-1] == "pdf"


@pytest.mark.parametrize("form", ["{}\nA note", "- {}", "> See {}", "Other words"])
def test_an_upload_stays_whatever_the_text_says(world, form):
    page_id = plant(world, [toggle("Scans", people.upload("image"))])
    text = form.format("[Image]")
    assert "[Image]" in world.memory.update(PATH, text).warning
    assert not world.memory.update(PATH, text).changed
    assert "image" in [kind for _, kind, _ in snapshot(world, page_id).values()]


@pytest.mark.parametrize("gone", range(3))
def test_of_uploads_that_read_alike_only_the_one_left_out_loses_its_caption(world, gone):
    page_id = plant(world, [people.upload("image", f"Figure {at}") for at in range(3)])
    ids = list(snapshot(world, page_id))
    changes = rewrite(world, page_id, lambda text: text.replace(f"[Image]\n\nFigure {gone}", ""))
    assert changes == (set(), {ids[gone]}, set())


def test_an_unrelated_branch_is_replaced_whole(world):
    old, new = ("".join(f"{'  ' * bool(at)}- {w}{at}\n" for at in range(30)) for w in "ab")
    world.memory.update(PATH, f"Intro\n\n{old}")
    world.cold().update(PATH, f"Intro\n\n{new}", keep=False)
    assert [write.method for write in world.wire.writes] == ["PATCH", "DELETE"]


def nested(levels, word="level"):
    return "".join(f"{'  ' * at}- {word} {at}\n" for at in range(levels))


def rows(count, indent=""):
    body = "".join(f"{indent}| row {at} | x |\n" for at in range(count))
    return f"{indent}| a | b |\n{indent}|---|---|\n{body}"


LARGE = {
    "long line": "😀 x " * 3000 + "end\n",
    "250 blocks": "".join(f"- x {at}\n" for at in range(250)),
    "120 children": "- a\n" + "".join(f"  - x {at}\n" for at in range(120)) + "- b\n",
    "250 rows": rows(250),
    "table three levels down": "- a\n  - b\n\n" + rows(120, "    "),
    "1,230 in three levels": "".join(f"- x {at}\n" + "  - y\n" * 40 for at in range(30)),
    "50 levels": nested(50, "x"),
}


@pytest.mark.parametrize("text", LARGE.values(), ids=LARGE)
@pytest.mark.slow
def test_large_text_is_created_edited_and_written_over_a_page(world, text):
    changed = "z".join(text.rsplit("x", 1))
    for path, content in ((PATH, text), (PATH, changed), ("context/general", text)):
        world.wire.requests.clear()
        result = world.memory.update(path, content, keep=False)
        assert content != changed or len(world.wire.writes) <= 2
        page = world.memory.get(path)
        assert (page.content, page.sha) == (content, result.sha)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["250 blocks", "120 children", "table three levels down"])
def test_a_plan_knows_how_many_requests_it_takes(world, name):
    page_id = plant(world, to_blocks("Old\n\n# Gone\n\n> Edited"))
    old = Document.from_blocks(world.notion.tree(page_id))
    steps = plan_rewrite(page_id, old, Document.from_text(f"{LARGE[name]}\n> Changed")).steps
    world.wire.requests.clear()
    world.memory.workspace.notion.apply(steps)
    assert steps.requests == len(world.wire.requests)


@pytest.mark.parametrize("form", ["```\n{}```\n", "{}"], ids=["one code block", "one paragraph"])
@pytest.mark.slow
def test_a_megabyte_is_saved_and_then_left_alone(world, form):
    text = form.format("".join(f"línea {at:06} {'x' * 85}\n" for at in range(10_400)))
    result = world.memory.update(PATH, text)
    page = world.memory.get(PATH)
    assert page.sha == result.sha
    assert page.content.replace("```", "").split() == text.replace("```", "").split()
    assert not world.memory.update(PATH, text).changed


@pytest.mark.slow
def test_a_block_larger_than_a_request_survives_an_edit_beside_it(world):
    runs = [people.text(f"w{at} ", bold=bool(at % 2)) for at in range(300)]
    page_id = plant(world, [paragraph([*runs, "end"]), paragraph("Small")])
    added, altered, removed = rewrite(world, page_id, lambda text: text.replace("Small", "Tiny"))
    assert (added, len(altered), removed) == (set(), 1, set())


@pytest.mark.slow
def test_a_page_nested_past_the_limit_can_still_be_appended_to(world):
    deep = bullet("bottom")
    for at in range(70):
        deep = bullet(f"level {at}", deep)
    page_id = plant(world, [deep])
    added, altered, removed = rewrite(world, page_id, lambda text: f"{text}- more")
    assert (len(added), altered, removed) == (1, set(), set())


@pytest.mark.parametrize(
    ("text", "limit"), [(nested(51), "50"), ("é" * 524_289, "1 MB")], ids=["deep", "long"]
)
def test_text_past_a_limit_is_refused_before_any_request(world, text, limit):
    with pytest.raises(InvalidInput, match=limit):
        world.memory.update(PATH, text)
    assert not world.wire.requests


def test_reading_follows_every_cursor(world):
    text = LARGE["250 blocks"].replace("- x 200\n", LARGE["120 children"].removesuffix("- b\n"))
    page_id = plant(world, to_blocks(text))
    assert len([*walk(world.notion.tree(page_id))]) == 370
    assert world.memory.get(PATH).content == text


@pytest.mark.slow
def test_a_persons_edit_during_a_large_rewrite_survives_in_a_line_that_it_does_not_change(world):
    def text(verb, middle):
        return "".join(f"- {middle}\n" if at == 20 else f"- Dana {verb} {at}\n" for at in range(40))

    page_id = plant(world, to_blocks(text("approves", "Alarm code 4471")))
    theirs = world.notion.children(page_id)[20]["id"]
    change = {"bulleted_list_item": {"rich_text": [people.text("Alarm code 9")]}}
    world.wire.after_write = lambda: world.notion.update(theirs, change)
    world.memory.update(PATH, text("rejects", "Alarm code 4471"))
    assert world.memory.get(PATH).content == text("rejects", "Alarm code 9")
