"""Backup, restore, and backup again."""

import json
from pathlib import Path

import httpx
import pytest

from napsac import to_blocks
from napsac.check import audit
from napsac.errors import Conflict, InvalidInput, NotionError
from napsac.format import rules
from napsac.format.addresses import page_url
from napsac.links.relinking import mentions
from napsac.markdown.blocks import make_block
from napsac.markdown.runs import plain
from napsac.pack import backup, export, migrate, plan_migration
from napsac.rewrite.steps import Steps
from napsac.upkeep import forget, history, move, note, restore, undo
from tests.pack.helpers import front, move_in, unzipped, write, zipped
from tests.stopping import stopped_runs
from tests.world import DAY, World

LONG = "".join(f"- line {at}\n" for at in range(101))
VERSION_1 = Path(__file__).parents[1] / "fixtures" / "backup-1.json"


def mention(page_id):
    return {"type": "mention", "mention": {"page": {"id": page_id}}}


def mentioned(world, path):
    return [page_id for page_id, _ in mentions(world.notion.tree(world.id_of(path)))]


def link_and_nest(world):
    """A file that mentions a later one, and has a subpage in the middle of its text."""
    memory, plant = world.memory, world.sandbox.plant
    trip = memory.update("projects/trip", front("ttl: 30d", body="Before.")).page_id
    ada = memory.update("contacts/ada", front("sync: false", body="Private.")).page_id
    world.add_page(trip, "Quotes", "Three of them.")
    plant(trip, [make_block("paragraph", rich_text=[*plain("Ask "), mention(ada)])])
    return trip, ada


@pytest.fixture
def full(world):
    """A memory that uses every feature."""
    memory, plant = world.memory, world.sandbox.plant
    trip, ada = link_and_nest(world)
    (toggle,) = plant(trip, [make_block("toggle", rich_text=plain("More"))])
    world.add_page(world.add_page(toggle, "In a toggle", "Hidden."), "Deeper", "Deep.")
    memory.update("context/links", f"[Her]({page_url(ada)}), {page_url(trip)}\n\n```\nx\n```")
    header = make_block("quote", rich_text=[*plain("related: "), mention(trip)])
    world.add_page(world.id_of("context/"), "context/header", [header, *to_blocks("Fact.")])
    memory.update("projects/old", front("updated: 2020-01-01", "tags:", "  - a", body=LONG))
    memory.update("projects/gone", "Forgotten.")
    forget(memory, "projects/gone")
    memory.update("projects/plan", "- one\n- two\n- three\n")
    memory.update("projects/plan", "Rewritten.")
    note(memory, "running", "Ran 5 km")
    newer = world.add_page(world.id_of("context/"), "context/twin", "Newer")
    world.add_page(world.id_of("context/"), "context/twin", "Older.")
    world.add_page(world.root, "empty/")
    world.add_page(world.add_page(world.id_of("projects/"), "Ledger/"), "My Notes: C#", "By hand.")
    for title in ("projects/", "_archive", "_index", "_conventions"):
        plant(world.id_of(title), to_blocks(f"A person wrote this on {title}"))
    world.wait(DAY)
    plant(newer, to_blocks("indeed."))
    memory.update("context/last", "Mends the index.")
    world.wait(40 * DAY)
    return world


def empty(world, path):
    blocks = world.notion.children(world.id_of(path))
    world.notion.apply(Steps(set(), deletes=[block["id"] for block in blocks]))


def new_root(world, *, initialised=False):
    other = World(clock=world.clock)
    if initialised:
        other.memory.init()
    return other


@pytest.mark.slow
@pytest.mark.parametrize("initialised", [False, True])
def test_backup_restore_and_backup_again_give_the_same_zip(full, tmp_path, initialised):
    first, second = tmp_path / "first.zip", tmp_path / "second.zip"
    result = backup(full.memory, first)
    assert result.warning is None
    other = new_root(full, initialised=initialised)
    report = move_in(other, first)
    assert report.verified == len(report.items) == result.pages
    other.wait(DAY)
    backup(other.memory, second)
    assert unzipped(second) == unzipped(first)
    assert second.read_bytes() == first.read_bytes()
    assert move_in(other, first).count("unchanged") == result.pages and not other.wire.writes


