"""What the page says, what it withholds, and how it is saved."""

import json
from collections import Counter

import pytest

from napsac import upkeep
from napsac.cli import run
from napsac.dashboard import write_dashboard
from napsac.errors import InvalidInput
from tests.bent import bend, failure
from tests.dashboard.helpers import PRIVATE, live_in, page_of, plant_files, section
from tests.world import DAY, MINUTE, World

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    world = World()
    world.memory.init()
    live_in(world).add_page(world.id_of("projects/"), "Team Offsite.md", "In May")
    return page_of(world, tmp_path_factory.mktemp("page"))


def test_a_changed_fact_shows_each_earlier_value_once(page):
    lately = section(page, "lately")
    assert (
        "projects/ledger changed 23 Feb 2027 The cutover is on 21 September "
        "was 7 September from 3 Feb 2027 was 17 August from 25 Dec 2026"
    ) in lately
    assert lately.count("7 September") == 1 and "contacts/zoë" not in lately


def test_only_what_is_still_open_is_under_now(page):
    now = section(page, "now")
    assert "Send the model" in now and "now/leave until 1 Mar 2027 On leave until March" in now
    assert "Book a room" not in now and "Oslo" not in now


def test_what_is_expired_stale_or_faulty_is_named(page):
    attention = section(page, "attention")
    assert "now/trip expired 5 Jan 2027" in attention and attention.count("now/trip") == 1
    assert "now/draft stale 25 Dec 2026" in attention and "ledger" not in attention
    assert "Team Offsite.md error" in attention and "napsac check --fix" in attention


def test_totals_are_by_month_and_unit_and_say_what_they_leave_out(page):
    journal = section(page, "journal")
    assert "In all €1,218.70 Feb 2027 €1,200.20 Dec 2026 €18.50 In all $40 Feb 2027 $40" in journal
    assert "1 note not counted" in journal


def test_growth_and_the_start_are_measured_as_status_does(world, tmp_path):
    growth = section(page_of(live_in(world), tmp_path), "growth")
    status = upkeep.status(world.cold())
    assert f"{sum(status.files.values())} files today 24 Dec 2026 23 Feb 2027" in growth
    assert f"{status.index_tokens} of 3,000 tokens" in growth


@pytest.mark.parametrize(
    ("write", "said"),
    [
        ({"content": "Tuesday", "replace": "Monday"}, "Meets on Tuesday was Meets on Monday"),
        ({"content": "Lunch"}, "Lunch was Meets on Monday was In Oslo was At nine"),
    ],
)
def test_a_line_with_no_date_shows_what_its_write_kept(world, tmp_path, write, said):
    world.memory.update("projects/a", "- Meets on Monday\n- In Oslo\n- At nine\n")
    world.wait(DAY)
    world.memory.update("projects/a", **write)
    world.wait(DAY)
    world.memory.update("projects/a", "- Room 4", append=True)
    world.memory.update("projects/a", "Room 5", replace="Room 4")
    lately = section(page_of(world, tmp_path), "lately")
    assert f"27 Dec 2026 Room 5 was Room 4 projects/a edited 26 Dec 2026 {said}" in lately


def test_what_was_removed_before_a_person_made_a_file_public_stays_out(world, tmp_path):
    world.memory.update("notes/a", f"{PRIVATE}- Plain\n- A zebra\n- Plain too\n- And this\n")
    page_id = world.memory.update("notes/a", "A horse", replace="A zebra").page_id
    world.notion.delete(world.notion.children(page_id)[0]["id"])
    page = page_of(world, tmp_path)
    assert "notes/a edited" in section(page, "lately") and "zebra" not in page.lower()


def test_a_journal_without_figures_counts_its_notes_and_may_be_empty(world, tmp_path):
    for number in range(7):
        upkeep.note(world.memory, f"log-{number}", "Shipped it")
    world.memory.update("journal/empty", "---\ndescription: Not begun\n---\n")
    journals = section(page_of(world, tmp_path), "journal")
    assert journals.count("Dec 2026 1 note") == 7 and "journal/empty 0 notes" in journals


def test_the_parts_of_a_journal_are_added_up_together(world, tmp_path):
    upkeep.note(world.memory, "fares", "€5")
    world.add_page(world.id_of("journal/"), "journal/fares/until-2026-11-30", "- 2026-11-30 €7")
    journal = section(page_of(world, tmp_path), "journal")
    assert journal == "journal/fares 2 notes In all €12 Dec 2026 €5 Nov 2026 €7"


