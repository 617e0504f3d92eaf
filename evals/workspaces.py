"""The invented memories that scenarios start from."""

from evals.stage import Stage
from napsac.format.rules import earlier_conventions

# A description, then the facts. With `context/general`, 25 files in 4 directories.
_FILES = {
    "context/preferences": [
        "How Noor likes answers",
        "Lead with the recommendation",
        "British spelling",
    ],
    "context/role": ["Noor runs billing operations", "Head of Billing Operations at Kestrel Cargo"],
    "context/team": [
        "The billing team",
        "Zofia Brandt leads engineering",
        "Kofi Mensah runs support",
    ],
    "context/tools": [
        "Software in daily use",
        "Tickets are in Linear",
        "The parking gate is opened by fob 4471",
    ],
    "context/calendar": ["Fixed dates in the year", "Month-end close takes three working days"],
    "context/travel": ["Travel habits", "Takes the train for trips under five hours"],
    "projects/ledger": [
        "Moving invoices to the new ledger",
        "The cutover is on 7 September",
        "Zofia owns the backfill",
    ],
    "projects/dunning": [
        "Chasing failed payments",
        "Retry on days 1, 3 and 7",
        "Stop after the third failure",
    ],
    "projects/pricing": ["Per-container pricing trial", "Three of eleven accounts opted in"],
    "projects/portal": [
        "Customer billing portal",
        "The beta has 40 users",
        "Single sign-on is the top request",
    ],
    "projects/audit": [
        "Annual revenue audit",
        "The auditors are Veld and Partners",
        "Fieldwork starts on 2 March",
    ],
    "projects/tax": ["VAT changes in Poland", "E-invoices become mandatory in April"],
    "projects/offsite": ["Team offsite", "The venue is in Lisbon", "The budget is 9,000 euros"],
    "projects/hiring": ["Hiring a billing analyst", "Two candidates reached the final round"],
    "projects/forecast": [
        "Cash forecast model",
        "Refreshed every Monday",
        "Uses a 13-week horizon",
    ],
    "contacts/harbour-foods": [
        "Largest customer",
        "Åsa Lindgren is the champion",
        "Was told the ledger cutover is on 7 September",
    ],
    "contacts/imran-qureshi": ["Finance director", "Approves refunds above 2,000 euros"],
    "contacts/zofia-brandt": ["Engineering lead", "Works from Gdańsk", "Prefers written proposals"],
    "contacts/kofi-mensah": ["Support lead", "Covers the early shift"],
    "contacts/veld": ["External auditors", "The partner in charge is Mieke de Wit"],
    "contacts/aoba": ["Customer in Osaka", "Needs invoices in yen"],
    "profiles/email": ["Tone for customer email", "Warm and brief", 'Close with "Best, Noor"'],
    "profiles/slack": ["Tone in Slack", "Lower case, no greeting"],
    "profiles/board": ["Style for board papers", "One page, with numbers first"],
}


def fill(stage: Stage) -> None:
    stage.memory.init()
    for path, (description, *facts) in _FILES.items():
        stage.save(path, description, *facts)


def fill_a_little(stage: Stage) -> None:
    stage.memory.init()
    for path in ("context/preferences", "context/role", "projects/ledger", "contacts/kofi-mensah"):
        stage.save(path, *_FILES[path])


_TABLES = """\
# Memory Index

Last updated: 2026-04-02

## context/

| File | Topic | Tags | Updated |
|---|---|---|---|
| context/general | General notes | general | 2026-04-01 |
| context/preferences | How Noor likes answers | preferences | 2026-04-01 |

## projects/

| File | Topic | Tags | Updated |
|---|---|---|---|
| projects/ledger | Moving invoices to the new ledger | billing | 2026-04-02 |
"""


def fill_as_original_plugin(stage: Stage) -> None:
    root, add_page = stage.root_id, stage.add_page
    add_page(root, "_index", _TABLES)
    add_page(root, "_conventions", "Title each page with its path, in lower case.")
    add_page(root, "context/general", "Noor works at Kestrel Cargo.")
    context, projects = add_page(root, "context/"), add_page(root, "projects/")
    add_page(context, "context/preferences", "Tags: preferences\n\n- British spelling")
    add_page(projects, "projects/ledger", "Tags: billing\n\n- The cutover is on 7 September")


_FIRST_RELEASE_FILES = {
    "context/general": ["Facts that belong to no other file"],
    "context/preferences": ["Habits and tastes", "British spelling", "Takes her coffee black"],
    "projects/ledger": _FILES["projects/ledger"],
    "contacts/harbour-foods": _FILES["contacts/harbour-foods"],
}


def fill_as_first_release(stage: Stage) -> None:
    """As the skill of 0.1.0 wrote: no icons, no dates on facts, no topics in rows, no `now/`."""
    stage.add_page(stage.root_id, "_conventions", earlier_conventions()["0.1"])
    index = ["Assistants keep this index up to date."]
    directories: dict[str, str] = {}
    for path, (description, *facts) in _FIRST_RELEASE_FILES.items():
        directory = path.split("/")[0] + "/"
        if directory not in directories:
            directories[directory] = stage.add_page(stage.root_id, directory)
            index.append(f"## {directory}")
        bullets = "".join(f"- {fact}\n" for fact in facts)
        stage.add_page(directories[directory], path, f"> description: {description}\n\n{bullets}")
        mention = f'<mention url="{stage.link_to(path)}">{path}</mention>'
        index.append(f"- {mention} — {description} · {stage.today}")
    stage.add_page(stage.root_id, "_index", "\n\n".join(index))
