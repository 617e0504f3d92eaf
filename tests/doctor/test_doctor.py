"""The doctor passes a sound Notion, notices each broken assumption, and leaves nothing behind."""

import json

import httpx
import pytest

from napsac.cli import run
from napsac.doctor import MOST_BLOCKS, MOST_REQUESTS, diagnose
from tests.bent import (
    bend,
    changing_replies,
    changing_requests,
    compact,
    failure,
    ignoring,
    is_to,
    refusing,
    with_body,
)
from tests.world import MINUTE, Outage, World

LISTING, APPEND = "GET blocks/ID/children", "PATCH blocks/ID/children"
READ_MARKDOWN = "GET pages/ID/markdown"


def saving_part_of_a_refused_request(request, send):
    reply = send(request)
    if reply.status_code == 400 and is_to(request, APPEND):
        first_block = json.loads(request.content)["children"][:1]
        send(with_body(request, json.dumps({"children": first_block})))
    return reply


def freezing_times(endpoint):
    """Edits never move the time from the minute in which the run began."""
    return changing_replies(endpoint, r'(?<="last_edited_time": "2026-12-25T09:)\d\d', "00")


# What is broken, and the checks that have to fail.
FAULTS = {
    "token refused": (refusing(".*", 401), "token"),
    "no read capability": (refusing("GET (pages|blocks).*", 403), "read"),
    "no insert capability": (refusing("POST pages", 403), "insert"),
    "icon dropped": (changing_requests("POST pages", r', "icon": \{.*?\}', ""), "insert"),
    "block edits ignored": (ignoring("PATCH blocks/ID"), "update edit-times"),
    "titles ignored": (changing_requests("PATCH pages/ID", "updated", "update"), "update"),
    "deletes ignored": (ignoring("DELETE blocks/ID"), "delete"),
    "trash not shown": (changing_replies("GET blocks/ID", "in_trash", "archived"), "delete"),
    "no fourth heading": (changing_requests("POST pages", "heading_4", "heading_3"), "blocks"),
    "ticks dropped": (changing_replies(LISTING, '"checked": true', '"checked": false'), "blocks"),
    "no cursor": (changing_replies(LISTING, '"has_more": true', '"has_more": false'), "paging"),
    "text limit in bytes": (refusing("POST pages", holding="🙂{501}"), "limits"),
    "long text cut": (changing_requests("POST pages", "🙂{1000}", "🙂"), "limits"),
    "fewer blocks at once": (refusing(APPEND, holding=r'(?:"block".*?){51}'), "limits"),
    "refusal saves a part": (saving_part_of_a_refused_request, "refusals"),
    "positions ignored": (changing_requests(APPEND, r', "position".*', "}"), "positions"),
    "page not first": (changing_requests("POST pages", "page_start", "page_end"), "positions"),
    "query dropped": (changing_requests("POST pages", r"\?q=rye\+bread&raw", ""), "links"),
    "foreign host refused": (refusing("POST pages", holding="bücher"), "links"),
    "mention flattened": (
        changing_requests(
            "POST pages", r'"type": "mention", "mention": \{.*?\}\}', '"text": {"content": "@"}'
        ),
        "mentions",
    ),
    "no Markdown": (refusing(READ_MARKDOWN, 404), "read-markdown"),
    "another dialect": (
        changing_replies(READ_MARKDOWN, "> descr", "<aside>descr"),
        "read-markdown",
    ),
    "page time stands still": (freezing_times("GET pages/ID"), "edit-times"),
    "listed time stands still": (freezing_times(LISTING), "edit-times"),
    "times in another zone": (changing_replies("PATCH blocks/ID", "T09:", "T10:"), "edit-times"),
    "moves ignored": (ignoring("POST pages/ID/move"), "move"),
    "reply of another shape": (
        changing_replies("GET users/me", '"bot": ', '"bot": 1, "was": '),
        "token",
    ),
    "trash ignored": (changing_requests("PATCH pages/ID", '"in_trash": true', ""), "trash"),
}


def named(diagnosis, outcome):
    return [check.name for check in diagnosis.checks if check.outcome == outcome]


@pytest.mark.parametrize(
    ("settings", "notes"),
    [
        ({}, ["an integration's", "are titled"]),
        (
            {"personal_token": True, "mention_titles": False},
            ["a personal access token", "are untitled"],
        ),
    ],
)
def test_each_way_that_napsac_allows_for_passes_and_is_noted(settings, notes):
    world = World(**settings)
    diagnosis = diagnose(world.memory)
    assert diagnosis.ok and all(note in diagnosis.report for note in notes)
    assert (world.titles(), world.clock.waits) == ([], [])


