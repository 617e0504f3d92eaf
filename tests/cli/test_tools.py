import re
import sys

import pytest

LEDGER = "---\ndescription: Ledger\ntags: billing, q3\n---\n- Cutover 7 September\n"
JSON = ("--format", "json")


@pytest.fixture
def ledger(world):
    world.memory.update("projects/ledger", LEDGER)
    world.wire.requests.clear()


@pytest.mark.slow
def test_init(napsac, blank, monkeypatch):
    monkeypatch.delenv("NAPSAC_ROOT")
    link = f"https://www.notion.so/team/Memory-{blank.root.replace('-', '')}?pvs=4"
    assert "Would create" in napsac("init", link, "--dry-run").err
    assert not blank.wire.writes
    first = napsac("init", link)
    assert first.out == f"NAPSAC_ROOT={blank.root}\n" and "_conventions" in first.err
    again = napsac("init", link, *JSON).json
    assert again == {"root_page_id": blank.root, "status": "unchanged", "created": []}


@pytest.mark.slow
def test_list(napsac, ledger):
    line = "- projects/ledger — Ledger · tags: billing, q3 · 2026-12-25\n"
    assert napsac("list", "--dir", "projects") == (0, line, "")
    assert napsac("list", "--tag", "q3", *JSON).json == [
        {
            "path": "projects/ledger",
            "description": "Ledger",
            "tags": ["billing", "q3"],
            "topic": "ledger",
            "updated": "2026-12-25",
            "expired": False,
        }
    ]
    assert napsac("list", "--topic", "none") == (0, "", "No file matches.\n")
    assert napsac("list", "--tag", "bill", *JSON).json == []


@pytest.mark.slow
def test_get(napsac, ledger):
    assert napsac("get", "projects/ledger.md") == (0, LEDGER, "")
    assert napsac("get", "ledger", "--no-frontmatter").out == "- Cutover 7 September\n"
    assert "# projects/ledger\n\n- Cutover" in napsac("get").out
    output = napsac("get", "projects/ledger", *JSON).json
    assert output["content"] == LEDGER and {"sha", "updated_at", "page_id"} < set(output)


@pytest.mark.slow
def test_search(napsac, ledger):
    assert napsac("search", "when", "is", "cutover").out.startswith("projects/ledger\n    ")
    (hit,) = napsac("search", "cutover", *JSON).json["results"]
    assert set(hit) == {"path", "topic", "tags", "snippet", "score"}
    assert napsac("search", "zebra") == (0, "", 'Warning: No file has "zebra".\nNo file matches.\n')


@pytest.mark.slow
def test_update(napsac, world, tmp_path, kept):
    assert napsac("update", "a/b", "-m", "Why", stdin="- one") == (
        0,
        "",
        "Saved a/b: a new file.\n",
    )
    assert napsac("update", "a/b", "--file", "-", stdin="- one").err == "a/b is unchanged.\n"
    (tmp_path / "more.md").write_text("- two")
    napsac("update", "a/b", "--append", "--file", tmp_path / "more.md")
    output = napsac("update", "a/b", "--replace", "- one", "- first", *JSON).json
    assert set(output) == {"path", "page_id", "sha", "index_updated"}
    assert world.memory.get("a/b").content == "- first\n- two\n"
    assert napsac("update", "a/b", "--sha", output["sha"], stdin="New.").err == (
        "Warning: This removed or changed 2 lines, which an undo brings back.\n"
        "Saved a/b: 1 line added, 2 removed. `napsac undo a/b` takes it back.\n"
    )
    assert not list(kept.glob("*.md"))
    assert napsac("update", "a/b", "--sha", output["sha"], stdin="Newer.").is_error(code=2)


def test_a_dry_run_shows_a_diff(napsac, world, ledger):
    outcome = napsac("update", "projects/ledger", "--replace", "7", "9", "--dry-run")
    assert "-- Cutover 7 September\n+- Cutover 9 September\n" in outcome.out
    assert not world.wire.writes


@pytest.mark.slow
@pytest.mark.parametrize(
    "data",
    [LEDGER.encode("utf-8-sig"), LEDGER.encode("utf-16"), f"\n{LEDGER}".replace("\n", "\r\n")],
)
def test_stdin_in_any_encoding(napsac, ledger, data):
    assert "unchanged" in napsac("update", "projects/ledger", stdin=data).err


def test_the_cli_has_no_response_budget(napsac, world):
    world.memory.update("a/long", "word " * 20_000)
    assert napsac("get").out.count("word") == 20_000


@pytest.mark.slow
def test_options_go_before_or_after_the_command(napsac, world, tmp_path, monkeypatch):
    sandbox = ("--sandbox", tmp_path / "local.db")
    assert napsac(*sandbox, "init").code == 0
    assert napsac("update", "a/local", *sandbox, stdin="Fact.").code == 0
    monkeypatch.delenv("NAPSAC_ROOT")
    assert napsac("--root", world.root, "list") == napsac("list", "--root", world.root)
    assert napsac("list", "--root", world.root).out.startswith("- context/general")
    monkeypatch.setenv("NAPSAC_SANDBOX", str(sandbox[1]))
    assert napsac("get", "a/local").out == "Fact.\n"


@pytest.mark.slow
def test_page_text_cannot_drive_a_terminal(napsac, world, monkeypatch):
    codes = "\x1b]0;x\x07\x9b\u202e"
    text = f"---\ndescription: a{codes}\n---\n```\nalarm {codes}\n```\n"
    world.memory.update("a/b", text)
    assert napsac("get", "a/b").out == napsac("get", "a/b", *JSON).json["content"] == text
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    for arguments in (
        ["get"],
        ["get", "a/b"],
        ["get", "a/b", *JSON],
        ["list"],
        ["search", "alarm"],
    ):
        out = napsac(*arguments).out
        assert out and not re.search("[\x1b\x07\x9b\u202e]", out), arguments
    assert "\x1b" not in napsac("update", "a/b", "--dry-run", stdin="New.").out


@pytest.mark.slow
def test_an_argument_in_a_code_page_is_read_as_a_file_would_be(napsac, world):
    world.memory.update("a/b", "Tea")
    latin = b"Caf\xe9".decode(errors="surrogateescape")
    for command in (("update", "a/b", "--replace", "Tea", latin), ("note", "home", latin)):
        assert "byte 4 is 0xE9" in napsac(*command).err
        assert napsac(*command, "--encoding", "windows-1252").code == 0
    assert world.memory.get("a/b").content == "Café\n"
    assert world.memory.get("journal/home").content.endswith("Café\n")
    napsac("note", "home", b"Dzi\xeaki".decode(errors="surrogateescape"), "--encoding", "cp1250")
    assert world.memory.get("journal/home").content.endswith("Dzięki\n")
