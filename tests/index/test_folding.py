"""Old rows move to subpages of `_index`, so that what a conversation loads does not grow."""

import logging

import pytest

from napsac import upkeep
from napsac.check import audit
from napsac.errors import NotionError
from napsac.format.housekeeping import QUIET_LINE
from napsac.markdown.blocks import own_text
from napsac.notion.pages import END
from napsac.store.index.layout import row_text
from tests.index.helpers import (
    aged,
    fetched,
    index_pages,
    names,
    on_index,
    places,
    plant,
    rows,
    write_elsewhere,
)
from tests.rewrite.people import block, bullet, paragraph
from tests.stopping import stopped_runs
from tests.world import DAY, MINUTE, World

pytestmark = pytest.mark.slow


def assert_in_order(world, paths):
    assert {path: len(titles) for path, titles in places(world).items()} == dict.fromkeys(paths, 1)
    assert world.paths() == sorted(paths)


def test_past_60_rows_the_oldest_move_unchanged_until_45_remain():
    world = aged(names("contacts", 59), "A")
    before = {own_text(row) for _, row in rows(world)}
    assert list(index_pages(world)) == ["_index"]
    world.memory.update("projects/new", "Text")
    assert on_index(world) == sorted([*names("contacts", 59)[15:], "projects/new"])
    assert places(world)["contacts/f0"] == ["_index/contacts"]
    assert places(world)["context/general"] == ["_index/context"]
    assert before < {own_text(row) for _, row in rows(world)}
    blocks = world.notion.children(world.id_of("_index"))
    assert [(one["type"], own_text(one)) for one in blocks[1:3]] == [
        ("heading_2", "contacts/"),
        ("paragraph", f"{QUIET_LINE} _index/contacts"),
    ]
    assert audit(world.memory, fix=True).fixed == []


def test_what_every_conversation_needs_stays_and_what_has_ended_goes_first():
    staying = ["context/preferences", "context/shared-memories", "profiles/email", "now/todo"]
    world = aged([*staying, *names("contacts", 53)], "A")
    world.memory.update("now/trip", "---\nttl: 1d\n---\nAway")
    world.memory.update("drafts/letter", "Dear")
    world.wait(2 * DAY)
    world.memory.update("contacts/new", "Text")
    assert set(staying) < set(on_index(world)) and len(on_index(world)) == 45
    assert {"now/trip", "drafts/letter"}.isdisjoint(on_index(world))


LARGE = {
    "many files": (names("contacts", 450), "About {path}"),
    "long descriptions": (names("contacts", 170), "{path} " + "is *long* " * 40),
    "many directories": ([f"client-{at}/f{n}" for at in range(90) for n in range(2)], "About"),
    "many profiles": ([*names("profiles", 90), *names("now", 90)], "About {path}"),
    "long paths": ([f"{'d' * 90}{at}/{'n' * 90}" for at in range(50)], "About"),
}


@pytest.mark.parametrize(("paths", "description"), LARGE.values(), ids=LARGE)
def test_the_start_is_within_3000_tokens_and_no_page_is_too_long(paths, description):
    world = aged(["context/preferences", *paths], description)
    world.memory.update(paths[0], "More", append=True)
    sizes = {title: len(fetched(world, page_id)) for title, page_id in index_pages(world).items()}
    assert sizes["_index"] <= 3_000 * 4 and max(sizes.values()) <= 45_000
    assert {"context/preferences", paths[0]} <= set(on_index(world))
    assert_in_order(world, ["context/general", "context/preferences", *paths])
    assert world.cold().init().status == "unchanged"
    assert audit(world.memory, select=["index-drift", "oversized-index"]).findings == []


def test_an_import_puts_each_row_straight_where_it_belongs(world):
    plant(world, names("contacts", 150))
    world.cold().init()
    sent = b"".join(request.content for request in world.wire.writes)
    assert sent.count(b"topic: f") == 150
    assert not any(request.method == "DELETE" for request in world.wire.writes[:-1])


