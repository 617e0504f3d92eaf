"""`memory_get` and `memory_update`, typed and through `call`."""

import json

import jsonschema
import pytest

from napsac import to_markdown
from napsac.errors import Conflict, InvalidInput, NotFound
from napsac.format.budget import count_tokens
from napsac.memory.tools import TOOL_SCHEMAS
from tests.rewrite.people import block, columns, paragraph, subpage, toggle
from tests.world import MINUTE, shared

PATH = "projects/ledger"


def content_of(world, path=PATH):
    return world.memory.get(path).content


@pytest.mark.parametrize(
    ("given", "title"),
    [
        ("projects/ledger.md", PATH),
        ("projects/ledger/q3-notes", "projects/ledger/q3-notes"),
        ("проекты/cafe\u0301", "проекты/café"),
        ("संपर्क/हिन्दी", "संपर्क/हिन्दी"),
    ],
)
def test_a_new_file_sits_directly_under_its_top_directory(world, given, title):
    assert world.memory.update(given, "Text").path == title
    assert world.titles(world.id_of(title.split("/")[0] + "/")) == [title]
    assert content_of(world, given) == "Text\n"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("Projects/My Ledger", "Try projects/my-ledger"),
        ("ledger", "Try context/ledger"),
        ("/projects//a_b", "Try projects/a-b"),
        ("projects/_draft", "Try projects/draft"),
        *((path, "not a valid path") for path in ("", "projects/", "a/../b", "a/b\nc", "a/\x1b")),
        ("a/" + "b" * 300, "at most 200"),
        *((path, "system page") for path in ("_index", "_conventions.md", "_archive/a/b")),
    ],
)
def test_a_bad_path_is_refused_and_corrected(world, path, message):
    with pytest.raises(InvalidInput, match=message):
        world.memory.update(path, "Text")
    assert not world.wire.writes


@pytest.mark.parametrize("content", ["", " \n\t", "\ufeff\r\n", "---\n---\n"])
def test_empty_content_is_refused_before_any_request(world, content):
    with pytest.raises(InvalidInput, match="empty"):
        world.memory.update("context/general", content)
    assert not world.wire.requests


@pytest.mark.parametrize(
    "header", ["tags: [a, b]\nowner: Dana", "Description: 'x: y'", "a:\n  b: 1", "title: Other"]
)
def test_frontmatter_comes_back_as_typed_and_once(world, header):
    text = f"---\n{header}\n---\n# Body\n"
    world.memory.update(PATH, "\ufeff\n" + text.replace("\n", "\r\n"))
    assert content_of(world) == text
    assert not world.memory.update(PATH, text).changed
    assert world.memory.get(PATH).body == "# Body\n"


@pytest.mark.parametrize(
    "quotes",
    [["Tags: a\nTTL: 9d"], ["tags: a", "ttl: 9d"], ["tags: a ttl: 9d"], ["tags: a<br />ttl: 9d"]],
)
def test_other_writers_headers_read_as_frontmatter(world, quotes):
    blocks = [*(block("quote", quote) for quote in quotes), paragraph("Body")]
    world.add_page(world.id_of("context/"), "context/a", blocks)
    assert content_of(world, "context/a").lower() == "---\ntags: a\nttl: 9d\n---\nbody\n"


@pytest.mark.slow
def test_every_real_file_is_saved_with_the_sha_that_get_gives(world):
    for file in sorted(shared("markdown/real").rglob("*.md"))[::8]:
        result = world.memory.update(PATH, file.read_text(encoding="utf-8"))
        page = world.memory.get(PATH)
        assert page.sha == result.sha, file.name
        assert not world.memory.update(PATH, page.content).changed, file.name


@pytest.mark.parametrize("title", ["Projects/My Ledger", "My Ledger", "projects/my_ledger.md "])
def test_a_page_titled_against_the_rules_is_read_and_updated(world, title):
    page_id = world.add_page(world.add_page(world.root, "Projects/"), title, "Old")
    assert world.memory.update("projects/my-ledger", "New").page_id == page_id
    for path in (*set(world.paths()) - {"context/general"}, title, "my-ledger"):
        assert world.memory.get(path).page_id == page_id
    assert world.memory.update("projects/other", "Text") and "projects/" not in world.titles()


def test_an_exact_title_wins_over_a_spelling(world):
    directory = world.add_page(world.root, "projects/")
    ids = {title: world.add_page(directory, title) for title in ("projects/Ledger", PATH)}
    assert {title: world.memory.update(title, "Text").page_id for title in ids} == ids


