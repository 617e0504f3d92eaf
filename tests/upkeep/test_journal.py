"""Adding notes."""

from datetime import date, datetime

import pytest

from napsac.errors import InvalidInput, NapsacError, NotSaved
from napsac.format.notes import read_notes
from napsac.upkeep import digest, note, total
from tests.upkeep.helpers import is_in_order
from tests.world import DAY, Outage, outages

TODAY = "2026-12-25"


def journal(world):
    return read_notes(world.person.get("journal/ledger").body)


def fill(world, count):
    world.memory.update("journal/ledger", "".join(f"- {TODAY} fix: N{n}\n" for n in range(count)))


def test_a_note_is_one_dated_bullet(world):
    note(world.memory, "Ledger", "Cut over\n\n- on Monday", type="Big Risk")
    note(world.memory, "projects/ledger", "fix: later")
    note(world.memory, "ledger", "हाँ", type="निर्णय")
    assert journal(world) == [
        (TODAY, "big-risk", "Cut over - on Monday"),
        (TODAY, "note", "fix: later"),
        (TODAY, "निर्णय", "हाँ"),
    ]
    assert is_in_order(world)


@pytest.mark.parametrize(
    ("project", "text", "kind"),
    [
        ("", "a", "fix"),
        ("../x", "a", "fix"),
        ("a", " ", "fix"),
        ("a", "a", "?"),
        ("a", "a", "b" * 41),
    ],
)
def test_bad_input_is_refused_before_any_request(world, project, text, kind):
    with pytest.raises(InvalidInput):
        note(world.memory, project, text, type=kind)
    assert not world.wire.requests


@pytest.mark.slow
def test_a_note_costs_the_same_in_a_long_journal(world):
    costs = set()
    world.wait(DAY)
    for count in (3, 100, 450):
        trial = world.copy()
        fill(trial, count)
        trial.wait(DAY)
        note(trial.cold(), "ledger", "One more")
        costs.add(len(trial.wire.requests))
        assert len(journal(trial)) == count + 1
    assert len(costs) == 1


def test_the_same_note_twice_is_two(world):
    for _ in range(2):
        assert note(world.memory, "ledger", "Took 400 mg").added
    assert [one.text for one in journal(world)] == ["Took 400 mg"] * 2


@pytest.mark.parametrize("day", [date(2025, 3, 4), datetime(2025, 3, 4, 10, 30)])
def test_a_note_can_be_backdated(world, day):
    assert note(world.memory, "ledger", "Paid", day=day).line == "- 2025-03-04 note: Paid"


@pytest.mark.slow
@pytest.mark.parametrize("count", [0, 2])
def test_a_stopped_note_says_what_to_do(world, count):
    if count:
        fill(world, count)
    trial = world.copy()
    note(trial.memory, "ledger", "New")
    for outage in outages(len(trial.wire.requests)):
        broken, expected = world.copy(), [1]
        broken.wire.outage = outage
        try:
            note(broken.memory, "ledger", "New")
        except NapsacError as error:
            says_look = "look at the end of journal/ledger, and repeat the note only" in str(error)
            assert says_look != isinstance(error, NotSaved), outage
            expected = [0, 1] if says_look else [0]
        assert broken.person.get().content.count("note: New") in expected, outage
        note(broken.person, "ledger", "Next")
        assert is_in_order(broken)


@pytest.mark.slow
@pytest.mark.parametrize("count", [2, 120])
@pytest.mark.parametrize("applied", [False, True])
def test_a_lost_reply_is_not_mistaken_for_the_same_note_of_that_minute(world, count, applied):
    fill(world, count)
    note(world.memory, "ledger", "**One** coffee & cake")
    trial = world.copy()
    note(trial.memory, "ledger", "**One** coffee & cake")
    at = trial.wire.requests.index(trial.wire.writes[0])
    world.wire.outage = Outage(at, applied=applied, for_good=False)
    note(world.cold(), "ledger", "**One** coffee & cake")
    assert len(journal(world)) == count + 2


@pytest.mark.slow
def test_twin_journals_read_as_one_and_take_notes(world):
    note(world.memory, "ledger", "€1 tea")
    twin = f"- 2026-12-24 note: €2 bun\n- {TODAY} note: €1 tea"
    world.add_page(world.id_of("journal/"), "journal/ledger", twin)
    note(world.memory, "ledger", "€4 cake")
    assert [one.text for one in journal(world)] == ["€2 bun", "€1 tea", "€1 tea", "€4 cake"]
    assert world.memory.get().content.count("€") == 4
    assert total(world.memory, "ledger").content == "Total: €8 (4 notes)"
    assert digest(world.memory)[0].notes_folded == 4


@pytest.mark.parametrize(("zone", "day"), [("HST10", "2026-12-24"), ("<+14>-14", "2026-12-25")])
def test_a_note_has_the_users_own_date(world, time_zone, zone, day):
    time_zone(zone)
    assert note(world.memory, "ledger", "Paid").line == f"- {day} note: Paid"


def test_a_note_keeps_its_own_spaces_and_direction_marks(world):
    text = "Pay 5\u00a0€  to \u2067שלום\u2069"
    note(world.memory, "home", text)
    assert world.memory.get("journal/home").content.endswith(f"note: {text}\n")