def unfolded(count):
    """A memory as version 0.2 left it, with every row on `_index`."""
    world = World()
    world.memory.init()
    ids = plant(world, names("projects", count))
    world.wait(MINUTE)
    details = " — About {} · topic: {} · 2026-12-25"
    blocks = [
        {
            "type": "bulleted_list_item",
            "bulleted_list_item": {
                "rich_text": row_text(ids[path], details.format(path, path[9:]))
            },
        }
        for path in sorted(ids)
    ]
    world.sandbox.plant(world.id_of("_index"), [block("heading_2", "projects/"), *blocks])
    world.wait(DAY)
    return world


def test_the_first_write_to_a_large_old_memory_keeps_house_and_says_that_it_will_be_slow(caplog):
    world = unfolded(330)
    found = audit(world.memory, ignore=["near-duplicate"]).findings
    assert [(one.rule, one.severity, one.fixable) for one in found] == [
        ("oversized-index", "warning", True)
    ]
    with caplog.at_level(logging.WARNING):
        write_elsewhere(world)
    assert "_index" in caplog.text and "2 minutes" in caplog.text
    assert len(on_index(world)) == 45
    assert_in_order(world, ["context/general", *names("projects", 330)])


def test_housekeeping_that_is_due_is_no_finding_but_fix_does_it():
    world = unfolded(65)
    assert audit(world.memory).findings == []
    assert [one.message for one in audit(world.memory, fix=True).fixed] == ["Housekeeping is due."]
    assert len(on_index(world)) == 45


def test_a_row_with_a_persons_note_under_it_stays():
    world = unfolded(65)
    _, row = rows(world)[1]
    world.sandbox.plant(row["id"], [bullet("Ask Dana")])
    write_elsewhere(world)
    assert "projects/f0" in on_index(world) and "projects/f1" not in on_index(world)


def second_fold(**settings):
    world = aged([*names("contacts", 61), *names("projects", 30)], "A", **settings)
    for path in names("contacts", 15):
        world.memory.update(path, "More", append=True)
    assert len(on_index(world)) == 60
    world.wait(DAY)
    return world


@pytest.mark.parametrize("scene", [lambda: unfolded(60), second_fold], ids=["first", "later"])
def test_a_stop_at_any_request_loses_no_row_and_the_next_write_finishes(scene):
    world = scene()
    paths = world.paths()
    path = "contacts/f20" if "contacts/f20" in paths else "projects/f3"

    def edit(world):
        world.cold().update(path, "More", append=True)

    for stopped, outage in stopped_runs(world, edit, lost_replies=True):
        assert stopped.paths() == paths, outage
        write_elsewhere(stopped)
        assert [len(titles) for titles in places(stopped).values()] == [1] * len(paths), outage
        assert stopped.cold().init().status == "unchanged", outage


def test_a_stopped_import_of_rows_is_finished_by_the_next_write(world):
    paths = ["context/general", *plant(world, [*names("contacts", 160), *names("projects", 5)])]
    world.wait(MINUTE)
    for stopped, _ in stopped_runs(world, lambda world: world.cold().init()):
        write_elsewhere(stopped)
        assert_in_order(stopped, paths)


def test_a_workspace_that_takes_no_more_blocks_still_saves_and_keeps_rows_true():
    world = second_fold(block_allowance=400)
    with pytest.raises(NotionError):
        for _ in range(400):
            world.notion.insert(world.root, [paragraph("Filler")], END, list)
    text = "---\ndescription: New\n---\nWords of contacts/f20."
    result = world.memory.update("contacts/f20", text, keep=False)
    assert result.index_updated and not result.warning
    assert world.memory.list(topic="f20", dir="contacts").rows[0].description == "New"
    assert upkeep.status(world.memory).files["contacts/"] == 61
    assert all(row.updated for row in world.memory.list().rows)


def test_a_file_can_be_restored_where_no_more_blocks_are_taken():
    world = World(block_allowance=100)
    world.memory.init()
    world.memory.update("p/a", "Words")
    upkeep.forget(world.memory, "p/a")
    with pytest.raises(NotionError):
        for _ in range(100):
            world.notion.insert(world.root, [paragraph("Filler")], END, list)
    assert "_index is behind" in upkeep.restore(world.memory, "p/a").warning
    assert world.memory.get("p/a").content == "Words\n"


def test_the_to_do_list_stays_when_too_much_is_open():
    world = aged(["now/todo", *names("now", 100)])
    write_elsewhere(world)
    assert "now/todo" in on_index(world) and len(on_index(world)) <= 60
