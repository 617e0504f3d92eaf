"""Conflicts, failures, reruns and request counts."""

import httpx
import pytest

from napsac import NapsacError, to_blocks
from napsac.check import audit
from napsac.pack import Item, migrate, plan_migration
from napsac.upkeep import history, undo
from tests.pack.helpers import actions, front, move_in, write
from tests.stopping import stopped_runs
from tests.world import DAY, START, Outage, World

LONG = "".join(f"- line {at}\n" for at in range(101))
DEEP = "".join(f"{'  ' * depth}- level {depth}\n" for depth in range(4))


def pages(world):
    """Every title with its text, read from the tree so that a duplicate shows."""
    found = [(title, "") for title in world.titles()]
    for directory, directory_id in world.subpages():
        if directory.endswith("/"):
            found += [
                (title, world.person.get(title).content) for title in world.titles(directory_id)
            ]
    return sorted(found), world.person.list().content


def test_a_plan_writes_nothing(blank, tmp_path):
    plan = plan_migration(blank.memory, write(tmp_path, {"a/b.md": "Fact."}))
    assert plan.writes and "_conventions" in plan.creates
    assert not blank.wire.writes


def test_other_content_is_a_conflict_until_overwritten(world, tmp_path):
    world.memory.update("a/other", "Theirs.")
    world.memory.update("a/same", "Same.")
    source = write(tmp_path, {"a/other.md": "Ours.", "a/same.md": "Same.", "a/new.md": "New."})
    expected = {"a/other.md": "conflict", "a/same.md": "unchanged", "a/new.md": "create"}
    assert actions(move_in(world, source)) == expected
    assert world.memory.get("a/other").content == "Theirs.\n"
    assert actions(move_in(world, source, overwrite=True))["a/other.md"] == "overwrite"
    assert world.memory.get("a/other").body == "Ours.\n"


def test_two_pages_with_one_title_are_never_overwritten(world, tmp_path):
    for text in ("One.", "Two."):
        world.add_page(world.id_of("context/"), "context/twin", text)
    report = move_in(world, write(tmp_path, {"context/twin.md": "Ours."}), overwrite=True)
    assert actions(report) == {"context/twin.md": "conflict"}


def test_a_page_made_while_the_question_waited_is_a_conflict(world, tmp_path):
    plan = plan_migration(world.memory, write(tmp_path, {"a/b.md": "Ours."}))
    world.person.update("a/b", "Theirs.")
    assert actions(migrate(world.memory, plan)) == {"a/b.md": "conflict"}


@pytest.mark.parametrize(("added", "action"), [("", "create"), ("Theirs.", "conflict")])
def test_the_starter_page_gives_way_only_while_untouched(world, tmp_path, added, action):
    world.sandbox.plant(world.id_of("context/general"), to_blocks(added))
    report = move_in(world, write(tmp_path, {"context/general.md": "Ours."}))
    assert actions(report) == {"context/general.md": action}
    assert world.memory.get("context/general").body == f"{added or 'Ours.'}\n"


def test_an_edit_to_an_unfinished_page_is_a_conflict(world, tmp_path):
    world.memory.update("a/b", front("imported: unfinished", body="- line 1\n- line 2 line 3"))
    assert actions(move_in(world, write(tmp_path, {"a/b.md": LONG}))) == {"a/b.md": "conflict"}


@pytest.mark.slow
@pytest.mark.parametrize("days", [0, 3])
def test_a_second_run_writes_nothing(blank, tmp_path, days):
    files = {"A/Long.md": front("updated: 2026-01-01", "ttl: 9d", body=LONG), "deep.md": DEEP}
    move_in(blank, write(tmp_path, files))
    blank.wait(days * DAY)
    for overwrite in (False, True):
        report = move_in(blank, tmp_path, overwrite=overwrite)
        assert report.count("unchanged") == report.verified == 2
        assert not blank.wire.writes


def test_a_page_written_as_midnight_passes_stays_expired(world, tmp_path):
    world.clock.now = START - START % DAY + DAY - 1
    handle = world.sandbox.handle_request

    def slow(request):
        world.wait(2 * (request.method == "POST"))
        return handle(request)

    world.sandbox.handle_request = slow
    source = write(tmp_path, {"context/a.md": front("updated: 2026-01-01", "ttl: 9d")})
    assert move_in(world, source).verified == 1
    assert [row.path for row in world.memory.list().rows if row.expired] == ["context/a"]


