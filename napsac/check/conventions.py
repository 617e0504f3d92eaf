"""The rules that a workspace sets itself in `_conventions`, however a person restyled them."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Any

import jsonschema

from napsac.format import paths
from napsac.format.rules import DEFAULT_SETTINGS, DIRECTORIES
from napsac.markdown.blocks import body_of, kind_of, own_text, walk
from napsac.markdown.runs import Block, plain_text

_LIST_ITEMS = ("bulleted_list_item", "numbered_list_item", "to_do")
_FORMAT = re.compile(r"napsac memory\W+format\W*(\d{1,6})", re.IGNORECASE)
_SETTING = re.compile(r"(.+?)\s*(?:[:：=—–]|\s-\s)\s*(.*)")
_DIRECTORY = re.compile(r"([^\s/:—–]+)(?:/|\s*[:—–]|\s+-\s|$)")
_TOKENS = re.compile(r"(\d{1,3}(?:[,. ]\d{3})+|\d{1,9}) ?(k)?(?: ?tokens?)?")
_EXPECTED = {
    "other directories": "allowed or refused",
    "required fields": "header keys separated by commas, or none",
    "largest file": "a number of tokens",
    "largest index": "a number of tokens",
    "ignored rules": "rule ids separated by commas, or none",
}


def settings_schema(rule_ids: Collection[str]) -> dict[str, Any]:
    size = {"type": "integer", "minimum": 1}
    return {
        "type": "object",
        "properties": {
            "other directories": {"enum": ["allowed", "refused"]},
            "required fields": {"type": "array", "items": {"pattern": r"^[^\W\d][\w.-]*$"}},
            "largest file": size,
            "largest index": size,
            "ignored rules": {"type": "array", "items": {"enum": sorted(rule_ids)}},
        },
        "additionalProperties": False,
    }


def _typed(name: str, text: str) -> object:
    text = text.strip(" .;*`\"'“”")
    if name in ("required fields", "ignored rules"):
        items = (item.strip(" *`\"'[]") for item in re.split(r"[,;]| and ", text))
        return [item for item in items if item not in ("", "none")]
    if size := _TOKENS.fullmatch(text):
        return int(re.sub(r"\D", "", size[1])) * (1000 if size[2] else 1)
    return text


@dataclass
class Conventions:
    format: int | None = None
    directories: Collection[str] = tuple(DIRECTORIES)
    settings: dict[str, Any] = field(
        default_factory=lambda: {
            name: _typed(name, text) for name, text in DEFAULT_SETTINGS.items()
        }
    )
    # Each line that could not be read, with what was expected of it.
    unreadable: list[tuple[str, str]] = field(default_factory=list)


def read_conventions(blocks: list[Block], rule_ids: Collection[str]) -> Conventions:
    """A setting that cannot be read keeps its default."""
    conventions = Conventions()
    validator = jsonschema.Draft202012Validator(settings_schema(rule_ids))
    listed, section = [], ""
    for kind, line in _lines(blocks):
        title = paths.slug(line)
        if found := _FORMAT.search(line):
            conventions.format = conventions.format or int(found[1])
        elif title in ("directories", "settings") or kind.startswith("heading"):
            section = title
        elif section == "directories":
            named = _DIRECTORY.match(line)
            if named and (kind in _LIST_ITEMS or named[0].endswith("/")):
                listed.append(paths.lawful_directory(named[1]))
        elif section == "settings":
            setting = _SETTING.fullmatch(line.casefold())
            name = paths.slug(setting[1] if setting else line).replace("-", " ")
            value = _typed(name, setting[2]) if setting else None
            if validator.is_valid({name: value}):
                conventions.settings[name] = value
            elif kind in _LIST_ITEMS or name in _EXPECTED:
                expected = _EXPECTED.get(name, f"name: value, for one of {', '.join(_EXPECTED)}")
                conventions.unreadable.append((line, expected))
    conventions.directories = listed or conventions.directories
    return conventions


def _lines(blocks: list[Block]) -> Iterator[tuple[str, str]]:
    for block in walk(blocks):
        cells = body_of(block).get("cells")
        text = ": ".join(map(plain_text, cells)) if cells else own_text(block)
        for line in text.split("\n"):
            if line := line.strip().lstrip("-*•` ").replace("`", ""):
                yield kind_of(block), line
