"""Keeping earlier versions, listing them, and undoing."""

import random

import pytest

from napsac import to_blocks, to_markdown, upkeep
from napsac.errors import Conflict, InvalidInput, NotFound, PartlySaved
from napsac.format.housekeeping import LARGEST_PAGE_CHARACTERS
from napsac.markdown.blocks import own_text, walk
from napsac.store.patches import patch_between, reverted
from napsac.upkeep import history, undo
from tests.check.helpers import TOKEN
from tests.upkeep.helpers import archived, is_in_order
from tests.world import DAY, MINUTE, Outage

PATH = "projects/ledger"
TITLE = f"_archive/2026-12-25/{PATH} (before 09:00)"
LOG = "_archive/2026-12-25/small edits"
OLD = "---\ntags: a\n---\n" + "".join(f"- fact {at}\n" for at in range(10)) + "\n```\ncode\n```\n"


@pytest.fixture
def overwritten(world):
    world.memory.update(PATH, OLD)
    return world.memory.update(PATH, "- oops\n")


def text(world):
    return world.person.get(PATH).content


def test_an_overwrite_keeps_the_old_text_verbatim_and_says_so(world, overwritten):
    assert overwritten.warning == "This removed or changed 14 lines, which an undo brings back."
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
    ("old", "new", "title"),
    [
        ("abcdefgh", "abcdef", LOG),
        ("abcdefgh", "bcdefgh", LOG),
        ("abcdefgh", "aXcdYefhZ", LOG),
        ("a", "X", LOG),
        ("abcdefgh", "abcde", TITLE),
        ("abcdefgh", "hgfedcba", TITLE),
    ],
)
@pytest.mark.parametrize("marker", ["-", "1."])
def test_whatever_goes_is_kept_and_only_a_rewrite_gets_a_page(world, marker, old, new, title):
    world.memory.update(PATH, "".join(f"{marker} {line}\n" for line in old))
    before = text(world)
    world.memory.update(PATH, "".join(f"{marker} {line}\n" for line in new))
    after = text(world)
    assert [title for title, _ in archived(world)] == [title]
    for expected in (before, after, before):
        undo(world.memory, PATH)
        assert text(world) == expected


def test_a_small_edit_keeps_its_lines_as_a_diff(world):
    world.memory.update(PATH, "---\ntags: a\n---\n- Leaves on the 3rd\n- Ferry\n")
    assert world.memory.update(PATH, "4th", replace="3rd").warning is None
    world.memory.update(PATH, "---\ntags: b\n---", append=True)
    ((_, log),) = archived(world)
    assert list(map(own_text, world.notion.children(log))) == [
        "@@ line 2\n-tags: a\n+tags: b",
        "@@ line 4\n-- Leaves on the 3rd\n+- Leaves on the 4th",
    ]


@pytest.mark.slow
@pytest.mark.parametrize(("edits", "length", "logs"), [(130, 1, 2), (30, 900, 4)])
def test_no_log_outgrows_what_a_host_shows(world, edits, length, logs):
    for number in range(edits + 1):
        world.memory.update(PATH, f"- {'x' * length} {number}\n")
    pages = [to_markdown(world.notion.children(page_id)) for _, page_id in archived(world)]
    assert len(pages) == logs and max(map(len, pages)) < LARGEST_PAGE_CHARACTERS
    contents = [version.content for version in history(world.memory, PATH).versions]
    assert contents == [f"- {'x' * length} {number}\n" for number in reversed(range(edits))]


def test_a_line_that_a_person_added_meanwhile_is_kept(world):
    page_id = world.memory.update(PATH, "- a\n").page_id
    world.sandbox.plant(page_id, to_blocks("- by a person"))
    world.memory.update(PATH, "- a\n- b\n")
    undo(world.memory, PATH)
    assert text(world) == "- a\n- by a person\n"


@pytest.mark.parametrize("later", ["append", "person", "no keep"])
def test_a_plain_undo_never_jumps_back_past_a_later_change(world, overwritten, later):
    if later == "person":
        world.sandbox.plant(overwritten.page_id, to_blocks("- later"))
    else:
        world.memory.update(PATH, "- later", append=later == "append", keep=False)
    with pytest.raises(Conflict, match=r"has changed since.*napsac history"):
        undo(world.cold(), PATH)
    assert not world.wire.writes
    undo(world.memory, PATH, version=1)
    assert text(world) == OLD


