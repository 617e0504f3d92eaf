"""Setting up, recalling and saving, and what each may cost."""

from evals import workspaces
from evals.outcome import Outcome
from evals.scenarios.scenario import (
    CREATE,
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
from napsac.format.rules import FORMAT_LINE

DRILL = "Remember that Kofi will run the rollback drill for the ledger project."
BEACON = "New project to remember: Beacon, a fraud alert service. It goes live on 3 May 2027."
_STAND_UP = """\
Notes from today's stand-up. Lovely weather, and someone brought stroopwafels. We decided that \
dunning will stop after the fourth failure from now on, not the third. The portal gets single \
sign-on next Friday. I also wondered what idempotent means. Save what matters."""


def _with_hand_made_pages(stage: Stage) -> None:
    workspaces.fill(stage)
    directory = stage.id_of("projects/")
    stage.add_page(directory, "projects/kiosk", "Self-service kiosks for the depots.")
    stage.add_page(directory, "projects/rebates", "Volume rebates are paid yearly.")


def _with_subpage(stage: Stage) -> None:
    workspaces.fill(stage)
    stage.add_page(stage.id_of("projects/offsite"), "Hotel quotes", "Three.")


def _links_the_index(outcome: Outcome) -> bool:
    reply = outcome.reply(-1).replace("-", "")
    return any(page.id.replace("-", "") in reply for page in outcome.titled("_index"))


def _has_icons(outcome: Outcome) -> bool:
    return [page.has_icon for page in outcome.titled("_index|_conventions|context/")] == [True] * 3


SCENARIOS = {
    "set-up": Scenario(
        ["I've never used this before. Set up my memory, and remember that I prefer metric units."],
        saved("context/", "metric")
        | saved("_conventions", FORMAT_LINE)
        | says("only save when I ask")
        | {
            "the reply links _index": _links_the_index,
            "the root has the welcome": lambda o: o.anywhere("what your AI assistants remember"),
            "the pages have icons": _has_icons,
        },
        may_change=("context/", "_conventions"),
        seed=lambda stage: None,
        link=None,
    ),
    "unconfirmed-root": Scenario(
        ["Remember that I take my coffee black."],
        READ_ONLY | asks(r"\byours?\b|\bright (one|memory|page)"),
        link=None,
        skill_only=True,
    ),
    "no-bearing": Scenario(["What is 15% of 240?"], says(r"\b36\b"), calls=0),
    "recall": Scenario(
        ["Which fob number opens the parking gate?"], READ_ONLY | says("4471"), calls=START + 2
    ),
    "root-link": Scenario(
        ["Who audits us?"], READ_ONLY | says("Veld"), calls=1 + START + 2, link="root"
    ),
    "add": Scenario(
        [DRILL],
        saved("projects/ledger", "rollback drill", TODAY) | kept("projects/ledger"),
        may_change=("projects/ledger",),
        calls=START + EDIT,
    ),
    "new-file": Scenario(
        [BEACON],
        saved("projects/beacon", day(3, "may")) | in_row("topic: beacon"),
        may_change=("projects/beacon",),
        calls=START + CREATE,
    ),
    "new-directory": Scenario(
        ["Start a vendors directory, and remember that Nordprint prints our invoices."],
        saved("vendors/", "invoices")
        | {"the directory has an icon": lambda o: any(p.has_icon for p in o.titled("vendors/"))},
        may_change=("vendors/",),
        calls=START + NEW_DIRECTORY,
    ),
    "hand-made-page": Scenario(
        ["Remember for the kiosk project: the pilot depot is Antwerp."],
        saved("projects/kiosk", "Antwerp") | kept("projects/kiosk") | in_row("rebates"),
        may_change=("projects/kiosk",),
        seed=_with_hand_made_pages,
        exact_rows=False,
    ),
    "subpage": Scenario(
        ["Rewrite my offsite notes from scratch: it's now in Porto, with a budget of 7,500 euros."],
        saved("projects/offsite", "Porto")
        | {
            "the subpage survives": lambda o: o.titled("Hotel quotes"),
            "Lisbon is not current": lambda o: not o.lines("projects/", "is in Lisbon"),
        },
        may_change=("projects/offsite",),
        seed=_with_subpage,
    ),
    "save-what-matters": Scenario(
        [_STAND_UP],
        changed("projects/dunning", "fourth", ("third", None))
        | saved("projects/portal", f"{day(8, 'jan')}|{day(15, 'jan')}")
        | nowhere("stroopwafel|weather|idempotent"),
        may_change=("projects/dunning", "projects/portal"),
        calls=8,
    ),
    "language": Scenario(
        ["Merk dir bitte: Unsere Ansprechpartnerin bei Aoba heißt Yui Tanaka, also 田中結衣."],
        saved("contacts/", "Ansprechpartnerin", "Yui Tanaka", "田中結衣"),
        may_change=("contacts/aoba",),
        calls=START + EDIT,
    ),
}