@pytest.mark.slow
@pytest.mark.parametrize(
    "layout",
    [
        lambda file: [toggle("All", subpage("projects/", toggle("Live", file)))],
        lambda file: [columns([paragraph("a")], [subpage("projects/", columns([file], []))])],
        lambda file: [subpage("projects/", subpage("old/", file))],
        lambda file: [subpage("projects/"), subpage("projects/", file)],
        lambda file: [subpage("contacts/", file)],
        lambda file: [file],
    ],
)
def test_a_file_is_found_wherever_it_was_dragged(world, layout):
    file = subpage(PATH, paragraph("Old"), subpage("projects/its-own"))
    world.sandbox.plant(world.root, layout(file))
    page_id = world.memory.get(PATH).page_id
    assert world.memory.update(PATH, "New", replace="Old").page_id == page_id
    assert world.paths() == ["context/general", PATH]
    assert not any(request.url.path.endswith("search") for request in world.wire.requests)


@pytest.mark.parametrize("title", [PATH, "ledger"])
def test_twins_are_read_with_a_warning_and_not_written(world, title):
    older = world.memory.update(PATH, "Older").page_id
    world.wait(MINUTE)
    newer = world.add_page(world.id_of("projects/"), title, "Newer")
    for page in (world.cold().get(PATH), world.cold().get()):
        assert "Newer" in page.content and "Older" not in page.content
        assert older.replace("-", "") in page.warning
    with pytest.raises(Conflict) as raised:
        world.memory.update(PATH, "Text")
    assert all(one.replace("-", "") in str(raised.value) for one in (older, newer))
    assert not world.wire.writes


def test_a_bare_name_resolves_or_lists_the_choices(world):
    world.memory.update(PATH, "Text")
    assert world.memory.get("Ledger.md").path == PATH
    world.memory.update("contacts/ledger", "Text")
    with pytest.raises(NotFound, match="contacts/ledger or projects/ledger"):
        world.memory.get("ledger")


@pytest.mark.parametrize("path", ["projects/legder", "context/ledger", "project/ledger", "legder"])
def test_a_missing_file_suggests_the_nearest(world, path):
    world.memory.update(PATH, "Text")
    with pytest.raises(NotFound, match=f"Did you mean {PATH}"):
        world.memory.get(path)


def test_a_trashed_file_is_gone_and_can_be_made_again(world):
    first = world.memory.update(PATH, "Text")
    world.notion.trash(first.page_id)
    with pytest.raises(NotFound):
        world.memory.get(PATH)
    with pytest.raises(Conflict, match="no longer exists"):
        world.memory.update(PATH, "Text", sha=first.sha)
    assert world.memory.update(PATH, "Text").page_id != first.page_id
    assert world.paths() == ["context/general", PATH]


@pytest.mark.parametrize("options", [{}, {"append": True}, {"replace": "Text"}])
def test_a_stale_sha_is_a_conflict_even_within_the_minute(world, options):
    first = world.memory.update(PATH, "Text")
    world.sandbox.plant(first.page_id, [paragraph("Typed meanwhile")])
    with pytest.raises(Conflict):
        world.cold().update(PATH, "New", sha=first.sha, **options)
    assert not world.wire.writes
    assert world.memory.update(PATH, "New", sha=world.memory.get(PATH).sha, **options).changed


TABLE = "| a |\n|---|\n| b |\n"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "addition", "new"),
    [
        ("a\n", "b", "a\n\nb\n"),
        ("- a\n", "- b", "- a\n- b\n"),
        ("1. a\n", "2. b", "1. a\n2. b\n"),
        ("1. a\n", "1. b", "1. a\n1. b\n"),
        ("- a\n  - b\n", "- b", "- a\n  - b\n- b\n"),
        ("- [ ] a\n", "- [x] a", "- [ ] a\n- [x] a\n"),
        ("a\nb\n", "b", "a\nb\n\nb\n"),
        ("a\n", "---\n\nb", "a\n\n---\n\nb\n"),
        (TABLE, "| c |", TABLE + "| c |\n"),
        (TABLE, TABLE.replace("b", "c"), TABLE + "\n" + TABLE.replace("b", "c")),
        ("---\ntags: a\n---\na\n", "---\nttl: 9d\n---\nb", "---\ntags: a\nttl: 9d\n---\na\n\nb\n"),
        ("---\ntags: a\n---\n", "> ttl: 9d", "---\ntags: a\n---\n> ttl: 9d\n"),
    ],
)
def test_append_adds_at_the_end(world, old, addition, new):
    world.memory.update(PATH, old)
    assert world.memory.update(PATH, addition, append=True).warning is None
    assert content_of(world) == new


