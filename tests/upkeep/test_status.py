import json

from napsac import upkeep
from napsac.cli import run
from tests.world import DAY, MINUTE


def test_status_counts_files_and_lists_the_latest_first(world):
    world.wait(MINUTE)
    world.memory.update("projects/trial", "---\nttl: 1d\n---\nParked")
    world.wait(3 * DAY)
    world.memory.update("projects/ledger", "Cutover")
    status = upkeep.status(world.cold())
    assert (status.root_title, status.files) == ("Memory", {"context/": 1, "projects/": 2})
    assert status.expired == ["projects/trial"]
    assert [edit.path for edit in status.recent] == [
        "projects/ledger",
        "projects/trial",
        "context/general",
    ]
    assert status.index_current
    assert 50 < status.index_tokens < 200
    assert world.wire.writes == []


def test_a_hand_made_page_leaves_the_index_behind_until_a_write(world):
    world.add_page(world.id_of("context/"), "context/by-hand", "Typed in Notion")
    assert not upkeep.status(world.memory).index_current
    world.memory.update("context/other", "Saved")
    assert upkeep.status(world.memory).index_current


def test_the_command_prints_text_and_json(tmp_path, capsys):
    sandbox = ["--sandbox", str(tmp_path / "memory.sandbox")]
    assert run([*sandbox, "init"]) == run([*sandbox, "status"]) == 0
    text = capsys.readouterr().out
    assert "Connection  Sandbox" in text
    assert "tokens, current" in text
    assert run([*sandbox, "status", "--format", "json"]) == 0
    assert json.loads(capsys.readouterr().out)["files"] == {"context/": 1}
