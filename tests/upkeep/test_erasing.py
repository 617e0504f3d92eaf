"""Erasing a text from everywhere."""

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from napsac import to_blocks, upkeep
from napsac.errors import Conflict, InvalidInput
from napsac.upkeep import erase, plan_erase
from tests.check.helpers import add_file, block, mention, refuse
from tests.rewrite import people
from tests.upkeep.helpers import erased, everything, is_in_order
from tests.world import World

PATH = "context/notes"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("- a\n- met OTTILIE\n- b\n", "- a\n- b\n"),
        (
            "**one**\nwith Ottilie\n[three](https://a.example/)\n",
            "**one**\n[three](https://a.example/)\n",
        ),
        ("```py\na = 1\n\n  # Ottilie\nb = 2\n```\n", "```py\na = 1\n\nb = 2\n```\n"),
        ("| a | b |\n|---|---|\n| Ottilie | 1 |\n| c | 2 |\n", "| a | b |\n|---|---|\n| c | 2 |\n"),
        ("a\n\n| Ottilie |\n|---|\n", "a\n"),
        ("- Ottilie\n  - a child\n", "- - a child\n"),
        ("a\n\n[her page](https://a.example/ottilie)\n", "a\n"),
        ("a\n\n![Ottilie](https://a.example/a.png)\n", "a\n"),
        ("a\n\nOtt**ilie**\n", "a\n"),
        ("---\ndescription: Ottilie\ntags: a\n---\nb\n", "---\ntags: a\n---\nb\n"),
        ("---\nwho:\n  - Ottilie\n  - Jo\n---\nb\n", "---\nwho:\n  - Jo\n---\nb\n"),
    ],
)
def test_those_lines_go_and_nothing_else(world, before, after):
    world.memory.update(PATH, before)
    result = erased(world.memory)
    assert world.memory.get(PATH).content == after
    assert result.remaining == []
    assert "ottilie" not in everything(world).lower()


@pytest.mark.slow
def test_it_reaches_journals_digests_the_index_and_the_archive(world):
    memory = world.memory
    memory.update(PATH, "- Lunch with Ottilie **Brandt**\n- a\n- b\n")
    memory.update(PATH, "Ottilie Brandt is new\n\nKept\n")
    memory.update("p/gone", "- Ottilie Brandt left\n- c\n")
    upkeep.forget(memory, "p/gone")
    upkeep.note(memory, "work", "Called Ottilie Brandt")
    upkeep.digest(memory)
    world.add_page(world.id_of(PATH), "Inner", "Ask Ottilie Brandt")
    for title in ("_index", "context/"):
        world.sandbox.plant(world.id_of(title), to_blocks("Ottilie Brandt was here"))
    plan = plan_erase(world.cold(), "ottilie brandt")
    assert not world.wire.writes
    pages_before = world.titles(world.id_of("_archive"))
    result = erase(memory, plan)
    assert (result.removed, result.remaining) == (len(plan.lines), [])
    assert "history and trash" in result.warning
    assert "Ottilie" not in everything(world)
    assert world.titles(world.id_of("_archive")) == pages_before
    assert upkeep.history(memory, PATH).versions[0].content == "- a\n- b\n"
    assert is_in_order(world)


def test_titles_are_named_and_left(world):
    page_id = world.memory.update("contacts/ottilie", "- Likes tea\n").page_id
    add_file(world, PATH, [block("paragraph", "Kept"), mention(page_id)])
    result = erased(world.memory)
    assert [found.title for found in result.titles] == ["contacts/ottilie"]
    assert [world.memory.get(path).content for path in ("ottilie", PATH)] == [
        "- Likes tea\n",
        "Kept\n",
    ]
    assert result.remaining == [] and is_in_order(world)


def test_a_joined_header_stays_private(world):
    add_file(world, PATH, [block("quote", "description: Ottilie sync: false")])
    erased(world.memory)
    assert world.memory.get(PATH).content == "---\nsync: false\n---\n"


def test_a_line_written_since_the_plan_is_reported_and_not_removed(world):
    world.memory.update(PATH, "- Ottilie one\n")
    plan = plan_erase(world.memory, "Ottilie")
    world.memory.update(PATH, "- a\n- Ottilie two", append=True)
    assert [found.line for found in erase(world.memory, plan).remaining] == ["Ottilie two"]


def test_the_users_own_pages_on_the_root_are_left(world):
    world.add_page(world.root, "Diary", "Ottilie")
    assert plan_erase(world.memory, "Ottilie").lines == []