@pytest.mark.parametrize(
    ("passage", "content", "new"),
    [
        ("7 May", "8 May", "- due 8 May\n- banana\n"),
        ("May\r\n- banana", "June", "- due 7 June\n"),
        ("- due 7 May", "", "- banana\n"),
        ("7 May", "7 May\n- b", "- due 7 May\n- b\n- banana\n"),
        ("7", r"\1 $0", "- due \\1 $0 May\n- banana\n"),
    ],
)
def test_replace_changes_one_passage(world, passage, content, new):
    world.memory.update(PATH, "- due 7 May\n- banana\n")
    world.memory.update(PATH, content, replace=passage)
    assert content_of(world) == new


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"replace": "ana"}, "occurs 2 times"),
        ({"replace": "Banana"}, "does not occur"),
        ({"replace": ""}, "passage to replace is empty"),
        ({"replace": "banana"}, "content is empty"),
        ({"replace": "b", "append": True}, "not both"),
    ],
)
def test_a_doubtful_replacement_changes_nothing(world, options, message):
    world.memory.update(PATH, "banana")
    with pytest.raises(InvalidInput, match=message):
        world.cold().update(PATH, "", **options)
    assert not world.wire.writes


@pytest.mark.slow
def test_replace_creates_no_file_and_append_cannot_outgrow_the_limit(world):
    with pytest.raises(NotFound):
        world.memory.update(PATH, "b", replace="a")
    with pytest.raises(InvalidInput, match="1 MB"):
        world.memory.update("context/general", "x" * 1_048_570, append=True)
    assert not world.wire.writes


def test_a_dry_run_shows_a_diff_and_writes_nothing(world):
    world.person.update(PATH, "- a\n- b")
    assert world.memory.update(PATH, "- a\n- c", dry_run=True).diff.endswith(" - a\n-- b\n+- c\n")
    new = world.memory.update("team/new", "Text", dry_run=True)
    assert (new.page_id, new.index_updated, world.wire.writes) == (None, False, [])
    assert new.sha == world.memory.update("team/new", "Text").sha


@pytest.fixture
def several(world):
    world.memory.update(PATH, f"---\ntags: a\n---\n## Status\n\n- live\n  - since May\n\n{TABLE}")
    world.memory.update("contacts/dana", "---\nsync: false\n---\nSecret")
    world.memory.update("contacts/long", "\n\n".join(f"Line {at} " * 20 for at in range(30)))
    world.memory.update("profiles/style", "1. Short\n2. Plain\n\n---\n\n```\ncode\n```")
    return world


def test_get_without_a_path_joins_all_but_private_files(several):
    content = several.memory.get().content
    headings = [line[2:] for line in content.split("\n") if line.startswith("# ")]
    assert headings == ["contacts/long", "context/general", "profiles/style", PATH]
    assert "Secret" not in content and "since May" in content


def test_get_without_a_path_says_what_it_left_out(several):
    content = several.cold(response_tokens=300).get().content
    assert count_tokens(content) <= 300 and "since May" in content
    assert "1 file (contacts/long). Read one with memory_get" in content


@pytest.mark.slow
@pytest.mark.parametrize("tokens", [None, 300])
def test_writing_everything_back_adds_only_what_is_new(several, tokens):
    everything = several.cold(response_tokens=tokens).get()
    assert not several.memory.update(None, everything.content).changed
    edited = everything.content.replace("  - since May", "  - since May\n  - paid") + "\nLikes tea"
    result = several.memory.update(None, edited, sha=everything.sha)
    assert result.path == "context/general" and "No path" in result.warning
    assert not several.memory.update(None, edited).changed
    added = f"# {PATH}\n\n## Status\n\n- live\n  - paid\n\nLikes tea\n"
    assert several.memory.get("context/general").body == added
    assert not several.memory.update(None, several.memory.get().content).changed


@pytest.mark.parametrize(
    "about_mara",
    [
        "# contacts/mara\n\n- Allergic to peanuts\n",
        "## Mara\n\n- Allergic to peanuts\n",
        "Mara:\n\n- Allergic to peanuts\n",
        "- Mara\n  - Allergic to peanuts\n",
    ],
)
def test_the_same_words_about_another_person_are_new(world, about_mara):
    world.memory.update("contacts/bob", "- Allergic to peanuts")
    world.memory.update("contacts/mara", "- Lives in Graz")
    assert not world.memory.update(None, "- Allergic to peanuts").changed
    world.memory.update(None, about_mara)
    assert world.memory.get("context/general").body == about_mara
    assert not world.memory.update(None, about_mara).changed


