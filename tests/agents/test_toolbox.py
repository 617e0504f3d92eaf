import json
import re

import jsonschema
import pytest

from napsac.agents import Toolbox
from napsac.format.budget import count_tokens
from tests.world import DAY, Outage

READING = ["memory_list", "memory_get", "memory_search", "memory_facts", "memory_total"]
WRITING = {
    "memory_remember": {"path": "projects/ledger", "text": "Due in May"},
    "memory_change": {"path": "projects/ledger", "old": "May", "new": "June"},
    "memory_update": {"path": "projects/ledger", "content": "New"},
    "memory_note": {"project": "ledger", "text": "Went live"},
    "memory_forget": {"path": "projects/ledger"},
    "memory_move": {"path": "projects/ledger", "new_path": "projects/books"},
    "memory_undo": {"path": "projects/ledger"},
}
LEDGER = "".join(f"- Step {number}\n" for number in range(10))


@pytest.fixture
def box(world):
    world.memory.update("projects/ledger", LEDGER)
    world.wire.requests.clear()
    return Toolbox(world.memory)


def test_both_apis_get_the_same_tools(box):
    names = [tool["name"] for tool in box.anthropic()]
    assert sorted(names) == sorted([*READING, *WRITING])
    assert [tool["name"] for tool in box.openai()] == names
    assert [tool["function"]["name"] for tool in box.openai(chat_completions=True)] == names


def test_the_definitions_are_the_callers_to_change(box):
    box.anthropic()[1]["input_schema"]["properties"]["path"]["type"] = "boolean"
    assert box.anthropic()[1]["input_schema"]["properties"]["path"]["type"] == "string"


def test_every_tool_runs_with_the_nulls_of_strict_mode(box):
    calls = [("memory_list", {}), ("memory_get", {}), ("memory_search", {"query": "step"})]
    order = ("memory_update", "memory_undo", "memory_note", "memory_remember", "memory_change")
    calls += [(name, WRITING[name]) for name in order]
    calls += [("memory_facts", {}), ("memory_total", {"journal": "ledger"})]
    calls.append(("memory_move", WRITING["memory_move"]))
    calls.append(("memory_forget", {"path": "projects/books"}))
    schemas = {tool["name"]: tool["parameters"] for tool in box.openai()}
    for name, given in calls:
        schema = schemas.pop(name)
        assert schema["required"] == list(schema["properties"])
        arguments = dict.fromkeys(schema["required"]) | given
        jsonschema.validate(arguments, schema)
        assert "Error" not in box.call(name, json.dumps(arguments))
    assert schemas == {}


def test_a_sha_from_get_guards_an_update(world, box):
    sha = re.search(r"sha (\w+)", box.call("memory_get", {"path": "ledger"}))[1]
    world.person.update("projects/ledger", "- More", append=True)
    refusal = box.call("memory_update", WRITING["memory_update"] | {"sha": sha})
    assert re.match("Error: projects/ledger has changed.*memory_get", refusal)


def test_a_careless_rewrite_says_how_to_undo_it(world, box):
    assert re.match(
        "Warning: .*an undo brings back", box.call("memory_update", WRITING["memory_update"])
    )
    box.call("memory_undo", {"path": "projects/ledger"})
    assert world.person.get("projects/ledger").content == LEDGER


REWRITE = ("memory_update", WRITING["memory_update"])


@pytest.mark.parametrize(
    "showing",
    [
        ("memory_get", {"path": "ledger"}),
        ("memory_get", {}),
        REWRITE,
        ("memory_remember", WRITING["memory_remember"]),
    ],
)
@pytest.mark.parametrize("path", ["projects/ledger", "Projects/Ledger.md"])
def test_a_rewrite_over_an_edit_is_a_conflict_until_it_is_read(world, box, showing, path):
    box.call(*showing)
    world.person.update("projects/ledger", "- By hand", append=True)
    rewrite = {"path": path, "content": "Mine"}
    assert re.match("Error: .* has changed.*memory_get", box.call("memory_update", rewrite))
    assert "By hand" in box.call("memory_get", {"path": path})
    assert "Saved" in box.call("memory_update", rewrite)


def test_a_small_edit_goes_ahead_but_does_not_count_as_reading(world, box):
    box.call("memory_get", {"path": "ledger"})
    world.person.update("projects/ledger", "- By hand", append=True)
    added = box.call("memory_update", {"path": "projects/ledger", "content": "- A", "append": True})
    assert added == "Saved projects/ledger, which someone has also edited since you read it."
    assert "Saved" in box.call("memory_remember", WRITING["memory_remember"])
    box.call("memory_move", WRITING["memory_move"])
    assert "has changed" in box.call("memory_update", {"path": "projects/books", "content": "x"})


