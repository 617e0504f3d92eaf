"""Links lead where an Obsidian user expects, and still do after files move."""

import random
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from napsac.links.relinking import Relinker, linked_among
from napsac.links.targets import Names
from napsac.links.written import links_in_body, links_in_header
from napsac.markdown.document import Document
from napsac.pack import migrate, plan_migration
from napsac.store.tree import Page
from napsac.upkeep import forget, move
from tests.check.helpers import found
from tests.pack.helpers import move_in, write

ORIGINALS = {
    "context/start-here": "Start Here.md",
    "trips/my-trip-2": "Trips/My Trip.md",
    "context/untitled": "🎉.md",
    "old/renamed": "Ledger.md",
    "old/other": "Gone Name.md",
}
PATHS = [
    *ORIGINALS,
    *("projects/ledger", "projects/notes", "projects/a/deep", "contacts/notes", "trips/my-trip"),
    *("projects/node-js", "contacts/smith-john", "contacts/zoë"),
]
PAGES = {
    path: Page(f"{at:032x}", path, datetime(2026, 1, 1, tzinfo=UTC), "", path=path)
    for at, path in enumerate(PATHS, 1)
}
NAMES = Names(list(PAGES.values()), {PAGES[path].id: name for path, name in ORIGINALS.items()})


def led_to(text, source="projects/ledger", names=NAMES):
    document = Document.from_text(text)
    links = (*links_in_header(document.header), *links_in_body(document.body, document.header))
    return [names.target(link, PAGES[source]) for link in links]


def relinked(text, moves, source="projects/ledger"):
    relinker = Relinker(NAMES, {PAGES[old]: new for old, new in moves.items()})
    return relinker.relinked(PAGES[source], Document.from_text(text)).strip()


@pytest.mark.parametrize(
    ("text", "path"),
    [
        ("[[deep]]", "projects/a/deep"),
        ("[[Deep|an alias]]", "projects/a/deep"),
        ("![[deep#A heading]]", "projects/a/deep"),
        ("[[deep.md#^block|both]]", "projects/a/deep"),
        ("|a|\n|-|\n|[[deep\\|alias]]|", "projects/a/deep"),
        ("[[a/deep]]", "projects/a/deep"),
        ("[[notes]]", "projects/notes"),
        ("[[Contacts/Notes]]", "contacts/notes"),
        ("[[../contacts/notes]]", "contacts/notes"),
        ("[[Start Here]]", "context/start-here"),
        ("[[My Trip]]", "trips/my-trip-2"),
        ("[[my-trip]]", "trips/my-trip"),
        ("[[🎉]]", "context/untitled"),
        ("[[Node.js]]", "projects/node-js"),
        ("[[ledger]]", "projects/ledger"),
        ("[[Gone Name]]", "old/other"),
        ("[x](notes.md)", "projects/notes"),
        ("[x](./a/deep.md#top)", "projects/a/deep"),
        ('[x](<../Trips/My Trip.md> "title")', "trips/my-trip-2"),
        ("[x](../Start%20Here.md)", "context/start-here"),
        ("[x](../contacts/zo%C3%AB.md)", "contacts/zoë"),
        ("[x](contacts/notes)", "contacts/notes"),
        ("[x](/contacts/notes.md)", "contacts/notes"),
        ("[x](deep.md)", "projects/a/deep"),
        ("[x][1]\n\n[1]: notes.md", "projects/notes"),
        ('---\nrelated: "[[deep|the, alias]]"\n---', "projects/a/deep"),
        ("---\nrelated: [[Smith, John]]\n---", "contacts/smith-john"),
        ('---\ntags: a\nup:\n  - "[[deep]]"\n---', "projects/a/deep"),
        ("---\nrelated: notes\n---", None),
        ("[[nowhere]]", None),
        ("[x](./deep.md)", None),
        ("[x](../../contacts/notes.md)", None),
    ],
)
def test_where_a_link_leads(text, path):
    assert led_to(text) == [PAGES.get(path)]


