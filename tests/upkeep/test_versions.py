"""Keeping earlier versions, listing them, and undoing."""

import pytest

from napsac import to_blocks, upkeep
from napsac.errors import InvalidInput, NotFound
from napsac.markdown.blocks import own_text
from napsac.upkeep import history, undo
from tests.check.helpers import TOKEN
from tests.upkeep.helpers import archived, is_in_order
from tests.world import DAY, MINUTE, World

PATH = "projects/ledger"
TITLE = f"_archive/2026-12-25/{PATH} (before 09:00)"
OLD = "---\ntags: a\n---\n" + "".join(f"- fact {at}\n" for at in range(10)) + "\n```\ncode\n```\n"


@pytest.fixture
def overwritten(world):
    world.memory.update(PATH, OLD)
    return world.memory.update(PATH, "- oops\n")


def text(world):
    return world.person.get(PATH).content


def test_an_overwrite_keeps_the_old_text_verbatim_and_says_so(world, overwritten):
    assert overwritten.warning == (
        f"This removed or changed 14 lines. `napsac undo {PATH}` brings back the earlier version."
    )
    ((title, page_id),) = archived(world)
    (block,) = world.notion.children(page_id)
    assert (title, block["type"], own_text(block) + "\n") == (TITLE, "code", OLD)
    assert world.memory.search("code").results == []


def test_an_undo_can_be_undone(world, overwritten):
    assert undo(world.memory, PATH).came_from == TITLE
    assert text(world) == OLD
    undo(world.memory, PATH)
    assert text(world) == "- oops\n"
    assert is_in_order(world)


def test_history_is_newest_first_and_any_version_can_be_chosen(world, overwritten):
    world.wait(DAY)
    world.memory.update(PATH, "- third\n")
    versions = history(world.memory, "ledger").versions
    assert [(one.number, one.content) for one in versions] == [(1, "- oops\n"), (2, OLD)]
    assert versions[0].diff.endswith("-- oops\n+- third\n")
    for chosen in (2, "2", versions[1].url, versions[1].title):
        trial = world.copy()
        undo(trial.memory, PATH, version=chosen)
        assert text(trial) == OLD
    with pytest.raises(NotFound, match="has 2 earlier versions"):
        undo(world.memory, PATH, version=3)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "is_kept"),
    [
        ("abcdefgh", "abcdef", False),
        ("abcdefgh", "abcde", True),
        ("abcdefgh", "abcdeXYZ", True),
        ("abcdefgh", "hgfedcba", True),
        ("abcdefgh", "XabcdefghYZ", False),
        ("ab", "aX", False),
        ("abc", "a", True),
        ("a", "X", True),
    ],
)
@pytest.mark.parametrize("marker", ["-", "1."])
def test_three_lines_or_over_half_are_worth_a_version(world, marker, old, new, is_kept):
    world.memory.update(PATH, "".join(f"{marker} {line}\n" for line in old))
    result = world.memory.update(PATH, "".join(f"{marker} {line}\n" for line in new))
    assert ("_archive" in world.titles(), result.warning is not None) == (is_kept, is_kept)


def test_a_replacement_keeps_one_only_for_three_lines(world):
    world.memory.update(PATH, "- a\n")
    world.memory.update(PATH, "b\n- c\n- d\n- e", replace="a")
    with pytest.raises(NotFound, match="A small edit keeps none"):
        undo(world.memory, PATH)
    world.memory.update(PATH, "", replace="- b\n- c\n- d")
    undo(world.memory, PATH)
    assert text(world) == "- b\n- c\n- d\n- e\n"


def test_keeping_can_be_skipped_and_a_dry_run_keeps_nothing(world):
    world.memory.update(PATH, OLD)
    assert "would remove" in world.memory.update(PATH, "New", dry_run=True).warning
    assert "no version was kept" in world.memory.update(PATH, "New", keep=False).warning
    assert "_archive" not in world.titles()


@pytest.mark.slow
def test_a_dry_undo_shows_the_diff(world, overwritten):
    assert "+- fact 9\n" in undo(world.cold(), PATH, dry_run=True).diff
    assert not world.wire.writes


def test_a_key_is_never_copied_into_a_version(world):
    world.memory.update(PATH, f"- token {TOKEN}\n")
    assert "key" in world.memory.update(PATH, "- gone\n").warning
    assert history(world.memory, PATH).versions[0].content == "- token [secret]\n"
    assert "[secret]" in undo(world.memory, PATH).warning


