"""A private file stays private until someone says otherwise, and its journal goes with it."""

import pytest

from napsac import to_blocks, upkeep
from tests.upkeep.helpers import interrupted
from tests.world import DAY

PATH = "context/health"
PRIVATE = "---\nsync: false\n---\n"
PART = "journal/therapy/until-2026-11-30"


def is_joined(world, word):
    return word in world.person.get().content


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("- Lupus\n- Iron\n", {}),
        ("---\ntags: a\n---\n- Lupus\n", {}),
        ("> description: Health\n\n- Lupus\n", {}),
        ("---\nsync:\n---\n- Lupus\n", {}),
        ("- Lupus\n", {"keep": False}),
        ("", {"replace": "false"}),
    ],
)
def test_a_write_that_says_nothing_of_sync_leaves_a_file_private(world, content, options):
    world.memory.update(PATH, f"{PRIVATE}- Lupus\n")
    assert "stays private" in world.memory.update(PATH, content, **options).warning
    assert "sync: false" in world.memory.get(PATH).content and not is_joined(world, "Lupus")


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("---\nsync: true\n---\n- Lupus\n", {}),
        ("---\nsync: true\n---\n", {"append": True}),
        ("true", {"replace": "false"}),
        ("", {"replace": "sync: false"}),
    ],
)
def test_saying_so_ends_it(world, content, options):
    world.memory.update(PATH, "---\ntags: a\nsync: false\n---\n- Lupus\n")
    world.memory.update(PATH, content, **options)
    assert is_joined(world, "Lupus")


@pytest.mark.parametrize("before", ["- Cold\n", "---\nsync: true\n---\n- Cold\n"])
def test_an_undo_never_ends_it(world, before):
    world.memory.update(PATH, before)
    world.memory.update(PATH, f"{PRIVATE}- Lupus\n")
    upkeep.undo(world.memory, PATH)
    assert world.memory.get(PATH).content == f"{PRIVATE}- Cold\n"


@pytest.fixture
def journal(world):
    world.memory.update(PART, "- 2026-11-30 note: Panic in November\n")
    upkeep.note(world.memory, "therapy", "Panic on Monday")
    upkeep.digest(world.memory, "therapy")
    assert world.paths() == ["context/general", "digests/therapy", "journal/therapy", PART]
    return world


def test_a_journals_parts_and_digest_turn_private_with_it(journal):
    journal.memory.update("journal/therapy", PRIVATE, append=True)
    for path in ("digests/therapy", PART):
        assert "sync: false" in journal.memory.get(path).content
    result = journal.memory.update("journal/therapy", "true", replace="false")
    assert is_joined(journal, "November") and "digests/therapy stays private" in result.warning


@pytest.mark.slow
@pytest.mark.parametrize("marked", ["journal/therapy", PART])
@pytest.mark.parametrize(
    ("old", "new"), [("journal/therapy", "journal/health"), ("journal/", "old/")]
)
def test_a_journal_that_a_person_made_private_stays_so_through_a_move(journal, marked, old, new):
    journal.sandbox.plant(journal.id_of(marked), to_blocks("Note\n\n> sync: false"))
    assert not is_joined(journal, "Panic")
    for stopped in interrupted(journal, lambda memory: upkeep.move(memory, old, new)):
        assert not is_joined(stopped, "Panic")


def test_a_journal_moves_whole(journal):
    upkeep.move(journal.memory, "journal/therapy", "journal/health")
    moved = ["digests/health", "journal/health", "journal/health/until-2026-11-30"]
    assert journal.paths() == ["context/general", *moved]
    result = upkeep.move(journal.memory, "journal/health", "old/health")
    assert journal.paths() == ["context/general", "old/health", "old/health/until-2026-11-30"]
    assert "digests/health is forgotten" in result.warning


@pytest.mark.parametrize("bring_back", [upkeep.restore, upkeep.undo])
def test_a_journal_is_forgotten_and_restored_whole(journal, bring_back):
    before = journal.paths()
    upkeep.forget(journal.memory, "journal/therapy")
    assert journal.paths() == ["context/general"]
    journal.wait(DAY)
    bring_back(journal.memory, "journal/therapy")
    assert journal.paths() == before


def test_prune_never_takes_a_part_from_its_journal(journal):
    journal.wait(DAY)
    upkeep.note(journal.memory, "therapy", "Better")
    assert PART not in [one.path for one in upkeep.plan_prune(journal.memory, keep=1).proposals]


def test_a_mark_in_bold_counts_below_other_text_too(world):
    world.memory.update("p/a", "Zebra\n\n**sync:** false")
    assert "Zebra" not in world.memory.get().content
