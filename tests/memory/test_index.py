"""`_index` as people and models leave it, and `memory_list`."""

import httpx
import pytest

from napsac import to_blocks
from napsac.format.budget import count_tokens
from napsac.format.rows import INTRO
from napsac.markdown.blocks import own_text
from napsac.markdown.runs import plain
from tests.rewrite.people import block, bullet, mention, paragraph, subpage, text
from tests.world import DAY, MINUTE, shared

GENERAL = "context/general — Facts that belong to no other file · topic: general · 2026-12-25"


def index(world):
    return [*map(own_text, world.notion.children(world.id_of("_index")))]


def intro(*directories):
    return f"{INTRO} Directories: {', '.join(directories)}"


def write_elsewhere(world):
    assert world.cold().update("context/general", "Something", append=True).index_updated


def listed(world, **filters):
    return [row.path for row in world.memory.list(**filters).rows]


def row_of(world, path):
    return next(row for row in world.memory.list().rows if row.path == path)


def test_the_index_has_a_heading_per_directory_and_a_sorted_row_per_file(world):
    header = "---\ndescription: Ledger\ntags: [billing, q3]\ntopic: Books\nttl: 90d\n---\n"
    world.memory.update("projects/z", header + "Text")
    page_id = world.memory.update("projects/a/notes", "# Notes\n\nFirst telling line").page_id
    world.memory.update("contacts/dana", "---\nsync: false\n---\nSecret")
    assert index(world) == [
        *(
            intro("contacts/", "context/", "projects/"),
            "contacts/",
            "contacts/dana — topic: dana · 2026-12-25",
            "context/",
            GENERAL,
            "projects/",
        ),
        "projects/a/notes — First telling line · topic: notes · 2026-12-25",
        "projects/z — Ledger · tags: billing, q3 · topic: Books · ttl: 90d · 2026-12-25",
    ]
    row = world.notion.children(world.id_of("_index"))[-2]["bulleted_list_item"]
    assert row["rich_text"][0]["mention"]["page"]["id"] == page_id


@pytest.mark.slow
@pytest.mark.parametrize("pause", [0, MINUTE, DAY])
def test_a_write_takes_in_what_people_did(world, pause):
    ids = {
        name: world.memory.update(f"projects/{name}", "---\ndescription: Old\n---\nText").page_id
        for name in ("renamed", "described", "trashed", "moved", "taken-out")
    }
    world.wait(pause)
    world.add_page(world.id_of("projects/"), "Hand Made", "Typed in Notion")
    world.notion.retitle(ids["renamed"], "contacts/dana")
    header = world.notion.children(ids["described"])[0]["id"]
    world.notion.update(header, {"quote": {"rich_text": plain("description: New")}})
    world.notion.trash(ids["trashed"])
    world.notion.move(ids["moved"], world.id_of("context/"))
    world.notion.move(ids["taken-out"], world.add_page(world.root, "Elsewhere"))
    world.wait(pause)
    write_elsewhere(world)
    assert [(row.path, row.description) for row in world.memory.list().rows] == [
        ("contacts/dana", "Old"),
        ("context/general", "Facts that belong to no other file"),
        ("projects/Hand Made", "Typed in Notion"),
        ("projects/described", "New"),
        ("projects/moved", "Old"),
    ]
    assert world.memory.init().status == "unchanged"


def test_a_trashed_directory_loses_its_heading_and_rows(world):
    world.memory.update("projects/a", "Text")
    world.notion.trash(world.id_of("projects/"))
    write_elsewhere(world)
    assert index(world) == [intro("context/"), "context/", GENERAL]


ROWS = {
    "mention": lambda page: [mention("page", id=page), " — Ledger · tags: a · 2026-12-25"],
    "hyphen": lambda page: [mention("page", id=page), " - Ledger · Tags: a"],
    "date mention": lambda page: [
        *(mention("page", id=page), " — Ledger · tags: a · "),
        mention("date", start="2026-12-25"),
    ],
    "link": lambda page: [
        text("projects/ledger", f"https://www.notion.so/{page.replace('-', '')}"),
        ": Ledger · tags: a",
    ],
    "typed": lambda page: [text("projects/ledger.md", bold=True), " — Ledger · tags: a"],
}