def test_a_token_whose_owner_is_not_told_is_still_examined():
    diagnosis = diagnose(bend(World(), refusing("GET users/me", 403)).memory)
    assert diagnosis.ok and "would not say whose" in diagnosis.report


def test_it_spends_what_it_says_and_touches_nothing_else():
    def examined(allowance):
        world = World(block_allowance=allowance, requests_per_minute=180)
        return diagnose(world.memory), world

    diagnosis, world = examined(MOST_BLOCKS - 2)  # Two more if Notion takes the bad link.
    assert diagnosis.ok and world.clock.waits == []
    assert MOST_REQUESTS - 5 <= len(world.wire.requests) <= MOST_REQUESTS
    assert "allowance of free blocks" in examined(MOST_BLOCKS - 3)[0].report
    on_the_root = [write for write in world.wire.writes if world.root in compact(write.content)]
    assert len(on_the_root) == 1 and not any(world.root in w.url.path for w in world.wire.writes)


@pytest.mark.slow
@pytest.mark.parametrize(("fault", "failing"), FAULTS.values(), ids=FAULTS)
def test_a_broken_assumption_is_noticed(blank, fault, failing):
    diagnosis = diagnose(bend(blank, fault).memory, wait=True)
    assert not diagnosis.ok and named(diagnosis, "failed") == failing.split()
    assert f"FAILED {failing.split()[0]}: " in diagnosis.report
    assert blank.titles() == [] or failing == "trash"


def test_every_check_has_a_fault_that_it_notices(blank):
    noticed = {name for _, failing in FAULTS.values() for name in failing.split()}
    assert noticed == set(named(diagnose(blank.memory), "ok"))


def test_a_token_that_cannot_update_is_told_about_the_page_it_left(blank):
    diagnosis = diagnose(bend(blank, refusing("(PATCH|DELETE) .*", 403)).memory)
    assert "read, insert and update" in diagnosis.checks[3].detail
    assert "delete it in Notion" in diagnosis.checks[-1].detail


def test_waiting_ends_in_the_next_minute(blank):
    assert diagnose(blank.memory, wait=True).ok
    assert 0 < sum(blank.clock.waits) <= MINUTE + 2


def test_it_stops_once_notion_is_out_of_reach(blank):
    blank.wire.outage = Outage(12, False, True, httpx.ConnectError("no route"))
    diagnosis = diagnose(blank.memory)
    assert len(named(diagnosis, "failed")) == 2 and "move" in named(diagnosis, "skipped")
    assert "delete it in Notion" in diagnosis.checks[-1].detail


@pytest.mark.parametrize("at", [*range(3, 8), 30, 50])
def test_ctrl_c_still_trashes_the_page(blank, at):
    blank.wire.outage = Outage(at, True, False, KeyboardInterrupt())
    with pytest.raises(KeyboardInterrupt):
        diagnose(blank.memory)
    assert blank.titles() == []


@pytest.mark.parametrize("endpoint", ["GET blocks.*", "POST pages", "PATCH .*"])
def test_nothing_of_the_users_is_in_the_result(world, endpoint):
    world.memory.update("projects/merger", "- Bid 40 million")
    world.notion.retitle(world.root, "Acme plans")
    root_title = "" if endpoint.startswith("GET") else "Acme plans"  # Known only once read.

    def leaking(request, send):
        said = f'{root_title} at {world.root} is not shared with "Acme bot" (token secret).'
        return failure(403, said) if is_to(request, endpoint) else send(request)

    diagnosis = diagnose(bend(world, leaking).cold())
    everything = json.dumps(diagnosis.as_json()) + diagnosis.report
    assert "is not shared with" in everything
    assert not any(word in everything for word in ("Acme", "secret", "merger", "Bid", "5a4db0c5"))


@pytest.mark.slow
def test_the_command_says_the_cost_first_and_prints_a_line_for_each(tmp_path, capsys):
    command = ["doctor", "--sandbox", str(tmp_path / "sandbox")]
    assert run([*command, "--dry-run"]) == 0
    out, err = capsys.readouterr()
    assert out == "" and f"{MOST_BLOCKS} blocks" in err
    assert run([*command, "--format", "json"]) == 0
    names = [check["name"] for check in json.loads(capsys.readouterr().out)["checks"]]
    assert run(command) == 0
    lines, report = capsys.readouterr().out.split("\n\n", 1)
    assert [line.split()[:2] for line in lines.split("\n")] == [["ok", name] for name in names]
    assert "server: Sandbox" in report


def test_the_command_exits_1_after_a_failure(tmp_path, capsys):
    absent = "7855b161f63e4683b7c78ca6e97ee266"
    assert run(["doctor", "--sandbox", str(tmp_path / "sandbox"), "--root", absent]) == 1
    out = capsys.readouterr().out
    assert "FAILED   read" in out and absent not in out