@pytest.mark.slow
def test_the_restored_memory_behaves_as_the_old_one(full, tmp_path):
    backup(full.memory, tmp_path / "b.zip")
    other = new_root(full)
    move_in(other, tmp_path / "b.zip")
    memory = other.memory

    def rows(world):
        listed = world.memory.list().rows
        return sorted((one.path, one.expired, one.tags) for one in listed)

    def findings(world):
        return sorted((one.rule, one.path) for one in audit(world.memory).findings)

    assert rows(other) == rows(full) and ("projects/trip", True, []) in rows(other)
    assert findings(other) == findings(full)
    assert other.titles() == full.titles()
    assert other.titles(other.id_of("_archive")) == full.titles(full.id_of("_archive"))
    trip, ada = other.id_of("projects/trip"), other.id_of("contacts/ada")
    assert (mentioned(other, "projects/trip"), mentioned(other, "context/header")) == (
        [ada],
        [trip],
    )
    assert f"[Her]({page_url(ada)}), {page_url(trip)}" in memory.get("context/links").body
    assert memory.get("projects/trip").body.startswith("Before.\n\n[Subpage: Quotes]\n\nAsk ")
    assert other.titles(trip) == ["Quotes", "In a toggle"]
    assert memory.get("context/twin").body == "Newer\n\nindeed.\n"
    assert "Private." not in memory.get().content and "Private." in memory.get("contacts/ada").body
    undo(memory, "projects/plan")
    assert memory.get("projects/plan").body == "- one\n- two\n- three\n"
    restore(memory, "projects/gone")
    assert memory.get("projects/gone").content == "Forgotten.\n"
    export(memory, tmp_path / "out")
    exported = (tmp_path / "out/projects/trip.md").read_text()
    assert exported.startswith(front("ttl: 30d", "updated: 2026-12-25", body="Before."))


def test_inside_it_is_plain_markdown_that_only_its_owner_can_read(world, tmp_path):
    link_and_nest(world)
    backup(world.memory, tmp_path / "b.zip")
    files = unzipped(tmp_path / "b.zip")
    assert files["contacts/ada.md"] == front("sync: false", body="Private.\n")
    assert files["projects/trip.md"].endswith("Ask [contacts/ada](napsac:contacts/ada.md)\n")
    assert files["projects/trip/quotes.md"] == "Three of them.\n"
    assert "largest file" in files["_conventions.md"]
    assert (tmp_path / "b.zip").stat().st_mode & 0o077 == 0


@pytest.mark.slow
@pytest.mark.parametrize("initialised", [False, True])
def test_a_restore_stopped_at_any_write_finishes_when_repeated(world, tmp_path, initialised):
    link_and_nest(world)
    world.memory.update("context/general", LONG)
    world.wait(DAY)
    first, again = tmp_path / "first.zip", tmp_path / "again.zip"
    pages = backup(world.memory, first).pages
    empty = new_root(world, initialised=initialised)
    for other, outage in stopped_runs(empty, lambda one: move_in(one, first)):
        assert move_in(other, first).verified == pages, outage
        backup(other.memory, again)
        assert unzipped(again) == unzipped(first), outage
        assert other.paths() == world.paths(), outage


def test_the_welcome_on_a_root_is_not_missed(world, tmp_path):
    world.sandbox.plant(world.root, to_blocks(rules.WELCOME))
    assert backup(world.memory, tmp_path / "b.zip").warning is None


def test_a_page_that_cannot_be_read_leaves_the_last_backup_whole(world, tmp_path):
    trip, _ = link_and_nest(world)
    backup(world.memory, tmp_path / "b.zip")
    before = (tmp_path / "b.zip").read_bytes()
    ((_, subpage),) = world.subpages(trip)
    handle = world.sandbox.handle_request
    world.sandbox.handle_request = lambda request: (
        httpx.Response(403, text="<html>") if subpage in request.url.path else handle(request)
    )
    with pytest.raises(NotionError, match="No backup was written, as Quotes"):
        backup(world.memory, tmp_path / "b.zip")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "is_refused"),
    [
        (lambda world, path: world.notion.trash(world.id_of(path)), True),
        (empty, True),
        (lambda world, path: move(world.memory, path, f"{path}-moved"), False),
        (lambda world, path: world.memory.update(path, "Edited."), False),
    ],
    ids=["trashed", "emptied", "moved", "edited"],
)
def test_a_backup_stays_if_most_of_its_files_are_lost(world, tmp_path, change, is_refused):
    file = tmp_path / "b.zip"
    for name in "abcd":
        world.memory.update(f"a/{name}", f"Fact {name}.")
    backup(world.memory, file)
    for name in "ab":
        change(world, f"a/{name}")
    backup(world.memory, file, dry_run=True)
    change(world, "a/c")
    before = file.read_bytes()
    if is_refused:
        with pytest.raises(Conflict, match=r"lost 3 of the 4 files.*--force"):
            backup(world.memory, file)
        assert file.read_bytes() == before
    backup(world.memory, file, force=is_refused)
    assert file.read_bytes() != before


