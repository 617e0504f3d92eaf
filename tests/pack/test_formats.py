"""Other tools' exports: recognised by content, readable afterwards, and all accounted for."""

import json

import pytest

from napsac.check import audit
from napsac.errors import InvalidInput
from napsac.pack import plan_migration
from tests.pack import samples
from tests.pack.helpers import actions, bodies, move_in, one_file, write, zipped
from tests.pack.samples import SAMPLES, A, B, C, json_lines
from tests.stopping import stopped_runs

EXPECTED = {
    "claude": (
        "Claude's export",
        {
            "context/work-context": "**Work context**\n\nMara runs billing.\n",
            "context/brief-history": (
                "**Brief history**\n\n**Recent months**\n\nShe moved to Porto.\n"
            ),
            "projects/ledger-q3": "**Purpose**\n\nReplace the ledger.\n",
            "projects/bb-22": "No name.\n",
            "people/jonas": "- Likes tea\n",
        },
    ),
    "chatgpt": (
        "a pasted list of memories",
        {
            "context/chatgpt": (
                "- User loves dogs. (2024-04-26)\n"
                "- User keeps keys in C:\\Users\\mara\n  and nowhere else. (2024-05-02)\n"
            )
        },
    ),
    "prompt": (
        "a pasted list of memories",
        {
            "context/instructions": (
                "- Answer in British English. (2026-03-04)\n- Never use emoji.\n"
            ),
            "projects/ledger": "- Ledger: moving billing off the old system. (2026-01-10)\n",
            "projects/other": "- Is writing a novel in the evenings. (2026-02-11)\n",
        },
    ),
    "graph": (
        "the MCP memory server's graph",
        {
            "contacts/ada-byrne": "# Ada Byrne\n\n- Likes tea\n- Ada Byrne leads Ledger\n",
            "projects/ledger": "# Ledger\n",
            "context/postgres": "# Postgres\n\n- Version 17\n",
            "context/nobody": "# Nobody\n\n- Nobody visits Elsewhere\n",
        },
    ),
    "mem0": (
        "Mem0's export",
        {
            "contacts/alice": (
                "- Plays chess (2026-02-02)\n- Is vegan (2026-06-01)\n  - topic: food\n"
            ),
            "context/mem0": "- The office is in Porto\n",
        },
    ),
    "notion": (
        "Notion's Markdown export",
        {
            "context/reading-list": (
                "# Reading List\n\n[Q1/Q2 (new)](../reading-list/q1-q2-new.md)\n"
            ),
            "reading-list/q1-q2-new": "# Q1/Q2 (new)\n\nTwo novels.\n",
        },
    ),
}


def source_of(folder, files):
    write(folder, files)
    return folder / next(iter(files)) if len(files) == 1 else folder


@pytest.mark.slow
@pytest.mark.parametrize("is_zipped", [False, True], ids=["plain", "zipped"])
@pytest.mark.parametrize("sample", SAMPLES)
def test_each_format_becomes_readable_files(blank, tmp_path, sample, is_zipped):
    files = SAMPLES[sample]
    source = source_of(tmp_path, {"export.bin": zipped(files)} if is_zipped else files)
    name, expected = EXPECTED[sample]
    assert plan_migration(blank.memory, source).source_format == name
    assert move_in(blank, source).verified == len(expected)
    assert bodies(blank) == expected
    assert audit(blank.memory).errors == 0
    assert move_in(blank, source).count("unchanged") == len(expected) and not blank.wire.writes


@pytest.mark.slow
@pytest.mark.parametrize("sample", SAMPLES)
def test_a_stopped_run_of_each_finishes_when_repeated(world, tmp_path, sample):
    source, undisturbed = source_of(tmp_path, SAMPLES[sample]), world.copy()
    move_in(undisturbed, source)
    for stopped, outage in stopped_runs(world, lambda one: move_in(one, source)):
        assert move_in(stopped, source).verified == len(EXPECTED[sample][1]), outage
        assert stopped.paths() == undisturbed.paths(), outage


def test_claudes_newer_export_in_several_zips(blank, tmp_path):
    files = {
        "memories-000.zip": zipped({"memories/0f0e.json": json.dumps(samples.CLAUDE)}),
        "projects-000.zip": zipped({"projects/aa-11.json": json.dumps(samples.PROJECT)}),
        "conversations-000.zip": zipped({"conversations.json": "never read"}),
    }
    report = move_in(blank, write(tmp_path, files))
    assert bodies(blank) == EXPECTED["claude"][1]
    assert actions(report)["conversations.json"] == "skip"
    assert "updated: 2026-09-01" in blank.memory.get("people/jonas").content


def test_notions_export_in_nested_parts(blank, tmp_path):
    first, *rest = [(f"{samples.WRAPPER}/{name}", text) for name, text in samples.NOTION.items()]
    parts = {"Part-1.zip": zipped(dict([first])), "Part-2.zip": zipped(dict(rest))}
    move_in(blank, one_file(tmp_path, "notion.zip", zipped(parts)))
    assert bodies(blank) == EXPECTED["notion"][1]


