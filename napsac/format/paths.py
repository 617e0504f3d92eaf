"""Memory paths: what is valid, and the valid spelling of what is not."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import count

from napsac.errors import InvalidInput
from napsac.format.addresses import find_page_id, linked_page_id, page_url
from napsac.text.plain import clean, printable

INDEX = "_index"
CONVENTIONS = "_conventions"
ARCHIVE = "_archive"
SYSTEM_PAGES = (INDEX, CONVENTIONS, ARCHIVE)
GENERAL = "context/general"
PREFERENCES = "context/preferences"
SHARED_MEMORIES = "context/shared-memories"
PROFILES = "profiles/"
NOW = "now/"
JOURNAL = "journal/"
DIGESTS = "digests/"
MAX_PATH_LENGTH = 200
# Symbols that tell one name from another, as in C++, C#, A* and .NET, are spelled as words.
_SYMBOL_WORDS = {
    "+": "plus",
    "#": "sharp",
    "*": "star",
    ".": "dot",
    "%": "percent",
    "@": "at",
    "$": "dollar",
    "€": "euro",
    "£": "pound",
    "¥": "yen",
}
_SPOKEN_SYMBOL = re.compile(r"[+%@$€£¥]|(?<=[^\W_])[#*](?![\w*])|(?<!\S)\.(?=[^\W\d_])")
# How an earlier part of a journal ends. A second part of one day is numbered.
_PART = re.compile(r"/until-\d{4}-\d\d-\d\d(?:-\d{1,3})?$")
_BARE_ID = re.compile(r"[0-9a-f]{8}(?:-?[0-9a-f]{4}){4}[0-9a-f]{8}", re.IGNORECASE)
# Marks that a valid spelling drops, though they may be all that tells two names apart.
_TELLING_MARK = re.compile(
    r"""
      (?<=\w) -+ (?![\w-])                # c--
    | (?<![^\s/]) - (?=\d)                # -40
    | [#*＃＊] (?!\d)                      # #c, but not issue #12
    | (?<![^/]) [(\[{] (?=[^/]*[)\]}](?![^/]))  # (app), [id]: around a whole name
    | (?<![^\s/]) _+ | _+ (?![^\s/])      # _draft, class_
    | (?<=(?<![^\s/])\w) [!?&'’′″]+ (?![^\s/])  # f', n!: after one letter, it is no punctuation
    """,
    re.VERBOSE,
)


def normal(text: str) -> str:
    return unicodedata.normalize("NFC", text.strip())


def without_suffix(path: str) -> str:
    path = normal(path)
    return path[:-3] if path.lower().endswith(".md") else path


def directory_of(path: str) -> str:
    """The top directory, with its slash."""
    return path.partition("/")[0] + "/"


def name_of(path: str) -> str:
    return path.rpartition("/")[2]


def _with_symbols_spelled(text: str) -> str:
    """Numerals such as ² and Ⅳ become plain digits and letters."""
    text = _SPOKEN_SYMBOL.sub(lambda symbol: f" {_SYMBOL_WORDS[symbol[0]]} ", text)
    return "".join(
        f" {unicodedata.normalize('NFKC', char)} "
        if unicodedata.category(char) in ("No", "Nl")
        else char
        for char in text
    )


@lru_cache(maxsize=16384)
def slug(text: str) -> str:
    """The valid spelling of one segment. Empty if it has no letter or digit."""
    kept = ["-"]
    for char in unicodedata.normalize("NFC", _with_symbols_spelled(text).lower()):
        category = unicodedata.category(char)
        is_mark = category[0] == "M"
        if category in ("Ll", "Lo", "Lm", "Nd") or (is_mark and kept[-1] != "-"):
            kept.append(char)
        elif char not in "'’" and kept[-1] != "-":
            kept.append("-")
    return unicodedata.normalize("NFC", "".join(kept).strip("-"))


@lru_cache(maxsize=16384)
def respell(path: str) -> str:
    """The valid spelling of every segment, without adding a directory."""
    segments = without_suffix(path).replace("\\", "/").split("/")
    return "/".join(filter(None, map(slug, segments)))


def _dropped_symbols(path: str) -> list[str]:
    unspoken = "/".join(map(_with_symbols_spelled, without_suffix(path).split("/")))
    symbols = [char for char in unspoken if unicodedata.category(char)[0] == "S"]
    return symbols + _TELLING_MARK.findall(unspoken)


def means(given: str, path: str) -> bool:
    """Whether a name that a caller gave can stand for a file's path.

    Case, spacing and ordinary punctuation may differ, but it may bring no symbol of its own.
    """
    if respell(given) != respell(path):
        return False
    symbols = _dropped_symbols(given)
    return not symbols or symbols == _dropped_symbols(path)


def valid_directory(path: str) -> str:
    return f"{slug(path.partition('/')[0]) or 'untitled'}/"


def valid_spelling(path: str) -> str:
    spelled = respell(path)[: MAX_PATH_LENGTH - 20].rstrip("-/") or "untitled"
    return spelled if "/" in spelled else f"context/{spelled}"


def with_numbers(path: str) -> Iterator[str]:
    """The path, then `path-2`, `path-3` and so on without end, for finding one that is free."""
    yield path
    for number in count(2):
        yield f"{path}-{number}"


def is_valid(path: str) -> bool:
    return "/" in path and len(path) <= MAX_PATH_LENGTH and respell(path) == path


def is_under(path: str, directory: str) -> bool:
    """Whether a path, however spelled, is in a valid directory. Every path is under ""."""
    return not directory or respell(path).startswith(directory)


def is_directory(path: str) -> bool:
    return path.strip().endswith("/") and not page_named_by(path)


def is_in(path: str, directory: str) -> bool:
    """Whether a file's path begins with a directory as a caller gave it."""
    depth = respell(directory).count("/") + 1
    segments = path.split("/")
    return len(segments) > depth and means(directory, "/".join(segments[:depth]))


def is_archived(title: str) -> bool:
    return title.startswith(f"{ARCHIVE}/")


def journal_of(path: str) -> str | None:
    """The journal that a file is, or is an earlier part or the digest of. None for any other."""
    valid = respell(path)
    if valid.startswith(DIGESTS):
        return JOURNAL + valid.removeprefix(DIGESTS)
    if not valid.startswith(JOURNAL):
        return None
    return JOURNAL + _PART.sub("", valid.removeprefix(JOURNAL))


def is_earlier_part(path: str) -> bool:
    return is_under(path, JOURNAL) and journal_of(path) != respell(path)


def is_part_of(path: str, whole: str) -> bool:
    """Whether it is titled as an earlier part of that file, in any directory."""
    valid = respell(path)
    return valid != whole and _PART.sub("", valid) == whole


def digest_of(path: str) -> str | None:
    """Where the digest of a journal, or of one of its parts, is. None for any other file."""
    journal = journal_of(path) if is_under(path, JOURNAL) else None
    return DIGESTS + journal.removeprefix(JOURNAL) if journal else None


def refuse_system_page(path: str) -> None:
    if path.partition("/")[0].lower() in SYSTEM_PAGES:
        raise InvalidInput(f"{path} is a system page. Use a path such as {GENERAL}.")


def page_named_by(path: str) -> str | None:
    """The page's id, if a caller gave its link or its id in place of a path."""
    path = path.strip()
    return find_page_id(path) if _BARE_ID.fullmatch(path) else linked_page_id(path)


def as_given(path: str) -> str:
    """A caller's path or link, ready to look up. What can never name a file is refused at once."""
    if identifier := page_named_by(path):
        return page_url(identifier)
    path = without_suffix(clean(path))
    refuse_system_page(path)
    climbs = ".." in path.replace("\\", "/").split("/")
    if climbs or not path or printable(path) != path or "\n" in path:
        require_valid(path)
    return path


def require_valid(path: str) -> None:
    if not is_valid(path):
        raise InvalidInput(
            f"{path[:MAX_PATH_LENGTH]!r} is not a valid path (directory/name in lower-case "
            f"letters, digits and hyphens, at most {MAX_PATH_LENGTH} characters). "
            f"Try {valid_spelling(path)}."
        )


def names_directory(title: str, directories: Collection[str]) -> bool:
    """Whether a title begins with one of these directories, however it is capitalised."""
    head, slash, rest = title.partition("/")
    return bool(slash and rest.strip()) and f"{slug(head)}/" in directories


def path_for(title: str, directory: str, directories: Collection[str]) -> str:
    """The path of a page in a directory. People often leave the prefix out of a title."""
    if is_valid(title) or names_directory(title, directories):
        return title
    return directory + (title or "untitled")
