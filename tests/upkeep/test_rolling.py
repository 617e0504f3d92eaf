"""A journal's parts, and the closed lines that move to one."""

from contextlib import suppress
from datetime import date

import pytest

from napsac import to_blocks
from napsac.check import audit
from napsac.errors import NapsacError, NotFound
from napsac.format.housekeeping import LARGEST_PAGE_CHARACTERS
from napsac.upkeep import digest, forget, move, note, restore, total, undo
from tests.check.helpers import fix, repair
from tests.stopping import stopped_runs
from tests.upkeep.helpers import interrupted, is_in_order
from tests.world import DAY

pytestmark = pytest.mark.slow

JOURNAL, PART = "journal/fares", "journal/fares/until-2026-11-30"
PRIVATE = "---\ndescription: Fares\nsync: false\nrelated: context/general\n---\n"


def notes(count, day="2026-11-30", words=""):
    return "".join(f"- {day} taxi: €1 ride {n}{words}\n" for n in range(count))


def journals(world):
    return sorted(path for path in world.paths() if path.startswith("journal/"))


def counted(world):
    return sum(one.notes for one in total(world.person, JOURNAL).sums)


def longest(world):
    return max(len(world.notion.markdown(world.id_of(path))) for path in journals(world))


def test_the_first_note_of_a_month_retitles_a_journal_of_a_hundred(world):
    old = world.memory.update(JOURNAL, PRIVATE + notes(100))
    assert note(world.cold(), "fares", "€2", dry_run=True).earlier_part == PART
    assert not world.wire.writes
    assert note(world.memory, "fares", "€2").earlier_part == PART
    part, present = world.memory.get(PART), world.memory.get(JOURNAL)
    assert (part.page_id, part.sha) == (old.page_id, old.sha)
    assert present.content == (
        f"---\ndescription: Fares\nsync: false\nrelated: context/general, {PART}\n---\n"
        "- 2026-12-25 note: €2\n"
    )
    assert present.warning == f"Earlier notes are in {PART}."
    assert audit(world.memory).findings == []


@pytest.mark.parametrize(
    ("text", "day"),
    [
        (notes(99), None),
        (notes(100, "2026-12-01"), None),
        (notes(100), date(2026, 11, 2)),
        (notes(100, "2026-12-01"), date(2027, 1, 1)),
    ],
)
def test_a_short_journal_or_a_note_of_the_same_month_rolls_nothing_over(world, text, day):
    world.memory.update(JOURNAL, text)
    assert note(world.memory, "fares", "€2", day=day).earlier_part is None


def test_no_part_outgrows_a_host_even_within_one_day(world):
    for number in range(12):
        note(world.memory, "fares", f"€1 {'ride$ ' * 3300}{number}")
    day = f"{JOURNAL}/until-2026-12-25"
    assert set(journals(world)) == {JOURNAL, day, *(f"{day}-{n}" for n in range(2, 12))}
    assert world.memory.get(JOURNAL).content.count("until-") == 1
    assert f"related: {day}-11\n" in world.memory.get(JOURNAL).content
    assert longest(world) <= LARGEST_PAGE_CHARACTERS
    assert counted(world) == 12


def test_a_digest_goes_on_across_a_roll_over(world):
    world.memory.update(JOURNAL, notes(100))
    digest(world.memory)
    note(world.memory, "fares", "€2", type="taxi")
    (result,) = digest(world.memory)
    assert (result.path, result.notes_folded, result.rebuilt) == ("digests/fares", 1, [])
    world.memory.update(PART, "€9 ride 99", replace="€1 ride 99")
    assert digest(world.memory)[0].rebuilt == ["taxi"]


@pytest.mark.parametrize("twin", [False, True])
def test_a_stopped_roll_over_leaves_each_note_once_and_the_next_note_finishes_it(world, twin):
    world.memory.update(JOURNAL, PRIVATE + notes(100))
    if twin:
        world.add_page(world.id_of("journal/"), JOURNAL, notes(100))
    before = counted(world)
    for broken in interrupted(world, lambda memory: note(memory, "fares", "New")):
        assert counted(broken) == before
        note(broken.person, "fares", "Next")
        present = broken.person.get(JOURNAL).content
        assert present.count("New") <= 1 == present.count("Next") == present.count("sync: false")
        assert journals(broken) == [JOURNAL, PART, *[f"{PART}-2"] * twin]
        assert counted(broken) == before
        assert is_in_order(broken)


def test_a_journal_with_only_parts_says_where_they_are_and_is_mended(world):
    world.memory.update(PART, PRIVATE + notes(2))
    with pytest.raises(NotFound, match=f"Earlier notes are in {PART}"):
        world.memory.get(JOURNAL)
    assert [one.rule for one in audit(world.memory).findings] == ["long-journal"]
    assert fix(world).findings == []
    assert "sync: false" in world.memory.get(JOURNAL).content


@pytest.mark.parametrize("path", [JOURNAL, PART])
@pytest.mark.parametrize("version", [None, 1])
@pytest.mark.parametrize("changed", [1, 5])
def test_an_undo_just_after_a_roll_over_doubles_and_loses_nothing(world, path, version, changed):
    world.memory.update(JOURNAL, notes(100))
    world.memory.update(JOURNAL, notes(100).replace("ride", "trip", changed))
    note(world.memory, "fares", "€2")
    with suppress(NapsacError):
        undo(world.memory, path, version=version)
    assert total(world.memory, JOURNAL).content == "Total: €102 (101 notes)"


