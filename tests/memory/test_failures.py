"""Every request of a write fails in turn: before and after it takes effect, once and for good."""

import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

import pytest

from napsac import Memory, to_blocks, to_markdown
from napsac.errors import Conflict, NotSaved, PartlySaved, WriteFailed
from napsac.markdown.blocks import own_text
from napsac.upkeep import history
from tests.world import DAY, MINUTE, Outage, World, on_another_machine, outages

PATH = "projects/ledger"


def bullets(*words, indent=0):
    return "".join(f"{' ' * indent}- {word}\n" for word in words)


def items(name, count, indent=0):
    return bullets(*(f"{name} {at}" for at in range(count)), indent=indent)


def headed(description, body):
    return f"---\ndescription: {description}\n---\n{body}"


KEPT, MOVED = "- kept\n" + items("k", 110, 2), "- moved\n" + items("m", 100, 2)
DEEP = "- a\n  - b\n    - c\n      - d\n        - e\n"
TABLE = "| a | b |\n|---|---|\n| 1 | 2 |\n"
# The old text (None for no file), the content, and whether it is appended.
WRITES = {
    "new file in a new directory": (None, headed("New", items("n", 150)), False),
    "edit": (headed("Old", bullets(*"abc")), headed("New", "- a\n- b too\n\nd\n"), False),
    "reorder": (bullets(*"abcde"), bullets(*"ecbad"), False),
    "swapped lines": ("a\nb\n\nc\nd\n", "a\nd\n\nc\nb\n", False),
    "header line to body": (
        "---\ntags: a\nttl: 9d\n---\nb\n",
        "---\ntags: a\n---\nttl: 9d\n",
        False,
    ),
    "swapped ticks": ("- [ ] a\n- b\n- [x] a\n", "- [x] a\n- b\n- [ ] a\n", False),
    "250-block nested rewrite": (
        MOVED + KEPT + "- gone\n" + items("g", 37, 2),
        DEEP + KEPT.replace("k 7\n", "k seven\n") + MOVED + items("new", 33),
        False,
    ),
    "append": (bullets(*"ab"), headed("New", "- c\n\nd\n"), True),
    "append to a numbered list": ("1. a\n2. b\n", "1. c\n", True),
    "append to a nested list": ("- a\n  - b\n", "  - c\n", True),
    "append to a table": ("| a | b |\n|---|---|\n| c | d |\n", "| e* | --- |\n", True),
    "append in several requests": ("1. a\n", "1. n\n" * 2 + DEEP + items("n", 101), True),
    "append a row and a paragraph": (TABLE, "| c | d |\n\nAfter\n", True),
    "append 150 rows": (TABLE, "".join(f"| {at} | x |\n" for at in range(150)), True),
    "append a child and a sibling": ("- a\n  - b\n", "  - c\n- d\n", True),
    "append that creates": (None, DEEP, True),
}


def contents(world, parent_id=None):
    """Every page by title, so that a doubled one shows. Rows are read without their links."""
    return sorted(
        (title, contents(world, page_id) if title.endswith("/") else text_of(world, title, page_id))
        for title, page_id in world.subpages(parent_id)
        if title != "_archive"
    )


def text_of(world, title, page_id):
    blocks = world.notion.tree(page_id)
    return [*map(own_text, blocks)] if title == "_index" else to_markdown(blocks)


def file_in(pages):
    return dict(dict(pages).get("projects/", ())).get(PATH)


def file_text(world):
    return file_in(contents(world))


def lines(text):
    """An old header reads as a quote while the new one stands above it."""
    return {line.removeprefix("> ") for line in (text or "").split("\n")} - {""}


def attempt(world, outage, write):
    """The write's result, or what it raised."""
    memory = world.cold()
    world.wire.outage = outage
    try:
        return write(memory)
    except (WriteFailed, KeyboardInterrupt) as error:
        return error
    finally:
        world.wire.outage = None


def interrupts(requests):
    lasting = (outage for outage in outages(requests) if outage.for_good)
    return [replace(outage, error=KeyboardInterrupt()) for outage in lasting]


def claim_of(outcome):
    if isinstance(outcome, BaseException):
        return " ".join([str(outcome), *getattr(outcome, "__notes__", ())])
    assert outcome.index_updated == ("_index is behind" not in (outcome.warning or ""))
    return "Saved." if outcome.index_updated else outcome.warning


