"""A zip reads as the folder would, in place and within limits."""

import zipfile

import pytest

from napsac.errors import InvalidInput
from napsac.pack import plan_migration
from napsac.pack.disk import zips
from tests.pack.helpers import actions, bodies, move_in, new_paths, read, write, zipped

NOTES = {"a.md": "One.", "work/Größe.md": "Two."}


def plan(world, folder, content, name="notes.zip"):
    return plan_migration(world.memory, write(folder, {name: content}) / name)


@pytest.mark.parametrize("wrapper", ["", "notes/", "vault-main/", "./"])
@pytest.mark.parametrize("slash", ["/", "\\"])
def test_the_zipped_folder_is_no_part_of_the_paths(blank, tmp_path, wrapper, slash):
    files = {(wrapper + name).replace("/", slash): text for name, text in NOTES.items()}
    files |= {"__MACOSX/notes/._a.md": "Metadata.", f"{wrapper}.git/x.md": "Git's."}
    result = plan(blank, tmp_path, zipped(files))
    assert new_paths(result) == {"a.md": "context/a", "work/Größe.md": "work/größe"}
    assert list(read(tmp_path)) == ["notes.zip"]


def test_a_standard_directory_is_never_taken_for_the_zipped_folder(blank, tmp_path):
    result = plan(blank, tmp_path, zipped({"projects/a.md": "One."}), "projects.zip")
    assert new_paths(result) == {"projects/a.md": "projects/a"}


def test_utf8_names_that_are_not_marked_as_such(blank, tmp_path):
    content = zipped({"a/zoXX.md": "One."}).replace(b"XX", "ë".encode())
    assert new_paths(plan(blank, tmp_path, content)) == {"a/zoë.md": "a/zoë"}


def test_names_in_a_code_page_need_it_named_and_utf8_text_stays_whole(blank, tmp_path):
    content = zipped({"XXXX/YYYY.md": "五月去成都。", "XXXX/ZZZZ.md": "周三开会。".encode("gbk")})
    # The bytes of 目录 alone would pass for UTF-8.
    for mark, name in {b"XXXX": "目录", b"YYYY": "旅行", b"ZZZZ": "会议"}.items():
        content = content.replace(mark, name.encode("gbk"))
    with pytest.raises(InvalidInput, match=r"names in notes\.zip are not UTF-8.*--encoding"):
        plan(blank, tmp_path, content)
    move_in(blank, tmp_path / "notes.zip", encoding="gbk")
    assert bodies(blank) == {"目录/旅行": "五月去成都。\n", "目录/会议": "周三开会。\n"}


def test_a_link_is_not_followed_and_a_zip_beside_notes_is_not_opened(blank, tmp_path):
    link = zipfile.ZipInfo("link.md")
    link.external_attr = 0o120777 << 16
    result = plan(blank, tmp_path, zipped({"a.md": "One.", link: "a.md", "old.zip": zipped(NOTES)}))
    assert actions(result) == {"a.md": "create", "link.md": "skip", "old.zip": "skip"}


def test_a_damaged_or_oversized_file_fails_alone(blank, tmp_path):
    files = {"a.md": "One.", "big.md": "x" * 5_000_000, zipfile.ZipInfo("bad.md"): "Stored."}
    result = plan(blank, tmp_path, zipped(files).replace(b"Stored.", b"Broken."))
    assert actions(result) == {"a.md": "create", "bad.md": "fail", "big.md": "fail"}


def nested(depth):
    return zipped({"inner.zip": nested(depth - 1)} if depth > 1 else NOTES)


def test_zips_nest_up_to_the_limit(blank, tmp_path):
    assert plan(blank, tmp_path, nested(zips.MAX_ZIP_DEPTH)).count("create") == 2


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (nested(zips.MAX_ZIP_DEPTH + 1), "nested over 3 zips"),
        (zipped({f"{at}.png": "" for at in range(11)}), "over 10 files"),
        (zipped({"a.md": "x" * 600_000, "b.md": "x" * 600_000}), "unpacks to over 1 MB"),
        (zipped(NOTES)[:-30], "not a whole zip"),
        (zipped(NOTES).replace(b"PK\1\2\x14\3\x14\0\0", b"PK\1\2\x14\3\x14\0\1"), "password"),
        (zipped({"a/b.md": "One.", "a//b.md": "Two.", "c.md": ""}), "a/b.md twice"),
    ],
    ids=["depth", "count", "size", "cut", "password", "twice"],
)
def test_what_cannot_be_read_is_refused_at_once(blank, tmp_path, monkeypatch, content, cause):
    monkeypatch.setattr(zips, "MAX_ZIP_ENTRIES", 10)
    monkeypatch.setattr(zips, "MAX_ZIP_BYTES", zips.MEGABYTE)
    with pytest.raises(InvalidInput, match=cause):
        plan(blank, tmp_path, content)
    assert not blank.wire.requests