def test_notions_export_of_a_memory_keeps_its_paths_and_its_privacy(blank, tmp_path):
    files = {
        f"Memory/projects {A}.md": f"# projects/\n\n[x](projects/projects%20ledger%20{B}.md)\n",
        f"Memory/projects/projects ledger {B}.md": "# projects/ledger\n\n> tags: q3\n\nFact.\n",
        f"Memory/projects/projects pay {C}.md": "# projects/pay\n\n> sync: false\n\nSalary.\n",
        f"Memory/_archive {A}.md": "# _archive\n",
        f"Memory/_archive/old {B}.md": "# _archive/2026-01-01/projects/old\n\nForgotten.\n",
    }
    report = move_in(blank, write(tmp_path, files))
    assert bodies(blank) == {"projects/ledger": "Fact.\n"}
    assert blank.memory.list(tag="q3").rows and report.count("hold") == 1


@pytest.mark.parametrize(
    "text",
    [
        "## Log\n\n- [2026-01-01] Did this\n- [2026-01-02] Did that\n",
        "[2026-01-01] - Ran\n\n```\nls\n```\n",
        "## Server\n\n- a\n- b\n- c\n- d\n- e\n\n```\n[2026-01-01] - started\n```\n",
        '{"a" is a name\n',
    ],
)
def test_markdown_is_not_taken_for_another_format(blank, tmp_path, text):
    plan = plan_migration(blank.memory, one_file(tmp_path, "MEMORY.md", text))
    assert plan.source_format == "a Markdown file"


def test_json_beside_notes_is_an_attachment(blank, tmp_path):
    plan = plan_migration(blank.memory, write(tmp_path, SAMPLES["mem0"] | {"a/b.md": "Fact."}))
    assert actions(plan) == {"a/b.md": "create", "all.json": "skip"}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("data.json", '{"name": "x", "version": 1}', "no format that is known"),
        ("data.txt", '[{"role": "user"}]', "no format that is known"),
        ("data.jsonl", '{"a": 1}\n{"a": 2}', "no format that is known"),
        ("data.zip", zipped({"data.json": "[1]"}), "no format that is known"),
        ("data.zip", zipped({"conversations.json": "[]"}), "no export"),
        ("none.json", '{"results": []}', "no export"),
        ("cut.json", '{\n"results": [{"memory": "Is', "not valid JSON.* line 2"),
        ("deep.json", "[" * 100_000, "nests too deep"),
    ],
    ids=range(8),
)
def test_other_json_is_refused_with_the_known_formats(blank, tmp_path, name, content, cause):
    with pytest.raises(InvalidInput, match=f"{cause}.*Mem0"):
        plan_migration(blank.memory, one_file(tmp_path, name, content))
    assert not blank.wire.requests


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (
            f'{json_lines(samples.GRAPH[:1])}\n\n{{"type": "ent\n{{"type": "note"}}',
            {"x: Ada Byrne": "create", "x: line 3": "fail", "x: entry 3": "fail"},
        ),
        (
            {"count": 9, "results": [{"memory": "A"}, {"memory": ""}, 7], "relations": [1]},
            {"x": "create", "x: entry 2": "skip", "x: entry 3": "fail"}
            | {"x: relations": "skip", "x: count": "skip"},
        ),
        (
            {"project_memories": {"p": None}, "memory_files": [{}, 7], "dreams": "New."},
            {"x: project p": "skip", "x: file 1": "skip", "x: memory_files: entry 2": "fail"}
            | {"x: dreams": "skip"},
        ),
    ],
    ids=["graph", "mem0", "claude"],
)
def test_every_entry_is_accounted_for(blank, tmp_path, content, expected):
    content = content if isinstance(content, str) else json.dumps(content)
    assert actions(plan_migration(blank.memory, one_file(tmp_path, "x", content))) == expected


def test_odd_text_stays_in_its_own_bullet(blank, tmp_path):
    texts = ["Runs:\n```sh\nls\n```", "Open fence\n```", "---\nttl: 1d\n---", "Half \ud83d", "Last"]
    results = [{"memory": text, "created_at": "2026-01-01", "user_id": "a: #b"} for text in texts]
    assert move_in(blank, one_file(tmp_path, "x.json", json.dumps(results))).verified == 1
    body = blank.memory.get("contacts/a-b").body
    assert sum(line.startswith("-") for line in body.split("\n")) == len(texts)
    assert body.count("(2026-01-01)") == len(texts)
    (row,) = blank.memory.list(dir="contacts").rows
    assert row.topic == "a: #b"


def test_a_name_is_one_entity_however_its_spaces_and_accents_are_typed(blank, tmp_path):
    names = ["Zoë Lee", "Zoe\u0308\u00a0Lee"]
    records = [{"type": "entity", "name": name, "observations": ["Fact"]} for name in names]
    plan = plan_migration(blank.memory, one_file(tmp_path, "x", json_lines(records)))
    assert [(item.path, item.reason[:7]) for item in plan.items] == [("context/zoë-lee", "2 facts")]


