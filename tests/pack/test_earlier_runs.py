"""Several sources in one memory, and pages that are no longer where a run would put them."""

import pytest

from napsac.errors import InvalidInput
from napsac.pack import plan_migration
from napsac.upkeep import forget, move
from tests.pack.helpers import actions, bodies, front, move_in, new_paths, write
from tests.world import DAY


def imported(name, body):
    return front(f"imported_from: {name}", "imported: 2026-12-01", body=body)


def test_into_keeps_two_memory_banks_apart(blank, tmp_path):
    source = write(tmp_path, {"activeContext.md": "Same.\n", "docs/progress.md": "Template.\n"})
    for directory in ("projects/one", "projects/two/"):
        assert move_in(blank, source, into=directory).count("create") == 2
    assert set(bodies(blank)) == {
        f"projects/{bank}/{name}"
        for bank in ("one", "two")
        for name in ("activecontext", "docs/progress")
    }
    assert move_in(blank, source, into="projects/one").count("unchanged") == 2


@pytest.mark.parametrize("directory", ["", "My Bank", "../up", "_archive", "a" * 150])
def test_a_directory_that_is_not_valid_is_refused(blank, tmp_path, directory):
    with pytest.raises(InvalidInput, match=r"not a valid directory|system page"):
        plan_migration(blank.memory, write(tmp_path, {"a.md": "Fact."}), into=directory)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["n/OS Kernel.md", "n/os-kernel.md"])
def test_a_moved_page_is_recognised(blank, tmp_path, name):
    move_in(blank, write(tmp_path, {name: "Schedules threads.\n"}))
    move(blank.memory, "n/os-kernel", "os/core")
    (item,) = move_in(blank, tmp_path).items
    assert (item.action, item.path) == ("unchanged", "os/core")
    blank.memory.update("os/core", "And memory.", append=True)
    assert actions(move_in(blank, tmp_path)) == {name: "conflict"}
    move_in(blank, tmp_path, overwrite=True)
    assert bodies(blank) == {"os/core": "Schedules threads.\n"}


def test_the_same_text_in_a_page_that_was_never_imported_is_no_match(world, tmp_path):
    world.memory.update("a/theirs", "Fact.")
    assert actions(move_in(world, write(tmp_path, {"a/ours.md": "Fact."}))) == {
        "a/ours.md": "create"
    }


def test_symbols_in_names_give_paths_that_say_which_is_which(blank, tmp_path):
    source = write(tmp_path, {"n/C#.md": "Sharp.\n", "n/C++.md": "Plus.\n", "n/C.md": "Plain.\n"})
    move_in(blank, source)
    assert bodies(blank) == {"n/c": "Plain.\n", "n/c-plus-plus": "Plus.\n", "n/c-sharp": "Sharp.\n"}


def test_a_dot_counts_in_a_name_but_not_where_it_hides_a_file(blank, tmp_path):
    plan = plan_migration(blank.memory, write(tmp_path, {"n/.NET.md": "A.", "n/.draft.md": "B."}))
    assert new_paths(plan) == {"n/.NET.md": "n/dot-net", "n/.draft.md": "n/draft"}


def test_the_recorded_name_counts_whatever_path_a_page_has(world, tmp_path):
    files = {"n/C#.md": "Sharp.\n", "n/C++.md": "Plus.\n", "n/C.md": "Plain.\n"}
    old_paths = dict(zip(files, ["n/c", "n/c-2", "n/c-3"], strict=True))
    for name, path in old_paths.items():
        world.memory.update(path, imported(name, files[name]))
    report = move_in(world, write(tmp_path / "in", files), overwrite=True)
    assert (new_paths(report), report.count("unchanged")) == (old_paths, 3)


def test_a_page_that_records_no_name_is_known_at_its_path(world, tmp_path):
    world.memory.update("n/a", front("imported: 2026-12-01", body="Fact.\n"))
    assert actions(move_in(world, write(tmp_path, {"n/a.md": "Fact.\n"}))) == {
        "n/a.md": "unchanged"
    }


def test_a_new_file_never_takes_the_page_of_one_that_it_collides_with(blank, tmp_path):
    move_in(blank, write(tmp_path, {"a/My Notes.md": "Old.\n"}))
    for _ in range(2):
        move_in(blank, write(tmp_path, {"a/my-notes.md": "New.\n"}), overwrite=True)
        assert sorted(bodies(blank).values()) == ["New.\n", "Old.\n"]
        assert bodies(blank)["a/my-notes"] == "Old.\n"


@pytest.mark.slow
def test_a_large_memory_is_not_read_whole_to_find_a_moved_page(world, tmp_path):
    move_in(world, write(tmp_path, {"n/kernel.md": "Schedules threads.\n"}))
    move(world.memory, "n/kernel", "os/core")
    world.wait(DAY)
    for at in range(120):
        world.add_page(world.id_of("context/"), f"context/note-{at}", f"Note {at}.")
    world.wait(DAY)
    world.memory.update("context/last", "Mends the index.")
    assert new_paths(plan_migration(world.cold(), tmp_path)) == {"n/kernel.md": "os/core"}
    assert len(world.wire.requests) <= 60


