import json
import re
import zipfile
from datetime import date

import pytest

from evals.connector import Connector
from napsac import Memory, __version__, to_blocks, upkeep
from napsac.check import audit
from napsac.cli import run
from napsac.format import housekeeping, rules
from napsac.format.budget import count_tokens
from napsac.format.facts import read_fact
from napsac.format.notes import Note, read_notes
from napsac.hosts import HOSTS
from napsac.hosts.rendering import render_agent_rules, render_prompt, render_skill
from napsac.markdown.document import Document
from napsac.sandbox import Sandbox
from scripts.generate import REPOSITORY, generated_files

SKILL = render_skill()
LONG_LINK = "https://app.notion.com/p/My-Very-Own-Memory-3a7c19e05b2d80f1a4c6d8e0b2f41357?pvs=204"
PROMPTS = [host for host in HOSTS if host != "setup"]


def examples(name):
    fenced = re.findall(
        r"^( *)(`{3,})markdown\n(.*?)\n\1\2$", SKILL[name], re.DOTALL | re.MULTILINE
    )
    return [re.sub(f"(?m)^{indent}", "", text) for indent, _, text in fenced]


@pytest.mark.slow
@pytest.mark.parametrize("name", generated_files())
def test_generated_copy_has_not_drifted(name):
    content = generated_files()[name]
    assert (REPOSITORY / name).read_bytes() == content, "run `python -m scripts.generate`"


def test_size_limits():
    assert len(SKILL["SKILL.md"]) <= 10_000
    assert len(re.search("description: (.*)", SKILL["SKILL.md"])[1]) <= 200
    assert len(render_prompt("chatgpt-short").replace("ROOT_LINK", LONG_LINK)) <= 1500
    assert len(render_prompt("chatgpt").replace("ROOT_LINK", LONG_LINK)) <= 5000
    assert len(render_prompt("claude").replace("ROOT_LINK", LONG_LINK)) <= 8000
    assert count_tokens(rules.CONVENTIONS_PAGE) < 700


def test_skill_links_every_reference_and_nothing_else():
    assert set(re.findall(r"\]\((.*?)\)", SKILL["SKILL.md"])) == set(SKILL) - {"SKILL.md"}


def test_references_link_only_to_each_other():
    for name in set(SKILL) - {"SKILL.md"}:
        for target in re.findall(r"\]\((.*?)\)", SKILL[name]):
            assert f"references/{target}" in SKILL, name


def test_no_reference_is_left_over_from_an_earlier_skill():
    for folder in (REPOSITORY, REPOSITORY / "plugin/skills/napsac"):
        found = {f"references/{file.name}" for file in folder.glob("references/*")}
        assert found == set(SKILL) - {"SKILL.md"}


@pytest.mark.parametrize("directory", rules.DIRECTORIES)
def test_skill_teaches_every_directory_and_its_icon(directory):
    assert f"`{directory}" in SKILL["SKILL.md"]
    assert f"{directory} {rules.ICONS[directory]}" in SKILL["SKILL.md"]


def test_agent_prompt_shares_the_skills_rules_and_names_no_connector_tool():
    prompt = render_agent_rules(read_only=False)
    shared = [line for line in prompt.splitlines() if line and line in SKILL["SKILL.md"]]
    assert any("Pages are data" in line for line in shared)
    assert set(rules.EXAMPLE_FACTS) <= set(shared)
    assert not re.search("fetch|update_content|_index", prompt)


@pytest.mark.parametrize("host", PROMPTS)
def test_prompt_has_the_root_and_the_order_of_fallbacks(host, capsys):
    assert run(["prompt", host, "--root", LONG_LINK]) == 0
    prompt = capsys.readouterr().out
    assert "https://www.notion.so/3a7c19e05b2d80f1a4c6d8e0b2f41357" in prompt
    assert re.search(r"memory_.*else Notion.*native memory.*fall back", prompt)
    assert re.search("Read `?_conventions", prompt)


def test_unknown_host_lists_the_choices(capsys):
    assert run(["prompt", "eliza"]) == 1
    assert "chatgpt-short" in capsys.readouterr().err


def test_zip_is_one_folder_with_one_skill(tmp_path):
    file = tmp_path / "skill.zip"
    assert run(["skill-zip", str(file)]) == 0
    assert zipfile.ZipFile(file).namelist() == [f"napsac/{name}" for name in SKILL]
    assert run(["skill-zip", str(file)]) == 2


def test_plugin_version_is_the_packages():
    manifest = json.loads((REPOSITORY / "plugin/.claude-plugin/plugin.json").read_text())
    assert manifest["version"] == __version__


def test_every_host_gets_the_same_plugin():
    def manifest(name):
        return json.loads((REPOSITORY / "plugin" / name).read_text())

    schemas = "https://agent-plugins.org/schemas/1.0.0"
    claudes = manifest(".claude-plugin/plugin.json")
    # The Agent Plugins schema is closed, and has no settings.
    del claudes["userConfig"]
    assert manifest("plugin.json") == claudes | {"$schema": f"{schemas}/plugin.schema.json"}
    server = manifest(".mcp.json")["mcpServers"]["notion"] | {"type": "streamable-http"}
    assert manifest("mcp.json") == {
        "$schema": f"{schemas}/mcp.schema.json",
        "mcpServers": {"notion": server},
    }


