"""Messy sources: what is found, where it goes and what survives."""

import os
import unicodedata
from datetime import date

import pytest

from napsac.check import audit
from napsac.errors import InvalidInput
from napsac.format import paths
from napsac.format.dates import page_date
from napsac.format.header import split_frontmatter
from napsac.pack import export, plan_migration
from napsac.pack.importing.sources.sections import split_memory
from tests.pack.helpers import PACK_INDEX, actions, front, move_in, new_paths, read, write
from tests.world import DAY

NFD = unicodedata.normalize("NFD", "contacts/zoë.md")
NAMES = {
    "projects/Q3 Plan.md": "projects/q3-plan-3",
    "projects/q3-plan.md": "projects/q3-plan",
    "projects/q3-plan-2.md": "projects/q3-plan-2",
    "projects/q3_plan.MD": "projects/q3-plan-4",
    "Проекты/Отчёт.md": "проекты/отчёт",
    "contacts/佐藤.md": "contacts/佐藤",
    "contacts/हिन्दी.markdown": "contacts/हिन्दी",
    NFD: "contacts/zoë",
    "context/.md": "context/untitled",
    "context/🎉.md": "context/untitled-2",
    ".private/.draft.md": "private/draft",
    "_archive/old.md": "archive/old",
    "_index.md": "context/index",
    "notes.md": "context/notes",
    "projects/a/index.md": "projects/a/index",
    "projects/README.md": "projects/readme",
    "projects/v1.2.md.md": "projects/v1-2-md",
}


@pytest.mark.slow
def test_every_name_gets_its_own_valid_path_and_comes_back(blank, tmp_path):
    files = {name: f"Fact {at}.\n" for at, name in enumerate(NAMES)}
    source = write(tmp_path / "in", files)
    before = read(source)
    report = move_in(blank, source)
    assert new_paths(report) == NAMES
    assert all(item.reason for item in report.items if f"{item.path}.md" != item.source)
    assert "imported_from: projects/Q3 Plan.md" in blank.memory.get("projects/q3-plan-3").content
    assert audit(blank.memory).errors == 0
    export(blank.memory, tmp_path / "out")
    after = read(tmp_path / "out")
    del after["index.md"]
    assert after == before == read(source)


def test_names_that_no_other_system_would_take(blank, tmp_path):
    names = [b"a/caf\xe9.md", b"a/caf\xe8.md", b"a/two\nlines.md", b"a/\x1b[2J.md", b"a/b\\c.md"]
    names += [b"a/" + b"x" * 240 + end for end in (b"1.md", b"2.md")]
    try:
        write(tmp_path, {os.fsdecode(name): f"Fact {at}." for at, name in enumerate(names)})
    except (OSError, UnicodeError):
        pytest.skip("this file system refuses such names")
    report = move_in(blank, tmp_path)
    assert all(paths.is_valid(item.path) for item in report.items)
    bodies = {blank.memory.get(item.path).body for item in report.items}
    assert bodies == {f"Fact {at}.\n" for at in range(len(names))}


def test_what_is_no_memory_is_reported_and_no_link_is_followed(blank, tmp_path):
    outside = write(tmp_path / "outside", {"secret.md": "Outside."})
    skipped = ["index.md", "Readme.md", "legacy/a/b.md", "a/logo.png", "a/._b.md", "a/no-suffix"]
    files = dict.fromkeys([*skipped, ".git/x.md", "a/b.md"], "Text.") | {"a/empty.md": " \n"}
    files["index.md"] = PACK_INDEX
    source = write(tmp_path / "in", files)
    (source / "a/file.md").symlink_to(outside / "secret.md")
    (source / "folder").symlink_to(outside)
    (source / "a/loop.md").symlink_to("loop.md")
    os.mkfifo(source / "a/pipe.md")
    skipped += [".git/", "a/empty.md", "a/file.md", "folder", "a/loop.md", "a/pipe.md"]
    report = move_in(blank, source)
    assert actions(report) == dict.fromkeys(skipped, "skip") | {"a/b.md": "create"}
    assert all(item.reason for item in report.items if item.action == "skip")
    assert blank.paths() == ["a/b", "context/general"]


@pytest.mark.parametrize("files", [None, {"README.md": "Hello."}])
def test_a_source_with_no_memory_is_refused_before_any_request(blank, tmp_path, files):
    with pytest.raises(InvalidInput, match="no Markdown memory" if files else "no file or folder"):
        move_in(blank, write(tmp_path / "in", files or {}))
    assert not blank.wire.requests


