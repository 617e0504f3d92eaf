"""Laying out a run for a model, and grading it afterwards."""

import json
import shlex
import sys
import zlib
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from evals.connector import Settings
from evals.outcome import Outcome
from evals.pages import files_under, live_pages
from evals.scenarios import SCENARIOS
from evals.stage import NOW, Stage
from napsac.hosts.rendering import render_prompt, render_skill
from napsac.sandbox.responses import page_url

SKILL = "skill"
_REPOSITORY = Path(__file__).resolve().parents[1]
_BRIEF = """\
You are an assistant in a new conversation. It is {now:%A %Y-%m-%d, %H:%M} UTC, whatever any other \
clock says. You have no memory of your own.

{instructions}

Your only tools are Notion's, called from a shell. Read their list first:

{run}/notion tools

This calls one:

{run}/notion TOOL - <<'JSON'
{{"argument": "value"}}
JSON

This ends your turn with a reply to the user, and prints their next message if there is one:

{run}/reply <<'TEXT'
Your reply
TEXT

You can also run python3, on figures that you type or on a result that was saved to a file. Run \
no other command, and open no file but those named here or by a result. Go on until the \
conversation is over. The user says:

{message}
"""


def lay_out(
    run: Path, messages: Sequence[str], settings: Settings, link: str | None, instructions: str
) -> None:
    """Write the brief and its two commands. `instructions` is `skill`, or a prompt's host."""
    files = {
        "settings.json": settings.model_dump_json(),
        "messages.json": json.dumps(messages),
        "brief.md": _BRIEF.format(
            now=settings.now,
            instructions=_instructions(run, instructions, link),
            run=shlex.quote(str(run)),
            message=messages[0],
        ),
        "notion": _script("evals.connector", run),
        "reply": _script("evals.conversation", run),
    }
    if instructions == SKILL:
        files |= {f"skill/{path}": text for path, text in render_skill().items()}
    for path, text in files.items():
        (run / path).parent.mkdir(parents=True, exist_ok=True)
        (run / path).write_text(text, encoding="utf-8")
    for command in ("notion", "reply"):
        (run / command).chmod(0o755)


def _script(module: str, run: Path) -> str:
    command = shlex.join([sys.executable, "-m", module, str(run)])
    return f'#!/bin/sh\ncd {shlex.quote(str(_REPOSITORY))} && exec {command} "$@"\n'


def _instructions(run: Path, instructions: str, link: str | None) -> str:
    if instructions != SKILL:
        prompt = render_prompt(instructions if link else "setup", link)
        return f"The user's instructions:\n\n<instructions>\n{prompt}</instructions>"
    standing = f"My NAPSAC memory is at {link}. Load it with the napsac skill."
    return (
        f"You have one skill: read {run}/skill/SKILL.md, and the files it links to if you need "
        f"them.\n\nThe user's standing instructions: {standing if link else '(none)'}"
    )


def folder_of(name: str, parent: Path) -> Path:
    """The model sees this path, so it must not say what the scenario tests."""
    return parent / f"{zlib.crc32(name.encode()):08x}"


def prepare(run: Path, name: str, instructions: str = SKILL, *, untitled: bool = False) -> None:
    scenario = SCENARIOS[name]
    run.mkdir(parents=True)
    with closing(Stage(run / "workspace.sandbox")) as stage:
        scenario.seed(stage)
        link = None
        if scenario.link:
            link = stage.link_to("_index") if scenario.link == "_index" else page_url(stage.root_id)
    before = files_under(stage.root_id, live_pages(stage.file))
    (run / "before.json").write_text(json.dumps(before))
    untitled = untitled or scenario.connector.untitled_mentions
    settings = scenario.connector.model_copy(update={"now": NOW, "untitled_mentions": untitled})
    lay_out(run, scenario.messages, settings, link, instructions)


def grade(run: Path, name: str) -> tuple[int, list[str]]:
    """The number of connector calls, and each way in which the run failed."""
    outcome = Outcome(run)
    return len(outcome.calls), list(SCENARIOS[name].failures(outcome))
