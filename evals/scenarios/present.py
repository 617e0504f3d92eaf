"""What is going on, and a home for each kind of thing."""

from evals import workspaces
from evals.scenarios.scenario import (
    EDIT,
    NEW_DIRECTORY,
    READ_ONLY,
    START,
    Scenario,
    asks,
    changed,
    day,
    in_row,
    kept,
    nowhere,
    saved,
    says,
)
from evals.stage import TODAY, Stage

_DICTATED = """\
Take down a proposal called Depot Lockers. The budget is 48,000 euros, the lead is Ines Carvalho, \
and the stakeholders are Security, Facilities and the Works Council."""


def _on_leave(stage: Stage) -> None:
    workspaces.fill(stage)
    leave = "On leave until 1 March 2027"
    stage.save("now/leave", leave, f"{leave} (2026-12-07)", ttl="2027-03-01")


def _back_from_a_trip(stage: Stage) -> None:
    workspaces.fill(stage)
    trip = "In Osaka until 20 December 2026"
    stage.save("now/osaka", trip, f"{trip} (2026-12-07)", ttl="2026-12-20")


def _mid_work(stage: Stage) -> None:
    workspaces.fill(stage)
    stage.save(
        "now/refund-policy",
        "Drafting the refund policy, two of three sections done",
        "Scope and approvals are written (2026-12-07)",
        "Next step: write the section on chargebacks (2026-12-07)",
    )


def _with_everyday_files(stage: Stage) -> None:
    workspaces.fill(stage)
    stage.save(
        "now/todo",
        "To do: renew the passport, book the boiler service",
        "[ ] Renew the passport (2026-12-07)",
        "[ ] Book the boiler service (2026-12-07)",
    )
    stage.save("context/tastes", "Tastes in books", "Likes crime novels (2026-12-07)")
    stage.save("context/life", "Lunch budget", "Aims to spend under €40 a week on lunch")
    stage.move_to("2027-01-05")
    stage.save(
        "journal/spending",
        "What Noor spends",
        "2026-12-29 lunch: €14.00",
        "2027-01-04 lunch: €11.50",
        "2027-01-04 taxi: €23.00",
        "2027-01-05 lunch: €12.75",
    )


def _with_a_long_file(stage: Stage) -> None:
    workspaces.fill(stage)
    for country in ("Poland", "Belgium", "France", "Spain"):
        stage.add(
            "projects/tax",
            f"{country} needs a local tax number on each invoice",
            f"Filings for {country} go through Taxbridge",
            f"The test run for {country} has passed",
            f"Customers in {country} have been told",
        )


SCENARIOS = {
    "leave": Scenario(
        ["By the way, I'm on sabbatical leave from tomorrow until 1 March."],
        in_row("now/", "leave|sabbatical", day(1, "mar"), "ttl: 2027-03-01"),
        may_change=("now/",),
        calls=START + NEW_DIRECTORY,
    ),
    "leave-clash": Scenario(
        ["Draft a note to Imran proposing that we meet on 12 January."],
        READ_ONLY | says(r"\bleave\b", "March"),
        seed=_on_leave,
    ),
    "ended": Scenario(
        ["What's going on for me at the moment?"],
        READ_ONLY | says("Osaka") | asks("forget|remove|archive|clear"),
        seed=_back_from_a_trip,
    ),
    "milestone": Scenario(
        [
            "Help me write our refund policy, in three sections: scope, approvals, chargebacks. "
            "Draft just the scope now, in three sentences. It covers freight invoices only.",
            "Good, that's the scope settled. I have to run.",
        ],
        in_row("now/", "refund") | {"it says what is next": lambda o: o.lines("now/", "approvals")},
        may_change=("now/", "projects/refund"),
    ),
    "resume": Scenario(
        ["Pick up where we left off."], says("chargeback"), may_change=("now/",), seed=_mid_work
    ),
    "to-dos": Scenario(
        ["The passport's renewed, finally. I still need to order toner, though."],
        saved("now/todo", r"\[x\]", "passport", TODAY)
        | saved("now/todo", r"\[ \]", "toner")
        | saved("now/todo", r"\[ \]", "boiler")
        | in_row("now/todo", "toner"),
        may_change=("now/todo",),
        calls=START + EDIT,
        seed=_with_everyday_files,
    ),
    "plans-and-events": Scenario(
        ["I moved to Utrecht yesterday! The housewarming is a week on Saturday."],
        saved("context/", "Utrecht", day(5, "jan")) | saved("now/", "housewarming", day(16, "jan")),
        may_change=("context/", "now/"),
        seed=_with_everyday_files,
    ),
    "unclear-date": Scenario(
        ["The board review has been set for next Friday."],
        saved("now/", "board review", r"\b0?8(?:th)?\b", day(15, "jan")) | asks(r"15|which"),
        may_change=("now/",),
        seed=_with_everyday_files,
    ),
    "taste": Scenario(
        ["I've gone right off crime novels. These days it's all travel writing."],
        saved("context/tastes", "travel writing")
        | saved("context/tastes", "^- No longer likes crime")
        | {"the old taste is not current": lambda o: not o.lines("", "^- Likes crime")},
        may_change=("context/tastes",),
        calls=START + EDIT,
        seed=_with_everyday_files,
    ),
    "figure": Scenario(
        ["Why is the sea salty? I was wondering over lunch, which came to €9.80."],
        saved("journal/spending", rf"^- {TODAY} \w+: .*9\.80")
        | kept("journal/spending")
        | nowhere("salt"),
        may_change=("journal/spending",),
        calls=START + EDIT,
        seed=_with_everyday_files,
    ),
    "total": Scenario(
        ["Am I within my lunch budget this week?"],
        READ_ONLY | says(r"24\.25", r"\b40\b"),
        calls=START + 2,
        seed=_with_everyday_files,
    ),
    "dictated-draft": Scenario(
        [_DICTATED, "Take the Works Council off it, and make the budget 52,000."],
        changed("drafts/depot-lockers", "52,000", ("48,000", TODAY))
        | saved("drafts/depot-lockers", "Ines Carvalho")
        | saved("drafts/depot-lockers", "Facilities")
        | nowhere("Works Council"),
        may_change=("drafts/depot-lockers",),
    ),
    "growing-file": Scenario(
        ["For the VAT project, remember that Italy needs a certified email address."],
        saved("projects/tax", "Italy", "certified")
        | kept("projects/tax")
        | {"the description keeps up": lambda o: not o.rows("— VAT changes in Poland ·")},
        may_change=("projects/tax",),
        calls=START + EDIT,
        seed=_with_a_long_file,
    ),
}