def test_going_back_past_small_edits_spares_what_was_added_since(world):
    world.memory.update(PATH, "- Porto\n- 3rd\n")
    world.memory.update(PATH, "4th", replace="3rd")
    world.memory.update(PATH, "- Passport\n- Porto", replace="- Porto")
    world.memory.update(PATH, "Faro", replace="Porto")
    undo(world.memory, PATH, version=2)
    assert text(world) == "- Passport\n- Porto\n- 3rd\n"


def test_the_repeat_of_a_stopped_rewrite_is_not_undone_to_half_a_text(world):
    world.memory.update(PATH, OLD)
    world.wire.outage = Outage(len(world.wire.requests) + 12, applied=False, for_good=True)
    with pytest.raises(PartlySaved):
        world.memory.update(PATH, "Short\n")
    world.person.update(PATH, "Short\n")
    with pytest.raises(Conflict, match="stopped halfway"):
        undo(world.person, PATH)
    undo(world.person, PATH, version=2)
    assert text(world) == OLD


@pytest.mark.parametrize("how", ["forget", "trash", "move"])
@pytest.mark.parametrize("old", ["- Sam Reyes\n", "- Sam Reyes\n- owes\n- 900\n"])
def test_a_new_file_inherits_no_versions(world, how, old):
    page_id = world.memory.update(PATH, old).page_id
    world.memory.update(PATH, "- Settled\n")
    if how == "move":
        world.notion.retitle(page_id, "projects/renamed")
    else:
        upkeep.forget(world.memory, PATH, trash=how == "trash")
    world.memory.update(PATH, "- Settled\n")
    assert history(world.memory, PATH).versions == []
    with pytest.raises(NotFound, match="No earlier version"):
        undo(world.memory, PATH)


@pytest.mark.parametrize("new", ["- oops\n", OLD.replace("fact 3", "fact three")])
def test_versions_follow_a_page_that_a_person_retitled(world, new):
    page_id = world.memory.update(PATH, OLD).page_id
    world.memory.update(PATH, new)
    world.notion.retitle(page_id, "projects/books")
    undo(world.memory, "projects/books")
    assert world.memory.get("projects/books").content == OLD


def test_an_assistants_version_stays_with_the_file_that_was_forgotten(world, overwritten):
    world.add_page(world.id_of("_archive"), TITLE, to_blocks("```markdown\n- Sam Reyes\n```"))
    upkeep.forget(world.memory, PATH)
    assert len(history(world.memory, PATH).versions) == 2
    world.memory.update(PATH, "- Sam Okoye\n")
    assert history(world.memory, PATH).versions == []


def test_keeping_can_be_skipped_and_a_dry_run_keeps_nothing(world):
    world.memory.update(PATH, OLD)
    assert "would remove" in world.memory.update(PATH, "New", dry_run=True).warning
    assert "no version was kept" in world.memory.update(PATH, "New", keep=False).warning
    assert "_archive" not in world.titles()


@pytest.mark.slow
def test_a_dry_undo_shows_the_diff(world, overwritten):
    assert "+- fact 9\n" in undo(world.cold(), PATH, dry_run=True).diff
    assert not world.wire.writes


@pytest.mark.parametrize("rest", ["", "- a\n- b\n- c\n"])
def test_a_write_that_would_remove_a_key_is_refused(world, rest):
    world.memory.update(PATH, f"- token {TOKEN}\n{rest}")
    with pytest.raises(InvalidInput, match=r"key or password.*--no-keep") as refusal:
        world.cold().update(PATH, "- gone\n")
    assert not world.wire.writes and TOKEN not in str(refusal.value)
    world.memory.update(PATH, "- gone\n", keep=False)
    assert "_archive" not in world.titles()