@pytest.mark.slow
@pytest.mark.parametrize("names", [("My Plan", "Costs"), ("plan", "costs")])
def test_links_that_a_move_respelled_are_no_edit(blank, tmp_path, names):
    plan, costs = names
    files = {
        f"n/{plan}.md": front(f"related: n/{costs}", body=f"See [[{costs}|the costs]].\n"),
        f"n/{costs}.md": f"Part of [the plan](<{plan}.md>).\n",
    }
    paths = new_paths(move_in(blank, write(tmp_path, files)))
    for old, new in zip(files, ["work/outline", "money/budget"], strict=True):
        move(blank.memory, paths[old], new)
        assert move_in(blank, tmp_path).count("unchanged") == 2 and not blank.wire.writes
    blank.memory.update("work/outline", "[[general|", replace="[[money/budget|")
    assert actions(move_in(blank, tmp_path))[f"n/{plan}.md"] == "conflict"


def test_moved_pages_with_the_same_text_each_keep_their_file(blank, tmp_path):
    move_in(blank, write(tmp_path, {"n/a.md": "Template.\n", "n/b.md": "Template.\n"}))
    for name in "ba":
        move(blank.memory, f"n/{name}", f"m/{name}")
    assert new_paths(move_in(blank, tmp_path)) == {"n/a.md": "m/a", "n/b.md": "m/b"}


def test_another_sources_file_of_a_moved_pages_name_is_a_conflict(blank, tmp_path):
    move_in(blank, write(tmp_path / "a", {"progress.md": "Alpha uses Postgres\n"}))
    move(blank.memory, "context/progress", "projects/alpha")
    (item,) = move_in(blank, write(tmp_path / "b", {"progress.md": "Beta uses Redis\n"})).items
    assert (item.action, item.path) == ("conflict", "projects/alpha") and "--into" in item.reason


@pytest.mark.slow
@pytest.mark.parametrize("history", ["imported", "moved", "no name", "exported", "path reused"])
def test_a_forgotten_file_does_not_come_back(world, tmp_path, history):
    source, path = write(tmp_path, {"a/ex.md": "Bonn.\n", "a/me.md": "Tea.\n"}), "a/ex"
    if history == "no name":
        world.memory.update(path, front("imported: 2026-12-01", body="Once Bonn."))
    elif history == "exported":
        world.memory.update(path, "Bonn.")
    else:
        move_in(world, source)
    if history == "moved":
        move(world.memory, path, path := "b/former")
    forget(world.memory, path)
    if history == "path reused":
        world.memory.update(path, "Another.")
    item = move_in(world, source, overwrite=True).items[0]
    assert item.action == "skip" and f"napsac restore {path}" in item.reason
    assert "Bonn" not in world.memory.get().content and "a/me" in world.paths()


def test_another_file_may_take_a_forgotten_files_path(world, tmp_path):
    world.memory.update("a/sam", "Sam Reyes.")
    forget(world.memory, "a/sam")
    assert move_in(world, write(tmp_path, {"a/sam.md": "Sam Okoye."})).count("create") == 1


@pytest.mark.slow
def test_a_page_is_found_however_long_ago_it_was_moved_and_rewritten(world, tmp_path):
    move_in(world, write(tmp_path, {"n/kernel.md": "Schedules threads.\n", "n/b.md": "Stays.\n"}))
    move(world.memory, "n/kernel", "os/core")
    world.memory.update("os/core", "Runs jobs", replace="Schedules threads")
    world.wait(DAY)
    for at in range(60):
        world.add_page(world.id_of("context/"), f"context/note-{at}", f"Note {at}.")
    assert new_paths(plan_migration(world.cold(), tmp_path))["n/kernel.md"] == "os/core"


def test_sections_with_one_heading_each_keep_their_page(blank, tmp_path):
    move_in(blank, write(tmp_path, {"MEMORY.md": "## Plan\n\nOne.\n\n## Plan\n\nTwo.\n"}))
    move(blank.memory, "context/plan", "projects/plan")
    report = move_in(blank, tmp_path)
    assert [item.path for item in report.items] == ["projects/plan", "context/plan-2"]
    assert report.count("unchanged") == 2


def test_two_sections_with_one_heading_are_not_taken_for_each_other(world, tmp_path):
    source = write(tmp_path, {"MEMORY.md": "## Notes\nA\n## Work\nW\n## Notes\nB\n"})
    move_in(world, source)
    forget(world.memory, "context/notes")
    again = move_in(world, source, overwrite=True)
    assert [item.action for item in again.items] == ["skip", "unchanged", "unchanged"]


def test_a_file_stays_forgotten_though_a_rewrite_dropped_its_source_name(world, tmp_path):
    source = write(tmp_path, {"notes.md": "Lives in Bonn\n"})
    (source / "other.md").write_text("Likes tea\n")
    move_in(world, source)
    world.memory.update("context/notes", "Has moved")
    forget(world.memory, "context/notes")
    assert actions(move_in(world, source)) == {"notes.md": "skip", "other.md": "unchanged"}


def test_a_page_that_was_made_private_and_moved_is_not_imported_again(world, tmp_path):
    source = write(tmp_path, {"contacts/ex.md": "- Lives in Bonn\n"})
    move_in(world, source)
    world.memory.update("contacts/ex", "---\nsync: false\n---\n- Lives in Bonn\n")
    move(world.memory, "contacts/ex", "contacts/old")
    assert [item.path for item in move_in(world, source).items] == ["contacts/old"]
    assert "Bonn" not in world.memory.get().content
