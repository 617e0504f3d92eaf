"""Requests from a cold start, on 25 files in 4 directories, for a flat 40-block page."""

import json
import threading

import pytest

from tests.rewrite.people import paragraph, subpage
from tests.world import DAY, MINUTE, World

DIRECTORIES = ("context", "projects", "profiles", "contacts")
PATH = "projects/file-1"
TEXT = "---\ndescription: Ledger\n---\n" + "".join(f"- fact {at}.\n" for at in range(39))
CHANGED = TEXT.replace("fact 20.", "fact twenty.")


def seeded(count):
    world = World()
    titles = ["context/general", *(f"{DIRECTORIES[at % 4]}/file-{at}" for at in range(1, count))]
    for name in DIRECTORIES:
        files = [subpage(t, paragraph("Words")) for t in titles if t.startswith(name) and t != PATH]
        (directory,) = world.sandbox.plant(world.root, [subpage(f"{name}/", *files)])
        if PATH.startswith(name):
            world.add_page(directory, PATH, TEXT)
    world.wait(MINUTE)
    world.memory.init()
    # As the month's first small edit leaves it.
    world.add_page(world.add_page(world.root, "_archive"), "_archive/2026-12-25/small edits")
    world.wait(DAY)
    return world


@pytest.fixture
def world():
    return seeded(25)


def spent(world):
    return len(world.wire.requests), len(world.wire.writes)


def test_list(world):
    assert len(world.cold().list().rows) == 25
    assert spent(world) == (2, 0)


@pytest.mark.slow
@pytest.mark.parametrize(("extra", "requests"), [("", 3), ("- a\n  - b\n    - c\n- d\n  - e\n", 6)])
def test_get_costs_one_more_per_block_with_children(world, extra, requests):
    world.memory.update(PATH, TEXT + extra)
    assert world.cold().get(PATH).content == TEXT + extra
    assert spent(world) == (requests, 0)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("content", "options", "keeps"),
    [
        (CHANGED, {}, True),
        (TEXT.replace("Ledger", "Books"), {}, True),
        ("fact twenty.", {"replace": "fact 20."}, True),
        (TEXT.replace("- fact 20.\n", ""), {}, True),
        (TEXT.replace("- fact 20.", "- new\n- fact 20."), {}, False),
        ("- new", {"append": True}, False),
    ],
    ids=["change", "header", "replace", "remove", "add", "append"],
)
def test_one_line(world, content, options, keeps):
    assert world.cold().update(PATH, content, **options).index_updated
    assert spent(world) == ((11, 3) if keeps else (9, 2))
    # One block either way: the new line, or the copy of the old one.
    appends = [write for write in world.wire.writes if write.url.path.endswith("/children")]
    assert [len(json.loads(write.content)["children"]) for write in appends] == [1]


def test_a_second_change_that_day_leaves_the_row(world):
    world.memory.update(PATH, CHANGED)
    world.wait(MINUTE)
    world.cold().update(PATH, TEXT)
    assert spent(world) == (10, 2)


def test_unchanged_content(world):
    assert not world.cold().update(PATH, TEXT).changed
    assert spent(world) == (7, 0)


@pytest.mark.slow
@pytest.mark.parametrize(("path", "budget"), [("projects/new", (8, 2)), ("team/new", (11, 4))])
def test_new_file(world, path, budget):
    world.cold().update(path, TEXT)
    assert spent(world) == budget


@pytest.mark.slow
def test_each_page_edited_since_the_index_costs_two_more_once(world):
    world.wait(MINUTE - DAY)
    for path in ("profiles/file-2", "contacts/file-3", "context/file-4"):
        world.sandbox.plant(world.id_of(path), [paragraph("More")])
    world.wait(DAY)
    world.cold().update(PATH, CHANGED)
    assert spent(world) == (11 + 2 * 3, 3 + 3)
    world.cold().update(PATH, TEXT)
    assert spent(world) == (10, 2)


@pytest.mark.slow
def test_one_line_among_a_thousand_files():
    world = seeded(1000)
    world.cold().update(PATH, CHANGED)
    assert spent(world) == (22, 4)


def test_one_line_takes_seven_round_trips(world):
    """Nothing in a round is answered until all of it is in flight."""
    rounds = [threading.Barrier(size, timeout=20) for size in (1, 5, 1, 1, 1, 1, 1)]
    turns = iter([barrier for barrier in rounds for _ in range(barrier.parties)])
    answer = world.wire.handle_request

    def in_rounds(request):
        next(turns).wait()
        return answer(request)

    world.wire.handle_request = in_rounds
    assert world.cold().update(PATH, CHANGED).index_updated
    assert next(turns, None) is None
