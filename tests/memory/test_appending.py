"""An append adds at the end, and changes no old line."""

import pytest

from napsac.errors import Conflict, PartlySaved
from tests.world import Outage, World

PATH = "context/log"
TABLE = "| a | b |\n|---|---|\n| 1 | 2 |\n"


def appended(world, old, *additions):
    world.memory.update(PATH, old)
    results = [world.memory.update(PATH, addition, append=True) for addition in additions]
    return world.memory.get(PATH).content, results[-1].warning


def test_entries_between_rules_go_at_the_end(world):
    text, warning = appended(world, "# Log\n", "---\nNote: gate\n---\n", "---\nNote: boiler\n---\n")
    assert text == "# Log\n\n---\n\nNote: gate\n\n---\n\n---\n\nNote: boiler\n\n---\n"
    assert warning is None


@pytest.mark.parametrize("lines", ["tags: b\nowner: Mara", "tags: b\nPainted the gate"])
def test_so_does_frontmatter_that_is_only_partly_ours(world, lines):
    text, warning = appended(world, "---\ntags: a\n---\nOld\n", f"---\n{lines}\n---\n")
    assert text == f"---\ntags: a\n---\nOld\n\n---\n\n{lines}\n\n---\n"
    assert "added as text" in warning


def test_our_own_keys_update_the_header_and_say_what_they_replaced(world):
    old = "---\ndescription: Old\ntags: a\n---\n- one\n"
    text, warning = appended(world, old, "---\ndescription: New\nttl: 9d\n---\n- two")
    assert text == "---\ndescription: New\ntags: a\nttl: 9d\n---\n- one\n- two\n"
    assert warning == "In the header, this replaced `description: Old`."


def test_an_entry_that_repeats_lines_of_the_last_is_a_new_entry(world):
    old = "## Deploy\n\n- smoke tests passed\n"
    entry = "## Deploy\n\n- back\n  - db\n    - users\n      - index\n- smoke tests passed\n"
    assert appended(world, old, entry) == (f"{old}\n{entry}", None)


def test_plain_words_between_rules_do_not_become_headings(world):
    entries = "---\nPainted\n---\nSwept\n---\n```\n---\n```\n"
    text, _ = appended(world, "Log\n", entries)
    assert text == "Log\n\n---\n\nPainted\n\n---\n\nSwept\n\n---\n\n```\n---\n```\n"


def test_an_entry_that_creates_the_file_is_text_too(world):
    world.memory.update(PATH, "---\nNote: gate\n---\n", append=True)
    assert "Note: gate" in world.memory.get(PATH).body


@pytest.mark.parametrize(
    "first", ["---\nNote: gate\n---", "---\ntopic: a\nowner: Mara\n---\nText", "Tags: a\n\nText"]
)
def test_an_append_that_created_the_file_can_be_made_again(world, first):
    created = world.memory.update(PATH, first, append=True)
    assert created.warning is None
    world.memory.update(PATH, first, append=True)
    word = "gate" if "gate" in first else "Text"
    assert world.memory.get(PATH).content.count(word) == 2


def test_the_same_append_twice_is_two_and_a_sha_makes_a_repeat_safe(world):
    sha = world.memory.update(PATH, "- Coffee 3.50", append=True).sha
    assert world.memory.update(PATH, "- Coffee 3.50", append=True, sha=sha).warning is None
    with pytest.raises(Conflict):
        world.memory.update(PATH, "- Coffee 3.50", append=True, sha=sha)
    assert world.memory.get(PATH).content == "- Coffee 3.50\n" * 2


def test_a_replacement_that_extends_its_passage_is_made_each_time(world):
    world.memory.update(PATH, "- Dose")
    for _ in range(2):
        world.memory.update(PATH, "- Dose\n- Again", replace="- Dose")
    assert world.memory.get(PATH).content == "- Dose\n- Again\n- Again\n"


def test_a_stopped_append_says_what_remains():
    world = World(block_allowance=160)
    world.memory.init()
    world.memory.update(PATH, "- first")
    with pytest.raises(PartlySaved, match="Still to add: 50 lines, from '- n 100' on"):
        world.memory.update(PATH, "".join(f"- n {at}\n" for at in range(150)), append=True)


@pytest.mark.parametrize(
    ("rows", "saved"),
    [
        ("| - | - |", "| - | - |\n"),
        (" | 3 | 4 |", "| 3 | 4 |\n"),
        ("|3|4|\n|5|6|\n|-|-|\n\nA remark", "| 3 | 4 |\n| 5 | 6 |\n| - | - |\n\nA remark\n"),
    ],
)
def test_rows_join_the_table_however_they_are_typed(world, rows, saved):
    assert appended(world, TABLE, rows)[0] == TABLE + saved


def test_a_row_that_widens_its_table_is_finished_by_the_errors_text(world):
    world.memory.update(PATH, TABLE)
    done = world.copy()
    done.memory.update(PATH, "| 3 | 4 | 5 |", append=True)
    world.cold()
    first = next(one for one in done.wire.writes if world.id_of(PATH) in one.url.path)
    world.wire.outage = Outage(done.wire.requests.index(first), True, for_good=True)
    with pytest.raises(PartlySaved, match="whole new text") as raised:
        world.memory.update(PATH, "| 3 | 4 | 5 |", append=True)
    world.person.update(PATH, raised.value.content)
    assert world.person.get(PATH).content == f"{TABLE}| 3 | 4 | 5 |\n"


def test_every_header_line_that_goes_is_named(world):
    _, warning = appended(world, "---\ntags: a\ntags: b\n---\nText", "---\ntags: c\n---")
    assert warning == "In the header, this replaced `tags: a`, `tags: b`."


def test_bullets_below_a_key_with_a_value_are_an_entry_and_no_header(world):
    world.memory.update(PATH, "Log")
    for entry in ("topic: budget\n- bought milk", "topic: travel\n- booked train"):
        world.memory.update(PATH, f"---\n{entry}\n---\n", append=True)
    body = world.memory.get(PATH).body
    assert all(words in body for words in ("budget", "bought milk", "travel", "booked train"))


def test_the_same_append_with_no_path_is_there_twice(world):
    for _ in range(2):
        world.memory.update(None, "- Coffee", append=True)
    assert world.memory.get("context/general").body == "- Coffee\n- Coffee\n"
