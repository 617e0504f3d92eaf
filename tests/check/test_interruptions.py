"""Whichever request of a repair fails, no word is lost and a second run ends as one run would."""

import pytest

from napsac import NapsacError, to_blocks
from napsac.check import audit
from napsac.check.repairs import STAGES
from napsac.markdown.runs import plain
from tests.check.helpers import (
    MARKDOWN,
    add_file,
    all_words,
    block,
    drop_topics,
    fix,
    pasted,
    repair,
    text_of,
)
from tests.stopping import stopped_runs
from tests.world import Outage


def no_system_pages(world):
    for title in ("_index", "_conventions"):
        world.notion.trash(world.id_of(title))


def wrong_titles_and_places(world):
    world.add_page(world.root, "Projects/Team Offsite.md", "Lisbon.")
    add_file(world, "context/general", text_of(world, world.id_of("context/general")))


def twin_directories(world):
    world.add_page(world.add_page(world.root, "context/", "zebra"), "context/ana", "Billing.")
    world.add_page(world.add_page(world.root, "Context/"), "context/bo", "Sales.")


def twin_journals(world):
    deep = "- 2026-12-22 note: Deep\n  - a\n    - b\n      - c\n        - d\n  - e"
    many = "".join(f"- 2026-12-24 note: Number {number}\n" for number in range(102))
    directory = world.add_page(world.root, "journal/")
    for text in (
        "- 2026-12-21 note: One\n- 2026-12-23 note: Tea",
        f"---\nsync: false\n---\n- 2026-12-20 note: Zero\n{deep}\n{many}",
        "- 2026-12-23 note: Tea\n- 2026-12-23 note: Tea",
    ):
        world.add_page(directory, "journal/ledger", text)


def long_journal(world):
    notes = "".join(f"- 2026-11-30 note: {'Long ' * 2000}{number}\n" for number in range(5))
    world.add_page(world.add_page(world.root, "journal/"), "journal/ledger", notes)


def closed_lines(world):
    world.add_page(world.add_page(world.root, "now/"), "now/todo", "- [x] Call\n" * 10 + "- Open")


def pasted_lines(world):
    add_file(world, "context/offsite", pasted(*MARKDOWN.splitlines(), "Again.", "Again."))


def one_long_paste(world):
    """Too long for one request, with spelled characters on both sides of the cut."""
    items = [f"Item {number}x" for number in range(97)]
    items += [f"Item &amp; <br> {number}y" for number in range(5)]
    text = "## List\n" + "".join(f"{number}. {item}\n" for number, item in enumerate(items, 1))
    inner = block("toggle", "More", *pasted("## Inner", "- a", "- b"))
    add_file(world, "context/long", [*to_blocks("> tags: a"), *pasted(text), inner])


def displaced_header(world):
    header = block("quote", "description: Pay\nsync: false")
    add_file(world, "context/pay", [block("heading_1", "Pay"), header, *pasted("Is **90k**")])


DAMAGES = [
    drop_topics,
    *(no_system_pages, wrong_titles_and_places, twin_directories, twin_journals),
    *(pasted_lines, one_long_paste, displaced_header, long_journal, closed_lines),
]


def files(world):
    return {path: world.person.get(path).content for path in world.paths()}


@pytest.mark.slow
@pytest.mark.parametrize("damage", DAMAGES)
def test_a_second_run_finishes_the_repair(world, damage):
    damage(world)
    trial = world.copy()
    assert audit(trial.memory, fix=True).findings == []
    wanted_files = files(trial)
    wanted_words = all_words(world, world.root) & all_words(trial, trial.root) - index_words(world)
    for broken, outage in stopped_runs(world, repair, lost_replies=True):
        assert wanted_words <= all_words(broken, broken.root), outage
        assert audit(broken.person, fix=True).findings == [], outage
        assert files(broken) == wanted_files, outage


def index_words(world):
    return all_words(world, world.id_of("_index")) if "_index" in world.titles() else set()


@pytest.mark.slow
def test_the_damages_call_for_every_kind_of_repair(world, monkeypatch):
    kinds, applied = {kind for stage in STAGES for kind in stage}, set()
    for kind in kinds:

        def apply(repair, session, original=kind.apply):
            applied.add(type(repair))
            original(repair, session)

        monkeypatch.setattr(kind, "apply", apply)
    for damage in DAMAGES:
        trial = world.copy()
        damage(trial)
        audit(trial.memory, fix=True)
    assert applied == kinds


@pytest.fixture
def half_converted(world):
    page_id = add_file(world, "context/plan", pasted("## Plan", "- Budget 500", "- Lisbon"))
    trial = world.copy()
    audit(trial.memory, fix=True)
    first_delete = [request.method for request in trial.wire.requests].index("DELETE")
    memory = world.cold()
    world.wire.outage = Outage(first_delete, applied=True, for_good=True)
    with pytest.raises(NapsacError):
        audit(memory, fix=True)
    world.wire.outage = None
    return page_id


@pytest.mark.slow
def test_what_was_added_after_a_stopped_repair_stays(world, half_converted):
    world.sandbox.plant(half_converted, pasted("Added later."))
    assert fix(world).findings == []
    assert text_of(world, half_converted) == "## Plan\n\n- Budget 500\n- Lisbon\n\nAdded later.\n"


@pytest.mark.slow
def test_a_stopped_repair_does_not_undo_an_edit_made_since(world, half_converted):
    blocks = world.notion.children(half_converted)
    bullet = next(one for one in blocks if one["type"] == "bulleted_list_item")
    world.notion.update(bullet["id"], {bullet["type"]: {"rich_text": plain("Budget 50")}})
    before = text_of(world, half_converted)
    (finding,) = fix(world).findings
    assert finding.remedy.startswith("The page was edited since.")
    assert text_of(world, half_converted) == before