@pytest.mark.slow
@pytest.mark.parametrize("body", ["Forbidden.", f"{LONG}- Forbidden."], ids=["whole", "halfway"])
def test_a_file_that_notion_refuses_does_not_stop_the_rest(world, tmp_path, body):
    handle = world.sandbox.handle_request
    world.sandbox.handle_request = lambda request: (
        httpx.Response(403, text="<html>") if b"Forbidden" in request.read() else handle(request)
    )
    source = write(tmp_path, {"a/bad.md": body, "a/good.md": "Good."})
    report = move_in(world, source)
    assert actions(report) == {"a/bad.md": "fail", "a/good.md": "create"}
    assert (report.verified, report.index_updated) == (1, True)
    del world.sandbox.handle_request
    assert move_in(world, source).verified == 2
    assert world.titles(world.id_of("a/")).count("a/bad") == 1


def test_a_page_that_reads_back_differently_is_not_verified(world, tmp_path):
    handle = world.sandbox.handle_request

    def garble(request):
        content = request.read().replace(b"Fact", b"Fiction")
        return handle(
            httpx.Request(request.method, request.url, headers=request.headers, content=content)
        )

    world.sandbox.handle_request = garble
    report = move_in(world, write(tmp_path, {"a/b.md": "Fact."}))
    assert (actions(report), report.verified) == ({"a/b.md": "fail"}, 0)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("existing", "files"),
    [
        (None, {"a/Flat.md": "Flat.", "context/general.md": DEEP}),
        ({}, {"context/long.md": LONG}),
        ({}, {"context/general.md": front("tags:", "  - a", body=DEEP)}),
        ({}, {"context/general.md": "> tags: a quotation\n\nFact."}),
        ({"context/old": "Theirs.\n\n- stays"}, {"context/old.md": "- stays\n\nOurs."}),
    ],
    ids=["new-root", "large", "starter", "starter-quote", "overwrite"],
)
def test_stopped_at_any_request_it_finishes_when_run_again(blank, tmp_path, existing, files):
    source, overwrite = write(tmp_path, files), bool(existing)
    if existing is not None:
        blank.memory.init()
        for path, text in existing.items():
            blank.memory.update(path, text)

    def run(world):
        return move_in(world, source, overwrite=overwrite)

    undisturbed = blank.copy()
    run(undisturbed)
    expected = pages(undisturbed)
    assert audit(undisturbed.person).errors == 0
    for world, outage in stopped_runs(blank, run, lost_replies=True, interrupts=True):
        assert run(world).verified == len(files), outage
        assert pages(world) == expected, outage


def test_an_outage_ends_the_run_and_says_what_to_do(blank, tmp_path):
    source = write(tmp_path, {f"a/{at}.md": "Fact." for at in range(20)})
    blank.wire.outage = Outage(10, applied=False, for_good=True)
    with pytest.raises(NapsacError, match="running it again finishes it"):
        move_in(blank, source)
    assert len(blank.wire.requests) < 25


@pytest.mark.slow
@pytest.mark.parametrize("initialised", [False, True])
def test_a_hundred_flat_files_take_at_most_230_requests(tmp_path, initialised):
    world = World()
    if initialised:
        world.memory.init()
    files = {f"d{at % 5}/f{at}.md": front("tags: [a]", body="- one\n- two\n") for at in range(100)}
    assert move_in(world, write(tmp_path, files)).verified == 100
    assert len(world.wire.requests) <= 230
    bodies = [request.content for request in world.wire.writes]
    first_row = next(at for at, body in enumerate(bodies) if b'"mention"' in body)
    assert not any(b'"two"' in body for body in bodies[first_row:])
    assert len(world.paths()) == 101


