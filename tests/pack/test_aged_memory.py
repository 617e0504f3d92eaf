"""A memory with quiet rows and a journal that has rolled over, out and back in."""

import json
from datetime import date

import pytest

from napsac import to_blocks
from napsac.check import audit
from napsac.format.housekeeping import MOST_ROWS, NOTES_TO_ROLL_OVER
from napsac.pack import backup, export
from napsac.upkeep import note, total
from tests.pack.helpers import move_in, unzipped, write
from tests.world import DAY, World

pytestmark = pytest.mark.slow


@pytest.fixture
def aged(world):
    contacts = world.add_page(world.root, "contacts/")
    for at in range(MOST_ROWS + 5):
        world.add_page(contacts, f"contacts/person-{at}", f"Fact {at}.")
        world.wait(DAY * (at % 10 == 0))
    world.memory.update("journal/taxis", "- 2026-12-25 taxi: €2\n" * NOTES_TO_ROLL_OVER)
    world.wait(40 * DAY)
    note(world.memory, "taxis", "€5 home")
    quiet = dict(world.subpages(world.id_of("_index")))["_index/contacts"]
    world.sandbox.plant(quiet, to_blocks("These are mostly from the fair."))
    world.add_page(quiet, "Stands", "Hall 4.")
    world.wait(DAY)
    return world


def _in_any_order(file):
    """A page that a person put under a subpage of `_index` is restored one level higher."""
    texts = unzipped(file)
    pages = json.loads(texts.pop("napsac-backup.json"))["pages"]
    return texts, sorted(pages, key=lambda page: page["file"])


def test_it_is_restored_with_its_dates_its_notes_and_what_people_wrote(aged, tmp_path):
    first, second = tmp_path / "first.zip", tmp_path / "second.zip"
    pages = backup(aged.memory, first).pages
    assert "mostly from the fair" in unzipped(first)["_index.md"]
    other = World(clock=aged.clock)
    assert move_in(other, first).verified == pages
    other.wait(DAY)
    assert other.memory.list().rows == aged.memory.list().rows
    assert "journal/taxis/until-2026-12-25" in other.paths()
    assert total(other.memory, "taxis") == total(aged.memory, "taxis")
    assert sorted(other.titles(other.id_of("_index"))) == [
        "Stands",
        "_index/contacts",
        "_index/context",
    ]
    assert "index-drift" not in {finding.rule for finding in audit(other.memory).findings}
    backup(other.memory, second)
    assert _in_any_order(second) == _in_any_order(first)
    assert move_in(other, first).count("unchanged") == pages and not other.wire.writes


def test_an_export_has_every_file(aged, tmp_path):
    expected = [f"{path}.md" for path in aged.paths() if path != "context/general"]
    assert export(aged.memory, tmp_path).files == sorted(expected) and len(expected) == 67


def test_imported_daily_notes_are_listed_with_their_own_days(world, tmp_path):
    move_in(world, write(tmp_path, {"a/2026-02-03.md": "One.", "a/2026_02_04.md": "Two."}))
    world.wait(DAY)
    world.memory.update("a/2026-02-04", "More.", append=True)
    days = [row.updated for row in world.memory.list(dir="a").rows]
    assert days == [date(2026, 2, 3), date(2026, 12, 26)]


@pytest.mark.parametrize(
    "name", ["20260203", "notes-2026-02-03", "Feb 3rd, 2026", f"February 3, 2026 {'a1' * 16}"]
)
def test_other_names_of_daily_notes_give_their_day(world, tmp_path, name):
    move_in(world, write(tmp_path, {f"a/{name}.md": "One."}))
    assert [row.updated for row in world.memory.list(dir="a").rows] == [date(2026, 2, 3)]