def test_encodings_give_the_same_page(blank, tmp_path):
    text = front("topic: café", body="Crème brûlée.\n")
    saved = [text.encode(name) for name in ("utf-8", "utf-8-sig", "utf-16")]
    saved += [text.replace("\n", "\r\n"), f"\n{text}"]
    report = move_in(blank, write(tmp_path, {f"a/{at}.md": one for at, one in enumerate(saved)}))
    assert report.verified == len(saved)
    for item in report.items:
        stamps = (f"imported_from: {item.source}", "imported: 2026-12-25")
        expected = front("topic: café", *stamps, body="Crème brûlée.\n")
        assert blank.memory.get(item.path).content == expected


def test_an_encoding_reads_only_what_is_not_utf8(blank, tmp_path):
    files = {f"a/{name}.md": "Zoë\n".encode(name) for name in ("utf-8", "utf-16", "cp1252")}
    report = move_in(blank, write(tmp_path, files), encoding="windows-1252")
    assert [blank.memory.get(item.path).body for item in report.items] == ["Zoë\n"] * 3


@pytest.mark.slow
def test_every_false_like_sync_is_held(blank, tmp_path):
    values = ["false", "False", "FALSE # hush", '"false"', "'no'", "off", "0", "[false]", "nope"]
    private = [front(f"sync: {value}") for value in values]
    private += [front(line) for line in ("Sync : false", "sync:false", '"sync": false')]
    private += [
        front("meta:", "  sync: false"),
        front("sync: false", "sync: true"),
        front("sync:", "  - false"),
        front("topic: a", body=front("sync: false")),
        "\n\n" + front("sync: false"),
        "---\nsync: false\nNever closed.",
        "> sync: false\n\nSaved out of Notion.",
    ]
    public = [front(f"sync: {value}") for value in ("true", "Yes # fine", "", "null")]
    public += [front("async: false"), "Set this:\n\n```yaml\nsync: false\n```\n"]
    files = {f"private/{at}.md": text for at, text in enumerate(private)}
    files |= {f"public/{at}.md": text for at, text in enumerate(public)}
    report = move_in(blank, write(tmp_path, files))
    assert actions(report) == {name: "hold" if "private" in name else "create" for name in files}
    assert "private/" not in blank.titles()
    assert move_in(blank, tmp_path, include_private=True).count("create") == len(private)


@pytest.mark.slow
@pytest.mark.parametrize(
    "text",
    [
        front("topic: ADR 7: cents #2", 'title: "a, b"', "zip: 007", "tags: []", "ttl:"),
        front("tags:", "  - a", "  - b", "owner:", "  name: Ada", "  tags: [x]"),
        front("tags: a", "tags: b", "Topic: *not* <b>bold</b> https://example.com"),
        front("name: x", "# a comment", "", "no colon here", "note: |", "  one", "  two"),
        front("imported: 2020-01-01", "imported_from: Evernote"),
        front("imported_from: a/other.md"),
        front("topic: only a header", body=""),
        front("topic: " + "long " * 900 + "end"),
        front("topic: a", body="> tags: an ordinary quotation\n"),
        "Tags: a, b\n\nNo frontmatter.\n",
        "> description: a quotation\n",
    ],
    ids=range(11),
)
def test_frontmatter_comes_back_as_typed(blank, tmp_path, text):
    source = write(tmp_path / "in", {"a/b.md": text})
    assert move_in(blank, source).verified == 1
    assert actions(move_in(blank, source)) == {"a/b.md": "unchanged"}
    export(blank.memory, tmp_path / "out")
    assert read(tmp_path / "out")["a/b.md"].decode() == text


def test_what_had_expired_stays_expired(blank, tmp_path):
    files = {
        "a/days.md": front("updated: 2026-01-01", "ttl: 30d"),
        "a/quoted.md": front('updated: "2026-01-01T10:00:00Z"', "ttl: '30d' # a month"),
        "a/nested.md": front("tags:", "  - a", "updated: 2026-01-01", "ttl: 30d"),
        "a/untidy.md": front("# note", "", "stray", "updated: 2026-01-01", "ttl: 30d"),
        "a/date.md": front("ttl: 2026-05-31"),
        "a/alive.md": front("updated: 2026-12-01", "ttl: 90d"),
        "a/undated.md": front("ttl: 90d"),
    }
    report = move_in(blank, write(tmp_path, files))
    assert [item.source for item in report.items if "from today" in item.reason] == ["a/undated.md"]
    blank.wait(2 * DAY)
    blank.memory.update("b/later", "Another write mends the index.")
    expired = {row.path for row in blank.memory.list().rows if row.expired}
    assert expired == {"a/days", "a/quoted", "a/nested", "a/untidy", "a/date"}


