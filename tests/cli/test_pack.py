import json

import pytest

from tests.pack.helpers import PACK_INDEX, front, read, write
from tests.world import Outage


@pytest.fixture
def source(tmp_path):
    files = {"a/My Notes.md": "Fact.\n", "a/shut.md": front("sync: no"), "index.md": PACK_INDEX}
    return write(tmp_path / "in", files)


def test_a_dry_run_shows_the_plan(napsac, blank, source):
    outcome = napsac("migrate", source, "--dry-run")
    assert [" ".join(line.split()) for line in outcome.out.splitlines()] == [
        "create a/My Notes.md -> a/my-notes renamed to a valid path",
        "hold a/shut.md -> a/shut sync: no; --include-private moves it too",
        "skip index.md PACK's generated index",
    ]
    assert outcome.code == 0 and not blank.wire.writes


@pytest.mark.slow
def test_it_asks_before_writing(napsac, blank, source):
    unasked = napsac("migrate", source)
    assert unasked.code == 1 and "Pass --yes" in unasked.err
    assert napsac("migrate", source, stdin="n\n", terminal=True).code == 1
    assert not blank.wire.writes
    agreed = napsac("migrate", source, stdin="y\n", terminal=True)
    assert agreed.code == 0 and "1 page written, 1 held, 1 skipped; 1 verified." in agreed.out
    assert napsac("migrate", source).code == 0


@pytest.mark.slow
def test_it_asks_even_when_only_the_index_is_behind(napsac, world, source):
    napsac("migrate", source, "--yes")
    world.add_page(world.id_of("a/"), "a/by-hand", "Fact.")
    world.wire.requests.clear()
    assert napsac("migrate", source).code == 1
    assert not world.wire.writes


@pytest.mark.slow
def test_exit_codes_and_json(napsac, world, source):
    world.memory.update("a/my-notes", "Theirs.")
    assert napsac("migrate", source, "--yes").code == 2
    report = napsac("migrate", source, "-y", "--overwrite", "--include-private", "--format", "json")
    assert [item["action"] for item in report.json["items"]] == ["overwrite", "create", "skip"]
    assert report.json["verified"] == 2
    assert napsac("migrate", write(source, {"a/bad.md": b"\0\xff\0"}), "--yes").code == 1
    assert napsac("migrate", source / "missing", "--yes").is_error("no file or folder")
    assert napsac("migrate", "", "--dry-run").is_error("empty")


def test_ctrl_c_says_how_to_go_on(napsac, blank, source):
    blank.wire.outage = Outage(4, applied=True, for_good=True, error=KeyboardInterrupt())
    outcome = napsac("migrate", source, "--yes")
    assert outcome.code == 130 and "Interrupted." in outcome.err and "finishes it" in outcome.err


@pytest.mark.slow
def test_export(napsac, source, tmp_path):
    napsac("migrate", source, "--yes", "--include-private")
    out = tmp_path / "out"
    assert napsac("export", out, "--dry-run").code == 0 and not out.exists()
    assert napsac("export", out).err == f"Exported 2 files to {out}.\n"
    assert read(out).keys() == read(source).keys()
    assert napsac("export", out).is_error("--force", code=2)
    assert napsac("export", out, "--force").code == 0
    assert "`sync: false`: a/shut" in napsac("export", "--single", tmp_path / "all.md").err
    assert napsac("export").is_error("--single")
    assert napsac("export", "", "--dry-run").is_error("--single")
    assert napsac("export", out / "index.md").is_error("is a file")


def test_the_plan_names_the_format_and_holds_back_a_key(napsac, blank, tmp_path):
    key = "ghp_" + "a1B2" * 9
    write(tmp_path, {"all.json": json.dumps({"results": [{"memory": f"Deploys with {key}"}]})})
    outcome = napsac("migrate", tmp_path / "all.json", "--dry-run", "--into", "work")
    assert "is Mem0's export." in outcome.err and "-> work/context/mem0" in outcome.out
    assert outcome.out.startswith("hold") and "a GitHub token" in outcome.out
    assert key not in outcome.out + outcome.err and not blank.wire.writes
    assert "1 held" in napsac("migrate", tmp_path / "all.json", "--yes").out
    assert not any(key.encode() in request.content for request in blank.wire.writes)
    assert "1 verified" in napsac("migrate", tmp_path / "all.json", "--yes", "--include-keys").out
    assert "1 unchanged" in napsac("migrate", tmp_path / "all.json").out


@pytest.mark.slow
@pytest.mark.parametrize("told", [{"stdin": "y\n", "terminal": True}, {}], ids=["asked", "force"])
def test_it_goes_past_a_free_teams_blocks_only_when_told_to(napsac, blank, tmp_path, told):
    source = write(tmp_path, {"a/long.md": "- line\n" * 1001})
    assert "(about 1,0" in napsac("migrate", source, "--dry-run").err
    refused = napsac("migrate", source, "--yes")
    assert refused.code == 1 and "--force" in refused.err and not blank.wire.writes
    assert napsac("migrate", source, *([] if told else ["--yes", "--force"]), **told).code == 0


@pytest.mark.slow
def test_backup(napsac, source, tmp_path):
    napsac("migrate", source, "--yes", "--include-private")
    file = tmp_path / "memory.zip"
    assert napsac("backup", file, "--dry-run").code == 0 and not file.exists()
    assert napsac("backup", file).err == f"Backed up 3 files (7 pages in all) to {file}.\n"
    assert "a/shut" in napsac("backup", file, "--format", "json").json["files"]
    assert "7 unchanged" in napsac("migrate", file).out
    napsac("forget", "a/shut")
    assert "1 page written" in napsac("migrate", file, "--only", "a/shut", "--yes").out
    assert napsac("migrate", source, "--only", "a/shut").is_error("from a backup")
    assert napsac("backup", source / "index.md").is_error("--force", code=2)
    assert napsac("backup", source, "--force").is_error("no file")
    assert napsac("backup", "").is_error("empty")