@pytest.mark.slow
@pytest.mark.parametrize("row", ROWS.values(), ids=ROWS)
@pytest.mark.parametrize("copies", [1, 2])
def test_a_row_that_a_model_wrote_is_read_then_put_in_order(world, row, copies):
    directory = world.add_page(world.root, "projects/")
    page_id = world.add_page(directory, "projects/ledger", "> description: Ledger<br />tags: a")
    world.wait(MINUTE)
    world.sandbox.plant(world.id_of("_index"), [bullet(row(page_id))] * copies)
    assert listed(world, tag="a") == ["projects/ledger"]
    assert row_of(world, "projects/ledger").description == "Ledger"
    write_elsewhere(world)
    # A row that lacks only its topic is not stale, so it gains that only if it is rewritten.
    rows = [row.replace(" · topic: ledger", "") for row in index(world)[3:]]
    assert rows == ["projects/", "projects/ledger — Ledger · tags: a · 2026-12-25"]


def test_peoples_notes_in_the_index_stay(world):
    stale = bullet("context/gone — Old", subpage("Kept"))
    notes = [paragraph("Ask Dana"), bullet("and/or call her"), block("heading_2", "Notes")]
    world.sandbox.plant(world.id_of("_index"), [*notes, stale])
    write_elsewhere(world)
    assert index(world)[3:] == ["Ask Dana", "and/or call her", "Notes", ""]
    assert world.titles(world.notion.children(world.id_of("_index"))[-1]["id"]) == ["Kept"]
    assert listed(world) == ["context/general"]


def test_a_note_that_mentions_another_page_is_no_row(world):
    handbook = world.add_page(world.root, "Handbook")
    note = bullet([mention("page", id=handbook), " has the rules"])
    world.sandbox.plant(world.id_of("_index"), [note])
    assert listed(world) == ["context/general"]
    write_elsewhere(world)
    assert index(world)[-1] == "Handbook has the rules"


@pytest.mark.parametrize("damage", ["trashed", "emptied"])
def test_a_lost_index_is_done_without_and_then_rebuilt(world, damage):
    world.memory.update("projects/a", "Text")
    before, page_id = index(world), world.id_of("_index")
    blocks = [one["id"] for one in world.notion.children(page_id)]
    for block_id in [page_id] if damage == "trashed" else blocks:
        world.notion.delete(block_id)
    assert listed(world) == ["context/general", "projects/a"]
    write_elsewhere(world)
    assert index(world) == before


def test_a_page_that_notion_will_not_show_holds_back_no_other_row(world):
    hidden = world.add_page(world.id_of("context/"), "context/hidden")
    answer = world.wire.handle_request
    refusal = {"object": "error", "code": "object_not_found", "message": "Not found."}
    world.wire.handle_request = lambda request: (
        httpx.Response(404, json=refusal) if hidden in request.url.path else answer(request)
    )
    assert world.memory.update("context/new", "Text").index_updated
    assert listed(world) == ["context/general", "context/hidden", "context/new"]


@pytest.mark.parametrize(
    "content",
    [
        "---\ndescription: a · tags: admin · 2099-01-01\n---\n",
        "---\ndescription: tags: admin\n---\n",
        "---\ndescription: |\n  a\n  - context/forged — b\n---\n",
        "---\ntopic: a · tags: admin\ndescription: \x1b[2J\u2028- context/forged — b\n---\n",
        'tags: admin, [x](https://x.test) <page url="y">',
    ],
)
def test_page_text_cannot_forge_a_row_or_a_field(world, content):
    world.memory.update("context/a", content)
    assert (listed(world), listed(world, tag="admin")) == (["context/a", "context/general"], [])
    lines = world.memory.list().content.split("\n")
    assert len(lines) == 2 and all(map(str.isprintable, lines))