def check_every_failure(world, old, write, faults):
    done = world.copy()
    moments = []
    done.wire.after_write = lambda: moments.append(file_text(done))
    write(done.memory)
    new, finished = file_text(done), contents(done)
    assert moments and all(lines(old) & lines(new) <= lines(moment) for moment in moments)

    is_read = [request.method == "GET" for request in done.wire.requests]
    recovered = []
    for outage in faults(len(is_read)):
        if outage.applied and is_read[outage.at]:
            continue
        trial = world.copy()
        outcome = attempt(trial, outage, write)
        claim, left = claim_of(outcome), contents(trial)
        if not outage.for_good:
            assert (claim, left) == ("Saved.", finished), outage
            continue
        assert file_in(left) in (old, *moments), outage
        if "whole new" in claim and isinstance(outcome, PartlySaved):
            assert to_markdown(to_blocks(outcome.content)) == new, outage
        if "was not saved" in claim:
            assert file_in(left) == old and not isinstance(outcome, PartlySaved), outage
        elif "_index is behind" in claim:
            assert file_in(left) == new, outage
        else:
            assert "may be partly saved" in claim and not isinstance(outcome, NotSaved), outage
        if left not in recovered:
            recovered.append(left)
            # An append that was saved would be there twice if it were repeated.
            rewrites = "whole new" in claim or "_index is behind" in claim
            finish = (lambda memory: memory.update(PATH, new)) if rewrites else write
            check_recovery(trial, finish, finished, is_saved=file_in(left) == new)
            if "_archive" in done.titles():
                assert history(trial.person, PATH).versions[-1].content == old


def check_recovery(world, write, finished, is_saved):
    if is_saved:
        other = world.copy()
        other.memory.update("context/general", other.person.get("context/general").content)
        assert contents(other) == finished
    assert write(world.cold()).index_updated
    assert contents(world) == finished


@pytest.mark.slow
@pytest.mark.parametrize(("old", "content", "append"), WRITES.values(), ids=WRITES)
def test_every_failure_of_an_update(world, old, content, append):
    if old:
        world.memory.update(PATH, old)
    world.wait(MINUTE)
    world.memory.update("context/general", "Settled")
    world.wait(MINUTE)
    check_every_failure(world, old, lambda m: m.update(PATH, content, append=append), outages)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["edit", "append that creates"])
def test_ctrl_c_at_every_request(world, name):
    old, content, append = WRITES[name]
    if old:
        world.memory.update(PATH, old)
    check_every_failure(world, old, lambda m: m.update(PATH, content, append=append), interrupts)


@pytest.mark.slow
def test_every_failure_of_a_replacement_that_adds_a_line(world):
    old = bullets(*"abc")
    world.memory.update(PATH, old)
    check_every_failure(world, old, lambda m: m.update(PATH, "- b\n- d", replace="- b"), outages)


@pytest.mark.slow
def test_every_failure_of_init(blank):
    done = blank.copy()
    done.memory.init()
    count = len(done.wire.requests)
    for outage in outages(count) + interrupts(count):
        trial = blank.copy()
        outcome = attempt(trial, outage, lambda memory: memory.init())
        assert isinstance(outcome, BaseException) == outage.for_good
        if outage.for_good:
            assert "was not saved" not in claim_of(outcome) or not trial.titles()
            trial.cold().init()
        assert (trial.titles(), contents(trial)) == (done.titles(), contents(done)), outage


@pytest.mark.slow
@pytest.mark.parametrize("redescribed", [1, 3])
def test_a_half_mended_index_is_finished_by_the_next_write(world, redescribed):
    names = [f"context/{name}" for name in "abc"[:redescribed]]
    ids = [world.memory.update(name, headed("Old", "Body")).page_id for name in names]
    world.wait(MINUTE)
    for page_id in ids:
        header = {"quote": {"rich_text": [{"text": {"content": "description: New"}}]}}
        world.notion.update(world.notion.children(page_id)[0]["id"], header)
    world.wait(5 * MINUTE)
    check_every_failure(world, None, lambda memory: memory.update(PATH, "Fact"), outages)


