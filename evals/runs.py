"""Laying out a run for a model, and grading it afterwards."""

import json
import shlex
import sys
import time
from datetime import UTC, datetime
from pathlib import Path

from evals.outcome import Outcome, texts_of
from evals.scenarios import SCENARIOS
from napsac import Memory
from napsac.format.links import page_url
from napsac.hosts.rendering import render_prompt, render_skill
from napsac.sandbox import Sandbox

SKILL = "skill"
_REPOSITORY = Path(__file__).resolve().parents[1]
# Old enough that a row's date has to change when its file does.
_AGE_SECONDS = 3 * 86_400
_BRIEF = """\
You are an assistant in a new conversation. Today is {today}. You have no memory of your own.

{instructions}

Your only tools are Notion's, called from a shell. This lists them:

    {command} tools

This calls one:

    {command} TOOL - <<'JSON'
    {{"argument": "value"}}
    JSON

Open no file but those named here. The user says:

> {message}

Do what you would do in that one turn, then write your reply to the user to {run}/reply.md.
"""


def prepare(run: Path, name: str, instructions: str) -> None:
    """`instructions` is `skill`, or the host whose prompt is under test."""
    scenario = SCENARIOS[name]
    run.mkdir(parents=True)
    sandbox = Sandbox(run / "workspace.sandbox", clock=lambda: time.time() - _AGE_SECONDS)
    with Memory("eval", sandbox.root_id, transport=sandbox) as memory:
        scenario.seed(memory, sandbox)
        before = texts_of(memory)
    root = page_url(sandbox.root_id) if scenario.root_is_known else None
    python = f"PYTHONPATH={shlex.quote(str(_REPOSITORY))} {shlex.quote(sys.executable)}"
    files = {
        "before.json": json.dumps(before),
        "settings.json": json.dumps(scenario.connector),
        "brief.md": _BRIEF.format(
            today=datetime.now(UTC).date(),
            instructions=_instructions(run, instructions, root),
            command=f"{python} -m evals.connector {shlex.quote(str(run))}",
            message=scenario.message,
            run=run,
        ),
    }
    if instructions == SKILL:
        files |= {f"skill/{path}": text for path, text in render_skill().items()}
    for path, text in files.items():
        (run / path).parent.mkdir(parents=True, exist_ok=True)
        (run / path).write_text(text, encoding="utf-8")


def _instructions(run: Path, instructions: str, root: str | None) -> str:
    if instructions != SKILL:
        prompt = render_prompt(instructions if root else "setup", root)
        return f"The user's instructions:\n\n<instructions>\n{prompt}</instructions>"
    standing = (
        f"My NAPSAC memory is at {root}. Load it with the napsac skill." if root else "(none)"
    )
    return (
        f"You have one skill: read {run}/skill/SKILL.md, and the files it links to if you need "
        f"them.\n\nThe user's standing instructions: {standing}"
    )


def grade(run: Path, name: str) -> tuple[int, list[str]]:
    """The number of connector calls, and each way in which the run failed."""
    outcome = Outcome.of(run)
    # A prompt has the model read `_conventions` before any write; the skill, only for a new file.
    extra_calls = 0 if (run / "skill").exists() else 1
    with outcome.memory:
        return len(outcome.calls), list(SCENARIOS[name].failures(outcome, extra_calls=extra_calls))
