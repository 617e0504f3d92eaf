"""Reading a user's text from a file, a pipe or an argument."""

import codecs
import os
from pathlib import Path
from typing import BinaryIO

import webencodings

from napsac.errors import InvalidInput
from napsac.text.plain import MAX_FILE_BYTES, clean

# Other encodings spend up to four bytes on what UTF-8 spends one on.
MAX_RAW_BYTES = 4 * MAX_FILE_BYTES + 4
_NAME_IT = "Save it as UTF-8, or name its encoding, as in --encoding windows-1252."


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """Read bytes as their byte-order mark says, or else as `encoding`, by default UTF-8."""
    codec = known_encoding(encoding or "utf-8")
    try:
        text, _ = webencodings.decode(
            data, webencodings.Encoding(codec, codecs.lookup(codec)), errors="strict"
        )
    except UnicodeDecodeError as error:
        # The decoder is not given the mark, so its positions start after that.
        position = len(data) - len(error.object) + error.start + 1
        raise InvalidInput(
            f"{name} is not {encoding or error.encoding.upper()} text: "
            f"byte {position:,} is 0x{error.object[error.start]:02X}. {_NAME_IT}"
        ) from None
    # Old tools pad a file with NULs, or end it with Ctrl-Z.
    text = text.rstrip("\0").removesuffix("\x1a")
    if "\0" in text:
        raise InvalidInput(f"{name} holds NUL bytes, so it is not UTF-8 text. {_NAME_IT}")
    return clean(text)


def known_encoding(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise InvalidInput(f"There is no encoding {name!r}. Give one such as cp1250.") from None
    return codecs.lookup(name).name


def read_stream(stream: BinaryIO, name: str, encoding: str | None = None) -> str:
    data = stream.read(MAX_RAW_BYTES + 1)
    if len(data) > MAX_RAW_BYTES:
        raise InvalidInput(f"{name} is far over the 1 MB that a file holds. Split it up.")
    return decode(data, name, encoding)


def read_argument(text: str, encoding: str | None = None) -> str:
    """A command's argument can be in a code page too, as when a script pastes in a file."""
    return decode(os.fsencode(text), "The text", encoding)


def read_file(path: Path, encoding: str | None = None) -> str:
    try:
        with path.open("rb") as stream:
            return read_stream(stream, str(path), encoding)
    except OSError as error:
        raise InvalidInput(f"Cannot read {path}: {error.strerror}. Check the path.") from None
