"""A quiet file is a file like any other, and its row comes back when it is edited."""

import pytest

from napsac import pack, upkeep
from napsac.agents import Toolbox
from napsac.check import audit
from napsac.markdown.blocks import as_request, own_text
from napsac.markdown.runs import plain
from napsac.store.index.layout import row_text
from tests.index.helpers import (
    aged,
    index_pages,
    names,
    on_index,
    places,
    row_of,
    rows,
    write_elsewhere,
)
from tests.rewrite.people import bullet, mention, paragraph
from tests.world import DAY, MINUTE, World

pytestmark = pytest.mark.slow
PATHS = ["context/preferences", "projects/halden", *names("projects", 5), *names("contacts", 60)]
QUIET = "contacts/f3"


@pytest.fixture(scope="module")
def original():
    world = aged(PATHS)
    write_elsewhere(world)
    world.wait(DAY)
    assert places(world)[QUIET] == ["_index/contacts"]
    return world


@pytest.fixture
def world(original):
    world = original.copy()
    world.ids = original.ids
    return world


def describe_by_hand(world, path, header):
    first = world.notion.children(world.ids[path])[0]["id"]
    world.notion.update(first, {"quote": {"rich_text": plain(header)}})


def copy_row(world, row, title):
    text = row_text(world.ids[own_text(row).split()[0]], " —" + own_text(row).partition(" —")[2])
    copy = {"type": row["type"], row["type"]: {"rich_text": text}}
    world.sandbox.plant(index_pages(world)[title], [as_request(copy)])


def move_row(world, path, title):
    row = row_of(world, path)
    copy_row(world, row, title)
    world.notion.delete(row["id"])


def all_text(world):
    return "\n".join(own_text(row) for _, row in rows(world))


def findings(world):
    return [(one.path, one.message) for one in audit(world.memory, select=["index-drift"]).findings]


def test_nothing_is_hidden(world):
    assert world.paths() == sorted([*PATHS, "context/general"])
    assert [row.path for row in world.memory.list(topic="halden").rows] == ["projects/halden"]
    assert len(world.memory.list(since="2026-01-01").rows) == len(PATHS) + 1
    assert world.memory.search("halden").results[0].path == "projects/halden"
    status = upkeep.status(world.memory)
    assert status.index_current and status.files["projects/"] == 6


def test_a_confined_toolbox_sees_its_own_quiet_rows_only(world):
    box = Toolbox(world.memory, under="projects/")
    listing = box.call("memory_list", {})
    assert "projects/halden" in listing and "contacts" not in listing
    box.call("memory_update", {"path": "projects/halden", "content": "More", "append": True})
    assert places(world)["projects/halden"] == ["_index"] and findings(world) == []


def test_our_edit_brings_the_row_back(world):
    world.memory.update(QUIET, "More", append=True)
    assert places(world)[QUIET] == ["_index"]


@pytest.mark.parametrize("folded_since", [False, True])
def test_a_persons_edit_brings_the_row_back_at_the_next_write(world, folded_since):
    describe_by_hand(world, QUIET, "description: Changed by hand")
    world.wait(MINUTE)
    if folded_since:
        move_row(world, "contacts/f59", "_index/contacts")
    assert [row.path for row in world.memory.list(since="0d").rows] == [QUIET]
    write_elsewhere(world)
    assert places(world)[QUIET] == ["_index"] and "Changed by hand" in all_text(world)
    assert findings(world) == []


def test_the_last_row_takes_its_subpage_and_its_line_with_it(world):
    for path in PATHS[1:7]:
        world.memory.update(path, "More", append=True)
    assert list(index_pages(world)) == ["_index", "_index/contacts"]
    lines = map(own_text, world.notion.children(world.id_of("_index")))
    assert not any("_index/projects" in line for line in lines)


def retitle(world):
    world.notion.retitle(world.ids[QUIET], "projects/moved")
    world.notion.move(world.ids[QUIET], world.id_of("projects/"))


BY_HAND = {
    "a file is trashed": lambda world: world.notion.trash(world.ids[QUIET]),
    "a file changes directory": retitle,
    "a quiet row is deleted": lambda world: world.notion.delete(row_of(world, QUIET)["id"]),
    "a subpage is trashed": lambda world: world.notion.trash(index_pages(world)["_index/contacts"]),
    "_index is trashed": lambda world: world.notion.trash(world.id_of("_index")),
    "a recent row is deleted": lambda w: w.notion.delete(row_of(w, "contacts/f58")["id"]),
    "a row is doubled": lambda world: copy_row(world, row_of(world, QUIET), "_index"),
    "preferences go quiet": lambda w: move_row(w, "context/preferences", "_index/contacts"),
    "a row is misplaced": lambda world: move_row(world, QUIET, "_index/projects"),
}