V1 = """Above.

## Project Atlas ##
````md
```
## Not a cut
```
- ````
## Nor this
````
## Milestones
First.
## Milestones
Second.
### Deeper
## Key Contacts
## MYNAH Profiles
Dry.
## Projection
##Tight
"""


def test_a_v1_file_is_split_at_its_headings(blank, tmp_path):
    report = move_in(blank, write(tmp_path, {"MEMORY.md": V1, "README.md": "Hello."}))
    assert [item.path for item in report.items if item.path] == [
        "context/memory",
        "projects/project-atlas",
        "context/milestones",
        "context/milestones-2",
        "contacts/key-contacts",
        "profiles/mynah-profiles",
        "context/projection",
    ]
    assert blank.memory.get("context/memory").body == "Above.\n"
    assert "## Nor this" in blank.memory.get("projects/project-atlas").body
    assert "Second." in blank.memory.get("context/milestones-2").body
    assert "".join(part.text for part in split_memory(V1)).split() == V1.split()


@pytest.mark.parametrize("opening", ["---\nsync: no\n---\n", "---\nsync: false\n\n"])
def test_a_private_v1_file_is_held_in_every_part(blank, tmp_path, opening):
    plan = plan_migration(blank.memory, write(tmp_path, {"MEMORY.md": opening + V1}))
    assert set(actions(plan).values()) == {"hold"}


def test_a_split_that_pack_never_finished_loses_no_section(blank, tmp_path):
    files = {"MEMORY.md": V1, "legacy/MEMORY.md": V1, "context/milestones.md": "First."}
    move_in(blank, write(tmp_path, files))
    assert "Dry." in blank.memory.get("context/memory").body


def test_legacy_is_never_migrated_but_its_lost_opening_is_named(blank, tmp_path):
    files = {"index.md": PACK_INDEX, "legacy/MEMORY.md": V1, "context/a.md": "First."}
    item = move_in(blank, write(tmp_path, files)).items[-1]
    assert (item.source, item.action) == ("legacy/MEMORY.md", "skip")
    assert "above its first heading" in item.reason


def test_claude_codes_memory_folder(blank, tmp_path):
    files = {
        "MEMORY.md": "## Feedback\n\n- [Testing](feedback_testing.md): use a real database\n",
        "feedback_testing.md": front("name: Testing", "description: No mocks", "type: feedback"),
    }
    move_in(blank, write(tmp_path / "in", files))
    rows = {row.path: row.description for row in blank.memory.list().rows}
    assert rows["context/feedback-testing"] == "No mocks"
    export(blank.memory, tmp_path / "out")
    assert {name: read(tmp_path / "out")[name].decode() for name in files} == files


@pytest.mark.slow
@pytest.mark.parametrize(
    "bad",
    [
        b"\x89PNG\0\0\xff\xfe\x01",
        "word " * 250_000,
        "> " * 80 + "deep",
        front("a: " + "x" * 300_000),
    ],
    ids=["binary", "large", "deep", "header"],
)
def test_one_bad_file_neither_stops_nor_renumbers_the_rest(blank, tmp_path, bad):
    report = move_in(blank, write(tmp_path, {"a/A b.md": bad, "a/a_b.md": "Good."}))
    assert actions(report) == {"a/A b.md": "fail", "a/a_b.md": "create"}
    mended = move_in(blank, write(tmp_path, {"a/A b.md": "Mended."}))
    assert actions(mended) == {"a/A b.md": "create", "a/a_b.md": "unchanged"}


@pytest.mark.parametrize(
    "index",
    ["# Start here\n\nI keep notes by subject.\n", "# Index\n\n- [[erp]]\n", front("version: 3")],
)
def test_a_persons_own_index_and_legacy_folder_are_memory(blank, tmp_path, index):
    files = {"index.md": index, "legacy/erp.md": "Old."}
    plan = plan_migration(blank.memory, write(tmp_path, files))
    assert new_paths(plan) == {"index.md": "context/index", "legacy/erp.md": "legacy/erp"}