def test_what_it_cannot_hold_is_named_then_and_at_the_restore(world, tmp_path):
    upload = {"type": "file", "name": "plan.pdf", "file": {"url": "https://files.test/a?sig=1"}}
    blocks = [make_block("file", **upload), make_block("child_database", title="Tasks")]
    world.add_page(world.id_of("context/"), "context/a", blocks)
    world.add_page(world.root, "Recipes", "Soup.")
    world.sandbox.plant(world.root, to_blocks("My own words."))
    result = backup(world.memory, tmp_path / "b.zip")
    assert result.left_out == [
        "[File: plan.pdf] (an upload) in context/a",
        "[Database: Tasks] in context/a",
        "the page Recipes on the root, which is no part of the memory",
        "the root page's own text",
    ]
    assert plan_migration(new_root(world).memory, tmp_path / "b.zip").warning == result.warning


@pytest.mark.slow
@pytest.mark.parametrize("change", [("a/b", "- one"), ("a/other", "New.")], ids=["edit", "file"])
def test_a_root_that_is_in_use_is_refused(world, tmp_path, change):
    world.memory.update("a/b", "- one\n- two")
    backup(world.memory, tmp_path / "b.zip")
    world.memory.update(*change)
    with pytest.raises(Conflict, match=f"empty root, and this one has {change[0]}"):
        move_in(world, tmp_path / "b.zip", overwrite=True)
    assert not world.wire.writes


def test_a_backup_is_restored_whole(world, tmp_path):
    backup(world.memory, tmp_path / "b.zip")
    memory = new_root(world).memory
    with pytest.raises(InvalidInput, match="--into"):
        plan_migration(memory, tmp_path / "b.zip", into="a")
    plan = plan_migration(memory, tmp_path / "b.zip")
    del plan.items[-1]
    with pytest.raises(InvalidInput, match="keep every item"):
        migrate(memory, plan)


def test_a_page_that_notion_refuses_does_not_stop_the_rest(world, tmp_path):
    world.memory.update("a/bad", "Forbidden.")
    world.memory.update("a/good", "Good.")
    pages = backup(world.memory, tmp_path / "b.zip").pages
    other = new_root(world)
    handle = other.sandbox.handle_request
    other.sandbox.handle_request = lambda request: (
        httpx.Response(403, text="<html>") if b"Forbidden" in request.read() else handle(request)
    )
    assert move_in(other, tmp_path / "b.zip").verified == pages - 1
    del other.sandbox.handle_request
    assert move_in(other, tmp_path / "b.zip").verified == pages
    assert other.titles() == world.titles()


@pytest.mark.parametrize(
    ("manifest", "cause"),
    [
        ('{"version": 2, "pages": "another shape"}', "version 2.*Upgrade"),
        ('{"version": 1', "damaged"),
        ('{"version": 1, "pages": [{"file": "a/b.md", "title": "a/b"}]}', "a/b.md is missing"),
        ('{"version": 1, "pages": [{"file": "x.md", "title": "", "parent": "x.md"}]}', "of place"),
    ],
)
def test_a_newer_or_damaged_backup_is_refused_at_once(blank, tmp_path, manifest, cause):
    write(tmp_path, {"b.zip": zipped({"napsac-backup.json": manifest, "x.md": ""})})
    with pytest.raises(InvalidInput, match=cause):
        plan_migration(blank.memory, tmp_path / "b.zip")
    assert not blank.wire.requests


def test_a_backup_of_version_1_always_opens(blank, tmp_path):
    """The fixture holds the files of a zip. It is never made again."""
    files = json.loads(VERSION_1.read_text("utf-8"))
    report = move_in(blank, write(tmp_path, {"b.zip": zipped(files)}) / "b.zip")
    assert report.verified == len(files) - 1
    assert mentioned(blank, "projects/trip") == [blank.id_of("contacts/ada")]
    assert [row.path for row in blank.memory.list().rows if row.expired] == ["projects/trip"]


@pytest.mark.slow
def test_a_flat_file_costs_one_request_to_back_up_and_two_to_restore(world, tmp_path):
    def requests():
        backup(world.cold(), tmp_path / "b.zip")
        other = new_root(world)
        move_in(other, tmp_path / "b.zip")
        return len(world.wire.requests), len(other.wire.requests)

    before = requests()
    for at in range(20):
        world.add_page(world.id_of("context/"), f"context/{at}", "Fact.")
    world.wait(DAY)
    after = requests()
    assert (after[0] - before[0], after[1] - before[1]) == (20, 40)


def restored(world, tmp_path):
    backup(world.memory, tmp_path / "b.zip")
    other = new_root(world)
    assert not move_in(other, tmp_path / "b.zip").count("fail")
    return other


