"""Cleaning text for pages, and shortening it for messages and terminals."""

import re
from collections.abc import Iterable

from napsac.errors import InvalidInput

MAX_FILE_BYTES = 1_048_576
_LONGEST_LISTING = 2000

_UNSENDABLE = re.compile("[\0\ud800-\udfff]")
_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def clean(text: str) -> str:
    """Drop byte-order marks, unify line ends, and replace what JSON cannot carry."""
    text = text.lstrip("\ufeff")
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return _UNSENDABLE.sub("\ufffd", text)


def check_size(text: str) -> None:
    size = len(text.encode())
    if size > MAX_FILE_BYTES:
        raise InvalidInput(
            f"The content is {size:,} bytes and a file holds at most {MAX_FILE_BYTES:,} (1 MB). "
            "Split it into several files."
        )


def printable(text: str) -> str:
    """Spell out control codes, so that page text cannot drive a terminal."""
    return _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def one_line(text: str) -> str:
    return " ".join(_CONTROL.sub(" ", text).split())


def shorten(text: str, length: int) -> str:
    if len(text) <= length:
        return text
    head = text[: length - 1]
    at_word = head.rpartition(" ")[0]
    return (at_word if len(at_word) > length // 2 else head).rstrip(" ,;:") + "…"


def listing(names: Iterable[str], separator: str = ", ") -> str:
    """Many names in one message."""
    return shorten(separator.join(names), _LONGEST_LISTING)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
