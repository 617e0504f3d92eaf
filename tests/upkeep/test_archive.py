"""Forgetting and restoring."""

from contextlib import suppress

import pytest

from napsac.errors import Conflict, InvalidInput, NotFound
from napsac.upkeep import forget, restore
from tests.check.helpers import add_file, mention, refuse
from tests.upkeep.helpers import archived, interrupted, is_in_order
from tests.world import DAY

PATH, TITLE = "projects/ledger", "_archive/2026-12-25/projects/ledger"
TEXT = "---\ntags: billing\n---\nCutover in September.\n"


@pytest.fixture
def ledger(world):
    return world.memory.update(PATH, TEXT).page_id


def test_a_forgotten_file_is_out_of_sight_and_comes_back_whole(world, ledger):
    assert forget(world.memory, f"{PATH}.md").files[0].went_to == TITLE
    assert archived(world) == [(TITLE, ledger)]
    assert world.paths() == ["context/general"]
    assert world.memory.search("cutover").results == []
    assert restore(world.memory, PATH).came_from == TITLE
    assert (world.id_of(PATH), world.memory.get(PATH).content) == (ledger, TEXT)
    assert is_in_order(world)


@pytest.mark.slow
@pytest.mark.parametrize("refused", ["nothing", "/markdown"])
def test_forget_lists_the_files_that_name_it(world, ledger, refused):
    add_file(world, "context/header", "---\nrelated: ledger\n---\nA")
    add_file(world, "context/mention", [mention(ledger)])
    add_file(world, "context/text", f"- Top\n  - See {PATH}.")
    add_file(world, "context/other", f"The ledger, {PATH}-two and {PATH}/notes")
    refuse(world, refused)
    named_by = forget(world.memory, PATH).files[0].still_named_by
    assert named_by == ["context/header", "context/mention", "context/text"]


def test_an_unreadable_file_does_not_stop_forgetting(world, ledger):
    refuse(world, world.id_of("context/general"))
    assert "context/general" in forget(world.memory, PATH).warning
    assert archived(world) == [(TITLE, ledger)]


def test_forgetting_twice_keeps_both_and_the_newest_comes_back(world, ledger):
    forget(world.memory, PATH)
    second = world.memory.update(PATH, "Second.").page_id
    forget(world.memory, PATH)
    assert archived(world) == [(TITLE, ledger), (TITLE, second)]
    restore(world.memory, PATH)
    assert world.id_of(PATH) == second
    with pytest.raises(Conflict, match="is taken"):
        restore(world.cold(), PATH)
    assert not world.wire.writes


def test_an_archived_title_picks_its_day(world, ledger):
    forget(world.memory, PATH)
    world.wait(DAY)
    world.memory.update(PATH, "Second.")
    forget(world.memory, PATH)
    restore(world.memory, TITLE)
    assert world.id_of(PATH) == ledger


def test_repeating_trash_spares_an_older_archived_copy(world, ledger):
    forget(world.memory, PATH)
    second = world.memory.update(PATH, "Second.").page_id
    assert forget(world.memory, PATH, trash=True).files[0].went_to == "Notion's trash"
    assert world.notion.page(second)["in_trash"]
    with pytest.raises(NotFound):
        forget(world.memory, PATH, trash=True)
    assert archived(world) == [(TITLE, ledger)]


@pytest.mark.parametrize(
    ("path", "error"), [("_index", InvalidInput), ("projects", NotFound), ("ledger", NotFound)]
)
def test_only_a_files_full_path_is_forgotten(world, ledger, path, error):
    with pytest.raises(error):
        forget(world.cold(), path)
    assert not world.wire.writes


def test_dry_runs_write_nothing(world, ledger):
    assert forget(world.cold(), PATH, dry_run=True).files[0].went_to == TITLE
    assert not world.wire.writes
    forget(world.memory, PATH)
    assert restore(world.cold(), PATH, dry_run=True).came_from == TITLE
    assert not world.wire.writes


@pytest.mark.slow
@pytest.mark.parametrize("on_root", [False, True])
def test_repeating_finishes_an_interrupted_forget(world, ledger, on_root):
    if on_root:
        world.notion.move(ledger, world.root)
    for broken in interrupted(world, lambda memory: forget(memory, PATH)):
        forget(broken.person, PATH)
        assert archived(broken) == [(TITLE, ledger)]
        assert is_in_order(broken)


@pytest.mark.slow
def test_repeating_finishes_an_interrupted_trashing(world, ledger):
    for broken in interrupted(world, lambda memory: forget(memory, PATH, trash=True)):
        with suppress(NotFound):
            forget(broken.person, PATH, trash=True)
        assert broken.notion.page(ledger)["in_trash"]
        assert is_in_order(broken)


@pytest.mark.slow
def test_repeating_finishes_an_interrupted_restore(world, ledger):
    forget(world.memory, PATH)
    for broken in interrupted(world, lambda memory: restore(memory, PATH)):
        with suppress(NotFound):
            restore(broken.person, PATH)
        assert broken.person.get(PATH).content == TEXT
        assert is_in_order(broken)


def test_a_link_restores_the_older_of_two_forgotten_on_one_day(world):
    world.memory.update("projects/twice", "First")
    older = forget(world.memory, "projects/twice").files[0].url
    world.memory.update("projects/twice", "Second")
    forget(world.memory, "projects/twice")
    with pytest.raises(NotFound, match="It holds projects/twice"):
        restore(world.memory, "twice")
    restore(world.memory, older)
    assert world.memory.get("projects/twice").content == "First\n"
