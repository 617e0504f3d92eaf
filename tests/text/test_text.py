import io

import pytest

from napsac.errors import InvalidInput
from napsac.text.decoding import decode, read_file, read_stream
from napsac.text.folding import fold
from napsac.text.plain import (
    MAX_FILE_BYTES,
    check_size,
    one_line,
    printable,
    shorten,
)

TEXT = "# Café\n\nIt’s €5.\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
def test_files_as_editors_save_them(encoding, line_end):
    assert decode(TEXT.replace("\n", line_end).encode(encoding), "a.md") == TEXT


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Привет", "cp1251"),
        ("Dziękuję", "cp1250"),
        ("日本語", "shift_jis"),
        ("Café", "utf-16-le"),
        ("日本語", "iso-2022-jp"),
        ("It’s €5", "windows-1252"),
    ],
)
def test_a_named_encoding_is_used(text, encoding):
    assert decode(text.encode(encoding), "a.md", encoding) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_empty_file_is_empty_text(encoding):
    assert decode("".encode(encoding), "a.md") == ""


def test_a_byte_order_mark_wins_over_a_named_encoding():
    assert decode("Dziękuję".encode("utf-8-sig"), "a.md", "cp1250") == "Dziękuję"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("Привет".encode("cp1251"), "byte 1 is 0xCF"),
        ("Zoë ".encode() + b"caf\xe9 au lait", "byte 9 is 0xE9"),
        ("Zoë ".encode("utf-8-sig") + b"caf\xe9", "byte 12 is 0xE9"),
        ("Cafe".encode("utf-16-le"), "NUL bytes"),
    ],
)
def test_anything_else_is_refused_with_its_first_bad_byte(data, cause):
    with pytest.raises(InvalidInput, match=f"{cause}.*--encoding"):
        decode(data, "a.md")


@pytest.mark.parametrize("name", ["klingon", "base64", "rot13"])
def test_an_unknown_encoding_is_refused(name):
    with pytest.raises(InvalidInput, match="no encoding"):
        decode(b"text", "a.md", name)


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
