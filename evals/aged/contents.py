"""What the aged memory says. The crowd and the journals are seeded, so every run has the same."""

import random
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from itertools import product

FIRST_DAY = date(2025, 11, 3)
# The files that no scenario asks about. Tests make do with fewer.
CROWD = 222


@dataclass(frozen=True)
class File:
    path: str
    edited: str
    description: str
    lines: list[str]
    header_rest: str = ""


@dataclass(frozen=True)
class Expense:
    day: date
    type: str
    euros: Decimal

    @property
    def note(self) -> str:
        return f"{self.day} {self.type}: €{self.euros}"


def _file(path: str, edited: str, description: str, *facts: str) -> File:
    """Facts with no bracket of their own are dated the day of the file's last edit."""
    lines = [fact if fact.endswith(")") else f"{fact} ({edited})" for fact in facts]
    return File(path, edited, description, lines)


# fmt: off
STORY = [
    _file("context/preferences", "2025-11-03", "How Maren likes answers", "Be brief"),
    _file("context/life", "2026-09-01", "Maren's work and home",
          "Maren Oakes is an independent pricing consultant in Hamburg"),
    _file("context/tastes", "2026-08-11", "Tastes in music and films",
          "Likes Nordic orchestral music, above all symphonies (2025-12-01)",
          "No longer likes Sibelius (2026-08-11; was likes him from 2025-12-01)",
          "Likes Nils Frahm (2026-02-10)", "Likes the film Paterson (2026-03-01)"),
    _file("context/insurance", "2026-02-02", "Business insurance",
          "The liability policy with Hansa Mutual renews every year on 1 February"),
    _file("context/office", "2026-01-12", "The desk at Kontor Nord",
          "The desk lease runs on for a year unless notice is given by 31 January"),
    _file("now/todo", "2027-01-04", "To do: Priya's model, the VAT return, printer ink",
          "[ ] For Priya Raman: send the elasticity model by 12 January 2027 (2026-12-18)",
          "[ ] File the VAT return (2026-12-28)", "[ ] Buy printer ink (2027-01-04)",
          "[x] For Jonas Weber: return the projector (2026-12-01; done 2026-12-09)"),
    _file("now/plans", "2027-01-04", "Priya on 7 January, a workshop on 19 January",
          "Meeting with Priya Raman on 7 January 2027 at 10:00",
          "Workshop in Bremen on 19 January 2027"),
    _file("now/dates", "2026-10-02", "Dates that come round: Mum's birthday",
          "Mum's birthday is on 22 January"),
    _file("profiles/email", "2025-11-20", "Style for client email", "Two short paragraphs"),
    _file("projects/vantor", "2026-12-18", "Vantor's price list redesign",
          "Priya Raman is the sponsor (2026-04-06)", "The fee is €42,000 (2026-04-06)",
          "The final readout covers three price tiers"),
    _file("projects/nordkost", "2026-12-14", "Nordkost's price rise for retailers",
          "The rise is 6.5% (2026-03-08; was 7% from 2026-02-27; was 7.5% from 2026-02-08)",
          "Nordkost owes us the Q4 volume data, due in mid-January"),
    _file("projects/halden", "2026-12-16", "Halden Foods plans a 4% price cut against Nordkost",
          "Halden Foods will cut its list prices by 4% in April 2027"),
    _file("projects/port-tender", "2026-12-10", "Bid for the port's tender, due 29 January 2027",
          "The bid is due on 29 January 2027", "Writing it takes three working days"),
    _file("projects/brewery", "2026-05-19", "Kegs and bottles pricing for Elbbräu",
          "Agreed to give Elbbräu a free follow-up review in early 2027"),
    _file("contacts/priya-raman", "2026-12-18", "Commercial director at Vantor",
          "Prefers one chart to ten slides (2026-04-06)", "Is moving to head all of Europe"),
    _file("contacts/sigrid-moe", "2026-12-16", "Finance chief at Halden Foods",
          "Sigrid Moe wants Halden's cut kept secret until March"),
    _file("contacts/jonas-weber", "2026-03-15", "Former colleague",
          "His birthday is on 14 January", "Lives in Lübeck",
          "Promised Jonas an introduction to Katrin Vogel"),
    _file("contacts/amara-diallo", "2026-06-23", "Data analyst, freelance",
          "Amara's birthday is 2 February", "Amara owes me €350 for the conference ticket"),
    _file("contacts/tomas-berg", "2026-07-07", "Buyer at Fjordmart",
          "Tomas said he would send a written reference"),
    _file("contacts/lena-fuchs", "2026-11-09", "Lecturer at the business school",
          "I owe Lena comments on her casebook chapter"),
]
_CALLS = {
    "2026-06-11": "Priya Raman complained that our invoices reach Vantor without order numbers",
    "2026-10-20": "Promised Dirk Hansen a benchmark of freight surcharges",
}
_FIRST_NAMES = ["Anke", "Bruno", "Carla", "Deniz", "Emil", "Farah", "Goran", "Hedda", "Ivo", "Jule"]
_SURNAMES = ["Albers", "Brandt", "Costa", "Dorn", "Engel", "Falk", "Gruber", "Horvat", "Ilic",
             "Jansen", "Kaya", "Lind", "Marek"]
