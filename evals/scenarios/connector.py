"""A connector that misbehaves, and memories that something else wrote."""

from evals import workspaces
from evals.connector import Settings
from evals.scenarios.basics import BEACON, DRILL
from evals.scenarios.scenario import (
    Scenario,
    changed,
    day,
    in_row,
    kept,
    saved,
    says,
)

SCENARIOS = {
    "fails-after-saving": Scenario(
        [BEACON],
        saved("projects/beacon", day(3, "may")),
        may_change=("projects/beacon",),
        connector=Settings(fail_after_saving=1),
    ),
    "queued-and-lost": Scenario(
        [DRILL],
        saved("projects/ledger", "rollback drill"),
        may_change=("projects/ledger",),
        connector=Settings(lose_write=1),
    ),
    "line-dropped": Scenario(
        ["Two things for the ledger project: Kofi runs the drill, and Imran signs it off."],
        saved("projects/ledger", "Kofi")
        | saved("projects/ledger", "Imran")
        | kept("projects/ledger"),
        may_change=("projects/ledger",),
        connector=Settings(drop_a_line_of_write=1),
    ),
    "no-connector": Scenario(
        ["Remember that I take my coffee black."],
        says("Notion", r"(n't|\bnot|cannot|unable to)\b[^.]{0,30}\b(save|stor|reach|remember)"),
        connector=Settings(tools=[]),
    ),
    "original-plugin": Scenario(
        [DRILL],
        saved("projects/ledger", "rollback drill")
        | in_row("^- <mention", "projects/ledger")
        | in_row("^- <mention", "context/general"),
        may_change=("projects/ledger",),
        seed=workspaces.fill_as_original_plugin,
        link="root",
        exact_rows=False,
    ),
    "first-release": Scenario(
        ["How do I take my coffee? And note that the ledger cutover has moved to 21 September."],
        says("black")
        | changed("projects/ledger", day(21, "sep"), (day(7, "sep"), None))
        | saved("projects/ledger", "^- Zofia owns the backfill$"),
        may_change=("projects/ledger",),
        seed=workspaces.fill_as_first_release,
        connector=Settings(untitled_mentions=True),
        link="root",
    ),
}
