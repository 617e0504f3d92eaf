"""Moving a file."""

from contextlib import suppress

import pytest

from napsac import upkeep
from napsac.errors import Conflict, InvalidInput, NotFound
from napsac.upkeep import move
from tests.check.helpers import add_file, mention
from tests.upkeep.helpers import interrupted, is_in_order
from tests.world import DAY

OLD, NEW = "context/ledger", "projects/books"


@pytest.fixture
def ledger(world):
    return world.memory.update(OLD, "Cutover in September.").page_id


@pytest.mark.slow
@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"related: {OLD}-two, {OLD}.md", f"related: {OLD}-two, {NEW}"),
        (f'Supersedes: ["{OLD}"]', f'Supersedes: ["{NEW}"]'),
        ("related: ledger, ledger notes", f"related: {NEW}, ledger notes"),
        (f"topic: {OLD}\nrelated:\n  - {OLD}", f"topic: {OLD}\nrelated:\n  - {NEW}"),
    ],
)
def test_the_page_keeps_its_id_and_headers_follow(world, ledger, before, after):
    world.memory.update("context/a", f"---\n{before}\n---\nSee {OLD}.")
    assert move(world.memory, OLD, NEW).headers_updated == ["context/a"]
    assert world.subpages(world.id_of("projects/")) == [(NEW, ledger)]
    assert world.memory.get("context/a").content == f"---\n{after}\n---\nSee {OLD}.\n"
    assert is_in_order(world)


def test_a_mention_in_a_header_stays_a_mention(world, ledger):
    add_file(world, "context/a", [mention(ledger, "quote", "related: ")])
    assert move(world.memory, OLD, NEW).headers_updated == []
    assert f"related: {NEW}" in world.memory.get("context/a").content


@pytest.mark.parametrize(
    ("old", "new", "error"),
    [
        (OLD, "context/general", Conflict),
        (OLD, OLD, Conflict),
        (OLD, "projects/My Books", InvalidInput),
        (OLD, "_archive/books", InvalidInput),
        ("context/absent", NEW, NotFound),
    ],
)
def test_a_refused_move_writes_nothing(world, ledger, old, new, error):
    with pytest.raises(error):
        move(world.cold(), old, new)
    assert not world.wire.writes


def test_a_dry_run_writes_nothing(world, ledger):
    assert move(world.cold(), OLD, NEW, dry_run=True).files[0].path == NEW
    assert not world.wire.writes


@pytest.mark.slow
def test_repeating_finishes_an_interrupted_move(world, ledger):
    world.memory.update("context/a", f"---\nrelated: {OLD}\n---\nA")
    # The hardest case: this title means another path in another directory.
    world.notion.retitle(ledger, "ledger")
    for broken in interrupted(world, lambda memory: move(memory, OLD, NEW)):
        with suppress(NotFound):
            move(broken.person, OLD, NEW)
        assert broken.id_of(NEW) == ledger
        assert broken.person.get("context/a").content == f"---\nrelated: {NEW}\n---\nA\n"
        assert is_in_order(broken)


def test_a_move_renews_no_ttl_and_a_later_edit_does(world):
    world.memory.update("context/trial", "---\nttl: 1d\n---\nParked")
    world.memory.update("context/link", "---\nttl: 1d\n---\nSee [[context/trial]]")

    def expired():
        return [one.path for one in upkeep.plan_prune(world.memory).proposals]

    for old, new in (("context/trial", "projects/"), ("projects/trial", "old/trial")):
        world.wait(3 * DAY)
        (moved,) = move(world.memory, old, new).files
        assert expired() == ["context/link", moved.path]
        assert [row.path for row in world.memory.list().rows if row.expired] == expired()
    assert world.memory.get("old/trial").body == "Parked\n"
    world.wait(DAY)
    world.memory.update("old/trial", "Taken up again", append=True)
    assert expired() == ["context/link"]


@pytest.fixture
def directory(world):
    world.memory.update("old/a", "See [[b]] and [c](deep/c.md)\n")
    world.memory.update("old/b", "B")
    world.memory.update("old/deep/c", "C")
    world.memory.update("older/d", "See [[old/a|the first]]\n")
    return world


def test_a_directory_moves_whole_with_its_links(directory):
    plan = upkeep.plan_move(directory.cold(), "old/", "new/")
    assert not directory.wire.writes
    moved = upkeep.move(directory.memory, "old/", "new/")
    assert (
        [one.path for one in plan.files]
        == [one.path for one in moved.files]
        == ["new/a", "new/b", "new/deep/c"]
    )
    assert directory.memory.get("new/a").content == "See [[b]] and [c](deep/c.md)\n"
    assert directory.memory.get("older/d").content == "See [[new/a|the first]]\n"
    assert "old/" not in directory.titles() and is_in_order(directory)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "error"),
    [
        ("old/", "older/", Conflict),
        ("old/", "old/inner/", InvalidInput),
        ("old/", "new/file", InvalidInput),
        ("none/", "other/", NotFound),
    ],
)
def test_one_wrong_path_moves_nothing(directory, old, new, error):
    directory.memory.update("older/b", "Taken")
    with pytest.raises(error):
        upkeep.move(directory.cold(), old, new)
    assert not directory.wire.writes


def test_several_files_and_a_directory_are_forgotten_together(directory):
    with pytest.raises(NotFound):
        upkeep.forget(directory.cold(), ["old/", "older/none"])
    assert not directory.wire.writes
    results = upkeep.forget(directory.memory, ["old/", "context/general"])
    assert {one.path: one.still_named_by for one in results.files} == {
        "old/a": ["older/d"],
        "old/b": [],
        "old/deep/c": [],
        "context/general": [],
    }
    assert directory.paths() == ["older/d"] and is_in_order(directory)


def test_a_directory_that_cannot_move_says_why(world, ledger):
    with pytest.raises(InvalidInput, match=r"not a valid directory\. Try new-home/$"):
        upkeep.move(world.memory, "context/", "New Home/")
    world.add_page(world.id_of("context/"), OLD, "A twin")
    with pytest.raises(Conflict, match="would become projects/ledger"):
        upkeep.move(world.memory, "context/", "projects/")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[[C#]]", "[[q/moved]]"),
        ("[x][r]\n\n[r]: ./c-sharp.md", "[r]: ../q/moved.md"),
        ("See [the new\nlanguage](./c-sharp.md)", "(../q/moved.md)"),
    ],
)
def test_a_link_follows_its_file_however_it_is_laid_out(world, text, expected):
    for path, content in {"p/c": "C", "p/c-sharp": "C#", "p/links": text}.items():
        world.memory.update(path, content)
    move(world.memory, "p/c", "q/other")
    move(world.memory, "p/c-sharp", "q/moved")
    assert expected in world.memory.get("p/links").body