def test_the_models_own_writes_are_no_conflict(box):
    box.call("memory_get", {"path": "ledger"})
    for name in ("remember", "change", "update", "undo", "update", "forget", "update"):
        assert "Error" not in box.call(f"memory_{name}", WRITING[f"memory_{name}"])


def test_a_file_that_someone_removed_can_be_made_again_once_that_is_seen(world, box):
    box.call("memory_get", {"path": "ledger"})
    world.notion.trash(world.id_of("projects/ledger"))
    assert "no longer exists" in box.call(*REWRITE)
    box.call("memory_get", {"path": "projects/ledger"})
    assert "Created" in box.call(*REWRITE)


def test_facts_and_figures_need_no_grammar(box):
    said = {"source": "Dana", "day": "2026-11-02"}
    assert "(2026-11-02, from Dana)" in box.call(
        "memory_remember", WRITING["memory_remember"] | said
    )
    line = "- Due in June (2026-12-25; was May from 2026-11-02)"
    assert box.call("memory_change", WRITING["memory_change"]).endswith(line)
    assert box.call("memory_facts", {"since": "7d"}) == f"projects/ledger\n{line}"
    for day, text in (("2026-11-30", "€18"), ("2026-12-01", "€2.50"), (None, "€4")):
        box.call("memory_note", {"project": "spending", "text": text, "day": day})
    assert "€6.50 (2 notes)" in box.call(
        "memory_total", {"journal": "spending", "since": "2026-12"}
    )


def test_many_facts_are_cut_to_the_budget_and_say_so(world, box):
    world.memory.update("projects/huge", "- A fact of some length\n" * 99)
    reply = Toolbox(world.cold(response_tokens=300)).call("memory_facts")
    assert count_tokens(reply) <= 300
    assert re.search("Left out.* more characters. Give a path", reply)


def test_the_prompt_gives_the_users_day_and_every_tool(box, time_zone):
    time_zone("Pacific/Honolulu")
    assert box.system_prompt.startswith("Today is Thursday, 2026-12-24.")
    assert set(re.findall(r"memory_[a-z]+", box.system_prompt)) == {*READING, *WRITING}


def test_forgetting_can_be_undone(world, box):
    world.memory.update("contacts/mara", "Leads projects/ledger")
    assert "Still named by contacts/mara" in box.call("memory_forget", {"path": "projects/ledger"})
    assert "projects/ledger" not in world.paths()
    box.call("memory_undo", {"path": "projects/ledger"})
    assert world.person.get("projects/ledger").content == LEDGER


def test_list_shows_what_changed(world, box):
    world.wait(10 * DAY)
    world.memory.update("contacts/mara", "Prefers calls")
    listed = box.call("memory_list", {"since": "7d"})
    assert re.findall(r"(?m)^- (\S+)", listed) == ["contacts/mara"]


@pytest.mark.slow
def test_search_returns_ten_results_unless_asked_for_more(world, box):
    for number in range(14):
        world.add_page(world.id_of("projects/"), f"projects/p{number}", "About turbines")
    for extra, expected in (({}, 10), ({"limit": 12.0}, 12), ({"limit": 50}, 14)):
        found = box.call("memory_search", {"query": "turbines", **extra})
        assert len(re.findall(r"(?m)^- projects/", found)) == expected


@pytest.mark.slow
@pytest.mark.parametrize("text", ["- A line\n" * 700, "x" * 6000 + "\n"], ids=["lines", "one"])
def test_a_huge_file_comes_in_parts_within_the_budget(world, text):
    world.memory.update("projects/huge", text)
    box, offset, parts = Toolbox(world.cold(response_tokens=500)), 0, []
    while offset is not None:
        reply = box.call("memory_get", {"path": "projects/huge", "offset": offset})
        assert count_tokens(reply) <= 500
        part, _, note = reply.partition("\n\n")[2].partition("\nLeft out")
        parts.append(part)
        offset = int(re.search(r"memory_get .* offset (\d+)", note)[1]) if note else None
    assert "".join(parts) == text