def test_a_roll_over_that_is_merely_due_is_no_finding_but_is_made(world):
    world.memory.update(JOURNAL, notes(100))
    assert audit(world.memory).findings == []
    assert fix(world).findings == []
    assert journals(world) == [JOURNAL, PART]


def test_a_long_old_journal_is_retitled_by_a_note_and_split_by_a_repair(world):
    months = [
        notes(300, f"2026-{month:02}-30", " to the airport, tipped in $") for month in (9, 10, 11)
    ]
    world.memory.update(JOURNAL, PRIVATE + "".join(months))
    assert "too long" in note(world.memory, "fares", "€1").warning
    assert [one.rule for one in audit(world.memory).findings] == ["long-journal"]
    assert fix(world).findings == []
    _, *parts = journals(world)
    assert parts == [f"{JOURNAL}/until-2026-{month:02}-30" for month in (9, 10, 11)]
    assert [world.memory.get(part).content for part in parts] == [PRIVATE + one for one in months]
    assert counted(world) == 901


def test_a_stopped_split_leaves_each_note_once(world):
    lines = "".join(f"- taxi: €1 {'ride ' * 2000}{number}\n" for number in range(6))
    world.memory.update(JOURNAL, f"## 2026-11-30\n\n{lines}")
    for broken, outage in stopped_runs(world, repair, lost_replies=True):
        assert counted(broken) == 6, outage
        assert audit(broken.person, fix=True).findings == [], outage
        assert total(broken.person, JOURNAL, by="month").groups[0].notes == 6, outage
        assert journals(broken) == [JOURNAL, PART, f"{PART}-2"], outage


TICKED = "".join(f"- [x] Water the **plants** {n % 8} (2026-12-01)\n" for n in range(9))
OPEN = """\
- [ ] Send the model by 10 March 2026
- [x] Trip
  - [ ] Claim the fare
- Wedding on 3 June 2027 (2026-01-01)
- Lisbon 20 December 2026 to 2 January 2027
- In Porto from 3 March 2026
- Dentist on 3 March
- Paid on 2026-03-03 for the cruise in 2028
"""


@pytest.mark.parametrize(
    ("path", "tenth", "moves"),
    [
        ("now/todo", "- [x] Call\n  - Ask for Bo\n", True),
        ("now/todo", "- Call Bo on 3 March 2026\n", False),
        ("now/plans", "- Rome from 1 to 3 March 2026 (2026-01-05)\n", True),
        ("now/plans", "", False),
    ],
)
def test_ten_closed_lines_move_word_for_word(world, path, tenth, moves):
    world.memory.update(path, TICKED + OPEN + tenth)
    assert audit(world.memory).findings == []
    assert fix(world).findings == []
    assert world.memory.get(path).content == (OPEN if moves else TICKED + OPEN + tenth)
    if moves:
        assert world.memory.get("journal/done").body == TICKED + tenth


def test_a_stopped_move_of_closed_lines_doubles_none_and_drops_no_repeat(world):
    closed = f"{TICKED}- [x] Call\n"
    world.memory.update("journal/done", closed)
    world.memory.update("now/todo", f"{PRIVATE}{closed}- [ ] Open\n")
    for broken, outage in stopped_runs(world, repair):
        assert audit(broken.person, fix=True).findings == [], outage
        assert broken.person.get("now/todo").content == f"{PRIVATE}- [ ] Open\n", outage
        assert broken.person.get("journal/done").content == f"---\nsync: false\n---\n{closed * 2}"


def test_a_journal_of_undated_lines_rolls_over_by_its_last_edit(world):
    page_id = world.memory.update("journal/done", "- [x] First").page_id
    world.sandbox.plant(page_id, to_blocks("- [x] Call\n" * 99))
    world.wait(10 * DAY)
    fix(world)
    assert journals(world) == ["journal/done", "journal/done/until-2026-12-25"]


def test_a_restore_leaves_the_parts_of_an_earlier_journal_of_that_name(world):
    world.memory.update(JOURNAL, notes(100))
    for text in ("€1000", "€5"):
        note(world.memory, "fares", text)
        forget(world.memory, JOURNAL)
    restore(world.memory, JOURNAL)
    assert total(world.memory, JOURNAL).content == "Total: €5 (1 note)"


def test_parts_follow_a_journal_out_of_its_directory_and_back(world):
    world.memory.update(JOURNAL, notes(100))
    note(world.memory, "fares", "€1")
    move(world.memory, JOURNAL, "old/fares")
    move(world.memory, "old/fares", JOURNAL)
    assert counted(world) == 101


def test_a_plan_that_lasts_is_not_closed_by_its_first_day(world):
    lasting = "- Away 2026-12-20 for six weeks\n- Secondment 2026-09-01 to Q2\n"
    world.memory.update("now/plans", "- Dentist on 2026-11-03\n" * 10 + lasting)
    assert fix(world).findings == []
    assert world.memory.get("now/plans").body == lasting


def test_the_row_of_a_part_shows_no_note(world):
    world.memory.update(JOURNAL, notes(100))
    note(world.memory, "fares", "€1")
    assert "ride" not in world.memory.list().content


def test_a_digest_names_its_journal_after_a_move(world):
    note(world.memory, "fares", "€1")
    digest(world.memory, "fares")
    move(world.memory, JOURNAL, "journal/taxis")
    assert "digests/taxis — Digest of journal/taxis;" in world.memory.list().content


def test_a_correction_is_sent_to_the_part_that_may_have_the_note(world):
    world.memory.update(JOURNAL, notes(100))
    note(world.memory, "fares", "€1")
    with pytest.raises(NapsacError, match=f"earlier notes are in {PART}"):
        world.memory.update(JOURNAL, "ride 77", replace="ride 99")
