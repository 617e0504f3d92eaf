"""What a header's value means. A value that is valid YAML in quotation marks is read as YAML."""

import json
import re

from napsac.text.plain import clean

_QUOTED = r"""(?:"(?:[^"\\]|\\.)*+"|'(?:[^']|'')*+')"""
_QUOTED_VALUE = re.compile(rf"({_QUOTED})(?: +#.*)?", re.DOTALL)
_COMMA = re.compile("[,，、]")
_COMMENT = re.compile(r"(?: # |(?<=\]) +#(?!.*\]$)).*")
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
    # It may be no YAML after all, as in "C:\Users".
    texts = _yaml_texts(f"[{found[1]}]")
    return texts[0] if texts else inside


def list_items(value: str) -> list[str]:
    """The items of `a, b`, `[a, "b"]` or `"a, b"`. A `[[link]]` loses its brackets."""
    value = unquoted(value)
    # Only quotation marks make YAML read a list otherwise than cutting it at its commas would.
    has_quotes = '"' in value or "'" in value
    items = _yaml_texts(value if value.startswith("[") else f"[{value}]") if has_quotes else []
    items = items or _COMMA.split(_COMMENT.sub("", value))
    stripped = (item.strip().strip("\"'[]").strip() for item in items)
    return list(dict.fromkeys(filter(None, stripped)))


def _yaml_texts(bracketed: str) -> list[str]:
    """The items of a YAML list of texts, in which `007` stays as typed. Empty for anything else."""
    # Imported here because it is slow to load, and few values need it.
    import yaml

    try:
        items = yaml.load(bracketed, yaml.BaseLoader)
        if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
            return []
        # JSON writers spell an emoji as two escapes, which this joins.
        return [clean(item.encode("utf-16", "surrogatepass").decode("utf-16")) for item in items]
    except (yaml.YAMLError, ValueError, OverflowError, RecursionError):
        return []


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
