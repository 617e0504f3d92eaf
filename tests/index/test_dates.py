"""A row is as true as its page: its date, and its description."""

import pytest

from napsac import upkeep
from napsac.check import audit
from napsac.markdown.runs import plain
from napsac.store.index.layout import row_text
from tests.index.helpers import names, on_index, row_of, write_elsewhere
from tests.rewrite.people import paragraph
from tests.world import DAY, MINUTE

IMPORTED = "---\nupdated: {}\nimported: 2026-12-25\n---\nText"


def listed(world, path, **filters):
    return next((row for row in world.memory.list(**filters).rows if row.path == path), None)


def test_an_edit_on_the_day_of_the_row_is_noticed_even_if_the_index_was_edited_since(world):
    page_id = world.memory.update("projects/a", "Due on Monday").page_id
    world.wait(5 * MINUTE)
    first = world.notion.children(page_id)[0]["id"]
    world.notion.update(first, {"paragraph": {"rich_text": plain("Due on Friday")}})
    world.wait(5 * MINUTE)
    world.sandbox.plant(world.id_of("_index"), [paragraph("A note")])
    write_elsewhere(world)
    assert listed(world, "projects/a").description == "Due on Friday"


def test_a_default_description_leaves_the_facts_bracket_out(world):
    world.memory.update("contacts/ada", "- Ada lives in Porto (2026-12-25; was Lisbon)")
    assert listed(world, "contacts/ada").description == "Ada lives in Porto"


def test_a_row_that_version_0_2_wrote_with_the_bracket_is_true(world):
    page_id = world.memory.update("contacts/ada", "- Ada lives in Porto (2026-12-25)").page_id
    text = row_text(page_id, " — Ada lives in Porto (2026-12-25) · topic: ada · 2026-12-25")
    row_id = row_of(world, "contacts/ada")["id"]
    world.notion.update(row_id, {"bulleted_list_item": {"rich_text": text}})
    assert audit(world.memory).findings == [] and world.memory.init().status == "unchanged"
    audit(world.memory, fix=True)
    assert listed(world, "contacts/ada").description == "Ada lives in Porto"


@pytest.mark.slow
def test_a_pages_own_date_is_its_date_everywhere_until_it_is_edited(world):
    world.memory.update("context/a", IMPORTED.format("2026-02-03"))
    world.wait(DAY)
    write_elsewhere(world)
    assert str(listed(world, "context/a").updated) == "2026-02-03"
    assert listed(world, "context/a", since="7d") is None
    last = upkeep.status(world.memory).recent[-1]
    assert (last.path, str(last.edited.date())) == ("context/a", "2026-02-03")
    world.memory.update("context/a", "More", append=True)
    assert str(listed(world, "context/a", since="7d").updated) == "2026-12-26"


@pytest.mark.slow
def test_imported_pages_age_by_their_own_dates_and_are_not_read_again(world):
    directory = world.add_page(world.root, "notes/")
    for at, path in enumerate(names("notes", 70)):
        header = f"> updated: {2025 - at}-01-01<br />imported: 2026-12-25"
        world.add_page(directory, path, header)
    world.wait(MINUTE)
    write_elsewhere(world)
    assert set(on_index(world)) == {"context/general", *names("notes", 44)}
    world.wait(DAY)
    write_elsewhere(world)
    assert len(world.wire.requests) == 7


def test_a_stale_row_that_an_assistant_copies_on_the_day_of_an_edit_is_noticed(world):
    page_id = world.memory.update("projects/a", "Due on Monday").page_id
    world.wait(9 * DAY)
    first = world.notion.children(page_id)[0]["id"]
    world.notion.update(first, {"paragraph": {"rich_text": plain("Due on Friday")}})
    world.wait(5 * MINUTE)
    copy = row_text(page_id, " — Due on Monday · topic: a · 2026-12-25")
    world.notion.update(
        row_of(world, "projects/a")["id"], {"bulleted_list_item": {"rich_text": copy}}
    )
    world.wait(MINUTE)
    write_elsewhere(world)
    assert listed(world, "projects/a").description == "Due on Friday"