@pytest.mark.slow
def test_with_the_allowance_spent_the_write_goes_on_and_says_so():
    world = World(block_allowance=200)
    world.memory.init()
    world.memory.update(PATH, "- a\n- b\n- c\n- d\n")
    with pytest.raises(Exception, match="allowance"):
        while True:
            world.notion.create_page(world.root, "Filler", [])
    warning = world.memory.update(PATH, "- a\n").warning
    assert "allowance is spent" in warning and "no version was kept" in warning
    assert text(world) == "- a\n"


@pytest.mark.slow
def test_a_version_too_long_for_one_request_is_whole_or_not_offered(world):
    old = "".join(f"{at} {'語' * 1500}\n\n" for at in range(70))[:-1]
    world.memory.update(PATH, old)
    world.memory.update(PATH, "Short")
    assert history(world.memory, PATH).versions[0].content == old
    world.notion.delete(world.notion.children(archived(world)[0][1])[-1]["id"])
    with pytest.raises(InvalidInput, match="no whole text"):
        undo(world.memory, PATH, version=1)


def test_a_version_that_an_assistant_kept_serves_too(world, overwritten):
    world.wait(MINUTE)
    title = f"_archive/2026-12-25/{PATH} (before 00:00)"
    world.add_page(world.id_of("_archive"), title, to_blocks("```markdown\n- by a model\n```"))
    undo(world.memory, PATH)
    assert text(world) == "- by a model\n"


def test_a_version_is_not_a_forgotten_file(world, overwritten):
    upkeep.forget(world.memory, PATH, trash=True)
    with pytest.raises(NotFound):
        upkeep.restore(world.memory, PATH)
    undo(world.memory, PATH)
    assert text(world) == OLD


def test_undo_takes_back_forgetting(world, overwritten):
    upkeep.forget(world.memory, PATH)
    undo(world.memory, PATH)
    assert (world.id_of(PATH), text(world)) == (overwritten.page_id, "- oops\n")


def test_versions_follow_a_move(world, overwritten):
    upkeep.move(world.memory, PATH, "old/books")
    undo(world.memory, "old/books")
    assert world.memory.get("old/books").content == OLD


def test_prune_proposes_versions_older_than_30_days(world, overwritten):
    world.wait(30 * DAY)
    assert upkeep.plan_prune(world.memory).old_versions == []
    world.wait(DAY)
    plan = upkeep.plan_prune(world.memory)
    assert upkeep.prune(world.memory, plan).trashed_versions == [TITLE]
    assert archived(world) == []


@pytest.mark.parametrize("since", ["7d", "2026-12-28"])
def test_list_since_sees_what_people_changed_too(world, since):
    pages = [world.memory.update(f"p/{name}", "Text").page_id for name in "abc"]
    world.wait(10 * DAY)
    world.memory.update("p/a", "More", append=True)
    world.sandbox.plant(pages[1], to_blocks("By a person"))
    assert [row.path for row in world.memory.list(since=since).rows] == ["p/a", "p/b"]
    with pytest.raises(InvalidInput, match="7d"):
        world.memory.list(since="last week")


def test_an_undo_leaves_a_key_that_the_file_still_has(world):
    line = f"- Token ghp_{'a1B2' * 9}\n"
    world.memory.update("p/keys", f"{line}- a\n- b\n- c\n")
    world.memory.update("p/keys", line)
    upkeep.undo(world.memory, "p/keys")
    assert world.memory.get("p/keys").content == f"{line}- a\n- b\n- c\n"


def test_a_forgotten_page_is_brought_back_by_its_link(world):
    world.memory.update("p/gone", "Text")
    upkeep.undo(world.memory, upkeep.forget(world.memory, "p/gone").files[0].url)
    assert world.memory.get("p/gone").content == "Text\n"


def test_an_undo_counts_the_later_edits_that_it_takes_back(world):
    world.memory.update("p/a", "- a\n- b\n- c")
    world.memory.update("p/a", "- d\n- e\n- f")
    world.memory.update("p/a", "- g", append=True)
    assert "4 lines" in upkeep.undo(world.memory, "p/a").warning


def test_an_undo_of_a_forgotten_directory_names_its_files(world):
    for path in ("old/a", "old/b"):
        world.memory.update(path, "Fact")
    upkeep.forget(world.memory, ["old/"])
    with pytest.raises(InvalidInput, match="old/a, old/b"):
        upkeep.undo(world.memory, "old/")
