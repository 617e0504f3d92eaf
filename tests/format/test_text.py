import io

import pytest

from napsac.errors import InvalidInput
from napsac.format.files import read_file, read_stream
from napsac.format.text import (
    MAX_FILE_BYTES,
    check_size,
    decode,
    fold,
    one_line,
    printable,
    shorten,
)

TEXT = "# Café\n\nIt’s €5.\n"


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
def test_files_as_editors_save_them(encoding, line_end):
    assert decode(TEXT.replace("\n", line_end).encode(encoding), "a.md") == TEXT


@pytest.mark.parametrize(
    "data",
    [
        "ok\nПривет".encode("cp1251"),
        "ok\nİstanbul ağaç".encode("cp1254"),
        "ok\nmała".encode("cp1250"),
        "ok\n日本語".encode("shift_jis"),
        "ok é\n".encode() + "é".encode("cp1252"),
    ],
)
def test_an_unknown_encoding_is_refused_by_line_and_not_guessed(data):
    with pytest.raises(InvalidInput, match=r"a\.md is not UTF-8 text \(line 2\)"):
        decode(data, "a.md")


def test_what_is_not_text_or_is_too_large(tmp_path):
    with pytest.raises(InvalidInput, match="NUL"):
        decode(b"one\0\0two", "a.md")
    with pytest.raises(InvalidInput, match="1 MB"):
        read_stream(io.BytesIO(b"x" * 5 * MAX_FILE_BYTES), "stdin")
    with pytest.raises(InvalidInput, match="1 MB"):
        check_size("é" * (MAX_FILE_BYTES // 2 + 1))
    with pytest.raises(InvalidInput, match="Cannot read"):
        read_file(tmp_path / "missing.md")


def test_control_codes_are_spelled_out_or_dropped():
    assert printable("a\x1b[2J\r\x9b\u202e\t\né") == "a\\x1b[2J\\r\\x9b\\u202e\t\né"
    assert one_line(" a\x1b\n\u2028b ") == "a b"


def test_shorten_cuts_at_a_word():
    assert shorten("one two three", 13) == "one two three"
    assert shorten("one two, three", 12) == "one two…"


def test_fold_drops_accents_but_not_other_scripts_marks():
    assert fold("Größe ØRSTED Cafe\u0301 がぎ") == "grosse orsted cafe がぎ"
