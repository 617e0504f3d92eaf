import pytest

from napsac.errors import Conflict, InvalidInput
from napsac.pack import export, export_single
from napsac.pack.disk.file_names import FileNames
from napsac.upkeep import forget
from tests.pack.helpers import front, move_in, read, write
from tests.world import DAY


def test_no_title_leads_outside_or_breaks_on_windows(world, tmp_path):
    titles = {
        "context/../../../up": "context/up.md",
        "C:\\Windows\\x": "context/c/windows/x.md",
        "context/con": "context/con_.md",
        "context/aux/a?*": "context/aux_/a.md",
        "context/Twin": "context/twin.md",
        "context/twin": "context/twin-2.md",
        "legacy/kept": "legacy_/kept.md",
        "context/" + "語" * 300: "context/" + "語" * 60 + ".md",
    }
    for title, name in titles.items():
        world.add_page(world.id_of("context/"), title, f"For {name[:12]}")
    export(world.memory, tmp_path / "a" / "b" / "out")
    assert set(read(tmp_path)) == {f"a/b/out/{name}" for name in (*titles.values(), "index.md")}


@pytest.mark.parametrize(
    ("path", "original", "name"),
    [
        ("a/b-c", "A/B c.md", "A/B c.md"),
        ("a/b-2", "a/B.md", "a/B.md"),
        ("a/moved", "a/B.md", "a/moved.md"),
        ("untitled/x", "../x.md", "untitled/x.md"),
        ("untitled/tmp/x", "/tmp/x.md", "untitled/tmp/x.md"),
        ("context/x", "..\\x.md", "context/x.md"),
        ("c/x", "C:/x.md", "c/x.md"),
        ("git/hooks/x", ".git/hooks/x.md", "git/hooks/x.md"),
        ("a/x", "a/x.sh", "a/x.md"),
        ("a/x", "a./x.md", "a/x.md"),
        ("a/x", "a/\u202ex.md", "a/x.md"),
        ("a/nul", "a/NUL.md", "a/nul_.md"),
        ("context/index", "INDEX.md", "context/index.md"),
        ("index-md/x", "index.md/x.md", "index-md/x.md"),
    ],
)
def test_an_original_name_is_used_only_when_safe(path, original, name):
    assert FileNames().claim(path, original) == name


def test_case_twins_both_come_out(blank, tmp_path):
    source = write(tmp_path / "in", {"a/Notes.md": "Upper.\n", "a/notes.md": "Lower.\n"})
    if len(read(source)) < 2:
        pytest.skip("this file system ignores case")
    move_in(blank, source)
    assert export(blank.memory, tmp_path / "out").files == ["a/notes-2.md", "a/notes.md"]
    assert (tmp_path / "out/a/notes-2.md").read_text() == "Upper.\n"


@pytest.fixture
def memory(world):
    world.memory.update("a/open", front("topic: A | B", "tags: [x, y]", body="Open.\n"))
    world.memory.update("b/shut", front("sync: No", body="Shut.\n"))
    return world.memory


def test_the_index_is_packs(memory, tmp_path):
    export(memory, tmp_path)
    index = (tmp_path / "index.md").read_text()
    assert index.startswith("---\nversion: 2\nfile_count: 2\n")
    assert "sync_order:\n  - a/open.md\n  - b/shut.md\n" in index
    assert "| open.md | A \\| B | x, y |" in index


def test_only_its_owner_can_read_a_private_file(memory, tmp_path):
    memory.update("journal/health", front("sync: false", body="- 2026-12-25 note: Slept badly"))
    memory.update("journal/health/until-2026-11-30", "- 2026-11-30 note: Slept well")
    write(tmp_path, {"b/shut.md": "From an earlier export."})
    export(memory, tmp_path, force=True)
    is_shut = {name: (tmp_path / name).stat().st_mode & 0o077 == 0 for name in read(tmp_path)}
    assert len(is_shut) == 5 and all(is_shut[name] for name in is_shut if name != "a/open.md")


def test_nothing_is_overwritten_without_force(memory, tmp_path):
    write(tmp_path, {"b/shut.md": "Mine.", "other.md": "Mine."})
    with pytest.raises(Conflict, match="--force"):
        export(memory, tmp_path)
    export(memory, tmp_path, force=True, dry_run=True)
    assert read(tmp_path) == {"b/shut.md": b"Mine.", "other.md": b"Mine."}
    export(memory, tmp_path, force=True)
    assert set(read(tmp_path)) == {"a/open.md", "b/shut.md", "index.md", "other.md"}
    assert b"Shut." in read(tmp_path)["b/shut.md"]


def test_force_replaces_a_link_and_not_its_target(memory, tmp_path):
    write(tmp_path, {"target": "Mine.", "out/a/other": ""})
    (tmp_path / "out/a/open.md").symlink_to(tmp_path / "target")
    export(memory, tmp_path / "out", force=True)
    assert (tmp_path / "target").read_text() == "Mine."
    assert "Open." in (tmp_path / "out/a/open.md").read_text()


@pytest.mark.slow
@pytest.mark.parametrize(
    "obstruct",
    [
        lambda out: (out / "b").symlink_to(out.parent),
        lambda out: (out / "b").symlink_to("b"),
        lambda out: (out / "b").touch(),
        lambda out: (out / "index.md").mkdir(),
    ],
    ids=["link", "loop", "file", "folder"],
)
def test_what_is_in_the_way_stops_it_before_the_first_file(memory, tmp_path, obstruct):
    (tmp_path / "out").mkdir()
    obstruct(tmp_path / "out")
    with pytest.raises(InvalidInput, match="Choose another place"):
        export(memory, tmp_path / "out", force=True)
    assert not (tmp_path / "out/a").exists() and not (tmp_path / "shut.md").exists()


def test_an_edit_after_the_import_renews_the_ttl_for_pack_too(blank, tmp_path):
    move_in(blank, write(tmp_path / "in", {"a/b.md": front("updated: 2026-01-01", "ttl: 9d")}))
    blank.wait(DAY)
    blank.memory.update("a/b", "More.", append=True)
    export(blank.memory, tmp_path / "out")
    assert (
        (tmp_path / "out/a/b.md")
        .read_text()
        .startswith(front("updated: 2026-12-26", "ttl: 9d", body=""))
    )


def test_single_joins_all_but_private_files(memory, tmp_path):
    memory.update("b/nested", front("meta:", "  sync: false"))
    result = export_single(memory, tmp_path / "all.md")
    assert (result.files, result.left_out) == (["a/open"], ["b/nested", "b/shut"])
    assert read(tmp_path) == {"all.md": b"# a/open\n\nOpen.\n"}
    with pytest.raises(Conflict):
        export_single(memory, tmp_path / "all.md")
    with pytest.raises(InvalidInput, match="no file"):
        export_single(memory, tmp_path, force=True)


def test_files_left_from_an_earlier_export_are_named(memory, tmp_path):
    write(tmp_path, {"README.md": "Mine.", ".git/notes.md": "Git's."})
    assert export(memory, tmp_path).warning is None
    forget(memory, "a/open")
    assert "earlier export: a/open.md." in export(memory, tmp_path, force=True).warning