def test_an_imported_file_links_from_the_folder_it_had():
    assert led_to("[x](./Trips/My%20Trip.md)", "context/start-here") == [PAGES["trips/my-trip-2"]]


@pytest.mark.parametrize(
    "text",
    [
        "`[[deep]]` and ``a ` [x](notes.md)``",
        "```\n[[deep]]\n```",
        "- a\n  ~~~\n  [x](notes.md)\n  ~~~",
        "$$\n[[a]]\n$$",
        "[[#Heading]] [x](#top) [x](https://a.example/notes.md) [x](mailto:a@b.example)",
        "[[1]](https://a.example)",
        "[decision]: notes",
        "---\ntags: a\nimported_from: [[deep]].md\n---",
    ],
)
def test_what_is_no_link(text):
    assert led_to(text) == []


@pytest.mark.parametrize(
    ("text", "is_linked"),
    [
        ("[[Notes|x]]", True),
        (r"\[\[notes\|x\]\]", True),
        (r'<span color="gray">\[x\](./notes.md)</span>', True),
        ("See projects/notes.", True),
        (f"<mention-page url='https://www.notion.so/{PAGES['projects/notes'].id}'/>", True),
        ("[[contacts/notes]] [x](../contacts/notes.md) `[[notes]]` my notes", False),
    ],
)
def test_linked_among_reads_our_markdown_and_notions(text, is_linked):
    targets, header = [PAGES["projects/notes"], PAGES["old/other"]], Document.from_text("").header
    linked = linked_among(targets, NAMES, PAGES["projects/ledger"], header, text)
    assert linked == (targets[:1] if is_linked else [])


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("![[Deep#Top|alias]] `[[deep]]` deep", "![[work/new#Top|alias]] `[[deep]]` deep"),
        ("| a |\n|---|\n| [[deep\\|b]] |", "| a |\n|---|\n| [[work/new\\|b]] |"),
        ('[deep](a/deep.md#top "deep")', '[deep](../work/new.md#top "deep")'),
        ("[x](projects/a/deep) [y](/projects/a/deep.md)", "[x](work/new) [y](/work/new.md)"),
        ("[x][1]\n\n[1]: <./a/deep.md>", "[x][1]\n\n[1]: <../work/new.md>"),
        (
            '---\nrelated: deep, "[[deep|a, b]]", notes\n---\nA',
            '---\nrelated: work/new, "[[work/new|a, b]]", notes\n---\nA',
        ),
        ("[[nowhere]] [[Start Here]] [x](notes.md)", "[[nowhere]] [[Start Here]] [x](notes.md)"),
    ],
)
def test_a_move_changes_only_the_name_in_a_link(before, after):
    assert relinked(before, {"projects/a/deep": "work/new"}) == after


def test_a_wikilink_that_still_leads_there_stays():
    assert relinked("[[Deep]]", {"projects/a/deep": "work/deep"}) == "[[Deep]]"


def test_a_link_that_the_moved_file_would_capture_is_spelled_out():
    assert relinked("[[deep]]", {"old/other": "projects/deep"}) == "[[projects/a/deep]]"


def test_the_moved_files_own_links_follow():
    text = "[[notes]] [a](notes.md) [b](a/deep.md) ![c](photo.png)"
    moves = {"projects/ledger": "contacts/ledger", "projects/a/deep": "contacts/a/deep"}
    assert relinked(text, moves) == (
        "[[projects/notes]] [a](../projects/notes.md) [b](a/deep.md) ![c](photo.png)"
    )