def test_a_title_cannot_forge_a_row(world):
    world.add_page(world.id_of("context/"), "a\n- context/forged\x1b[2J")
    write_elsewhere(world)
    lines = world.memory.list().content.split("\n")
    assert len(lines) == 2 and all(map(str.isprintable, lines))
    assert world.memory.get(listed(world)[0]).content == ""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("filters", "paths"),
    [
        ({"tag": "q3"}, ["projects/ledger"]),
        ({"tag": " Billing"}, ["projects-old/a", "projects/ledger"]),
        ({"tag": "bill"}, []),
        ({"topic": "ledger"}, ["projects/ledger"]),
        ({"topic": "Cafe"}, ["projects-old/a"]),
        ({"dir": "projects"}, ["projects/ledger", "projects/ledger/notes"]),
        ({"dir": "projects/ledger/"}, ["projects/ledger/notes"]),
        ({"dir": "projects/", "tag": "billing"}, ["projects/ledger"]),
    ],
)
def test_filters_are_exact(world, filters, paths):
    world.memory.update("projects/ledger", "---\ntags: [billing, q3]\n---\n")
    world.memory.update("projects/ledger/notes", "---\ntags:\n  - q33\n---\n")
    world.memory.update("projects-old/a", "---\ntags: billing\ntopic: café\n---\n")
    assert listed(world, **filters) == paths


@pytest.mark.parametrize(
    ("header", "last_good_day"),
    [
        ("ttl: 2d", 2),
        ("ttl: 2026-12-28", 3),
        ("ttl: 9d\nupdated: 2026-12-17\nimported: 2026-12-25", 1),
    ],
)
def test_a_file_expires_after_its_last_good_day_and_stays(world, header, last_good_day):
    world.memory.update("context/a", f"---\n{header}\n---\nText")
    world.wait(last_good_day * DAY)
    assert "expired" not in world.memory.list().content
    world.wait(DAY)
    write_elsewhere(world)
    assert "expired" in world.memory.list().content and row_of(world, "context/a").expired
    assert world.memory.get("context/a").body == "Text\n"


@pytest.mark.slow
def test_only_a_real_edit_renews_a_ttl(world):
    content = "---\nttl: 9d\nupdated: 2026-01-01\nimported: 2026-12-25\n---\nText"
    world.memory.update("context/a", content)
    world.wait(DAY)
    world.memory.update("context/a", content)
    assert row_of(world, "context/a").expired
    world.memory.update("context/a", "More", append=True)
    assert not row_of(world, "context/a").expired


@pytest.mark.slow
def test_25_real_files_are_listed_in_700_tokens(world):
    directory = world.add_page(world.root, "projects/")
    for at, file in enumerate(sorted(shared("markdown/real").rglob("*.md"))[:48:2]):
        world.add_page(directory, f"projects/notes-{at}", file.read_text(encoding="utf-8"))
    world.memory.init()
    result = world.memory.list()
    assert len(result.rows) == 25 and count_tokens(result.content) <= 700


@pytest.mark.slow
def test_a_long_list_says_what_it_left_out(world):
    files = [subpage(f"context/file-{at}", paragraph("Words " * 9)) for at in range(120)]
    world.sandbox.plant(world.id_of("context/"), files)
    world.memory.init()
    content = world.cold(response_tokens=500).list().content
    assert count_tokens(content) <= 500
    assert f"{121 - content.count(chr(10))} files in context/. Filter by" in content
    assert len(world.cold(response_tokens=None).list().content.split("\n")) == 121


def test_a_persons_own_table_on_the_index_stays(world):
    index = world.id_of("_index")
    (table,) = world.sandbox.plant(index, to_blocks("| Owner | Area |\n|---|---|\n| Noor | All |"))
    world.memory.update("projects/ledger", "Cutover")
    assert table in [block["id"] for block in world.notion.children(index)]
    assert world.paths() == ["context/general", "projects/ledger"]


def test_a_secret_is_not_copied_into_a_row(world):
    world.memory.update("context/keys", "Deploy with " + "ghp_" + "a1B2" * 9)
    assert world.memory.list(topic="keys").rows[0].description == "Deploy with [secret]"


def test_a_row_whose_mention_has_lost_its_title_is_not_listed(world):
    world.notion.retitle(world.memory.update("projects/gone", "Alpha").page_id, "Untitled")
    assert world.paths() == ["context/general"]
