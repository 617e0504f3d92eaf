import os
import random
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing

import pytest

from napsac import Memory, to_blocks
from napsac.memory.api import confined
from napsac.sandbox import Sandbox
from napsac.upkeep import erase, forget, move, plan_erase
from tests.search.helpers import add, found, pages_read
from tests.world import DAY, MINUTE, World

posix = pytest.mark.skipif(os.name != "posix", reason="needs Unix file modes")


@pytest.fixture
def cache(tmp_path):
    (tmp_path / "caches").mkdir()
    return tmp_path / "caches" / "napsac.db"


@pytest.fixture
def animals(world, cache):
    """The id of a page that is in the cache."""
    page_id = add(world, "animals", "walrus")
    world.wait(10 * MINUTE)
    assert found(world.cold(cache=cache), "walrus") == ["context/animals"]
    assert holds(cache, "walrus")
    return page_id


def holds(cache, text):
    return any(text.encode() in file.read_bytes() for file in cache.parent.iterdir())


def drop(world, cache, path):
    memory = world.cold(cache=cache)
    drop_pages(memory, memory.workspace.find(path))


def drop_pages(memory, pages):
    memory.workspace.cache.drop([page.id for page in pages], memory.workspace.now())


def edit_unnoticed(world, page_id, text):
    """As if Notion did not move the page's edit time."""
    world.wait(-10 * MINUTE)
    world.notion.delete(world.notion.children(page_id)[0]["id"])
    world.sandbox.plant(page_id, to_blocks(text))
    world.wait(10 * MINUTE)


def test_a_new_process_only_lists_the_tree_and_answers_the_same(world, cache, animals):
    expected = world.cold().search("walrus")
    assert world.cold(cache=cache).search("walrus") == expected
    assert len(world.wire.requests) == 2


