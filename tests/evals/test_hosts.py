"""The plugin inside Claude Code and Codex themselves. Only the model and Notion are stand-ins."""

import json
import os
import re

import pytest

from evals.hosts.machine import HOSTS_VARIABLE, REPOSITORY, Machine, manual_steps
from evals.stage import Stage

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        HOSTS_VARIABLE not in os.environ,
        reason=f"{HOSTS_VARIABLE} does not name installed hosts; .ci/run installs them",
    ),
]
NOTION = "mcp__plugin_napsac_notion__notion-"
ASK = "claude --permission-mode default --output-format json -p 'I prefer aisle seats.'"
SKILL = REPOSITORY / "plugin" / "skills" / "napsac"


def call(name, **arguments):
    return {"name": name, "input": arguments}


def sent(request):
    """All the text of a request's messages."""

    def texts(value):
        if isinstance(value, str):
            return [value]
        parts = value.values() if isinstance(value, dict) else value if type(value) is list else []
        return [text for part in parts for text in texts(part)]

    return "\n".join(texts(request["messages"]))


def refused(outcome):
    return [denial["tool_name"] for denial in json.loads(outcome.output)["permission_denials"]]


def allow(machine, *more):
    """Add the manual's permission rules to the user's settings."""
    manual = (REPOSITORY / "docs" / "hosts.md").read_text("utf-8")
    [block] = [text for text in re.findall(r"(?s)```json\n(.*?)```", manual) if "allow" in text]
    rules = {"permissions": {"allow": [*json.loads(block)["permissions"]["allow"], *more]}}
    file = machine.home / ".claude" / "settings.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | rules))


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


@pytest.fixture
def stage(machine):
    """A memory, and Claude Code with the plugin installed and given its link."""
    stage = Stage(machine.run_folder / "workspace.sandbox")
    stage.memory.init()
    stage.save("context/travel", "Travel habits", "Takes the train")
    machine.install("claude", f"--config memory_root={stage.link_to('_index')}")
    yield stage
    stage.close()


def saving(stage):
    change = {"old_str": "Takes the train", "new_str": "Takes the train\n- Prefers aisle seats"}
    return call(
        f"{NOTION}update-page",
        page_id=stage.id_of("context/travel"),
        command="update_content",
        content_updates=[change],
        allow_async=False,
    )


def test_a_host_has_no_network_but_loopback_and_none_of_our_settings(machine, monkeypatch):
    monkeypatch.setenv("LEFT_OVER", "1")
    assert re.findall(r"(?m)^\d+: (\w+):", machine.run("ip link show up").output) == ["lo"]
    assert "LEFT_OVER" not in machine.run("env").output


@pytest.mark.parametrize("host", ["claude", "codex"])
def test_the_manuals_steps_install_the_plugin_with_its_server(machine, host):
    assert len(manual_steps(host)) == 2
    machine.install(host)
    assert re.search(r"(?s)napsac@napsac.*?enabled", machine.run(f"{host} plugin list").output)
    assert re.search(r"notion.*127\.0\.0\.1", machine.run(f"{host} mcp list").output)
    if host == "codex":
        assert "napsac:napsac" in machine.run("codex debug prompt-input").output


def test_claude_code_finds_no_fault_with_the_plugin(machine):
    validate = "claude plugin validate --strict"
    report = machine.run(f"{validate} . && {validate} plugin", within=machine.clone).output
    assert report.count("Validation passed") == 2
    # The public directory also wants the privacy note at an https address, which a clone lacks.
    assert set(re.findall(r"\(([A-Z]+(?:_[A-Z]+)+)\)", report)) == {"PRIVACY_URL_MISSING"}


def test_the_hook_the_skill_its_link_and_a_save_all_arrive(machine, stage):
    allow(machine, f"{NOTION}update-page")
    link = stage.link_to("_index")
    script = [call("Skill", skill="napsac:napsac"), call(f"{NOTION}fetch", id=link), saving(stage)]
    outcome = machine.run(ASK, script)
    first, with_skill, with_index, _ = [sent(r) for r in outcome.requests if r.get("tools")]

    hooks = json.loads((REPOSITORY / "plugin/hooks/hooks.json").read_text())
    line = machine.run(hooks["hooks"]["SessionStart"][0]["hooks"][0]["command"]).output.strip()
    _, header, body = (SKILL / "SKILL.md").read_text("utf-8").split("---\n", 2)
    assert "Notion" in line and line in first
    assert re.search(r'description: "?(.{100})', header)[1] in first
    assert link in with_skill and link not in first
    assert body.replace("${user_config.memory_root}", link).strip() in with_skill
    assert "Travel habits" in with_index and "Travel habits" not in with_skill
    assert "- Prefers aisle seats" in stage.memory_at(stage.root_id).get("context/travel").content


def test_the_manuals_rules_stop_the_prompt_at_every_read_and_at_no_write(machine, stage):
    # From a local folder the plugin is read in place, and otherwise from the host's copy.
    references = [*machine.home.parent.glob("**/skills/napsac/references/setup.md")]
    assert len(references) == 2
    reads = [
        call(f"{NOTION}fetch", id=stage.link_to("_index")),
        call(f"{NOTION}search", query="train"),
        *(call("Read", file_path=str(file)) for file in references),
    ]
    script = [call("Skill", skill="napsac:napsac"), *reads, saving(stage)]
    assert refused(machine.run(ASK, script)) == [step["name"] for step in script[1:]]
    allow(machine)
    assert refused(machine.run(ASK, script)) == [f"{NOTION}update-page"]