def test_private_files_show_only_their_names(world, tmp_path):
    memory = world.memory
    memory.update("now/health", f"{PRIVATE}- [ ] Zebra dose is 5 (2026-12-25)\n- See [[zebra]]\n")
    memory.change("now/health", "5", "7 zebras")
    world.add_page(world.id_of("now/health"), "Zebra AKIA" + "Q7" * 8, "Zebra")
    memory.update("journal/doses", f"{PRIVATE}- 2026-12-25 €7,777 zebra\n")
    world.add_page(world.id_of("journal/"), "journal/doses/until-2026-11-30", "- 2026-11-30 zebra")
    memory.update("digests/doses", "- Zebra (2026-12-25)\n")
    memory.update("notes/gone", f"{PRIVATE}- Zebra\n")
    upkeep.forget(memory, "notes/gone")
    memory.update("notes/opened", f"{PRIVATE}- Zebra\n- Plain\n")
    memory.update("notes/opened", "---\nsync: true\n---\n- Plain\n")
    world.wait(3 * DAY)
    page = page_of(world, tmp_path)
    assert "zebra" not in page.lower() and "7,777" not in page
    for name in ("now/health", "journal/doses", "journal/doses/until-2026-11-30", "digests/doses"):
        assert f"{name} private" in section(page, "files")
    assert section(page, "now") == "Open now now/health private"
    assert "now/health napsac check has the details" in section(page, "attention")


def test_a_journal_that_cannot_be_read_may_be_private(world, tmp_path):
    upkeep.note(world.memory, "doses", "Zebra")
    world.memory.update("digests/doses", "- Zebra\n")
    hidden = world.id_of("journal/doses")
    bend(world, lambda request, send: failure(403) if hidden in str(request.url) else send(request))
    page = page_of(world, tmp_path)
    assert "Zebra" not in page and "journal/doses unreadable" in section(page, "files")


def test_a_key_that_a_person_pasted_is_not_copied(world, tmp_path):
    key = "AKIA" + "Q7" * 8
    world.add_page(world.id_of("context/"), "context/aws", f"- The key is {key} (2026-12-25)")
    page = page_of(world, tmp_path)
    assert key not in page and "The key is" in section(page, "lately")


def test_each_page_is_read_once_and_nothing_is_written(world, tmp_path):
    live_in(world).wait(MINUTE)
    page_of(world, tmp_path)
    assert max(Counter(str(request.url) for request in world.wire.requests).values()) == 1
    assert not world.wire.writes


def test_files_whose_rows_are_quiet_are_listed_like_any_other(world, tmp_path):
    world.memory.update("notes/health", f"{PRIVATE}- Zebra\n")
    plant_files(world, 70).memory.update("context/general", "- Keeps house")
    assert "_index/contacts" in world.titles(world.id_of("_index"))
    page = page_of(world, tmp_path)
    assert max(Counter(str(request.url) for request in world.wire.requests).values()) == 1
    assert all(f"{path} " in section(page, "files") for path in world.paths())
    assert "zebra" not in page.lower()


@pytest.mark.parametrize("day", ["0001-01-01", "9999-12-31", "2026-13-45"])
def test_any_date_that_a_person_types_can_be_shown(world, tmp_path, day):
    header = f"---\nupdated: {day}\nimported: 2026-12-25\nttl: {day}\n---\n"
    world.memory.update("now/odd", f"{header}- It is 2 ({day}; was 1 from {day})\n")
    world.memory.update("journal/odd", f"- {day} €0\n- {day} -$5\n")
    assert "now/odd" in section(page_of(world, tmp_path), "files")


def test_only_its_owner_can_read_it_also_over_an_older_page(world, tmp_path):
    file = tmp_path / "status.html"
    file.write_text("Old")
    file.chmod(0o644)
    assert "context/general" in page_of(world, tmp_path)
    assert file.stat().st_mode & 0o777 == 0o600 and [*tmp_path.iterdir()] == [file]


@pytest.mark.parametrize("name", ["mine.sandbox", "folder.html", "mine.sandbox/status.html"])
def test_a_wrong_place_is_refused_before_any_request(world, tmp_path, name):
    (tmp_path / "mine.sandbox").write_text("Mine")
    (tmp_path / "folder.html").mkdir()
    with pytest.raises(InvalidInput, match="Choose another"):
        write_dashboard(world.cold(), tmp_path / name)
    assert (world.wire.requests, (tmp_path / "mine.sandbox").read_text()) == ([], "Mine")


def test_the_command_names_the_page_and_keeps_stdout_for_data(tmp_path, capsys):
    sandbox, file = ["--sandbox", str(tmp_path / "sandbox")], tmp_path / "status.html"
    assert run([*sandbox, "init"]) == 0
    capsys.readouterr()
    assert run([*sandbox, "status", "--html", str(file)]) == 0
    out, err = capsys.readouterr()
    assert out == "" and str(file) in err and "context/general" in file.read_text("utf-8")
    assert run([*sandbox, "status", "--html", str(file), "--format", "json"]) == 0
    assert json.loads(capsys.readouterr().out)["files"] == {"context/": 1}
