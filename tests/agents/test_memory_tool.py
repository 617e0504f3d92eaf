"""Anthropic's memory tool, where Notion makes it more than a folder of files."""

from contextlib import suppress

import pytest
from anthropic.tools import ToolError

from napsac import to_blocks, upkeep
from napsac.agents.anthropic import NotionMemoryTool
from tests.agents.helpers import errors_in, refuse_other_directories
from tests.world import DAY, Outage, outages


class Claude:
    def __init__(self, world):
        self.tool = NotionMemoryTool(world.memory)

    def __call__(self, command, name, **arguments):
        return self.tool.call({"command": command, "path": f"/memories/{name}", **arguments})

    def create(self, name, text):
        return self("create", name, file_text=text)

    def rename(self, old, new):
        paths = {"old_path": f"/memories/{old}", "new_path": f"/memories/{new}"}
        return self.tool.call({"command": "rename", **paths})

    def read(self, name):
        return "\n".join(line.partition("\t")[2] for line in self("view", name).split("\n")[1:])

    def files(self):
        return [line[10:] for line in self.read("").split("\n") if not line.endswith("/")]


@pytest.fixture
def claude(world):
    return Claude(world)


def test_a_markdown_file_is_an_ordinary_page(world, claude):
    text = "---\ndescription: The migration\n---\n# Ledger\n\n- Cutover on 7 September\n"
    claude.create("projects/ledger.md", text)
    assert world.person.get("projects/ledger").content == text
    world.person.update("contacts/mara", "Prefers calls")
    assert claude.read("contacts/mara.md") == "Prefers calls\n"


def test_a_listing_shows_two_levels_under_the_names_given(claude):
    for name in ("Plan B.yaml", "notes.md", "projects/a/b/deep.txt", ".hidden/x", "projects/C#.md"):
        claude.create(name, "text")
    lines = claude("view", "").split("\n")
    assert lines[0].startswith("Here're the files and directories up to 2 levels deep in /memories")
    names = [line.split("\t")[1].removeprefix("/memories/") for line in lines[2:]]
    assert names == [
        *("Plan B.yaml", "context/", "context/general.md", "notes.md"),
        *("projects/", "projects/C#.md", "projects/a/"),
    ]
    assert claude.read("projects/a").split("\n")[-1] == "/memories/projects/a/b/deep.txt"


def test_a_listing_reads_no_file_that_the_index_knows(world, claude):
    for number in range(5):
        world.wait(DAY)
        claude.create(f"file{number}.txt", "text")
    world.wire.requests.clear()
    claude("view", "")
    directories = [title for title in world.titles() if title.endswith("/")]
    # The root, `_index`, the directories, and the one file from the index's own minute.
    assert len(world.wire.requests) == 2 + len(directories) + 1


@pytest.mark.slow
def test_names_with_one_valid_spelling_stay_apart(world, claude):
    names = [
        "a.txt",
        "A.txt",
        "a-txt.md",
        "a_txt",
        "context/a-txt.md",
        "a  txt ",
        "a·txt",
        "a%2Etxt",
    ]
    names += ["general.md", "!!!", "é.txt", "e\u0301.txt", "a<br>txt", "a tags: b", "a.txt.MD"]
    for number, name in enumerate(names):
        claude.create(name, f"File {number}\n")
    later = Claude(world)
    assert [later.read(name) for name in names] == [f"File {n}\n" for n in range(len(names))]
    assert sorted(later.files()) == sorted([*names, "context/general.md"])
    assert errors_in(world) == []


@pytest.mark.slow
@pytest.mark.parametrize(
    "text",
    [
        "",
        "\n",
        "\n\n  indented\t \n\n\n",
        "---\nsync: false\nkey: [1, 2]\n---\n",
        "```python\n__init__ * 2 \\d+\n````\n~~~",
        "\ufeffone\r\ntwo\\r\rthree\0\u2028\x0c\r\n",
        "https://example.com/a+b?raw <b>&amp;</b>",
        pytest.param("line of text 🙂\n\n" * 15_000, id="many lines", marks=pytest.mark.slow),
        pytest.param("x" * 250_000, id="one long line", marks=pytest.mark.slow),
    ],
)
def test_other_files_are_kept_verbatim(world, claude, text):
    claude.create("config.yaml", text)
    assert Claude(world).read("config.yaml") == text
    assert errors_in(world) == []


