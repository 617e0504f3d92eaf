"""A page keeps its own date through an import, a restore or a move, until it is really edited."""

from datetime import date

import pytest

from napsac import upkeep
from napsac.agents.anthropic import NotionMemoryTool
from napsac.pack import backup
from tests.pack.helpers import move_in, write
from tests.world import DAY, World

pytestmark = pytest.mark.slow

PATH, TEXT = "projects/lease", "---\nttl: 30d\n---\n- Rent is 900\n"
LONG_AGO, TODAY = date(2026, 12, 25), date(2027, 2, 3)


def imported(world, folder):
    world.wait(40 * DAY)
    text = TEXT.replace("ttl", f"updated: {LONG_AGO}\nttl")
    move_in(world, write(folder, {f"{PATH}.md": text}))
    return world


def restored(world, folder):
    world.memory.update(PATH, TEXT)
    upkeep.note(world.memory, "fares", "€1")
    world.wait(40 * DAY)
    backup(world.memory, folder / "memory.zip")
    other = World(clock=world.clock)
    other.memory.init()
    move_in(other, folder / "memory.zip")
    assert other.memory.list().rows == world.memory.list().rows
    return other


def moved(world, _):
    world.memory.update("old/lease", TEXT)
    world.wait(40 * DAY)
    upkeep.move(world.memory, "old/lease", PATH)
    return world


def date_of(world, path=PATH):
    return next(row.updated for row in world.memory.list().rows if row.path == path)


def append_with_sha(memory):
    sha = memory.update(PATH, "- Renewed", append=True).sha
    assert sha == memory.get(PATH).sha


def forget_and_restore(memory):
    upkeep.forget(memory, PATH)
    upkeep.restore(memory, PATH)


def edit_as_claude(memory):
    edit = {"path": f"/memories/{PATH}.md", "old_str": "900", "new_str": "950"}
    NotionMemoryTool(memory).call({"command": "str_replace", **edit})


EDITS = {
    "append": append_with_sha,
    "remember": lambda memory: memory.remember(PATH, "Renewed"),
    "change": lambda memory: memory.change(PATH, "900", "950"),
    "restore": forget_and_restore,
    "memory tool": edit_as_claude,
}


@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
@pytest.mark.parametrize("arrival", [imported, restored, moved])
def test_an_edit_on_the_same_day_renews_it(world, tmp_path, arrival, edit):
    world = arrival(world, tmp_path)
    assert date_of(world) == world.memory.get(PATH).updated_at.date() == LONG_AGO
    edit(world.memory)
    world.wait(3 * DAY)
    assert date_of(world) == TODAY
    assert PATH not in repr(upkeep.plan_prune(world.memory))


@pytest.mark.parametrize("arrival", [imported, restored, moved])
def test_such_an_edit_can_be_undone(world, tmp_path, arrival):
    world = arrival(world, tmp_path)
    world.memory.change(PATH, "900", "950")
    upkeep.undo(world.memory, PATH)
    assert world.memory.get(PATH).body == "- Rent is 900\n"


def test_a_note_on_the_day_of_a_restore_dates_its_journal(world, tmp_path):
    world = restored(world, tmp_path)
    upkeep.note(world.memory, "fares", "€2", day="2027-01-05")
    assert date_of(world, "journal/fares") == TODAY
    assert upkeep.total(world.memory, "fares").content == "Total: €3 (2 notes)"