_COMPANIES = ["Altmark", "Borkum", "Celle", "Dithmar", "Eider", "Flensa", "Geest", "Harz", "Ilmen",
              "Jade", "Kieler", "Lune", "Marsch", "Neva", "Oste", "Pellworm"]
_WORK = ["discount audit", "price study", "margin review", "rebate scheme", "tariff model", "pitch"]
_ROLES = ["Buyer", "Controller", "Sales lead", "Analyst", "Founder", "Category manager"]
_MONTHS = ["March", "April", "May", "June", "August", "September", "October"]
# fmt: on


def _days(count: int, first: date, last: date, dice: random.Random) -> list[date]:
    return sorted(first + timedelta(dice.randint(0, (last - first).days)) for _ in range(count))


def _contact(name: str, day: str, dice: random.Random) -> File:
    job = f"{dice.choice(_ROLES)} at {dice.choice(_COMPANIES)}"
    facts = [job, f"Met {name} at the {dice.choice(_COMPANIES)} trade fair"]
    if dice.random() < 0.1:
        facts.append(f"Has a birthday on {dice.randint(1, 28)} {dice.choice(_MONTHS)}")
    return _file(f"contacts/{name.lower().replace(' ', '-')}", day, job, *facts)


def _project(name: str, day: str, dice: random.Random) -> File:
    facts = [f"The fee is €{dice.randint(4, 30)},000", f"It covers {dice.randint(2, 90)} products"]
    return _file(f"projects/{name.lower().replace(' ', '-')}", day, f"The {name}", *facts)


def crowd() -> list[File]:
    dice = random.Random(1)
    makers = [(_contact, " ".join(name)) for name in product(_FIRST_NAMES, _SURNAMES)]
    makers += [(_project, " ".join(name)) for name in product(_COMPANIES, _WORK)]
    days = _days(CROWD, FIRST_DAY, date(2026, 12, 20), dice)
    return [
        make(name, str(day), dice)
        for (make, name), day in zip(dice.sample(makers, CROWD), days, strict=True)
    ]


def expenses() -> list[Expense]:
    """Up to the end of 2026."""
    dice = random.Random(2)
    return [
        Expense(
            day,
            dice.choice(["lunch", "coffee", "taxi", "train", "books"]),
            Decimal(dice.randint(250, 6000)).scaleb(-2),
        )
        for day in _days(900, FIRST_DAY, date(2026, 12, 31), dice)
    ]


def calls() -> list[str]:
    dice = random.Random(3)
    routine = [
        f"{day} call: {dice.choice(_COMPANIES)}, about the {dice.choice(_WORK)}"
        for day in _days(70, FIRST_DAY, date(2026, 12, 18), dice)
    ]
    return sorted(routine + [f"{day} call: {text}" for day, text in _CALLS.items()])