@pytest.mark.slow
def test_links_keep_their_files_through_any_moves_and_a_repeat():
    chance = random.Random(16)
    spellings = [*PATHS, *ORIGINALS.values(), "notes", "deep", "My Trip", "a/deep", "ledger"]
    forms = ["[[{}]]", "[[{}#a|b]]", "[x](<{}>)", "[x](<../{}>)", "[x](<./{}>)"]
    free = [f"{a}/{b}" for a in ("projects", "work", "trips/b") for b in ("deep", "new", "my-trip")]
    for _ in range(150):
        source = chance.choice(PATHS)
        text = " ".join(chance.choice(forms).format(chance.choice(spellings)) for _ in range(8))
        moves = dict(zip(chance.sample([*PATHS], 4), chance.sample(free, 4), strict=True))
        moved = [replace(page, path=moves.get(path, path)) for path, page in PAGES.items()]
        new_text = relinked(text, moves, source)
        after = led_to(new_text, source, Names(moved, NAMES.originals))
        for old, new in zip(led_to(text, source), after, strict=True):
            assert old is None or (new and new.id == old.id), (source, text, moves, new_text)
        assert relinked(new_text, moves, source) == new_text


def test_a_migrated_vault_keeps_its_links(world, tmp_path):
    (tmp_path / "Trips").mkdir()
    (tmp_path / "Start Here.md").write_text("[[My Trip|Porto]] and [[Lost]], ![[map.png]]")
    (tmp_path / "Trips/My Trip.md").write_text("Back to [the start](../Start%20Here.md).")
    migrate(world.memory, plan_migration(world.memory, tmp_path))
    lost = [("context/start-here", "warning", "It links to Lost, which is no file.")]
    assert found(world, "dangling-link") == lost
    move(world.memory, "trips/my-trip", "past/2026/porto")
    assert "[[past/2026/porto|Porto]]" in world.memory.get("context/start-here").content
    assert "(../../context/start-here.md)" in world.memory.get("past/2026/porto").content
    assert found(world, "dangling-link") == lost
    assert forget(world.memory, "context/start-here").files[0].still_named_by == ["past/2026/porto"]


def test_a_vault_under_one_directory_keeps_names_with_symbols_apart(world, tmp_path):
    (tmp_path / "Code").mkdir()
    (tmp_path / "Home.md").write_text("[[C++]] and [plain](Code/C.md)")
    for name in ("C++", "C"):
        (tmp_path / f"Code/{name}.md").write_text(f"On {name}. [Back](../Home.md)")
    plan = plan_migration(world.memory, tmp_path, into="vault")
    migrate(world.memory, plan)
    assert found(world, "dangling-link") == []
    path_of = {item.source: item.path for item in plan.items}
    move(world.memory, path_of["Code/C++.md"], "work/cpp")
    assert world.memory.get("vault/home").content.endswith("[[work/cpp]] and [plain](Code/C.md)\n")
    assert "[Back](../vault/home.md)" in world.memory.get("work/cpp").content


DENDRON = "---\nid: k3\ndesc: ''\n---\n"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "text", "link"),
    [
        ("n/Ada.md", "---\naliases:\n  - The Countess\n---\nFact.", "[[the countess#Life|her]]"),
        ("n/Ada.md", "---\nname: no-mocks\n---\nFact.", "[[no-mocks]]"),
        ("n/Ada.md", "Fact. ^a1", "[[Ada^a1]]"),
        ("pages/shed.md", "alias:: The Shed, hut\n\n- Fact.", "[[hut]]"),
        ("pages/home___shed%3F.md", "- Fact.", "[[home/shed?]]"),
        ("journals/2026_01_03.md", "- Fact.", "[[Jan 3rd, 2026]]"),
        ("n/shed.costs.md", "Fact.", f"{DENDRON}[[the costs|shed.costs#wood]]"),
        ("n/shed.costs.md", "Fact.", f"{DENDRON}[[dendron://n/shed.costs]]"),
    ],
)
def test_each_apps_way_of_naming_a_file_counts(world, tmp_path, name, text, link):
    report = move_in(world, write(tmp_path, {name: text, "z/source.md": link}))
    assert found(world, "dangling-link") == []
    move(world.memory, report.items[0].path, "far/away")
    assert found(world, "dangling-link") == []
    assert forget(world.memory, "far/away").files[0].still_named_by == ["z/source"]


def test_a_files_own_name_comes_before_anothers_alias():
    names = Names(NAMES.files, aliases={PAGES["projects/notes"].id: ["deep"]})
    assert led_to("[[deep]]", names=names) == [PAGES["projects/a/deep"]]