@pytest.mark.slow
def test_history_and_undo_work_after_a_restore(world, tmp_path):
    memory = world.memory
    trip, _ = link_and_nest(world)
    steps = [
        lambda: memory.update("a/b", f"- See [it]({page_url(trip)})\n\n```\nx  \n\n```\n\n- one\n"),
        lambda: memory.update("a/b", "- two", replace="- one"),
        lambda: memory.update("a/b", "[the trip]", replace="[it]"),
        lambda: memory.update("a/b", "- Rewritten\n- napsac:a/b.md\n"),
        lambda: memory.update("a/b", "Again", replace="Rewritten"),
    ]
    for step in steps:
        step()
        world.wait(20 * DAY)
    memory.update("projects/trip", "Afterwards.", replace="Before.")
    move(memory, "a/b", "a/moved")
    world.wait(DAY)
    other = restored(world, tmp_path)
    backup(other.memory, tmp_path / "again.zip")
    assert unzipped(tmp_path / "again.zip") == unzipped(tmp_path / "b.zip")

    def pasts(one):
        titles = [version.title for version in history(one.memory, "a/moved").versions]
        undo(one.memory, "projects/trip")
        bodies = [one.memory.get("projects/trip").body[:7]]
        for number in (None, 3, 5):
            undo(one.memory, "a/moved", version=number)
            body = one.memory.get("a/moved").body
            bodies.append(body.replace(page_url(one.id_of("projects/trip")), "TRIP"))
        return titles, bodies

    titles, bodies = pasts(other)
    assert (titles, bodies) == pasts(world)
    assert len(titles) == 4 and bodies[0] == "Before." and "(TRIP)" in bodies[-1]


def test_text_that_looks_like_a_backups_link_stays_text(world, tmp_path):
    text = "Links read napsac:context/general.md, or `napsac::context/general.md`.\n"
    world.memory.update("a/b", text)
    assert restored(world, tmp_path).memory.get("a/b").body == text


@pytest.mark.slow
@pytest.mark.parametrize("release", rules.earlier_conventions())
def test_a_root_that_an_earlier_release_initialised_is_empty(world, tmp_path, release):
    pages = backup(world.memory, tmp_path / "b.zip").pages
    other = new_root(world)
    other.add_page(other.root, "_conventions", rules.earlier_conventions()[release])
    other.memory.init()
    assert move_in(other, tmp_path / "b.zip").verified == pages


def test_an_unzipped_backup_may_have_gained_windows_line_ends(world, tmp_path):
    world.memory.update("a/b", front("ttl: 30d"))
    world.wait(DAY)
    backup(world.memory, tmp_path / "b.zip")
    texts = {
        name: text.replace("\n", "\r\n") for name, text in unzipped(tmp_path / "b.zip").items()
    }
    other = new_root(world)
    move_in(other, write(tmp_path / "folder", texts))
    assert other.memory.get("a/b").body == "A fact.\n"


def test_a_folder_of_backups_is_refused(world, tmp_path):
    for name in ("monday", "tuesday"):
        backup(world.memory, tmp_path / f"zips/{name}.zip")
    with pytest.raises(InvalidInput, match="several backups"):
        plan_migration(world.memory, tmp_path / "zips")
    write(tmp_path / "unzipped/monday", unzipped(tmp_path / "zips/monday.zip"))
    with pytest.raises(InvalidInput, match="monday/ in the source is a backup"):
        plan_migration(world.memory, tmp_path / "unzipped")


@pytest.mark.slow
@pytest.mark.parametrize("has_link", [False, True])
def test_a_half_written_version_is_not_restored_as_a_whole_one(world, tmp_path, has_link):
    link = page_url(world.id_of("context/general")) if has_link else ""
    world.memory.update("a/b", f"- one\n- two\n- three {link}\n")
    world.memory.update("a/b", "Rewritten.")
    beginning = make_block(
        "code",
        rich_text=plain(f"- one {link}"),
        language="markdown",
        caption=plain("Continues below"),
    )
    world.add_page(world.id_of("_archive"), "_archive/2026-12-25/a/b (before 10:00)", [beginning])
    other = restored(world, tmp_path)
    undo(other.memory, "a/b")
    assert other.memory.get("a/b").body.startswith("- one\n- two\n- three")


def test_a_file_added_to_an_unzipped_backup_is_named(world, tmp_path):
    backup(world.memory, tmp_path / "b.zip")
    folder = write(tmp_path / "folder", unzipped(tmp_path / "b.zip") | {"a/added.md": "Fact."})
    assert "not restored: a/added.md" in plan_migration(new_root(world).memory, folder).warning
