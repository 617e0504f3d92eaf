"""Every writing command fails at every request, and doing what the error says finishes it."""

import re

import pytest

from napsac import NapsacError, upkeep
from tests.memory.test_failures import text_of
from tests.upkeep.helpers import is_in_order
from tests.world import DAY, Outage

pytestmark = pytest.mark.slow


@pytest.fixture
def lived_in(world):
    memory = world.memory
    for text in ("First", "Second"):
        memory.update("p/twice", text)
        upkeep.forget(memory, "p/twice")
    memory.update("old/a", "- one\n- two\n- three\n- Ottilie\n")
    memory.update("old/a", "- See [[b]]\n- Ottilie\n")
    memory.update("old/b", "---\nrelated: old/a\n---\nOttilie\n\nText\n")
    memory.update("p/c", "---\nrelated: old/b\n---\nSee [[old/a]]\n")
    memory.update("q/a-new", "---\nsupersedes: q/z-old\nttl: 2026-12-31\n---\nNewer\n")
    memory.update("q/z-old", "Older")
    upkeep.note(memory, "work", "One")
    world.wait(40 * DAY)
    memory.update("context/general", "Settled")
    memory.update("p/small", "- a\n- b\n")
    memory.update("p/small", "- a\n\n# b\n")
    return world


COMMANDS = {
    "forget": lambda memory: upkeep.forget(memory, "old/a"),
    "forget several": lambda memory: upkeep.forget(memory, ["p/c", "old/"]),
    "restore one of two": lambda memory: upkeep.restore(memory, "p/twice"),
    "undo forgetting": lambda memory: upkeep.undo(memory, "p/twice"),
    "undo": lambda memory: upkeep.undo(memory, "old/a"),
    "undo a small edit": lambda memory: upkeep.undo(memory, "p/small"),
    "move": lambda memory: upkeep.move(memory, "old/a", "new/d"),
    "move a directory": lambda memory: upkeep.move(memory, "old/", "new/"),
    "prune": lambda memory: upkeep.prune(memory, upkeep.plan_prune(memory)),
    "erase": lambda memory: upkeep.erase(memory, upkeep.plan_erase(memory, "Ottilie")),
    "note": lambda memory: upkeep.note(memory, "work", "Two"),
    "digest": upkeep.digest,
}


def state(world):
    """The files, and the archive without the versions that a second try may add."""
    files = {path: world.person.get(path).content for path in world.paths()}
    archived = world.subpages(world.id_of("_archive"))
    forgotten = [
        text_of(world, *page)
        for page in archived
        if not re.search(r"\(before|small edits", page[0])
    ]
    return files, sorted(forgotten), world.titles()


@pytest.mark.parametrize("command", COMMANDS.values(), ids=COMMANDS)
def test_doing_what_the_error_says_finishes_the_job(lived_in, command):
    done = lived_in.copy()
    command(done.memory)
    finished = state(done)
    is_write = [request.method != "GET" for request in done.wire.requests]
    for at in range(is_write.index(True), len(is_write)):
        for applied in {False, is_write[at]}:
            trial = lived_in.copy()
            trial.wire.outage = Outage(at, applied, for_good=True)
            try:
                command(trial.memory)
            except NapsacError as error:
                follow(error, command, trial.person)
            # A success may have left `_index` behind, and says that the next write mends it.
            trial.person.update("context/general", "Settled")
            assert state(trial) == finished, (at, applied)
            assert is_in_order(trial)


def follow(error, command, memory):
    if named := re.search(r"`napsac undo (\S+) (\S+)`", str(error)):
        upkeep.undo(memory, named[1], version=named[2])
    elif "whole new text" in str(error):
        memory.update(str(error).split()[0], error.content)
    elif "only if it is not there" not in str(error) or not memory.grep("note: Two").lines:
        command(memory)