def test_a_verbatim_file_reads_well_in_notion(world, claude):
    claude.create("projects/Deploy.yml", "steps:\n  - run: make\n")
    assert world.person.get("projects/deploy-yml").content == (
        "---\ndescription: An agent's file, kept exactly as written\n"
        "topic: /memories/projects/Deploy.yml\n---\n```yaml\nsteps:\n  - run: make\n```\n"
    )


def test_what_a_person_adds_around_the_code_stays(world, claude):
    claude.create("run.py", "retries = 1\n")
    page = world.person.get("context/run-py").content
    page = page.replace("\n---\n", "\ntags: ops\n---\nAsk Rui first.\n\n") + "\nChecked in May.\n"
    world.person.update("context/run-py", page)
    claude("str_replace", "run.py", old_str="1", new_str="3")
    assert claude.read("run.py") == "retries = 3\n"
    assert world.person.get("context/run-py").content == page.replace("= 1", "= 3")


@pytest.mark.parametrize("topic", ["billing", "/memories/other.txt"])
@pytest.mark.parametrize("name", ["Notes.md", "projects/notes.md"])
def test_typed_frontmatter_comes_back_and_cannot_rename_a_file(world, claude, name, topic):
    text = f"---\ntopic: {topic}\nowner: Mara\n---\nText\n"
    claude.create(name, text)
    assert Claude(world).read(name) == text


def test_a_directory_that_the_settings_refuse_is_never_made(world, claude):
    refuse_other_directories(world)
    claude.create("tasks/today.md", "Text\n")
    assert claude.read("tasks/today.md") == world.person.get("context/tasks/today").body
    assert errors_in(world) == []


def test_markdown_may_be_empty(world, claude):
    claude.create("projects/empty.md", "")
    claude("insert", "projects/empty.md", insert_line=0, insert_text="Only line")
    claude("str_replace", "projects/empty.md", old_str="Only line")
    assert claude.read("projects/empty.md") == ""
    assert errors_in(world) == []


WRITTEN = "# Plan\n* one\n    * detail\n* two\n"


def test_edits_work_on_what_the_model_has_just_written(world, claude):
    claude.create("projects/plan.md", WRITTEN)
    claude("str_replace", "projects/plan.md", old_str="* one\n    * detail", new_str="* first")
    claude("insert", "projects/plan.md", insert_line=2, insert_text="* between\n")
    assert world.person.get("projects/plan").content == "# Plan\n\n- first\n- between\n- two\n"


def test_str_replace_finds_what_was_written_through_another_tool_object(world, claude):
    claude.create("projects/plan.md", WRITTEN)
    Claude(world)("str_replace", "projects/plan.md", old_str="* two", new_str="* last")
    assert claude.read("projects/plan.md") == "# Plan\n\n- one\n  - detail\n- last\n"


def test_a_large_edit_can_be_undone_even_after_a_rename(world, claude):
    claude.create("projects/plan.md", WRITTEN)
    world.memory.update("contacts/mara", "Owns [[plan]]")
    claude("str_replace", "projects/plan.md", old_str=WRITTEN, new_str="Gone")
    claude.rename("projects/plan.md", "projects/roadmap.md")
    upkeep.undo(world.memory, "projects/roadmap")
    assert "detail" in claude.read("projects/roadmap.md")
    assert "roadmap]]" in claude.read("contacts/mara.md")


