"""Adding notes, and reading those that people typed."""

import pytest

from napsac.errors import InvalidInput, PartlySaved
from napsac.markdown.document import Document
from napsac.upkeep import note
from napsac.upkeep.journals.notes import read_notes
from tests.upkeep.helpers import interrupted, is_in_order
from tests.world import DAY, Outage

TODAY = "2026-12-25"


def notes_in(text):
    return read_notes(Document.from_text(text))


def journal(world):
    return notes_in(world.person.get("journal/ledger").content)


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


@pytest.mark.slow
@pytest.mark.parametrize("count", [0, 2])
def test_repeating_an_interrupted_note_adds_it_once(world, count):
    if count:
        fill(world, count)
    world.wait(DAY)
    for broken in interrupted(world, lambda memory: note(memory, "ledger", "New")):
        note(broken.person, "ledger", "New")
        assert [one.text for one in journal(broken)] == [*["N0", "N1"][:count], "New"]
        assert is_in_order(broken)


@pytest.mark.slow
def test_a_lost_reply_in_a_long_journal_doubles_nothing(world):
    fill(world, 120)
    trial = world.copy()
    note(trial.memory, "ledger", "New")
    at = trial.wire.requests.index(trial.wire.writes[0])
    world.wire.outage = Outage(at, applied=True, for_good=False)
    note(world.cold(), "ledger", "New")
    assert len(journal(world)) == 121
    world.wire.outage = Outage(at, applied=True, for_good=True)
    with pytest.raises(PartlySaved, match="Look at the end"):
        note(world.cold(), "ledger", "Newer")


@pytest.mark.parametrize(("zone", "day"), [("HST10", "2026-12-24"), ("<+14>-14", "2026-12-25")])
def test_a_note_has_the_users_own_date(world, time_zone, zone, day):
    time_zone(zone)
    assert note(world.memory, "ledger", "Paid").line == f"- {day} note: Paid"


def test_a_note_keeps_its_own_spaces_and_direction_marks(world):
    text = "Pay 5\u00a0€  to \u2067שלום\u2069"
    note(world.memory, "home", text)
    assert world.memory.get("journal/home").content.endswith(f"note: {text}\n")