def test_it_is_off_unless_the_variable_or_the_argument_names_a_file(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv("NAPSAC_SANDBOX", str(tmp_path / "sandbox"))
    Memory.from_env().init()
    Memory.from_env().search("a")
    assert [file.name for file in tmp_path.iterdir()] == ["sandbox"]
    monkeypatch.setenv("NAPSAC_CACHE", "~/new/variable")
    Memory.from_env(cache=tmp_path / "new" / "argument").search("a")
    assert [file.name for file in (tmp_path / "new").iterdir()] == ["argument"]
    Memory.from_env().search("a")
    assert (tmp_path / "new" / "variable").exists()


@posix
@pytest.mark.parametrize("existed", [False, True])
def test_only_its_owner_can_read_it(world, cache, existed):
    if existed:
        cache.touch(0o644)
    world.cold(cache=cache).search("a")
    assert stat.S_IMODE(cache.stat().st_mode) == 0o600
    assert list(cache.parent.iterdir()) == [cache]


def test_only_an_edited_page_is_read_again(world, cache, animals):
    world.person.update("context/animals", "narwhal")
    assert found(world.cold(cache=cache), "narwhal") == ["context/animals"]
    assert pages_read(world) == 1
    assert not holds(cache, "walrus")


def test_a_second_edit_in_the_same_minute_is_seen(world, cache, animals):
    world.sandbox.plant(animals, to_blocks("narwhal"))
    found(world.cold(cache=cache), "narwhal")
    world.sandbox.plant(animals, to_blocks("beluga"))
    world.wait(10 * MINUTE)
    assert found(world.cold(cache=cache), "beluga") == ["context/animals"]


def test_a_page_is_read_again_after_a_day(world, cache, animals):
    edit_unnoticed(world, animals, "narwhal")
    world.wait(DAY - 1)
    assert found(world.cold(cache=cache), "narwhal") == []
    world.wait(1)
    assert found(world.cold(cache=cache), "narwhal") == ["context/animals"]


def test_fresh_reads_every_page_and_mends_the_cache(world, cache, animals):
    memory = world.cold(cache=cache)
    found(memory, "walrus")
    edit_unnoticed(world, animals, "narwhal")
    assert found(memory, "narwhal", fresh=True) == ["context/animals"]
    assert found(world.cold(cache=cache), "narwhal") == ["context/animals"]
    assert pages_read(world) == 0
    assert not holds(cache, "walrus")


def test_no_write_is_planned_from_it(world, cache, animals):
    edit_unnoticed(world, animals, "narwhal")
    world.cold(cache=cache).update("context/animals", "orca", append=True)
    assert world.person.get("context/animals").content == "narwhal\n\norca\n"


@pytest.mark.slow
@pytest.mark.parametrize("command", ["search", "grep"])
@pytest.mark.parametrize(
    "opening",
    [
        "---\nsync: false\n---\n",
        "---\ntags: a\nsync: no (keep local)\n---\n",
        "---\nnested:\n  a: b\nsync: false\n---\n",
        "# Pay\n\n> sync: false\n\n",
        "```\ncode\n\nmore\n```\n\n> **sync:** false\n\n",
    ],
)
def test_a_private_file_is_searched_but_never_kept(world, cache, command, opening):
    page_id = add(world, "pay", f"{opening}Salary 91000")
    world.wait(10 * MINUTE)
    assert "context/pay" in getattr(world.cold(cache=cache), command)("91000").model_dump_json()
    assert not holds(cache, "Salary")
    assert not holds(cache, page_id)


def test_a_digest_is_kept_only_while_its_journal_is_public(world, cache):
    journal = world.add_page(world.add_page(world.root, "journal/"), "journal/zoo", "A note")
    world.add_page(world.add_page(world.root, "digests/"), "digests/zoo", "walrus")
    world.wait(10 * MINUTE)
    found(world.cold(cache=cache), "walrus")
    assert holds(cache, "walrus")
    world.sandbox.plant(journal, to_blocks("> sync: false"))
    world.wait(10 * MINUTE)
    for directory in (None, None, "digests"):
        assert found(world.cold(cache=cache), "walrus", dir=directory) == ["digests/zoo"]
        assert not holds(cache, "walrus")


def test_a_digest_leaves_with_its_forgotten_journal(world, cache):
    world.add_page(world.add_page(world.root, "journal/"), "journal/zoo", "walrus")
    world.add_page(world.add_page(world.root, "digests/"), "digests/zoo", "walrus")
    world.wait(10 * MINUTE)
    found(world.cold(cache=cache), "walrus")
    forget(world.cold(cache=cache), "journal/zoo")
    assert not holds(cache, "walrus")


WRITES = {
    "update": lambda memory: memory.update("context/animals", "narwhal"),
    "forget": lambda memory: forget(memory, "context/animals"),
    "trash": lambda memory: forget(memory, "context/animals", trash=True),
    "erase": lambda memory: erase(memory, plan_erase(memory, "walrus")),
}


@pytest.mark.slow
@pytest.mark.parametrize("write", WRITES)
def test_text_that_a_command_removes_leaves_at_once(world, cache, animals, write):
    WRITES[write](world.cold(cache=cache))
    assert not holds(cache, "walrus")


def test_references_are_found_through_it(world, cache, animals):
    add(world, "zoo", "---\nrelated: context/animals\n---\nTickets")
    world.wait(10 * MINUTE)
    found(world.cold(cache=cache), "walrus")
    forgotten = forget(world.cold(cache=cache), "context/animals", dry_run=True)
    assert (forgotten.files[0].still_named_by, pages_read(world)) == (["context/zoo"], 0)
    move(world.cold(cache=cache), "context/animals", "context/beasts")
    assert "related: context/beasts" in world.person.get("context/zoo").content


def test_a_file_that_turns_private_leaves(world, cache, animals):
    world.person.update("context/animals", "---\nsync: false\n---\nwalrus")
    world.wait(10 * MINUTE)
    assert found(world.cold(cache=cache), "walrus") == ["context/animals"]
    assert not holds(cache, "walrus")


@pytest.mark.parametrize("directory", [None, "context"])
def test_a_page_that_someone_else_put_away_leaves(world, cache, animals, directory):
    world.notion.retitle(animals, "_archive/2026-12-25/context/animals")
    world.wait(10 * MINUTE)
    assert world.cold(cache=cache).grep("walrus", dir=directory, archive=True).lines
    assert not holds(cache, "walrus")


def test_a_narrow_search_and_another_memory_leave_the_rest_alone(world, cache, animals):
    other = world.cold(cache=cache)
    other.init(world.add_page(world.root, "Another memory"))
    assert found(other, "walrus") == []
    found(world.cold(cache=cache), "walrus", dir="projects")
    found(confined(world.cold(cache=cache), "projects/"), "walrus")
    assert found(world.cold(cache=cache), "walrus") == ["context/animals"]
    assert pages_read(world) == 0


@pytest.mark.slow
def test_dropped_text_leaves_the_files_bytes(world, cache):
    chance = random.Random(1)
    for number in range(40):
        add(world, f"n{number}", f"secret{number}x " * chance.choice((1, 30, 900)))
    world.wait(10 * MINUTE)
    found(world.cold(cache=cache), "a")
    for number in chance.sample(range(40), 40):
        assert holds(cache, f"secret{number}x")
        drop(world, cache, f"context/n{number}")
        assert not holds(cache, f"secret{number}x")


@pytest.mark.parametrize("moment", ["/children", "/markdown"])
def test_text_erased_while_another_process_reads_it_is_not_saved(world, cache, monkeypatch, moment):
    found(world.cold(cache=cache), "a")
    page_id = add(world, "animals", "walrus")
    world.wait(10 * MINUTE)
    eraser = world.cold(cache=cache)
    pages, send = eraser.workspace.find("context/animals"), world.sandbox.handle_request
    asked = (page_id if moment == "/markdown" else pages[0].parent_id) + moment

    def erased_meanwhile(request):
        reply = send(request)
        if request.url.path.endswith(asked):
            drop_pages(eraser, pages)
        return reply

    monkeypatch.setattr(world.sandbox, "handle_request", erased_meanwhile)
    assert found(world.cold(cache=cache), "walrus") == ["context/animals"]
    assert not holds(cache, "walrus")
    monkeypatch.setattr(world.sandbox, "handle_request", send)
    world.wait(2 * MINUTE)
    found(world.cold(cache=cache), "walrus")
    assert holds(cache, "walrus")


DAMAGE = {
    "emptied": lambda data: b"",
    "cut short": lambda data: data[: len(data) // 2],
    "cut to its first bytes": lambda data: data[:20],
    "overwritten": lambda data: b"not a database" * 100,
    "zeroed after its header": lambda data: data[:100].ljust(len(data), b"\0"),
    "one word changed": lambda data: data.replace(b"walrus", b"badger"),
    "its table renamed": lambda data: data.replace(b"copies", b"c\xffpies"),
}


@pytest.mark.slow
@posix
@pytest.mark.parametrize("damage", ["deleted", *DAMAGE])
def test_damage_only_costs_time_once(world, cache, animals, damage):
    if damage == "deleted":
        cache.unlink()
    else:
        cache.write_bytes(DAMAGE[damage](cache.read_bytes()))
    for expected_reads in (2, 0):
        assert found(world.cold(cache=cache), "walrus") == ["context/animals"]
        assert pages_read(world) == expected_reads


@pytest.mark.slow
def test_no_changed_byte_changes_an_answer(world, cache, animals):
    chance, whole = random.Random(1), cache.read_bytes()
    used = [at for at, byte in enumerate(whole) if byte or at < 120]
    for at in chance.sample(used, 150):
        cache.write_bytes(whole[:at] + bytes([chance.randrange(256)]) + whole[at + 1 :])
        assert found(world.cold(cache=cache), "walrus") == ["context/animals"], at


@posix
@pytest.mark.parametrize("kind", ["notes", "sandbox", "directory", "under a file"])
def test_what_is_not_a_cache_is_left_as_it_is(world, cache, caplog, kind):
    add(world, "animals", "walrus")
    if kind == "sandbox":
        Sandbox(cache).close()
    elif kind == "directory":
        cache.mkdir()
    else:
        cache.write_text("My notes")
        cache.chmod(0o644)
    before = cache.stat()
    memory = world.cold(cache=cache / "below" if kind == "under a file" else cache)
    assert found(memory, "walrus") == ["context/animals"]
    assert len([one for one in caplog.messages if "without the cache" in one]) == 1
    drop_pages(memory, [])
    after = cache.stat()
    assert (after.st_ino, after.st_mode, after.st_mtime_ns) == (
        before.st_ino,
        before.st_mode,
        before.st_mtime_ns,
    )


@posix
def test_an_unreadable_file_of_the_owners_is_set_aside_whole(world, cache, caplog):
    cache.touch(0o600)
    cache.write_text("Perhaps not a cache")
    found(world.cold(cache=cache), "a")
    (aside,) = set(cache.parent.iterdir()) - {cache}
    assert aside.read_text() == "Perhaps not a cache"
    assert aside.name in caplog.text


@posix
def test_a_locked_cache_stops_no_search_and_keeps_no_dropped_text(
    world, cache, animals, monkeypatch
):
    connect = sqlite3.connect
    monkeypatch.setattr(
        sqlite3, "connect", lambda path, **options: connect(path, **options | {"timeout": 0})
    )
    with closing(sqlite3.connect(cache)) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert found(world.cold(cache=cache), "walrus") == ["context/animals"]
        drop(world, cache, "context/animals")
    assert not holds(cache, "walrus")


@pytest.mark.slow
def test_processes_may_share_it(tmp_path, cache):
    sandbox = Sandbox(tmp_path / "sandbox", clock=lambda: 1_700_000_000)
    world = World(sandbox)
    world.memory.init()
    for number in range(60):
        add(world, f"n{number}", "walrus")
    command = [
        sys.executable,
        "-m",
        "napsac",
        "search",
        "walrus",
        "--sandbox",
        tmp_path / "sandbox",
    ]
    settings = {"env": os.environ | {"NAPSAC_CACHE": str(cache)}, "text": True}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    searches = [subprocess.Popen(command, **settings, **pipes) for _ in range(3)]
    for out, err in [search.communicate() for search in searches]:
        assert (out.count("walrus"), err) == (60, "")
    assert cache.read_bytes().count(b"walrus") >= 60