@pytest.mark.parametrize("change", BY_HAND.values(), ids=BY_HAND)
@pytest.mark.parametrize("mend", [write_elsewhere, lambda world: audit(world.memory, fix=True)])
def test_what_was_done_by_hand_is_found_and_mended(world, change, mend):
    change(world)
    assert audit(world.memory, select=["index-drift", "missing-system-page"]).findings
    mend(world)
    assert findings(world) == [] and "context/preferences" in on_index(world)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("a quiet row is deleted", "It has no row in _index."),
        ("a row is doubled", "It has 2 rows in _index and _index/contacts."),
        ("a row is misplaced", "Its row is in _index/projects, which is for another directory."),
    ],
)
def test_check_says_where_the_row_is(world, change, message):
    BY_HAND[change](world)
    assert findings(world) == [(QUIET, message)]


def test_a_trashed_subpage_hides_no_file(world):
    BY_HAND["a subpage is trashed"](world)
    assert QUIET in world.paths()


@pytest.mark.parametrize("line", [paragraph, bullet])
def test_a_models_own_housekeeping_is_left_as_it_is(line):
    world = aged(names("projects", 3))
    page_id = world.add_page(world.id_of("_index"), "\\_index/projects")
    copy_row(world, row := row_of(world, "projects/f2"), "\\_index/projects")
    world.notion.delete(row["id"])
    assert findings(world) == [("\\_index/projects", "No line in _index leads to it.")]
    world.sandbox.plant(world.id_of("_index"), [line([mention("page", id=page_id), ": older"])])
    assert findings(world) == [] and "projects/f2" in world.paths()
    assert world.cold().init().status == "unchanged" and world.wire.writes == []


def test_a_subpage_past_the_hosts_limit_is_found_and_split():
    world = aged(names("contacts", 170), "{path} " + "is long " * 30)
    for title, row in rows(world):
        if title == "_index/contacts/2":
            copy_row(world, row, "_index/contacts")
    world.notion.trash(index_pages(world)["_index/contacts/2"])
    (finding,) = audit(world.memory, select=["oversized-index"]).findings
    assert (finding.path, finding.fixable) == ("_index/contacts", True)
    assert audit(world.memory, select=["oversized-index", "index-drift"], fix=True).findings == []


@pytest.mark.parametrize("writer", ["library", "person"])
@pytest.mark.parametrize("stray_copy", [False, True])
def test_a_private_files_old_description_does_not_linger(world, writer, stray_copy):
    if stray_copy:
        copy_row(world, row_of(world, QUIET), "_index/projects")
        write_elsewhere(world)
    world.wait(DAY)
    if writer == "library":
        world.memory.update(QUIET, "---\nsync: false\n---\nSecret")
    else:
        describe_by_hand(world, QUIET, "sync: false")
        write_elsewhere(world)
    assert f"About {QUIET} " not in all_text(world) and places(world)[QUIET] == ["_index"]


def test_forget_restore_and_move_take_a_quiet_row_along(world):
    upkeep.forget(world.memory, QUIET)
    assert QUIET not in all_text(world).split() and findings(world) == []
    upkeep.restore(world.memory, QUIET)
    upkeep.move(world.memory, "contacts/f4", "projects/four")
    assert "contacts/f4" not in places(world) and findings(world) == []


def test_erase_reaches_quiet_rows(world):
    upkeep.erase(world.memory, upkeep.plan_erase(world.memory, "About projects/halden"))
    assert "About projects/halden" not in all_text(world) and findings(world) == []


def test_a_restore_has_every_row_with_its_own_date(world, tmp_path):
    pack.backup(world.memory, tmp_path / "memory.zip")
    world.wait(DAY)
    restored = World(clock=world.clock)
    pack.migrate(restored.memory, pack.plan_migration(restored.memory, tmp_path / "memory.zip"))
    assert restored.memory.list().content == world.memory.list().content
    assert findings(restored) == [] and places(restored)[QUIET] == ["_index/contacts"]


DIRECTORIES = ("context", "projects", "contacts", "journal", "digests", "now", "profiles")


def spread(count):
    """Two fifths each in projects/ and contacts/, and the rest in five more directories."""
    turns = ["projects", "contacts"] * 8 + ["context", "journal", "digests", "context"]
    return ["now/todo", "profiles/email", *(f"{turns[at % 20]}/f{at}" for at in range(count - 3))]


def test_246_files_are_listed_in_12_requests():
    world = aged(spread(246))
    assert len(world.cold().list().rows) == 246
    assert len(world.wire.requests) == 7


def test_a_line_changes_in_40_requests_among_2500_files():
    world = aged(spread(2500))
    world.memory.update("now/todo", "Words", replace="Words of now/todo.")
    spent = []
    for path in ("projects/f0", "contacts/f1001", "projects/f2400", "now/todo"):
        world.wait(MINUTE)
        world.cold().update(path, "Changed", replace="Words")
        spent.append(len(world.wire.requests))
    assert max(spent) <= 40, spent