@pytest.mark.parametrize("by", ["sha", "replace"])
def test_a_write_that_cannot_be_repeated_from_halfway_hands_back_its_text(world, by):
    sha = world.memory.update(PATH, "- a\n- b\n").sha

    def write(memory):
        if by == "sha":
            return memory.update(PATH, "- a\n- b too\n- c\n", sha=sha)
        return memory.update(PATH, "b too\n- c", replace="b")

    done = world.copy()
    write(done.memory)
    first = next(one for one in done.wire.writes if one.method == "PATCH")
    error = attempt(world, Outage(done.wire.requests.index(first), True, for_good=True), write)
    assert isinstance(error, PartlySaved) and "whole new text" in str(error)
    world.memory.update(PATH, error.content)
    assert file_text(world) == "- a\n- b too\n- c\n"


@pytest.mark.slow
def test_a_spent_block_allowance_leaves_edits_possible_without_a_copy():
    world = World(block_allowance=60)
    world.memory.init()
    world.memory.update(PATH, "- a")
    with pytest.raises(NotSaved, match="allowance"):
        for at in range(60):
            before = world.memory.get(PATH).content
            world.memory.update(PATH, f"- line {at}", append=True)
    assert world.memory.get(PATH).content == before
    world.wait(DAY)
    with pytest.raises(NotSaved, match=r"cannot be kept.*allowance.*--no-keep"):
        world.memory.update(PATH, "- changed", replace="- a")
    assert world.memory.get(PATH).content == before
    assert world.memory.update(PATH, "- changed", replace="- a", keep=False).index_updated


def test_a_long_job_outlasts_the_request_budget():
    world = World(requests_per_minute=6)
    world.memory.init()
    world.memory.update(PATH, DEEP)
    assert world.memory.get(PATH).content == DEEP
    assert world.clock.waits


def test_writers_who_all_create_one_directory_lose_no_file(world):
    names = [f"team/file-{at}" for at in range(4)]
    all_have_made_it = threading.Barrier(len(names), timeout=20)

    def write(path):
        writer = on_another_machine(world, path)
        answer = writer.wire.handle_request

        def in_step(request):
            if request.method == "POST" and not writer.wire.writes:
                all_have_made_it.wait()
            return answer(request)

        writer.wire.handle_request = in_step
        writer.memory.update(path, f"About {path} now")

    with ThreadPoolExecutor(len(names)) as pool:
        list(pool.map(write, names))
    assert world.titles().count("team/") == len(names)
    assert world.memory.update("team/last", "Last one").index_updated
    assert [world.memory.get(path).content for path in names] == [f"About {n} now\n" for n in names]
    rows = [row.split(" — ")[0] for row in text_of(world, "_index", world.id_of("_index"))]
    assert rows[1:] == ["context/", "context/general", "team/", *names, "team/last"]


def test_threads_that_share_a_memory_lose_no_append(world):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda at: world.memory.update(PATH, f"- n {at}", append=True), range(8)))
    assert lines(file_text(world)) == lines(items("n", 8))


def test_of_two_threads_with_one_sha_only_one_writes(world):
    sha = world.memory.update(PATH, "Old").sha
    with ThreadPoolExecutor(2) as pool:
        tries = [pool.submit(world.memory.update, PATH, text, sha=sha) for text in "ab"]
    assert {type(one.exception()) for one in tries} == {type(None), Conflict}


def test_two_programs_that_change_one_line_take_turns(world):
    world.memory.update(PATH, "- Lives in Graz, drives a Fiat")
    both_have_read = threading.Barrier(2, timeout=0.2)

    def change(old, new):
        writer = World(world.sandbox, world.clock)
        answer = writer.wire.handle_request

        def in_step(request):
            if request.method != "GET":
                # Only writers who do not take turns can meet here.
                with suppress(threading.BrokenBarrierError):
                    both_have_read.wait()
            return answer(request)

        writer.wire.handle_request = in_step
        writer.memory.update(PATH, new, replace=old)

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(change, ("Graz", "Fiat"), ("Linz", "Saab")))
    assert file_text(world) == "- Lives in Linz, drives a Saab\n"


@pytest.mark.slow
def test_racing_first_notes_from_several_processes_make_one_journal(tmp_path):
    command = [sys.executable, "-m", "napsac", "--sandbox", str(tmp_path / "a.sandbox")]
    subprocess.run([*command, "init"], check=True, capture_output=True)
    racing = [subprocess.Popen([*command, "note", "meds", f"Dose {at}"]) for at in range(3)]
    assert [process.wait() for process in racing] == [0, 0, 0]
    memory = Memory.from_env(sandbox=tmp_path / "a.sandbox")
    assert [row.path for row in memory.list(dir="journal").rows] == ["journal/meds"]
    assert memory.get("journal/meds").content.count("Dose") == 3