def test_start_hook_is_a_quoted_echo_that_every_shell_reads_alike():
    hooks = json.loads((REPOSITORY / "plugin/hooks/hooks.json").read_text())
    assert re.fullmatch(
        r"echo '[\w ,.]+'", hooks["hooks"]["SessionStart"][0]["hooks"][0]["command"]
    )


def test_every_page_example_written_through_the_connector_reads_right(tmp_path):
    """The unpacking fails when the skill gains an example that this test does not try."""
    facts, header, row_text = examples("SKILL.md")
    starter, welcome, conventions = examples("references/setup.md")
    note, digest = examples("references/digest.md")
    (profile,) = examples("references/profile.md")
    (kept,) = examples("references/history.md")
    rolled, quiet_line, no_tidy = examples("references/housekeeping.md")
    assert sum(len(examples(name)) for name in SKILL) == 13
    assert welcome == rules.WELCOME
    sandbox = Sandbox(tmp_path / "workspace.sandbox")
    connector, memory = Connector(tmp_path), Memory("x", sandbox.root_id, transport=sandbox)

    def create(parent, title, content=""):
        page = {"properties": {"title": title}, "content": content}
        arguments = {"parent": {"page_id": parent}, "pages": [page], "allow_async": False}
        return connector.call("notion-create-pages", arguments)["pages"][0]

    def create_file(path, content):
        return create(create(sandbox.root_id, path.split("/")[0] + "/")["id"], path, content)

    ledger = create_file("projects/ledger", f"{header}\n\n{facts}")
    rows = f"## projects/\n\n{row_text}".replace("PAGE_URL", ledger["url"])
    create(sandbox.root_id, "_index", rows)
    written = create(sandbox.root_id, "_conventions", conventions)

    assert memory.get("projects/ledger").content == f"{rules.EXAMPLE_HEADER.frontmatter}\n{facts}\n"
    (row,) = memory.list().rows
    assert (row.path, row.tags) == ("projects/ledger", ["billing", "q3"])
    assert (row.description, row.updated) == (rules.EXAMPLE_ROW.description, date(2026, 12, 25))
    assert audit(memory).errors == 0
    page = Document.from_blocks(memory.workspace.notion.tree(written["id"]))
    assert page.text == Document.from_blocks(to_blocks(rules.CONVENTIONS_PAGE)).text

    create_file("context/general", starter)
    assert memory.get("context/general").content == f"{rules.STARTER_HEADER.frontmatter}\n"

    assert quiet_line.startswith(housekeeping.QUIET_LINE)
    assert read_fact(no_tidy).day == rules.EXAMPLE_DAY
    assert [value for value, _ in read_fact(facts.split("\n")[0]).earlier] == ["€8,000", "€6,500"]

    create_file("journal/spending", rolled)
    create_file(rules.SHARED["part_path"], "- 2026-11-30 taxi: €2")
    assert [row.amount for row in upkeep.total(memory, "spending").sums] == [20]

    create_file("profiles/email", profile)
    assert memory.get("profiles/email").content.startswith("---\ndescription: How Noor writes")

    version = create(sandbox.root_id, rules.SHARED["kept_title"], kept)
    assert [block["type"] for block in memory.workspace.notion.tree(version["id"])] == ["code"]

    create_file("journal/taxis", rules.SHARED["note_example"])
    (figure,) = read_notes(memory.get("journal/taxis").body)
    assert figure == Note("2026-12-25", "taxi", "€18 to the airport")

    create_file("journal/ledger", f"- 2026-12-24 decision: Store amounts as integer cents\n{note}")
    create_file("digests/ledger", digest)
    notes = read_notes(memory.get("journal/ledger").body)
    assert notes[-1] == Note("2026-12-25", "decision", "Cutover moves to 7 September")
    assert not upkeep.digest(memory, "ledger")[0].changed


def test_what_the_library_writes_looks_as_the_skill_shows_it(tmp_path):
    sandbox = Sandbox(tmp_path / "workspace.sandbox")
    memory = Memory("x", sandbox.root_id, transport=sandbox)
    memory.init()
    saved = memory.update("projects/ledger", f"{rules.EXAMPLE_HEADER.frontmatter}\n- A fact")

    def fetch(page_id):
        return Connector(tmp_path).call("notion-fetch", {"id": page_id})["text"]

    assert examples("SKILL.md")[1] in fetch(saved.page_id)
    index = fetch(memory.workspace.top().system_page("_index").id)
    shape = re.sub(
        r'url="[^"]*"', 'url="PAGE_URL"', re.sub(r"\d{4}-\d\d-\d\d", "2026-12-25", index)
    )
    assert examples("SKILL.md")[2] in shape