@pytest.mark.parametrize(
    "rearranged",
    [
        lambda plan: plan.items.sort(key=lambda item: item.action) or plan,
        lambda plan: plan.model_copy(update={"items": plan.items[1:]}),
        lambda plan: plan.model_copy(update={"items": plan.items[::-1] * 2}, deep=True),
    ],
    ids=["sorted", "filtered", "copied"],
)
def test_rearranging_a_plan_never_uploads_a_held_file(world, tmp_path, rearranged):
    source = write(tmp_path, {"a/held.md": front("sync: false"), "a/open.md": "Open."})
    report = migrate(world.memory, rearranged(plan_migration(world.memory, source)))
    assert (actions(report)["a/open.md"], report.verified) == ("create", 1)
    assert world.paths() == ["a/open", "context/general"]


def test_an_item_that_was_not_planned_is_refused(world, tmp_path):
    plan = plan_migration(world.memory, write(tmp_path, {"a/held.md": front("sync: false")}))
    plan.items[0] = Item(**plan.items[0].model_dump() | {"action": "create"})
    with pytest.raises(NapsacError, match="not as it was planned"):
        migrate(world.memory, plan)
    assert not world.wire.writes


def test_verified_means_the_sources_own_characters(world, tmp_path):
    kept = "C:\\Users\\mara\\.ssh, \\\\nas01, __init__.py and $V^{F}_{K}$\n"
    source = write(
        tmp_path, {"a/kept.md": kept, "a/respelled.md": "* one\n", "a/bell.md": "a\x07b"}
    )
    for done in ("create", "unchanged"):
        report = move_in(world, source)
        assert actions(report) == {"a/bell.md": "fail", "a/kept.md": done, "a/respelled.md": done}
        assert "1 line altered" in report.items[0].reason and report.verified == 2
    assert world.memory.get("a/kept").body == kept


def test_overwrite_keeps_a_version_however_little_goes(world, tmp_path):
    world.memory.update("a/b", "- one\n- two\n- theirs\n")
    report = move_in(world, write(tmp_path, {"a/b.md": "- one\n- two\n"}), overwrite=True)
    assert report.index_updated and "napsac undo" in report.warning
    assert len(history(world.memory, "a/b").versions) == 1
    undo(world.memory, "a/b")
    assert world.memory.get("a/b").content == "- one\n- two\n- theirs\n"


@pytest.mark.slow
@pytest.mark.parametrize("header", ["", front("sync: true", body=""), front("tags: a", body="")])
@pytest.mark.parametrize("body", ["- Takes iron\n", LONG], ids=["short", "long"])
def test_overwrite_leaves_a_private_page_private(world, tmp_path, header, body):
    theirs = front("sync: false", body="- Has lupus\n")
    world.memory.update("a/b", theirs)
    source = write(tmp_path, {"a/b.md": header + body})
    assert move_in(world, source, overwrite=True).verified == 1
    assert world.memory.get("a/b").body == body and body not in world.memory.get().content
    assert actions(move_in(world, source, overwrite=True)) == {"a/b.md": "unchanged"}
    undo(world.memory, "a/b")
    assert world.memory.get("a/b").content == theirs


@pytest.mark.slow
def test_the_plan_counts_enough_blocks_and_few_more(tmp_path):
    source = write(tmp_path, {f"d{at % 3}/f{at}.md": DEEP for at in range(20)})
    blocks = plan_migration(World().memory, source).blocks
    assert move_in(World(block_allowance=blocks), source).index_updated
    assert not move_in(World(block_allowance=blocks - 20), source).index_updated


@pytest.mark.parametrize("is_personal", [False, True])
def test_only_an_integration_is_held_to_a_free_teams_blocks(tmp_path, is_personal):
    world = World(personal_token=is_personal)
    plan = plan_migration(world.memory, write(tmp_path, {"a/b.md": "- line\n" * 1001}))
    assert plan.needs_force != is_personal and plan.blocks > 1001


def test_a_line_that_would_be_altered_is_verified_in_a_code_block(world, tmp_path):
    line = "\x1b[31mFAILED\x1b[0m test_x\n"
    (item,) = move_in(world, write(tmp_path, {"a/log.md": line})).items
    assert "code block" in item.reason and "--overwrite" in item.reason
    write(tmp_path, {"a/log.md": f"```\n{line}```\n"})
    assert move_in(world, tmp_path, overwrite=True).verified == 1
