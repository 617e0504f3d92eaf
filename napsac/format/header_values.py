"""What a header's value means. A value that is valid YAML in quotation marks is read as YAML."""

import json
import re

from napsac.text.plain import clean

_QUOTED = r"""(?:"(?:[^"\\]|\\.)*+"|'(?:[^']|'')*+')"""
_QUOTED_VALUE = re.compile(rf"({_QUOTED})(?: +#.*)?", re.DOTALL)
_BRACKETED = re.compile(r"\[(.*)\](?: +#.*)?")
_ITEM = re.compile(rf"\s*+(?:({_QUOTED})\s*+(?=[,，、]|$)|([^,，、]+))")
_HASHTAGS = re.compile(r"(?:#(?:\[\[[^\[\]]+\]\]|[^\s#,\[][^\s,]*+)(?:[\s,]++|$))++")
_HASHTAG = re.compile(r"#(?:\[\[([^\]]+)\]\]|([^\s,]+))")
_PLAIN = re.compile(r"\w[\w .,'()/&+-]*(?<! )")


def unquoted(value: str) -> str:
    """The text inside quotation marks, with its escapes resolved. Other values stay as typed."""
    found = _QUOTED_VALUE.fullmatch(value)
    if not found:
        return value
    inside = found[1][1:-1]
    if "\\" not in inside and "''" not in inside:
        return inside
    # Imported here because it is slow to load, and few values have escapes.
    import yaml

    try:
        text = str(yaml.load(found[1], yaml.BaseLoader))
        # JSON writers spell an emoji as two escapes, which this joins.
        return clean(text.encode("utf-16", "surrogatepass").decode("utf-16"))
    except (yaml.YAMLError, ValueError, OverflowError):
        # Not YAML after all, as in "C:\Users".
        return inside


def list_items(value: str) -> list[str]:
    """The items of `a, b`, `[a, "b"]` or `"a, b"`. A `[[link]]` loses its brackets."""
    value = unquoted(value)
    if bracketed := _BRACKETED.fullmatch(value):
        value = bracketed[1]
    elif '"' not in value:
        value = value.partition(" # ")[0]
    items = (unquoted(quoted) if quoted else bare for quoted, bare in _ITEM.findall(value))
    stripped = (item.strip().strip("\"'[]").strip() for item in items)
    return list(dict.fromkeys(filter(None, stripped)))


def hashtags(text: str) -> list[str]:
    """The names in a text that is nothing but tags, such as `#house #[[next year]]`."""
    if not _HASHTAGS.fullmatch(text):
        return []
    return [spaced or word for spaced, word in _HASHTAG.findall(text)]


def tag_names(value: str) -> list[str]:
    """As `list_items`, without the `#` that note-taking apps put before a tag."""
    items = hashtags(unquoted(value)) or list_items(value)
    names = []
    for item in items:
        # `list_items` has taken the closing brackets off a tag such as `#[[next year]]`.
        names += hashtags(item) or [item.removeprefix("#[[")]
    return list(dict.fromkeys(names))


def as_value(text: str) -> str:
    """How to write a text in a header so that it reads back the same."""
    is_plain = _PLAIN.fullmatch(text) and text.lower() != "null"
    return text if is_plain else json.dumps(text, ensure_ascii=False)