@pytest.mark.parametrize("name", [*WRITING, "memory_init"])
def test_read_only_offers_and_runs_no_writing_tool(world, box, name):
    box = Toolbox(world.memory, read_only=True)
    assert [tool["name"] for tool in box.anthropic()] == READING
    assert re.match("Error: .*Call one of memory_list", box.call(name, WRITING.get(name)))
    assert name not in box.system_prompt
    assert world.wire.requests == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("memory_init", {"page": "0" * 32}),
        ("memory_get", {"path": "nothing/like-it"}),
        ("memory_get", {"path": "projects/ledger", "offset": -1}),
        ("memory_get", {"offset": 5}),
        ("memory_get", '{"path": '),
        ("memory_get", "[]"),
        ("memory_get", {"page": "x"}),
        ("memory_list", {"since": "last week"}),
        ("memory_search", {"query": " "}),
        ("memory_search", {"query": "step", "limit": 0}),
        ("memory_update", {"path": "projects/ledger", "content": ""}),
        ("memory_update", {"path": "projects/ledger", "content": "x", "replace": ""}),
        ("memory_update", {"path": "Bad Path", "content": "x"}),
        ("memory_update", {"path": "projects/ledger", "content": "x", "keep": False}),
        ("memory_note", {"project": "ledger"}),
        ("memory_note", {"project": "ledger", "text": "x", "day": "Monday"}),
        ("memory_remember", {"path": "journal/ledger", "text": "x"}),
        ("memory_change", {"path": "projects/ledger", "old": "Step", "new": "Stage"}),
        ("memory_facts", {"as_of": "March"}),
        ("memory_total", {"journal": "none"}),
        ("memory_total", {"journal": "ledger", "by": "year"}),
        ("memory_forget", {"path": "_index"}),
        ("memory_move", {"path": "projects/ledger", "new_path": "context/general"}),
        ("memory_undo", {"path": "projects/ledger"}),
        ("memory_undo", {"path": "projects/never"}),
    ],
)
def test_a_failure_says_what_to_call_next(world, box, name, arguments):
    reply = box.call(name, arguments)
    assert re.match(r"Error: .*[Cc]all (one of )?memory_", reply)
    assert "napsac" not in reply
    assert world.wire.writes == []


def test_an_outage_is_text_too(world, box):
    world.wire.outage = Outage(0, applied=False, for_good=True)
    reply = box.call("memory_update", WRITING["memory_update"])
    assert re.match("Error: projects/ledger was not saved.*Call memory_update once more", reply)


def test_a_write_that_stops_halfway_says_to_read_first(world, box):
    def stop():
        world.wire.outage = Outage(len(world.wire.requests), applied=False, for_good=True)

    world.wire.after_write = stop
    edit = {"path": "projects/ledger", "replace": "- Step 1", "content": "- A\n- Step 1\n- B"}
    assert re.match("Error: .*partly saved.*Call memory_get first", box.call("memory_update", edit))


def test_a_memory_that_is_not_set_up_is_for_the_user_to_mend(blank):
    reply = Toolbox(blank.memory).call("memory_list")
    assert re.fullmatch(r"Error: .* is not initialised\. No call can mend this\. Tell .*", reply)


def test_the_users_own_text_is_never_reworded(world, box):
    text = "Run `napsac forget x --trash`; then `napsac list`."
    box.call(
        "memory_update", {"path": "projects/howto", "content": f"---\ndescription: {text}\n---"}
    )
    assert text in box.call("memory_list")
    assert text in box.call("memory_get", {"path": "projects/howto"})
    assert text in box.call("memory_note", {"project": "ledger", "text": text})
    assert "napsac forget x --trash" in box.call("memory_search", {"query": "trash"})
    missing = {"path": "projects/ledger", "content": "x", "replace": text}
    assert text in box.call("memory_update", missing)
    header = {"path": "projects/howto", "content": "---\ndescription: New\n---", "append": True}
    assert f"replaced `description: {text}`" in box.call("memory_update", header)


def test_a_directory_is_moved_and_forgotten_whole(world, box):
    world.memory.update("projects/site", "Text")
    box.call("memory_move", {"path": "projects/", "new_path": "old/"})
    assert box.call("memory_forget", {"path": "old/"}).startswith("Forgot old/ledger, old/site.")
    assert world.paths() == ["context/general"]


def test_undo_takes_an_older_version(world, box):
    for text in ("Second", "Third"):
        world.wait(DAY)
        box.call("memory_update", {"path": "projects/ledger", "content": text})
    box.call("memory_undo", {"path": "projects/ledger", "version": "2"})
    assert world.person.get("projects/ledger").content == LEDGER


def test_a_rewrite_over_an_edit_since_the_facts_were_shown_is_a_conflict(world):
    world.memory.remember("p/a", "The budget is 5")
    box = Toolbox(world.memory)
    box.call("memory_facts", {"path": "p/a"})
    world.person.update("p/a", "- Ana's line", append=True)
    assert box.call("memory_update", {"path": "p/a", "content": "- Six"}).startswith("Error:")
