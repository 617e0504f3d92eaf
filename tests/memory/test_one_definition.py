"""Every command agrees on what is private, and on what to do about a page it cannot read."""

import pytest

from napsac import upkeep
from napsac.cli import run
from napsac.errors import NotionError
from napsac.markdown.document import Document
from napsac.pack import export_single, plan_migration
from napsac.sandbox import Sandbox
from tests.check.helpers import refuse
from tests.pack.helpers import actions, move_in, write
from tests.world import World

PRIVATE = {
    "plain": "---\nsync: false\n---\nSalary\n",
    "with a remark": "---\ntags: a\nsync: false (keep local)\n---\nSalary\n",
    "unreadable": "---\nsync: maybe\n---\nSalary\n",
    "nested": "---\ntopic: pay\nmeta:\n  sync: false\n---\nSalary\n",
    "on the next line": "---\nsync:\n  false\n---\nSalary\n",
    "closed with dots": "---\nsync: false\n...\nSalary\n",
    "unclosed": "---\ntags: a\nsync: false\n\nSalary\n",
    "toml": "+++\nsync = false\n+++\nSalary\n",
    "second block": "---\ntags: a\n---\n---\ntopic: b\nsync: false\n---\nSalary\n",
    "below a heading": "# Pay\n\n> sync: false\n\nSalary\n",
    "below a sentence": "Mine.\n\n> tags: a<br />sync: no\n\nSalary\n",
    "frontmatter below a heading": "# Pay\n\n---\nsync: false\n---\nSalary\n",
    "unreadable below a heading": "# Pay\n\n> tags: a<br>sync: no way\n\nSalary\n",
    "frontmatter below a sentence": "Mine.\n\n---\nsync: false\n---\nSalary\n",
    "appended among other keys": "Mine.\n\n---\n\nsync: false\nowner: me\n\n---\n\nSalary\n",
    "two keys below a sentence": "Mine.\n\n---\ntags: a\nsync: false\n---\nSalary\n",
    "a no below a sentence": "Mine.\n\n---\nsync: no\n---\nSalary\n",
    "a later bullet": "Salary\n\n- sync: false\n",
    "bold at the end": "Salary\n\n**sync: false**\n",
    "in a toggle": "Salary\n\n- Settings\n\n  > tags: a<br>sync: false\n",
    "in a callout": "Salary\n\n> 🔒 sync: false\n",
    "a first bullet": "- sync: false\n- Salary\n",
    "a comment": "<!-- sync: false -->\n\nSalary\n",
    "a full-width colon": "---\nsync：false\n---\nSalary\n",
    "code header below a heading": "# Pay\n\n```yaml\n---\nsync: false\n---\n```\n\nSalary\n",
}
OPEN = [
    "---\nsync: true\n---\nText\n",
    "# Sync: weekly meeting\n\nSync: no updates today\n",
    "Write `sync: false` to hide a file.\n",
    "```yaml\n---\nsync: false\n---\n```\n\nAn example.\n",
    "Settings\n\n```\n> sync: false\n```\n",
    "# Team\n\n> Sync: Mondays\n\n> sync: true\n",
    "Dropbox\n\n- sync: off\n",
    "Keys\n\n- `sync: false`\n- sync: false hides a file\n",
]


@pytest.mark.slow
@pytest.mark.parametrize("text", PRIVATE.values(), ids=PRIVATE)
def test_a_private_file_is_withheld_everywhere(world, tmp_path, text):
    (tmp_path / "in/p").mkdir(parents=True)
    (tmp_path / "in/p/pay.md").write_text(text)
    assert [item.action for item in plan_migration(world.memory, tmp_path / "in").items] == ["hold"]
    world.memory.update("p/pay", text)
    export_single(world.memory, tmp_path / "all.md")
    shown = world.memory.get().content + world.memory.list().content
    assert "Salary" not in shown + (tmp_path / "all.md").read_text()


@pytest.mark.parametrize("text", OPEN)
def test_talk_of_syncing_makes_no_file_private(text):
    assert not Document.from_text(text).private


def test_a_private_journals_digest_is_private_at_once(world):
    upkeep.note(world.memory, "health", "Diagnosis pending")
    upkeep.digest(world.memory)
    world.memory.update("journal/health", "---\nsync: false\n---", append=True)
    assert world.memory.get("digests/health").content.count("sync: false") == 1


def test_so_is_it_when_a_person_makes_the_journal_private(world, tmp_path):
    upkeep.note(world.memory, "health", "Diagnosis pending")
    upkeep.digest(world.memory)
    header = world.notion.children(world.id_of("journal/health"))[0]
    world.notion.update(header["id"], {"quote": {"rich_text": [{"text": {"content": "sync: no"}}]}})
    export_single(world.memory, tmp_path / "all.md")
    assert "Diagnosis" not in world.memory.get().content + (tmp_path / "all.md").read_text()


@pytest.fixture
def one_refused(world):
    world.memory.update("p/open", "Readable")
    refuse(world, world.memory.update("p/shut", "Hidden").page_id)
    return world.cold()


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        lambda memory: memory.get(),
        lambda memory: memory.update(None, "A new fact"),
        lambda memory: memory.search("readable"),
        lambda memory: upkeep.plan_prune(memory),
        lambda memory: upkeep.forget(memory, "p/open"),
        lambda memory: upkeep.move(memory, "p/open", "p/moved"),
    ],
)
def test_every_reader_of_all_files_goes_on_and_names_a_refused_page(one_refused, command):
    assert "p/shut" in command(one_refused).warning


def test_a_refused_directory_is_named_by_readers_and_stops_writers(world):
    world.memory.update("p/open", "Readable")
    refuse(world, world.id_of("context/"))
    joined = world.memory.get()
    assert "Readable" in joined.content and "context/" in joined.warning
    with pytest.raises(NotionError, match="context/"):
        world.memory.get("context/general")


def test_a_dry_run_of_init_claims_no_repair(tmp_path, capsys):
    local = World(Sandbox(tmp_path / "a.sandbox"))
    local.memory.init()
    local.add_page(local.id_of("context/"), "context/typed", "By a person")
    assert run(["init", "--dry-run", "--sandbox", str(tmp_path / "a.sandbox")]) == 0
    assert capsys.readouterr().err == "Would mend _index.\n"


@pytest.mark.parametrize("into", [None, "old"])
def test_a_migration_withholds_the_digest_of_a_private_journal(world, tmp_path, into):
    files = {"journal/t.md": PRIVATE["plain"], "digests/t.md": "Salary\n", "digests/u.md": "Tea\n"}
    source = write(tmp_path, files)
    assert actions(move_in(world, source, into=into)) == {
        "journal/t.md": "hold",
        "digests/t.md": "hold",
        "digests/u.md": "create",
    }
    assert move_in(world, source, into=into, include_private=True).verified == 3
    assert "Salary" not in world.memory.get().content + world.memory.list().content


def test_a_plan_says_that_an_overwritten_page_stays_private(world, tmp_path):
    world.memory.update("p/pay", PRIVATE["plain"])
    plan = plan_migration(world.memory, write(tmp_path, {"p/pay.md": "Open"}), overwrite=True)
    assert "it stays private" in plan.items[0].reason