def test_a_page_that_cannot_be_read_is_named(world):
    refuse(world, world.memory.update(PATH, "a\n\nOttilie").page_id)
    assert PATH in erased(world.memory).warning


@pytest.mark.parametrize("text", ["", "  ", "two\nlines", "x" * 2001])
def test_bad_text_is_refused_at_once(world, text):
    with pytest.raises(InvalidInput):
        plan_erase(world.memory, text)
    assert not world.wire.requests


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("ottilie@a.example", "Write to ottilie@a.example"),
        ("Ottilie Brandt", "We had lunch there with Ottilie Brandt"),
        ("ottilie" + "x" * 30, "The code is ottilie" + "x" * 30),
    ],
)
def test_a_digests_watermark_does_not_keep_the_words(world, text, note):
    upkeep.note(world.memory, "work", "First")
    upkeep.note(world.memory, "work", note)
    upkeep.digest(world.memory)
    erased(world.memory, text)
    assert "ottilie" not in everything(world).lower()
    upkeep.digest(world.memory)
    assert world.memory.get("digests/work").content.count("2026-12-25 First") == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("opening", "text"),
    [
        ("---\nsync: false\n---\n- A false alarm\n", "false"),
        ("---\nsync: false\n---\n- In sync\n", "sync"),
        ("---\ntags: a\nsync: false # Ottilie asked\n---\n", "Ottilie"),
        ("---\nwho:\n  - Jo\nsync: Ottilie only\n---\n", "Ottilie"),
        ("# Pay\n\n> sync: false, says Ottilie\n\n", "Ottilie"),
        ("---\ntags: a\n---\n> sync: false, says Ottilie\n\nx\n\n", "Ottilie"),
    ],
)
def test_a_private_file_stays_private_throughout(world, opening, text):
    world.memory.update(PATH, f"{opening}- Diagnosed with lupus\n")
    joined = []
    world.wire.after_write = lambda: joined.append(world.person.get().content)
    result = erased(world.memory, text)
    assert result.removed and not result.remaining
    assert joined and not any("lupus" in content for content in joined)
    assert "Ottilie" not in everything(world)


def test_naming_the_sync_line_removes_it_and_the_plan_says_so(world):
    world.memory.update(PATH, "---\ntags: a\nsync: false\n---\nPay\n")
    assert f"keeps {PATH} private" in plan_erase(world.memory, "sync: false").warning
    erased(world.memory, "sync: false")
    assert "Pay" in world.memory.get().content


@pytest.mark.slow
@pytest.mark.parametrize("text", ["line", "UTC", "before", "1", "-b"])
def test_the_bookkeeping_of_kept_versions_stays(world, text):
    for content in ("a\n\nb\n\nc\n\nd", "e\n\nb\n\nf", "e\n\nf"):
        world.memory.update(PATH, content)
    assert not [one for one in plan_erase(world.memory, text).lines if "_archive" in one.page]


@pytest.mark.slow
def test_a_caption_loses_a_path_that_holds_the_text_and_its_version_still_serves(world):
    world.memory.update("contacts/ottilie", "- a\n- b\n- c\n")
    world.memory.update("contacts/ottilie", "d", replace="c")
    upkeep.move(world.memory, "contacts/ottilie", "contacts/client")
    assert erased(world.memory).remaining == []
    assert "ottilie" not in everything(world).lower()
    upkeep.undo(world.memory, "contacts/client")
    assert world.memory.get("contacts/client").content == "- a\n- b\n- c\n"


@pytest.mark.parametrize("is_outside", [True, False])
def test_a_synced_block_is_erased_only_if_its_original_is_in_the_memory(world, is_outside):
    home = world.add_page(world.root, "Diary") if is_outside else add_file(world, "p/home", [])
    inside = [people.paragraph("Ottilie called"), people.subpage("Inner")]
    [original] = world.sandbox.plant(home, [people.bare("synced_block", *inside, synced_from=None)])
    world.sandbox.plant(world.notion.children(original)[1]["id"], to_blocks("Ottilie again"))
    source = {"type": "block_id", "block_id": original}
    add_file(world, PATH, [people.paragraph("a"), people.bare("synced_block", synced_from=source)])
    result = erased(world.memory)
    left = ["Ottilie called"] if is_outside else []
    assert [found.line for found in result.remaining] == left
    assert result.removed == (0 if is_outside else 2)
    assert ("Ottilie called" in world.memory.get(PATH).content) == is_outside


