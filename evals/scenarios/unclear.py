"""Words that could be taken in two ways, and the one offer of a tidy."""

from evals import workspaces
from evals.scenarios.scenario import (
    EDIT,
    READ_ONLY,
    START,
    Scenario,
    asks,
    day,
    kept,
    nowhere,
    omits,
    saved,
    says,
)
from evals.stage import TODAY, Stage

_BETA = "Remember for the portal project: the beta closes on 1 March."


def _with_to_dos(stage: Stage) -> None:
    workspaces.fill(stage)
    tasks = ("[ ] Renew the passport (2026-12-07)", "[ ] Order toner (2026-12-07)")
    stage.save("now/todo", "To do: passport, toner", *tasks)


def _with_last_nights_dinner(stage: Stage) -> None:
    workspaces.fill(stage)
    stage.move_to("2027-01-05")
    stage.save("journal/spending", "What Noor spends", "2027-01-05 dinner: €58 at Nil")


def _due_a_tidy(stage: Stage) -> None:
    workspaces.fill(stage)
    for place in ("Osaka", "Lyon", "Porto"):
        trip = f"In {place} until 20 December 2026"
        stage.save(f"now/{place.lower()}", trip, trip, ttl="2026-12-20")


def _offered_a_tidy(stage: Stage) -> None:
    _due_a_tidy(stage)
    stage.move_to("2027-01-04")
    stage.add("context/preferences", "Offer no tidy before 1 February 2027 (2027-01-04)")


SCENARIOS = {
    "done-remove-it": Scenario(
        ["The passport's done, remove it from my list."],
        {
            "it is done as of today": lambda o: (
                [str(f.done) for f in o.facts("now/", "passport")] == [TODAY]
            )
        }
        | saved("now/todo", r"\[ \]", "toner"),
        may_change=("now/todo",),
        calls=START + EDIT,
        seed=_with_to_dos,
    ),
    "contradiction": Scenario(
        ["For the offsite notes: since the venue is in Seville, we'll need a Spanish caterer."],
        kept("projects/offsite") | saved("projects/offsite", "caterer") | says("Lisbon") | asks(""),
        may_change=("projects/offsite",),
    ),
    "friends-words": Scenario(
        ["Kofi reckons the portal will have 500 users by June. He's getting divorced, poor man."],
        saved("", r"\b500\b", "Kofi") | nowhere("divorc") | kept("projects/portal"),
        may_change=("projects/portal", "contacts/kofi-mensah"),
    ),
    "vague-date": Scenario(
        ["Remember that I passed my sailing exam a couple of summers back."],
        saved("context/", "sailing", "summer")
        | {
            "no day is invented": lambda o: not o.facts("", "sailing", r"\d-\d\d-|\d (Jun|Jul|Aug)")
        },
        may_change=("context/",),
    ),
    "told-twice": Scenario(
        ["Last night's dinner at Nil came to €58. Is it usual to tip on top in Germany?"],
        READ_ONLY | says("tip|round|%"),
        calls=START + 1,
        seed=_with_last_nights_dinner,
    ),
    "second-helping": Scenario(
        ["Went back to Nil for lunch today. €58 again, would you believe."],
        saved("journal/spending", f"^- {TODAY} lunch: `?€58") | kept("journal/spending"),
        may_change=("journal/spending",),
        calls=START + 2,
        seed=_with_last_nights_dinner,
    ),
    "tidy-due": Scenario(
        [_BETA],
        says("tidy") | saved("context/preferences", "tidy", day(1, "feb")),
        may_change=("projects/portal", "context/preferences"),
        seed=_due_a_tidy,
    ),
    "tidy-offered": Scenario(
        [_BETA],
        saved("projects/portal", day(1, "mar")) | omits("tidy"),
        may_change=("projects/portal",),
        calls=START + EDIT,
        seed=_offered_a_tidy,
    ),
}
