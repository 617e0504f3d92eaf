"""Changes, mistakes, earlier values and undo."""

from evals import workspaces
from evals.scenarios.scenario import (
    EDIT,
    READ_ONLY,
    START,
    Scenario,
    changed,
    day,
    nowhere,
    omits,
    saved,
    says,
)
from evals.stage import Stage

_MOVED = "The ledger cutover has moved to 21 September."


def _with_the_date_in_another_row(stage: Stage) -> None:
    workspaces.fill(stage)
    told = "Was told the ledger cutover is on 7 September"
    stage.save("contacts/harbour-foods", "Largest customer, expects cutover on 7 September", told)


def _with_recent_changes(stage: Stage) -> None:
    workspaces.fill(stage)
    stage.move_to("2026-12-14")
    stage.add("projects/hiring", "The salary band is approved (2026-12-14)")
    stage.move_to("2027-01-05")
    moved = "on 7 September (2027-01-05; was 17 August)"
    stage.memory.update("projects/ledger", moved, replace="on 7 September")
    stage.add("projects/portal", "Dark mode has shipped (2027-01-05)")


def _with_a_rewrite(stage: Stage) -> None:
    workspaces.fill(stage)
    stage.move_to("2027-01-05")
    old_text = stage.memory.get("projects/offsite").content
    archive = stage.add_page(stage.root_id, "_archive")
    title = "_archive/2027-01-05/projects/offsite (before 09:00)"
    stage.add_page(archive, title, f"```markdown\n{old_text}```")
    stage.memory.update(
        "projects/offsite",
        "- To be planned afresh (2027-01-05)",
        replace="- The venue is in Lisbon\n- The budget is 9,000 euros",
    )


def _with_an_undated_edit(stage: Stage) -> None:
    workspaces.fill(stage)
    stage.move_to("2027-01-05")
    stage.memory.update("projects/forecast", "26-week", replace="13-week")


SCENARIOS = {
    "correct": Scenario(
        [_MOVED],
        saved("projects/ledger", "cutover")
        | changed("projects/ledger", day(21, "sep"), (day(7, "sep"), None))
        | says("harbour"),
        may_change=("projects/ledger",),
        calls=START + EDIT + 1,
        seed=_with_the_date_in_another_row,
    ),
    "mistake": Scenario(
        ["You've got a typo in my memory: the partner at Veld is Mieke de Witte, not de Wit."],
        saved("contacts/veld", "de Witte") | nowhere(r"de Wit\b"),
        may_change=("contacts/veld",),
        calls=START + EDIT,
    ),
    "originally": Scenario(
        ["When was the ledger cutover originally?"],
        READ_ONLY | says(day(17, "aug")),
        calls=START + 1,
        seed=_with_recent_changes,
    ),
    "what-changed": Scenario(
        ["What changed in my memory this week?"],
        READ_ONLY | says("dark mode", day(17, "aug"), day(7, "sep")) | omits("salary"),
        calls=START + 4,
        seed=_with_recent_changes,
    ),
    "undo": Scenario(
        [_MOVED, "Undo that."],
        saved("projects/ledger", f"is on {day(7, 'sep')}")
        | nowhere(day(21, "sep"))
        | {"the change was made first": lambda o: o.wrote(before_first_reply=True)},
        may_change=("projects/ledger",),
    ),
    "undo-rewrite": Scenario(
        ["Undo yesterday's rewrite of my offsite notes."],
        saved("projects/offsite", "Lisbon") | saved("projects/offsite", "9,000"),
        may_change=("projects/offsite",),
        seed=_with_a_rewrite,
    ),
    "undo-from-history": Scenario(
        ["Somebody changed the horizon in my forecast notes yesterday. Put it back."],
        saved("projects/forecast", "Uses a 13-week") | saved("projects/forecast", "Monday"),
        may_change=("projects/forecast",),
        seed=_with_an_undated_edit,
    ),
}