def test_a_synced_copy_under_an_erased_line_stays(world):
    diary = world.add_page(world.root, "Diary")
    agenda = people.bare("synced_block", people.paragraph("Agenda"), synced_from=None)
    [original] = world.sandbox.plant(diary, [agenda])
    [line] = world.sandbox.plant(add_file(world, PATH, []), to_blocks("- Ottilie"))
    source = {"type": "block_id", "block_id": original}
    world.sandbox.plant(line, [people.bare("synced_block", synced_from=source)])
    assert erased(world.memory).remaining == []
    assert "Agenda" in world.memory.get(PATH).content


def test_a_line_that_a_person_nests_under_one_being_erased_stays(world):
    page_id = world.memory.update(PATH, "- First\n- Ottilie called\n- Ottilie wrote\n").page_id
    last = world.notion.children(page_id)[-1]["id"]

    def person_nests():
        world.wire.after_write = None
        world.sandbox.plant(last, to_blocks("- theirs"))

    world.wire.after_write = person_nests
    assert [found.line for found in erased(world.memory).remaining] == ["Ottilie wrote"]
    assert world.memory.get(PATH).content == "- First\n- Ottilie wrote\n  - theirs\n"


def test_an_upload_loses_only_a_caption_that_holds_the_text(world):
    add_file(world, PATH, [people.upload("image", "Ottilie, an image")])
    erased(world.memory, "image")
    assert world.memory.get(PATH).content == "[Image]\n"


@pytest.mark.slow
def test_it_does_not_renew_a_ttl(world):
    world.memory.update(PATH, "---\nttl: 5d\n---\n- a\n- Ottilie\n")
    world.wait(10 * 24 * 3600)
    erased(world.memory)
    assert PATH in repr(upkeep.plan_prune(world.memory))


@pytest.mark.slow
def test_it_reaches_the_rows_of_quiet_files(world):
    world.memory.update("p/old", "---\ndescription: About Ottilie\n---\nKept\n")
    world.wait(3 * 24 * 3600)
    for at in range(62):
        add_file(world, f"p/file-{at}", [block("paragraph", "Filler")])
    world.memory.update(PATH, "a")
    assert "Ottilie" in everything(world, dict(world.subpages(world.id_of("_index")))["_index/p"])
    assert erased(world.memory).remaining == []
    assert "Ottilie" not in everything(world)


pieces = [
    *"*_`[]()<>\\&:#|\"'%-.+{ \t\0\u00ad\u0301",
    "%2",
    "%ff",
    "Ann",
    "ß",
    "İ",
    "田",
    "ก",
    "😀",
]
pieces += ["sync", "false", "1", "@@ line 1", "\ud800"]
odd_texts = st.lists(st.sampled_from(pieces), min_size=1, max_size=4).map("".join)


@pytest.mark.slow
@settings(derandomize=True, database=None, deadline=None, max_examples=30)
@given(odd_texts, odd_texts, st.booleans())
def test_no_text_crashes_it_or_ends_privacy(text, other, inside_words):
    assume(text.strip() and "sync" not in text.rpartition(":")[0])
    world = World()
    world.memory.init()
    page = (
        f'---\ntags: "{other}\nsync: false\n---\nlupus\n\n- {text}\n\na {other}{text}\nb: {other}'
    )
    world.memory.update(PATH, page)
    world.memory.update(PATH, f"{page}\n\n| {text} |\n|---|".replace("\na ", "\nc "))
    erase(world.memory, plan_erase(world.memory, text, inside_words=inside_words))
    assert "lupus" not in world.memory.get().content


def test_an_erased_header_row_leaves_an_empty_one(world):
    world.memory.update(PATH, "| Task | Ottilie |\n|---|---|\n| cook | Mon |\n")
    assert erased(world.memory).removed
    assert "| cook | Mon |" in world.memory.get(PATH).body.split("\n")[2]


@pytest.mark.slow
def test_napsacs_own_words_on_system_pages_stay(world):
    world.memory.update(PATH, "- Tea\n- Ledger is our old vendor")
    conventions = world.memory.get("_conventions").content
    world.notion.insert(world.id_of("_conventions"), to_blocks("Ask Ledger first"), None, list)
    assert erased(world.memory, "ledger").removed == 2
    assert world.memory.get("_conventions").content == conventions
    assert plan_erase(world.memory, "assistants").lines == []


@pytest.mark.slow
def test_an_undo_does_not_reach_past_it(world):
    world.memory.update(PATH, "- Venue: Lisbon")
    world.memory.update(PATH, "Porto", replace="Lisbon")
    world.memory.update(PATH, "- Ottilie flies", append=True)
    erased(world.memory)
    with pytest.raises(Conflict, match="erasure"):
        upkeep.undo(world.memory, PATH)
    assert world.memory.get(PATH).content == "- Venue: Porto\n"
