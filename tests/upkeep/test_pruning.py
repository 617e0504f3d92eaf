"""Proposing files to forget."""

import pytest

from napsac.errors import Conflict
from napsac.upkeep import forget, plan_prune, prune
from tests.check.helpers import add_file
from tests.upkeep.helpers import archived, interrupted, is_in_order
from tests.world import DAY


def reasons(world, **options):
    plan = plan_prune(world.cold(), **options)
    assert not world.wire.writes
    return {one.path: one.reason for one in plan.proposals}


@pytest.fixture
def stale(world):
    world.memory.update("context/trip", "---\nttl: 1d\n---\nLisbon")
    world.memory.update("context/old", "Paper")
    world.memory.update("context/new", "---\nsupersedes: context/old\nttl: 2d\n---\nScreens")
    world.wait(2 * DAY)
    return world


def test_each_proposal_has_its_reason(stale):
    assert reasons(stale) == {
        "context/old": "superseded by context/new",
        "context/trip": "its ttl ran out on 2026-12-26",
    }


def test_files_that_supersede_each_other_both_stay(world):
    for name, other in ("ab", "ba", "cc"):
        add_file(world, f"context/{name}", f"---\nsupersedes: context/{other}\n---\n{name}")
    assert reasons(world) == {}


def test_keep_spares_preferences_and_profiles(world):
    for path in ("context/preferences", "profiles/email", "projects/a", "projects/b"):
        world.wait(DAY)
        world.memory.update(path, path)
    assert list(reasons(world, keep=1)) == ["context/general", "projects/a"]


def test_near_duplicates_are_listed_and_kept(world):
    for name in "ab":
        add_file(world, f"context/{name}", "The same few words.")
    plan = plan_prune(world.memory)
    assert [(one.path, one.resembles) for one in plan.near_duplicates] == [
        ("context/b", "context/a")
    ]
    assert prune(world.memory, plan).forgotten == []


def test_a_file_edited_since_the_plan_stops_it(stale):
    plan = plan_prune(stale.memory)
    stale.memory.update("context/trip", "Still wanted.")
    with pytest.raises(Conflict, match="context/trip"):
        prune(stale.cold(), plan)
    assert not stale.wire.writes


@pytest.mark.slow
def test_a_new_plan_finishes_an_interrupted_prune(stale):
    first = plan_prune(stale.memory)
    for broken in interrupted(stale, lambda memory: prune(memory, first)):
        plan = plan_prune(broken.person)
        if plan.proposals or plan.unfinished:
            prune(broken.person, plan)
        assert len(archived(broken)) == 2
        assert broken.paths() == ["context/general", "context/new"]
        assert is_in_order(broken)


@pytest.mark.parametrize("trash", [False, True])
def test_a_later_namesake_is_not_the_superseded_file(world, trash):
    world.memory.update("p/plan", "- Old plan")
    world.memory.update("p/plan-2", "---\nsupersedes: p/plan\n---\n- Second plan")
    assert [one.path for one in plan_prune(world.memory).proposals] == ["p/plan"]
    forget(world.memory, "p/plan", trash=trash)
    world.wait(DAY * trash)
    world.memory.update("p/plan", "- Brand new plan")
    world.wait(DAY)
    world.memory.update("p/plan-2", "- Still going", append=True)
    assert plan_prune(world.memory).proposals == []