def test_related_entities_with_colliding_names_lead_to_their_own_files(blank, tmp_path):
    entities = [{"name": name, "entityType": "person"} for name in ("Ann Lee", "ann_lee")]
    graph = {
        "entities": entities,
        "relations": [{"type": "relation", "from": "Ann Lee", "to": "ann_lee"}],
    }
    move_in(blank, one_file(tmp_path, "graph.json", json.dumps(graph)), into="old")
    assert "related: old/contacts/ann-lee-2\n" in blank.memory.get("old/contacts/ann-lee").content


@pytest.mark.slow
def test_many_facts_are_spread_over_files_that_a_model_can_load(blank, tmp_path):
    results = [{"memory": f"Fact number {at} of a long memory"} for at in range(600)]
    report = move_in(blank, one_file(tmp_path, "x.json", json.dumps(results)))
    assert [item.path for item in report.items] == ["context/mem0", "context/mem0-part-2"]
    assert "".join(bodies(blank).values()) == "".join(f"- {one['memory']}\n" for one in results)
    assert "oversized-page" not in {finding.rule for finding in audit(blank.memory).findings}


@pytest.mark.slow
@pytest.mark.parametrize("shape", ["side by side", "in folders", "zips", "partly unzipped"])
def test_claudes_whole_export_gives_its_memory_and_not_its_documents(blank, tmp_path, shape):
    parts = {
        "memories-000": {"memories/0f0e.json": json.dumps(samples.CLAUDE)},
        "projects-000": {"projects/aa-11.json": json.dumps(samples.PROJECT)},
        "frames-000": {"artifacts/7c1d/page.md": "A draft."},
    }
    for part, files in parts.items():
        if shape == "zips" or (shape == "partly unzipped" and part != "frames-000"):
            write(tmp_path, {f"{part}.zip": zipped(files)})
        else:
            write(tmp_path / (part if shape == "in folders" else ""), files)
    move_in(blank, tmp_path)
    assert bodies(blank) == EXPECTED["claude"][1]


@pytest.mark.parametrize(
    ("memories", "count"), [('{"conversations_memory": "Sings."}', 2), ('{"a": 1}', 1)]
)
def test_notes_beside_a_memories_file_come_too(blank, tmp_path, memories, count):
    source = write(tmp_path, {"memories.json": memories, "a/b.md": "Fact."})
    assert plan_migration(blank.memory, source).count("create") == count


@pytest.mark.parametrize(("count", "is_said"), [(19, False), (20, True), (21, False)])
def test_the_plan_says_where_mem0_stops(blank, tmp_path, count, is_said):
    content = json.dumps({"results": [{"memory": f"Fact {at}"} for at in range(count)]})
    plan = plan_migration(blank.memory, one_file(tmp_path, "x.json", content))
    assert any("top_k" in item.reason for item in plan.items) == is_said


@pytest.mark.slow
def test_rows_of_a_notion_database_keep_their_relations_and_say_what_they_are(blank, tmp_path):
    rooms = f"Hall, front (../Rooms/Hall,%20front%20{B}.md), [Loft] (2) (../Rooms/L%20(2)%20{C}.md)"
    files = {
        f"Jobs/Paint {A}.md": f"# Paint\n\nAssignee: Wren\nRooms: {rooms}\n\nTwo **coats**.\n",
        f"Rooms/Hall, front {B}.md": "# Hall, front\n\nAssignee: Wren\nTags: plaster\n",
        f"Rooms/L (2) {C}.md": "# [Loft] (2)\n\nIt is cold.\n",
    }
    assert move_in(blank, write(tmp_path, files)).verified == 3
    assert (
        "Rooms: [Hall, front](../rooms/hall-front.md), [\\[Loft\\] (2)](../rooms/loft-2.md)\n"
    ) in bodies(blank)["jobs/paint"]
    rows = {row.path: (row.description, row.tags) for row in blank.memory.list().rows}
    assert rows["jobs/paint"] == ("Two coats.", [])
    assert rows["rooms/hall-front"] == ("Hall, front", ["plaster"])
    assert not audit(blank.memory).findings
    assert move_in(blank, tmp_path).count("unchanged") == 3


def test_a_memory_file_of_claudes_that_is_code_stays_code(blank, tmp_path):
    file = {"path": "/memories/ops/x.yaml", "content": "a:\n    - 1\n# c\n"}
    move_in(blank, write(tmp_path, {"memories.json": json.dumps([{"memory_files": [file]}])}))
    assert list(bodies(blank).values()) == ["```yaml\na:\n    - 1\n# c\n```\n"]


def test_logseqs_spelling_of_a_title_is_read(blank, tmp_path):
    move_in(blank, write(tmp_path, {"pages/What%3F.md": "- a", "pages/b.md": "- b"}))
    assert sorted(bodies(blank)) == ["pages/b", "pages/what"]


def test_a_property_named_with_an_emoji_is_no_description(blank, tmp_path):
    row = "# Gutter\n\n📅 Date: May\nStatus: Open\n\nIt leaks.\n"
    move_in(blank, write(tmp_path, {f"Jobs {'a1' * 16}/Gutter {'b2' * 16}.md": row}))
    assert blank.memory.list(dir="jobs").rows[0].description == "It leaks."