def test_nothing_goes_by_line_number_or_whole_over_an_unseen_edit(world, claude):
    claude.create("projects/plan.md", "- one\n- two\n")
    world.person.update("projects/plan", "- by hand", append=True)
    claude("str_replace", "projects/plan.md", old_str="one", new_str="first")
    insert = {"insert_line": 2, "insert_text": "- three"}
    for command, name, arguments in (("insert", "plan.md", insert), ("delete", "", {})):
        with pytest.raises(ToolError, match=r"has changed since you saw it.*view"):
            claude(command, f"projects/{name}", **arguments)
    assert claude.read("projects/plan.md") == "- first\n- two\n- by hand\n"
    claude.rename("projects/plan.md", "projects/Plan B.md")
    claude("insert", "projects/Plan B.md", **insert)
    claude("delete", "projects/Plan B.md")
    assert world.paths() == ["context/general"]


def test_a_journal_takes_its_parts_and_its_digest_along(world, claude):
    for path in ("journal/trips/until-2026-11-30", "journal/trips", "digests/trips"):
        world.memory.update(path, "- 2026-11-30 note: Ghent")
    claude.rename("journal/trips.md", "journal/travel.md")
    assert set(world.paths()) - {"context/general"} == {
        "digests/travel",
        "journal/travel",
        "journal/travel/until-2026-11-30",
    }
    claude("delete", "journal/travel.md")
    assert world.paths() == ["context/general"]


def test_edits_work_on_what_view_showed(claude):
    claude.create("projects/plan.md", WRITTEN)
    assert claude.read("projects/plan.md") == "# Plan\n\n- one\n  - detail\n- two\n"
    claude("insert", "projects/plan.md", insert_line=4, insert_text="- between")
    claude("str_replace", "projects/plan.md", old_str="- two", new_str="- last")
    assert claude.read("projects/plan.md") == "# Plan\n\n- one\n  - detail\n- between\n- last\n"


def test_an_edit_never_writes_over_what_a_person_changed_meanwhile(world, claude):
    claude.create("projects/plan.md", WRITTEN)
    world.person.update("projects/plan", "- three", append=True)
    claude("str_replace", "projects/plan.md", old_str="two", new_str="2")
    assert claude.read("projects/plan.md").endswith("- 2\n- three\n")


def test_create_sees_a_page_that_the_index_lacks(world, claude):
    world.add_page(world.id_of("context/"), "context/by-hand", "Typed in Notion")
    with pytest.raises(ToolError, match="already exists"):
        claude.create("context/by-hand.md", "Other")
    assert claude.read("context/by-hand.md") == "Typed in Notion\n"


def test_a_page_duplicated_in_notion_is_listed_too(world, claude):
    claude.create("a.txt", "text")
    copy = to_blocks(world.person.get("context/a-txt").content)
    world.add_page(world.id_of("context/"), "context/a-txt (1)", copy)
    assert claude.files() == ["a.txt", "context/a-txt (1).md", "context/general.md"]


def test_a_deleted_file_can_be_restored(world, claude):
    claude.create("work/a.json", "{}")
    claude.create("work/deep/b.md", "B")
    claude("delete", "work")
    assert claude.files() == ["context/general.md"]
    upkeep.restore(world.memory, "work/a-json")
    assert claude.read("work/a.json") == "{}"
    assert errors_in(world) == []


def test_clearing_forgets_every_file(world, claude):
    claude.create("a.txt", "text")
    claude.tool.clear_all_memory()
    assert world.paths() == []
    assert upkeep.restore(world.memory, "context/a-txt").path == "context/a-txt"


def test_a_renamed_file_keeps_its_page(world, claude):
    claude.create("Draft.md", "- Text\n")
    page_id = world.id_of("context/draft")
    claude.rename("Draft.md", "projects/final.md")
    assert (world.id_of("projects/final"), claude.files()[1:]) == (page_id, ["projects/final.md"])
    assert world.person.get("projects/final").content == "- Text\n"
    assert errors_in(world) == []


def test_a_private_file_stays_private_whatever_it_is_renamed_to(world, claude):
    claude.create("pay.md", "---\nsync: false\n---\nSalary\n")
    for old, new in (("pay.md", "pay.txt"), ("pay.txt", "projects/pay.md")):
        claude.rename(old, new)
        assert "Salary" in claude.read(new)
        assert "Salary" not in world.person.get().content