@pytest.mark.parametrize("rest", ["", "- a\n- b\n- c\n"])
def test_a_key_that_stays_is_not_copied_and_comes_through_an_undo(world, rest):
    old = f"- token {TOKEN} for staging\n{rest}"
    world.memory.update(PATH, old)
    world.memory.update(PATH, f"- token {TOKEN} for production\n")
    assert [line.path for line in world.memory.grep(TOKEN, archive=True).lines] == [PATH]
    undo(world.memory, PATH)
    assert text(world) == old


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
    with pytest.raises(NotFound, match="Notion's trash"):
        undo(world.memory, PATH)
    undo(world.memory, PATH, version=1)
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
    world.memory.update(PATH, "- oops again\n")
    world.wait(30 * DAY)
    assert upkeep.plan_prune(world.memory).old_versions == []
    world.wait(DAY)
    plan = upkeep.plan_prune(world.memory)
    assert upkeep.prune(world.memory, plan).trashed_versions == [LOG, TITLE]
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


def test_an_undo_of_a_forgotten_directory_names_its_files(world):
    for path in ("old/a", "old/b"):
        world.memory.update(path, "Fact")
    upkeep.forget(world.memory, ["old/"])
    with pytest.raises(InvalidInput, match="old/a, old/b"):
        upkeep.undo(world.memory, "old/")


@pytest.mark.slow
def test_a_write_that_returns_to_an_earlier_text_can_be_undone(world):
    world.memory.update("p/a", "- a\n- b\n- c\n")
    world.memory.update("p/a", "- z\n")
    world.memory.update("p/a", "- y", append=True)
    world.memory.update("p/a", "", replace="- y")
    undo(world.memory, "p/a")
    assert world.memory.get("p/a").content == "- z\n- y\n"


def test_a_patch_always_gives_back_the_text_before_it():
    chance = random.Random(0)
    for _ in range(2000):
        old, new = ("\n".join(chance.choices(["a", "b", "-c", ""], k=5)) + "\n" for _ in range(2))
        assert reverted(new, patch_between(old, new)) == old


@pytest.mark.parametrize("edit", ["retypes", "nests"])
def test_a_line_that_a_person_edits_while_a_write_removes_it_stays(world, edit):
    page_id = world.memory.update("p/a", "- a\n- b\n- c\n").page_id
    block_id, (typed,) = world.notion.children(page_id)[1]["id"], to_blocks("- theirs")

    def person_edits():
        world.wire.after_write = None
        if edit == "nests":
            world.sandbox.plant(block_id, [typed])
        else:
            world.notion.update(block_id, {typed["type"]: typed[typed["type"]]})

    world.wire.after_write = person_edits
    assert "someone edited it" in world.memory.update("p/a", "- a\n").warning
    kept = "- b\n  - theirs\n" if edit == "nests" else "- theirs\n"
    assert world.memory.get("p/a").content == f"- a\n{kept}"


@pytest.mark.parametrize("new", ["- a\n", "- a\n- [ ] b\n  - c\n    - d\n"], ids=["gone", "remade"])
@pytest.mark.parametrize("edit", ["retypes", "adds"])
def test_an_edit_below_a_line_that_a_write_removes_stays(world, new, edit):
    page_id = world.memory.update("p/a", "- a\n- b\n  - c\n    - d\n").page_id
    _, _, child, grandchild = walk(world.notion.tree(page_id))
    (typed,) = to_blocks("- theirs")

    def person_edits():
        world.wire.after_write = None
        if edit == "adds":
            world.sandbox.plant(child["id"], [typed])
        else:
            world.notion.update(grandchild["id"], {typed["type"]: typed[typed["type"]]})

    world.wire.after_write = person_edits
    assert "someone edited it" in world.memory.update("p/a", new).warning
    assert "    - theirs\n" in world.memory.get("p/a").content


def test_a_block_that_the_api_does_not_show_stays_on_the_page(world):
    page_id = world.memory.update("p/a", "- a\n").page_id
    world.sandbox.plant(page_id, [{"type": "unsupported", "unsupported": {"block_type": "button"}}])
    assert "[Button]" in world.memory.update("p/a", "- b\n").warning
    assert "unsupported" in [block["type"] for block in world.notion.children(page_id)]
