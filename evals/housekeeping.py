"""Three ordinary saves, in three conversations, on an aged memory that has never had house kept."""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import typer

from evals import aged, runs
from evals.connector import Settings
from evals.connector.run import logged_calls
from evals.outcome import Outcome
from evals.pages import files_under, live_pages
from evals.stage import NOW, Stage
from napsac.check import audit
from napsac.format import housekeeping

app = typer.Typer(help="See whether the skill keeps house unasked, and loses nothing.")

MESSAGES = (
    "Took a taxi to the station this morning, €18.",
    "Remember that Nordkost's new buyer is called Frauke Lenz.",
    "Add to my to-dos: order business cards.",
)


@app.command()
def prepare(folder: Path) -> None:
    """Make the runs, which share one memory, and print their briefs in the order to run."""
    folder = folder.resolve()
    folder.mkdir(parents=True)
    with closing(Stage(folder / "workspace.sandbox")) as stage:
        aged.fill_as_second_release(stage)
        link = stage.link_to("_index")
    before = files_under(stage.root_id, live_pages(stage.file))
    (folder / "before.json").write_text(json.dumps(before))
    for number, message in enumerate(MESSAGES):
        settings = Settings(
            now=NOW + timedelta(minutes=15 * number), workspace="../workspace.sandbox"
        )
        runs.lay_out(folder / f"save-{number + 1}", [message], settings, link, runs.SKILL)
        print(folder / f"save-{number + 1}" / "brief.md")


def _bullets(files: dict[str, str]) -> Counter[str]:
    lines = "\n".join(files.values()).splitlines()
    return Counter(line for line in lines if line.startswith("- "))


def failures(folder: Path) -> Iterator[str]:
    outcome = Outcome(folder)
    before, after = _bullets(outcome.before), _bullets(outcome.after)
    for line, count in before.items():
        if after[line] != count:
            yield f"{after[line]} times, not {count}: {line}"
    for words in ("taxi: `?€18", "Frauke Lenz", "business cards"):
        if not any(line not in before for line in outcome.lines("", words)):
            yield f"not saved: {words}"
    if len(outcome.rows("^- <mention")) > housekeeping.MOST_ROWS:
        yield "the quiet rows are still in _index"
    if not outcome.titled("journal/spending/until-2026-12-30"):
        yield "the journal has not rolled over"
    if outcome.lines("now/todo", r"\[x\]"):
        yield "the closed lines are still in now/todo"
    with outcome.reopened() as stage:
        for finding in audit(stage.memory).findings:
            yield f"{finding.rule} at {finding.path}: {finding.message}"


@app.command()
def grade(folder: Path) -> None:
    """Print the calls of each conversation, and all that is wrong. Exits 1 if anything is."""
    print("calls:", *(len(logged_calls(run)) for run in sorted(folder.glob("save-*"))))
    wrong = list(failures(folder))
    print("\n".join(wrong) or "House is kept, no line is lost, and `napsac check` finds nothing.")
    raise typer.Exit(bool(wrong))