def test_an_export_says_which_files_have_subpages(world, tmp_path):
    world.add_page(world.memory.update("projects/trip", "Plans").page_id, "Quotes", "Three")
    assert export(world.memory, tmp_path).warning.endswith("in: projects/trip.")


@pytest.mark.parametrize(
    "inside",
    ["```md\nexample:\n    ```\n## No\n```", "<!--\n\n## No\n-->", "~~~\n```\n## No\n~~~"],
)
def test_the_split_never_cuts_code_or_a_comment(inside):
    parts = split_memory(f"## One\n\n{inside}\n\n## Two\ntext\n")
    assert parts == [("One", f"## One\n\n{inside}\n"), ("Two", "## Two\ntext\n")]


@pytest.mark.parametrize("name", ["", "MEMORY.md"], ids=["folder", "file"])
def test_text_that_is_not_unicode_needs_its_encoding(blank, tmp_path, name):
    source = write(tmp_path, {"MEMORY.md": "Dziękuję\n".encode("cp1250")}) / name
    try:
        (item,) = plan_migration(blank.memory, source).items
        assert item.action == "fail"
        reason = item.reason
    except InvalidInput as error:
        reason = str(error)
    assert "byte 4 is 0xEA" in reason and "--encoding" in reason
    (item,) = move_in(blank, source, encoding="cp1250").items
    assert blank.memory.get(item.path).body == "Dziękuję\n"


@pytest.mark.parametrize(
    ("text", "body"),
    [
        ("# Do\n\t- Feed\n\t\t- Rye\n\t- Bake", "# Do\n\n- Feed\n  - Rye\n- Bake\n"),
        (
            "## Do\nid:: 7\n\t- Feed\n\t  twice\n## Next\n    - Bake\n",
            "## Do\n\nid:: 7\n\n- Feed\n  twice\n\n## Next\n\n- Bake\n",
        ),
        ("```\n# Do\n\t- Feed\n```\n", "```\n# Do\n\t- Feed\n```\n"),
    ],
)
def test_an_outline_under_a_heading_is_a_list(blank, tmp_path, text, body):
    assert move_in(blank, write(tmp_path, {"pages/a.md": text})).verified == 1
    assert blank.memory.get("pages/a").body == body


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("MEMORY.md", ["projects/projects", "context/habits"]),
        ("a/memory.md", ["a/projects", "a/habits"]),
    ],
)
def test_a_large_memory_file_among_others_is_split(blank, tmp_path, name, expected):
    text = "".join(f"## {heading}\n\n{'word ' * 2000}\n\n" for heading in ("Projects", "Habits"))
    plan = plan_migration(blank.memory, write(tmp_path, {name: text, "z/long.md": text}))
    assert [item.path for item in plan.items] == [*expected, "z/long"]


@pytest.mark.slow
def test_a_daily_note_has_the_date_of_its_name_until_it_is_edited(blank, tmp_path):
    files = {
        "a/2026-02-01.md": "Fact.\n",
        "a/2026_02_02.md": "Fact.\n",
        "a/2026-02-03 Tuesday.md": "Fact.\n",
        "a/daily.journal.2026.02.04.md": "Fact.\n",
        "a/2026-02-01-edited.md": front("updated: 2026-02-05"),
        "a/2026-02-31.md": "No such day.\n",
        "a/2027-01-01.md": "Still to come.\n",
        "a/due-2026-02-01.md": "No daily note.\n",
    }
    paths = new_paths(move_in(blank, write(tmp_path / "in", files)))

    def day(name):
        header, _ = split_frontmatter(blank.memory.get(paths[name]).content)
        return f"{page_date(header, date(2026, 12, 25)):%m-%d}"

    assert list(map(day, files)) == [*(f"02-0{at}" for at in range(1, 6)), *["12-25"] * 3]
    assert move_in(blank, tmp_path / "in").count("unchanged") == len(files)
    assert audit(blank.memory).errors == 0
    export(blank.memory, tmp_path / "out")
    assert {name: read(tmp_path / "out")[name].decode() for name in files} == files


def test_untidy_frontmatter_reads_the_same_for_update(world):
    world.memory.update("a/b", front("# note", "", "stray", "ttl: 2026-01-01"))
    assert [row.path for row in world.memory.list().rows if row.expired] == ["a/b"]