@pytest.mark.slow
@pytest.mark.parametrize(
    "path",
    [
        *("/etc/passwd", "notes.md", "/memories2/a.md", "", "/memories/../a.md"),
        *("/memories/a/../../b", "/memories/%2e%2e/b", "/memories/..\\b", "/memories/a\nb"),
        *("/memories/_index", "/memories/_index.md", "/memories//_Conventions.md"),
        *("/memories/./_archive/2026-12-25/a/b.md", "/memories/" + "long" * 100),
    ],
)
def test_paths_outside_the_memory_and_system_pages_are_refused(world, claude, path):
    for command in (
        {"command": "view", "path": path},
        {"command": "create", "path": path, "file_text": "x"},
        {"command": "str_replace", "path": path, "old_str": "e", "new_str": "x"},
        {"command": "insert", "path": path, "insert_line": 0, "insert_text": "x"},
        {"command": "delete", "path": path},
        {"command": "rename", "old_path": path, "new_path": "/memories/a.md"},
        {"command": "rename", "old_path": "/memories/context/general.md", "new_path": path},
    ):
        with pytest.raises(ToolError):
            claude.tool.call(command)
    assert world.wire.writes == []


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ({"command": "delete", "path": "/memories/"}, "itself cannot be deleted"),
        ({"command": "rename", "old_path": "/memories", "new_path": "/memories/a"}, "into itself"),
        ({"command": "append"}, "one of view, create"),
        ({"command": "create", "path": "/memories/a"}, "`file_text`: Field required"),
        ({"command": "view", "path": 3}, "`path`"),
        ({"command": "view", "path": "/memories/context/general"}, "Did you mean .*general.md"),
        ({"command": "create", "path": "/memories/a", "file_text": "x" * 2**21}, "1 MB"),
    ],
)
def test_a_bad_command_is_told_why(world, claude, command, said):
    with pytest.raises(ToolError, match=said):
        claude.tool.call(command)
    assert world.wire.writes == []


def test_an_outage_is_a_tool_error(world, claude):
    world.wire.outage = Outage(0, applied=False, for_good=True)
    with pytest.raises(ToolError, match=r"was not saved.*Call create once more"):
        claude.create("a.txt", "text")


@pytest.mark.slow
@pytest.mark.parametrize("names", [("a.txt", "projects/B.txt"), ("A.md", "projects/b.md")])
def test_a_stopped_rename_leaves_the_file_under_one_of_its_names(world, claude, names):
    claude.create(names[0], "Text\n")
    whole = world.copy()
    Claude(whole).rename(*names)
    for outage in outages(len(whole.wire.requests)):
        trial = world.copy()
        trial.wire.outage = outage
        try:
            Claude(trial).rename(*names)
            possible = names[1:]
        except ToolError:
            possible = names
        trial.wire.outage = None
        (name,) = set(Claude(trial).files()) - {"context/general.md"}
        assert name in possible
        assert Claude(trial).read(name) == "Text\n"


@pytest.mark.slow
def test_repeating_a_stopped_delete_finishes_it(world, claude):
    claude.create("work/a.txt", "A")
    claude.create("work/b.md", "B")
    whole = world.copy()
    Claude(whole)("delete", "work")
    for outage in outages(len(whole.wire.requests)):
        trial = world.copy()
        trial.wire.outage = outage
        with suppress(ToolError):
            Claude(trial)("delete", "work")
        trial.wire.outage = None
        with suppress(ToolError):
            Claude(trial)("delete", "work")
        assert Claude(trial).files() == ["context/general.md"]
        assert errors_in(trial) == []


def test_an_insertion_at_the_top_goes_below_the_header(world, claude):
    world.memory.update("p/a", "---\nttl: 90d\nsync: false\n---\n- x\n")
    claude("insert", "p/a.md", insert_line=0, insert_text="# Plan\n")
    assert world.memory.get("p/a").content == "---\nttl: 90d\nsync: false\n---\n# Plan\n\n- x\n"