def test_call_takes_and_returns_plain_json(blank):
    calls = {
        "memory_init": {"page": blank.root},
        "memory_update": {"path": f"{PATH}.md", "content": "Text", "message": "Why", "sha": ""},
        "memory_get": {"path": PATH},
        "memory_list": {"tag": None},
        "memory_search": {"query": "text"},
    }
    outputs = [blank.memory.call(tool, arguments) for tool, arguments in calls.items()]
    assert json.loads(json.dumps(outputs)) == outputs
    assert [set(output) for output in outputs] == [
        {"root_page_id", "status", "created"},
        {"path", "page_id", "sha", "index_updated"},
        {"content", "sha", "updated_at", "page_id", "path"},
        {"content"},
        {"results"},
    ]
    assert set(calls) == set(TOOL_SCHEMAS)
    for schema in TOOL_SCHEMAS.values():
        jsonschema.Draft202012Validator.check_schema(schema)


@pytest.mark.parametrize(
    ("tool", "arguments", "message"),
    [
        ("close", {}, "There is no tool"),
        ("memory_update", {"path": PATH}, "'content' is a required"),
        ("memory_update", {"content": 7}, "content: 7 is not of type"),
        ("memory_update", {"content": "a", "append": "no"}, "append"),
        ("memory_update", {"content": "a", "path": PATH, "replace": ""}, "is empty"),
        ("memory_get", {"file": PATH}, "It takes path"),
        ("memory_get", PATH, "not of type 'object'"),
    ],
)
def test_call_refuses_what_does_not_fit(world, tool, arguments, message):
    with pytest.raises(InvalidInput, match=message):
        world.memory.call(tool, arguments)
    assert not world.wire.requests


def test_long_reads_report_progress(several):
    seen = []
    several.cold(progress=lambda label, done, total: seen.append((done, total))).get()
    assert sorted(seen) == [(done, 5) for done in range(1, 6)]


def test_a_write_warns_of_an_unreadable_ttl(world):
    assert "`ttl` cannot be read" in world.memory.update(PATH, "---\nttl: soon\n---\nPay").warning


def test_a_write_to_a_bare_name_suggests_the_file_that_has_it(world):
    world.memory.update(PATH, "A fact")
    with pytest.raises(InvalidInput, match=f"Did you mean {PATH}"):
        world.memory.update("ledger", "Another", append=True)


def test_pages_in_inner_directories_keep_their_names_apart(world):
    projects = world.add_page(world.root, "projects/")
    for name in ("ledger", "dunning"):
        world.add_page(world.add_page(projects, f"{name}/"), "notes", f"On {name}")
    assert world.memory.get("projects/dunning/notes").content == "On dunning\n"
    assert world.memory.get("projects/ledger/notes").warning is None


def test_a_synced_copy_never_changes_its_original(world):
    synced = {"synced_from": None, "children": [paragraph("Stand-up is at nine"), paragraph("Bye")]}
    team = world.add_page(world.root, "Team", [{"type": "synced_block", "synced_block": synced}])
    source = {"type": "block_id", "block_id": world.notion.children(team)[0]["id"]}
    copy = {"type": "synced_block", "synced_block": {"synced_from": source}}
    world.add_page(world.id_of("context/"), "context/team", [copy])

    with pytest.raises(InvalidInput, match="synced block"):
        world.memory.update("context/team", "ten", replace="nine", keep=False)
    world.memory.update("context/team", "Private\n\nthoughts")
    assert world.memory.get("context/team").content == "Private\n\nthoughts\n"
    assert to_markdown(world.notion.tree(team)) == "Stand-up is at nine\n\nBye\n"


@pytest.mark.parametrize(
    "passage",
    [
        "[the plan](https://a.example)",
        "[a](https://a.example/?q=a+b&raw)",
        "Plan\n====",
        "Plan\n--",
    ],
)
def test_replace_finds_a_link_or_an_underlined_heading_as_it_was_written(world, passage):
    world.memory.update("p/a", f"First\n\n{passage}\n\nLast\n")
    world.memory.update("p/a", "New", replace=passage)
    assert world.memory.get("p/a").content == "First\n\nNew\n\nLast\n"


def test_replacing_one_end_of_a_code_block_keeps_its_fences_paired(world):
    world.memory.update(PATH, "~~~\na\n~~~\n\n# Next\n")
    world.memory.update(PATH, "~~~\nb", replace="~~~\na")
    assert content_of(world) == "```\nb\n```\n\n# Next\n"


def test_a_tag_with_a_comma_is_one_tag_and_a_comment_is_none(world):
    world.memory.update("p/a", '---\ntags: ["a, b", c]\n---\nx')
    world.memory.update("p/b", "---\ntags: house # the main one\n---\nx")
    assert [row.tags for row in world.memory.list(dir="p").rows] == [["a b", "c"], ["house"]]
